//! Three capes on characters that dart about: one feels all of that, one a fifth, and one is half
//! blended with its animation. T teleports them, and P pauses their cloth.

mod common;

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_tailor::prelude::*;
use common::{Stage, character::*, props::*};

fn main() -> AppExit {
    App::new()
        .add_plugins((
            Stage::seen_from([3.5, 2.0, -4.5], [0.0, 0.9, 0.0]),
            ClothPlugin::default(),
        ))
        .add_systems(Startup, setup)
        .add_systems(
            Update,
            (
                dart,
                teleport.run_if(input_just_pressed(KeyCode::KeyT)),
                pause.run_if(input_just_pressed(KeyCode::KeyP)),
            ),
        )
        .run()
}

fn setup(mut characters: Characters) {
    for (x, color, felt, blend) in [
        (-1.6, RED, 1.0, 1.0),
        (0.0, BLUE, 0.2, 1.0),
        (1.6, GOLD, 1.0, 0.5),
    ] {
        let cape = (
            UnderJoint::new("neck"),
            Cloth::default(),
            Pins::top(0.0),
            ClothInertia {
                linear: felt,
                angular: felt,
            },
            ClothBlend(blend),
            ClothSettle::default(),
            ClothTimeScale::default(),
            characters.props.fabric(cape(0.04), color),
        );
        characters.spawn(
            Motion::Stand,
            0.0,
            (
                Transform::from_xyz(x, 0.0, 0.0),
                BodyCollider::Capsules,
                children![cape],
            ),
        );
    }
}

fn dart(time: Res<Time>, mut characters: Query<&mut Transform, With<Character>>) {
    characters.iter_mut().for_each(|mut transform| {
        transform.translation.z = 1.0 - (3.0 * time.elapsed_secs()).cos()
    });
}

fn teleport(
    mut characters: Query<(Entity, &mut Transform), With<Character>>,
    mut commands: Commands,
) {
    for (entity, mut transform) in &mut characters {
        transform.translation.x = -transform.translation.x;
        commands.trigger(Teleported { entity });
    }
}

fn pause(mut scales: Query<&mut ClothTimeScale>) {
    scales
        .iter_mut()
        .for_each(|mut scale| scale.0 = 1.0 - scale.0);
}
