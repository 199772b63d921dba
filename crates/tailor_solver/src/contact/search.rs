//! Finds the pairs of features that may touch while their particles keep to their paths.

use std::ops::Range;

use fearless_simd::u32x16;

use super::{
    boxes::{Boxes, Window},
    gap::{Corners, Kind},
    overlap::{Codes, Side},
    patch::{EDGES, GROUPS, slot, unpack},
    track::{Status, Track, blocks},
    tree::Tree,
};
use crate::{batch::Batch, simd::*};

/// Limits for each patch, on average. They are several times what a dense pile needs, and bound
/// time and memory where cloth is crushed.
const MOST_MEETINGS: usize = 64;
const MOST_BUNDLES: usize = 96;
/// Features of one piece of cloth keep no more than this share of their distance at rest.
const REST_SHARE: f32 = 0.6;
/// Nor more than this share of their present size, so that thickness does not keep cloth from
/// shrinking.
const SIZE_SHARE: f32 = 0.5;
/// Whatever those say, they keep this share of their thickness.
const THINNEST: f32 = 0.1;

/// Up to sixteen candidates from one pair of patches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bundle {
    pub thickness: Lanes,
    pub corners: Batch<4>,
    pub used: u16,
    pub kind: Kind,
}

/// Two patches that come close.
#[derive(Clone, Debug)]
pub(super) struct Meeting {
    /// The lower first.
    pub tracks: [u32; 2],
    pub bundles: Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Search {
    /// Sorted by their tracks.
    pub meetings: Vec<Meeting>,
    /// Some are left from meetings that have ended.
    pub bundles: Vec<Bundle>,
    tree: Tree,
    found: Vec<u32>,
    overlapping: Codes,
    close: Codes,
}

/// The slots of two patches, end to end.
struct Slots<'a> {
    tracks: [&'a Track; 2],
    /// As the window opens and closes.
    start: [[Block; 2]; 2],
    end: [[Block; 2]; 2],
    moves: bool,
}

impl Meeting {
    fn key(&self) -> u64 {
        u64::from(self.tracks[0]) << 32 | u64::from(self.tracks[1])
    }
}

impl Search {
    pub fn reset(&mut self, tracks: usize) {
        self.meetings.clear();
        self.bundles.clear();
        self.tree.resize(tracks);
    }

    /// Searches again round the patches that have strayed.
    pub fn update(&mut self, tracks: &mut [Track], statuses: &[Status]) {
        let strayed = |track: u32| statuses[track as usize].strayed;
        self.meetings
            .retain(|meeting| !meeting.tracks.into_iter().any(strayed));
        let dead = self.tidy();
        let known = self.meetings.len();
        kernel!(simd => {
            for (leaf, track) in tracks.iter().enumerate() {
                self.tree.set(leaf, track.bounds(), track.remaining());
            }
            self.tree.refit(simd);
            for (track, number) in tracks.iter().zip(0..).filter(|(_, number)| strayed(*number)) {
                let room = (MOST_MEETINGS * tracks.len()).saturating_sub(self.meetings.len());
                self.tree.find(simd, track.bounds(), track.remaining(), room, &mut self.found);
                for &other in &self.found {
                    if (other >= number || !strayed(other)) && track.may_touch(&tracks[other as usize]) {
                        self.meetings.push(Meeting { tracks: [number.min(other), number.max(other)], bundles: 0..0 });
                    }
                }
            }
        });
        kernel!(simd => for index in known..self.meetings.len() {
            if self.bundles.len() - dead >= MOST_BUNDLES * tracks.len() {
                break;
            }
            let [a, b] = self.meetings[index].tracks;
            let first = self.bundles.len();
            for number in [a, b] {
                tracks[number as usize].measure_features(simd);
            }
            self.search_pair(simd, [a, b], [&tracks[a as usize], &tracks[b as usize]]);
            self.meetings[index].bundles = first..self.bundles.len();
        });
        self.meetings.sort_unstable_by_key(Meeting::key);
    }

    /// Reclaims the bundles of ended meetings once they are the greater part. Returns how many remain.
    fn tidy(&mut self) -> usize {
        let live = self
            .meetings
            .iter()
            .map(|meeting| meeting.bundles.len())
            .sum();
        if self.bundles.len() > 2 * live {
            self.meetings
                .sort_unstable_by_key(|meeting| meeting.bundles.start);
            let mut end = 0;
            for Meeting { bundles, .. } in &mut self.meetings {
                self.bundles.copy_within(bundles.clone(), end);
                *bundles = end..end + bundles.len();
                end = bundles.end;
            }
            self.bundles.truncate(live);
        }
        self.bundles.len() - live
    }

