//! What a garment remembers of the body that it was fitted on.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The size and place of a body, as [`Body::figure`](crate::Body::figure) measures them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figure {
    /// The point midway between the shoulder joints.
    pub shoulders: Vec3,
    /// The distance between them. Zero for a body without arms.
    pub shoulder_width: f32,
    /// Their height above the soles.
    pub stature: f32,
    /// The length of a tape round the trunk at each of the [`LEVELS`](Self::LEVELS).
    pub girths: [f32; 6],
}

impl Figure {
    /// From the chest to the seat, as shares of the stature.
    pub const LEVELS: [f32; 6] = [0.9, 0.845, 0.79, 0.735, 0.68, 0.625];

    /// Whether they differ by less than a tailor could measure.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let lengths = |it: &Self| {
            let lengths = it.girths.into_iter().chain([it.shoulder_width, it.stature]);
            lengths.chain(it.shoulders.to_array())
        };
        lengths(self)
            .zip(lengths(other))
            .all(|(a, b)| (a - b).abs() < 0.002)
    }
}

/// The draped state of a garment, as [`Garment::keep_drape`](crate::Garment::keep_drape) makes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedDrape {
    /// The edge length of its mesh.
    pub(crate) edge: f32,
    /// Of the garment.
    pub(crate) fingerprint: u64,
    pub(crate) body: Likeness,
    /// X, Y and Z of each vertex, in tenths of a millimetre, with spaces between.
    pub(crate) positions: String,
}

/// Tells one body from another. Unlike a hash, it survives another machine's rounding.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Likeness {
    pub triangles: usize,
    /// The means of the triangles' corners, and of their squares.
    pub moments: [Vec3; 2],
}

impl Likeness {
    pub fn is_like(&self, other: &Self) -> bool {
        self.triangles == other.triangles
            && (0..2).all(|power| self.moments[power].abs_diff_eq(other.moments[power], 1e-5))
    }
}
