//! How cloth answers to its wearer's motion and to time.

use bevy::prelude::*;

/// How much of its wearer's motion the cloth feels, from 0 to 1. It is carried along with the rest,
/// which keeps a cape calm on a character that darts about faster than people can.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct ClothInertia {
    /// Of its travel.
    pub linear: f32,
    /// Of its turning.
    pub angular: f32,
}

impl Default for ClothInertia {
    fn default() -> Self {
        Self {
            linear: 1.0,
            angular: 1.0,
        }
    }
}

/// Nothing that wears cloth gains this much speed in a frame, in m/s.
const SUDDEN: f32 = 20.0;

/// What counts as a teleport, and what the cloth does on one. Without this component the defaults
/// apply.
///
/// A sudden jump of over a tenth of `distance`, at 20 m/s more than the wearer has lately had, carries
/// the cloth along too, but never resets it. For any other, trigger [`Teleported`](crate::Teleported).
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct ClothTeleports {
    /// A move of more than this in one frame, in metres. The default is 3.
    pub distance: f32,
    /// A turn of more than this in one frame, in radians. The default is 120°.
    pub angle: f32,
    /// Whether the cloth goes back to its start shape, rather than keeping its shape and motion.
    pub reset: bool,
}

impl ClothTeleports {
    pub(crate) fn covers(&self, from: tailor_solver::Pose, to: tailor_solver::Pose) -> bool {
        from.translation.distance(to.translation) > f64::from(self.distance)
            || from.rotation.angle_between(to.rotation) > self.angle
    }

    /// Whether going `distance` in `duration` is a jump for a wearer that has had this `speed`.
    pub(crate) fn is_sudden(&self, distance: f32, speed: f32, duration: f32) -> bool {
        duration > 0.0 && distance - speed * duration > (SUDDEN * duration).max(0.1 * self.distance)
    }
}

impl Default for ClothTeleports {
    fn default() -> Self {
        Self {
            distance: 3.0,
            angle: 120f32.to_radians(),
            reset: false,
        }
    }
}

/// Simulates this many seconds, up to 60, before the cloth is first drawn, so that it appears already
/// draped. The default is 2.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct ClothSettle(pub f32);

impl Default for ClothSettle {
    fn default() -> Self {
        Self(2.0)
    }
}

/// What is drawn: the mesh as animated at 0, the simulation at 1, or a mix.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct ClothBlend(pub f32);

impl Default for ClothBlend {
    fn default() -> Self {
        Self(1.0)
    }
}

/// How fast time passes for this cloth, up to 10. Below 0.01 it is paused, and moves with its wearer
/// as if starched. Cloths that touch or are sewn together run at the fastest of their scales.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct ClothTimeScale(pub f32);

impl ClothTimeScale {
    /// No time passes.
    pub const PAUSED: Self = Self(0.0);
}

impl Default for ClothTimeScale {
    fn default() -> Self {
        Self(1.0)
    }
}
