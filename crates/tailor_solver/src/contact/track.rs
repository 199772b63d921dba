//! Follows one patch of a cloth, and keeps the bounds that searches need round its paths.

use std::sync::Arc;

use glam::Vec4;

use super::{
    cone::Cone,
    gap::Kind,
    moving::Moving,
    paths::Paths,
    status::{Settings, Status},
};
use crate::{
    Bounds, ClothMesh,
    batch::Batch,
    patch::{Patch, SLOTS, Slots, StoredSlots, bounds_of, furthest_squared},
    simd::*,
};

/// The least and the most thickness, as shares of the edge length. Any more, and neighbours touch.
const THICKNESS: [f32; 2] = [0.02, 0.35];
/// How far a particle may stray from its path, as a share of the edge length.
const LEEWAY: f32 = 0.15;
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
    /// For each slot, the island's particle.
    slots: [Batch<1>; 2],
    pub paths: Paths,
    /// The start and the end of the substep that its contacts were last measured for.
    measured: StoredSlots,
    seen: StoredSlots,
    /// Whether it moved so far in it that they serve only while it goes on like that, to the end of
    /// the span.
    hurried: bool,
    bounds: Moving<Bounds>,
    pub cone: Cone,
    pub thickness: f32,
    /// Which of the mesh's patches it follows, and that patch, which saves searches a look-up.
    number: u32,
    pub patch: Arc<Patch>,
    mesh: Arc<ClothMesh>,
    /// Its cloth's first particle in the island, which also tells cloths apart.
    pub first: u32,
    pub settings: Settings,
    /// If any of its particles has a stitch, the [`knots`](Self::knots).
    knots: Option<Box<[u32; SLOTS]>>,
}

