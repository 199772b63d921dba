//! Cuts and tears, as they are drawn.

use crate::support::*;

#[test]
fn a_cut_appends_vertices_with_the_right_uvs_and_normals_and_a_reset_mends_it() {
    let mut game = Game::new();
    game.watch::<ClothTorn>();
    let banner = game.spawn_banner(());
    game.run(0.2);
    game.edit(banner, |cloth| cloth.cut(Vec3::ZERO, Vec3::Y, 1.0))
        .unwrap();
    game.run(0.3);
    assert!(
        matches!(game.seen::<ClothTorn>(), [torn] if torn.entity == banner && torn.vertices == (441..462))
    );
    let (mesh, drawn) = (game.mesh(banner), game.drawn(banner));
    let uvs = attribute::<Vec2>(mesh, Mesh::ATTRIBUTE_UV_0);
    for [a, b, c] in triangles(mesh) {
        [[a, b], [b, c], [c, a]].into_iter().for_each(|[a, b]| {
            assert_near(drawn[a].distance(drawn[b]), uvs[a].distance(uvs[b]), 0.003)
        });
    }
    assert!(
        attribute::<Vec3>(mesh, Mesh::ATTRIBUTE_NORMAL)
            .iter()
            .all(|normal| normal.z > 0.95)
    );
    assert_below(drawn[HEM].y, -0.8);
    game.simulation().reset();
    game.update();
    assert_eq!(game.mesh(banner).indices(), upright(21).indices());
    assert_below(
        furthest_apart(&game.drawn(banner), &positions(&upright(21))),
        0.002,
    );
}

#[test]
fn a_ball_tears_through_a_taut_sheet() {
    let mut game = Game::new();
    game.watch::<ClothTorn>();
    let frame = [Vec3::X, Vec3::NEG_X, Vec3::NEG_Y]
        .into_iter()
        .fold(Pins::top(0.0), |pins, side| pins.and(Pins::side(side, 0.0)));
    let sheet = game.spawn_banner((frame, ClothTearing::default()));
    let ball = game.spawn((
        ClothCollider::sphere(0.12),
        Transform::from_xyz(0.0, 0.0, -0.3),
    ));
    game.run(0.5);
    assert!(game.seen::<ClothTorn>().is_empty());
    for _ in 0..90 {
        game.transform(ball).translation.z += 0.02;
        game.update();
    }
    game.run(1.0);
    // A rim that lets the ball through is ten edges long, even when stretched to tearing.
    assert!(
        game.seen::<ClothTorn>()
            .iter()
            .map(|torn| torn.vertices.len())
            .sum::<usize>()
            >= 4
    );
    assert_below(
        highest(
            game.drawn(sheet)[..441]
                .iter()
                .filter(|point| point.y > -0.5)
                .map(|point| point.z),
        ),
        0.6,
    );
}
