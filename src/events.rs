//! Events for observers.

use bevy::prelude::*;

/// The cloth has started, or started over with a new mesh. [`Cloths`](crate::Cloths) now has it.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct ClothReady {
    /// The cloth.
    pub entity: Entity,
}

/// The cloth was given a value that is not finite or a speed over 1,000 m/s, and has been reset.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct ClothBlewUp {
    /// The cloth.
    pub entity: Entity,
}

/// The cloth has torn or been cut.
#[derive(EntityEvent, Clone, Debug)]
pub struct ClothTorn {
    /// The cloth.
    pub entity: Entity,
    /// The vertices that were appended to its mesh, on one side of the tear.
    pub vertices: std::ops::Range<u32>,
}

/// Trigger this on an entity that you have moved in a jump, however short. Cloth and colliders on it
/// or under it arrive at once, without feeling the motion.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Teleported {
    /// The character, or whatever else was moved.
    pub entity: Entity,
}
