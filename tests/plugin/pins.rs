//! Pins, grabs, and entities that hang on cloth.

use crate::support::*;

#[test]
fn pins_to_two_entities_follow_each_and_let_go_with_it() {
    let mut game = Game::new();
    let [left, right] = [-0.5, 0.5].map(|x| game.spawn(Transform::from_xyz(x, 0.5, 0.0)));
    let banner = game.spawn_banner(
        Pins::vertices([0])
            .to(left)
            .and(Pins::vertices([20]).to(right)),
    );
    game.update();
    game.transform(right).translation = Vec3::new(0.4, 0.6, 0.1);
    game.update();
    assert_below(
        game.drawn(banner)[20].distance(Vec3::new(0.4, 0.6, 0.1)),
        1e-5,
    );
    game.world_mut().despawn(right);
    game.run(4.0);
    assert_below(
        game.drawn(banner)[0].distance(Vec3::new(-0.5, 0.5, 0.0)),
        1e-5,
    );
    assert_below(game.drawn(banner)[20].y, 0.0);
}

#[test]
fn a_pin_added_while_running_holds_where_it_is_until_a_reset() {
    let mut game = Game::new();
    let sheet = game.spawn_cloth(level(21), Pins::vertices([0]));
    game.run(0.4);
    let caught = game.drawn(sheet)[20];
    game.insert(sheet, Pins::vertices([0, 20]));
    game.run(1.0);
    assert_below(game.drawn(sheet)[20].distance(caught), 1e-5);
    game.simulation().reset();
    game.run(1.0);
    assert_below(
        game.drawn(sheet)[20].distance(Vec3::new(0.5, 0.0, -0.5)),
        1e-5,
    );
}

#[test]
fn a_grab_draws_its_vertex_in_without_a_jump() {
    let mut game = Game::new();
    let banner = game.spawn_banner(());
    game.run(0.2);
    let place = Vec3::new(0.0, 0.0, 0.6);
    let hand = game.spawn((
        ClothGrab(ClothVertex::new(banner, HEM as u32)),
        Transform::from_translation(place),
    ));
    for _ in 0..60 {
        let before = game.drawn(banner)[HEM];
        game.update();
        assert_below(game.drawn(banner)[HEM].distance(before), 0.04);
    }
    assert_below(game.drawn(banner)[HEM].distance(place), 1e-5);
    game.world_mut().despawn(hand);
    game.run(4.0);
    assert_near(game.drawn(banner)[HEM].y, -0.5, 0.02);
}

#[test]
fn a_follower_and_its_children_are_on_the_vertex_in_the_same_frame() {
    let mut game = Game::new();
    let sheet = game.spawn_cloth(level(21), Pins::vertices(0..21));
    let bell = game.spawn(FollowVertex(ClothVertex::new(sheet, HEM as u32)));
    let clapper = game.spawn((Transform::from_xyz(0.0, 0.1, 0.0), ChildOf(bell)));
    game.run(0.5);
    let normal = attribute::<Vec3>(game.mesh(sheet), Mesh::ATTRIBUTE_NORMAL)[HEM];
    assert_below(
        game.world()
            .get::<GlobalTransform>(clapper)
            .unwrap()
            .translation()
            .distance(game.drawn(sheet)[HEM] + 0.1 * normal),
        1e-4,
    );
}

#[test]
fn bad_settings_get_one_error_each_and_the_good_pins_hold() {
    let mut game = Game::new();
    let gone = game.spawn(());
    let beyond = game.spawn_banner(Pins::vertices([0, 999]));
    let nowhere = game.spawn_banner((
        Pins::within(Vec3::splat(4.0), Vec3::splat(5.0)),
        ClothGroups::NONE,
    ));
    let lost = game.spawn_banner((Pins::top(0.0).to(gone), ClothGroups::NONE));
    let weightless = game.spawn_banner((
        Fabric {
            density: -1.0,
            ..default()
        },
        ClothGroups::NONE,
    ));
    game.run(0.5);
    assert_one_error(&game, beyond, "vertex 999 is out of range");
    assert_one_error(&game, nowhere, "holds none of its vertices");
    assert_one_error(&game, lost, "has no transform");
    assert_one_error(&game, weightless, "density is -1");
    assert!(game.cloth(beyond).is_pinned(0));
}
