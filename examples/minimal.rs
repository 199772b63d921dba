//! The least that it takes: a curtain in the wind, and a ball for it to meet.

use bevy::prelude::*;
use bevy_tailor::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, ClothPlugin::default()))
        .insert_resource(Wind::gusty(Vec3::Z * 1.5))
        .add_systems(Startup, setup)
        .run()
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let sheet = Plane3d::new(Vec3::Z, Vec2::splat(0.5)).mesh();
    let red = StandardMaterial {
        double_sided: true,
        cull_mode: None,
        perceptual_roughness: 0.9,
        ..Color::srgb(0.8, 0.2, 0.2).into()
    };
    commands.spawn((
        Cloth::default(),
        Pins::vertices([0, 39]),
        Mesh3d(meshes.add(sheet.subdivisions(38))),
        MeshMaterial3d(materials.add(red)),
    ));
    commands.spawn((
        ClothCollider::sphere(0.2),
        Mesh3d(meshes.add(Sphere::new(0.2))),
        MeshMaterial3d(materials.add(Color::WHITE)),
        Transform::from_xyz(0.1, -0.2, 0.25),
    ));
    let view = Transform::from_xyz(1.2, 0.5, 1.8).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((Camera3d::default(), view));
    commands.spawn((DirectionalLight::default(), view));
}
