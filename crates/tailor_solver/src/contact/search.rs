//! Finds the pairs of patches that may touch while their particles keep to their paths.

use super::{
    bundles::{Bundles, List},
    candidates::Candidates,
    status::Status,
    track::Track,
    tree::Tree,
};
use crate::{
    simd::*,
    threads::{Benches, Threads},
};

/// Limits for each patch, on average. They are several times what a dense pile needs, and bound
/// time and memory where cloth is crushed.
const MOST_MEETINGS: usize = 64;
const MOST_BUNDLES: usize = 96;
/// The pairs that are worth handing to another thread.
const FEWEST_PAIRS: usize = 12;

/// Two patches that have candidates.
#[derive(Clone, Debug)]
pub(super) struct Meeting {
    /// The lower first.
    pub tracks: [u32; 2],
    /// Its candidates of each [`Kind`].
    pub lists: [List; 2],
    /// Some of them move so fast that they are to be measured in every substep.
    pub restless: bool,
}

#[derive(Debug, Default)]
pub(super) struct Search {
    /// Sorted by their tracks.
    pub meetings: Vec<Meeting>,
    /// The pairs of patches that come close, but have no candidates.
    passes: Vec<[u32; 2]>,
    pub bundles: Bundles,
    tree: Tree,
    /// The time by which the tree is behind.
    pub lag: f32,
    found: Vec<u32>,
    /// The pairs that an update searches, and the meetings that it keeps.
    fresh: Vec<[u32; 2]>,
    kept: Vec<Meeting>,
    candidates: Benches<Candidates>,
}

impl Search {
    pub fn reset(&mut self, tracks: usize) {
        self.meetings.clear();
        self.passes.clear();
        self.lag = 0.0;
        self.bundles.clear();
        self.tree.resize(tracks);
    }

    /// All pairs of patches that come close.
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        let meetings = self.meetings.iter().map(|meeting| meeting.tracks);
        meetings.chain(self.passes.iter().copied())
    }

    /// Searches again round the patches that have strayed.
    pub fn update(&mut self, tracks: &mut [Track], statuses: &mut [Status], threads: Threads) {
        let ends = |[a, b]: [u32; 2]| statuses[a as usize].strayed | statuses[b as usize].strayed;
        self.passes.retain(|&pair| !ends(pair));
        for meeting in self.meetings.drain(..) {
            match ends(meeting.tracks) {
                true => meeting
                    .lists
                    .into_iter()
                    .for_each(|list| self.bundles.remove(list)),
                false => self.kept.push(meeting),
            }
        }
        self.find_pairs(tracks, statuses);
        self.fresh.sort_unstable_by_key(|&pair| key(pair));
        self.search_fresh(tracks, threads);
        statuses
            .iter_mut()
            .for_each(|status| status.engaged = false);
        for meeting in &self.meetings {
            for track in meeting.tracks {
                statuses[track as usize].engaged = true;
            }
        }
    }

    /// Merges the meetings of the fresh pairs with those that are kept.
    fn search_fresh(&mut self, tracks: &[Track], threads: Threads) {
        let (mut kept, most) = (self.kept.drain(..).peekable(), MOST_BUNDLES * tracks.len());
        for wave in self.fresh.chunks(threads.wave()) {
            if self.bundles.len() >= most {
                self.passes.extend(wave);
                continue;
            }
            let shares = wave.chunks(threads.share(wave.len(), FEWEST_PAIRS));
            let count = shares.len();
            threads.for_each(shares.zip(self.candidates.take(count)), &|(
                pairs,
                candidates,
            )| {
                candidates.search(pairs, tracks)
            });
            let found = self.candidates.take(count).flat_map(|share| share.found());
            for (&pair, found) in wave.iter().zip(found) {
                match found {
                    _ if self.bundles.len() >= most => self.passes.push(pair),
                    None => {}
                    Some([[], []]) => self.passes.push(pair),
                    Some([first, second]) => {
                        while let Some(earlier) =
                            kept.next_if(|other| key(other.tracks) < key(pair))
                        {
                            self.meetings.push(earlier);
                        }
                        let lists = [self.bundles.add(first), self.bundles.add(second)];
                        self.meetings.push(Meeting {
                            tracks: pair,
                            lists,
                            restless: false,
                        });
                    }
                }
            }
        }
        self.meetings.extend(kept);
    }

    /// Lists the patches whose boxes meet those of the ones that have strayed.
    fn find_pairs(&mut self, tracks: &mut [Track], statuses: &mut [Status]) {
        self.fresh.clear();
        self.tree.advance(std::mem::take(&mut self.lag));
        kernel!(simd => {
            for (leaf, track) in tracks.iter().enumerate().filter(|(leaf, _)| statuses[*leaf].strayed) {
                self.tree.set_leaf(leaf, track.bounds(), track.paths.remaining(), track.paths.still);
            }
            self.tree.refit(simd);
            for own in 0..tracks.len() {
                if !statuses[own].strayed {
                    continue;
                }
                let (track, number) = (&tracks[own], own as u32);
                let taken = self.kept.len() + self.passes.len() + self.fresh.len();
                let room = (MOST_MEETINGS * tracks.len()).saturating_sub(taken);
                self.tree.find(simd, track.bounds(), track.paths.remaining(), room, &mut self.found);
                for &other in &self.found {
                    let status = &mut statuses[other as usize];
                    if (other >= number || !status.strayed) && tracks[own].may_touch(&tracks[other as usize], tracks, number) {
                        tracks[other as usize].catch_up(status);
                        self.fresh.push([number.min(other), number.max(other)]);
                    }
                }
            }
        });
    }
}

/// Orders pairs of tracks.
#[inline(always)]
pub(super) fn key([a, b]: [u32; 2]) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}
