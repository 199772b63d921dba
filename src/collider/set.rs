//! The solver colliders of one component: making them, and moving them.

use bevy::{ecs::system::SystemParam, prelude::*};
use tailor_solver::ColliderId;

use super::geometry::{Geometry, Part, Scratch};
use crate::{
    ClothBody, ClothFault, ClothGroups, Cloths,
    character::BodyKey,
    error::Faults,
    gather::Jumped,
    mesh_data,
    placement::{Bone, Transforms},
    simulation::Frame,
};

/// The solver colliders of one component.
#[derive(Default)]
pub(super) struct Set {
    pub parts: Vec<(Part, ColliderId)>,
    groups: ClothGroups,
    has_body: bool,
    /// Whether it was refused, and so is tried again when its entity changes.
    pub has_failed: bool,
    pub mesh: Option<AssetId<Mesh>>,
    /// Bevy tells of a changed mesh a frame late, so one that has changed once is read every frame.
    pub is_deforming: bool,
    pub body: BodyKey,
}

#[derive(SystemParam)]
pub(crate) struct Context<'w, 's> {
    pub transforms: Transforms<'w, 's>,
    frame: Res<'w, Frame>,
    jumped: Res<'w, Jumped>,
    cloths: ResMut<'w, Cloths>,
    scratch: Local<'s, Scratch>,
    faults: Faults<'w, 's>,
}

impl Set {
    /// Takes the mesh's new positions, and returns whether they differ. If more than those has been
    /// modified, the set `is_stale`.
    pub fn read_positions(&mut self, mesh: &Mesh, is_modified: bool, is_stale: &mut bool) -> bool {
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

    pub fn clear(&mut self, cloths: &mut Cloths) {
        for (_, id) in self.parts.drain(..) {
            cloths.solver.remove_collider(id);
            cloths.collider_entities.remove(&id);
        }
    }
}

impl Context<'_, '_> {
    pub(super) fn rebuild(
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

    pub(super) fn follow(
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
        let has_jumped = !self.frame.is_running || self.jumped.entities.contains(&entity);
        let mut moved = set
            .parts
            .iter_mut()
            .filter(|(part, _)| is_changed || part.has_moved(&self.transforms));
        let followed = moved.try_for_each(|(part, id)| -> Result<(), ClothFault> {
            let collider = &mut self.cloths.solver[*id];
            let start = collider.pose().translation;
            part.follow(collider, has_deformed, &self.transforms, &mut self.scratch)?;
            collider.set_groups(groups.into());
            collider.set_body(body.map(solver_body))?;
            if has_jumped || self.jumped.explains(collider.pose().translation - start) {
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
