//! The presets on a ball each: silk, poplin, twill and denim above, and wool, jersey and leather below.

mod common;

use bevy::prelude::*;
use bevy_tailor::prelude::*;
use common::{Props, Stage, props::*};

fn main() -> AppExit {
    App::new()
        .add_plugins((
            Stage::seen_from([0.0, 0.95, 1.45], [0.0, 0.42, 0.0]),
            ClothPlugin::default(),
        ))
        .add_systems(Startup, setup)
        .run()
}

fn setup(mut commands: Commands, mut props: Props) {
    for (index, (name, fabric)) in Fabric::PRESETS.into_iter().enumerate() {
        let place = if index < 4 {
            Vec3::new(index as f32 * 0.46 - 0.69, 0.7, -0.1)
        } else {
            Vec3::new(index as f32 * 0.46 - 2.3, 0.28, 0.1)
        };
        let swatch = props.fabric(sheet(0.42, 0.42, 0.012), DYES[index % 4]);
        commands.spawn((
            Name::new(name),
            Cloth::default(),
            fabric,
            swatch,
            Transform::from_translation(place + Vec3::Y * 0.08),
        ));
        let ball = props.solid(Sphere::new(0.07), WOOD);
        commands.spawn((
            ClothCollider::sphere(0.07).with_friction(0.8),
            ball,
            Transform::from_translation(place),
        ));
    }
}
