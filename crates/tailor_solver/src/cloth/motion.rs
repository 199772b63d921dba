//! How cloth follows its wearer: teleports, time scale, and motion that it is spared.

use glam::{DVec3, Vec3};

use super::Cloth;
use crate::{Pose, ValueError, simd::*};

/// The velocity of a rigid motion.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RigidVelocity {
    /// The point in the world that it turns about.
    pub center: DVec3,
    /// Of that point, in m/s.
    pub linear: Vec3,
    /// In rad/s.
    pub angular: Vec3,
}

impl RigidVelocity {
    pub(crate) fn at(&self, point: DVec3) -> Vec3 {
        self.linear + self.angular.cross((point - self.center).as_vec3())
    }
}

impl Cloth {
    /// Carries the cloth and its pins from one pose to another at once, keeping its shape and its
    /// motion as seen from the pose. Poses that are not finite are ignored.
    pub fn teleport(&mut self, from: Pose, to: Pose) {
        if !from.is_finite() || !to.is_finite() {
            return;
        }
        let turn = (to.rotation * from.rotation.inverse()).normalize();
        let carry = |point: DVec3| {
            to.translation + turn.as_dquat().normalize() * (point - from.translation)
        };
        self.origin = carry(self.origin);
        self.pins
            .iter_mut()
            .for_each(|pin| pin.target = carry(pin.target));
        for spared in &mut self.spared {
            *spared = RigidVelocity {
                center: carry(spared.center),
                linear: turn * spared.linear,
                angular: turn * spared.angular,
            };
        }
        for buffer in [&mut self.position, &mut self.velocity, &mut self.tension] {
            each_mut(buffer)
                .iter_mut()
                .for_each(|vector| *vector = (turn * vector.truncate()).extend(vector.w));
        }
        self.leashes.forget_targets();
        self.held_gravity = None;
        self.restarts = self.restarts.wrapping_add(1);
        self.measure();
        self.wake();
    }

    /// Spares the cloth a motion: it moves along with it, air and all, and feels only the rest of what
    /// its pins do. A velocity that is not finite is ignored.
    pub fn set_spared_motion(&mut self, motion: RigidVelocity) {
        if motion.at(self.origin).is_finite() {
            self.spared[0] = motion;
        }
    }

    /// How fast time passes for the cloth.
    pub fn time_scale(&self) -> f32 {
        self.time_scale
    }

    /// Slows, stops or speeds up the cloth's time. Cloths that touch or are sewn share the fastest.
    pub fn set_time_scale(&mut self, scale: f32) -> Result<(), ValueError> {
        ValueError::check("the time scale", scale, 0.0..=10.0)?;
        self.time_scale = scale;
        Ok(())
    }

    /// Adds `velocity` to the cloth at `center`, fading to nothing at `radius` metres from it.
    pub fn push(&mut self, center: DVec3, radius: f32, velocity: Vec3) {
        let center = (center - self.origin).as_vec3();
        self.add_velocity(|point| {
            velocity * (1.0 - point.distance_squared(center) / (radius * radius)).max(0.0)
        });
    }

    pub(super) fn follow_spared_motion(&mut self) {
        let [now, before] = self.spared;
        let (linear, angular) = (
            now.at(self.origin) - before.at(self.origin),
            now.angular - before.angular,
        );
        if linear != Vec3::ZERO || angular != Vec3::ZERO {
            self.add_velocity(|point| linear + angular.cross(point));
        }
        self.spared[1] = self.spared[0];
    }

    fn add_velocity(&mut self, change: impl Fn(Vec3) -> Vec3) {
        for (velocity, point) in each_mut(&mut self.velocity)
            .iter_mut()
            .zip(each(&self.position))
            .filter(|(_, point)| point.w > 0.0)
        {
            *velocity += change(point.truncate()).extend(0.0);
        }
        self.wake();
        let sound = self.measure();
        self.blow_up_unless(sound);
    }
}
