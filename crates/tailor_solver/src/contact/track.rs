//! Follows one patch of a cloth, and keeps the bounds that searches need round its paths.

use std::sync::Arc;

use glam::Vec4;

use super::{
    boxes::{Boxes, Columns, Moving},
    cone::Cone,
    gap::Kind,
    overlap::feature_boxes,
    patch::{GROUPS, Patch, SLOTS},
    paths::Paths,
    status::{Settings, Status},
    table::{Slots, Stored, Table, bounds_of, differ},
};
use crate::{Bounds, batch::Batch, simd::*};

/// The least and the most thickness, as shares of the edge length. Any more, and neighbours touch.
const THICKNESS: [f32; 2] = [0.02, 0.35];
/// How far a particle may stray from its path, as a share of the edge length.
const LEEWAY: f32 = 0.2;
/// On a coarse mesh, the most that this may exceed the thickness, in metres.
const WIDEST_LEEWAY: f32 = 0.01;
/// Ending a round this share of the thickness from where it was expected, cloth may have met more.
const JOLT: f32 = 0.4;
/// Contacts are measured again after a movement of this share of the thickness.
pub(super) const STIR: f32 = 0.1;
/// A patch that is down to this share of its area has no contacts, since all of it would touch.
const CRUSHED: f32 = 0.1;

#[derive(Debug)]
pub(super) struct Track {
    /// A copy of the patch's, which saves a cache miss.
    slots: [Batch<1>; 2],
    pub paths: Paths,
    /// The start and the end of the substep that its contacts were last measured for.
    measured: Stored,
    seen: Stored,
    /// Whether it moved so far in it that they cannot serve for another.
    hurried: bool,
    bounds: Moving<Bounds>,
    cone: Cone,
    pub thickness: f32,
    /// Which of the mesh's patches it follows.
    number: u32,
    pub patch: Arc<Patch>,
    /// Its cloth's first particle in the island, which also tells cloths apart.
    pub first: u32,
    pub settings: Settings,
    /// For each slot, the island's particle.
    pub particles: [u32; SLOTS],
    /// For each slot, a number that the particles of one stitch share.
    pub knots: [u32; SLOTS],
    /// Whether any of its particles has a stitch.
    pub sewn: bool,
    has_features: bool,
    /// Kept apart, so that what every substep reads lies close together.
    pub features: Box<[Moving<Boxes>; GROUPS]>,
}

impl Track {
    pub fn new(
        (patch, number): (&Arc<Patch>, u32),
        first: u32,
        settings: Settings,
        knots: &[Option<u32>],
    ) -> Self {
        let [least, most] = THICKNESS.map(|share| share * patch.spacing);
        let thickness = settings.margin.clamp(least, most);
        let particles: [u32; SLOTS] = std::array::from_fn(|slot| first + patch.particle(slot));
        Self {
            slots: patch.slots,
            paths: Paths::new((LEEWAY * patch.spacing).min(thickness + WIDEST_LEEWAY)),
            measured: Default::default(),
            seen: Default::default(),
            hurried: true,
            bounds: Moving::EMPTY,
            cone: Cone::default(),
            thickness,
            number,
            patch: patch.clone(),
            first,
            settings,
            knots: particles.map(|particle| knots[particle as usize].unwrap_or(particle)),
            sewn: particles
                .iter()
                .any(|&particle| knots[particle as usize].is_some()),
            particles,
            has_features: false,
            features: Default::default(),
        }
    }

    /// Its share of the distance within which two paths make a candidate. If both particles stray
    /// straight at each other they lose some thickness, but they cannot pass.
    #[inline(always)]
    pub fn reach(&self, kind: Kind) -> f32 {
        let thickness = kind.share() * self.thickness;
        let leeway = self.paths.leeway;
        0.5 * (thickness + leeway).max(0.25 * thickness + 2.0 * leeway)
    }

    /// A box round the paths and their reach, from now on.
    #[inline(always)]
    pub fn bounds(&self) -> Moving<Bounds> {
        self.bounds.after(self.paths.age)
    }

    #[inline(always)]
    pub fn adjoins(&self, other: &Self) -> bool {
        self.first == other.first && self.patch.neighbours.contains(&other.number)
    }

