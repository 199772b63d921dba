//! Draws crossed cloth apart.

use glam::{Vec3, Vec3A, Vec4};

use super::{
    contour::{Contours, Exit},
    crossing::Snags,
    recovery::{RECOVERY_SPEED, Recovery},
    response::Constraint,
    search::Meeting,
    sides::Sides,
    status::Status,
    track::Track,
};
use crate::island::Member;

/// A particle that has been in a crossing for this many seconds is left in peace. Some meshes are
/// modelled crossed, and would never come to rest.
const PATIENCE: f32 = 2.0;
/// After this many seconds without progress, another way out is tried.
const ATTEMPT_TIME: f32 = 0.25;
/// Overlaps are eased for this many seconds after a crossing or a fresh start.
pub(super) const EASING_TIME: f32 = 0.25;

#[derive(Debug, Default)]
pub(super) struct Untangler {
    snags: Snags,
    contours: Contours,
    pulls: Vec<Constraint>,
    /// For each particle, about how long it has been in crossings.
    fatigue: Vec<f32>,
    /// The fewest crossings so far, and the seconds since there were fewer than ever.
    fewest: usize,
    stalled: f32,
}

impl Untangler {
    /// Finds the crossings, and plans how to move them through a step of `duration`.
    pub fn plan(
        &mut self,
        duration: f32,
        members: &[Member],
        meetings: &[Meeting],
        (tracks, statuses): (&[Track], &mut [Status]),
        sides: &mut Sides,
        points: &[Vec4],
    ) {
        // Contacts round old and new crossings are to be judged again.
        let unsettle = |statuses: &mut [Status], snags: &Snags| {
            for track in snags.found.iter().flat_map(|snag| snag.tracks) {
                statuses[track as usize].stirred = true;
                statuses[track as usize].easing = EASING_TIME;
            }
        };
        unsettle(statuses, &self.snags);
        self.snags.find(meetings, (tracks, statuses), points);
        unsettle(statuses, &self.snags);
        self.pulls.clear();
        sides.escapes.clear();
        if self.snags.found.is_empty() {
            self.fatigue.clear();
            return;
        }

        self.stalled += duration;
        if self.fatigue.is_empty() || self.snags.found.len() < self.fewest {
            (self.fewest, self.stalled) = (self.snags.found.len(), 0.0);
        }
        let attempt = (self.stalled / ATTEMPT_TIME) as u32;
        sides.escapes.resize(points.len(), None);
        self.fatigue.resize(points.len(), 0.0);
        self.contours.trace(&self.snags.found, members, points);
        for (index, snag) in self.snags.found.iter().enumerate() {
            let [a, b] = snag.tracks.map(|track| tracks[track as usize].thickness);
            let (direction, furthest) = match self.contours.exit(index, snag, sides, attempt) {
                Exit::Through(direction) => (direction, a.midpoint(b)),
                Exit::Slide(direction) => (direction, f32::INFINITY),
            };
            let (edge, triangle) = (snag.edge.iter(), snag.triangle.iter());
            let corners = edge
                .map(|&p| (p, direction))
                .chain(triangle.map(|&p| (p, -direction)));
            let mut least_tired = f32::INFINITY;
            for (particle, escape) in corners {
                *sides.escapes[particle as usize].get_or_insert_default() += Vec3::from(escape);
                least_tired = least_tired.min(self.fatigue[particle as usize]);
            }
            let effort = (2.0 - 2.0 * least_tired / PATIENCE).min(1.0);
            for end in snag.edge.into_iter().filter(|_| effort > 0.0) {
                let ([a, b, c], [u, v, w]) = (snag.triangle, snag.at.weights);
                let mut pull = Constraint {
                    particles: [end, a, b, c],
                    weights: [1.0, -u, -v, -w],
                    normal: direction,
                    anchor: Vec3A::ZERO,
                    thickness: 0.0,
                    held: 0.0,
                    friction: 0.0,
                    tracks: snag.tracks,
                };
                let goal = pull.distance(points) + effort * RECOVERY_SPEED * duration;
                pull.thickness = goal.min(furthest);
                self.pulls.push(pull);
            }
        }
        for (fatigue, escape) in self.fatigue.iter_mut().zip(&sides.escapes) {
            let change = if escape.is_some() { 1.0 } else { -0.1 };
            *fatigue = (*fatigue + change * duration).clamp(0.0, 2.0 * PATIENCE);
        }
    }

    pub fn recover(&self, recovery: &mut Recovery, previous: &[Vec4]) {
        self.pulls
            .iter()
            .for_each(|pull| recovery.ask(pull, previous));
    }

    /// Keeps the crossings from getting deeper.
    pub fn solve(&mut self, previous: &[Vec4], positions: &mut [Vec4]) {
        for pull in &mut self.pulls {
            pull.hold(0.0, previous);
            pull.solve(positions);
        }
    }
}
