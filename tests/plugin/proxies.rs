//! Simulating at another resolution than is drawn.

use crate::support::*;

#[test]
fn a_given_proxy_drives_a_fine_two_layered_mesh_and_keeps_its_thickness() {
    let mut game = Game::new();
    let mut lined = level(61).translated_by(Vec3::Y * 0.005);
    lined
        .merge(&level(61).translated_by(Vec3::Y * -0.005))
        .unwrap();
    let proxy = ClothProxy::Mesh(game.meshes().add(level(11)));
    let sheet = game.spawn_cloth(lined.clone(), (proxy, Pins::side(Vec3::NEG_Z, 0.0)));
    game.start(sheet);
    assert_below(furthest_apart(&game.drawn(sheet), &positions(&lined)), 1e-4);
    game.run(4.0);
    assert_eq!(game.cloth(sheet).particle_count(), 121);
    let drawn = game.drawn(sheet);
    assert_near(lowest_y(&drawn), -1.0, 0.02);
    drawn
        .iter()
        .zip(&drawn[3721..])
        .for_each(|(outer, inner)| assert_near(outer.distance(*inner), 0.01, 0.001));
    assert_eq!(
        game.edit(sheet, |cloth| cloth.cut(Vec3::ZERO, Vec3::X, 1.0)),
        Err(ClothFault::CutProxy)
    );
}

#[test]
fn a_fine_mesh_is_decimated() {
    let mut game = Game::new();
    let sheet = game.spawn_cloth(
        level(101),
        (ClothProxy::EdgeLength(0.08), Pins::vertices([0, 100])),
    );
    game.start(sheet);
    game.run(4.0);
    assert!((120..300).contains(&game.cloth(sheet).particle_count()));
    assert_eq!(game.drawn(sheet).len(), 10_201);
    assert_below(
        game.drawn(sheet)[100].distance(Vec3::new(0.5, 0.0, -0.5)),
        0.001,
    );
    assert_near(lowest_y(&game.drawn(sheet)), -1.03, 0.06);
}

#[test]
fn two_triangles_are_subdivided_and_drape_over_a_ball() {
    let mut game = Game::new();
    game.spawn((
        ClothCollider::sphere(0.2),
        Transform::from_xyz(0.0, -0.25, 0.0),
    ));
    let quad = game.spawn_cloth(level(2), ClothProxy::Automatic);
    game.start(quad);
    let uvs = attribute::<Vec2>(game.mesh(quad), Mesh::ATTRIBUTE_UV_0);
    assert!(
        game.local(quad)
            .iter()
            .zip(uvs)
            .all(|(point, uv)| uv.distance(point.xz() + 0.5) < 1e-4)
    );
    game.run(2.0);
    assert!((1000..2200).contains(&game.cloth(quad).particle_count()));
    let drawn = game.drawn(quad);
    assert!(drawn[..4].iter().all(|corner| corner.y < -0.4));
    assert_near(
        -highest(drawn.iter().map(|point| -point.distance(Vec3::Y * -0.25))),
        0.205,
        0.004,
    );
}
