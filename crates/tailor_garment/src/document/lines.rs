//! Keeps the cuts and folds that end on an outline there, as the outline moves.

use glam::Vec2;

use super::{Garment, Panel, PatternError, Piece, Trace};

/// A point this near to an outline, in metres, is on it.
pub const ON_OUTLINE: f32 = 5e-4;

impl Garment {
    /// For a garment that was made from `old` by reshaping its panels. Without this, a slit would
    /// close when its hem is let down, and stick out when it is taken up.
    pub(crate) fn keep_lines_on_outlines(&mut self, old: &Self) -> Result<(), PatternError> {
        let is_reshaped = |(new, old): (&Piece, &Piece)| {
            let panels = new.panel().zip(old.panel());
            new.name == old.name && panels.is_some_and(|(new, old)| new.has_moved_from(old))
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

    /// Whether it has the lines and holes of `old`, within other outlines.
    fn has_moved_from(&self, old: &Self) -> bool {
        let counts = |it: &Self| (it.line_points().count(), it.holes.len());
        counts(self).0 > 0 && counts(self) == counts(old) && !self.outlines().eq(old.outlines())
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
