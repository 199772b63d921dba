//! A flag in a gusty wind, and a curtain that a passing draught lifts. A bead hangs on its hem.

mod common;

use bevy::prelude::*;
use bevy_tailor::prelude::*;
use common::{Props, Stage, props::*};

fn main() -> AppExit {
    App::new()
        .add_plugins((
            Stage::seen_from([0.5, 1.8, 4.2], [0.0, 1.4, 0.0]),
            ClothPlugin::default(),
        ))
        .insert_resource(Wind::gusty(Vec3::new(6.0, 0.0, 0.3)))
        .add_systems(Startup, setup)
        .add_systems(Update, move_draught)
        .run()
}

fn setup(mut commands: Commands, mut props: Props) {
    commands.spawn((
        props.solid(Cylinder::new(0.02, 2.4), WOOD),
        Transform::from_xyz(0.3, 1.2, 0.0),
    ));
    commands.spawn((
        Cloth::default(),
        Pins::side(Vec3::NEG_X, 0.0),
        props.fabric(panel(1.2, 0.8, 0.03), RED),
        Transform::from_xyz(0.9, 1.95, 0.0),
    ));

    let curtain = commands
        .spawn((
            Cloth::default(),
            Fabric::WOOL,
            Pins::top(0.0),
            props.fabric(panel(1.0, 1.4, 0.05), BLUE),
            Transform::from_xyz(-1.2, 1.4, 0.0),
        ))
        .id();
    commands.spawn((
        FollowVertex(ClothVertex::new(curtain, 21 * 28 + 10)),
        props.solid(Sphere::new(0.03), GOLD),
    ));
    // One zone cancels the wind round the curtain, as a wall would, and the other is the draught.
    commands.spawn((
        WindZone {
            radius: 1.8,
            velocity: Vec3::NEG_X * 6.0,
            outward: 0.0,
        },
        Transform::from_xyz(-1.4, 1.4, 0.0),
    ));
    commands.spawn((
        Draught,
        WindZone {
            radius: 0.6,
            velocity: Vec3::Z * 4.0,
            outward: 0.0,
        },
    ));
}

#[derive(Component)]
struct Draught;

fn move_draught(time: Res<Time>, mut draught: Single<&mut Transform, With<Draught>>) {
    draught.translation = Vec3::new(time.elapsed_secs().sin() - 1.2, 1.0, 0.0);
}