impl Track {
    pub fn new(
        (mesh, number): (&Arc<ClothMesh>, u32),
        first: u32,
        settings: Settings,
        knots: &[Option<u32>],
    ) -> Self {
        let patch = &mesh.patches()[number as usize];
        let [least, most] = THICKNESS.map(|share| share * patch.spacing);
        let thickness = settings.margin.clamp(least, most);
        let particles: [u32; SLOTS] = std::array::from_fn(|slot| first + patch.particle(slot));
        Self {
            slots: [0, 1].map(|half| {
                Batch::new(std::array::from_fn(|lane| [particles[half * LANES + lane]]))
            }),
            paths: Paths::new((LEEWAY * patch.spacing).min(thickness + WIDEST_LEEWAY)),
            measured: Default::default(),
            seen: Default::default(),
            hurried: true,
            bounds: Moving::EMPTY,
            cone: Cone::default(),
            thickness,
            number,
            patch: patch.clone(),
            mesh: mesh.clone(),
            first,
            settings,
            knots: (particles.iter())
                .any(|&particle| knots[particle as usize].is_some())
                .then(|| {
                    particles
                        .map(|particle| knots[particle as usize].unwrap_or(particle))
                        .into()
                }),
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

    /// Whether the two collide at all, and are not merely parts of one gentle curve. `tracks` are the
    /// island's, and it is at `index` among them.
    #[inline(always)]
    pub fn may_touch(&self, other: &Self, tracks: &[Self], index: u32) -> bool {
        if self.first != other.first {
            return self.settings.groups.meets(other.settings.groups);
        }
        let joins = |&number: &u32| {
            other.patch.neighbours.contains(&number)
                && tracks[(index - self.number + number) as usize]
                    .cone
                    .is_smooth()
        };
        // The slivers of a fan cross at their hub, where no contact can part them or tell their sides.
        let is_one_fan = self.patch.hub.is_some() && self.patch.hub == other.patch.hub;
        self.settings.self_collision
            && !is_one_fan
            && !(self.cone.is_smooth_with(&other.cone)
                && (self.adjoins(other) || self.patch.neighbours.iter().any(joins)))
    }

    /// Whether a particle or a stitch can be in both.
    #[inline(always)]
    pub fn may_share(&self, other: &Self) -> bool {
        (self.is_sewn() && other.is_sewn())
            || self.patch.may_have_more_neighbours()
            || self.adjoins(other)
    }

    /// The island's particle in a slot.
    #[inline(always)]
    pub fn particle(&self, slot: usize) -> u32 {
        self.slots[slot / LANES].particle(0, slot % LANES)
    }

    /// The island's particle in each slot.
    #[inline(always)]
    pub fn particles<S: Simd>(&self, simd: S) -> [[u32; LANES]; 2] {
        let [low, high] = &self.slots;
        [
            low.particles(simd).to_array(),
            high.particles(simd).to_array(),
        ]
    }

    #[inline(always)]
    pub fn is_sewn(&self) -> bool {
        self.knots.is_some()
    }

    /// For each slot, a number that the particles of one stitch share.
    #[inline(always)]
    pub fn knots<S: Simd>(&self, simd: S) -> [[u32; LANES]; 2] {
        match &self.knots {
            Some(knots) => bytemuck::cast(**knots),
            None => self.particles(simd),
        }
    }

    /// The positions of its slots at rest.
    pub fn rest(&self) -> StoredSlots {
        StoredSlots::from_fn(|slot| self.mesh.rest[self.patch.particle(slot) as usize])
    }

    /// The positions of its slots, out of the island's.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, particles: &[Vec4]) -> Slots<S> {
        let [low, high] = &self.slots;
        [
            low.gather(simd, particles, 0).xyz,
            high.gather(simd, particles, 0).xyz,
        ]
    }

    /// Takes note of where a round ends. Returns whether a particle is then well off its path, or
    /// away from both ends of the step that was measured for it.
    #[inline(always)]
    pub fn watch<S: Simd>(
        &mut self,
        simd: S,
        h: f32,
        positions: &[Vec4],
        status: &mut Status,
    ) -> bool {
        let now = self.gather(simd, positions);
        let [off, outlook] = self.paths.watch(simd, h, now);
        status.outlook = outlook;
        let mut furthest = Floats::splat(simd, 0.0);
        if status.engaged {
            let (start, end) = (self.measured.load(simd), self.seen.load(simd));
            for half in 0..2 {
                let from_start = (now[half] - start[half]).length_squared();
                let from_end = (now[half] - end[half]).length_squared();
                furthest = furthest.max(from_start.min(from_end));
            }
        }
        furthest.simd_gt((JOLT * self.thickness).powi(2)).any_true() || off > 1.2
    }

    #[inline(always)]
    pub fn catch_up(&mut self, status: &mut Status) {
        self.paths.age += std::mem::take(&mut status.lag);
    }

    /// Begins a substep, which may begin a span.
    #[inline(always)]
    pub fn move_on<S: Simd>(&mut self, simd: S, is_new_span: bool, status: &mut Status) {
        if self.hurried && (is_new_span || !status.engaged) {
            status.stirred = true;
        } else if self.hurried {
            let ([a, b], [c, d]) = (self.measured.load(simd), self.seen.load(simd));
            (self.measured, self.seen) = (self.seen, StoredSlots::of([c + (c - a), d + (d - b)]));
        }
    }

    /// Checks a substep's motion against the paths, and lays new ones if they no longer hold or
    /// their renewal `is_due`.
    #[inline(always)]
    pub fn follow<S: Simd>(
        &mut self,
        simd: S,
        h: f32,
        [previous, positions]: [&[Vec4]; 2],
        is_due: bool,
        status: &mut Status,
    ) {
        let now = self.gather(simd, positions);
        let missed = self.paths.miss(simd, now, h, 1.0);
        status.strayed = is_due || missed || self.paths.remaining() < 0.99 * h;
        status.stirred |= status.strayed || self.stirs(now, self.seen.load(simd));
        if !status.stirred {
            return;
        }
        let before = self.gather(simd, previous);
        self.note([before, now], status);
        if status.strayed {
            // Only a particle that was placed can be off its path before it has moved.
            status.suspect |= self.paths.miss(simd, before, 0.0, 4.0);
            let failed = missed || (is_due && status.outlook < self.paths.remaining() - h);
            self.paths
                .renew(simd, h, [before, now], failed, status.engaged);
            self.measure_bounds(simd, before);
            status.outlook = 0.0;
        }
    }

    /// Remembers the step that its contacts are about to be measured for.
    #[inline(always)]
    pub fn note<S: Simd>(&mut self, [before, now]: [Slots<S>; 2], status: &mut Status) {
        (status.stirred, status.moved) = (true, true);
        (self.measured, self.seen) = (StoredSlots::of(before), StoredSlots::of(now));
        self.hurried = self.stirs(now, before);
    }

    #[inline(always)]
    fn stirs<S: Simd>(&self, from: Slots<S>, to: Slots<S>) -> bool {
        furthest_squared(from, to)
            .simd_gt((STIR * self.thickness).powi(2))
            .any_true()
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
        self.cone = cone;
        if area < CRUSHED * self.patch.area {
            self.bounds = Moving::EMPTY;
        }
    }
}
