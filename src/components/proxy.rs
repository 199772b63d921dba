//! Simulating another mesh than the one drawn.

use bevy::prelude::*;

/// Simulates a proxy, which the drawn mesh follows, detail and thickness included.
///
/// Vertex indices and regions are still those of the drawn mesh. Changing this starts the cloth over.
/// Cloth with a proxy cannot be cut or torn.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub enum ClothProxy {
    /// Makes an even proxy of about 1,500 particles. A drawn mesh that is too coarse to show its
    /// folds is subdivided, with the new vertices appended.
    #[default]
    Automatic,
    /// Likewise, with edges of this length in metres.
    EdgeLength(f32),
    /// This mesh, in the same coordinates as the drawn one.
    Mesh(Handle<Mesh>),
}
