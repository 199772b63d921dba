//! Starts cloths when their meshes are ready, starts them over when those change, and ends them.

mod admit;
mod cache;
pub(crate) mod rest;
mod source;
mod start;
mod subdivide;
mod vertices;

use std::sync::Arc;

pub(crate) use admit::admit;
use bevy::{ecs::entity_disabling::Disabled, platform::collections::HashSet, prelude::*};
pub(crate) use cache::{Recipe, RestCache};
pub(crate) use source::{ClothSource, release_meshes};
pub(crate) use start::start_cloths;
use tailor_solver::ClothMesh;

use crate::{Cloth, Cloths};

/// Rest data that comes with the entity's mesh, in place of what would be made from it.
#[derive(Component, Clone)]
pub(crate) struct Sewn {
    pub mesh: Arc<ClothMesh>,
    /// Vertices that stay near their animated place, and how near.
    pub held: Vec<(u32, f32)>,
}

/// The other primitives of this entity's glTF mesh. They are one cloth with it.
#[derive(Component)]
pub(crate) struct Primitives {
    pub entities: Vec<Entity>,
    pub meshes: Arc<[Handle<Mesh>]>,
}

/// This entity is among the [`Primitives`] of that one.
#[derive(Component)]
pub(crate) struct DrawnBy(pub Entity);

/// The meshes that were changed in the last frame.
#[derive(Resource, Default, Deref)]
pub(crate) struct ModifiedMeshes(HashSet<AssetId<Mesh>>);

impl ModifiedMeshes {
    fn spoil(&self, recipe: &Recipe) -> bool {
        !self.is_empty() && recipe.meshes().any(|mesh| self.contains(&mesh))
    }
}

pub(crate) fn note_modified_meshes(
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut modified: ResMut<ModifiedMeshes>,
    mut cache: ResMut<RestCache>,
) {
    modified.0.clear();
    for event in events.read() {
        if let AssetEvent::Modified { id } = event {
            modified.0.insert(*id);
        }
    }
    cache.prune(|recipe| modified.spoil(recipe));
}

/// Gives an entity that is no longer cloth its own mesh and skin back.
pub(crate) fn end_cloth(
    removed: On<Remove<(Cloth, Mesh3d)>>,
    mut cloths: ResMut<Cloths>,
    mut commands: Commands,
) {
    if cloths.remove(removed.entity).is_some() {
        commands
            .entity(removed.entity)
            .queue_silenced(source::show_source);
    }
}

/// It starts over when it is enabled again.
pub(crate) fn end_disabled_cloth(disabled: On<Add<Disabled>>, mut cloths: ResMut<Cloths>) {
    cloths.remove(disabled.entity);
}
