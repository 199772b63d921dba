//! Keeps two points of cloth apart along a fixed normal, with friction.

use glam::{Vec3A, Vec4};

/// The constraint `normal · Σ weight · position ≥ held`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Constraint {
    pub particles: [u32; 4],
    /// They sum to zero.
    pub weights: [f32; 4],
    pub normal: Vec3A,
    /// The sideways offset that friction holds on to.
    pub anchor: Vec3A,
    pub thickness: f32,
    /// Less than `thickness` while an overlap is being eased.
    pub held: f32,
    pub friction: f32,
    /// The patches that it is between.
    pub tracks: [u32; 2],
}

impl Constraint {
    #[inline(always)]
    pub fn corners(&self, points: &[Vec4]) -> [Vec4; 4] {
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
    pub fn shares(&self, [a, b, c, d]: [Vec4; 4]) -> Vec4 {
        let weights = Vec4::from_array(self.weights);
        let shares = weights * Vec4::new(a.w, b.w, c.w, d.w);
        // Beside pins, a corner with little weight would otherwise be levered far away.
        shares / (shares.abs().dot(weights.abs().max(Vec4::splat(0.1))) + 1e-20)
    }

    /// Holds no more than the distance that the substep began with, plus `give`.
    pub fn hold(&mut self, give: f32, previous: &[Vec4]) {
        let offset = self.offset(previous);
        let distance = offset.dot(self.normal);
        self.held = self.thickness.min(distance + give);
        self.anchor = offset - self.normal * distance;
    }

    /// Pushes the points apart, and returns by how much.
    #[inline(always)]
    pub fn solve(&mut self, positions: &mut [Vec4]) -> f32 {
        let corners = self.corners(positions);
        let offset = self.weighted(corners);
        let distance = offset.dot(self.normal);
        let (sideways, push) = (offset - self.normal * distance, self.held - distance);
        if push <= 0.0 {
            self.anchor = sideways;
            return 0.0;
        }
        // Coulomb's law on displacements. Slip counts from the anchor, so errors do not add up to creep.
        let (mut slip, grip) = (sideways - self.anchor, self.friction * push);
        if slip.length_squared() > grip * grip {
            slip *= grip / slip.length();
            self.anchor = sideways - slip;
        }
        let change = (self.normal * push - slip).extend(0.0);
        let shares = self.shares(corners);
        for corner in 0..4 {
            positions[self.particles[corner] as usize] = corners[corner] + change * shares[corner];
        }
        push
    }
}
