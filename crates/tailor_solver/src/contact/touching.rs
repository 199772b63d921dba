//! Keeps the constraints of the candidates that are about to touch, and solves them.

use std::ops::Range;

use glam::Vec4;

use super::{
    measure::{Give, Measurer, Scene},
    schedule::{CAPACITY, Place, Schedule},
    search::{Meeting, Search, key},
    status::Status,
};
use crate::{
    simd::*,
    threads::{Benches, Threads},
};

/// A constraint that ends a round broken by this share of its thickness needs another.
const FAILING: f32 = 0.3;

/// The most constraints for each patch, on average.
const MOST_CONSTRAINTS: usize = 512;
/// The meetings that are worth handing to another thread.
const FEWEST_MEETINGS: usize = 16;

/// A meeting that is to be measured, and where its old constraints are among the former places.
#[derive(Clone, Debug)]
struct Due {
    meeting: u32,
    old: Range<u32>,
}

/// The constraints of one meeting.
#[derive(Clone, Debug)]
struct Run {
    tracks: [u32; 2],
    places: Range<u32>,
    /// Whether any holds less than its thickness.
    overlaps: bool,
}

/// In the order of their meetings.
#[derive(Debug, Default)]
struct Runs {
    runs: Vec<Run>,
    places: Vec<Place>,
}

impl Runs {
    fn clear(&mut self) {
        self.runs.clear();
        self.places.clear();
    }

    #[inline]
    fn push(
        &mut self,
        tracks: [u32; 2],
        overlaps: bool,
        places: impl ExactSizeIterator<Item = Place>,
    ) {
        // Doubling would leave a large pile with much unused.
        if self.places.spare_capacity_mut().len() < places.len() {
            self.places
                .reserve_exact(places.len() + self.places.len() / 4);
        }
        let first = self.places.len() as u32;
        self.places.extend(places);
        let places = first..self.places.len() as u32;
        if !places.is_empty() {
            self.runs.push(Run {
                tracks,
                places,
                overlaps,
            });
        }
    }

    fn places(&self, range: &Range<u32>) -> &[Place] {
        &self.places[range.start as usize..range.end as usize]
    }
}

#[derive(Debug, Default)]
pub(super) struct Touching {
    pub schedule: Schedule,
    list: Runs,
    former: Runs,
    due: Vec<Due>,
    measurers: Benches<Measurer>,
    /// Whether any meeting is.
    restless: bool,
}

impl Touching {
    /// Forgets all constraints, and makes room for those among so many `particles`.
    pub fn reset(&mut self, particles: usize) {
        self.schedule.reset(particles);
        self.list.clear();
    }

    /// Measures the pairs of the patches that have stirred, where the substep begins.
    pub fn refresh(
        &mut self,
        search: &mut Search,
        scene: Scene,
        statuses: &mut [Status],
        threads: Threads,
    ) {
        if scene.is_first {
            self.schedule.age();
        }
        if (self.restless && scene.is_first)
            || statuses
                .iter()
                .any(|status| status.strayed || (status.stirred && status.engaged))
        {
            self.rebuild(search, scene, statuses, threads);
        }
        statuses
            .iter_mut()
            .for_each(|status| status.stirred = false);
    }

    /// Lists the meetings to measure, and says whether any other is restless.
    fn list_due(&mut self, meetings: &[Meeting], is_first: bool, statuses: &[Status]) -> bool {
        let (mut runs, mut restless) = (self.list.runs.iter().peekable(), false);
        self.due.clear();
        for (meeting, index) in meetings.iter().zip(0..) {
            if is_stirred(statuses, meeting.tracks) | (meeting.restless & is_first) {
                while runs
                    .next_if(|run| key(run.tracks) < key(meeting.tracks))
                    .is_some()
                {}
                let run = runs.next_if(|run| run.tracks == meeting.tracks);
                self.due.push(Due {
                    meeting: index,
                    old: run.map_or(0..0, |run| run.places.clone()),
                });
            } else {
                restless |= meeting.restless;
            }
        }
        restless
    }

    fn rebuild(
        &mut self,
        search: &mut Search,
        scene: Scene,
        statuses: &mut [Status],
        threads: Threads,
    ) {
        self.restless = self.list_due(&search.meetings, scene.is_first, statuses);
        std::mem::swap(&mut self.list, &mut self.former);
        self.measurers.all().for_each(Measurer::forget_shapes);
        let Self {
            schedule,
            list,
            former,
            ..
        } = self;
        list.clear();
        let most = (MOST_CONSTRAINTS * scene.tracks.len()).min(CAPACITY);
        let mut runs = former.runs.iter().peekable();
        // A run that has stirred and is not due has lost its meeting.
        let carry_over =
            |run: &Run, list: &mut Runs, schedule: &mut Schedule, statuses: &[Status]| {
                let places = former.places(&run.places).iter().copied();
                match is_stirred(statuses, run.tracks) {
                    true => places.for_each(|place| schedule.remove(place)),
                    false => list.push(run.tracks, run.overlaps, places),
                }
            };
        for wave in self.due.chunks(threads.wave()) {
            let shares = wave.chunks(threads.share(wave.len(), FEWEST_MEETINGS));
            let count = shares.len();
            threads.for_each(shares.zip(self.measurers.take(count)), &|(
                share,
                measurer,
            )| {
                let meetings = share.iter().map(|due| {
                    (
                        &search.meetings[due.meeting as usize],
                        former.places(&due.old),
                    )
                });
                measurer.measure(meetings, (&search.bundles, schedule), &scene, statuses);
            });
            let found = self.measurers.take(count).flat_map(|share| share.found());
            for (due, (outcome, constraints)) in wave.iter().zip(found) {
                let meeting = &mut search.meetings[due.meeting as usize];
                while let Some(run) = runs.next_if(|run| key(run.tracks) < key(meeting.tracks)) {
                    carry_over(run, list, schedule, statuses);
                }
                runs.next_if(|run| run.tracks == meeting.tracks);
                former
                    .places(&due.old)
                    .iter()
                    .for_each(|&place| schedule.remove(place));
                meeting.restless = outcome.restless;
                self.restless |= outcome.restless;
                statuses[meeting.tracks[0] as usize].suspect |= outcome.suspect;
                if schedule.len() + constraints.len() <= most {
                    let places = constraints
                        .iter()
                        .map(|(constraint, wins)| schedule.add(constraint, *wins));
                    list.push(meeting.tracks, outcome.overlaps, places);
                }
            }
        }
        runs.for_each(|run| carry_over(run, list, schedule, statuses));
    }

    /// Has overlaps hold what they have recovered.
    pub fn hold(&mut self, h: f32, statuses: &[Status], previous: &[Vec4]) {
        for run in self.list.runs.iter_mut().filter(|run| run.overlaps) {
            run.overlaps = false;
            let give = Give::new(h, statuses, run.tracks);
            for &place in &self.list.places[run.places.start as usize..run.places.end as usize] {
                run.overlaps |= self
                    .schedule
                    .hold(place, |thickness| give.of(thickness), previous);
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

fn is_stirred(statuses: &[Status], [a, b]: [u32; 2]) -> bool {
    statuses[a as usize].stirred | statuses[b as usize].stirred
}
