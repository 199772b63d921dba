//! Keeps the solver's colliders in step with their entities.

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled, query::QueryData},
    math::Affine3A,
    mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    prelude::*,
};

use super::{
    Groups,
    geometry::Geometry,
    set::{Context, Set},
};
use crate::{
    BodyCollider, ClothBody, ClothCollider, ClothGroups, Cloths, ColliderShape,
    build::ModifiedMeshes,
    character::{Bodies, BodyMesh},
    mesh_data,
    placement::{Bone, IsInPlace, has_moved},
};

#[derive(Resource, Default)]
pub(crate) struct Colliders {
    shapes: EntityHashMap<Set>,
    bodies: EntityHashMap<Set>,
}

#[derive(QueryData)]
pub(crate) struct Shaped {
    entity: Entity,
    collider: Ref<'static, ClothCollider>,
    mesh: Option<&'static Mesh3d>,
    skin: Option<&'static SkinnedMesh>,
    groups: Groups,
    body: Option<&'static ClothBody>,
}

#[expect(clippy::too_many_arguments, reason = "a system's parameters")]
pub(crate) fn gather_colliders(
    shaped: Query<Shaped, IsInPlace>,
    characters: Query<(Entity, Ref<BodyCollider>, Option<&ClothGroups>), IsInPlace>,
    bodies: Bodies,
    meshes: Res<Assets<Mesh>>,
    bindposes: Res<Assets<SkinnedMeshInverseBindposes>>,
    modified: Res<ModifiedMeshes>,
    mut colliders: ResMut<Colliders>,
    mut context: Context,
) {
    for shaped in &shaped {
        let (entity, collider) = (shaped.entity, &shaped.collider);
        let uses_mesh = collider
            .parts
            .iter()
            .any(|(shape, _)| matches!(shape, ColliderShape::Mesh | ColliderShape::MeshHull));
        let id = shaped.mesh.filter(|_| uses_mesh).map(|mesh| mesh.id());
        let mesh = id.and_then(|id| meshes.get(id));
        let is_new = !colliders.shapes.contains_key(&entity);
        let is_modified = id.is_some_and(|id| modified.contains(&id));
        let set = colliders.shapes.entry(entity).or_default();
        let mut is_stale = is_new
            || collider.is_changed()
            || set.mesh != id
            || (set.has_failed && has_moved(entity, &context.transforms));
        set.is_deforming |= is_modified;
        let has_deformed = set.is_deforming
            && !is_stale
            && mesh.is_some_and(|mesh| set.read_positions(mesh, is_modified, &mut is_stale));
        if is_stale {
            let bones = shaped
                .skin
                .filter(|_| uses_mesh)
                .map(|skin| mesh_data::bones(skin, &bindposes));
            if id.is_some() && (mesh.is_none() || bones == Some(None)) {
                // It is loading. Forgetting the mesh has it looked at again in the next frame.
                set.mesh = None;
                continue;
            }
            let own = mesh.map(|mesh| BodyMesh {
                entity,
                mesh,
                bones: bones.as_ref().and_then(Option::as_deref),
                morph_weights: context.transforms.morph_weights(entity),
            });
            let part = |(shape, place): &(ColliderShape, Isometry3d)| {
                Ok((
                    Bone {
                        entity,
                        offset: Affine3A::from(*place),
                    },
                    Geometry::of(shape, own)?,
                ))
            };
            set.mesh = id;
            let parts = collider.parts.iter().map(part).collect();
            context.rebuild(entity, set, parts, collider.friction);
        }
        context.follow(entity, set, has_deformed, shaped.groups.get(), shaped.body);
    }

    for (entity, kind, groups) in &characters {
        let set = colliders.bodies.entry(entity).or_default();
        if bodies.refresh_key(entity, &mut set.body, (&meshes, &bindposes))
            || kind.is_changed()
            || (set.has_failed && has_moved(entity, &context.transforms))
        {
            let parts = bodies
                .read(entity, &set.body, (&meshes, &bindposes))
                .and_then(|body| match *kind {
                    _ if body.triangles.is_empty() => Ok(Vec::new()),
                    BodyCollider::Mesh => Ok(vec![(Bone::of(entity), Geometry::of_body(body)?)]),
                    BodyCollider::Capsules => Ok(body
                        .capsules()?
                        .map(|(bone, shape)| (bone, Geometry::Solid(shape)))
                        .collect()),
                });
            context.rebuild(entity, set, parts, None);
        }
        context.follow(
            entity,
            set,
            false,
            groups.copied().unwrap_or_default(),
            None,
        );
    }
}

pub(crate) fn return_impulses(
    mut bodies: Query<(Entity, &mut ClothBody)>,
    colliders: Res<Colliders>,
    mut cloths: ResMut<Cloths>,
) {
    for (entity, mut body) in &mut bodies {
        let parts = colliders
            .shapes
            .get(&entity)
            .into_iter()
            .flat_map(|set| &set.parts);
        let impulses = parts.map(|&(_, id)| cloths.solver[id].take_impulse());
        (body.impulse, body.angular_impulse) = impulses
            .fold(default(), |sum: (Vec3, Vec3), part| {
                (sum.0 + part.0, sum.1 + part.1)
            });
    }
}

fn forget(sets: &mut EntityHashMap<Set>, entity: Entity, cloths: &mut Cloths) {
    sets.remove(&entity).unwrap_or_default().clear(cloths);
}

pub(crate) fn remove_collider(
    removed: On<Remove<ClothCollider>>,
    mut colliders: ResMut<Colliders>,
    mut cloths: ResMut<Cloths>,
) {
    forget(&mut colliders.shapes, removed.entity, &mut cloths);
}

pub(crate) fn remove_body_collider(
    removed: On<Remove<BodyCollider>>,
    mut colliders: ResMut<Colliders>,
    mut cloths: ResMut<Cloths>,
) {
    forget(&mut colliders.bodies, removed.entity, &mut cloths);
}

pub(crate) fn remove_disabled_colliders(
    disabled: On<Add<Disabled>>,
    mut colliders: ResMut<Colliders>,
    mut cloths: ResMut<Cloths>,
) {
    forget(&mut colliders.shapes, disabled.entity, &mut cloths);
    forget(&mut colliders.bodies, disabled.entity, &mut cloths);
}
