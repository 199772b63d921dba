//! Walkers whose capes share one mesh, before a thousand banners that fall asleep. The log shows what
//! they cost.

mod common;

use bevy::{diagnostic::LogDiagnosticsPlugin, prelude::*};
use bevy_tailor::prelude::*;
use common::{Stage, character::*, props::*};

fn main() -> AppExit {
    App::new()
        .add_plugins((
            Stage::seen_from([0.0, 5.0, 12.0], [0.0, 0.5, 0.0]),
            ClothPlugin::default(),
        ))
        .add_plugins((ClothDiagnosticsPlugin, LogDiagnosticsPlugin::default()))
        .add_systems(Startup, setup)
        .run()
}

fn setup(mut characters: Characters) {
    let dyes = DYES.map(|color| characters.props.dye(color));
    let [cape, banner] =
        [cape(0.05), panel(0.5, 1.0, 0.1)].map(|mesh| Mesh3d(characters.props.meshes.add(mesh)));
    for index in 0..24 {
        let place = Transform::from_xyz(
            (index % 6) as f32 * 2.5 - 7.0,
            0.0,
            (index / 6) as f32 * 2.5 - 2.0,
        );
        let cape = (
            UnderJoint::new("neck"),
            Cloth::default(),
            Pins::top(0.0),
            cape.clone(),
            dyes[index % 4].clone(),
        );
        characters.spawn(
            Motion::Walk,
            0.8,
            (place, BodyCollider::Capsules, children![cape]),
        );
    }
    for index in 0..1000 {
        let place = Transform::from_xyz(
            (index % 50) as f32 * 0.8 - 20.0,
            1.5,
            -5.0 - (index / 50) as f32,
        );
        characters.commands.spawn((
            Cloth::default(),
            Pins::top(0.0),
            banner.clone(),
            dyes[index % 3].clone(),
            place,
        ));
    }
}
