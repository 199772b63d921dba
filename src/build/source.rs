//! Swaps an entity's mesh for the copy that cloth draws into, and back.

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    ecs::entity::MapEntities,
    mesh::skinning::SkinnedMesh,
    prelude::*,
};
use bevy_mesh::morph::MeshMorphWeights;

use super::DrawnBy;
use crate::{Cloths, motion_vectors::Trail};

/// What the entity showed before cloth took it over. It goes into scene files and clones, whose
/// [`Mesh3d`] would otherwise be lost or shared.
#[derive(Component, Reflect, Clone)]
#[component(map_entities)]
#[reflect(Component, Clone)]
pub(crate) struct ClothSource {
    pub mesh: Handle<Mesh>,
    /// The renderer must not apply these two a second time.
    pub skin: Option<SkinnedMesh>,
    pub morph: Option<MeshMorphWeights>,
    /// The copy. A scene file gives both this and the `Mesh3d` the default.
    #[reflect(ignore, clone)]
    drawn: AssetId<Mesh>,
}

impl MapEntities for ClothSource {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Some(skin) = &mut self.skin {
            Component::map_entities(skin, mapper);
        }
        if let Some(morph) = &mut self.morph {
            Component::map_entities(morph, mapper);
        }
    }
}

impl ClothSource {
    /// Whether `mesh` is still the copy that was put in its place.
    pub fn is_behind(&self, mesh: &Mesh3d) -> bool {
        self.drawn == mesh.id()
    }
}

pub(super) fn show_copy(drawn: Handle<Mesh>) -> impl EntityCommand {
    move |mut entity: EntityWorldMut| {
        give_back(&mut entity);
        let Some(Mesh3d(mesh)) = entity.get().cloned() else {
            return;
        };
        let source = ClothSource {
            mesh,
            skin: entity.take(),
            morph: entity.take(),
            drawn: drawn.id(),
        };
        entity
            .insert((Mesh3d(drawn), source, NoAutoAabb))
            .insert_if_new(Aabb::default());
    }
}

/// A mesh that the user has swapped in gets the skin and the morph weights too, if it can use them.
/// So this waits until it has loaded.
fn give_back(entity: &mut EntityWorldMut) {
    let Some(source) = entity.get::<ClothSource>().cloned() else {
        return;
    };
    let (mut is_skinned, mut is_morphed) = (true, true);
    match entity.get::<Mesh3d>() {
        Some(shown) if source.is_behind(shown) => _ = entity.insert(Mesh3d(source.mesh)),
        Some(shown) => {
            let Some(mesh) = entity.resource::<Assets<Mesh>>().get(shown) else {
                return;
            };
            is_skinned = mesh
                .try_contains_attribute(Mesh::ATTRIBUTE_JOINT_INDEX)
                .unwrap_or(true);
            is_morphed = mesh.try_has_morph_targets().unwrap_or(true);
        }
        None => {}
    }
    entity.remove::<(ClothSource, NoAutoAabb, Aabb)>();
    if entity.take::<Trail>().is_some() {
        entity.remove::<MeshMorphWeights>();
    }
    if let Some(skin) = source.skin.filter(|_| is_skinned) {
        entity.insert_if_new(skin);
    }
    if let Some(morph) = source.morph.filter(|_| is_morphed) {
        entity.insert_if_new(morph);
    }
}

pub(super) fn show_source(mut entity: EntityWorldMut) {
    give_back(&mut entity);
}

type Shown<'a> = (
    Entity,
    Option<&'a Mesh3d>,
    Option<&'a DrawnBy>,
    Has<SkinnedMesh>,
    Has<MeshMorphWeights>,
    Has<Trail>,
);

/// Lets go of entities that have been given another mesh or skin, and of copies that no cloth draws
/// into, as after cloning an entity or loading a scene.
pub(crate) fn release_meshes(
    taken_over: Query<Shown, With<ClothSource>>,
    mut cloths: ResMut<Cloths>,
    mut commands: Commands,
) {
    for (entity, mesh, drawn_by, has_skin, has_morph, has_trail) in &taken_over {
        let live = cloths.live.get(&drawn_by.map_or(entity, |cloth| cloth.0));
        let is_drawn = live
            .zip(mesh)
            .is_some_and(|(live, it)| live.is_drawn_as(it));
        if !is_drawn || has_skin || (has_morph && !has_trail) {
            cloths.remove(entity);
            commands.entity(entity).queue_silenced(show_source);
        }
    }
}
