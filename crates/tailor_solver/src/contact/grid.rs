//! Places round two patches as one byte along each of four axes, so that one instruction compares
//! whole boxes.

use fearless_simd::{i32x16, u32x16};
use glam::Vec3;

use crate::{Bounds, simd::*};

/// Three lie in the cloth, where they fit an edge more closely than two would.
const AXES: [Vec3; 4] = [
    Vec3::X,
    Vec3::new(0.5, 0.866, 0.0),
    Vec3::new(-0.5, 0.866, 0.0),
    Vec3::Z,
];

/// What lies beyond its rim counts as on it, which can only make things seem closer.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Grid {
    center: Vec3,
    /// Steps in a metre.
    scale: f32,
}

impl Grid {
    #[inline(always)]
    pub fn over(bounds: Bounds) -> Self {
        Self {
            center: bounds.center(),
            scale: 255.0 / bounds.size().max_element().max(1e-4),
        }
    }

    /// The bytes of each point, as the bits of a float.
    #[inline(always)]
    pub fn places<S: Simd>(self, simd: S, points: Vectors<S>) -> Floats<S> {
        let (offsets, mut places) = (
            (points - Vectors::splat(simd, self.center)) * Floats::splat(simd, self.scale),
            u32x16::splat(simd, 0),
        );
        for (axis, shift) in AXES.into_iter().zip([0, 8, 16, 24]) {
            let mut steps = Floats::splat(simd, 128.0);
            for (offset, share) in [offsets.x, offsets.y, offsets.z]
                .into_iter()
                .zip(axis.to_array())
            {
                if share != 0.0 {
                    steps = offset.mul_add(share, steps);
                }
            }
            let steps: i32x16<S> = steps.max(0.0).min(255.0).to_int();
            places |= steps.bitcast::<u32x16<S>>() << shift;
        }
        places.bitcast()
    }

    /// Places that differ by more than this are further apart than `distance`.
    #[inline(always)]
    pub fn steps(self, distance: f32) -> u8 {
        (distance * self.scale + 1.0) as u8
    }
}
