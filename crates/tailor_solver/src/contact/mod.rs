//! Cloth against cloth: vertex–triangle and edge–edge contacts, in three levels.
//!
//! Each level is redone only for the patches that need it. [`search`] finds candidates when a patch
//! strays from its predicted paths, [`touching`] measures them when it has moved a little, and the
//! resulting constraints are solved in every substep. What crosses anyway is left to [`untangle`].

mod boxes;
mod contour;
mod crossing;
mod flood;
mod gap;
mod overlap;
mod patch;
mod query;
mod response;
mod search;
mod sides;
mod touching;
mod track;
mod tree;
mod untangle;

use glam::{DVec3, Vec4};
pub(crate) use patch::Patch;
pub(crate) use query::crossings;
pub use query::{ClothContact, ClothCrossing};
use search::Search;
use sides::Sides;
use touching::Touching;
use track::{STIR, Settings, Status, Track};
use untangle::{EASING_TIME, Untangler};

use crate::{constraints::stitch::Seams, island::Member, particles::Particles, simd::*};

/// The most times that contacts and colliders take turns in one substep.
const MOST_ROUNDS: u32 = 4;
/// They take another turn if they moved cloth by this share of its thickness.
const JOLT: f32 = 0.4;
/// The most sweeps in a round.
const MOST_SWEEPS: u32 = 4;
/// There is another sweep if the last one pushed by this share of the thickness.
const HARD_PUSH: f32 = 0.3;

/// The contacts among the cloths of one island.
#[derive(Debug, Default)]
pub(crate) struct Contacts {
    /// Of each member, as the tracks were made.
    settings: Vec<Settings>,
    tracks: Vec<Track>,
    statuses: Vec<Status>,
    search: Search,
    touching: Touching,
    sides: Sides,
    untangler: Untangler,
    /// The length of the step, until its crossings have been looked for.
    unplanned: Option<f32>,
    round: u32,
}

impl Contacts {
    /// Forgets everything, for when the island's particles or stitches have changed.
    pub fn invalidate(&mut self) {
        self.settings.clear();
        self.touching.clear();
    }

    pub fn begin_step(&mut self, duration: f32, members: &mut [Member], seams: &Seams) {
        let settings = members.iter().map(|member| Settings::of(&member.cloth));
        if !settings.eq(self.settings.iter().copied()) {
            self.reset(members, seams);
        }
        self.sides.update(members);
        for status in &mut self.statuses {
            status.easing -= duration;
        }
        self.unplanned = Some(duration);
    }

    fn reset(&mut self, members: &mut [Member], seams: &Seams) {
        self.invalidate();
        self.tracks.clear();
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
        self.follow(h, members, [previous, positions]);
        let mut push = if self.round == 0 {
            self.untangler.solve(h, previous, positions);
            self.touching.solve(h, previous, positions)
        } else {
            f32::INFINITY
        };
        for _ in 0..MOST_SWEEPS {
            if push > HARD_PUSH {
                push = self.touching.solve_fresh(previous, positions);
            }
        }
    }

    /// Brings the three levels up to date with the substep's motion.
    fn follow(&mut self, h: f32, members: &[Member], motion: [&[Vec4]; 2]) {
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
        if statuses.iter().any(|status| status.stirred) {
            self.touching.refresh(
                h,
                &self.search.bundles,
                (tracks, statuses),
                &self.sides,
                motion,
            );
            statuses
                .iter_mut()
                .for_each(|status| status.stirred = false);
        } else {
            self.touching.skip_refresh();
        }
    }

    /// Whether an impact has moved cloth so far that it may have met more. If not, the substep ends.
    pub fn needs_another_round(&mut self, h: f32, particles: &Particles) -> bool {
        self.round += 1;
        let jolted = self.round < MOST_ROUNDS
            && !self.search.bundles.is_empty()
            && kernel!(simd => 'check: {
                for track in &self.tracks {
                    let now = track.gather(simd, each(&particles.position));
                    if track.has_left(simd, now, JOLT) {
                        break 'check true;
                    }
                }
                false
            });
        if !jolted {
            self.round = 0;
            for (track, status) in self.tracks.iter_mut().zip(&mut self.statuses) {
                track.advance(h, status);
            }
        }
        jolted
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
            .all()
            .filter(|constraint| constraint.distance(points) < (1.0 + STIR) * constraint.thickness)
            .map(move |constraint| ClothContact {
                cloths: [0, 3].map(|end| Member::holding(members, constraint.particles[end]).id),
                point: origin + constraint.point(points).as_dvec3(),
                normal: constraint.normal.into(),
            })
    }
}
