//! Cloth against cloth: vertex–triangle and edge–edge contacts, in three levels.
//!
//! [`watch`] has each level redone only for the patches that need it. [`search`] finds candidates when
//! a patch strays from its predicted paths, [`touching`] measures them when it has moved a little, and
//! the [`schedule`] of constraints is solved in every substep. What crosses anyway is left to
//! [`untangle`].

mod bundles;
mod candidates;
mod cone;
mod contour;
mod crossing;
mod exposure;
mod flood;
mod gap;
mod grid;
mod measure;
mod moving;
mod near;
mod overlap;
mod paths;
mod query;
mod recovery;
mod response;
mod schedule;
mod search;
mod sides;
mod status;
mod touching;
mod track;
mod tree;
mod untangle;
mod watch;

use glam::{DVec3, Vec4};
use measure::Scene;
pub(crate) use query::crossings;
pub use query::{ClothContact, ClothCrossing};
use recovery::Recovery;
use search::Search;
use sides::Sides;
use status::{Settings, Status};
use touching::Touching;
use track::{STIR, Track};
use untangle::{EASING_TIME, Untangler};
use watch::Watch;

use crate::{
    constraints::stitch::Seams,
    island::{Member, Step},
    particles::Particles,
    simd::*,
    threads::Threads,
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
    watch: Watch,
    search: Search,
    touching: Touching,
    recovery: Recovery,
    sides: Sides,
    untangler: Untangler,
    /// The length of the step, until its crossings have been looked for.
    unplanned: Option<f32>,
    round: u32,
    /// The furthest that a particle has been eased out of an overlap or a crossing in this substep.
    pub eased: f32,
    /// The hardest push of the last substep, and the substeps that it calls for.
    load: f32,
    substeps: u32,
}

impl Contacts {
    /// Forgets everything, for when the island's particles or stitches have changed.
    pub fn invalidate(&mut self) {
        self.settings.clear();
        self.eased = 0.0;
        self.touching.reset(0);
    }

