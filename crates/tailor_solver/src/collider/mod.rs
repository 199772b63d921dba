//! Things that push cloth and are not pushed back.

mod nearby;
mod response;
mod shape;

use glam::{DVec3, Mat3, Vec3};
pub(crate) use nearby::{NearbyColliders, Substep};
pub use shape::Shape;

use crate::{Bounds, ColliderError, CollisionGroups, Pose, ValueError};

/// A shape that cloth cannot enter.
#[derive(Clone, Debug)]
pub struct Collider {
    shape: Shape,
    /// Where it is as the next step begins, and as it ends.
    start: Pose,
    end: Pose,
    friction: Option<f32>,
    groups: CollisionGroups,
}

impl Collider {
    /// A still collider.
    pub fn new(shape: Shape, pose: Pose) -> Result<Self, ColliderError> {
        let mut collider = Self {
            shape: Shape::Plane,
            start: pose,
            end: pose,
            friction: None,
            groups: CollisionGroups::ALL,
        };
        collider.set_shape(shape)?;
        collider.move_to(pose)?;
        Ok(collider)
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Where it is, or will be after the next step.
    pub fn pose(&self) -> Pose {
        self.end
    }

    /// Changes the shape. Cloth that is then inside is eased out.
    pub fn set_shape(&mut self, shape: Shape) -> Result<(), ColliderError> {
        shape.check()?;
        self.shape = shape;
        Ok(())
    }

    /// Has the collider travel to `pose` over the next step, pushing and dragging cloth on the way.
    pub fn move_to(&mut self, pose: Pose) -> Result<(), ColliderError> {
        if !pose.is_finite() {
            return Err(ColliderError::NotFinite);
        }
        self.end = pose;
        Ok(())
    }

    /// Completes its motion at once, without sweeping the cloth in between.
    pub fn arrive(&mut self) {
        self.start = self.end;
    }

    /// Sets a friction coefficient to use in place of each fabric's own.
    pub fn set_friction(&mut self, friction: Option<f32>) -> Result<(), ColliderError> {
        ValueError::check("its friction", friction.unwrap_or(0.0), 0.0..=100.0)?;
        self.friction = friction;
        Ok(())
    }

    /// Sets which cloths it meets.
    pub fn set_groups(&mut self, groups: CollisionGroups) {
        self.groups = groups;
    }

    /// Whether, during the next step, it can touch cloth that stays within `reach` of `origin`.
    pub(crate) fn may_touch(&self, groups: CollisionGroups, origin: DVec3, reach: Bounds) -> bool {
        let seen_from = |pose: &Pose| {
            let inverse = Mat3::from_quat(pose.rotation.inverse());
            let center = inverse * ((origin - pose.translation).as_vec3() + reach.center());
            let half = inverse.abs() * reach.size() / 2.0;
            Bounds {
                min: center - half,
                max: center + half,
            }
        };
        self.groups.meets(groups)
            && seen_from(&self.start)
                .union(seen_from(&self.end))
                .overlaps(self.shape.bounds())
    }

    /// Its motion between two fractions of the next step, seen from `origin`.
    pub(crate) fn sweep(&self, origin: DVec3, [from, to]: [f32; 2]) -> Sweep {
        let (from, to) = (
            self.start.lerp(&self.end, from),
            self.start.lerp(&self.end, to),
        );
        let rotation = Mat3::from_quat(from.rotation);
        Sweep {
            center: (from.translation - origin).as_vec3(),
            rotation,
            travel: (to.translation - from.translation).as_vec3(),
            turn: Mat3::from_quat(to.rotation) - rotation,
        }
    }
}

/// A collider's motion through one substep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    /// Its placement as the substep begins.
    pub center: Vec3,
    pub rotation: Mat3,
    /// A local point `p` moves by `travel + turn * p`.
    pub travel: Vec3,
    pub turn: Mat3,
}
