//! Colliders from components and meshes.

use crate::support::*;

/// The height at which a small sheet comes to rest on top of something.
fn rest_height(game: &mut Game) -> f32 {
    let sheet = game.spawn_cloth(
        level(11).scaled_by(Vec3::splat(0.3)),
        (
            Fabric {
                friction: 1.0,
                ..default()
            },
            Transform::from_xyz(0.0, 1.3, 0.0),
        ),
    );
    game.run(2.0);
    assert_eq!(game.errors(), []);
    game.drawn(sheet)[60].y
}

#[test]
fn every_shape_is_as_large_as_bevy_draws_it_under_any_scale() {
    let cases: [(ClothCollider, Mesh); 6] = [
        (ClothCollider::sphere(0.5), default_mesh()),
        (ClothCollider::capsule(0.3, 0.4), default_mesh()),
        (
            ClothCollider::tapered_capsule(0.1, 0.3, 0.4),
            default_mesh(),
        ),
        (ClothCollider::cuboid(1.0, 1.0, 1.0), default_mesh()),
        (ClothCollider::mesh(), Sphere::new(0.5).into()),
        (ClothCollider::convex_hull(), Torus::new(0.2, 1.2).into()),
    ];
    for (collider, mesh) in cases {
        for scale in [Vec3::splat(2.0), Vec3::new(2.0, 0.5, 3.0)] {
            let mut game = Game::new();
            game.spawn_mesh(
                mesh.clone(),
                (collider.clone(), Transform::from_scale(scale)),
            );
            assert_near(rest_height(&mut game), 0.5 * scale.y + 0.005, 0.004);
        }
    }
}

fn default_mesh() -> Mesh {
    Cuboid::default().into()
}

#[test]
fn a_mesh_that_deforms_or_grows_every_frame_lifts_cloth() {
    for by_scale in [false, true] {
        let mut game = Game::new();
        let mesh = game.meshes().add(default_mesh());
        let block = game.spawn((ClothCollider::mesh(), Mesh3d(mesh.clone())));
        let sheet = game.spawn_cloth(
            level(11).scaled_by(Vec3::splat(0.5)),
            Transform::from_xyz(0.0, 0.505, 0.0),
        );
        for frame in 0..=60 {
            let height = 1.0 + (frame as f32 / 60.0).powi(2);
            if by_scale {
                game.transform(block).scale.y = height;
            } else {
                *game.meshes().get_mut(&mesh).unwrap() = Cuboid::new(1.0, height, 1.0).into();
            }
            game.update();
        }
        assert_near(game.drawn(sheet)[60].y, 1.005, 0.002);
    }
}

#[test]
fn groups_let_cloth_through_and_the_query_tells_what_it_crosses() {
    let mut game = Game::new();
    let wall = game.spawn_mesh(
        level(2).scaled_by(Vec3::splat(3.0)),
        (ClothCollider::mesh(), ClothGroups::new(1, 1)),
    );
    let sheet = game.spawn_cloth(
        level(5),
        (ClothGroups::new(2, 2), Transform::from_xyz(0.0, 0.1, 0.0)),
    );
    game.run(1.0);
    assert_below(game.drawn(sheet)[12].y, -0.5);

    game.simulation().running = false;
    let banner = game.spawn_banner(Transform::from_xyz(0.0, 0.02, 0.1));
    game.update();
    let crossings = game.cloths().crossings();
    assert!(crossings.iter().any(|found| found.through == wall
        && found.edge[0].entity == banner
        && found.point.y.abs() < 1e-4));
}

#[test]
fn the_higher_layer_ends_up_outside() {
    let mut game = Game::new();
    game.spawn(ClothCollider::plane());
    let [coat, shirt] = [(0.01, 1, 0.5), (0.03, 0, 0.7)].map(|(y, layer, size)| {
        game.spawn_cloth(
            level(21).scaled_by(Vec3::splat(size)),
            (
                Cloth { layer, ..default() },
                Transform::from_xyz(0.0, y, 0.0),
            ),
        )
    });
    game.run(3.0);
    assert!(game.drawn(coat)[MIDDLE].y > game.drawn(shirt)[MIDDLE].y);
}

#[test]
fn each_bad_collider_gets_one_error_and_is_skipped() {
    let mut game = Game::new();
    let empty = ColliderShape::Triangles {
        positions: vec![],
        triangles: vec![],
    };
    let cases = [
        (game.spawn(ClothCollider::sphere(f32::NAN)), "radius is NaN"),
        (
            game.spawn(ClothCollider::cuboid(1.0, 0.0, 1.0)),
            "size is 0",
        ),
        (game.spawn(ClothCollider::new(empty)), "triangle"),
        (game.spawn(ClothCollider::mesh()), "needs a Mesh3d"),
        (
            game.spawn((ClothCollider::plane(), Transform::from_scale(Vec3::ZERO))),
            "scale of zero",
        ),
        (
            game.spawn((
                ClothCollider::plane(),
                Transform::from_translation(Vec3::NAN),
            )),
            "not finite",
        ),
    ];
    let sheet = game.spawn_cloth(level(5), Transform::from_xyz(0.0, 0.1, 0.0));
    game.run(1.0);
    cases
        .into_iter()
        .for_each(|(entity, words)| assert_one_error(&game, entity, words));
    assert_below(game.drawn(sheet)[12].y, -0.5);
}
