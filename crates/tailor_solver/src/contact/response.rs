//! Keeps two points of cloth apart along a fixed normal, with friction.

use glam::{Vec3A, Vec4};

/// How fast cloth that overlaps or crosses is moved apart, in m/s.
pub(super) const RECOVERY_SPEED: f32 = 0.5;

/// The constraint `normal · Σ weight · position ≥ thickness`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Constraint {
    pub particles: [u32; 4],
    /// They sum to zero.
    pub weights: [f32; 4],
    pub normal: Vec3A,
    /// The sideways offset that friction holds on to.
    pub anchor: Vec3A,
    pub thickness: f32,
    pub friction: f32,
    /// The patches that it is between.
    pub tracks: [u32; 2],
}

impl Constraint {
    #[inline(always)]
    fn corners(&self, points: &[Vec4]) -> [Vec4; 4] {
        let [a, b, c, d] = self.particles;
        [a, b, c, d].map(|particle| points[particle as usize])
    }

    #[inline(always)]
    fn weighted(&self, [a, b, c, d]: [Vec4; 4]) -> Vec3A {
        let [_, u, v, w] = self.weights;
        Vec3A::from_vec4((b - a) * u + (c - a) * v + (d - a) * w)
    }

    #[inline(always)]
    pub fn offset(&self, points: &[Vec4]) -> Vec3A {
        self.weighted(self.corners(points))
    }

    #[inline(always)]
    pub fn distance(&self, points: &[Vec4]) -> f32 {
        self.offset(points).dot(self.normal)
    }

    /// Midway between the two points.
    pub fn point(&self, points: &[Vec4]) -> Vec3A {
        let corners = self.corners(points).into_iter().zip(self.weights);
        let sum: Vec4 = corners.map(|(point, weight)| point * weight.abs()).sum();
        Vec3A::from_vec4(sum / 2.0)
    }

    /// How far each corner moves to change the offset by one.
    #[inline(always)]
    fn shares(&self, [a, b, c, d]: [Vec4; 4]) -> Vec4 {
        let weights = Vec4::from_array(self.weights);
        let shares = weights * Vec4::new(a.w, b.w, c.w, d.w);
        // Beside pins, a corner with little weight would otherwise be levered far away.
        shares / (shares.abs().dot(weights.abs().max(Vec4::splat(0.1))) + 1e-20)
    }

    #[inline(always)]
    fn shift(&self, points: &mut [Vec4], shares: Vec4, change: Vec3A) {
        let change = change.extend(0.0);
        for (particle, share) in self.particles.into_iter().zip(shares.to_array()) {
            points[particle as usize] += change * share;
        }
    }

    /// Pushes the points out to `thickness`, and returns by how much.
    #[inline(always)]
    pub fn solve(&mut self, thickness: f32, positions: &mut [Vec4]) -> f32 {
        let corners = self.corners(positions);
        let offset = self.weighted(corners);
        let distance = offset.dot(self.normal);
        let (sideways, push) = (offset - self.normal * distance, thickness - distance);
        if push <= 0.0 {
            self.anchor = sideways;
            return 0.0;
        }
        // Coulomb's law on displacements. Slip counts from the anchor, so errors do not add up to creep.
        let slip = sideways - self.anchor;
        let held = slip * (self.friction * push / (slip.length() + 1e-20)).min(1.0);
        self.anchor = sideways - held;
        self.shift(positions, self.shares(corners), self.normal * push - held);
        push
    }

    /// Eases an overlap from before the substep by moving both ends of the paths, which adds no
    /// velocity. Returns the distance that is now to be held.
    pub fn recover(&self, h: f32, previous: &mut [Vec4], positions: &mut [Vec4]) -> f32 {
        let distance = self.distance(previous);
        let step = (self.thickness - distance).clamp(0.0, RECOVERY_SPEED * h);
        let shares = self.shares(self.corners(positions));
        self.shift(previous, shares, self.normal * step);
        self.shift(positions, shares, self.normal * step);
        self.thickness.min(distance + step)
    }
}
