//! Sheets fall on a ball and on each other. Press C to see colliders, contacts and crossings.

mod common;

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_tailor::prelude::*;
use common::{Props, Stage, props::*};

fn main() -> AppExit {
    App::new()
        .add_plugins((
            Stage::seen_from([1.3, 1.3, 1.9], [0.0, 0.25, 0.0]),
            ClothPlugin::default(),
        ))
        .add_plugins(ClothGizmosPlugin(ClothGizmos {
            crossings: true,
            ..default()
        }))
        .add_systems(Startup, (setup, toggle_gizmos))
        .add_systems(
            Update,
            toggle_gizmos.run_if(input_just_pressed(KeyCode::KeyC)),
        )
        .run()
}

fn setup(mut commands: Commands, mut props: Props) {
    commands.spawn((
        ClothCollider::sphere(0.2),
        props.solid(Sphere::new(0.2), WOOD),
        Transform::from_xyz(0.0, 0.2, 0.0),
    ));
    for (index, color) in DYES.into_iter().enumerate() {
        let turn = index as f32;
        let place = Transform::from_xyz(0.04 * turn.sin(), 0.6 + 0.3 * turn, 0.04 * turn.cos())
            .with_rotation(Quat::from_rotation_y(0.6 * turn));
        commands.spawn((
            Cloth::default(),
            Fabric::WOOL,
            props.fabric(sheet(1.2 - 0.1 * turn, 1.2 - 0.1 * turn, 0.03), color),
            place,
        ));
    }
}

fn toggle_gizmos(mut store: ResMut<GizmoConfigStore>) {
    store.config_mut::<ClothGizmos>().0.enabled ^= true;
}
