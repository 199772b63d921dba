//! Avian's colliders and bodies.

use avian3d::prelude::*;

use crate::support::*;

fn game(fps: f32) -> Game {
    Game::with(fps, |app| _ = app.add_plugins(PhysicsPlugins::default()))
}

#[test]
fn its_colliders_need_no_extra_component_and_sensors_are_ignored() {
    let raised = Collider::compound(vec![(
        Vec3::Y * 0.25,
        Quat::IDENTITY,
        Collider::cuboid(1.0, 0.5, 1.0),
    )]);
    for collider in [
        Collider::sphere(0.5),
        Collider::cylinder(0.5, 1.0),
        Collider::capsule(0.3, 0.4),
        Collider::heightfield(vec![vec![0.5; 3]; 3], Vec3::ONE),
        raised,
    ] {
        let mut game = game(60.0);
        let solid = game.spawn((
            RigidBody::Static,
            collider,
            Transform::from_scale(Vec3::splat(2.0)),
        ));
        let sheet = game.spawn_cloth(
            level(11).scaled_by(Vec3::splat(0.3)),
            Transform::from_xyz(0.0, 1.1, 0.0),
        );
        game.run(1.0);
        assert_near(game.drawn(sheet)[60].y, 1.005, 0.003);
        game.insert(solid, Sensor);
        game.run(1.0);
        assert_below(game.drawn(sheet)[60].y, 0.5);
    }
}

#[test]
fn a_ball_of_five_kilograms_rests_in_a_hammock_whose_pins_carry_it() {
    for fps in [60.0, 30.0, 144.0] {
        let mut game = game(fps);
        let sag = |share: f32| (share * std::f32::consts::PI).cos();
        let shape = Vec::from_iter(positions(&level(31)).iter().map(|point| {
            Vec3::new(
                1.8 * point.x,
                -sag(point.x) * (0.2 + 0.25 * sag(point.z)),
                point.z,
            )
        }));
        let mesh = level(31).with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, shape);
        let hammock = game.spawn_cloth(
            mesh,
            Pins::side(Vec3::X, 0.0).and(Pins::side(Vec3::NEG_X, 0.0)),
        );
        let ball = game.spawn((
            RigidBody::Dynamic,
            Collider::sphere(0.15),
            Mass(5.0),
            Transform::from_xyz(0.05, 0.0, 0.0),
        ));
        game.run(10.0);
        let (rested, mut force) = (game.transform(ball).translation, 0.0);
        for _ in 0..game.frames(1.0) {
            game.update();
            force -= game.cloth(hammock).pin_force().y / fps;
            assert_below(game.transform(ball).translation.distance(rested), 0.01);
        }
        assert!((-0.45..-0.25).contains(&rested.y), "{rested} at {fps} fps");
        assert_near(
            force - game.cloth(hammock).mass() * 9.81,
            5.0 * 9.81,
            0.05 * 5.0 * 9.81,
        );
    }
}
