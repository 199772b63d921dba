//! The points in the slots of one or two patches, in the form that the CPU looks up fastest.

use fearless_simd::u32x16;
use glam::Vec3;

use super::{SLOT_BITS, SLOTS};
use crate::{
    Bounds,
    boxes::{Boxes, Columns},
    simd::*,
    transpose::Particles,
};

/// A vector for each slot of a patch.
pub(crate) type Slots<S> = [Vectors<S>; 2];

/// [`Slots`] in memory.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StoredSlots([Columns; 2]);

impl StoredSlots {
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
    pub fn get(&self, slot: usize) -> Vec3 {
        self.0[slot / LANES].get(slot % LANES)
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Slots<S> {
        [self.0[0].load(simd), self.0[1].load(simd)]
    }
}

/// The slots of `N` patches, end to end.
pub(crate) enum Table<S: Simd, const N: usize> {
    /// Where a register holds sixteen lanes, one shuffle looks up a coordinate for all of them.
    Columns([Slots<S>; N]),
    Rows([[Block; 2]; N]),
}

impl<S: Simd, const N: usize> Table<S, N> {
    #[inline(always)]
    pub fn new(patches: [Slots<S>; N]) -> Self {
        if S::IS_WHOLE {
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
            Self::Rows(rows) if !S::IS_WHOLE => {
                let offsets = ((slots & (N * SLOTS - 1) as u32) << 4).to_array();
                Points::from_each(codes.simd, &Picks { rows, offsets }).xyz
            }
            Self::Columns(columns) if S::IS_WHOLE => {
                let first = shuffle(&columns[patches[0]], slots);
                if patches[0] == patches[1] {
                    return first;
                }
                let second = shuffle(&columns[patches[1]], slots);
                Vectors::select(slots.simd_lt(SLOTS as u32), first, second)
            }
            _ => unreachable!("the CPU decides the form"),
        }
    }
}

impl<S: Simd> Table<S, 1> {
    /// The corners of sixteen triangles.
    #[inline(always)]
    pub fn triangles(&self, codes: u32x16<S>) -> [Vectors<S>; 3] {
        [
            self.pick(codes, 0, [0; 2]),
            self.pick(codes, 1, [0; 2]),
            self.pick(codes, 2, [0; 2]),
        ]
    }
}

/// Sixteen of a table's rows.
struct Picks<'a, const N: usize> {
    rows: &'a [[Block; 2]; N],
    offsets: [u32; LANES],
}

impl<const N: usize> Particles for Picks<'_, N> {
    #[inline(always)]
    fn at(&self, lane: usize) -> [f32; 4] {
        each(self.rows.as_flattened())[self.offsets[lane] as usize / 16 % (N * SLOTS)].to_array()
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

/// The greatest squared distance between the two in a slot, for each lane.
#[inline(always)]
pub(crate) fn furthest_squared<S: Simd>([a, b]: Slots<S>, [c, d]: Slots<S>) -> Floats<S> {
    (a - c).length_squared().max((b - d).length_squared())
}

#[inline(always)]
pub(crate) fn bounds_of<S: Simd>(slots: Slots<S>) -> Bounds {
    Boxes::of_segments(slots).union()
}
