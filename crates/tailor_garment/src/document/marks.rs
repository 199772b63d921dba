//! What is put on a piece: pins and dabs.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A place on a piece.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Spot {
    /// On a panel: the vertex nearest to these coordinates, however it is meshed.
    Flat(Vec2),
    /// On a mesh piece.
    Vertex(u32),
}

/// Cloth that is held where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// Its middle.
    pub at: Spot,
    /// It also holds the vertices within this distance, measured on the piece at rest.
    #[serde(default)]
    pub radius: f32,
    /// What it follows.
    pub to: Anchor,
    /// How far the cloth may stray.
    #[serde(default)]
    pub slack: f32,
}

/// What a pin follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Anchor {
    /// It stays where the piece was placed, even while the rest is sewn.
    World,
    /// It stays where sewing brings it, and moves with the wearer.
    Body,
}

/// A painted change of rest lengths, for puckers and smocking.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dab {
    /// Its middle.
    pub at: Spot,
    /// It fades out to this distance.
    pub radius: f32,
    /// What lengths are multiplied by at the middle.
    pub scale: f32,
}
