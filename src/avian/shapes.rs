//! Avian's shapes as ours.

use avian3d::parry::shape::{SharedShape, TypedShape};
use bevy::prelude::*;

use crate::ColliderShape;

/// Segments round a cylinder or a cone.
const SEGMENTS: u32 = 32;

pub(super) fn add_parts(
    shape: &SharedShape,
    place: Isometry3d,
    parts: &mut Vec<(ColliderShape, Isometry3d)>,
) {
    let along = |from: Vec3, direction: Vec3| {
        place
            * Isometry3d::new(
                from,
                Quat::from_rotation_arc(Vec3::Y, direction.normalize_or(Vec3::Y)),
            )
    };
    let capsule = |a: Vec3, b: Vec3, radius| {
        (
            ColliderShape::Capsule {
                radii: [radius; 2],
                length: a.distance(b),
            },
            along(a.midpoint(b), b - a),
        )
    };
    let surface = |(positions, triangles)| {
        (
            ColliderShape::Triangles {
                positions,
                triangles,
            },
            place,
        )
    };
    let hull = |points| (ColliderShape::Hull(points), place);
    let rounded = |points: Vec<Vec3>, radius: f32| {
        let directions =
            (0..27).map(|k| Vec3::new((k % 3) as f32, (k / 3 % 3) as f32, (k / 9) as f32) - 1.0);
        hull(
            directions
                .flat_map(|direction| {
                    points
                        .iter()
                        .map(move |&point| point + direction.normalize_or_zero() * radius)
                })
                .collect(),
        )
    };
    // Lines have no thickness, so cloth keeps just its margin from them.
    let line = |a, b| capsule(a, b, 1e-4);
    parts.push(match shape.as_typed_shape() {
        TypedShape::Ball(ball) => (
            ColliderShape::Sphere {
                radius: ball.radius,
            },
            place,
        ),
        TypedShape::Cuboid(cuboid) => (
            ColliderShape::Cuboid {
                size: cuboid.half_extents * 2.0,
            },
            place,
        ),
        TypedShape::Capsule(shape) => capsule(shape.segment.a, shape.segment.b, shape.radius),
        TypedShape::HalfSpace(space) => (ColliderShape::Plane, along(Vec3::ZERO, space.normal)),
        TypedShape::Segment(segment) => line(segment.a, segment.b),
        TypedShape::Triangle(triangle) => surface((triangle.vertices().to_vec(), vec![[0, 1, 2]])),
        TypedShape::TriMesh(mesh) => surface((mesh.vertices().to_vec(), mesh.indices().to_vec())),
        TypedShape::HeightField(field) => surface(field.to_trimesh()),
        TypedShape::Voxels(voxels) => surface(voxels.to_trimesh()),
        TypedShape::ConvexPolyhedron(convex) => hull(convex.points().to_vec()),
        TypedShape::Cylinder(cylinder) => hull(cylinder.to_trimesh(SEGMENTS).0),
        TypedShape::Cone(cone) => hull(cone.to_trimesh(SEGMENTS).0),
        TypedShape::RoundCuboid(round) => {
            rounded(round.inner_shape.to_trimesh().0, round.border_radius)
        }
        TypedShape::RoundTriangle(round) => {
            rounded(round.inner_shape.vertices().to_vec(), round.border_radius)
        }
        TypedShape::RoundCylinder(round) => rounded(
            round.inner_shape.to_trimesh(SEGMENTS).0,
            round.border_radius,
        ),
        TypedShape::RoundCone(round) => rounded(
            round.inner_shape.to_trimesh(SEGMENTS).0,
            round.border_radius,
        ),
        TypedShape::RoundConvexPolyhedron(round) => {
            rounded(round.inner_shape.points().to_vec(), round.border_radius)
        }
        TypedShape::Polyline(lines) => {
            return parts.extend(lines.segments().map(|segment| line(segment.a, segment.b)));
        }
        TypedShape::Compound(compound) => {
            return compound.shapes().iter().for_each(|(pose, part)| {
                add_parts(
                    part,
                    place * Isometry3d::new(pose.translation, pose.rotation),
                    parts,
                )
            });
        }
        TypedShape::Custom(_) => {
            return warn!(
                "cloth passes through Avian's custom shapes: give the entity a ClothCollider"
            );
        }
    });
}
