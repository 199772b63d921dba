//! Keeps a panel's cuts and folds inside it, and their ends on its outline.

use glam::Vec2;

use super::{Fold, Garment, Panel, PatternError, Piece, Trace, crossings};

/// A point this near to an outline, in metres, is on it.
pub const ON_OUTLINE: f32 = 5e-4;

impl Garment {
    /// For a garment that was made from `old` by reshaping its panels. Without this, a slit would
    /// close when its hem is let down, and stick out when it is taken up.
    /// If the garment `is_graded`, its lines may have moved within an outline that has not.
    pub(crate) fn keep_lines_on_outlines(
        &mut self,
        old: &Self,
        is_graded: bool,
    ) -> Result<(), PatternError> {
        let is_reshaped = |(new, old): (&Piece, &Piece)| {
            let panels = new.panel().zip(old.panel());
            new.name == old.name
                && panels.is_some_and(|(new, old)| new.has_moved_from(old, is_graded))
        };
        let reshaped = Vec::from_iter(self.pieces.iter().zip(&old.pieces).map(is_reshaped));
        if self.pieces.len() != old.pieces.len() || !reshaped.contains(&true) {
            return Ok(());
        }
        // Only a valid outline can be traced.
        self.check()?;
        for ((new, old), is_reshaped) in self.pieces.iter_mut().zip(&old.pieces).zip(reshaped) {
            if is_reshaped && let Some((new, old)) = new.panel_mut().zip(old.panel()) {
                new.move_line_ends(old);
            }
        }
        Ok(())
    }
}

impl Panel {
    /// The points of its folds and cuts.
    pub(crate) fn line_points(&self) -> impl Iterator<Item = Vec2> {
        let folds = self.folds.iter().flat_map(|fold| &fold.line);
        folds.chain(self.cuts.iter().flatten()).copied()
    }

    pub(super) fn line_points_mut(&mut self) -> impl Iterator<Item = &mut Vec2> {
        let folds = self.folds.iter_mut().flat_map(|fold| &mut fold.line);
        folds.chain(self.cuts.iter_mut().flatten())
    }

    /// The parts of a line that are inside. Ends within `snap` of an outline go on to it, and other
    /// points keep clear of it, where they would leave slivers.
    pub(crate) fn clip(&self, line: &[Vec2], snap: f32) -> Vec<Vec<Vec2>> {
        let borders = Vec::from_iter(
            self.outlines()
                .flat_map(|it| (0..it.edges.len()).map(|edge| it.polyline(edge, 1e-4))),
        );
        let mut parts = vec![Vec::new()];
        for ends in line.windows(2) {
            let mut shares = Vec::from_iter(
                borders
                    .iter()
                    .flat_map(|it| crossings([ends[0], ends[1]], it))
                    .map(|it| it.0),
            );
            shares.extend([0.0, 1.0]);
            shares.sort_by(f32::total_cmp);
            for range in shares.windows(2).filter(|it| it[1] - it[0] > 1e-6) {
                let [from, to] = [0, 1].map(|end| ends[0].lerp(ends[1], range[end]));
                let last = parts.len() - 1;
                match self.contains(from.midpoint(to)) {
                    true if parts[last].is_empty() => parts[last].extend([from, to]),
                    true => parts[last].push(to),
                    false => parts.push(Vec::new()),
                }
            }
        }
        let nearest = self.nearest_on_outlines();
        let tidied = parts.into_iter().filter_map(|part| {
            let [first, last] = [*part.first()?, *part.last()?].map(|end| {
                Some(nearest(end))
                    .filter(|it| it.gap < snap)
                    .map_or(end, |it| it.point)
            });
            let inner = part[1..part.len() - 1]
                .iter()
                .copied()
                .filter(|&it| nearest(it).gap > snap / 2.0);
            let part = Vec::from_iter([first].into_iter().chain(inner).chain([last]));
            let is_clear = |ends: &[Vec2]| {
                nearest(ends[0].midpoint(ends[1])).gap > snap / 3.0
                    && ends[0].distance(ends[1]) > snap / 2.0
            };
            part.windows(2).any(is_clear).then_some(part)
        });
        tidied.collect()
    }

    /// Drops the parts of its cuts and folds that are outside it.
    pub(crate) fn trim_lines(&mut self) {
        let cuts = self.cuts.iter().flat_map(|cut| self.clip(cut, ON_OUTLINE));
        let folds = self.folds.iter().flat_map(|&fold| {
            let parts = self.clip(&fold.line, ON_OUTLINE).into_iter();
            parts.map(move |it| Fold {
                line: [it[0], it[it.len() - 1]],
                ..fold
            })
        });
        (self.cuts, self.folds) = (cuts.collect(), folds.collect());
    }

    /// Whether it has the lines and holes of `old`, and they or its outlines have moved.
    fn has_moved_from(&self, old: &Self, is_graded: bool) -> bool {
        let counts = |it: &Self| (it.line_points().count(), it.holes.len());
        counts(self).0 > 0
            && counts(self) == counts(old)
            && (is_graded || !self.outlines().eq(old.outlines()))
    }

    fn move_line_ends(&mut self, old: &Self) {
        let outlines = old.outlines().zip(self.outlines());
        let traces = Vec::from_iter(outlines.map(|(old, new)| [old, new].map(Trace::new)));
        for (point, was) in self.line_points_mut().zip(old.line_points()) {
            for [old, new] in &traces {
                let (place, gap) = old.nearest(was.into());
                if gap >= ON_OUTLINE.into() {
                    continue;
                }
                // A hem can move so far that a side is nearer.
                let (place, gap) = match old.corners.len() == new.corners.len() {
                    true => new.nearest_on_edge(old.edge_at(place), (*point).into()),
                    false => new.nearest((*point).into()),
                };
                if gap >= ON_OUTLINE.into() {
                    *point = new.at(place).as_vec2();
                }
            }
        }
    }
}
