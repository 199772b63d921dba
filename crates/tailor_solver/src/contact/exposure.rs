//! Finds the features of two patches that reach the other, and puts boxes round them.

use std::ops::Range;

use fearless_simd::{u8x64, u32x16};

use super::{grid::Grid, track::Track};
use crate::{
    Bounds,
    boxes::Boxes,
    patch::{EDGES, SLOT_BITS, SLOTS, Slots, TRIANGLES, Table, VERTICES, slot_bits},
    simd::*,
};

/// The most groups that features of one kind take up.
const MOST_GROUPS: usize = EDGES.end - EDGES.start;
pub(super) const MOST_FEATURES: usize = MOST_GROUPS * LANES;

/// The features of one kind that reach the other patch, packed together.
#[derive(Debug)]
#[repr(C, align(64))]
pub(super) struct Exposed {
    /// Their least and greatest places on the grid, at the start and then at the end.
    pub boxes: [[u32; MOST_FEATURES]; 4],
    /// With room for a whole vector at their end. Slots count through both patches.
    pub codes: [[u32; LANES]; MOST_GROUPS + 1],
    pub count: usize,
}

impl Default for Exposed {
    fn default() -> Self {
        Self {
            boxes: [[0; _]; _],
            codes: Default::default(),
            count: 0,
        }
    }
}

impl Exposed {
    /// Lists the features in `groups`, of `N` corners, that have a corner `within` each set of slots.
    #[inline(always)]
    fn list<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        (track, side): (&Track, usize),
        groups: Range<usize>,
        within: &[u32],
    ) {
        let mut count = 0;
        for group in groups {
            let codes = track.patch.groups[group].load(simd);
            let slots = slot_bits(codes, N);
            let mut least = slots;
            for &plane in within {
                least = least.min(slots & plane);
            }
            let chosen =
                Mask::from_bitmask(simd, track.patch.used[group].into()) & !least.simd_eq(0);
            let room = &mut self.codes.as_flattened_mut()[count..];
            count += append(room, codes | shifts(side, N), chosen);
        }
        self.count = count;
    }

    /// `places` has those at the start as `x`, and those at the end as `y`.
    #[inline(always)]
    fn bound<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        places: &Table<S, 2>,
        side: usize,
        reach: u8,
    ) {
        for group in 0..self.count.div_ceil(LANES).min(MOST_GROUPS) {
            let codes = vector(simd, self.codes[group]);
            let mut boxes = [[u8x64::splat(simd, u8::MAX), u8x64::splat(simd, 0)]; 2];
            for corner in 0..N as u32 {
                let Vectors { x, y, .. } = places.pick(codes, corner, [side; 2]);
                for ([low, high], place) in boxes.iter_mut().zip([x, y]) {
                    (*low, *high) = (low.min(place.to_bytes()), high.max(place.to_bytes()));
                }
            }
            for (stored, [low, high]) in self.boxes.as_chunks_mut::<2>().0.iter_mut().zip(boxes) {
                stored[0].as_chunks_mut().0[group] =
                    u32x16::from_bytes(low.saturating_sub(reach)).to_array();
                stored[1].as_chunks_mut().0[group] =
                    u32x16::from_bytes(high.saturating_add(reach)).to_array();
            }
        }
    }
}

/// For each patch of a pair, the vertices, edges and triangles that reach the other.
#[derive(Debug, Default)]
pub(super) struct Exposure(pub [[Exposed; 3]; 2]);

impl Exposure {
    /// Lists and bounds the features that come within reach of the other patch's box, as the two go
    /// through their `shapes`. Edges have the second of the `reaches`, which is no more than the
    /// first. Returns whether both patches have any.
    #[inline(always)]
    pub fn find<S: Simd, const T: usize>(
        &mut self,
        simd: S,
        tracks: [&Track; 2],
        shapes: [[Slots<S>; 2]; T],
        [reach, edge_reach]: [f32; 2],
    ) -> bool {
        let shapes = [&shapes[0], &shapes[T - 1]];
        let Some(between) = self.list(simd, tracks, shapes, reach) else {
            return false;
        };
        self.bound(simd, Grid::over(between), shapes, [reach, edge_reach]);
        true
    }

    /// Returns the box in which the patches may meet, if both have features there.
    #[inline(always)]
    fn list<S: Simd>(
        &mut self,
        simd: S,
        tracks: [&Track; 2],
        [first, last]: [&[Slots<S>; 2]; 2],
        reach: f32,
    ) -> Option<Bounds> {
        let (mut within, mut near) = ([[0; 6]; 2], [Bounds::EMPTY; 2]);
        for (side, within) in within.iter_mut().enumerate() {
            let other = Boxes::of_segments(first[1 - side])
                .with(last[1 - side][0])
                .with(last[1 - side][1]);
            let other = other.union().grown(reach);
            near[side] = other;
            for half in 0..2 {
                let Boxes { min, max } = Boxes::of_segments([first[side][half], last[side][half]]);
                let planes = [
                    min.x.simd_le(other.max.x),
                    min.y.simd_le(other.max.y),
                    min.z.simd_le(other.max.z),
                    max.x.simd_ge(other.min.x),
                    max.y.simd_ge(other.min.y),
                    max.z.simd_ge(other.min.z),
                ];
                for (slots, plane) in within.iter_mut().zip(planes) {
                    *slots |= Bits::of(plane).0 << (half * LANES);
                }
            }
            if within
                .iter()
                .fold(u32::MAX, |least, &slots| least.min(slots))
                == 0
            {
                return None;
            }
        }
        for (side, [vertices, edges, triangles]) in self.0.iter_mut().enumerate() {
            let own = (tracks[side], side);
            triangles.list::<S, 3>(simd, own, TRIANGLES, &within[side]);
            if triangles.count == 0 {
                return None;
            }
            let inside = within[side].iter().fold(u32::MAX, |all, slots| all & slots);
            vertices.list::<S, 1>(simd, own, VERTICES, &[inside]);
            edges.list::<S, 2>(simd, own, EDGES, &within[side]);
        }
        Some(Bounds {
            min: near[0].min.max(near[1].min),
            max: near[0].max.min(near[1].max),
        })
    }

    #[inline(always)]
    fn bound<S: Simd>(
        &mut self,
        simd: S,
        grid: Grid,
        [first, last]: [&[Slots<S>; 2]; 2],
        [reach, edge_reach]: [f32; 2],
    ) {
        let mut places = *first;
        for (index, place) in places.as_flattened_mut().iter_mut().enumerate() {
            place.x = grid.places(simd, first[index / 2][index % 2]);
            place.y = grid.places(simd, last[index / 2][index % 2]);
        }
        let places = Table::new(places);
        // One feature of each pair carries the whole reach.
        for (side, [vertices, edges, triangles]) in self.0.iter_mut().enumerate() {
            vertices.bound::<S, 1>(simd, &places, side, grid.steps(reach));
            edges.bound::<S, 2>(simd, &places, side, grid.steps(edge_reach) * side as u8);
            triangles.bound::<S, 3>(simd, &places, side, 0);
        }
    }
}

/// Added to a code of so many `corners`, to tell one side's slots from the other's.
#[inline(always)]
fn shifts(side: usize, corners: usize) -> u32 {
    (0..corners as u32).fold(0, |code, corner| {
        code | ((side * SLOTS) as u32) << (corner * SLOT_BITS)
    })
}
