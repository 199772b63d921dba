//! Predicts a straight path for each particle of a patch.
//!
//! Searches look along these paths, so what they find holds until a particle strays from its own,
//! however fast the cloth travels.

use glam::Vec3;

use super::table::{Slots, Stored, differ};
use crate::simd::*;

/// Leeway widens after paths that fail within this many seconds, and otherwise narrows to this share.
const HASTY: f32 = 0.01;
const NARROWEST: f32 = 0.7;
/// A path's velocity goes up to this share of the way to the recent mean,
const SMOOTHING: f32 = 0.6;
/// which may put its first substep off by this share of the leeway.
const NOISE: f32 = 0.3;
/// The longest that a path holds, in seconds. One that stands still is renewed for nothing.
const LONGEST_LIFE: f32 = 0.05;

#[derive(Debug, Default)]
pub(super) struct Paths {
    start: Stored,
    velocity: Stored,
    /// How long they have been followed, and how long they hold.
    pub age: f32,
    pub life: f32,
    pub still: bool,
    /// How far a particle may stray from its own.
    pub leeway: f32,
    widest_leeway: f32,
}

impl Paths {
    /// Paths that have already run out.
    pub fn new(widest_leeway: f32) -> Self {
        Self {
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
        differ(
            points,
            self.at(simd, self.age + delay),
            leeways * self.leeway,
        )
    }

    /// Starts again along a substep's motion, because the paths have `failed` or else run out.
    #[inline(always)]
    pub fn renew<S: Simd>(&mut self, simd: S, h: f32, [before, now]: [Slots<S>; 2], failed: bool) {
        // Wide leeway saves searches where they are frequent. Narrow leeway saves candidates.
        let change = if failed && self.age < HASTY { 1.4 } else { 0.7 };
        self.leeway =
            (self.leeway * change).clamp(NARROWEST * self.widest_leeway, self.widest_leeway);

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
                (error.recip() * (NOISE * self.leeway)).min(SMOOTHING),
            );
        }
        let zero = [Vectors::splat(simd, Vec3::ZERO); 2];
        let crawl = 2.0 * self.leeway / LONGEST_LIFE.max(4.0 * h);
        self.still = !differ(velocities, zero, crawl);
        let life = match (self.still, failed) {
            (true, _) => LONGEST_LIFE,
            (false, true) => self.age,
            (false, false) => 2.0 * self.life,
        };
        self.life = life.max(2.0 * h).min(LONGEST_LIFE.max(h));
        self.age = 0.0;
        self.start = Stored::of(before);
        self.velocity = Stored::of(if self.still { zero } else { velocities });
    }
}
