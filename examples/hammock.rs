//! Avian's rigid bodies land in a hammock. They need no component of ours.
//!
//! Run it with `--features avian`.

mod common;

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_tailor::prelude::*;
use common::{Props, Stage, props::*};

fn main() -> AppExit {
    App::new()
        .add_plugins((
            Stage::seen_from([1.2, 1.9, 2.4], [0.0, 0.8, 0.0]),
            ClothPlugin::default(),
            PhysicsPlugins::default(),
        ))
        .add_systems(Startup, setup)
        .run()
}

fn setup(mut commands: Commands, mut props: Props) {
    commands.spawn((RigidBody::Static, Collider::half_space(Vec3::Y)));
    for x in [-0.9, 0.9] {
        let along_z = Quat::from_rotation_x(90f32.to_radians());
        commands.spawn((
            props.solid(Cylinder::new(0.02, 1.2), WOOD),
            Transform::from_xyz(x, 1.1, 0.0).with_rotation(along_z),
        ));
    }
    let sag = |share: f32| (share * std::f32::consts::PI).sin();
    let hammock = shaped(2.0, 1.1, 0.04, |u, v| {
        Vec3::new(1.8 * u - 0.9, 1.1 - sag(u) * (0.2 + 0.25 * sag(v)), v - 0.5)
    });
    commands.spawn((
        Cloth::default(),
        Fabric::DENIM,
        Pins::side(Vec3::X, 0.0).and(Pins::side(Vec3::NEG_X, 0.0)),
        props.fabric(hammock, GREEN),
    ));

    commands.spawn((
        RigidBody::Dynamic,
        Collider::sphere(0.15),
        Mass(5.0),
        props.solid(Sphere::new(0.15), RED),
        Transform::from_xyz(0.1, 1.2, 0.0),
    ));
    commands.spawn((
        RigidBody::Dynamic,
        Collider::cuboid(0.2, 0.2, 0.2),
        Mass(0.5),
        props.solid(Cuboid::from_length(0.2), GOLD),
        Transform::from_xyz(-0.4, 1.6, 0.0),
    ));
}
