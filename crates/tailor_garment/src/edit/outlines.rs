//! Reshaping panels. A corner has the number of the edge that leaves it.

use glam::Vec2;

use super::{Edit, EditError, references::Heir};
use crate::{Curve, Edge, Garment, Outline, Run, Seam};

/// A corner is not added within this distance of another, in metres.
const CLOSEST: f32 = 0.001;

fn whole(piece: usize, edge: usize) -> Vec<Heir> {
    vec![([0.0, 1.0], Run::new(piece, edge))]
}

impl Garment {
    fn outline_at(
        &mut self,
        piece: usize,
        edge: usize,
    ) -> Result<(&mut Outline, usize), EditError> {
        let panel = self.pieces.get_mut(piece).and_then(|it| it.panel_mut());
        let panel = panel.ok_or(EditError::Missing("panel", piece))?;
        panel.edge_mut(edge).ok_or(EditError::Missing("edge", edge))
    }
}

impl Edit<'_> {
    /// An edge of a panel, to move its corner or change its curve.
    pub fn edge(&mut self, piece: usize, edge: usize) -> Result<&mut Edge, EditError> {
        let (outline, index) = self.garment.outline_at(piece, edge)?;
        Ok(&mut outline.edges[index])
    }

    /// Moves an edge with both its corners, as to shorten a hem.
    pub fn move_edge(&mut self, piece: usize, edge: usize, by: Vec2) -> Result<(), EditError> {
        let (outline, index) = self.garment.outline_at(piece, edge)?;
        for corner in [index, (index + 1) % outline.edges.len()] {
            outline.edges[corner].start += by;
        }
        Ok(())
    }

    /// Curves an edge so that its middle passes through a point, or straightens it if that is in line.
    pub fn bend_edge(&mut self, piece: usize, edge: usize, through: Vec2) -> Result<(), EditError> {
        let (outline, index) = self.garment.outline_at(piece, edge)?;
        let [start, end] = outline.ends(index);
        let (through, middle) = (Curve::relative(start, through, end), Vec2::new(0.5, 0.0));
        let curve = &mut outline.edges[index].curve;
        *curve = match *curve {
            _ if through.y.abs() * start.distance(end) < 3.0 * CLOSEST => Curve::Line,
            Curve::Arc(_) => Curve::Arc(through.y),
            Curve::Cubic(first, second) => {
                let shift = (through - middle / 4.0) * 4.0 / 3.0 - first.midpoint(second);
                Curve::Cubic(first + shift, second + shift)
            }
            Curve::Line | Curve::Quadratic(_) => Curve::Quadratic(2.0 * through - middle),
        };
        Ok(())
    }

    /// Adds a corner at a fraction of an edge, unless there is one. Returns the corner's number.
    pub fn add_corner(
        &mut self,
        piece: usize,
        edge: usize,
        fraction: f32,
    ) -> Result<usize, EditError> {
        let (outline, index) = self.garment.outline_at(piece, edge)?;
        let length = outline.edge_length(index);
        if fraction.is_nan() || fraction * length < CLOSEST {
            return Ok(edge);
        } else if (1.0 - fraction) * length < CLOSEST {
            return Ok(edge - index + (index + 1) % outline.edges.len());
        }
        outline.split(index, fraction);
        self.garment.remap_edges(piece, |old| match old == edge {
            true => vec![
                ([0.0, fraction], Run::new(piece, old)),
                ([fraction, 1.0], Run::new(piece, old + 1)),
            ],
            false => whole(piece, old + usize::from(old > edge)),
        });
        Ok(edge + 1)
    }

    /// Makes one straight edge of the two at a corner. At the tip of a dart, this takes the dart out.
    pub fn remove_corner(&mut self, piece: usize, corner: usize) -> Result<(), EditError> {
        let (outline, index) = self.garment.outline_at(piece, corner)?;
        let count = outline.edges.len();
        if count <= 3 {
            return Err(EditError::Pointless("a panel needs three corners"));
        }
        let previous = (index + count - 1) % count;
        let [first, second] = [previous, index].map(|edge| outline.edge_length(edge));
        let (share, before) = (
            first / (first + second).max(CLOSEST),
            corner - index + previous,
        );
        outline.edges[previous].curve = Curve::Line;
        outline.edges.remove(index);
        let is_there = |run: &Run| run.piece == piece && [before, corner].contains(&run.edge);
        (self.garment.seams).retain(|seam| !seam.a.iter().chain(&seam.b).all(is_there));
        let number = |old: usize| old - usize::from(old > corner);
        self.garment.remap_edges(piece, |old| match old {
            _ if old == before => {
                vec![([0.0, 1.0], Run::new(piece, number(before)).part(0.0, share))]
            }
            _ if old == corner => {
                vec![([0.0, 1.0], Run::new(piece, number(before)).part(share, 1.0))]
            }
            _ => whole(piece, number(old)),
        });
        Ok(())
    }

    /// Cuts a wedge `width` metres wide from a fraction of an edge to a `tip`, and sews it shut.
    pub fn add_dart(
        &mut self,
        piece: usize,
        edge: usize,
        fraction: f32,
        width: f32,
        tip: Vec2,
    ) -> Result<(), EditError> {
        let (outline, index) = self.garment.outline_at(piece, edge)?;
        let length = outline.edge_length(index);
        let [from, to] = [-0.5, 0.5].map(|side| fraction * length + side * width);
        if !(width > 2.0 * CLOSEST && from > 2.0 * CLOSEST && to < length - 2.0 * CLOSEST) {
            return Err(EditError::Pointless("the dart does not fit on that edge"));
        } else if !self.panel(piece)?.contains(tip) {
            return Err(EditError::Pointless(
                "the tip of a dart must be inside its panel",
            ));
        }
        self.add_corner(piece, edge, to / length)?;
        let mouth = self.add_corner(piece, edge, from / to)?;
        let (outline, index) = self.garment.outline_at(piece, mouth)?;
        outline.edges[index].curve = Curve::Line;
        outline.edges.insert(
            index + 1,
            Edge {
                start: tip,
                curve: Curve::Line,
            },
        );
        self.garment.remap_edges(piece, |old| match old == mouth {
            true => Vec::new(),
            false => whole(piece, old + usize::from(old > mouth)),
        });
        let dart = Seam::new(
            [Run::new(piece, mouth)],
            [Run::new(piece, mouth + 1).reversed()],
        );
        self.garment.seams.push(dart);
        Ok(())
    }
}
