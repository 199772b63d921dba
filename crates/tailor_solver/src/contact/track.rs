//! Follows one patch of a cloth, and predicts a straight path for each of its particles.
//!
//! Searches look along these paths, so what they find holds until a particle strays from its own,
//! however fast the cloth travels.

use std::{f32::consts::PI, sync::Arc};

use fearless_simd::u32x16;
use glam::{Vec3, Vec4};

use super::{
    boxes::{Boxes, Columns, Moving},
    gap::Kind,
    overlap::feature_boxes,
    patch::{GROUPS, Patch, SLOTS, TRIANGLES, unpack},
};
use crate::{Bounds, Cloth, CollisionGroups, simd::*};

/// The least and the most thickness, as shares of the edge length. Any more, and neighbours touch.
const THICKNESS: [f32; 2] = [0.02, 0.35];
/// How far a particle may stray from its path, as a share of the edge length.
const LEEWAY: f32 = 0.2;
/// On a coarse mesh, the most that this may exceed the thickness, in metres.
const WIDEST_LEEWAY: f32 = 0.01;
/// Leeway widens after paths that fail within this many seconds, and otherwise narrows to this share.
const HASTY: f32 = 0.01;
const NARROWEST: f32 = 0.7;
/// A path's velocity goes up to this share of the way to the recent mean,
const SMOOTHING: f32 = 0.6;
/// which may put its first substep off by this share of the leeway.
const NOISE: f32 = 0.3;
/// Ending a round this share of the thickness from where it was expected, cloth may have met more.
const JOLT: f32 = 0.4;
/// The longest that a path holds, in seconds. One that stands still is renewed for nothing.
const LONGEST_LIFE: f32 = 0.05;
/// Contacts are measured again after a movement of this share of the thickness.
pub(super) const STIR: f32 = 0.1;
/// A patch that is down to this share of its area has no contacts, since all of it would touch.
const CRUSHED: f32 = 0.1;
/// Connected cloth whose normals are all within these radians of one axis is far from touching itself
/// (Volino and Magnenat-Thalmann 1994).
const SMOOTH: f32 = 1.15;

/// What a cloth's contacts depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Settings {
    pub margin: f32,
    pub friction: f32,
    pub layer: i32,
    pub self_collision: bool,
    pub groups: CollisionGroups,
    pub restarts: u32,
}

impl Settings {
    pub fn of(cloth: &Cloth) -> Self {
        Self {
            margin: cloth.margin(),
            friction: cloth.fabric().friction,
            layer: cloth.options().layer,
            self_collision: cloth.options().self_collision,
            groups: cloth.options().groups,
            restarts: cloth.restarts,
        }
    }
}

/// What has happened to a patch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Status {
    /// Its paths are new, and have yet to be searched along.
    pub strayed: bool,
    /// Its contacts need to be measured again.
    pub stirred: bool,
    /// It has moved since it was last checked for crossings.
    pub moved: bool,
    /// It is likely to cross something.
    pub suspect: bool,
    /// For this many seconds more, its overlaps are not from load, so they must not spring back.
    pub easing: f32,
}

