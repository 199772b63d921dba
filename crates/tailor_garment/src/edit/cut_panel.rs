//! Cutting panels: slits, and cuts right through that make two.

use glam::Vec2;

use super::{Edit, EditError, Hit};
use crate::{
    Curve, Edge, Fold, Outline, OutlinePoint, Panel, Piece, Run, Spot,
    document::{ON_OUTLINE, crossings, simplified},
};

/// A stroke is straightened by up to this share of the edge length.
const WOBBLE: f32 = 0.6;

impl Panel {
    /// Lines may not cross, so this one gets a point in common with each that it meets.
    fn add_cut(&mut self, mut line: Vec<Vec2>) {
        for other in &mut self.cuts {
            join_at_crossings(&mut line, other);
        }
        for fold in std::mem::take(&mut self.folds) {
            let mut points = fold.line.to_vec();
            join_at_crossings(&mut line, &mut points);
            self.folds.extend(points.windows(2).map(|it| Fold {
                line: [it[0], it[1]],
                ..fold
            }));
        }
        self.cuts.push(line);
    }

    /// The holes and lines of this panel that are inside another outline.
    fn within(&self, outline: Outline) -> Self {
        let holes = self
            .holes
            .iter()
            .filter(|hole| outline.contains(hole.edges[0].start));
        let removed = self
            .removed
            .iter()
            .copied()
            .filter(|&it| outline.contains(it))
            .collect();
        let mut panel = Self {
            holes: holes.cloned().collect(),
            removed,
            outline,
            grain: self.grain,
            folds: self.folds.clone(),
            cuts: self.cuts.clone(),
        };
        panel.trim_lines();
        panel
    }
}

fn join_at_crossings(line: &mut Vec<Vec2>, other: &mut Vec<Vec2>) {
    for side in (0..line.len().saturating_sub(1)).rev() {
        let ends = [line[side], line[side + 1]];
        let mut found =
            Vec::from_iter(crossings(ends, other).filter(|it| (1e-4..0.9999).contains(&it.0)));
        for &(share, others_side) in found.iter().rev() {
            other.insert(others_side + 1, ends[0].lerp(ends[1], share));
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        line.splice(
            side + 1..side + 1,
            found.iter().map(|it| ends[0].lerp(ends[1], it.0)),
        );
    }
}

impl Edit<'_> {
    /// Returns whether any of the lines was inside the panel.
    pub(super) fn cut_panel(
        &mut self,
        piece: usize,
        lines: &[&[Hit]],
        separates: bool,
    ) -> Result<bool, EditError> {
        let edge = self.mesh().edge;
        let (mut family, mut has_cut) = (vec![piece], false);
        for line in lines {
            let line = simplified(
                &Vec::from_iter(line.iter().map(|hit| hit.flat)),
                WOBBLE * edge,
            );
            for member in family.clone() {
                for part in self.panel(member)?.clip(&line, edge) {
                    has_cut = true;
                    // An earlier part may have cut this one's panel in two.
                    let middle = part[0].midpoint(part[1]);
                    let is_on = |&it: &usize| {
                        self.garment.pieces[it]
                            .panel()
                            .is_some_and(|it| it.contains(middle))
                    };
                    let piece = family.iter().copied().find(is_on).unwrap_or(member);
                    match if separates {
                        self.separate(piece, &part)?
                    } else {
                        None
                    } {
                        Some(other) => family.push(other),
                        None => self.panel(piece)?.add_cut(part),
                    }
                }
            }
        }
        Ok(has_cut)
    }

    /// Makes two panels of one, if the line has both ends on its outline. Returns the new one.
    fn separate(&mut self, piece: usize, line: &[Vec2]) -> Result<Option<usize>, EditError> {
        let ends = [line[0], line[line.len() - 1]];
        let panel = self.panel(piece)?;
        let is_on_outline =
            |it: OutlinePoint| it.gap < ON_OUTLINE && it.edge < panel.outline.edges.len();
        if !ends
            .map(panel.nearest_on_outlines())
            .into_iter()
            .all(is_on_outline)
        {
            return Ok(None);
        }
        for end in ends {
            let nearest = self.panel(piece)?.nearest_on_outlines()(end);
            self.add_corner(piece, nearest.edge, nearest.fraction)?;
        }
        let whole = self.panel(piece)?.clone();
        let (edges, count) = (&whole.outline.edges, whole.outline.edges.len());
        let corner_at = |end: Vec2| {
            (0..count).min_by(|&a, &b| {
                edges[a]
                    .start
                    .distance(end)
                    .total_cmp(&edges[b].start.distance(end))
            })
        };
        let [Some(start), Some(end)] = ends.map(corner_at) else {
            return Ok(None);
        };
        if start == end {
            return Ok(None);
        }

        let source = &self.garment.pieces[piece];
        let other = self.add_piece(Piece {
            pins: Vec::new(),
            dabs: Vec::new(),
            ..source.clone()
        });
        let mut heirs = vec![None; self.garment.pieces[piece].edge_count()];
        let mut inner = line[1..line.len() - 1].to_vec();
        for (owner, from, to) in [(piece, start, end), (other, end, start)] {
            // Each half goes round its share of the outline, and back along the line.
            let mut own =
                Vec::from_iter((0..(to + count - from) % count).map(|step| (from + step) % count));
            inner.reverse();
            let back = [edges[to].start].into_iter().chain(inner.iter().copied());
            let back = back.map(|start| Edge {
                start,
                curve: Curve::Line,
            });
            let half = whole.within(Outline {
                edges: own.iter().map(|&it| edges[it]).chain(back).collect(),
            });
            let (kept_edges, new_edges) = (own.len(), inner.len() + 1);
            let mut first = count;
            for hole in &whole.holes {
                own.extend((first..first + hole.edges.len()).filter(|_| half.holes.contains(hole)));
                first += hole.edges.len();
            }
            for (index, old) in own.into_iter().enumerate() {
                heirs[old] = Some(Run::new(
                    owner,
                    index + if index < kept_edges { 0 } else { new_edges },
                ));
            }
            *self.panel(owner)? = half;
        }
        self.garment.remap_edges(piece, |edge| {
            Vec::from_iter(heirs[edge].map(|run| ([0.0, 1.0], run)))
        });
        let halves = [self.panel(piece)?.clone(), self.panel(other)?.clone()];
        let nearest = halves.each_ref().map(Panel::nearest_on_outlines);
        let gap = |half: usize, at: Vec2| {
            if halves[half].contains(at) {
                0.0
            } else {
                nearest[half](at).gap
            }
        };
        self.garment.remap_spots(piece, |spot| match spot {
            Spot::Flat(at) if gap(1, at) < gap(0, at) => Some((other, spot)),
            _ => Some((piece, spot)),
        });
        Ok(Some(other))
    }
}
