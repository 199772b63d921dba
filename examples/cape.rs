//! A cape on a running character. Keys 1 to 4 make it stand, walk, run and jump.

mod common;

use bevy::prelude::*;
use bevy_tailor::prelude::*;
use common::{Stage, character::*, props::*};

fn main() -> AppExit {
    App::new()
        .add_plugins((
            Stage::seen_from([1.5, 1.9, 5.2], [1.5, 0.9, 0.0]),
            ClothPlugin::default(),
        ))
        .add_systems(Startup, setup)
        .add_systems(Update, choose_motion)
        .run()
}

fn setup(mut characters: Characters) {
    let cape = characters.props.fabric(cape(0.03), RED);
    let cape = (
        UnderJoint::new("neck"),
        Cloth::default(),
        Fabric::WOOL,
        Pins::top(0.0),
        cape,
    );
    characters.spawn(Motion::Run, 1.5, (BodyCollider::Mesh, children![cape]));
}

fn choose_motion(keys: Res<ButtonInput<KeyCode>>, mut character: Single<&mut Character>) {
    let choices = [
        (KeyCode::Digit1, Motion::Stand),
        (KeyCode::Digit2, Motion::Walk),
        (KeyCode::Digit3, Motion::Run),
        (KeyCode::Digit4, Motion::Jump),
    ];
    if let Some((_, motion)) = choices.into_iter().find(|(key, _)| keys.just_pressed(*key)) {
        character.motion = motion;
    }
}
