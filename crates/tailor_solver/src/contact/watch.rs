//! Keeps the tracks up to date, and looks at each only as often as it needs.
//!
//! Short substeps are taken together in spans. Over one, cloth that nothing has nudged flies nearly
//! straight. A patch without candidates is then looked at once, and contacts are measured once.

use std::{
    iter::{Zip, zip},
    slice::IterMut,
};

use glam::Vec4;

use super::{status::Status, track::Track};
use crate::{patch::SLOTS, simd::*, threads::Threads};

/// The longest that a span lasts, in seconds, unless it is a single substep.
const SPAN: f32 = 0.0035;
/// A nudge would take a particle this many leeways off its path, if it went on for a whole span.
const NUDGE: f32 = 0.5;

/// The tracks that are worth handing to another thread.
const FEWEST_TRACKS: usize = 96;

type Share<'a> = Zip<IterMut<'a, Track>, IterMut<'a, Status>>;

#[derive(Debug, Default)]
pub(super) struct Watch {
    pub tracks: Vec<Track>,
    pub statuses: Vec<Status>,
    /// The island's blocks, each with a track that has a particle in it, sorted.
    holders: Vec<[u32; 2]>,
    /// Where each block's holders start.
    starts: Vec<u32>,
    narrowest_leeway: f32,
    /// The substeps in a span, and how many of them have ended.
    span: u32,
    ended: u32,
    /// Whether no substep of the step has ended.
    is_new: bool,
}

impl Watch {
    /// Starts afresh with these `tracks`, each with this `status`, among so many `blocks`.
    pub fn reset(&mut self, tracks: impl Iterator<Item = Track>, status: Status, blocks: usize) {
        self.tracks.clear();
        self.tracks.extend(tracks);
        self.tracks.shrink_to(2 * self.tracks.len());
        self.statuses = vec![status; self.tracks.len()];
        self.holders.clear();
        for (track, number) in self.tracks.iter().zip(0..) {
            let first = self.holders.len();
            for holder in (0..SLOTS).map(|slot| [track.particle(slot) / LANES as u32, number]) {
                if !self.holders[first..].contains(&holder) {
                    self.holders.push(holder);
                }
            }
        }
        self.holders.sort_unstable();
        let start = |block| self.holders.partition_point(|holder| holder[0] < block) as u32;
        self.starts = (0..=blocks as u32).map(start).collect();
        let leeways = self.tracks.iter().map(|track| track.paths.leeway);
        self.narrowest_leeway = leeways.fold(f32::INFINITY, f32::min);
    }

    /// Begins a step with substeps of length `h`.
    pub fn begin_step(&mut self, h: f32) {
        (self.span, self.ended, self.is_new) = (((SPAN / h) as u32).max(1), 0, true);
    }

    /// The substeps of the span that have yet to end.
    pub fn substeps_left(&self) -> u32 {
        self.span - self.ended
    }

    /// Checks the `motion` that a substep is expected to have.
    pub fn begin_substep(&mut self, h: f32, motion: [&[Vec4]; 2], threads: Threads) {
        let renews_within = if self.ended == 0 && self.span > 1 {
            self.span as f32 * h
        } else {
            0.0
        };
        let (is_new, is_new_span) = (self.is_new, self.ended == 0);
        self.in_shares(threads, &|tracks| kernel!(simd => for (track, status) in tracks {
            status.strayed = false;
            // Between steps, particles may have been put anywhere.
            status.followed = is_new || status.engaged || status.outlook < renews_within.max(1.5 * h);
            if status.followed {
                track.catch_up(status);
                track.move_on(simd, is_new_span, status);
                // Fewer and larger searches are cheaper, unless paths would lose much of their life.
                let is_due = status.outlook < renews_within.min(0.25 * track.paths.age) && renews_within > 0.0;
                track.follow(simd, h, motion, is_due, status);
            }
        }));
    }

    /// Checks the `motion` that the last round has given the patches that it jolted.
    pub fn begin_round(&mut self, h: f32, motion: [&[Vec4]; 2], threads: Threads) {
        self.in_shares(threads, &|tracks| {
            kernel!(simd => for (track, status) in tracks {
                (status.strayed, status.followed) = (false, status.jolted || status.engaged);
                if status.jolted {
                    track.follow(simd, h, motion, false, status);
                }
            })
        });
    }

    /// Takes note of the `motion` of the patches that a search has just given candidates.
    pub fn engage(&mut self, [previous, ends]: [&[Vec4]; 2]) {
        kernel!(simd => for (track, status) in self.tracks.iter_mut().zip(&mut self.statuses) {
            if status.engaged && !status.followed {
                track.note([track.gather(simd, previous), track.gather(simd, ends)], status);
            }
        });
    }

    /// Returns whether a round has jolted any patch, by ending at `positions` and not where free
    /// flight was `expected` to.
    pub fn end_round(
        &mut self,
        h: f32,
        expected: &[Block],
        positions: &[Block],
        threads: Threads,
    ) -> bool {
        let is_last = self.substeps_left() == 1;
        if !is_last {
            self.note_nudges(expected, positions);
        }
        self.in_shares(threads, &|tracks| kernel!(simd => for (track, status) in tracks {
            status.jolted = false;
            if std::mem::take(&mut status.nudged) || is_last || status.engaged || status.outlook < 2.0 * h {
                track.catch_up(status);
                status.jolted = track.watch(simd, h, each(positions), status);
            }
        }));
        self.statuses.iter().any(|status| status.jolted)
    }

    fn note_nudges(&mut self, expected: &[Block], positions: &[Block]) {
        let nudge = 2.0 * NUDGE * self.narrowest_leeway / (self.span * self.span) as f32;
        let blocks = expected.iter().zip(positions).zip(self.starts.windows(2));
        kernel!(simd => for ((expected, position), holders) in blocks {
            if (position.load(simd).xyz - expected.load(simd).xyz).length_squared().simd_gt(nudge * nudge).any_true() {
                for holder in &self.holders[holders[0] as usize..holders[1] as usize] {
                    self.statuses[holder[1] as usize].nudged = true;
                }
            }
        });
    }

    fn in_shares(&mut self, threads: Threads, work: &(dyn Fn(Share) + Sync)) {
        let share = threads.share(self.tracks.len(), FEWEST_TRACKS);
        let shares = zip(
            self.tracks.chunks_mut(share),
            self.statuses.chunks_mut(share),
        );
        threads.for_each(shares, &|(tracks, statuses)| work(zip(tracks, statuses)));
    }

    pub fn end_substep(&mut self, h: f32) {
        (self.ended, self.is_new) = ((self.ended + 1) % self.span, false);
        for status in &mut self.statuses {
            status.lag += h;
            status.outlook -= h;
        }
    }
}
