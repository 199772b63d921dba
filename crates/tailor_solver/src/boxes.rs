//! Vectors and boxes, sixteen at a time.

use glam::Vec3;

use crate::{Bounds, simd::*};

/// Further than anything real, yet safe to square and to interpolate.
pub(crate) const FAR: f32 = 1e18;

/// One stored vector for each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Columns([Lanes; 3]);

impl Columns {
    pub const fn splat(value: f32) -> Self {
        Self([Lanes([value; LANES]); 3])
    }

    #[inline(always)]
    pub fn of<S: Simd>(vectors: Vectors<S>) -> Self {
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

    /// Stores `vectors` in the `chosen` lanes.
    #[inline(always)]
    pub fn replace<S: Simd>(&mut self, chosen: Mask<S>, vectors: Vectors<S>) {
        *self = Self::of(Vectors::select(chosen, vectors, self.load(vectors.x.simd)));
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane])
    }

    /// One lane's vector, in all lanes.
    #[inline(always)]
    pub fn spread<S: Simd>(&self, simd: S, lane: usize) -> Vectors<S> {
        Vectors::splat(simd, self.get(lane))
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: Vec3) {
        (self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane]) = value.into();
    }
}

/// One stored box for each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StoredBoxes {
    min: Columns,
    max: Columns,
}

impl StoredBoxes {
    pub const EMPTY: Self = Self {
        min: Columns::splat(FAR),
        max: Columns::splat(-FAR),
    };

    #[inline(always)]
    pub fn of<S: Simd>(boxes: Boxes<S>) -> Self {
        Self {
            min: Columns::of(boxes.min),
            max: Columns::of(boxes.max),
        }
    }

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
pub(crate) struct Boxes<S: Simd> {
    pub min: Vectors<S>,
    pub max: Vectors<S>,
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    pub fn of_segments([a, b]: [Vectors<S>; 2]) -> Self {
        Self {
            min: a.min(b),
            max: a.max(b),
        }
    }

    #[inline(always)]
    pub fn of_triangles([a, b, c]: [Vectors<S>; 3]) -> Self {
        Self::of_segments([a, b]).with(c)
    }

    /// Each box, widened to hold its lane's point.
    #[inline(always)]
    pub fn with(self, points: Vectors<S>) -> Self {
        Self {
            min: self.min.min(points),
            max: self.max.max(points),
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

/// The indices of `points`, ordered so that each aligned run of 16, 256, ... is compact, as a tree of
/// such boxes needs.
pub(crate) fn spatial_order(points: impl Iterator<Item = Vec3>) -> Vec<u32> {
    let mut items = Vec::from_iter(points.zip(0..));
    halve(&mut items);
    items.into_iter().map(|(_, index)| index).collect()
}

fn halve(items: &mut [(Vec3, u32)]) {
    if items.len() <= LANES {
        return;
    }
    let run = LANES.pow((items.len() - 1).ilog(LANES));
    let middle = items.len().div_ceil(run) / 2 * run;
    let axis = Bounds::of(items.iter().map(|item| item.0))
        .size()
        .max_position();
    items.select_nth_unstable_by(middle, |a, b| {
        a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1))
    });
    let (low, high) = items.split_at_mut(middle);
    halve(low);
    halve(high);
}
