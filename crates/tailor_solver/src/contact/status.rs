//! What a patch's contacts depend on, and what has happened to it.

use crate::{Cloth, CollisionGroups};

/// What a cloth's contacts depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Settings {
    pub margin: f32,
    pub friction: f32,
    pub layer: i32,
    pub self_collision: bool,
    pub groups: CollisionGroups,
    pub restarts: u32,
}

impl Settings {
    pub fn of(cloth: &Cloth) -> Self {
        Self {
            margin: cloth.margin(),
            friction: cloth.fabric().friction,
            layer: cloth.options().layer,
            self_collision: cloth.options().self_collision,
            groups: cloth.options().groups,
            restarts: cloth.restarts,
        }
    }
}

/// What has happened to a patch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Status {
    /// Its paths are new, and have yet to be searched along.
    pub strayed: bool,
    /// How much longer its paths are likely to hold, in seconds.
    pub outlook: f32,
    /// The time by which its paths' age is behind.
    pub lag: f32,
    /// In this round, a particle near its own has left free flight.
    pub nudged: bool,
    /// The last round has moved it so far that it may have met more.
    pub jolted: bool,
    /// Its motion in this round has been noted.
    pub followed: bool,
    /// It has candidates.
    pub engaged: bool,
    /// Its contacts need to be measured again.
    pub stirred: bool,
    /// It has moved since it was last checked for crossings.
    pub moved: bool,
    /// It is likely to cross something.
    pub suspect: bool,
    /// For this many seconds more, its overlaps are not from load, so they must not spring back.
    pub easing: f32,
}
