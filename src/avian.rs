//! Cloth meets Avian's colliders and pushes its rigid bodies, through [`ClothCollider`] and
//! [`ClothBody`] as any other engine's would.

use avian3d::{
    parry::shape::{SharedShape, TypedShape},
    prelude::*,
};
use bevy::prelude::*;

use crate::{ClothBody, ClothCollider, ClothSystems, ColliderShape};

/// Segments round a cylinder or a cone.
const SEGMENTS: u32 = 32;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        (
            (mirror_colliders, mirror_bodies)
                .chain()
                .in_set(ClothSystems::Build),
            push_bodies.in_set(ClothSystems::WriteBack),
        ),
    );
}

/// The entity's [`ClothCollider`] was made from this shape of Avian's.
#[derive(Component)]
struct Mirrored(SharedShape);

type IsSolid = (Without<Sensor>, Without<ColliderDisabled>);
type IsNotOverridden = Or<(With<Mirrored>, Without<ClothCollider>)>;
type IsDue = Or<(Changed<Collider>, Without<Mirrored>)>;
type NeedsMirror = (IsSolid, IsNotOverridden, IsDue);
type HasLapsed = (
    With<Mirrored>,
    Or<(Without<Collider>, With<Sensor>, With<ColliderDisabled>)>,
);

fn mirror_colliders(
    colliders: Query<(Entity, &Collider, Option<&Mirrored>), NeedsMirror>,
    lapsed: Query<Entity, HasLapsed>,
    mut commands: Commands,
) {
    for (entity, collider, mirrored) in &colliders {
        // A new scale changes Avian's component too, and ours follows the transform by itself.
        if mirrored
            .is_none_or(|mirrored| !std::sync::Arc::ptr_eq(&mirrored.0.0, &collider.shape().0))
        {
            let mut parts = Vec::new();
            add_parts(collider.shape(), Isometry3d::IDENTITY, &mut parts);
            commands.entity(entity).try_insert((
                ClothCollider {
                    parts,
                    friction: None,
                },
                Mirrored(collider.shape().clone()),
            ));
        }
    }
    for entity in &lapsed {
        commands
            .entity(entity)
            .try_remove::<(ClothCollider, ClothBody, Mirrored)>();
    }
}

fn add_parts(shape: &SharedShape, place: Isometry3d, parts: &mut Vec<(ColliderShape, Isometry3d)>) {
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

type Dynamics<'a> = (
    &'a RigidBody,
    &'a GlobalTransform,
    Option<&'a GravityScale>,
    Option<&'a LockedAxes>,
);
type Masses<'a> = (
    &'a ComputedMass,
    &'a ComputedAngularInertia,
    &'a ComputedCenterOfMass,
);

fn mirror_bodies(
    mut colliders: Query<(Entity, &ColliderOf, Option<&mut ClothBody>), With<ClothCollider>>,
    bodies: Query<
        (Dynamics, Masses, &LinearVelocity, &AngularVelocity),
        Without<RigidBodyDisabled>,
    >,
    gravity: Option<Res<Gravity>>,
    mut commands: Commands,
) {
    for (entity, of, mirror) in &mut colliders {
        let dynamic = bodies
            .get(of.body)
            .ok()
            .filter(|((kind, ..), ..)| kind.is_dynamic());
        let body = dynamic.map(
            |((_, transform, gravity_scale, locked), (mass, inertia, center), linear, angular)| {
                let (rotation, locked) =
                    (transform.rotation(), locked.copied().unwrap_or_default());
                let free = Mat3::from_diagonal(Vec3::from(!BVec3::new(
                    locked.is_rotation_x_locked(),
                    locked.is_rotation_y_locked(),
                    locked.is_rotation_z_locked(),
                )));
                ClothBody {
                    inverse_mass: if locked.is_translation_locked() {
                        0.0
                    } else {
                        mass.inverse()
                    },
                    inverse_inertia: free * inertia.rotated(rotation).inverse().to_mat3() * free,
                    center_of_mass: transform.translation() + rotation * center.0,
                    linear_velocity: linear.0,
                    angular_velocity: angular.0,
                    acceleration: gravity.as_ref().map_or(Vec3::ZERO, |gravity| gravity.0)
                        * gravity_scale.map_or(1.0, |scale| scale.0),
                    ..default()
                }
            },
        );
        match (body, mirror) {
            (Some(body), Some(mut mirror)) => *mirror = body,
            (Some(body), None) => _ = commands.entity(entity).try_insert(body),
            (None, Some(_)) => _ = commands.entity(entity).try_remove::<ClothBody>(),
            (None, None) => {}
        }
    }
}

fn push_bodies(colliders: Query<(&ColliderOf, &ClothBody)>, mut bodies: Query<Forces>) {
    for (of, pushed) in colliders
        .iter()
        .filter(|(_, body)| body.impulse != Vec3::ZERO)
    {
        if let Ok(mut forces) = bodies.get_mut(of.body) {
            forces.apply_linear_impulse(pushed.impulse);
            forces.apply_angular_impulse(pushed.angular_impulse);
        }
    }
}
