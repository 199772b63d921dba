//! Closed cloth with pressure inside. Each cushion is a flat box, inflated.

mod common;

use bevy::prelude::*;
use bevy_tailor::prelude::*;
use common::{Props, Stage, props::*};

fn main() -> AppExit {
    App::new()
        .add_plugins((
            Stage::seen_from([0.0, 1.0, 2.0], [0.0, 0.15, 0.0]),
            ClothPlugin::default(),
        ))
        .add_systems(Startup, setup)
        .run()
}

fn setup(mut commands: Commands, mut props: Props) {
    for (x, color, pressure) in [(-0.65, RED, 4.0), (0.0, GOLD, 10.0), (0.65, BLUE, 40.0)] {
        commands.spawn((
            Cloth::default(),
            Fabric::TWILL,
            ClothPressure(pressure),
            // A box has twelve triangles, far too few to swell.
            ClothProxy::EdgeLength(0.03),
            props.fabric(Cuboid::new(0.5, 0.06, 0.5), color),
            Transform::from_xyz(x, 0.3, 0.0),
        ));
    }
}
