//! Hanging entities on cloth.

use bevy::prelude::*;

use crate::{ClothVertex, Cloths, error::Faults};

/// Keeps this entity on a vertex of a cloth, with its Y axis along the cloth's normal: a badge, a bell
/// or a tassel. It does not weigh on the cloth. For an offset, put the visible part on a child.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, PartialEq)]
#[require(Transform)]
pub struct FollowVertex(#[entities] pub ClothVertex);

type Placed<'a> = (&'a mut Transform, &'a mut GlobalTransform);

pub(crate) fn follow_vertices(
    followers: Query<(Entity, &FollowVertex)>,
    parents: Query<&ChildOf>,
    children: Query<&Children>,
    mut placed: Query<Placed>,
    mut cloths: ResMut<Cloths>,
    mut faults: Faults,
) {
    let Cloths { solver, live, .. } = &mut *cloths;
    for (entity, &FollowVertex(vertex)) in &followers {
        let Some((live, id)) = live
            .get(&vertex.entity)
            .and_then(|live| Some((live, live.slot.id()?)))
        else {
            continue;
        };
        let cloth = &mut solver[id];
        let particle = live
            .rest
            .simulated_vertex(vertex.index)
            .and_then(|vertex| cloth.mesh().particle(vertex));
        let Some(particle) = faults.check(entity, particle) else {
            continue;
        };
        let origin = cloth.origin();
        let (points, normals) = cloth.surface();
        let parent = parents
            .get(entity)
            .and_then(|child| placed.get(child.parent()))
            .map_or(GlobalTransform::IDENTITY, |parent| *parent.1);
        let Ok((mut transform, global)) = placed.get_mut(entity) else {
            continue;
        };

        // The least turn that follows the normal keeps the entity from spinning.
        let mut world = global.compute_transform();
        let normal = normals[particle as usize]
            .truncate()
            .normalize_or(*world.up());
        world.rotation =
            (Quat::from_rotation_arc(*world.up(), normal) * world.rotation).normalize();
        world.translation = (origin + points[particle as usize].truncate().as_dvec3()).as_vec3();
        *transform = Transform {
            scale: transform.scale,
            ..GlobalTransform::from(world).reparented_to(&parent)
        };
        propagate(entity, parent, &children, &mut placed);
    }
}

/// Bevy has propagated transforms already, and would draw the entity a frame behind the cloth.
fn propagate(
    entity: Entity,
    parent: GlobalTransform,
    children: &Query<&Children>,
    placed: &mut Query<Placed>,
) {
    let Ok((transform, mut global)) = placed.get_mut(entity) else {
        return;
    };
    *global = parent * *transform;
    let global = *global;
    children
        .relationship_sources(entity)
        .for_each(|child| propagate(child, global, children, placed));
}
