//! Placement, scale, frame rate and pausing.

use crate::support::*;

#[test]
fn t1_a_tilted_sheet_starts_where_it_is_put_and_lands_at_its_margin() {
    let mut game = Game::new();
    game.simulation().air_density = 0.0;
    game.spawn(ClothCollider::plane());
    let place =
        Transform::from_xyz(0.0, 1.0, 0.0).with_rotation(Quat::from_rotation_x(30f32.to_radians()));
    let sheet = game.spawn_cloth(level(21), place);
    let start = positions(&level(21).transformed_by(place));
    game.update();
    assert_below(furthest_apart(&game.drawn(sheet), &start), 0.0001);
    while lowest_y(&game.drawn(sheet)) > 0.02 {
        assert_below(
            highest(
                game.drawn(sheet)
                    .iter()
                    .zip(&start)
                    .map(|(now, start)| now.xz().distance(start.xz())),
            ),
            0.001,
        );
        game.update();
    }
    game.run(3.0);
    assert_near(lowest_y(&game.drawn(sheet)), Cloth::default().margin, 0.002);
}

#[test]
fn t2_scale_sets_size_and_mass() {
    for (modelled, scale, length, mass) in [(1.0, 2.0, 2.0, 0.5), (100.0, 0.01, 1.0, 0.125)] {
        let mut game = Game::new();
        let parent = game.spawn(Transform::from_scale(Vec3::splat(scale)));
        let banner = game.spawn_cloth(
            upright(21).scaled_by(Vec3::splat(modelled)),
            (Pins::top(0.0), ChildOf(parent)),
        );
        game.run(3.0);
        assert_near(
            game.drawn(banner)[10].y - lowest_y(&game.drawn(banner)),
            length,
            0.02 * length,
        );
        assert_near(game.cloth(banner).mass(), mass, 0.01 * mass);
    }
}

#[test]
fn rescaling_running_cloth_keeps_its_motion() {
    let mut game = Game::new();
    let sheet = game.spawn_cloth(level(21), Pins::vertices(0..21));
    game.run(3.0);
    for _ in 0..60 {
        game.transform(sheet).scale *= 1.007;
        game.update();
        assert_below(game.drawn(sheet)[HEM].y, -0.9);
    }
    game.run(2.0);
    assert_near(game.drawn(sheet)[HEM].y, -1.52, 0.03);
}

#[test]
fn t4_cloth_is_the_same_far_from_the_origin() {
    let shapes = [
        Vec3::ZERO,
        Vec3::new(100.0, 26.0, -100.0),
        Vec3::new(10_000.0, 0.0, 10_000.0),
    ]
    .map(|place| {
        let mut game = Game::new();
        let banner = game.spawn_banner((
            Transform::from_translation(place),
            Cloth {
                sleep: false,
                ..default()
            },
        ));
        game.run(10.0);
        let before = game.local(banner);
        game.update();
        assert_below(furthest_apart(&before, &game.local(banner)) * 60.0, 0.01);
        before
    });
    shapes[1..]
        .iter()
        .for_each(|shape| assert_below(furthest_apart(shape, &shapes[0]), 0.002));
}

#[test]
fn t5_the_frame_rate_does_not_matter() {
    let runs = [60.0, 30.0, 144.0].map(|fps| {
        let mut game = Game::with(fps, |_| ());
        let sheet = game.spawn_cloth(level(21), Pins::vertices(0..21));
        game.update();
        game.run(0.5);
        let hem = game.drawn(sheet).split_off(420);
        game.run(8.0);
        (hem, game.drawn(sheet)[HEM].y)
    });
    for (a, b) in [(0, 1), (0, 2), (1, 2)] {
        assert_below(furthest_apart(&runs[a].0, &runs[b].0), 0.01);
        assert_near(runs[a].1 / runs[b].1, 1.0, 0.005);
    }
}

#[test]
fn t6_a_pause_holds_still_and_a_long_frame_is_capped() {
    let mut game = Game::new();
    game.world_mut()
        .resource_mut::<Time<Virtual>>()
        .set_max_delta(std::time::Duration::MAX);
    let banner = game.spawn_banner(Transform::from_rotation(Quat::from_rotation_x(1.0)));
    game.run(0.4);
    let clock = game.spawn_cloth(
        level(3),
        (
            Transform::from_xyz(9.0, 0.0, 0.0),
            Aerodynamics {
                drag: 0.0,
                lift: 0.0,
            },
        ),
    );
    game.update();
    game.simulation().running = false;
    let before = game.drawn(banner);
    game.run(10.0);
    assert_eq!(game.drawn(banner), before);

    game.simulation().running = true;
    game.set_frame_time(5.0);
    game.update();
    let simulated = -game.cloth(clock).velocity(4).unwrap().y / 9.81;
    assert!(simulated > 0.0 && simulated <= 0.25, "{simulated}");
    assert_below(
        highest(game.strains(banner, &upright(21)).iter().map(|edge| edge.1)),
        0.05,
    );
}

#[test]
fn a_single_step_moves_one_sixtieth_and_a_reset_undoes_it() {
    let mut game = Game::with(20.0, |_| ());
    game.simulation().running = false;
    let sheet = game.spawn_cloth(level(5), ());
    game.run(0.5);
    game.simulation().step();
    game.run(0.5);
    assert_near(
        game.cloth(sheet).velocity(12).unwrap().y,
        -9.81 / 60.0,
        0.001,
    );
    game.simulation().reset();
    game.update();
    assert_below(
        furthest_apart(&game.drawn(sheet), &positions(&level(5))),
        1e-6,
    );
}

#[test]
fn each_cloth_has_its_own_time_scale_and_a_paused_one_moves_with_its_entity() {
    let mut game = Game::new();
    game.simulation().air_density = 0.0;
    let [slow, paused] = [(0.0, 0.5), (5.0, 0.0)].map(|(x, scale)| {
        game.spawn_cloth(
            level(5),
            (ClothTimeScale(scale), Transform::from_xyz(x, 0.0, 0.0)),
        )
    });
    game.update();
    game.transform(paused).translation.y = 1.0;
    game.run(2.0);
    assert_near(game.drawn(slow)[12].y, -4.905, 0.05);
    assert_near(game.drawn(paused)[12].y, 1.0, 1e-5);
}

#[test]
fn settled_cloth_is_first_drawn_draped_over_its_colliders() {
    let mut game = Game::new();
    game.spawn(ClothCollider::sphere(0.2));
    let sheet = game.spawn_cloth(
        level(21),
        (ClothSettle::default(), Transform::from_xyz(0.0, 0.3, 0.0)),
    );
    game.update();
    assert_near(game.drawn(sheet)[MIDDLE].y, 0.205, 0.01);
    assert_below(game.drawn(sheet)[0].y, -0.2);
}
