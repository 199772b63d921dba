//! The load on a cloth's pins.

use glam::Vec3;

use super::{Cloth, Plan};
use crate::{particles::Particles, simd::*};

impl Cloth {
    /// The total force of the cloth on its pins and leashes as the last frame ended, in newtons.
    pub fn pin_force(&self) -> Vec3 {
        self.pin_force
    }

    /// The velocity of one of its pins, if it has any.
    pub(crate) fn pin_velocity(&self) -> Option<Vec3> {
        Some(self.pins.first()?.velocity)
    }

    /// To be called in a substep of length `h`, once only the cloth's own constraints have acted.
    /// They cancel between free particles, so any momentum that they leave came from the pins.
    pub(crate) fn measure_pin_force(&mut self, plan: &Plan, h: f32, particles: &Particles) {
        let paths = particles.previous[plan.blocks.clone()]
            .iter()
            .zip(&particles.position[plan.blocks.clone()]);
        self.pin_force = kernel!(simd => {
            let (mut sum, zero) = (Vectors::splat(simd, Vec3::ZERO), Floats::splat(simd, 0.0));
            for ((start, end), velocity) in paths.zip(&particles.velocity[plan.blocks.clone()]) {
                let (end, free) = (end.load(simd), start.load(simd).xyz.add_scaled(velocity.load(simd).xyz, zero + h));
                sum = sum.add_scaled(free - end.xyz, end.w.simd_gt(0.0).select((zero + 1.0) / end.w, zero));
            }
            Vec3::new(sum.x.reduce_sum(), sum.y.reduce_sum(), sum.z.reduce_sum()) / (h * h)
        });
    }
}
