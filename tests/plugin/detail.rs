//! Far and unseen cloth.

use bevy::camera::{CameraProjection, primitives::Frustum};

use crate::support::*;

fn look_from(game: &mut Game, camera: Entity, eye: Vec3, direction: Vec3) {
    let view = Transform::from_translation(eye).looking_to(direction, Vec3::Y);
    let frustum: Frustum = PerspectiveProjection::default().compute_frustum(&view.into());
    game.insert(camera, (view, frustum));
}

fn swinging(count: u32) -> (Game, Entity, Entity) {
    let mut game = Game::new();
    game.simulation().air_density = 0.0;
    let camera = game.spawn(Camera::default());
    look_from(&mut game, camera, Vec3::Z * 5.0, Vec3::NEG_Z);
    let sheet = game.spawn_cloth(level(count), Pins::vertices([0, count - 1]));
    game.update();
    (game, camera, sheet)
}

#[test]
fn far_cloth_takes_fewer_substeps() {
    let [near, far] = [5.0, 100.0].map(|distance| {
        let (mut game, camera, sheet) = swinging(61);
        look_from(&mut game, camera, Vec3::Z * distance, Vec3::NEG_Z);
        (0..90)
            .map(|_| (game.update(), game.cloth(sheet).substeps()).1)
            .sum::<u32>()
    });
    assert!(far * 4 < near * 3, "{far} against {near}");
}

#[test]
fn unseen_cloth_is_not_drawn_but_is_right_in_the_frame_that_it_comes_into_view() {
    let (mut game, camera, sheet) = swinging(41);
    look_from(&mut game, camera, Vec3::Z * 5.0, Vec3::Z);
    game.run(0.5);
    assert_near(game.drawn(sheet)[1660].y, 0.0, 1e-5);
    look_from(&mut game, camera, Vec3::Z * 5.0, Vec3::NEG_Z);
    game.update();
    assert_below(
        game.drawn(sheet)[1660].distance(game.cloth(sheet).position(1660).unwrap()),
        1e-5,
    );
    assert_below(game.drawn(sheet)[1660].y, -0.5);
}

#[test]
fn a_heap_behind_the_camera_does_not_pass_through_itself() {
    let mut game = Game::new();
    let camera = game.spawn(Camera::default());
    look_from(&mut game, camera, Vec3::Z * 5.0, Vec3::Z);
    game.spawn((ClothCollider::plane(), Transform::default()));
    let leaning = Transform::from_xyz(0.0, 0.6, 0.0).with_rotation(Quat::from_rotation_x(0.1));
    game.spawn_cloth(upright(21), leaning);
    game.run(2.0);
    assert_eq!(game.cloths().crossings().len(), 0);
}
