//! What can be wrong with cloth, and how that is reported.

use bevy::{ecs::system::SystemParam, platform::collections::HashSet, prelude::*};
use tailor_solver::{ColliderError, MeshError, SkinError, StitchError, ValueError, VertexError};
use thiserror::Error;

use crate::ClothVertex;

/// Something that was skipped, and why. Each is sent and logged once, and all else keeps running.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct ClothError {
    /// The entity at fault. It is `None` for a resource.
    pub entity: Option<Entity>,
    /// What is wrong.
    pub fault: ClothFault,
}

/// The cause of a [`ClothError`].
#[derive(Clone, Debug, Error, PartialEq)]
#[non_exhaustive]
pub enum ClothFault {
    /// The mesh's triangles or positions cannot be used.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// The mesh asset cannot be read. The text says why.
    #[error("its mesh {0}")]
    Unreadable(String),
    /// The transform flattens the entity or is not finite.
    #[error("its transform has a scale of zero, or is not finite")]
    Transform,
    /// The mesh's joints or weights cannot be used.
    #[error(transparent)]
    Skin(#[from] SkinError),
    /// A number is out of range.
    #[error(transparent)]
    Value(#[from] ValueError),
    /// A vertex index names no particle.
    #[error(transparent)]
    Vertex(#[from] VertexError),
    /// A region holds no vertex.
    #[error("a region holds none of its vertices, which lie from {min} to {max}")]
    EmptyRegion {
        /// The lowest corner of the mesh.
        min: Vec3,
        /// The highest corner of the mesh.
        max: Vec3,
    },
    /// A pin's anchor or a skin's joint is gone.
    #[error("it is tied to {0}, which is gone or has no transform")]
    LostAnchor(Entity),
    /// An attach pair cannot be sewn.
    #[error("the attach pair ({}, {}) is skipped: {cause}", pair[0], pair[1])]
    Pair {
        /// The pair.
        pair: [ClothVertex; 2],
        /// Why not.
        cause: StitchError,
    },
    /// A collider cannot be used.
    #[error("its collider is skipped: {0}")]
    Collider(#[from] ColliderError),
    /// Nothing has the name asked for.
    #[error(
        "there is no {kind} named {name:?}; there are: {}{}",
        list(available),
        hint(kind)
    )]
    Missing {
        /// What was looked for: a node, a material, a joint or an attribute.
        kind: &'static str,
        /// The name asked for.
        name: String,
        /// The names that exist.
        available: Vec<String>,
    },
    /// Cloth with a [`ClothProxy`](crate::ClothProxy) was to be cut or torn.
    #[error("cloth with a proxy cannot be cut or torn")]
    CutProxy,
    /// A garment did not load, or does not fit its wearer well. The text says why.
    #[error("its garment is at fault: {0}")]
    Garment(String),
}

fn list(names: &[String]) -> String {
    match names {
        [] => "none".into(),
        _ => names.join(", "),
    }
}

fn hint(kind: &str) -> &str {
    match kind {
        "attribute" => {
            ". Bevy drops those that GltfPlugin::add_custom_vertex_attribute has not registered"
        }
        _ => "",
    }
}

impl ClothFault {
    pub(crate) fn missing(
        kind: &'static str,
        name: &str,
        available: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let mut available = Vec::from_iter(available.into_iter().map(Into::into));
        available.sort_unstable();
        available.dedup();
        Self::Missing {
            kind,
            name: name.into(),
            available,
        }
    }
}

/// Faults that have been reported, so that a system which meets one every frame tells of it once.
#[derive(Resource, Default)]
pub(crate) struct Reported(HashSet<(Option<Entity>, String)>);

/// A value that is wrong in a new way each frame must not fill the memory.
const MOST_REMEMBERED: usize = 100_000;

#[derive(SystemParam)]
pub(crate) struct Faults<'w, 's> {
    reported: ResMut<'w, Reported>,
    messages: MessageWriter<'w, ClothError>,
    names: Query<'w, 's, NameOrEntity>,
}

impl Faults<'_, '_> {
    pub fn report(&mut self, entity: impl Into<Option<Entity>>, fault: impl Into<ClothFault>) {
        let (entity, fault) = (entity.into(), fault.into());
        if self.reported.0.len() >= MOST_REMEMBERED {
            self.reported.0.clear();
        }
        if self.reported.0.insert((entity, fault.to_string())) {
            error!(
                "{}: {fault}",
                entity.map_or("cloth settings".into(), |entity| self.describe(entity))
            );
            self.messages.write(ClothError { entity, fault });
            if self.reported.0.len().is_power_of_two() {
                let exists = |entity| self.names.contains(entity);
                (self.reported.0).retain(|(entity, _)| entity.is_none_or(exists));
            }
        }
    }

    /// Reports a failure, and passes on a success.
    pub fn check<T>(
        &mut self,
        entity: impl Into<Option<Entity>>,
        result: Result<T, impl Into<ClothFault>>,
    ) -> Option<T> {
        result.map_err(|fault| self.report(entity, fault)).ok()
    }

    pub fn describe(&self, entity: Entity) -> String {
        match self.names.get(entity).ok().and_then(|named| named.name) {
            Some(name) => format!("\"{name}\" ({entity})"),
            None => format!("entity {entity}"),
        }
    }
}
