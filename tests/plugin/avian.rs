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
fn cloth_falls_with_its_gravity_unless_it_has_its_own() {
    let (moon, own) = (Vec3::NEG_Y * 1.62, Vec3::NEG_Y * 4.0);
    let earth = ClothSimulation::default().gravity;
    for (gravity, shares, expected) in
        [(earth, true, moon), (own, true, own), (earth, false, earth)]
    {
        let mut game = game(60.0);
        game.insert_resource(Gravity(moon));
        let mut simulation = game.simulation();
        (
            simulation.gravity,
            simulation.shares_gravity,
            simulation.air_density,
        ) = (gravity, shares, 0.0);
        let sheet = game.spawn_cloth(level(5), ());
        game.run(1.0);
        assert_near(game.drawn(sheet)[12].y / expected.y, 0.5, 0.02);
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

/// A small sheet just above the origin.
fn spawn_patch(game: &mut Game, bundle: impl Bundle) -> Entity {
    let patch = level(5).scaled_by(Vec3::splat(0.2));
    game.spawn_cloth(patch.translated_by(Vec3::Y * 0.006), bundle)
}

#[test]
fn collision_layers_choose_what_cloth_meets_unless_it_has_groups() {
    let mut game = game(60.0);
    let floor = (
        Collider::half_space(Vec3::Y),
        CollisionLayers::new(0b10, 0b101),
    );
    game.spawn((RigidBody::Static, floor));
    let blind = CollisionLayers::new(0b1, 0b1);
    let at = |x| Transform::from_xyz(x, 0.0, 0.0);
    let patches = [
        spawn_patch(&mut game, at(0.0)),
        spawn_patch(&mut game, (at(1.0), blind)),
        spawn_patch(&mut game, (at(2.0), CollisionLayers::new(0b10, 0b11))),
        spawn_patch(&mut game, (at(3.0), blind, ClothGroups::default())),
    ];
    game.run(0.5);
    let rests = patches.map(|patch| lowest_y(&game.drawn(patch)) > 0.0);
    assert_eq!(rests, [true, false, false, true]);
}

#[test]
fn cloth_holds_or_slides_by_the_friction_of_a_collider_or_its_body() {
    let mut game = game(60.0);
    let slope = Transform::from_rotation(Quat::from_rotation_z(35f32.to_radians()));
    let body = game.spawn((RigidBody::Static, Friction::new(0.9), slope));
    let floor = game.spawn((Collider::half_space(Vec3::Y), ChildOf(body)));
    let patch = spawn_patch(&mut game, slope);
    game.run(1.0);
    assert_near(game.local(patch)[12].x, 0.0, 0.01);
    game.insert(floor, Friction::ZERO);
    game.run(0.5);
    assert_near(
        game.local(patch)[12].x,
        -9.81 * 35f32.to_radians().sin() / 8.0,
        0.07,
    );
}

#[test]
fn a_character_controller_gives_way_to_the_body_inside_it() {
    let mut game = game(60.0);
    let hero = game.spawn((RigidBody::Kinematic, Collider::capsule(0.4, 1.0)));
    game.update();
    game.spawn((BodyCollider::Mesh, ChildOf(hero)));
    let cape = game.spawn_banner(Transform::from_xyz(0.0, 0.0, -0.2));
    game.run(0.5);
    assert_near(game.drawn(cape)[MIDDLE].z, -0.2, 0.001);
}

#[test]
fn cloth_does_not_wind_up_a_body_while_physics_is_paused() {
    let mut game = game(60.0);
    let at = Transform::from_xyz(0.0, -0.21, 0.0);
    let ball = game.spawn((
        RigidBody::Dynamic,
        Collider::sphere(0.2),
        Mass(0.1),
        GravityScale(0.0),
        at,
    ));
    game.run(0.1);
    game.world_mut().resource_mut::<Time<Physics>>().pause();
    let sheet = game.spawn_cloth(level(11), ());
    game.run(1.0);
    assert_eq!(
        game.world().get::<LinearVelocity>(ball).unwrap().0,
        Vec3::ZERO
    );
    assert_near(game.drawn(sheet)[60].y, 0.0, 0.02);
}
