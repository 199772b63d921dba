//! Cloth against cloth: vertex–triangle and edge–edge contacts, in three levels.
//!
//! Each level is redone only for the patches that need it. [`search`] finds candidates when a patch
//! strays from its predicted paths, [`touching`] measures them when it has moved a little, and the
//! resulting constraints are solved in every substep. What crosses anyway is left to [`untangle`].

mod boxes;
mod cone;
mod contour;
mod crossing;
mod flood;
mod gap;
mod overlap;
mod patch;
mod paths;
mod query;
mod recovery;
mod response;
mod search;
mod sides;
mod status;
mod table;
mod touching;
mod track;
mod tree;
mod untangle;

use glam::{DVec3, Vec4};
pub(crate) use patch::Patch;
pub(crate) use query::crossings;
pub use query::{ClothContact, ClothCrossing};
use recovery::Recovery;
use search::Search;
use sides::Sides;
use status::{Settings, Status};
use touching::{Scene, Touching};
use track::{STIR, Track};
use untangle::{EASING_TIME, Untangler};

use crate::{
    constraints::stitch::Seams,
    island::{Member, Step},
    particles::Particles,
    simd::*,
};

/// The most times that contacts and colliders take turns in one substep.
const MOST_ROUNDS: u32 = 8;
/// The most sweeps in a round.
const MOST_SWEEPS: u32 = 4;
/// There is another sweep if the last one pushed by this share of the thickness.
const HARD_PUSH: f32 = 0.3;

/// Contacts ask for fewer substeps below this push, as a share of the thickness, and more above that.
/// Pushes go as the substep squared, and a pile that needs hard ones shivers.
const LOAD: [f32; 2] = [0.06, 0.2];
const MOST_SUBSTEPS: u32 = 12;

/// The contacts among the cloths of one island.
#[derive(Debug, Default)]
pub(crate) struct Contacts {
    /// Of each member, as the tracks were made.
    settings: Vec<Settings>,
    tracks: Vec<Track>,
    statuses: Vec<Status>,
    search: Search,
    touching: Touching,
    recovery: Recovery,
    sides: Sides,
    untangler: Untangler,
    /// The length of the step, until its crossings have been looked for.
    unplanned: Option<f32>,
    round: u32,
    /// The hardest push of the last substep, and the substeps that it calls for.
    load: f32,
    substeps: u32,
    /// Where free flight would end the substep.
    expected: Vec<Block>,
}

impl Contacts {
    /// Forgets everything, for when the island's particles or stitches have changed.
    pub fn invalidate(&mut self) {
        self.settings.clear();
        self.touching.constraints.clear();
    }

    pub fn begin_step(&mut self, step: &Step, members: &mut [Member], seams: &Seams) {
        let settings = members.iter().map(|member| Settings::of(&member.cloth));
        if !settings.eq(self.settings.iter().copied()) {
            self.reset(members, seams);
        }
        self.sides.update(members);
        for status in &mut self.statuses {
            status.easing -= step.duration;
        }
        self.unplanned = Some(step.duration);
        if self.load > LOAD[1] {
            self.substeps = (step.rate + 1).min(MOST_SUBSTEPS);
        } else if self.load < LOAD[0] {
            self.substeps = self.substeps.saturating_sub(1);
        }
    }

    fn reset(&mut self, members: &mut [Member], seams: &Seams) {
        self.invalidate();
        self.tracks.clear();
        self.load = 0.0;
        let mut knots = seams.all_knots(members);
        let mut stitched = vec![None; members.last().map_or(0, Member::end_particle) as usize];
        for particle in seams.threads.iter().flat_map(|thread| thread.particles) {
            stitched[particle as usize] = Some(knots.find(particle));
        }
        for member in members.iter() {
            let settings = Settings::of(&member.cloth);
            self.settings.push(settings);
            if settings.self_collision || members.len() > 1 {
                let patches = member.cloth.mesh().patches().iter().zip(0..);
                self.tracks.extend(
                    patches.map(|patch| {
                        Track::new(patch, member.first_particle(), settings, &stitched)
                    }),
                );
            }
        }
        let fresh = Status {
            suspect: true,
            easing: EASING_TIME,
            ..Status::default()
        };
        self.statuses.clear();
        self.statuses.resize(self.tracks.len(), fresh);
        self.search.reset(self.tracks.len());
        self.sides.reset(members, knots);
        self.untangler = Untangler::default();
    }

