//! A tablecloth is dropped on a table, and pulled off by one corner.

mod common;

use bevy::prelude::*;
use bevy_tailor::prelude::*;
use common::{Props, Stage, props::*};

const PULL_STARTS: f32 = 2.5;
const PULL_ENDS: f32 = 6.0;

fn main() -> AppExit {
    App::new()
        .add_plugins((
            Stage::seen_from([0.6, 1.9, 3.2], [0.5, 0.5, 0.0]),
            ClothPlugin::default(),
        ))
        .add_systems(Startup, setup)
        .add_systems(Update, pull)
        .run()
}

fn setup(mut commands: Commands, mut props: Props) {
    let top = props.solid(Cuboid::new(1.1, 0.04, 0.7), WOOD);
    commands.spawn((
        ClothCollider::cuboid(1.1, 0.04, 0.7),
        top,
        Transform::from_xyz(0.0, 0.73, 0.0),
    ));
    for (x, z) in [(-0.48, -0.28), (-0.48, 0.28), (0.48, -0.28), (0.48, 0.28)] {
        let leg = props.solid(Cylinder::new(0.025, 0.72), WOOD);
        commands.spawn((ClothCollider::mesh(), leg, Transform::from_xyz(x, 0.36, z)));
    }
    commands.spawn((
        Cloth::default(),
        props.fabric(sheet(1.7, 1.3, 0.025), RED),
        Transform::from_xyz(0.0, 0.85, 0.0),
    ));
}

fn pull(
    time: Res<Time>,
    cloths: Res<Cloths>,
    mut hands: Query<(Entity, &mut Transform), With<ClothGrab>>,
    mut commands: Commands,
) {
    let is_pulling = (PULL_STARTS..PULL_ENDS).contains(&time.elapsed_secs());
    match hands.single_mut() {
        Ok((_, mut hand)) if is_pulling => {
            hand.translation += Vec3::new(0.55, 0.15, 0.15) * time.delta_secs()
        }
        Ok((hand, _)) => commands.entity(hand).despawn(),
        Err(_) => {
            for (entity, cloth) in cloths.iter().filter(|_| is_pulling) {
                let corner = ClothVertex::new(entity, cloth.particle_count() as u32 - 1);
                commands.spawn((
                    ClothGrab(corner),
                    Transform::from_translation(cloth.position(corner.index).unwrap_or_default()),
                ));
            }
        }
    }
}
