//! Lists the features of two patches whose boxes overlap.

use fearless_simd::u32x16;

use super::{
    exposure::{Exposed, Exposure, MOST_FEATURES},
    track::Track,
};
use crate::{
    patch::{SLOT_BITS, SLOTS, slot, slot_bits},
    simd::*,
};

/// Each row with each register, where those are narrowest.
const MOST_HITS: usize = MOST_FEATURES * MOST_FEATURES / 4;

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
    /// Empties it, and makes room for the `most` that will be added.
    #[inline(always)]
    pub fn clear(&mut self, most: usize) {
        self.count = 0;
        self.reserve(most);
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) {
        if self.codes.len() < self.count + more + LANES {
            self.codes.resize(self.count + more + LANES, 0);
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
        hits: &mut Hits,
    ) {
        self.count = 0;
        let alone = std::ptr::eq(tracks[0], tracks[1]);
        let may_share = tracks[0].may_share(tracks[1]);
        for first in 0..if alone || N == M { 1 } else { 2 } {
            let second = 1 - first;
            let (rows, columns) = (&sides[first][N - 1], &sides[second][M - 1]);
            if columns.count == 0 {
                continue;
            }
            let mut shared = [0; MOST_FEATURES];
            if may_share {
                find_shared::<S, N>(simd, rows, [tracks[first], tracks[second]], &mut shared);
            }
            // Within one patch, each pair of edges is wanted only once.
            let is_halved = N == M && alone;
            let hits = hits.find::<S, M>(simd, (rows, &shared), columns, is_halved);
            self.reserve(hits.len() * S::u32s::LEN);
            let (room, mut count) = (&mut self.codes[..], self.count);
            for &hit in hits {
                let (row, start, mut lanes) = hit.parts::<S>();
                if is_halved {
                    lanes &= (u64::MAX << row >> start) as u16;
                }
                let others = S::u32s::from_slice(
                    simd,
                    &columns.codes.as_flattened()[start..][..S::u32s::LEN],
                );
                let codes = others << (N as u32 * SLOT_BITS) | rows.codes.as_flattened()[row];
                let chosen = S::mask32s::from_bitmask(simd, lanes.into());
                count += append_register(&mut room[count..], codes, chosen);
            }
            self.count = count;
        }
    }
}

/// For each of the `rows`, features of the first track, finds the second's slots that it shares.
#[inline(always)]
fn find_shared<S: Simd, const N: usize>(
    simd: S,
    rows: &Exposed,
    [own, other]: [&Track; 2],
    shared: &mut [u32; MOST_FEATURES],
) {
    let (own, knots) = (own.knots(simd), other.knots(simd));
    let [low, high]: [u32x16<S>; 2] = [vector(simd, knots[0]), vector(simd, knots[1])];
    for (shared, &code) in shared[..rows.count]
        .iter_mut()
        .zip(rows.codes.as_flattened())
    {
        for corner in 0..N {
            let knot = own.as_flattened()[slot(code, corner) % SLOTS];
            *shared |= Bits::of(low.simd_eq(knot)).0 | Bits::of(high.simd_eq(knot)).0 << LANES;
        }
    }
}

/// A feature whose box overlaps some of a register of others.
#[derive(Clone, Copy, Debug, Default)]
struct Hit(u32);

impl Hit {
    #[inline(always)]
    fn new(row: usize, register: usize, lanes: u16) -> Self {
        Self(((register * MOST_FEATURES + row) as u32) << u16::BITS | u32::from(lanes))
    }

    /// Its row, the register's first column, and a bit for each lane that the row overlaps.
    #[inline(always)]
    fn parts<S: Simd>(self) -> (usize, usize, u16) {
        let place = (self.0 >> u16::BITS) as usize;
        let start = place / MOST_FEATURES * S::u32s::LEN % MOST_FEATURES;
        (place % MOST_FEATURES, start, self.0 as u16)
    }
}

/// Most rows meet nothing in a register. Leaving those out first makes the loop over all of them
/// half as long.
#[derive(Debug)]
pub(super) struct Hits(Box<[Hit; MOST_HITS]>);

impl Default for Hits {
    fn default() -> Self {
        Self(Box::new([Hit::default(); MOST_HITS]))
    }
}

impl Hits {
    /// The `columns` have `M` corners. If it `is_halved`, it may leave out those before each row.
    #[inline(always)]
    fn find<S: Simd, const M: usize>(
        &mut self,
        simd: S,
        (rows, shared): (&Exposed, &[u32; MOST_FEATURES]),
        columns: &Exposed,
        is_halved: bool,
    ) -> &[Hit] {
        let (hits, mut count, width) = (&mut *self.0, 0, S::u32s::LEN);
        let all = u64::MAX >> (u64::BITS as usize - columns.count);
        let own = &rows.boxes;
        // One register of columns at a time, which then stays in its registers.
        for register in 0..columns.count.min(MOST_FEATURES).div_ceil(width) {
            let start = register * width;
            let mut boxes = [S::u8s::splat(simd, 0); 4];
            for (side, stored) in boxes.iter_mut().zip(&columns.boxes) {
                *side = S::u32s::from_slice(simd, &stored[start..][..width]).bitcast();
            }
            let codes = S::u32s::from_slice(simd, &columns.codes.as_flattened()[start..][..width]);
            let (slots, wanted) = (slot_bits(codes, M), all >> start);
            let last = if is_halved {
                start + width
            } else {
                MOST_FEATURES
            };
            for row in 0..rows.count.min(last).min(MOST_FEATURES) {
                let mut spread = boxes;
                for side in 0..4 {
                    spread[side] = S::u32s::splat(simd, own[side][row]).bitcast();
                }
                let apart = gaps(spread, boxes).bitcast::<S::u32s>() | (slots & shared[row]);
                let lanes = (apart.simd_eq(0).to_bitmask() & wanted) as u16;
                hits[count % MOST_HITS] = Hit::new(row, register, lanes);
                count += usize::from(lanes != 0);
            }
        }
        &hits[..count]
    }
}

/// On each axis, the gap that two boxes have both at the start and at the end.
#[inline(always)]
fn gaps<S: Simd, V: SimdInt<S, Element = u8>>(a: [V; 4], b: [V; 4]) -> V {
    a[0].saturating_sub(b[1]).min(a[2].saturating_sub(b[3]))
        | b[0].saturating_sub(a[1]).min(b[2].saturating_sub(a[3]))
}
