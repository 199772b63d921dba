//! Cloth at any resolution: two triangles are subdivided, and a quilt of 45,000 follows a coarse
//! simulation.

mod common;

use bevy::prelude::*;
use bevy_tailor::prelude::*;
use common::{Props, Stage, props::*};

fn main() -> AppExit {
    App::new()
        .add_plugins((
            Stage::seen_from([0.0, 1.7, 2.6], [0.0, 0.45, 0.0]),
            ClothPlugin::default(),
        ))
        .add_systems(Startup, setup)
        .run()
}

fn setup(mut commands: Commands, mut props: Props) {
    let quad = props.fabric(Plane3d::new(Vec3::Y, Vec2::splat(0.6)), BLUE);
    commands.spawn((
        Cloth::default(),
        ClothProxy::Automatic,
        quad,
        Transform::from_xyz(-0.75, 0.9, 0.0),
    ));

    let puff = |share: f32| (share * 10.0 * std::f32::consts::PI).sin().abs().sqrt();
    let quilt = shaped(1.2, 1.2, 0.008, |u, v| {
        Vec3::new(1.2 * u - 0.6, 0.02 * puff(u) * puff(v), 1.2 * v - 0.6)
    });
    let proxy = ClothProxy::Mesh(props.meshes.add(sheet(1.2, 1.2, 0.04)));
    commands.spawn((
        Cloth::default(),
        Fabric::LEATHER,
        proxy,
        props.fabric(quilt, GOLD),
        Transform::from_xyz(0.75, 0.9, 0.0),
    ));

    for x in [-0.75, 0.75] {
        commands.spawn((
            ClothCollider::sphere(0.25),
            props.solid(Sphere::new(0.25), WOOD),
            Transform::from_xyz(x, 0.5, 0.0),
        ));
    }
}