    /// Whether the two collide at all, and are not merely parts of one gentle curve.
    #[inline(always)]
    pub fn may_touch(&self, other: &Self) -> bool {
        if self.first != other.first {
            return self.settings.groups.meets(other.settings.groups);
        }
        self.settings.self_collision
            && !(self.cone.is_smooth_with(&other.cone) && self.adjoins(other))
    }

    /// Whether a particle or a stitch can be in both.
    #[inline(always)]
    pub fn may_share(&self, other: &Self) -> bool {
        (self.sewn && other.sewn) || self.patch.may_have_more_neighbours() || self.adjoins(other)
    }

    /// The positions of its slots, out of the island's.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, particles: &[Vec4]) -> Slots<S> {
        let own = &particles[self.first as usize..];
        let [low, high] = &self.slots;
        [low.gather(simd, own, 0).xyz, high.gather(simd, own, 0).xyz]
    }

    /// Whether a particle has ended up away from both ends of the step that was measured for it, or
    /// well off its path.
    #[inline(always)]
    pub fn is_jolted<S: Simd>(&self, simd: S, h: f32, positions: &[Vec4]) -> bool {
        let now = self.gather(simd, positions);
        let (start, end) = (self.measured.load(simd), self.seen.load(simd));
        let mut furthest = Floats::splat(simd, 0.0);
        for half in 0..2 {
            let from_start = (now[half] - start[half]).length_squared();
            let from_end = (now[half] - end[half]).length_squared();
            furthest = furthest.max(from_start.min(from_end));
        }
        furthest.simd_gt((JOLT * self.thickness).powi(2)).any_true()
            || self.paths.miss(simd, now, h, 1.2)
    }

    /// Checks a substep's motion against the paths, and lays new ones if they no longer hold.
    #[inline(always)]
    pub fn follow<S: Simd>(
        &mut self,
        simd: S,
        h: f32,
        [previous, positions]: [&[Vec4]; 2],
        status: &mut Status,
    ) {
        let now = self.gather(simd, positions);
        let failed = self.paths.miss(simd, now, h, 1.0);
        status.strayed = failed || self.paths.remaining() < 0.99 * h;
        let stir = STIR * self.thickness;
        status.stirred |= status.strayed || self.hurried || differ(now, self.seen.load(simd), stir);
        if !status.stirred {
            return;
        }
        let before = self.gather(simd, previous);
        status.moved = true;
        (self.measured, self.seen) = (Stored::of(before), Stored::of(now));
        self.hurried = differ(now, before, stir);
        if status.strayed {
            // Only a particle that was placed can be off its path before it has moved.
            status.suspect |= self.paths.miss(simd, before, 0.0, 4.0);
            self.paths.renew(simd, h, [before, now], failed);
            self.measure_bounds(simd, before);
        }
    }

    /// Bounds new paths, which start at `first`.
    #[inline(always)]
    fn measure_bounds<S: Simd>(&mut self, simd: S, first: Slots<S>) {
        let last = self.paths.at(simd, self.paths.life);
        let (start, end) = (bounds_of(first), bounds_of(last));
        self.bounds = Moving {
            start: start.grown(self.reach(Kind::VertexTriangle)),
            rate: Bounds {
                min: (end.min - start.min) / self.paths.life,
                max: (end.max - start.max) / self.paths.life,
            },
        };
        let (cone, area) = Cone::measure(simd, &self.patch, [first, last]);
        (self.cone, self.has_features) = (cone, false);
        if area < CRUSHED * self.patch.area {
            self.bounds = Moving::EMPTY;
        }
    }

    /// Brings `features` up to date. Smooth cloth that is near nothing never needs them.
    #[inline(always)]
    pub fn measure_features<S: Simd>(&mut self, simd: S) {
        if std::mem::replace(&mut self.has_features, true) {
            return;
        }
        let first = Table::new([self.paths.at(simd, 0.0)]);
        let last = Table::new([self.paths.at(simd, self.paths.life)]);
        let scale = Floats::splat(simd, 1.0 / self.paths.life);
        for (group, moving) in self.features.iter_mut().enumerate() {
            let start = feature_boxes(simd, &self.patch, group, &first);
            let end = feature_boxes(simd, &self.patch, group, &last);
            moving.start = start;
            moving.rate.min = Columns::of((end.min.load(simd) - start.min.load(simd)) * scale);
            moving.rate.max = Columns::of((end.max.load(simd) - start.max.load(simd)) * scale);
        }
    }
}
