//! Cloth meets Avian's colliders and pushes its rigid bodies, through [`ClothCollider`] and
//! [`ClothBody`] as any other engine's would.

mod shapes;

use avian3d::{
    parry::shape::{SharedShape, TypedShape},
    prelude::*,
};
use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{BodyCollider, ClothBody, ClothCollider, ClothSimulation, ClothSystems};

/// The most that the solver takes.
const MOST_FRICTION: f32 = 100.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        (
            (
                mirror_gravity.after(crate::simulation::plan_frame),
                mirror_colliders,
                mirror_friction,
                mirror_bodies,
            )
                .chain()
                .in_set(ClothSystems::Build),
            push_bodies.in_set(ClothSystems::WriteBack),
        ),
    );
}

fn mirror_gravity(
    gravity: Option<Res<Gravity>>,
    mut simulation: ResMut<ClothSimulation>,
    mut mirrored: Local<Option<Vec3>>,
) {
    let last = mirrored.unwrap_or(ClothSimulation::default().gravity);
    if let Some(gravity) = gravity
        && simulation.shares_gravity
        && simulation.gravity == last
        && gravity.0 != last
    {
        simulation.gravity = *mirrored.insert(gravity.0);
    }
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

/// A character controller's capsule is far wider than the body, and would hold its clothes out.
#[derive(SystemParam)]
struct Characters<'w, 's> {
    bodies: Query<'w, 's, (Entity, Option<&'static ChildOf>), With<BodyCollider>>,
    children: Query<'w, 's, &'static Children>,
    mirrored: Query<'w, 's, &'static Collider, With<Mirrored>>,
}

impl Characters<'_, '_> {
    fn is_controller(&self, entity: Entity, collider: &Collider) -> bool {
        let mut models = self.children.relationship_sources(entity).chain([entity]);
        matches!(
            collider.shape().as_typed_shape(),
            TypedShape::Capsule(_) | TypedShape::Cylinder(_)
        ) && models.any(|model| self.bodies.contains(model))
    }

    /// Those that were mirrored before their character got its body.
    fn mirrored_controllers(&self) -> impl Iterator<Item = Entity> {
        let holders = self
            .bodies
            .iter()
            .flat_map(|(model, child)| [Some(model), child.map(ChildOf::parent)]);
        holders.flatten().filter(|&holder| {
            (self.mirrored.get(holder)).is_ok_and(|collider| self.is_controller(holder, collider))
        })
    }
}

fn mirror_colliders(
    colliders: Query<(Entity, &Collider, Option<&Mirrored>), NeedsMirror>,
    lapsed: Query<Entity, HasLapsed>,
    characters: Characters,
    mut commands: Commands,
) {
    for (entity, collider, mirrored) in &colliders {
        if characters.is_controller(entity, collider) {
            continue;
        }
        // A new scale changes Avian's component too, and ours follows the transform by itself.
        if mirrored
            .is_none_or(|mirrored| !std::sync::Arc::ptr_eq(&mirrored.0.0, &collider.shape().0))
        {
            let mut parts = Vec::new();
            shapes::add_parts(collider.shape(), Isometry3d::IDENTITY, &mut parts);
            commands.entity(entity).try_insert((
                ClothCollider {
                    parts,
                    friction: None,
                },
                Mirrored(collider.shape().clone()),
            ));
        }
    }
    for entity in lapsed.iter().chain(characters.mirrored_controllers()) {
        commands
            .entity(entity)
            .try_remove::<(ClothCollider, ClothBody, Mirrored)>();
    }
}

/// As in Avian, a collider with no friction of its own has its body's.
fn mirror_friction(
    mut colliders: Query<(Entity, Option<&ColliderOf>, &mut ClothCollider), With<Mirrored>>,
    frictions: Query<&Friction>,
) {
    for (entity, of, collider) in &mut colliders {
        let friction = (frictions.get(entity).ok()).or_else(|| frictions.get(of?.body).ok());
        let friction = friction.map(|it| it.dynamic_coefficient.clamp(0.0, MOST_FRICTION));
        collider
            .map_unchanged(|it| &mut it.friction)
            .set_if_neq(friction);
    }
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
    time: Option<Res<Time<Physics>>>,
    mut commands: Commands,
) {
    // Impulses on a paused body would add up, and fling it when time goes on.
    let is_running = time.is_none_or(|time| !time.is_paused());
    for (entity, of, mirror) in &mut colliders {
        let dynamic = bodies
            .get(of.body)
            .ok()
            .filter(|((kind, ..), ..)| kind.is_dynamic() && is_running);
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