#[derive(Debug)]
pub(super) struct Track {
    /// Where the paths start, and their velocities.
    start: [Columns; 2],
    velocity: [Columns; 2],
    /// The start and the end of the substep that its contacts were last measured for.
    measured: [Columns; 2],
    seen: [Columns; 2],
    /// Whether it moved so far in it that they cannot serve for another.
    hurried: bool,
    /// How long the paths have been followed, and how long they hold.
    pub age: f32,
    life: f32,
    pub still: bool,
    bounds: Moving<Bounds>,
    /// An axis, and the widest angle from it to a normal.
    cone: (Vec3, f32),
    pub thickness: f32,
    leeway: f32,
    widest_leeway: f32,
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
    pub features: [Moving<Boxes>; GROUPS],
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
            start: Default::default(),
            velocity: Default::default(),
            measured: Default::default(),
            seen: Default::default(),
            hurried: true,
            age: 0.0,
            life: 0.0,
            still: false,
            bounds: Moving::EMPTY,
            cone: (Vec3::ZERO, PI),
            thickness,
            leeway: 0.0,
            widest_leeway: (LEEWAY * patch.spacing).min(thickness + WIDEST_LEEWAY),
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
        0.5 * (thickness + self.leeway).max(0.25 * thickness + 2.0 * self.leeway)
    }

    /// How much longer the paths hold.
    #[inline(always)]
    pub fn remaining(&self) -> f32 {
        if self.still {
            self.life
        } else {
            self.life - self.age
        }
    }

    /// A box round the paths and their reach, from now on.
    #[inline(always)]
    pub fn bounds(&self) -> Moving<Bounds> {
        self.bounds.after(self.age)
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
        let ((axis, angle), (other_axis, other_angle)) = (self.cone, other.cone);
        let smooth = || {
            angle.max(other_angle) < SMOOTH
                && self.adjoins(other)
                && axis.angle_between(other_axis) + angle + other_angle < 2.0 * SMOOTH
        };
        self.settings.self_collision && !smooth()
    }

    /// The positions of its slots, out of the island's.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, particles: &[Vec4]) -> [Vectors<S>; 2] {
        let own = &particles[self.first as usize..];
        let [low, high] = &self.patch.slots;
        [low.gather(simd, own, 0).xyz, high.gather(simd, own, 0).xyz]
    }

    /// Where the paths are, `time` after they start.
    #[inline(always)]
    pub fn predict<S: Simd>(&self, simd: S, time: f32) -> [Vectors<S>; 2] {
        let (time, [low, high]) = (Floats::splat(simd, time), &self.velocity);
        [
            self.start[0].load(simd).add_scaled(low.load(simd), time),
            self.start[1].load(simd).add_scaled(high.load(simd), time),
        ]
    }

    /// Whether a particle has ended up away from both ends of the step that was measured for it, or
    /// well off its path.
    #[inline(always)]
    pub fn is_jolted<S: Simd>(&self, simd: S, h: f32, positions: &[Vec4]) -> bool {
        let now = self.gather(simd, positions);
        let mut furthest = Floats::splat(simd, 0.0);
        for (half, now) in now.into_iter().enumerate() {
            let from_start = (now - self.measured[half].load(simd)).length_squared();
            let from_end = (now - self.seen[half].load(simd)).length_squared();
            furthest = furthest.max(from_start.min(from_end));
        }
        furthest.simd_gt((JOLT * self.thickness).powi(2)).any_true()
            || differ(now, self.predict(simd, self.age + h), 1.2 * self.leeway)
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
        let strayed = differ(now, self.predict(simd, self.age + h), self.leeway);
        status.strayed = strayed || self.remaining() < 0.99 * h;
        let seen = [self.seen[0].load(simd), self.seen[1].load(simd)];
        status.stirred |=
            status.strayed || self.hurried || differ(now, seen, STIR * self.thickness);
        if !status.stirred {
            return;
        }
        let before = self.gather(simd, previous);
        self.measured = [Columns::of(before[0]), Columns::of(before[1])];
        status.moved = true;
        self.seen = [Columns::of(now[0]), Columns::of(now[1])];
        self.hurried = differ(now, before, STIR * self.thickness);
        if status.strayed {
            // Only a particle that was placed can be off its path before it has moved.
            status.suspect |= differ(before, self.predict(simd, self.age), 4.0 * self.leeway);
            let life = if strayed { self.age } else { 2.0 * self.life };
            // Wide leeway saves searches where they are frequent. Narrow leeway saves candidates.
            let change = if strayed && self.age < HASTY {
                1.4
            } else {
                0.7
            };
            self.leeway =
                (self.leeway * change).clamp(NARROWEST * self.widest_leeway, self.widest_leeway);
            self.lay_paths(
                simd,
                h,
                before,
                now,
                life.max(2.0 * h).min(LONGEST_LIFE.max(h)),
            );
        }
    }

    #[inline(always)]
    fn lay_paths<S: Simd>(
        &mut self,
        simd: S,
        h: f32,
        before: [Vectors<S>; 2],
        now: [Vectors<S>; 2],
        life: f32,
    ) {
        // One substep's velocity is noisy where cloth rubs or shivers. The mean since the last paths
        // were laid is not.
        let (step, per_step) = (Floats::splat(simd, h), Floats::splat(simd, 1.0 / h));
        let per_age = Floats::splat(simd, 1.0 / (self.age + h));
        let (zero, mut velocities) = (Vectors::splat(simd, Vec3::ZERO), now);
        for (half, velocity) in velocities.iter_mut().enumerate() {
            let latest = (now[half] - before[half]) * per_step;
            let change = (now[half] - self.start[half].load(simd)) * per_age - latest;
            let error = change.length() * step;
            *velocity = latest.add_scaled(
                change,
                (error.recip() * (NOISE * self.leeway)).min(SMOOTHING),
            );
        }
        self.still = !differ(
            velocities,
            [zero; 2],
            2.0 * self.leeway / LONGEST_LIFE.max(4.0 * h),
        );
        self.life = if self.still {
            LONGEST_LIFE.max(h)
        } else {
            life
        };
        (self.age, self.has_features) = (0.0, false);
        for half in 0..2 {
            self.start[half] = Columns::of(before[half]);
            self.velocity[half] = Columns::of(if self.still { zero } else { velocities[half] });
        }
        let after = self.predict(simd, self.life);
        let (start, end) = (bounds_of(before), bounds_of(after));
        self.bounds = Moving {
            start: start.grown(self.reach(Kind::VertexTriangle)),
            rate: Bounds {
                min: (end.min - start.min) / self.life,
                max: (end.max - start.max) / self.life,
            },
        };
        if self.measure_cone(simd, [blocks(before), blocks(after)]) < CRUSHED * self.patch.area {
            self.bounds = Moving::EMPTY;
        }
    }

    /// Finds the cone of the normals at both ends of the paths, and returns the area at the start.
    #[inline(always)]
    fn measure_cone<S: Simd>(&mut self, simd: S, ends: [[Block; 2]; 2]) -> f32 {
        let zero = Vectors::splat(simd, Vec3::ZERO);
        let (mut normals, mut sum, mut areas) = ([zero; 4], zero, zero.x);
        let mut used = [Mask::splat(simd, false); 2];
        for (half, group) in TRIANGLES.enumerate() {
            let codes = u32x16::load_array_ref(simd, &self.patch.groups[group].codes);
            let batch = unpack::<S, 3>(codes);
            used[half] = Mask::from_bitmask(simd, self.patch.used[group].into());
            for (end, points) in ends.iter().enumerate() {
                let a = batch.gather(simd, each(points), 0).xyz;
                let b = batch.gather(simd, each(points), 1).xyz;
                let c = batch.gather(simd, each(points), 2).xyz;
                let normal = (b - a).cross(c - a);
                let length = normal.length();
                normals[2 * end + half] = normal * length.recip();
                sum = sum + normals[2 * end + half];
                areas += if end == 0 { length } else { zero.x };
            }
        }
        let axis = Vec3::new(sum.x.reduce_sum(), sum.y.reduce_sum(), sum.z.reduce_sum());
        let axis = axis.normalize_or(Vec3::X);
        let mut least = Floats::splat(simd, if self.patch.notched { -1.0 } else { 1.0 });
        for (index, normal) in normals.into_iter().enumerate() {
            let cosine = normal.dot(Vectors::splat(simd, axis));
            least = used[index % 2].select(least.min(cosine), least);
        }
        self.cone = (axis, least.reduce_min().max(-1.0).acos());
        0.5 * areas.reduce_sum()
    }

    /// Brings `features` up to date. Smooth cloth that is near nothing never needs them.
    #[inline(always)]
    pub fn measure_features<S: Simd>(&mut self, simd: S) {
        if std::mem::replace(&mut self.has_features, true) {
            return;
        }
        let start = feature_boxes(simd, &self.patch, &blocks(self.predict(simd, 0.0)));
        let end = feature_boxes(simd, &self.patch, &blocks(self.predict(simd, self.life)));
        let scale = Floats::splat(simd, 1.0 / self.life);
        for ((moving, start), end) in self.features.iter_mut().zip(&start).zip(&end) {
            moving.start = *start;
            moving.rate.min = Columns::of((end.min.load(simd) - start.min.load(simd)) * scale);
            moving.rate.max = Columns::of((end.max.load(simd) - start.max.load(simd)) * scale);
        }
    }
}

#[inline(always)]
fn differ<S: Simd>([a, b]: [Vectors<S>; 2], [c, d]: [Vectors<S>; 2], distance: f32) -> bool {
    let furthest = (a - c).length_squared().max((b - d).length_squared());
    furthest.simd_gt(distance * distance).any_true()
}

#[inline(always)]
pub(super) fn bounds_of<S: Simd>([low, high]: [Vectors<S>; 2]) -> Bounds {
    Bounds {
        min: low.min(high).reduce_min(),
        max: low.max(high).reduce_max(),
    }
}

/// A patch's slots in the form that batches gather from.
#[inline(always)]
pub(super) fn blocks<S: Simd>(points: [Vectors<S>; 2]) -> [Block; 2] {
    let mut blocks = [Block::default(); 2];
    for (block, xyz) in blocks.iter_mut().zip(points) {
        block.store(Points { xyz, w: xyz.x });
    }
    blocks
}
