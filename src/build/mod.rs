//! Starts cloths when their meshes are ready, starts them over when those change, and ends them.

mod admit;
mod cache;
pub(crate) mod rest;
mod subdivide;

use std::sync::Arc;

pub(crate) use admit::admit;
use bevy::{
    asset::LoadState,
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    ecs::query::QueryData,
    mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    platform::collections::HashSet,
    prelude::*,
};
pub(crate) use cache::{Recipe, RestCache};
use rest::RestInput;
use tailor_solver::ClothMesh;

use crate::{
    Cloth, ClothFault, ClothProxy, Cloths, SkinFromBody,
    cloths::{Live, Origin},
    error::Faults,
    mesh_data,
    placement::{Bone, Placement, Transforms, stretches_agree},
};

/// A cloth is built again when its scale has changed by this share.
const SCALE_TOLERANCE: f32 = 0.01;

/// Rest data that comes with the entity's mesh, in place of what would be made from it.
#[derive(Component, Clone)]
pub(crate) struct Sewn {
    pub mesh: Arc<ClothMesh>,
    /// Vertices that stay near their animated place, and how near.
    pub held: Vec<(u32, f32)>,
}

#[derive(QueryData)]
pub(crate) struct Candidate {
    entity: Entity,
    cloth: Ref<'static, Cloth>,
    mesh: Ref<'static, Mesh3d>,
    proxy: Option<&'static ClothProxy>,
    skin: Option<&'static SkinnedMesh>,
    sewn: Option<&'static Sewn>,
    takes_skin: Has<SkinFromBody>,
}

#[cfg(feature = "gltf")]
type IsInPlace = Without<crate::UnderJoint>;
#[cfg(not(feature = "gltf"))]
type IsInPlace = ();

/// The meshes that were changed in the last frame.
#[derive(Resource, Default, Deref)]
pub(crate) struct ModifiedMeshes(HashSet<AssetId<Mesh>>);

pub(crate) fn note_modified_meshes(
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut modified: ResMut<ModifiedMeshes>,
) {
    modified.0.clear();
    for event in events.read() {
        if let AssetEvent::Modified { id } = event {
            modified.0.insert(*id);
        }
    }
}

#[expect(clippy::too_many_arguments, reason = "a system's parameters")]
pub(crate) fn start_cloths(
    candidates: Query<Candidate, IsInPlace>,
    transforms: Transforms,
    meshes: Res<Assets<Mesh>>,
    bindposes: Res<Assets<SkinnedMeshInverseBindposes>>,
    server: Res<AssetServer>,
    modified: Res<ModifiedMeshes>,
    mut cache: ResMut<RestCache>,
    mut cloths: ResMut<Cloths>,
    mut faults: Faults,
) {
    let is_modified = |recipe: &Recipe| {
        !modified.is_empty() && recipe.meshes().any(|mesh| modified.contains(&mesh))
    };
    cache.prune(is_modified);
    for candidate in &candidates {
        let live = cloths.live.get_mut(&candidate.entity).filter(|live| {
            live.is_drawn_as(&candidate.mesh) || live.origin.mesh == candidate.mesh.0
        });
        let (mesh, skin) = match &live {
            Some(live) => (
                &live.origin.mesh,
                candidate.skin.or(live.origin.skin.as_ref()),
            ),
            None => (&candidate.mesh.0, candidate.skin),
        };
        if candidate.takes_skin && skin.is_none() {
            continue;
        }
        let recipe = Recipe::new(
            mesh.id(),
            candidate.proxy,
            candidate.cloth.weld,
            skin.map_or(0, |skin| skin.joints.len()),
        );
        let origin = || Origin {
            mesh: mesh.clone(),
            skin: skin.cloned(),
            recipe,
        };
        let (origin, is_current) = match &live {
            Some(live)
                if live.origin.recipe == recipe
                    && !live.origin_is_stale
                    && !is_modified(&recipe) =>
            {
                // The user may have put the source mesh back, which the cloth must not draw into.
                let is_back = live.drawn.is_some() && !live.is_drawn_as(&candidate.mesh);
                if !is_back
                    && (!live.bones[0].has_moved(&transforms) || scale_holds(live, &transforms))
                {
                    continue;
                }
                (origin(), !is_back)
            }
            _ => (origin(), false),
        };
        if let Some(live) = live {
            live.origin_is_stale = !is_current;
        }

        let bones = match &origin.skin {
            Some(skin) => mesh_data::bones(skin, &bindposes),
            None => Some(vec![Bone::of(candidate.entity)]),
        };
        let Some(bones) = bones else { continue };
        let first = bones.first().ok_or(ClothFault::Unreadable(
            "is skinned, but has no joints".into(),
        ));
        let placement = first
            .and_then(|bone| bone.affine(&transforms))
            .and_then(Placement::of);
        let Some(Placement { stretch, .. }) = faults.check(candidate.entity, placement) else {
            continue;
        };
        let input = || {
            Some(RestInput {
                proxy: recipe.proxy(&meshes)?,
                mesh: meshes.get(recipe.mesh)?.clone(),
                sewn: candidate.sewn.cloned(),
                stretch,
                weld: recipe.weld,
                joint_count: if origin.skin.is_some() {
                    bones.len()
                } else {
                    0
                },
            })
        };
        match cache.get(recipe, stretch, input) {
            Some(Ok(rest)) => {
                if rest.simulated.flat_triangle_count() > 0 && !is_current {
                    debug!(
                        "{}: {} triangles have no area, and are not simulated",
                        faults.describe(candidate.entity),
                        rest.simulated.flat_triangle_count()
                    );
                }
                cloths.insert(candidate.entity, Live::new(origin, rest, bones), is_current);
            }
            Some(Err(fault)) => {
                faults.report(candidate.entity, fault);
                cloths.remove_unless_drawn_as(candidate.entity, &candidate.mesh);
            }
            None => {
                if let Some(LoadState::Failed(error)) = recipe
                    .meshes()
                    .find_map(|mesh| server.get_load_state(mesh).filter(LoadState::is_failed))
                {
                    faults.report(
                        candidate.entity,
                        ClothFault::Unreadable(format!("did not load: {error}")),
                    );
                }
                cloths.remove_unless_drawn_as(candidate.entity, &candidate.mesh);
            }
        }
    }
}

fn scale_holds(live: &Live, transforms: &Transforms) -> bool {
    let placement = live.bones[0].affine(transforms).and_then(Placement::of);
    placement.map_or(true, |placement| {
        stretches_agree(live.rest.stretch, placement.stretch, SCALE_TOLERANCE)
    })
}

/// Gives an entity that is no longer cloth its own mesh and skin back.
pub(crate) fn end_cloth(
    removed: On<Remove, (Cloth, Mesh3d)>,
    mut cloths: ResMut<Cloths>,
    mut commands: Commands,
) {
    let Some(Live {
        origin,
        drawn: Some(drawn),
        ..
    }) = cloths.remove(removed.entity)
    else {
        return;
    };
    commands
        .entity(removed.entity)
        .queue_silenced(move |mut entity: EntityWorldMut| {
            entity.remove::<(NoAutoAabb, Aabb)>();
            if entity.get::<Mesh3d>().is_some_and(|mesh| mesh.0 == drawn) {
                entity.insert(Mesh3d(origin.mesh));
                if let Some(skin) = origin.skin {
                    entity.insert(skin);
                }
            }
        });
}
