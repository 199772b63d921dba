//! Predicts a straight path for each particle of a patch.
//!
//! Searches look along these paths, so what they find holds until a particle strays from its own,
//! however fast the cloth travels.

use glam::Vec3;

use crate::{
    patch::{Slots, StoredSlots, furthest_squared},
    simd::*,
};

/// Paths that stand still need only this share of the leeway, which saves candidates.
const NARROWED: f32 = 0.7;
/// Where cloth rubs, a path's velocity goes up to this share of the way to the recent mean,
const SMOOTHING: f32 = 0.75;
/// which may put its first substep off by this share of the leeway.
const NOISE: f32 = 0.3;
/// The longest that a path holds, in seconds. One that stands still is renewed for nothing.
const LONGEST_LIFE: f32 = 0.04;

#[derive(Debug, Default)]
pub(super) struct Paths {
    start: StoredSlots,
    velocity: StoredSlots,
    /// How long they have been followed, and how long they hold.
    pub age: f32,
    pub life: f32,
    pub still: bool,
    /// How far a particle may stray from its own.
    pub leeway: f32,
    widest_leeway: f32,
    /// At their last two ages that were watched, the age and how far off a particle was.
    watched: [[f32; 2]; 2],
}

impl Paths {
    /// Paths that have already run out.
    pub fn new(widest_leeway: f32) -> Self {
        Self {
            leeway: widest_leeway,
            widest_leeway,
            ..Self::default()
        }
    }

    /// How much longer they hold.
    #[inline(always)]
    pub fn remaining(&self) -> f32 {
        if self.still {
            self.life
        } else {
            self.life - self.age
        }
    }

    /// Where they are, `time` after they start.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, time: f32) -> Slots<S> {
        let (start, velocity) = (self.start.load(simd), self.velocity.load(simd));
        let time = Floats::splat(simd, time);
        [
            start[0].add_scaled(velocity[0], time),
            start[1].add_scaled(velocity[1], time),
        ]
    }

    /// Whether any of `points` is further from its path in `delay` seconds than this many `leeways`.
    #[inline(always)]
    pub fn miss<S: Simd>(&self, simd: S, points: Slots<S>, delay: f32, leeways: f32) -> bool {
        let furthest = furthest_squared(points, self.at(simd, self.age + delay));
        furthest.simd_gt((leeways * self.leeway).powi(2)).any_true()
    }

    /// Takes note of where a substep of length `h` ends. Returns how many leeways the furthest of
    /// the `points` is off, and how long the paths are likely to hold from the start of that substep.
    #[inline(always)]
    pub fn watch<S: Simd>(&mut self, simd: S, h: f32, points: Slots<S>) -> [f32; 2] {
        let off = furthest_squared(points, self.at(simd, self.age + h))
            .reduce_max()
            .sqrt();
        if self.watched[1][0] < self.age + 0.5 * h {
            self.watched[0] = self.watched[1];
        }
        self.watched[1] = [self.age + h, off];
        let [then, earlier] = self.watched[0];
        let to_fail = h + (self.age + h - then) * (self.leeway - off) / (off - earlier).max(1e-9);
        let to_expire = if self.still {
            f32::INFINITY
        } else {
            self.remaining()
        };
        [off / self.leeway, to_fail.min(to_expire)]
    }

    /// Starts again along a substep's motion, because the paths have `failed` or else run out.
    #[inline(always)]
    pub fn renew<S: Simd>(
        &mut self,
        simd: S,
        h: f32,
        [before, now]: [Slots<S>; 2],
        failed: bool,
        rubs: bool,
    ) {
        // One substep's velocity is noisy where cloth rubs or shivers. The mean since the last paths
        // were laid is not.
        let (step, per_step) = (Floats::splat(simd, h), Floats::splat(simd, 1.0 / h));
        let per_age = Floats::splat(simd, 1.0 / (self.age + h));
        let (start, mut velocities) = (self.start.load(simd), now);
        for (half, velocity) in velocities.iter_mut().enumerate() {
            let latest = (now[half] - before[half]) * per_step;
            let change = (now[half] - start[half]) * per_age - latest;
            let error = change.length() * step;
            *velocity = latest.add_scaled(
                change,
                (error.recip() * (NOISE * self.leeway)).min(if rubs { SMOOTHING } else { 0.0 }),
            );
        }
        let zero = [Vectors::splat(simd, Vec3::ZERO); 2];
        let crawl = 2.0 * NARROWED * self.widest_leeway / LONGEST_LIFE.max(4.0 * h);
        self.still = !furthest_squared(velocities, zero)
            .simd_gt(crawl * crawl)
            .any_true();
        self.leeway = self.widest_leeway * if self.still { NARROWED } else { 1.0 };
        let life = match (self.still, failed) {
            (true, _) => LONGEST_LIFE,
            (false, true) => 1.4 * self.age,
            (false, false) => 2.0 * self.life,
        };
        self.life = life.max(2.0 * h).min(LONGEST_LIFE.max(h));
        (self.age, self.watched) = Default::default();
        self.start = StoredSlots::of(before);
        self.velocity = StoredSlots::of(if self.still { zero } else { velocities });
    }
}
