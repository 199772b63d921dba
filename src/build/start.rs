//! Finds the cloths that need new rest data, and asks for it.

use bevy::{
    asset::LoadState,
    ecs::{query::QueryData, system::SystemParam},
    mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    prelude::*,
};

use super::{
    ClothSource, DrawnBy, ModifiedMeshes, Primitives, Recipe, RestCache, Sewn, rest::RestInput,
};
use crate::{
    Cloth, ClothFault, ClothProxy, Cloths, SkinFromBody,
    cloths::Live,
    error::Faults,
    mesh_data,
    placement::{Bone, IsInPlace, Placement, Transforms, stretches_agree},
};

/// A cloth is built again when its scale or its morph weights have changed its size by this share.
const SIZE_TOLERANCE: f32 = 0.01;

#[derive(QueryData)]
pub(crate) struct Candidate {
    entity: Entity,
    cloth: &'static Cloth,
    mesh: &'static Mesh3d,
    skin: Option<&'static SkinnedMesh>,
    source: Option<&'static ClothSource>,
    primitives: Option<&'static Primitives>,
    proxy: Option<&'static ClothProxy>,
    sewn: Option<&'static Sewn>,
    takes_skin: Has<SkinFromBody>,
}

impl CandidateItem<'_, '_> {
    /// `None` unless the entity shows a cloth's copy of its mesh.
    fn source(&self) -> Option<&ClothSource> {
        self.source.filter(|source| source.is_behind(self.mesh))
    }

    fn skin(&self) -> Option<&SkinnedMesh> {
        self.source().map_or(self.skin, |it| it.skin.as_ref())
    }

    fn recipe(&self) -> Recipe {
        Recipe::new(
            self.source().map_or(self.mesh.id(), |it| it.mesh.id()),
            self.primitives,
            self.proxy,
            self.cloth.weld,
            self.skin().map_or(0, |skin| skin.joints.len()),
        )
    }
}

pub(crate) fn start_cloths(
    candidates: Query<Candidate, (IsInPlace, Without<DrawnBy>)>,
    modified: Res<ModifiedMeshes>,
    mut cloths: ResMut<Cloths>,
    mut builder: Builder,
    mut faults: Faults,
) {
    for candidate in &candidates {
        if candidate.takes_skin && candidate.skin().is_none() {
            continue;
        }
        let (entity, recipe) = (candidate.entity, candidate.recipe());
        let mut carries_on = false;
        if let Some(live) = cloths.live.get_mut(&entity) {
            live.is_stale |= live.recipe != recipe || modified.spoil(&recipe);
            carries_on = !live.is_stale;
            live.is_resizing = carries_on && !keeps_its_size(entity, live, &builder.transforms);
            if carries_on && !live.is_resizing {
                continue;
            }
        }
        match faults.check(entity, builder.build(&candidate, recipe)) {
            Some(Some(live)) => cloths.insert(entity, live, carries_on),
            // Cloth that is on show goes on until there is something to take its place.
            _ if candidate.source().is_some() => {}
            _ => _ = cloths.remove(entity),
        }
    }
}

fn keeps_its_size(entity: Entity, live: &Live, transforms: &Transforms) -> bool {
    let (rest, bone) = (&live.rest, live.bones[0]);
    let keeps_its_scale = || {
        let placement = bone.affine(transforms).and_then(Placement::of);
        placement.map_or(true, |placement| {
            stretches_agree(rest.stretch, placement.stretch, SIZE_TOLERANCE)
        })
    };
    (rest.morphs.is_empty()
        || rest.morphs.strain(transforms.morph_weights(entity)) < SIZE_TOLERANCE)
        && (!(bone.has_moved(transforms) || live.is_resizing) || keeps_its_scale())
}

#[derive(SystemParam)]
pub(crate) struct Builder<'w, 's> {
    transforms: Transforms<'w, 's>,
    meshes: Res<'w, Assets<Mesh>>,
    bindposes: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
    server: Res<'w, AssetServer>,
    cache: ResMut<'w, RestCache>,
}

impl Builder<'_, '_> {
    /// `None` while assets load, or rest data is being made in the background.
    fn build(
        &mut self,
        candidate: &CandidateItem,
        recipe: Recipe,
    ) -> Result<Option<Live>, ClothFault> {
        let bones = match candidate.skin() {
            Some(skin) => mesh_data::bones(skin, &self.bindposes),
            None => Some(vec![Bone::of(candidate.entity)]),
        };
        let Some(bones) = bones else { return Ok(None) };
        let first = (bones.first())
            .ok_or_else(|| ClothFault::Unreadable("is skinned, but has no joints".into()))?;
        let stretch = Placement::of(first.affine(&self.transforms)?)?.stretch;
        let morph_weights = self.transforms.morph_weights(candidate.entity);
        let input = || {
            let primitives = recipe.primitives().map(|id| self.meshes.get(id).cloned());
            Some(RestInput {
                proxy: recipe.proxy(&self.meshes)?,
                primitives: primitives.collect::<Option<_>>()?,
                morph_weights: morph_weights.to_vec(),
                sewn: candidate.sewn.cloned(),
                stretch,
                weld: recipe.weld,
                joint_count: candidate.skin().map_or(0, |_| bones.len()),
            })
        };
        let Some(rest) = self.cache.get(&recipe, stretch, morph_weights, input) else {
            let mut states = recipe.meshes().map(|id| self.server.load_state(id));
            return match states.find(LoadState::is_failed) {
                Some(LoadState::Failed(error)) => {
                    Err(ClothFault::Unreadable(format!("did not load: {error}")))
                }
                _ => Ok(None),
            };
        };
        let rest = rest?;
        if let flat @ 1.. = rest.simulated.flat_triangle_count() {
            let entity = candidate.entity;
            debug!("entity {entity}: {flat} triangles have no area, and are not simulated");
        }
        Ok(Some(Live::new(recipe, rest, bones)))
    }
}
