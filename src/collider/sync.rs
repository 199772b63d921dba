//! Keeps the solver's colliders in step with their entities.

use bevy::{
    ecs::{
        entity::EntityHashMap, entity_disabling::Disabled, query::QueryData, system::SystemParam,
    },
    math::Affine3A,
    mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    prelude::*,
};
use tailor_solver::ColliderId;

use super::{
    Groups,
    geometry::{Geometry, Part, Scratch},
};
use crate::{
    BodyCollider, ClothBody, ClothCollider, ClothFault, ClothGroups, Cloths, ColliderShape,
    build::ModifiedMeshes,
    character::{Bodies, BodyKey, BodyMesh},
    error::Faults,
    gather::Jumped,
    mesh_data,
    placement::{Bone, IsInPlace, Transforms, has_moved},
    simulation::Frame,
};

/// The solver colliders of one component.
#[derive(Default)]
struct Set {
    parts: Vec<(Part, ColliderId)>,
    groups: ClothGroups,
    has_body: bool,
    /// Whether it was refused, and so is tried again when its entity changes.
    has_failed: bool,
    mesh: Option<AssetId<Mesh>>,
    /// Bevy tells of a changed mesh a frame late, so one that has changed once is read every frame.
    is_deforming: bool,
    body: BodyKey,
}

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

#[derive(SystemParam)]
pub(crate) struct Context<'w, 's> {
    transforms: Transforms<'w, 's>,
    frame: Res<'w, Frame>,
    jumped: Res<'w, Jumped>,
    cloths: ResMut<'w, Cloths>,
    scratch: Local<'s, Scratch>,
    faults: Faults<'w, 's>,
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

impl Set {
    /// Takes the mesh's new positions, and returns whether they differ. If more than those has been
    /// modified, the set `is_stale`.
    fn read_positions(&mut self, mesh: &Mesh, is_modified: bool, is_stale: &mut bool) -> bool {
        let now = mesh_data::positions(mesh).unwrap_or_default();
        let [
            (
                Part {
                    geometry:
                        Geometry::Triangles {
                            positions,
                            triangles,
                        },
                    ..
                },
                _,
            ),
        ] = &mut self.parts[..]
        else {
            *is_stale = is_modified;
            return false;
        };
        let indices = || {
            mesh.indices()
                .into_iter()
                .flat_map(|indices| indices.iter().map(|index| index as u32))
        };
        let is_list = mesh.primitive_topology() == bevy::mesh::PrimitiveTopology::TriangleList;
        *is_stale = now.len() != positions.len()
            || (is_list
                && indices().next().is_some()
                && !indices().eq(triangles.as_flattened().iter().copied()));
        let has_deformed = !*is_stale && now != positions;
        if has_deformed {
            positions.copy_from_slice(now);
        }
        has_deformed
    }

    fn clear(&mut self, cloths: &mut Cloths) {
        for (_, id) in self.parts.drain(..) {
            cloths.solver.remove_collider(id);
            cloths.collider_entities.remove(&id);
        }
    }
}

impl Context<'_, '_> {
    fn rebuild(
        &mut self,
        entity: Entity,
        set: &mut Set,
        parts: Result<Vec<(Bone, Geometry)>, ClothFault>,
        friction: Option<f32>,
    ) {
        set.clear(&mut self.cloths);
        let add = |(bone, geometry)| -> Result<(), ClothFault> {
            let (part, mut collider) =
                Part::new(bone, geometry, &self.transforms, &mut self.scratch)?;
            collider.set_friction(friction)?;
            collider.set_groups(set.groups.into());
            let id = self.cloths.solver.add_collider(collider);
            self.cloths.collider_entities.insert(id, entity);
            set.parts.push((part, id));
            Ok(())
        };
        let added = parts.and_then(|parts| parts.into_iter().try_for_each(add));
        set.has_failed = self.faults.check(entity, added).is_none();
    }

    fn follow(
        &mut self,
        entity: Entity,
        set: &mut Set,
        has_deformed: bool,
        groups: ClothGroups,
        body: Option<&ClothBody>,
    ) {
        let is_changed = std::mem::replace(&mut set.groups, groups) != groups;
        let is_changed = std::mem::replace(&mut set.has_body, body.is_some())
            || is_changed
            || body.is_some()
            || has_deformed;
        let has_jumped =
            !self.frame.is_running || (!self.jumped.is_empty() && self.jumped.contains(&entity));
        let mut moved = set
            .parts
            .iter_mut()
            .filter(|(part, _)| is_changed || part.has_moved(&self.transforms));
        let followed = moved.try_for_each(|(part, id)| -> Result<(), ClothFault> {
            let collider = &mut self.cloths.solver[*id];
            part.follow(collider, has_deformed, &self.transforms, &mut self.scratch)?;
            collider.set_groups(groups.into());
            collider.set_body(body.map(solver_body))?;
            if has_jumped {
                collider.arrive();
            }
            Ok(())
        });
        if self.faults.check(entity, followed).is_none() {
            set.clear(&mut self.cloths);
            set.has_failed = true;
        }
    }
}

fn solver_body(body: &ClothBody) -> tailor_solver::Body {
    tailor_solver::Body {
        inverse_mass: body.inverse_mass,
        inverse_inertia: body.inverse_inertia,
        center_of_mass: body.center_of_mass.as_dvec3(),
        linear_velocity: body.linear_velocity,
        angular_velocity: body.angular_velocity,
        acceleration: body.acceleration,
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
    removed: On<Remove, ClothCollider>,
    mut colliders: ResMut<Colliders>,
    mut cloths: ResMut<Cloths>,
) {
    forget(&mut colliders.shapes, removed.entity, &mut cloths);
}

pub(crate) fn remove_body_collider(
    removed: On<Remove, BodyCollider>,
    mut colliders: ResMut<Colliders>,
    mut cloths: ResMut<Cloths>,
) {
    forget(&mut colliders.bodies, removed.entity, &mut cloths);
}

pub(crate) fn remove_disabled_colliders(
    disabled: On<Add, Disabled>,
    mut colliders: ResMut<Colliders>,
    mut cloths: ResMut<Cloths>,
) {
    forget(&mut colliders.shapes, disabled.entity, &mut cloths);
    forget(&mut colliders.bodies, disabled.entity, &mut cloths);
}
