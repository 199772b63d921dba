//! Where a piece starts, before it is sewn.

use glam::{EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// Where a piece starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Placement {
    /// Where its origin is.
    pub translation: Vec3,
    /// Degrees about the fixed X, Y and Z axes, in that order.
    pub rotation: Vec3,
    /// Wraps it round an upright cylinder whose axis is this far behind its origin (towards −Z).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrap: Option<f32>,
}

impl Placement {
    /// Upright and flat, with its origin at `translation`.
    pub fn at(translation: Vec3) -> Self {
        Self {
            translation,
            ..Self::default()
        }
    }

    /// The rotation.
    pub fn quat(&self) -> Quat {
        let [x, y, z] = self.rotation.to_array().map(f32::to_radians);
        Quat::from_euler(EulerRot::ZYX, z, y, x)
    }

    /// Sets the rotation.
    pub fn set_quat(&mut self, rotation: Quat) {
        let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
        // To a thousandth of a degree, which keeps right angles right.
        self.rotation = (Vec3::new(x, y, z).map(f32::to_degrees) * 1e3).round() / 1e3 + 0.0;
    }

    /// Where a point of the piece is in the world.
    pub fn transform(&self, point: Vec3) -> Vec3 {
        self.transformer()(point)
    }

    /// The same, for many points.
    pub(crate) fn transformer(self) -> impl Fn(Vec3) -> Vec3 {
        let turn = self.quat();
        move |point| {
            let wrapped = self.wrap.map_or(point, |radius| {
                let (sine, cosine) = (point.x / radius).sin_cos();
                let reach = radius + point.z;
                Vec3::new(reach * sine, point.y, reach * cosine - radius)
            });
            turn * wrapped + self.translation
        }
    }
}
