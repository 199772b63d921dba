//! Lists the features of two patches whose boxes overlap.

use fearless_simd::u32x16;

use super::{
    exposure::{Exposure, MOST_GROUPS},
    track::Track,
};
use crate::{
    patch::{SLOT_BITS, SLOTS, slot, slot_bits},
    simd::*,
};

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
                let mut boxes = [S::u8s::splat(simd, 0); 4];
                for (side, stored) in boxes.iter_mut().zip(columns.boxes.as_flattened()) {
                    *side = S::u32s::from_slice(
                        simd,
                        &stored[start / LANES].0[start % LANES..][..S::u32s::LEN],
                    )
                    .bitcast();
                }
                let wanted = S::mask32s::from_bitmask(simd, all >> start);

                let (slots, others) = (slot_bits(others, M), others << (N as u32 * SLOT_BITS));
                // Within one patch, each pair of edges is wanted only once.
                let is_halved = N == M && alone;
                let last = if is_halved {
                    start + S::u32s::LEN
                } else {
                    rows.count
                };
                for (row, (&code, &shared)) in row_codes.iter().zip(&shared).take(last).enumerate()
                {
                    let mut own = boxes;
                    for (side, stored) in own.iter_mut().zip(rows.boxes.as_flattened()) {
                        *side = S::u32s::splat(simd, stored[row / LANES].0[row % LANES]).bitcast();
                    }
                    let mut chosen = wanted
                        & (gaps(own, boxes).bitcast::<S::u32s>() | (slots & shared)).simd_eq(0);
                    if is_halved {
                        chosen &= S::mask32s::from_bitmask(simd, u64::MAX << row >> start);
                    }
                    count += append_register(&mut codes[count..], others | code, chosen);
                }
            }
            self.count = count;
        }
    }
}

/// On each axis, the gap that two boxes have both at the start and at the end.
#[inline(always)]
fn gaps<S: Simd, V: SimdInt<S, Element = u8>>(a: [V; 4], b: [V; 4]) -> V {
    a[0].saturating_sub(b[1]).min(a[2].saturating_sub(b[3]))
        | b[0].saturating_sub(a[1]).min(b[2].saturating_sub(a[3]))
}