    #[inline(always)]
    fn search_pair<S: Simd>(&mut self, simd: S, numbers: [u32; 2], tracks: [&Track; 2]) {
        let bounds = [tracks[0].bounds(), tracks[1].bounds()];
        let window = Window {
            duration: tracks[0].remaining().min(tracks[1].remaining()),
            observer: bounds[0].rate.center().midpoint(bounds[1].rate.center()),
        };
        let mut boxes = [[Boxes::default(); GROUPS]; 2];
        let mut slots = Slots {
            tracks,
            start: Default::default(),
            end: Default::default(),
            moves: !(tracks[0].still && tracks[1].still),
        };
        for (side, track) in tracks.into_iter().enumerate() {
            for (group, boxes) in boxes[side].iter_mut().enumerate() {
                if track.patch.used[group] != 0 {
                    let kind = if EDGES.contains(&group) {
                        Kind::EdgeEdge
                    } else {
                        Kind::VertexTriangle
                    };
                    *boxes =
                        track.features[group].swept(simd, track.age, window, track.reach(kind));
                }
            }
            slots.start[side] = blocks(track.predict(simd, track.age));
            slots.end[side] = blocks(track.predict(simd, track.age + window.duration));
        }
        let bounds = [bounds[0].swept(window), bounds[1].swept(window)];
        let [first, second] = &Side::pair(simd, tracks, &boxes, bounds);

        self.overlapping.clear();
        self.overlapping
            .add_overlaps::<S, 1, 3>(simd, first, second);
        if numbers[0] != numbers[1] {
            self.overlapping
                .add_overlaps::<S, 1, 3>(simd, second, first);
        }
        self.keep_close(simd, &slots, Kind::VertexTriangle);
        self.overlapping.clear();
        self.overlapping
            .add_overlaps::<S, 2, 2>(simd, first, second);
        self.keep_close(simd, &slots, Kind::EdgeEdge);
    }

    /// Bundles the overlapping pairs, but for those that one axis separates at both ends of the window.
    #[inline(always)]
    fn keep_close<S: Simd>(&mut self, simd: S, slots: &Slots, kind: Kind) {
        let [a, b] = slots.tracks;
        let reach = a.reach(kind) + b.reach(kind);
        let start = each(slots.start.as_flattened());
        self.close.clear();
        for index in 0..self.overlapping.batch_count() {
            let (codes, used) = self.overlapping.batch(simd, index);
            let batch = unpack(codes);
            let offset = Corners::gather(simd, &batch, start).gap(kind).offset;
            let distance = offset.length();
            let mut close = distance.simd_lt(reach);
            if slots.moves {
                let end = Corners::gather(simd, &batch, each(slots.end.as_flattened()));
                close |= end.clearance(kind, offset).simd_lt(distance * reach);
            }
            self.close.push(codes, close & used);
        }
        if self.close.batch_count() == 0 {
            return;
        }

        let full = kind.share() * a.thickness.midpoint(b.thickness);
        let rest_bounds = a.patch.rest_bounds.zip(b.patch.rest_bounds);
        let near_at_rest = (a.first, a.patch.piece) == (b.first, b.patch.piece)
            && rest_bounds.is_some_and(|(a, b)| a.grown(full / REST_SHARE).overlaps(b));
        // With no rest shape to measure in, features are no closer than the edges round their corners.
        let joined = (a.sewn && b.sewn) || (rest_bounds.is_none() && a.adjoins(b));
        let (rest, particles) = ([a.patch.rest, b.patch.rest], [a.particles, b.particles]);
        let (rest, particles) = (each(rest.as_flattened()), particles.as_flattened());
        for index in 0..self.close.batch_count() {
            let (codes, used) = self.close.batch(simd, index);
            let mut thickness = Floats::splat(simd, full);
            if near_at_rest || joined {
                let batch = unpack(codes);
                let size = Corners::gather(simd, &batch, start).size(kind);
                thickness = thickness.min(size * SIZE_SHARE);
                if near_at_rest {
                    let at_rest = Corners::gather(simd, &batch, rest).gap(kind);
                    thickness = thickness.min(at_rest.offset.length() * REST_SHARE);
                }
                for corner in (0..4).filter(|_| joined) {
                    thickness = thickness.min(batch.gather(simd, rest, corner).w * REST_SHARE);
                }
                thickness = thickness.max(THINNEST * full);
            }
            let mut corners = [codes; 4];
            for (corner, column) in corners.iter_mut().enumerate() {
                let mut named = codes.to_array();
                for code in &mut named {
                    *code = particles[slot(*code, corner)];
                }
                *column = u32x16::load_array(simd, named);
            }
            self.bundles.push(Bundle {
                thickness: Lanes(thickness.to_array()),
                corners: Batch::from_corners(corners),
                used: used.to_bitmask() as u16,
                kind,
            });
        }
    }
}
