//! The rest data of bending.

use glam::{Vec3, Vec3A};

use crate::{
    parts::Parts,
    simd::{LANES, TINY},
};

/// A narrow strip of even triangles curls across as it bends, which leaves it 8/9 of the hinges'
/// rigidity. Fabrics are measured on such strips.
const STRIP_FACTOR: f32 = 9.0 / 8.0;

/// A triangle as one half of a hinge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flap {
    pub length: f32,
    pub height: f32,
    /// A factor on the fabric's rigidity.
    pub rigidity: f32,
    /// How much a fold along the hinge bends the warp rather than the weft, from 0 to 1.
    pub warp_share: f32,
}

/// Two triangles on one edge, at rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hinge {
    /// The ends of the edge, then the two far corners.
    pub(super) corners: [u32; 4],
    /// Energy is rigidity · stiffness · angle² / 2, for warp and weft. The two add up to
    /// about |edge|² / area.
    pub(super) stiffness: [f32; 2],
    /// Sine and cosine of the rest angle.
    pub(super) angle: [f32; 2],
    /// The distance between the far corners, at rest and when flat.
    pub(super) span: f32,
    pub(super) width: f32,
}

impl Hinge {
    /// A hinge that rests flat.
    #[inline(always)]
    pub fn new(corners: [u32; 4], [left, right]: [Flap; 2]) -> Self {
        let stiffness = STRIP_FACTOR * (left.length + right.length)
            / (left.height / left.rigidity + right.height / right.rigidity);
        let warp_share = left.warp_share.midpoint(right.warp_share);
        Self {
            corners,
            stiffness: [stiffness * warp_share, stiffness * (1.0 - warp_share)],
            angle: [0.0, 1.0],
            span: left.height + right.height,
            width: left.height + right.height,
        }
    }

    pub fn folded(self, angle: f32) -> Self {
        Self {
            angle: angle.sin_cos().into(),
            span: self.span * (angle / 2.0).cos(),
            ..self
        }
    }

    /// The hinge at rest in the shape `positions`.
    #[inline(always)]
    pub fn as_in(self, positions: &[Vec3]) -> Self {
        let place = |corner: usize| Vec3A::from(positions[self.corners[corner] as usize]);
        let (edge, left, right) = (
            place(1) - place(0),
            place(2) - place(0),
            place(3) - place(0),
        );
        let (left_normal, right_normal) = (edge.cross(left), right.cross(edge));
        let scale = (left_normal.length() * right_normal.length() + TINY).recip();
        let angle = [
            left_normal.dot(right) * edge.length() * scale,
            left_normal.dot(right_normal) * scale,
        ];
        Self {
            angle,
            span: left.distance(right),
            ..self
        }
    }
}

/// For each particle, how many hinges have it among their `corners`.
pub(crate) fn count_hinges(corners: impl Iterator<Item = [u32; 4]>, parts: &Parts) -> Vec<u32> {
    let mut counts = vec![0; parts.blocks(parts.whole()).end * LANES];
    corners.for_each(|corners| {
        corners
            .iter()
            .for_each(|&corner| counts[corner as usize] += 1)
    });
    counts
}

/// A triangle and the hinges on its sides, which share their particles and its normal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Star {
    pub corners: [u32; 3],
    /// On the side from each corner to the next, with this triangle on the left.
    pub hinges: [Option<Hinge>; 3],
}

impl Star {
    /// The corners, then the far corner of each hinge. A missing hinge folds back onto the triangle.
    pub(super) fn particles(&self) -> [u32; 6] {
        let [a, b, c] = self.corners;
        let far = |k: usize, own: u32| self.hinges[k].map_or(own, |hinge| hinge.corners[3]);
        [a, b, c, far(0, c), far(1, a), far(2, b)]
    }
}

impl From<Hinge> for Star {
    fn from(hinge: Hinge) -> Self {
        let [corners @ .., _] = hinge.corners;
        Self {
            corners,
            hinges: [Some(hinge), None, None],
        }
    }
}