    /// One round of a substep. Call [`needs_another_round`](Self::needs_another_round) after each.
    pub fn solve(&mut self, h: f32, members: &[Member], particles: &mut Particles) {
        if self.tracks.is_empty() {
            return;
        }
        let previous = each_mut(&mut particles.previous);
        let positions = each_mut(&mut particles.position);
        let is_first = self.round == 0;
        if is_first {
            self.recovery
                .begin(self.untangler.speed() * h, positions.len());
            self.touching.recover(&mut self.recovery, previous);
            self.untangler.recover(&mut self.recovery, previous);
            self.recovery.apply(previous, positions);
            self.touching.hold(h, &self.statuses, previous);
        }
        // Under load, stretch pulls cloth in and contacts push it back in every substep. Free flight is
        // the better guess at where it will end, and `needs_another_round` checks that guess.
        let mut expected = std::mem::take(&mut self.expected);
        if is_first {
            particles.free_flight(h, &mut expected);
        }
        let (previous, positions) = (each(&particles.previous), each_mut(&mut particles.position));
        let end = if is_first {
            each(&expected)
        } else {
            &*positions
        };
        self.follow(h, members, [previous, end], positions);
        self.expected = expected;
        self.untangler.solve(previous, positions);
        let mut push = f32::INFINITY;
        if is_first {
            self.load = self.touching.solve(false, positions);
            // Mere weight can push hard, and extra sweeps would disturb its rest.
            push = 0.6 * self.load;
        }
        for _ in 0..MOST_SWEEPS {
            if push > HARD_PUSH {
                push = self.touching.solve(true, positions);
            }
        }
    }

    /// Brings the three levels up to date with the substep's motion.
    fn follow(&mut self, h: f32, members: &[Member], motion: [&[Vec4]; 2], positions: &[Vec4]) {
        let (tracks, statuses) = (&mut self.tracks[..], &mut self.statuses[..]);
        kernel!(simd => for (track, status) in tracks.iter_mut().zip(statuses.iter_mut()) {
            track.follow(simd, h, motion, status);
        });
        if statuses.iter().any(|status| status.strayed) {
            self.search.update(tracks, statuses);
        }
        if let Some(duration) = self.unplanned.take() {
            let (meetings, sides) = (&self.search.meetings, &mut self.sides);
            self.untangler.plan(
                duration,
                members,
                meetings,
                (tracks, statuses),
                sides,
                motion[0],
            );
        }
        let scene = Scene {
            h,
            tracks,
            sides: &self.sides,
            previous: motion[0],
            positions,
        };
        self.touching.refresh(&self.search, scene, statuses);
    }

    /// Whether an impact has moved cloth so far that it may have met more. If not, the substep ends.
    pub fn needs_another_round(&mut self, h: f32, particles: &Particles) -> bool {
        let positions = each(&particles.position);
        self.round += 1;
        let jolted = self.round < MOST_ROUNDS
            && !self.search.bundles.is_empty()
            && (kernel!(simd => 'check: {
                for track in &self.tracks {
                    if track.is_jolted(simd, h, positions) {
                        break 'check true;
                    }
                }
                false
            }) || self.touching.is_failing(positions));
        if !jolted {
            self.round = 0;
            self.tracks
                .iter_mut()
                .for_each(|track| track.paths.age += h);
        }
        jolted
    }

    /// The substeps in a nominal step that the contacts need.
    pub fn substeps(&self) -> u32 {
        self.substeps.max(1)
    }

    /// The contacts as the last step ended.
    pub fn current<'a>(
        &'a self,
        members: &'a [Member],
        origin: DVec3,
        particles: &'a Particles,
    ) -> impl Iterator<Item = ClothContact> {
        let points = each(&particles.position);
        self.touching
            .constraints
            .iter()
            .filter(|constraint| constraint.distance(points) < (1.0 + STIR) * constraint.thickness)
            .map(move |constraint| ClothContact {
                cloths: [0, 3].map(|end| Member::holding(members, constraint.particles[end]).id),
                point: origin + constraint.point(points).as_dvec3(),
                normal: constraint.normal.into(),
            })
    }
}
