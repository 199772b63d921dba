//! Sixteen boxes at a time.

use glam::Vec3;

use crate::{Bounds, simd::*};

/// Further than anything real, yet safe to square and to interpolate.
pub(super) const FAR: f32 = 1e18;

/// One stored vector for each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stored([Lanes; 3]);

impl Stored {
    pub const fn splat(value: f32) -> Self {
        Self([Lanes([value; LANES]); 3])
    }

    #[inline(always)]
    pub fn new<S: Simd>(vectors: Vectors<S>) -> Self {
        Self([
            Lanes(vectors.x.into()),
            Lanes(vectors.y.into()),
            Lanes(vectors.z.into()),
        ])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vectors<S> {
        Vectors {
            x: self.0[0].load(simd),
            y: self.0[1].load(simd),
            z: self.0[2].load(simd),
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: Vec3) {
        (self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane]) = value.into();
    }
}

/// One stored box for each lane.
#[derive(Clone, Copy, Debug)]
pub(super) struct StoredBoxes {
    min: Stored,
    max: Stored,
}

impl StoredBoxes {
    pub const EMPTY: Self = Self {
        min: Stored::splat(FAR),
        max: Stored::splat(-FAR),
    };

    #[inline(always)]
    pub fn set(&mut self, lane: usize, bounds: Bounds) {
        self.min.set(lane, bounds.min);
        self.max.set(lane, bounds.max);
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Boxes<S> {
        Boxes {
            min: self.min.load(simd),
            max: self.max.load(simd),
        }
    }
}

/// Sixteen boxes in registers.
#[derive(Clone, Copy)]
pub(super) struct Boxes<S: Simd> {
    pub min: Vectors<S>,
    pub max: Vectors<S>,
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    pub fn of_triangles([a, b, c]: [Vectors<S>; 3]) -> Self {
        Self {
            min: a.min(b).min(c),
            max: a.max(b).max(c),
        }
    }

    #[inline(always)]
    pub fn union(self) -> Bounds {
        Bounds {
            min: self.min.reduce_min(),
            max: self.max.reduce_max(),
        }
    }

    #[inline(always)]
    pub fn distance_squared(self, other: Bounds) -> Floats<S> {
        let simd = self.min.x.simd;
        (self.min - Vectors::splat(simd, other.max))
            .max(Vectors::splat(simd, other.min) - self.max)
            .max(Vectors::splat(simd, Vec3::ZERO))
            .length_squared()
    }
}
