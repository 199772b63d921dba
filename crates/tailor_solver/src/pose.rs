//! Rigid placement in the world.

use glam::{DVec3, Quat, Vec3};

/// A position and rotation in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// In metres.
    pub translation: DVec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

impl Pose {
    /// At the origin, and not turned.
    pub const IDENTITY: Self = Self::at(DVec3::ZERO);

    /// At `translation`, and not turned.
    pub const fn at(translation: DVec3) -> Self {
        Self {
            translation,
            rotation: Quat::IDENTITY,
        }
    }

    /// The world position of a local point.
    pub fn transform(&self, point: Vec3) -> DVec3 {
        self.translation + (self.rotation * point).as_dvec3()
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.translation.as_vec3().is_finite() && self.rotation.is_finite()
    }

    pub(crate) fn lerp(&self, end: &Self, fraction: f32) -> Self {
        // Rounding must not move what stands still: friction would pass it on to the cloth.
        let turns = self.rotation != end.rotation;
        Self {
            translation: self.translation
                + (end.translation - self.translation) * f64::from(fraction),
            rotation: if turns {
                self.rotation.slerp(end.rotation, fraction)
            } else {
                self.rotation
            },
        }
    }
}
