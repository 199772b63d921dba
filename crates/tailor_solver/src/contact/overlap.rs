//! Lists the features of two patches whose boxes overlap.

use std::ops::Range;

use fearless_simd::u32x16;

use super::{
    boxes::{Boxes, Columns, ones},
    patch::{EDGES, GROUPS, Patch, SLOT_BITS, SLOTS, TRIANGLES, VERTICES, slot, unpack},
    track::Track,
};
use crate::{Bounds, simd::*};

/// A box round each feature of a patch whose slots are at `points`.
#[inline(always)]
pub(super) fn feature_boxes<S: Simd>(
    simd: S,
    patch: &Patch,
    points: &[Block; 2],
) -> [Boxes; GROUPS] {
    let mut boxes = [Boxes::default(); GROUPS];
    fit::<S, 1>(simd, patch, points, &mut boxes);
    fit::<S, 2>(simd, patch, points, &mut boxes);
    fit::<S, 3>(simd, patch, points, &mut boxes);
    boxes
}

const fn groups_with(corners: usize) -> Range<usize> {
    match corners {
        1 => VERTICES,
        2 => EDGES,
        _ => TRIANGLES,
    }
}

#[inline(always)]
fn fit<S: Simd, const N: usize>(
    simd: S,
    patch: &Patch,
    points: &[Block; 2],
    boxes: &mut [Boxes; GROUPS],
) {
    for group in groups_with(N).filter(|&group| patch.used[group] != 0) {
        let batch = unpack::<S, N>(u32x16::load_array_ref(simd, &patch.groups[group].codes));
        let mut min = batch.gather(simd, each(points), 0).xyz;
        let mut max = min;
        for corner in 1..N {
            let point = batch.gather(simd, each(points), corner).xyz;
            (min, max) = (min.min(point), max.max(point));
        }
        boxes[group] = Boxes {
            min: Columns::of(min),
            max: Columns::of(max),
        };
    }
}

/// One patch of a pair.
pub(super) struct Side<'a> {
    track: &'a Track,
    boxes: &'a [Boxes; GROUPS],
    /// For each group, the features that reach the other patch.
    exposed: [u16; GROUPS],
    /// Added to its slots to tell them from the other patch's.
    shift: u32,
}

impl<'a> Side<'a> {
    /// `bounds` are those of the whole patches.
    #[inline(always)]
    pub fn pair<S: Simd>(
        simd: S,
        tracks: [&'a Track; 2],
        boxes: &'a [[Boxes; GROUPS]; 2],
        bounds: [Bounds; 2],
    ) -> [Self; 2] {
        let mut sides = [0, 1].map(|side| Self {
            track: tracks[side],
            boxes: &boxes[side],
            exposed: tracks[side].patch.used,
            shift: (side * SLOTS) as u32,
        });
        for (side, other) in sides.iter_mut().zip([bounds[1], bounds[0]]) {
            for (exposed, boxes) in side.exposed.iter_mut().zip(side.boxes) {
                *exposed &= boxes.overlap(simd, other).to_bitmask() as u16;
            }
        }
        sides
    }

    #[inline(always)]
    fn shifts(&self, corners: usize) -> u32 {
        (0..corners as u32).fold(0, |code, corner| code | self.shift << (corner * SLOT_BITS))
    }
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
        let end = &mut self.codes[self.count..][..LANES];
        codes.compress(chosen).store_slice(end);
        self.count += chosen.to_bitmask().count_ones() as usize;
    }

    /// Adds each feature of `N` corners in `first` with each of `M` corners in `second` that its box
    /// overlaps, unless they share a particle or a stitch.
    #[inline(always)]
    pub fn add_overlaps<S: Simd, const N: usize, const M: usize>(
        &mut self,
        simd: S,
        first: &Side,
        second: &Side,
    ) {
        let exposed = &first.exposed[groups_with(N)];
        let rows = (exposed.iter().rev()).fold(0, |rows, &bits| rows << LANES | u64::from(bits));
        let knots = &second.track.knots;
        let low = u32x16::from_slice(simd, &knots[..LANES]);
        let high = u32x16::from_slice(simd, &knots[LANES..]);
        let mirrored = N == M && std::ptr::eq(first.track, second.track);
        let (patch, other) = (&*first.track.patch, &*second.track.patch);
        for row in ones(rows) {
            let (group, lane) = (groups_with(N).start + row / LANES, row % LANES);
            let (code, bounds) = (
                patch.groups[group].codes[lane],
                first.boxes[group].get(lane),
            );
            let mut shared = 0;
            for corner in 0..N {
                let knot = first.track.knots[slot(code, corner) % SLOTS];
                shared |= low.simd_eq(knot).to_bitmask() | high.simd_eq(knot).to_bitmask() << LANES;
            }
            let head = (code + first.shifts(N)) | second.shifts(M) << (N as u32 * SLOT_BITS);
            let wanted = if mirrored { u64::MAX << row } else { u64::MAX };
            for (index, group) in groups_with(M).enumerate() {
                if second.exposed[group] == 0 {
                    continue;
                }
                let features = &other.groups[group];
                let wanted = u64::from(second.exposed[group]) & wanted >> (index * LANES);
                let corners = u32x16::load_array_ref(simd, &features.corners);
                let codes = u32x16::load_array_ref(simd, &features.codes);
                self.push(
                    codes << (N as u32 * SLOT_BITS) | head,
                    second.boxes[group].overlap(simd, bounds)
                        & (corners & shared as u32).simd_eq(0)
                        & Mask::from_bitmask(simd, wanted),
                );
            }
        }
    }
}
