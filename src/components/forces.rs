//! Wind and pressure.

use bevy::prelude::*;

/// The wind everywhere. The default is still air.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Resource, Default, Clone, PartialEq)]
pub struct Wind {
    /// In m/s. A light breeze is 2, and a flag flies at 6.
    pub velocity: Vec3,
    /// How much it varies from moment to moment and place to place, as a share of its speed.
    pub gusts: f32,
}

impl Wind {
    /// A wind that never varies.
    pub const fn steady(velocity: Vec3) -> Self {
        Self {
            velocity,
            gusts: 0.0,
        }
    }

    /// A wind that varies as it does outdoors.
    pub const fn gusty(velocity: Vec3) -> Self {
        Self {
            velocity,
            gusts: 0.5,
        }
    }
}

/// A ball of moving air round the entity, added to the [`Wind`]: a fan, a draught or a blast. It has
/// full strength in its inner half, and fades to nothing at its surface.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
#[require(Transform)]
pub struct WindZone {
    /// In metres, before the entity's scale.
    pub radius: f32,
    /// In m/s, turned with the entity.
    pub velocity: Vec3,
    /// A speed away from the centre, in m/s. Negative draws in.
    pub outward: f32,
}

impl Default for WindZone {
    fn default() -> Self {
        Self {
            radius: 1.0,
            velocity: Vec3::NEG_Z * 4.0,
            outward: 0.0,
        }
    }
}

/// How strongly the air acts on one cloth, as factors on the forces on a flat plate.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct Aerodynamics {
    /// Along the flow.
    pub drag: f32,
    /// Across the flow. This is what makes flags flutter and sheets glide.
    pub lift: f32,
}

impl Default for Aerodynamics {
    fn default() -> Self {
        Self {
            drag: 1.0,
            lift: 1.0,
        }
    }
}

/// Inflates closed cloth, such as a cushion: the pressure on the back of its faces, in Pa. The
/// default, 30, makes light fabric plump.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct ClothPressure(pub f32);

impl Default for ClothPressure {
    fn default() -> Self {
        Self(30.0)
    }
}
