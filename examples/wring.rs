//! A strip is wrung through three turns, and unwinds.

mod common;

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use bevy_tailor::prelude::*;
use common::{Props, Stage, props::*};

const TURNS: f32 = 3.0;
/// The seconds that winding takes, and unwinding too.
const WINDING_TIME: f32 = 6.0;

#[derive(Component)]
struct Hand {
    side: f32,
}

fn main() -> AppExit {
    App::new()
        .add_plugins((
            Stage::seen_from([0.0, 1.2, 1.3], [0.0, 0.95, 0.0]),
            ClothPlugin::default(),
        ))
        .add_systems(Startup, setup)
        .add_systems(Update, wring)
        .run()
}

fn setup(mut commands: Commands, mut props: Props) {
    let [left, right] = [-1.0, 1.0].map(|side| {
        let bar = props.solid(Capsule3d::new(0.012, 0.34), WOOD);
        let hand = commands
            .spawn((
                Hand { side },
                bar,
                Transform::from_xyz(0.6 * side, 1.0, 0.0),
            ))
            .id();
        Pins::side(Vec3::X * side, 0.0).to(hand)
    });
    commands.spawn((
        Cloth::default(),
        left.and(right),
        props.fabric(panel(1.2, 0.3, 0.015), BLUE),
        Transform::from_xyz(0.0, 1.0, 0.0),
    ));
}

fn wring(time: Res<Time>, mut hands: Query<(&Hand, &mut Transform)>) {
    let wound = 0.5 - 0.5 * (time.elapsed_secs() * PI / WINDING_TIME).cos();
    for (hand, mut transform) in &mut hands {
        // A twisted strip is shorter, so the hands come closer.
        transform.translation.x = hand.side * (0.6 - 0.07 * wound);
        transform.rotation = Quat::from_rotation_x(hand.side * wound * TURNS * TAU / 2.0);
    }
}
