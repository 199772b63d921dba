//! Pieces that are cut flat.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Outline;

/// A flat piece. Its right side faces local +Z if its outline runs counter-clockwise, else −Z.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Panel {
    /// The line that it is sewn along, with no seam allowance.
    pub outline: Outline,
    /// Openings inside it. Their edges are numbered on from the outline's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub holes: Vec<Outline>,
    /// The angle of the warp, counter-clockwise from +Y.
    pub grain: f32,
    /// Pressed creases.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub folds: Vec<Fold>,
    /// Slits, each along a line of points.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<Vec<Vec2>>,
    /// The vertex nearest to each of these is left out, with its faces.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<Vec2>,
}

impl Panel {
    /// The outline, then the holes.
    pub fn outlines(&self) -> impl Iterator<Item = &Outline> {
        [&self.outline].into_iter().chain(&self.holes)
    }

    /// Whether a point is inside the outline, and in no hole.
    pub fn contains(&self, point: Vec2) -> bool {
        self.outline.contains(point) && !self.holes.iter().any(|hole| hole.contains(point))
    }

    /// The outline or hole that an edge is in, and its index there.
    pub fn edge(&self, edge: usize) -> Option<(&Outline, usize)> {
        let (outline, edge) = self.find_edge(edge)?;
        Some((self.outlines().nth(outline)?, edge))
    }

    pub(crate) fn edge_mut(&mut self, edge: usize) -> Option<(&mut Outline, usize)> {
        let (outline, edge) = self.find_edge(edge)?;
        Some((self.outlines_mut().nth(outline)?, edge))
    }

    pub(crate) fn outlines_mut(&mut self) -> impl Iterator<Item = &mut Outline> {
        [&mut self.outline].into_iter().chain(&mut self.holes)
    }

    /// Which of the [outlines](Self::outlines) an edge is in, and its index there.
    fn find_edge(&self, mut edge: usize) -> Option<(usize, usize)> {
        for (index, outline) in self.outlines().enumerate() {
            match edge.checked_sub(outline.edges.len()) {
                None => return Some((index, edge)),
                Some(rest) => edge = rest,
            }
        }
        None
    }
}

/// A straight crease, pressed into a panel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fold {
    /// Its ends, in the panel's coordinates.
    pub line: [Vec2; 2],
    /// Positive is a ridge on the right side, negative a valley, and ±180 is folded flat.
    pub angle: f32,
}
