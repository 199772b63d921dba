//! Lists the features of two patches whose boxes overlap.

use std::ops::Range;

use fearless_simd::u32x16;

use super::track::Track;
use crate::{
    boxes::{Boxes, StoredBoxes},
    patch::{EDGES, SLOT_BITS, SLOTS, Slots, TRIANGLES, Table, VERTICES, slot, slot_bits},
    simd::*,
};

/// The most groups that features of one kind take up.
const MOST_GROUPS: usize = EDGES.end - EDGES.start;

/// The features of one kind that reach the other patch, packed together.
#[derive(Debug, Default)]
struct Exposed {
    boxes: [StoredBoxes; MOST_GROUPS],
    /// With room for a whole vector at their end. Slots count through both patches.
    codes: [[u32; LANES]; MOST_GROUPS + 1],
    count: usize,
}

impl Exposed {
    /// Lists the features in `groups`, of `N` corners, that have a corner `within` each of six planes.
    #[inline(always)]
    fn list<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        (track, side): (&Track, usize),
        groups: Range<usize>,
        within: [u32; 6],
    ) {
        let mut count = 0;
        for group in groups {
            let codes = track.patch.groups[group].load(simd);
            let (slots, mut outside) = (slot_bits(codes, N), Mask::splat(simd, false));
            for plane in within {
                outside |= (slots & plane).simd_eq(0);
            }
            let chosen = Mask::from_bitmask(simd, track.patch.used[group].into()) & !outside;
            let room = &mut self.codes.as_flattened_mut()[count..];
            count += append(room, codes | shifts(side, N), chosen);
        }
        self.count = count;
    }

    #[inline(always)]
    fn bound<S: Simd, const N: usize, const T: usize>(
        &mut self,
        simd: S,
        shapes: [&Table<S, 2>; T],
        side: usize,
        reach: f32,
    ) {
        for (boxes, codes) in self
            .boxes
            .iter_mut()
            .zip(&self.codes)
            .take(self.count.div_ceil(LANES))
        {
            let codes = vector(simd, *codes);
            let mut around = Boxes::of_segments([shapes[0].pick(codes, 0, [side; 2]); 2]);
            for index in 1..N * T {
                around = around.with(shapes[index / N].pick(codes, (index % N) as u32, [side; 2]));
            }
            *boxes = StoredBoxes::of(around.grown(reach));
        }
    }
}

/// For each patch of a pair, the vertices, edges and triangles that reach the other.
#[derive(Debug, Default)]
pub(super) struct Exposure([[Exposed; 3]; 2]);

