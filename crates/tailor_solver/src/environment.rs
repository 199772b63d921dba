//! Gravity and air.

use glam::Vec3;

use crate::ValueError;

/// The forces that act on all cloth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Environment {
    /// In m/s².
    pub gravity: Vec3,
    /// The air's velocity, in m/s.
    pub wind: Vec3,
    /// How much the wind varies from moment to moment and place to place, as a share of its speed.
    pub gusts: f32,
    /// In kg/m³. Zero turns off drag and wind.
    pub air_density: f32,
}

impl Default for Environment {
    fn default() -> Self {
        Self::EARTH
    }
}

impl Environment {
    /// Still air at sea level, with Y up.
    pub const EARTH: Self = Self {
        gravity: Vec3::new(0.0, -9.81, 0.0),
        wind: Vec3::ZERO,
        gusts: 0.0,
        air_density: 1.2,
    };

    pub(crate) fn check(&self) -> Result<(), ValueError> {
        ValueError::check("the strength of gravity", self.gravity.length(), 0.0..=1e9)?;
        ValueError::check("the wind's speed", self.wind.length(), 0.0..=1e9)?;
        ValueError::check("the gusts' strength", self.gusts, 0.0..=10.0)?;
        ValueError::check("the air's density", self.air_density, 0.0..=1e5)
    }
}
