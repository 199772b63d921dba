//! Attach pairs and rest lengths.

use crate::support::*;

#[test]
fn s2_chains_repeats_and_bad_pairs() {
    let mut game = Game::new();
    let banner = game.spawn_banner(());
    let [a, b, c, beyond] = [422, 428, 436, 441].map(|index| ClothVertex::new(banner, index));
    [[a, b], [b, c], [a, b], [a, a], [c, beyond]]
        .into_iter()
        .for_each(|[from, to]| game.pairs().add(from, to));
    game.run(3.0);
    let drawn = game.drawn(banner);
    assert_below(
        drawn[422]
            .distance(drawn[428])
            .max(drawn[428].distance(drawn[436]))
            .max(drawn[422].distance(drawn[436])),
        0.001,
    );

    let mut once = Game::new();
    let twin = once.spawn_banner(());
    [[422, 428], [428, 436]].into_iter().for_each(|[from, to]| {
        once.pairs()
            .add(ClothVertex::new(twin, from), ClothVertex::new(twin, to))
    });
    once.run(3.0);
    assert_eq!(once.drawn(twin), drawn);

    // Reading the pairs again does not repeat the errors.
    game.pairs().add(b, a);
    game.update();
    let errors = game.errors();
    assert_eq!(errors.len(), 2, "{errors:?}");
    assert!(errors[0].1.contains(&format!("({a}, {a})")) && errors[0].1.contains("same vertex"));
    assert!(
        errors[1].1.contains(&format!("({c}, {beyond})")) && errors[1].1.contains("out of range")
    );
}

#[test]
fn pairs_across_cloths_wait_for_both_and_can_change_while_running() {
    let mut game = Game::new();
    let late = game.meshes().reserve_handle();
    let left = game.spawn_banner(Transform::from_xyz(-0.6, 0.0, 0.0));
    let right = game.spawn((
        Cloth::default(),
        Pins::top(0.0),
        Mesh3d(late.clone()),
        Transform::from_xyz(0.6, 0.0, 0.0),
    ));
    let [a, b] = [ClothVertex::new(left, 440), ClothVertex::new(right, 420)];
    game.pairs().add(a, b);
    game.run(0.2);
    game.meshes().insert(&late, upright(21)).unwrap();
    game.run(2.0);
    let gap = |game: &Game| game.drawn(left)[440].distance(game.drawn(right)[420]);
    assert_below(gap(&game), 1e-5);
    game.pairs().remove(b, a);
    game.run(4.0);
    assert_near(gap(&game), 0.2, 0.05);

    game.pairs().add(a, b);
    game.world_mut().despawn(right);
    game.update();
    assert_eq!(game.pairs().iter().len(), 0);
    assert_eq!(game.errors(), []);
}

#[test]
fn a_pair_on_an_edge_gives_it_no_length_until_it_is_removed() {
    let mut game = Game::new();
    let banner = game.spawn_banner(());
    game.pairs()
        .add(ClothVertex::new(banner, 440), ClothVertex::new(banner, 439));
    game.run(2.0);
    assert_eq!(game.cloth(banner).rest_length(439, 440), Some(0.0));
    assert_below(
        game.drawn(banner)[439].distance(game.drawn(banner)[440]),
        1e-5,
    );
    game.pairs().clear();
    game.run(3.0);
    assert_near(
        game.drawn(banner)[439].distance(game.drawn(banner)[440]),
        0.05,
        0.003,
    );
}

#[test]
fn rest_length_applies_to_its_region_and_goes_with_the_component() {
    let mut game = Game::new();
    let hem = VertexSelection::Side {
        direction: Vec3::NEG_Y,
        depth: 0.1,
    };
    let banner = game.spawn_banner(RestLength::scale(0.5).within(hem));
    game.run(3.0);
    let edge = |game: &Game, vertex: usize| {
        game.drawn(banner)[vertex].distance(game.drawn(banner)[vertex + 1])
    };
    assert_near(edge(&game, HEM), 0.025, 0.002);
    assert_near(edge(&game, 52), 0.05, 0.003);
    game.world_mut().entity_mut(banner).remove::<RestLength>();
    game.run(3.0);
    assert_near(edge(&game, HEM), 0.05, 0.003);
}