impl Exposure {
    /// Lists the features that come within `reach` of the other patch's box, as the two go through
    /// their `shapes`. Returns whether both have any.
    #[inline(always)]
    pub fn list<S: Simd, const T: usize>(
        &mut self,
        simd: S,
        tracks: [&Track; 2],
        shapes: [[Slots<S>; 2]; T],
        reach: f32,
    ) -> bool {
        let (first, last) = (&shapes[0], &shapes[T - 1]);
        let mut within = [[0; 6]; 2];
        for (side, within) in within.iter_mut().enumerate() {
            let other = Boxes::of_segments(first[1 - side])
                .with(last[1 - side][0])
                .with(last[1 - side][1]);
            let other = other.union().grown(reach);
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
                return false;
            }
        }
        for (side, [vertices, edges, triangles]) in self.0.iter_mut().enumerate() {
            let own = (tracks[side], side);
            triangles.list::<S, 3>(simd, own, TRIANGLES, within[side]);
            if triangles.count == 0 {
                return false;
            }
            vertices.list::<S, 1>(simd, own, VERTICES, within[side]);
            edges.list::<S, 2>(simd, own, EDGES, within[side]);
        }
        true
    }

    /// Puts boxes round what was listed. Each side has one reach for its edges, and one before that
    /// for the rest.
    #[inline(always)]
    pub fn bound<S: Simd, const T: usize>(
        &mut self,
        simd: S,
        shapes: [&Table<S, 2>; T],
        reaches: [[f32; 2]; 2],
    ) {
        for (side, [vertices, edges, triangles]) in self.0.iter_mut().enumerate() {
            vertices.bound::<S, 1, T>(simd, shapes, side, reaches[side][0]);
            edges.bound::<S, 2, T>(simd, shapes, side, reaches[side][1]);
            triangles.bound::<S, 3, T>(simd, shapes, side, reaches[side][0]);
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

/// The island's particle in one of a pair's slots.
#[inline(always)]
pub(super) fn particle(tracks: [&Track; 2], slot: usize) -> u32 {
    tracks[slot / SLOTS].particle(slot % SLOTS)
}

/// Pairs of features, each as the packed slots of all its corners.
#[derive(Debug, Default)]
pub(super) struct Pairs {
    /// Longer than `count`, so that a whole vector can be written at its end.
    codes: Vec<u32>,
    count: usize,
}

impl Pairs {
    /// Makes room for the `most` that will be added.
    #[inline(always)]
    pub fn clear(&mut self, most: usize) {
        self.count = 0;
        if self.codes.len() < most + LANES {
            self.codes.resize(most + LANES, 0);
        }
    }

    pub fn all(&self) -> &[u32] {
        &self.codes[..self.count]
    }

    pub fn batch_count(&self) -> usize {
        self.count.div_ceil(LANES)
    }

    /// Sixteen codes, and which of them are in use. The others are zero.
    #[inline(always)]
    pub fn batch<S: Simd>(&self, simd: S, index: usize) -> (u32x16<S>, Mask<S>) {
        let used = (self.count - index * LANES).min(LANES);
        let used = Mask::from_bitmask(simd, (1 << used) - 1);
        let codes: u32x16<S> = vector(simd, self.codes.as_chunks().0[index]);
        (used.select(codes, u32x16::splat(simd, 0)), used)
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, codes: u32x16<S>, chosen: Mask<S>) {
        self.count += append(&mut self.codes[self.count..], codes, chosen);
    }

    /// Lists each feature of `N` corners on one side with each of `M` corners on the other that its
    /// box overlaps, unless they share a particle or a stitch.
    #[inline(always)]
    pub fn find<S: Simd, const N: usize, const M: usize>(
        &mut self,
        simd: S,
        tracks: [&Track; 2],
        Exposure(sides): &Exposure,
    ) {
        let most = |first: usize| sides[first][N - 1].count * sides[1 - first][M - 1].count;
        self.clear(most(0) + if N == M { 0 } else { most(1) });
        let alone = std::ptr::eq(tracks[0], tracks[1]);
        let may_share = tracks[0].may_share(tracks[1]);
        for first in 0..if alone || N == M { 1 } else { 2 } {
            let second = 1 - first;
            let rows = &sides[first][N - 1];
            let columns = &sides[second][M - 1];
            if columns.count == 0 {
                continue;
            }
            let knots = tracks[second].knots.as_chunks().0;
            let [low, high]: [u32x16<S>; 2] = [vector(simd, knots[0]), vector(simd, knots[1])];
            let row_codes = &rows.codes.as_flattened()[..rows.count];
            // For each row, the other side's slots that it shares.
            let mut shared = [0; MOST_GROUPS * LANES];
            for (shared, &code) in shared.iter_mut().zip(row_codes).filter(|_| may_share) {
                for corner in 0..N {
                    let knot = tracks[first].knots[slot(code, corner) % SLOTS];
                    *shared |=
                        Bits::of(low.simd_eq(knot)).0 | Bits::of(high.simd_eq(knot)).0 << LANES;
                }
            }
            let all = u64::MAX >> (u64::BITS as usize - columns.count);
            let (codes, mut count) = (&mut self.codes[..], self.count);
            // One register of columns at a time, which then stays in its registers.
            for start in (0..columns.count.min(MOST_GROUPS * LANES)).step_by(S::u32s::LEN) {
                let others = S::u32s::from_slice(
                    simd,
                    &columns.codes.as_flattened()[start..][..S::u32s::LEN],
                );
                let boxes = columns.boxes[start / LANES].register(simd, start % LANES);
                let wanted = S::mask32s::from_bitmask(simd, all >> start);

                let (slots, others) = (slot_bits(others, M), others << (N as u32 * SLOT_BITS));
                for (row, (&code, &shared)) in row_codes.iter().zip(&shared).enumerate() {
                    let mut chosen = wanted
                        & (slots & shared).simd_eq(0)
                        & boxes.overlap(rows.boxes[row / LANES].get(row % LANES));
                    // Within one patch, each pair of edges is wanted only once.
                    if N == M && alone {
                        chosen &= S::mask32s::from_bitmask(simd, u64::MAX << row >> start);
                    }
                    count += append_register(&mut codes[count..], others | code, chosen);
                }
            }
            self.count = count;
        }
    }
}

/// Writes the `chosen` codes at the start of `room`, and returns how many they are.
#[inline(always)]
fn append<S: Simd>(room: &mut [u32], codes: u32x16<S>, chosen: Mask<S>) -> usize {
    if is_one_register(codes.simd) {
        return append_register(room, codes, chosen);
    }
    let ((low, high), chosen) = (codes.split(), codes.simd.split_mask32x16(chosen));
    let count = append_register(room, low, chosen.0);
    count + append_register(&mut room[count..], high, chosen.1)
}

#[inline(always)]
fn append_register<S: Simd, V: SimdInt<S, Element = u32>>(
    room: &mut [u32],
    codes: V,
    chosen: V::Mask,
) -> usize {
    codes.compress(chosen).store_slice(&mut room[..V::LEN]);
    chosen.to_bitmask().count_ones() as usize
}
