//! A contact plane that outlasts a substep.

use glam::Vec3;

use crate::boxes::FAR;

/// A plane in a collider's frame that moves with the surface it was taken from. Times are fractions
/// of the frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plane {
    pub normal: Vec3,
    /// Its distance from the collider's origin, as the frame begins.
    pub offset: f32,
    /// How far the surface deforms in the whole frame.
    pub velocity: Vec3,
}

impl Plane {
    /// Everything is far in front of it.
    pub const NONE: Self = Self {
        normal: Vec3::ZERO,
        offset: -FAR,
        velocity: Vec3::ZERO,
    };

    /// The plane that passes through `point` at `time`.
    #[inline(always)]
    pub fn new(normal: Vec3, point: Vec3, velocity: Vec3, time: f32) -> Self {
        Self {
            normal,
            offset: normal.dot(point - velocity * time),
            velocity,
        }
    }

    #[inline(always)]
    pub fn offset_at(&self, time: f32) -> f32 {
        self.offset + self.normal.dot(self.velocity) * time
    }

    #[inline(always)]
    pub fn height(&self, point: Vec3, time: f32) -> f32 {
        self.normal.dot(point) - self.offset_at(time)
    }
}
