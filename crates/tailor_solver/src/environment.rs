//! Gravity and air.

use glam::Vec3;

use crate::{ValueError, simd::*};

/// The forces that act on all cloth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Environment {
    /// In m/s².
    pub gravity: Vec3,
    /// The air's velocity, in m/s.
    pub wind: Vec3,
    /// In kg/m³. Zero turns off drag and wind.
    pub air_density: f32,
}

impl Default for Environment {
    fn default() -> Self {
        Self::EARTH
    }
}

/// Drag coefficient of a flat plate, face on.
const FACE_DRAG: f32 = 1.2;
/// Skin friction of both sides together, edge on.
const EDGE_DRAG: f32 = 0.04;
/// Below about this speed, in m/s, drag is linear, which is what lets cloth come to rest.
const CREEPING_SPEED: f32 = 0.3;

impl Environment {
    /// Still air at sea level, with Y up.
    pub const EARTH: Self = Self {
        gravity: Vec3::new(0.0, -9.81, 0.0),
        wind: Vec3::ZERO,
        air_density: 1.2,
    };

    pub(crate) fn check(&self) -> Result<(), ValueError> {
        ValueError::check("the strength of gravity", self.gravity.length(), 0.0..=1e9)?;
        ValueError::check("the wind's speed", self.wind.length(), 0.0..=1e9)?;
        ValueError::check("the air's density", self.air_density, 0.0..=1e5)
    }

    /// Writes the acceleration of each free particle for a step of `duration`.
    pub(crate) fn accelerate(
        &self,
        density: f32,
        duration: f32,
        velocities: &[Block],
        normals: &[Block],
        accelerations: &mut [Block],
    ) {
        let per_speed = 0.5 * self.air_density / density;
        kernel!(simd => {
            let zero = Floats::splat(simd, 0.0);
            for ((velocity, normal), out) in velocities.iter().zip(normals).zip(accelerations) {
                let velocity = velocity.load(simd);
                let mut total = Vectors::splat(simd, self.gravity);
                if self.air_density > 0.0 {
                    let normal = normal.load(simd).xyz;
                    let flow = Vectors::splat(simd, self.wind) - velocity.xyz;
                    let rate = (flow.length() + CREEPING_SPEED) * per_speed;
                    // Drag can at most match the air's velocity within the step.
                    let along = (rate * EDGE_DRAG).min(1.0 / duration);
                    let across = (rate * FACE_DRAG).min(1.0 / duration);
                    total = total.add_scaled(flow, along).add_scaled(normal, flow.dot(normal) * (across - along));
                }
                let xyz = Vectors::select(velocity.w.simd_gt(0.0), total, Vectors::splat(simd, Vec3::ZERO));
                out.store(Points { xyz, w: zero });
            }
        });
    }
}
