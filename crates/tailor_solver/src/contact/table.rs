//! The points in the slots of one or two patches, in the form that the CPU looks up fastest.

use fearless_simd::u32x16;
use glam::Vec3;

use super::{
    boxes::Columns,
    patch::{SLOT_BITS, SLOTS},
};
use crate::{Bounds, batch::Batch, simd::*};

/// A vector for each slot of a patch.
pub(super) type Slots<S> = [Vectors<S>; 2];

/// [`Slots`] in memory.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stored([Columns; 2]);

impl Stored {
    pub fn from_fn(vector: impl Fn(usize) -> Vec3) -> Self {
        let mut stored = Self::default();
        (0..SLOTS).for_each(|slot| stored.0[slot / LANES].set(slot % LANES, vector(slot)));
        stored
    }

    #[inline(always)]
    pub fn of<S: Simd>([low, high]: Slots<S>) -> Self {
        Self([Columns::of(low), Columns::of(high)])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Slots<S> {
        [self.0[0].load(simd), self.0[1].load(simd)]
    }
}

/// The slots of `N` patches, end to end.
pub(super) enum Table<S: Simd, const N: usize> {
    /// Where a register holds sixteen lanes, one shuffle looks up a coordinate for all of them.
    Columns([Slots<S>; N]),
    Rows([[Block; 2]; N]),
}

impl<S: Simd, const N: usize> Table<S, N> {
    #[inline(always)]
    pub fn new(patches: [Slots<S>; N]) -> Self {
        if S::f32s::LEN >= LANES {
            return Self::Columns(patches);
        }
        let mut rows = [[Block::default(); 2]; N];
        for (block, &xyz) in (rows.as_flattened_mut().iter_mut()).zip(patches.as_flattened()) {
            block.store(Points { xyz, w: xyz.x });
        }
        Self::Rows(rows)
    }

    /// One corner of sixteen codes, which lies in either of two `patches`. They may be the same.
    #[inline(always)]
    pub fn pick(&self, codes: u32x16<S>, corner: u32, patches: [usize; 2]) -> Vectors<S> {
        let slots = (codes >> (corner * SLOT_BITS)) & ((1 << SLOT_BITS) - 1);
        match self {
            Self::Rows(rows) => {
                let batch = Batch::from_corners([slots]);
                batch.gather(codes.simd, each(rows.as_flattened()), 0).xyz
            }
            Self::Columns(columns) if patches[0] == patches[1] => {
                shuffle(&columns[patches[0]], slots)
            }
            Self::Columns(columns) => Vectors::select(
                slots.simd_lt(SLOTS as u32),
                shuffle(&columns[patches[0]], slots),
                shuffle(&columns[patches[1]], slots),
            ),
        }
    }
}

#[inline(always)]
fn shuffle<S: Simd>([low, high]: &Slots<S>, slots: u32x16<S>) -> Vectors<S> {
    let bytes = ((slots & (SLOTS as u32 - 1)) * 0x0404_0404 + 0x0302_0100).to_bytes();
    Vectors {
        x: low.x.concat_swizzle_dyn(high.x, bytes),
        y: low.y.concat_swizzle_dyn(high.y, bytes),
        z: low.z.concat_swizzle_dyn(high.z, bytes),
    }
}

/// Whether the two are over `distance` apart in any slot.
#[inline(always)]
pub(super) fn differ<S: Simd>([a, b]: Slots<S>, [c, d]: Slots<S>, distance: f32) -> bool {
    let furthest = (a - c).length_squared().max((b - d).length_squared());
    furthest.simd_gt(distance * distance).any_true()
}

#[inline(always)]
pub(super) fn bounds_of<S: Simd>([low, high]: Slots<S>) -> Bounds {
    Bounds {
        min: low.min(high).reduce_min(),
        max: low.max(high).reduce_max(),
    }
}
