//! Lists the features of two patches whose boxes overlap.

use fearless_simd::u32x16;

use super::{
    boxes::{Boxes, Columns},
    patch::{EDGES, Patch, SLOT_BITS, SLOTS, corner_count, slot},
    table::Table,
    track::Track,
};
use crate::{Bounds, simd::*};

/// For all features of one kind, and a whole vector written at their end.
const ROOM: usize = (EDGES.end - EDGES.start + 1) * LANES;

/// A box round each feature in one of a patch's groups.
#[inline(always)]
pub(super) fn feature_boxes<S: Simd>(
    simd: S,
    patch: &Patch,
    group: usize,
    points: &Table<S, 1>,
) -> Boxes {
    let codes = patch.codes(simd, group);
    let mut min = points.pick(codes, 0, [0; 2]);
    let mut max = min;
    for corner in 1..corner_count(group) as u32 {
        let point = points.pick(codes, corner, [0; 2]);
        (min, max) = (min.min(point), max.max(point));
    }
    Boxes {
        min: Columns::of(min),
        max: Columns::of(max),
    }
}

/// The features of one kind that reach the other patch, packed together.
#[derive(Debug)]
#[repr(C, align(64))]
struct Exposed {
    min: [[f32; ROOM]; 3],
    max: [[f32; ROOM]; 3],
    codes: [u32; ROOM],
    corners: [u32; ROOM],
    count: usize,
}

impl Default for Exposed {
    fn default() -> Self {
        Self {
            min: [[0.0; ROOM]; 3],
            max: [[0.0; ROOM]; 3],
            codes: [0; ROOM],
            corners: [0; ROOM],
            count: 0,
        }
    }
}

/// One patch of a pair: its vertices, edges and triangles.
#[derive(Debug, Default)]
pub(super) struct Side([Exposed; 3]);

impl Side {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|exposed| exposed.count = 0);
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|exposed| exposed.count == 0)
    }

    /// Adds those of a group's features whose `boxes` overlap the `other` patch's bounds.
    #[inline(always)]
    pub fn expose<S: Simd>(
        &mut self,
        simd: S,
        patch: &Patch,
        group: usize,
        boxes: &Boxes,
        other: Bounds,
    ) {
        let chosen =
            boxes.overlap(simd, other) & Mask::from_bitmask(simd, patch.used[group].into());
        let exposed = &mut self.0[corner_count(group) - 1];
        let start = exposed.count.min(ROOM - LANES);
        let end = start..start + LANES;
        for ([x, y, z], faces) in [
            (&mut exposed.min, boxes.min.load(simd)),
            (&mut exposed.max, boxes.max.load(simd)),
        ] {
            faces.x.compress(chosen).store_slice(&mut x[end.clone()]);
            faces.y.compress(chosen).store_slice(&mut y[end.clone()]);
            faces.z.compress(chosen).store_slice(&mut z[end.clone()]);
        }
        let corners = u32x16::load_array_ref(simd, &patch.groups[group].corners);
        corners
            .compress(chosen)
            .store_slice(&mut exposed.corners[end.clone()]);
        let codes = patch.codes(simd, group);
        codes.compress(chosen).store_slice(&mut exposed.codes[end]);
        exposed.count += chosen.to_bitmask().count_ones() as usize;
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
    tracks[slot / SLOTS].particles[slot % SLOTS]
}

/// Pairs of features, each as the packed slots of all its corners.
#[derive(Debug, Default)]
pub(super) struct Codes {
    /// Longer than `count`, so that a whole vector can be written at its end.
    codes: Vec<u32>,
    count: usize,
}

impl Codes {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.codes.resize((EDGES.len() * LANES).pow(2) + LANES, 0);
        self.count = 0;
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
        let codes = u32x16::from_slice(simd, &self.codes[index * LANES..][..LANES]);
        (used.select(codes, u32x16::splat(simd, 0)), used)
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, codes: u32x16<S>, chosen: Mask<S>) {
        self.count += append(&mut self.codes[self.count..], codes, chosen);
    }

    /// Lists each feature of `N` corners on one side with each of `M` corners on the other that its
    /// box overlaps, unless they share a particle or a stitch.
    #[inline(always)]
    pub fn find_overlaps<S: Simd, const N: usize, const M: usize>(
        &mut self,
        simd: S,
        tracks: [&Track; 2],
        sides: &[Side; 2],
    ) {
        self.clear();
        let alone = std::ptr::eq(tracks[0], tracks[1]);
        let may_share = tracks[0].may_share(tracks[1]);
        for first in 0..if alone || N == M { 1 } else { 2 } {
            let second = 1 - first;
            let rows = &sides[first].0[N - 1];
            let columns = &sides[if alone { first } else { second }].0[M - 1];
            if columns.count == 0 {
                continue;
            }
            let all = u64::MAX >> (u64::BITS as usize - columns.count);
            let shift = shifts(first, N) | shifts(second, M) << (N as u32 * SLOT_BITS);
            let knots = &tracks[second].knots;
            let low = u32x16::from_slice(simd, &knots[..LANES]);
            let high = u32x16::from_slice(simd, &knots[LANES..]);
            let (codes, mut count) = (&mut self.codes[..], self.count);
            for row in 0..rows.count.min(ROOM) {
                let (code, mut shared) = (rows.codes[row], 0);
                if may_share {
                    for corner in 0..N {
                        let knot = tracks[first].knots[slot(code, corner) % SLOTS];
                        shared |= low.simd_eq(knot).to_bitmask()
                            | high.simd_eq(knot).to_bitmask() << LANES;
                    }
                }
                // Within one patch, each pair of edges is wanted only once.
                let skipped = if alone && N == M { row } else { 0 };
                let wanted = all & u64::MAX << skipped;
                for batch in skipped / LANES..columns.count.div_ceil(LANES).min(EDGES.len()) {
                    let lanes = batch * LANES..(batch + 1) * LANES;
                    let corners = u32x16::from_slice(simd, &columns.corners[lanes.clone()]);
                    let mut chosen = Mask::from_bitmask(simd, wanted >> lanes.start)
                        & (corners & shared as u32).simd_eq(0);
                    for axis in 0..3 {
                        let min = Floats::from_slice(simd, &columns.min[axis][lanes.clone()]);
                        let max = Floats::from_slice(simd, &columns.max[axis][lanes.clone()]);
                        chosen &=
                            min.simd_le(rows.max[axis][row]) & max.simd_ge(rows.min[axis][row]);
                    }
                    let others = u32x16::from_slice(simd, &columns.codes[lanes]);
                    let pairs = others << (N as u32 * SLOT_BITS) | (code | shift);
                    count += append(&mut codes[count..], pairs, chosen);
                }
            }
            self.count = count;
        }
    }
}

/// Writes the `chosen` codes at the start of `room`, and returns how many they are.
#[inline(always)]
fn append<S: Simd>(room: &mut [u32], codes: u32x16<S>, chosen: Mask<S>) -> usize {
    codes.compress(chosen).store_slice(&mut room[..LANES]);
    chosen.to_bitmask().count_ones() as usize
}
