//! Finds the pairs of features that may touch while their particles keep to their paths.

use std::ops::Range;

use fearless_simd::u32x16;

use super::{
    boxes::Window,
    gap::{Corners, Kind},
    overlap::{Codes, Side},
    patch::{EDGES, Patch},
    status::Status,
    table::{Slots, Table},
    track::Track,
    tree::Tree,
};
use crate::simd::*;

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
    pub thickness: [f32; LANES],
    pub codes: [u32; LANES],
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
    /// The meetings that an update makes, and room to merge them with those that it keeps.
    fresh: Vec<Meeting>,
    kept: Vec<Meeting>,
    spare_bundles: Vec<Bundle>,
    sides: Box<[Side; 2]>,
    overlapping: Codes,
    close: Codes,
}

/// Two patches as a window opens and closes.
struct Pair<'a, S: Simd> {
    tracks: [&'a Track; 2],
    start: Table<S, 2>,
    end: Table<S, 2>,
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
        std::mem::swap(&mut self.meetings, &mut self.kept);
        self.kept
            .retain(|meeting| !meeting.tracks.into_iter().any(strayed));
        let dead = self.tidy();
        self.fresh.clear();
        kernel!(simd => {
            for (leaf, track) in tracks.iter().enumerate() {
                self.tree.set(leaf, track.bounds(), track.paths.remaining());
            }
            self.tree.refit(simd);
            for (track, number) in tracks.iter().zip(0..).filter(|(_, number)| strayed(*number)) {
                let room = (MOST_MEETINGS * tracks.len()).saturating_sub(self.kept.len() + self.fresh.len());
                self.tree.find(simd, track.bounds(), track.paths.remaining(), room, &mut self.found);
                for &other in &self.found {
                    if (other >= number || !strayed(other)) && track.may_touch(&tracks[other as usize]) {
                        self.fresh.push(Meeting { tracks: [number.min(other), number.max(other)], bundles: 0..0 });
                    }
                }
            }
        });
        self.fresh.sort_unstable_by_key(Meeting::key);
        kernel!(simd => for index in 0..self.fresh.len() {
            if self.bundles.len() - dead >= MOST_BUNDLES * tracks.len() {
                break;
            }
            let [a, b] = self.fresh[index].tracks;
            let first = self.bundles.len();
            for number in [a, b] {
                tracks[number as usize].measure_features(simd);
            }
            self.search_pair(simd, [&tracks[a as usize], &tracks[b as usize]]);
            self.fresh[index].bundles = first..self.bundles.len();
        });
        self.meetings.clear();
        let mut kept = self.kept.drain(..).peekable();
        for meeting in self.fresh.drain(..) {
            while let Some(earlier) = kept.next_if(|other| other.key() < meeting.key()) {
                self.meetings.push(earlier);
            }
            self.meetings.push(meeting);
        }
        self.meetings.extend(kept);
    }

    /// Reclaims the bundles of ended meetings once they are the greater part. Returns how many remain.
    fn tidy(&mut self) -> usize {
        let live: usize = self.kept.iter().map(|meeting| meeting.bundles.len()).sum();
        if self.bundles.len() > 2 * live {
            self.spare_bundles.clear();
            for Meeting { bundles, .. } in &mut self.kept {
                let first = self.spare_bundles.len();
                self.spare_bundles
                    .extend_from_slice(&self.bundles[bundles.clone()]);
                *bundles = first..self.spare_bundles.len();
            }
            std::mem::swap(&mut self.bundles, &mut self.spare_bundles);
        }
        self.bundles.len() - live
    }

    #[inline(always)]
    fn search_pair<S: Simd>(&mut self, simd: S, tracks: [&Track; 2]) {
        let (a, b) = (&tracks[0].paths, &tracks[1].paths);
        let bounds = [tracks[0].bounds(), tracks[1].bounds()];
        let window = Window {
            duration: a.remaining().min(b.remaining()),
            observer: bounds[0].rate.center().midpoint(bounds[1].rate.center()),
        };
        for (index, (side, track)) in self.sides.iter_mut().zip(tracks).enumerate() {
            let other = bounds[1 - index].swept(window);
            let reaches = [Kind::VertexTriangle, Kind::EdgeEdge].map(|kind| track.reach(kind));
            side.clear();
            for (group, boxes) in track.features.iter().enumerate() {
                if track.patch.used[group] != 0 {
                    let reach = reaches[usize::from(EDGES.contains(&group))];
                    let boxes = boxes.swept(simd, track.paths.age, window, reach);
                    side.expose(simd, &track.patch, group, &boxes, other);
                }
            }
            if side.is_empty() {
                return;
            }
        }
        let pair = Pair {
            tracks,
            start: Table::new([a.at(simd, a.age), b.at(simd, b.age)]),
            end: Table::new([
                a.at(simd, a.age + window.duration),
                b.at(simd, b.age + window.duration),
            ]),
        };
        self.overlapping
            .find_overlaps::<S, 1, 3>(simd, tracks, &self.sides);
        self.keep_close(simd, &pair, Kind::VertexTriangle);
        self.overlapping
            .find_overlaps::<S, 2, 2>(simd, tracks, &self.sides);
        self.keep_close(simd, &pair, Kind::EdgeEdge);
    }

    /// Bundles the overlapping pairs, but for those that one axis separates at both ends of the window.
    #[inline(always)]
    fn keep_close<S: Simd>(&mut self, simd: S, pair: &Pair<S>, kind: Kind) {
        let [a, b] = pair.tracks;
        let reach = a.reach(kind) + b.reach(kind);
        self.close.clear();
        for index in 0..self.overlapping.batch_count() {
            let (codes, used) = self.overlapping.batch(simd, index);
            let offset = Corners::pick(&pair.start, codes, kind).gap(kind).offset;
            let distance = offset.length();
            let mut close = distance.simd_lt(reach);
            if !(a.paths.still && b.paths.still) {
                let end = Corners::pick(&pair.end, codes, kind);
                close |= end.clearance(kind, offset).simd_lt(distance * reach);
            }
            self.close.push(codes, close & used);
        }
        if self.close.batch_count() > 0 {
            self.bundle(simd, pair, kind);
        }
    }

    /// Gives each close pair its thickness.
    #[inline(always)]
    fn bundle<S: Simd>(&mut self, simd: S, pair: &Pair<S>, kind: Kind) {
        let [a, b] = pair.tracks;
        let full = kind.share() * a.thickness.midpoint(b.thickness);
        let first = self.bundles.len();
        for index in 0..self.close.batch_count() {
            let (codes, used) = self.close.batch(simd, index);
            self.bundles.push(Bundle {
                thickness: [full; LANES],
                codes: codes.to_array(),
                used: used.to_bitmask() as u16,
                kind,
            });
        }

        let rest_bounds = a.patch.rest_bounds.zip(b.patch.rest_bounds);
        let near_at_rest = (a.first, a.patch.piece) == (b.first, b.patch.piece)
            && rest_bounds.is_some_and(|(a, b)| a.grown(full / REST_SHARE).overlaps(b));
        // With no rest shape to measure in, features are no closer than the edges round their corners.
        let joined = (a.sewn && b.sewn) || (rest_bounds.is_none() && a.adjoins(b));
        if !(near_at_rest || joined) {
            return;
        }
        let rest = Table::new([a.patch.rest.load(simd), b.patch.rest.load(simd)]);
        let clearances = Table::new([clearances(simd, &a.patch), clearances(simd, &b.patch)]);
        for bundle in &mut self.bundles[first..] {
            let codes = u32x16::load_array_ref(simd, &bundle.codes);
            let mut most = Corners::pick(&pair.start, codes, kind).size(kind) * SIZE_SHARE;
            if near_at_rest {
                let at_rest = Corners::pick(&rest, codes, kind).gap(kind);
                most = most.min(at_rest.offset.length() * REST_SHARE);
            }
            if joined {
                for corner in Corners::pick(&clearances, codes, kind).0 {
                    most = most.min(corner.x * REST_SHARE);
                }
            }
            bundle.thickness = most.min(full).max(THINNEST * full).to_array();
        }
    }
}

/// A patch's clearances, in every coordinate.
#[inline(always)]
fn clearances<S: Simd>(simd: S, patch: &Patch) -> Slots<S> {
    let (low, high) = (
        patch.clearances[0].load(simd),
        patch.clearances[1].load(simd),
    );
    [
        Vectors {
            x: low,
            y: low,
            z: low,
        },
        Vectors {
            x: high,
            y: high,
            z: high,
        },
    ]
}
