//! Draws crossed cloth apart.

use glam::{Vec3, Vec3A, Vec4};

use super::{
    contour::{Contours, Exit},
    crossing::Snags,
    response::Constraint,
    schedule::{Place, Schedule},
    search::Search,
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
/// Crossed cloth is moved by this many edge lengths a second. Any slower, and folds slip back
/// between steps.
const PACE: f32 = 20.0;
/// The least and the most that this comes to, in m/s. Mere overlaps are eased at the least.
const SPEED: [f32; 2] = [0.4, 0.83];
/// Pinched curves slide up to this many times as fast, as they must drag a whole flap along.
const HASTE: f32 = 3.0;
/// Haste fades above this many crossings in each crossed patch, where slides would tear at each other.
const CROWD: f32 = 16.0;
/// Without progress, pinched curves are pulled through by this many thicknesses. After only one, a
/// tight crease springs back.
const OVERSHOOT: f32 = 4.0;
/// Overlaps are eased for this many seconds after a crossing or a fresh start.
pub(super) const EASING_TIME: f32 = 0.25;

#[derive(Debug, Default)]
pub(super) struct Untangler {
    snags: Snags,
    contours: Contours,
    pub pulls: Schedule,
    places: Vec<Place>,
    /// For each particle, about how long it has been in crossings.
    fatigue: Vec<f32>,
    /// The fewest crossings so far, and the seconds since there were fewer than ever.
    fewest: usize,
    stalled: f32,
    /// The shortest usual edge length in a crossing, or zero if there is none.
    spacing: f32,
    /// How much of the haste is needed and safe, from 0 to 1.
    urgency: f32,
}

impl Untangler {
    /// How fast cloth is moved out of overlaps and crossings, in m/s: as usual, and in haste.
    pub fn speeds(&self) -> [f32; 2] {
        let usual = (PACE * self.spacing).clamp(SPEED[0], SPEED[1]);
        [usual, usual * (1.0 + (HASTE - 1.0) * self.urgency)]
    }

    /// Finds the crossings, and plans how to move them through a step of `duration`.
    pub fn plan(
        &mut self,
        duration: f32,
        members: &[Member],
        search: &Search,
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
        self.snags.find(search, (tracks, statuses), points);
        unsettle(statuses, &self.snags);
        let crossed = self.snags.found.iter().flat_map(|snag| snag.tracks);
        let spacings = crossed.map(|track| tracks[track as usize].patch.spacing);
        self.spacing = spacings.reduce(f32::min).unwrap_or(0.0);
        self.places.clear();
        self.pulls
            .reset(points.len() * usize::from(!self.snags.found.is_empty()));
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
        self.contours.trace(&self.snags.found, members, points);
        let crossed = statuses.iter().filter(|status| status.suspect).count();
        let crowding = self.snags.found.len() as f32 / (CROWD * crossed as f32);
        self.urgency = f32::from(self.contours.has_pinches()) / crowding.max(1.0).powi(2);
        let [usual, hasty] = self.speeds();
        sides.escapes.resize(points.len(), None);
        self.fatigue.resize(points.len(), 0.0);
        for (index, snag) in self.snags.found.iter().enumerate() {
            let [a, b] = snag.tracks.map(|track| tracks[track as usize].thickness);
            let is_pinched = self.contours.is_pinched(index);
            let (direction, speed, thicknesses) =
                match self.contours.exit(index, snag, sides, attempt) {
                    Exit::Through(direction) if is_pinched && attempt > 0 => {
                        (direction, usual, OVERSHOOT)
                    }
                    Exit::Through(direction) => (direction, usual, 1.0),
                    Exit::Slide(direction) if is_pinched => (direction, hasty, f32::INFINITY),
                    Exit::Slide(direction) => (direction, usual, f32::INFINITY),
                };
            let furthest = thicknesses * a.midpoint(b);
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
                    weights: -Vec3A::new(u, v, w),
                    normal: direction,
                    anchor: Vec3A::ZERO,
                    thickness: 0.0,
                    held: 0.0,
                    friction: 0.0,
                };
                let goal = pull.distance(points) + effort * speed * duration;
                pull.thickness = goal.min(furthest);
                pull.hold(0.0, points);
                self.places.push(self.pulls.add(&pull, false));
            }
        }
        for (fatigue, escape) in self.fatigue.iter_mut().zip(&sides.escapes) {
            let change = if escape.is_some() { 1.0 } else { -0.1 };
            *fatigue = (*fatigue + change * duration).clamp(0.0, 2.0 * PATIENCE);
        }
    }

    /// Keeps the crossings from getting deeper.
    pub fn solve(&mut self, previous: &[Vec4], positions: &mut [Vec4]) {
        for &place in &self.places {
            self.pulls.hold(place, |_| 0.0, previous);
        }
        self.pulls.solve(false, positions);
    }
}
