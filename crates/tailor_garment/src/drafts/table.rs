//! A cutting table for symmetric garments. Shapes are drawn as they lie over the wearer's left
//! side (+X), seen from the front, at their true height.

use glam::{Vec2, Vec3};

use crate::{Curve, Edge, Garment, Outline, Piece, Placement, Run, Seam};

/// The signs of X.
pub const SIDES: [f32; 2] = [1.0, -1.0];

/// Corners, each with the curve that leaves it.
pub type Shape = Vec<(Vec2, Curve)>;

/// A piece that has been cut.
#[derive(Clone, Copy)]
pub struct Cut {
    piece: usize,
    edges: usize,
    is_reversed: bool,
}

impl Cut {
    /// An edge, numbered and directed as it was drawn.
    pub fn edge(self, index: usize) -> Run {
        if self.is_reversed {
            Run::new(self.piece, self.edges - 1 - index).reversed()
        } else {
            Run::new(self.piece, index)
        }
    }

    /// For a piece cut on the fold: a drawn edge, or its mirror image.
    pub fn on(self, side: f32, index: usize) -> Run {
        if side > 0.0 {
            self.edge(index)
        } else {
            self.edge(self.edges - 1 - index).reversed()
        }
    }
}

#[derive(Default)]
pub struct Table {
    pub garment: Garment,
    pub color: [u8; 3],
}

impl Table {
    /// Cuts a piece for one side, and lays it at `depth`: before the body or behind it.
    pub fn cut(&mut self, name: &str, shape: &Shape, side: f32, depth: f32) -> Cut {
        let hand = if side > 0.0 { "left" } else { "right" };
        let outline = outline(shape);
        let outline = if side > 0.0 {
            outline
        } else {
            outline.mirrored()
        };
        self.add(&format!("{hand} {name}"), outline, depth)
    }

    /// Cuts a piece that has both sides, from a half that starts and ends on the middle line.
    pub fn cut_on_fold(&mut self, name: &str, half: &Shape, depth: f32) -> Cut {
        let mut whole = outline(half);
        let mirrored = whole.mirrored().reversed();
        whole.edges.pop();
        whole.edges.extend(&mirrored.edges[1..]);
        self.add(name, whole, depth)
    }

    fn add(&mut self, name: &str, outline: Outline, depth: f32) -> Cut {
        let cut = Cut {
            piece: self.garment.pieces.len(),
            edges: outline.edges.len(),
            is_reversed: outline.area() * depth < 0.0,
        };
        let face = if depth > 0.0 { "front" } else { "back" };
        let outline = if cut.is_reversed {
            outline.reversed()
        } else {
            outline
        };
        self.garment.pieces.push(Piece {
            placement: Placement::at(Vec3::Z * depth),
            color: self.color,
            ..Piece::panel_of(format!("{name} {face}"), outline)
        });
        cut
    }

    pub fn sew(&mut self, a: impl Into<Vec<Run>>, b: impl Into<Vec<Run>>) {
        self.garment.seams.push(Seam::new(a, b));
    }

    /// Sews a front and a back that were cut on the fold along an edge, on both sides.
    pub fn join(&mut self, [front, back]: [Cut; 2], edge: usize) {
        for side in SIDES {
            self.sew([front.on(side, edge)], [back.on(side, edge)]);
        }
    }
}

fn outline(shape: &Shape) -> Outline {
    // To a tenth of a millimetre, which keeps saved files readable.
    let edges = shape.iter().map(|&(start, curve)| Edge {
        start: (start * 1e4).round() / 1e4,
        curve,
    });
    Outline {
        edges: edges.collect(),
    }
}
