//! Boxes whose faces move steadily.

use glam::Vec3;

use crate::{Bounds, boxes::StoredBoxes, simd::*};

/// A box, and the velocities of its faces.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moving<T> {
    pub start: T,
    pub rate: T,
}

impl Moving<Bounds> {
    pub const EMPTY: Self = Self {
        start: Bounds::EMPTY,
        rate: Bounds {
            min: Vec3::ZERO,
            max: Vec3::ZERO,
        },
    };

    #[inline(always)]
    pub fn after(self, time: f32) -> Self {
        let start = Bounds {
            min: self.start.min + self.rate.min * time,
            max: self.start.max + self.rate.max * time,
        };
        Self { start, ..self }
    }
}

impl Moving<StoredBoxes> {
    /// Which boxes may meet `other` within their `durations`.
    #[inline(always)]
    pub fn meet<S: Simd>(&self, simd: S, other: Moving<Bounds>, durations: Floats<S>) -> Mask<S> {
        let (start, rate) = (self.start.load(simd), self.rate.load(simd));
        let zero = Vectors::splat(simd, Vec3::ZERO);
        let above = start.min - Vectors::splat(simd, other.start.max);
        let rising = rate.min - Vectors::splat(simd, other.rate.max);
        let below = Vectors::splat(simd, other.start.min) - start.max;
        let sinking = Vectors::splat(simd, other.rate.min) - rate.max;
        let gap = above
            .add_scaled(rising.min(zero), durations)
            .max(below.add_scaled(sinking.min(zero), durations));
        gap.x.max(gap.y).max(gap.z).simd_le(0.0)
    }
}
