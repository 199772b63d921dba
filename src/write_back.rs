//! Writes positions, normals, tangents and bounds into the render meshes.

use std::sync::Arc;

use bevy::{camera::primitives::Aabb, math::Affine3A, prelude::*};
use tailor_solver::{Cloth, Drawing, Vertices};

use crate::{
    ClothBlewUp, ClothTorn, Cloths,
    build::rest::{directions_of, facing_out},
    cloths::Live,
    error::Faults,
    gather::uncut,
    mesh_data,
};

pub(crate) fn write_back(
    entities: Query<(Entity, Ref<GlobalTransform>), With<crate::Cloth>>,
    mut boxes: Query<&mut Aabb>,
    mut cloths: ResMut<Cloths>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut blended: Local<[Vec<Vec4>; 2]>,
    faults: Faults,
    mut commands: Commands,
) {
    let Cloths { solver, live, .. } = &mut *cloths;
    for (entity, transform) in &entities {
        let Some(live) = live.get_mut(&entity) else {
            continue;
        };
        let Some(cloth) = live.slot.id().map(|id| &mut solver[id]) else {
            continue;
        };
        live.needs_drawing |= transform.is_changed()
            || std::mem::replace(&mut live.drawn_revision, cloth.revision()) != cloth.revision();
        if !live.needs_drawing {
            continue;
        }
        if cloth.take_blow_up() {
            warn!(
                "{}: the cloth blew up, and has been reset",
                faults.describe(entity)
            );
            live.wants_reset = true;
            commands.trigger(ClothBlewUp { entity });
        }
        if let Some(vertices) = follow_cuts(live, cloth, &mut meshes) {
            commands.trigger(ClothTorn { entity, vertices });
        }

        let mut to_local = Affine3A::from_mat3(transform.affine().matrix3.inverse().into());
        to_local.translation =
            to_local.matrix3 * (cloth.origin() - transform.translation().as_dvec3()).as_vec3a();
        if !to_local.is_finite() {
            continue;
        }
        let aabb = if live.is_seen {
            draw(live, cloth, &to_local, &mut meshes, &mut blended)
        } else {
            let bounds = cloth.bounds();
            Aabb {
                center: to_local.transform_point3a(bounds.center().into()),
                half_extents: to_local.matrix3.abs() * Vec3A::from(bounds.size() / 2.0),
            }
        };
        for &(owner, _) in &live.drawn {
            if let Ok(mut own) = boxes.get_mut(owner) {
                *own = aabb;
            }
        }
    }
}

/// Writes each primitive's copy of the mesh, and returns the box round them.
fn draw(
    live: &mut Live,
    cloth: &mut Cloth,
    to_local: &Affine3A,
    meshes: &mut Assets<Mesh>,
    blended: &mut [Vec<Vec4>; 2],
) -> Aabb {
    let (points, normals) = if live.blend < 1.0 && !live.wearer.positions.is_empty() {
        blend(live, cloth, blended);
        (&blended[0][..], &blended[1][..])
    } else {
        cloth.surface()
    };
    let drawing = live.cut.as_ref().map_or(&live.rest.drawing, |cut| &cut.1);
    let mut aabb = Aabb::default();
    for (_, drawn) in &live.drawn {
        if let Some(mut mesh) = meshes.get_mut(drawn) {
            let bounds = drawing.apply(points, normals, to_local, vertices(&mut mesh));
            // The padding covers rounding in the box's centre and size.
            let padding = 1e-6 * bounds.min.abs().max(bounds.max.abs());
            aabb = Aabb::from_min_max(bounds.min - padding, bounds.max + padding);
        }
    }
    live.needs_drawing = false;
    aabb
}

fn vertices(mesh: &mut Mesh) -> Vertices<'_> {
    let mut vertices = Vertices {
        positions: &mut [],
        normals: &mut [],
        tangents: &mut [],
    };
    for (attribute, values) in mesh.attributes_mut() {
        let floats = mesh_data::floats_mut(values);
        match attribute.id {
            id if id == Mesh::ATTRIBUTE_POSITION.id => {
                vertices.positions = floats.as_chunks_mut().0
            }
            id if id == Mesh::ATTRIBUTE_NORMAL.id => vertices.normals = floats.as_chunks_mut().0,
            id if id == Mesh::ATTRIBUTE_TANGENT.id => vertices.tangents = floats.as_chunks_mut().0,
            _ => {}
        }
    }
    vertices
}

/// Gives the drawn mesh the cloth's present vertices and triangles, and returns any new vertices.
fn follow_cuts(
    live: &mut Live,
    cloth: &Cloth,
    meshes: &mut Assets<Mesh>,
) -> Option<std::ops::Range<u32>> {
    let (rest, now) = (&live.rest, cloth.mesh());
    let before = live.cut.as_ref().map_or(&rest.simulated, |cut| &cut.0);
    if Arc::ptr_eq(before, now) {
        return None;
    }
    let appended = before.vertex_count() as u32..now.vertex_count() as u32;
    let mesh = if Arc::ptr_eq(now, &rest.simulated) {
        live.cut = None;
        rest.mesh.clone()
    } else {
        let mesh = mesh_data::with_copies(
            &rest.mesh,
            now.copied_vertices().iter().copied(),
            &facing_out(rest.stretch, now.drawn_triangles()),
        );
        let (normals, tangents) = directions_of(&mesh, rest.stretch);
        live.cut = Some((now.clone(), Drawing::direct(now, &normals, &tangents)));
        mesh
    };
    // Its vertices are at rest until they are written, so that cannot wait until it is seen.
    live.is_seen = true;
    for ((_, drawn), blank) in live.drawn.iter().zip(live.blank_meshes(mesh)) {
        *meshes.get_mut(drawn)? = blank;
    }
    (!appended.is_empty()).then_some(appended)
}

/// Mixes the particles and their normals with the mesh as it is animated.
fn blend(live: &Live, cloth: &mut Cloth, [points, normals]: &mut [Vec<Vec4>; 2]) {
    let (mesh, wearer) = (cloth.mesh().clone(), &live.wearer);
    let offset = (wearer.origin() - cloth.origin()).as_vec3();
    let (simulated, facing) = cloth.surface();
    points.clear();
    normals.clear();
    for (particle, &vertex) in mesh.vertices().iter().enumerate() {
        let vertex = uncut(&mesh, vertex, wearer.positions.len());
        let mixed = (wearer.positions[vertex] + offset)
            .extend(0.0)
            .lerp(simulated[particle], live.blend);
        points.push(if mixed.is_finite() {
            mixed
        } else {
            simulated[particle]
        });
        normals.push(
            wearer.normals[vertex]
                .extend(0.0)
                .lerp(facing[particle], live.blend)
                .normalize_or_zero(),
        );
    }
}