    pub fn begin_step(&mut self, step: &Step, members: &mut [Member], seams: &Seams) {
        let settings = members.iter().map(|member| Settings::of(&member.cloth));
        if !settings.eq(self.settings.iter().copied()) {
            self.reset(members, seams);
        }
        self.sides.update(members);
        self.watch.begin_step(step.substep());
        for status in &mut self.watch.statuses {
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
        self.load = 0.0;
        let mut knots = seams.all_knots(members);
        let count = members.last().map_or(0, Member::end_particle) as usize;
        let mut stitched = vec![None; count];
        for particle in seams.threads.iter().flat_map(|thread| thread.particles) {
            stitched[particle as usize] = Some(knots.find(particle));
        }
        self.settings
            .extend(members.iter().map(|member| Settings::of(&member.cloth)));
        let colliding = members
            .iter()
            .zip(&self.settings)
            .filter(|(_, settings)| settings.self_collision || members.len() > 1);
        let tracks = colliding.flat_map(|(member, &settings)| {
            let (mesh, first, stitched) = (member.cloth.mesh(), member.first_particle(), &stitched);
            (0..mesh.patches().len() as u32)
                .map(move |patch| Track::new((mesh, patch), first, settings, stitched))
        });
        let fresh = Status {
            suspect: true,
            easing: EASING_TIME,
            ..Status::default()
        };
        self.watch.reset(tracks, fresh, count / LANES);
        self.touching.reset(if self.watch.tracks.is_empty() {
            0
        } else {
            count
        });
        self.search.reset(self.watch.tracks.len());
        self.sides.reset(members, knots);
        self.untangler = Untangler::default();
    }

    /// Whether any cloth collides with itself or with another.
    pub fn are_possible(&self) -> bool {
        !self.watch.tracks.is_empty()
    }

    /// One round of a substep. Call [`needs_another_round`](Self::needs_another_round) after each.
    pub fn solve(
        &mut self,
        h: f32,
        members: &[Member],
        particles: &mut Particles,
        threads: Threads,
    ) {
        if !self.are_possible() {
            return;
        }
        let previous = each_mut(&mut particles.previous);
        let positions = each_mut(&mut particles.position);
        let is_first = self.round == 0;
        if is_first {
            let [eased, pulled] = self.untangler.speeds().map(|speed| speed * h);
            self.recovery.ask(&self.touching.schedule, eased, previous);
            self.recovery.ask(&self.untangler.pulls, pulled, previous);
            self.eased = self
                .recovery
                .apply([previous, positions, each_mut(&mut particles.free)]);
            self.touching.hold(h, &self.watch.statuses, previous);
        }
        // Under load, stretch pulls cloth in and contacts push it back in every substep. Free flight is
        // the better guess at where it will end, and `needs_another_round` checks that guess.

        let (previous, positions) = (each(&particles.previous), each_mut(&mut particles.position));
        let end = if is_first {
            each(&particles.free)
        } else {
            &*positions
        };
        self.follow(h, members, [previous, end], positions, threads);

        self.untangler.solve(previous, positions);
        let mut push = f32::INFINITY;
        if is_first {
            self.load = self.touching.schedule.solve(false, positions);
            // Mere weight can push hard, and extra sweeps would disturb its rest.
            push = 0.6 * self.load;
        }
        for _ in 0..MOST_SWEEPS {
            if push > HARD_PUSH {
                push = self.touching.schedule.solve(true, positions);
            }
        }
    }

    /// Brings the three levels up to date with the substep's motion.
    fn follow(
        &mut self,
        h: f32,
        members: &[Member],
        motion: [&[Vec4]; 2],
        positions: &[Vec4],
        threads: Threads,
    ) {
        match self.round {
            0 => self.watch.begin_substep(h, motion, threads),
            _ => self.watch.begin_round(h, motion, threads),
        }
        if self.watch.statuses.iter().any(|status| status.strayed) {
            self.search
                .update(&mut self.watch.tracks, &mut self.watch.statuses, threads);
            self.watch.engage(motion);
        }
        let substeps = self.watch.substeps_left();
        let (tracks, statuses) = (&self.watch.tracks[..], &mut self.watch.statuses[..]);
        if let Some(duration) = self.unplanned.take() {
            let (search, sides) = (&self.search, &mut self.sides);
            self.untangler.plan(
                duration,
                members,
                search,
                (tracks, statuses),
                sides,
                motion[0],
            );
        }
        let scene = Scene {
            h,
            substeps,
            is_first: self.round == 0,
            has_pins: members.iter().any(|member| member.cloth.has_pins()),
            tracks,
            sides: &self.sides,
            previous: motion[0],
            positions,
        };
        self.touching
            .refresh(&mut self.search, scene, statuses, threads);
    }

    /// Whether an impact has moved cloth so far that it may have met more. If not, the substep ends.
    pub fn needs_another_round(&mut self, h: f32, particles: &Particles, threads: Threads) -> bool {
        if !self.are_possible() {
            return false;
        }
        self.round += 1;
        let jolted = self
            .watch
            .end_round(h, &particles.free, &particles.position, threads);
        let jolted = self.round < MOST_ROUNDS
            && self.search.bundles.len() > 0
            && (jolted || self.touching.is_failing(each(&particles.position)));
        if !jolted {
            self.round = 0;
            self.watch.end_substep(h);
            self.search.lag += h;
        }
        jolted
    }

    /// For each particle from `first` on, a number that is zero unless it has a contact. Empty if none has.
    pub fn of_particles(&self, first: u32) -> &[u64] {
        match self.touching.schedule.len() {
            0 => &[],
            _ => &self.touching.schedule.taken[first as usize..],
        }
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
        points: &'a [Vec4],
    ) -> impl Iterator<Item = ClothContact> {
        let groups = self.touching.schedule.groups();
        groups
            .flat_map(|(flags, group)| Bits(flags.used.into()).map(|lane| group.get(lane)))
            .filter(|constraint| constraint.distance(points) < (1.0 + STIR) * constraint.thickness)
            .map(move |constraint| ClothContact {
                cloths: [0, 3].map(|end| Member::holding(members, constraint.particles[end]).id),
                point: origin + constraint.point(points).as_dvec3(),
                normal: constraint.normal.into(),
            })
    }
}
