//! Boxes, sixteen at a time, and boxes whose faces move steadily.

use glam::Vec3;

use crate::{Bounds, simd::*};

/// Sixteen stored vectors.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Columns([Lanes; 3]);

impl Columns {
    #[inline(always)]
    pub fn of<S: Simd>(vectors: Vectors<S>) -> Self {
        let Vectors { x, y, z } = vectors;
        Self([
            Lanes(x.to_array()),
            Lanes(y.to_array()),
            Lanes(z.to_array()),
        ])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vectors<S> {
        let [x, y, z] = &self.0;
        Vectors {
            x: x.load(simd),
            y: y.load(simd),
            z: z.load(simd),
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, vector: Vec3) {
        [self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane]] = vector.to_array();
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Boxes {
    pub min: Columns,
    pub max: Columns,
}

impl Boxes {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, bounds: Bounds) {
        self.min.set(lane, bounds.min);
        self.max.set(lane, bounds.max);
    }

    #[inline(always)]
    pub fn union<S: Simd>(&self, simd: S) -> Bounds {
        Bounds {
            min: self.min.load(simd).reduce_min(),
            max: self.max.load(simd).reduce_max(),
        }
    }

    #[inline(always)]
    pub fn overlap<S: Simd>(&self, simd: S, other: Bounds) -> Mask<S> {
        let (min, max) = (self.min.load(simd), self.max.load(simd));
        min.x.simd_le(other.max.x)
            & min.y.simd_le(other.max.y)
            & min.z.simd_le(other.max.z)
            & max.x.simd_ge(other.min.x)
            & max.y.simd_ge(other.min.y)
            & max.z.simd_ge(other.min.z)
    }
}

/// A box, and the velocities of its faces.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moving<T> {
    pub start: T,
    pub rate: T,
}

/// A stretch of time, seen by a moving observer. Things that travel together then sweep little.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub duration: f32,
    pub observer: Vec3,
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

    #[inline(always)]
    pub fn swept(self, window: Window) -> Bounds {
        let travel = |rate: Vec3| (rate - window.observer) * window.duration;
        Bounds {
            min: self.start.min + travel(self.rate.min).min(Vec3::ZERO),
            max: self.start.max + travel(self.rate.max).max(Vec3::ZERO),
        }
    }
}

impl Moving<Boxes> {
    /// What the boxes, grown by `margin`, sweep in a window that opens after `delay`.
    #[inline(always)]
    pub fn swept<S: Simd>(&self, simd: S, delay: f32, window: Window, margin: f32) -> Boxes {
        let (delay, duration) = (
            Floats::splat(simd, delay),
            Floats::splat(simd, window.duration),
        );
        let zero = Vectors::splat(simd, Vec3::ZERO);
        let observer = Vectors::splat(simd, window.observer);
        let margin = Vectors::splat(simd, Vec3::splat(margin));
        let (low, high) = (self.rate.min.load(simd), self.rate.max.load(simd));
        let min = (self.start.min.load(simd) - margin).add_scaled(low, delay);
        let max = (self.start.max.load(simd) + margin).add_scaled(high, delay);
        Boxes {
            min: Columns::of(min.add_scaled((low - observer).min(zero), duration)),
            max: Columns::of(max.add_scaled((high - observer).max(zero), duration)),
        }
    }

    /// Which boxes may meet `other` within their `durations`.
    #[inline(always)]
    pub fn meet<S: Simd>(&self, simd: S, other: Moving<Bounds>, durations: Floats<S>) -> Mask<S> {
        let zero = Vectors::splat(simd, Vec3::ZERO);
        let above = self.start.min.load(simd) - Vectors::splat(simd, other.start.max);
        let rising = self.rate.min.load(simd) - Vectors::splat(simd, other.rate.max);
        let below = Vectors::splat(simd, other.start.min) - self.start.max.load(simd);
        let sinking = Vectors::splat(simd, other.rate.min) - self.rate.max.load(simd);
        let gap = above
            .add_scaled(rising.min(zero), durations)
            .max(below.add_scaled(sinking.min(zero), durations));
        gap.x.max(gap.y).max(gap.z).simd_le(0.0)
    }
}

/// The numbers of the bits that are set.
#[inline(always)]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
