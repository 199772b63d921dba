//! Places round two patches as one byte along each of four axes, so that one instruction compares
//! whole boxes.

use fearless_simd::{i32x16, u32x16};
use glam::Vec3;

use crate::{Bounds, simd::*};

/// What lies beyond its rim counts as on it, which can only make things seem closer.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Grid {
    /// The place of the origin along X, Y and Z, in steps from the middle.
    origin: Vec3,
    /// Steps in a metre.
    scale: f32,
}

impl Grid {
    #[inline(always)]
    pub fn over(bounds: Bounds) -> Self {
        let scale = 255.0 / bounds.size().max_element().max(1e-4);
        Self {
            origin: bounds.center() * -scale,
            scale,
        }
    }

    /// The bytes of each point, as the bits of a float.
    #[inline(always)]
    pub fn places<S: Simd>(self, simd: S, points: Vectors<S>) -> Floats<S> {
        let origin = Vectors::splat(simd, self.origin + Vec3::new(128.0, 0.0, 128.0));
        let Vectors { x, y, z } = origin.add_scaled(points, Floats::splat(simd, self.scale));
        // Three axes lie in the cloth, where they fit an edge more closely than two would.
        let (left, right) = (y.mul_add(0.866, 192.0), y.mul_add(0.866, 64.0));
        let axes = [x, x.mul_add(0.5, right), x.mul_add(-0.5, left), z];
        let mut places = u32x16::splat(simd, 0);
        for (steps, shift) in axes.into_iter().zip([0, 8, 16, 24]) {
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
