//! Keeps the constraints of the candidates that are about to touch, and solves them.

use std::ops::Range;

use glam::Vec4;

use super::{
    measure::{Measurer, Scene, give},
    schedule::{Place, Schedule},
    search::{Search, key},
    status::Status,
};
use crate::simd::*;

/// A constraint that ends a round broken by this share of its thickness needs another.
const FAILING: f32 = 0.3;

/// The constraints of one meeting.
#[derive(Clone, Debug)]
struct Run {
    tracks: [u32; 2],
    places: Range<usize>,
    /// Whether any holds less than its thickness.
    overlaps: bool,
}

#[derive(Debug, Default)]
pub(super) struct Touching {
    pub schedule: Schedule,
    /// In the order of their meetings.
    runs: Vec<Run>,
    places: Vec<Place>,
    former: (Vec<Run>, Vec<Place>),
    measurer: Measurer,
    /// Whether any meeting is.
    restless: bool,
}

impl Touching {
    /// Forgets all constraints, and makes room for those among so many `particles`.
    pub fn reset(&mut self, particles: usize) {
        self.schedule.reset(particles);
        self.runs.clear();
    }

    /// Measures the pairs of the patches that have stirred, where the substep begins.
    pub fn refresh(&mut self, search: &mut Search, scene: Scene, statuses: &mut [Status]) {
        if scene.is_first {
            self.schedule.age();
        }
        if (self.restless && scene.is_first)
            || statuses
                .iter()
                .any(|status| status.strayed || (status.stirred && status.engaged))
        {
            self.rebuild(search, scene, statuses);
        }
        statuses
            .iter_mut()
            .for_each(|status| status.stirred = false);
    }

    fn rebuild(&mut self, search: &mut Search, scene: Scene, statuses: &mut [Status]) {
        std::mem::swap(&mut self.runs, &mut self.former.0);
        std::mem::swap(&mut self.places, &mut self.former.1);
        self.places.clear();
        self.restless = false;
        self.measurer.begin(scene.tracks.len());
        let (mut runs, former) = (self.former.0.drain(..).peekable(), &self.former.1);
        let end = |run: Run, schedule: &mut Schedule| {
            former[run.places]
                .iter()
                .for_each(|&place| _ = schedule.remove(place));
        };
        for meeting in &mut search.meetings {
            let (tracks, first) = (meeting.tracks, self.places.len());
            while let Some(run) = runs.next_if(|run| key(run.tracks) < key(tracks)) {
                end(run, &mut self.schedule);
            }
            let (old, mut overlaps) = runs
                .next_if(|run| run.tracks == tracks)
                .map_or((&[][..], false), |run| (&former[run.places], run.overlaps));
            if statuses[tracks[0] as usize].stirred
                | statuses[tracks[1] as usize].stirred
                | (meeting.restless & scene.is_first)
            {
                let out = (&mut self.schedule, &mut self.places);
                overlaps =
                    self.measurer
                        .measure((meeting, &search.bundles), &scene, statuses, old, out);
            } else {
                self.places.extend_from_slice(old);
            }
            self.restless |= meeting.restless;
            if self.places.len() > first {
                let places = first..self.places.len();
                self.runs.push(Run {
                    tracks,
                    places,
                    overlaps,
                });
            }
        }
        runs.for_each(|run| end(run, &mut self.schedule));
    }

    /// Has overlaps hold what they have recovered.
    pub fn hold(&mut self, h: f32, statuses: &[Status], previous: &[Vec4]) {
        for run in self.runs.iter_mut().filter(|run| run.overlaps) {
            run.overlaps = false;
            for &place in &self.places[run.places.clone()] {
                run.overlaps |= self.schedule.hold(
                    place,
                    |thickness| give(h, statuses, run.tracks, thickness),
                    previous,
                );
            }
        }
    }

    /// Whether a fresh constraint has been pushed far in since it was solved.
    pub fn is_failing(&self, positions: &[Vec4]) -> bool {
        kernel!(simd => 'check: {
            for (flags, group) in self.schedule.groups().filter(|(flags, _)| flags.fresh != 0) {
                let state = group.state(simd, positions);
                let failing = (state.held - state.distance).simd_gt(state.thickness * FAILING);
                if Bits::of(failing).0 & u32::from(flags.fresh) != 0 {
                    break 'check true;
                }
            }
            false
        })
    }
}
