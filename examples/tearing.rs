//! A ball bursts through a taut sheet. Click the cloth to slash it, and press R to mend it.

mod common;

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_tailor::prelude::*;
use common::{Props, Stage, props::*};

fn main() -> AppExit {
    App::new()
        .add_plugins((
            Stage::seen_from([1.0, 1.3, 2.6], [0.0, 1.0, 0.0]),
            ClothPlugin::default(),
            ClothPickingPlugin,
        ))
        .add_systems(Startup, setup)
        .add_systems(
            Update,
            (swing, mend.run_if(input_just_pressed(KeyCode::KeyR))),
        )
        .add_observer(slash)
        .add_observer(|torn: On<ClothTorn>| info!("{} vertices were added", torn.vertices.len()))
        .run()
}

#[derive(Component)]
struct Ball;

fn setup(mut commands: Commands, mut props: Props) {
    let frame = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y]
        .into_iter()
        .fold(Pins::default(), |pins, side| {
            pins.and(Pins::side(side, 0.0))
        });
    commands.spawn((
        Cloth::default(),
        ClothTearing { strain: 0.25 },
        frame,
        props.fabric(panel(1.6, 1.2, 0.03), GOLD),
        Transform::from_xyz(0.0, 1.0, 0.0),
    ));
    commands.spawn((
        Ball,
        ClothCollider::sphere(0.12),
        props.solid(Sphere::new(0.12), WOOD),
    ));
}

fn swing(time: Res<Time>, mut ball: Single<&mut Transform, With<Ball>>) {
    ball.translation = Vec3::new(-0.3, 1.0, -0.8 * (0.6 * time.elapsed_secs()).min(3.0).cos());
}

fn slash(click: On<PointerClick>, mut cloths: ResMut<Cloths>) -> Result {
    if let (Some(mut cloth), Some(point)) = (cloths.get_mut(click.entity), click.hit.position) {
        cloth.cut(point, Vec3::new(0.3, 1.0, 0.0), 0.25)?;
        cloth.push(point, 0.3, Vec3::NEG_Z);
    }
    Ok(())
}

fn mend(mut simulation: ResMut<ClothSimulation>) {
    simulation.reset();
}
