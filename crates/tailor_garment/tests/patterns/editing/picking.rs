//! What is under the pointer.

use super::*;

#[test]
fn a_ray_finds_the_nearest_drawn_cloth() {
    let mut bench = tube();
    let found = hit(&bench, 0.05, 0.2, 1.0);
    assert!(found.piece == 0 && found.flat.distance(vec2(0.05, 0.2)) < 1e-5);
    assert!(place(&bench, found.vertex).distance(found.point) < 0.015);
    let (eye, behind) = (vec3(0.0, 0.7, 2.0), hit(&bench, 0.0, 0.2, -1.0).vertex);
    assert!(bench.is_visible(eye, found.vertex) && !bench.is_visible(eye, behind));

    set(&mut bench, |it| it.pieces[0].hidden = true);
    assert!(hit(&bench, 0.05, 0.2, 1.0).piece == 1 && bench.is_visible(eye, behind));
    let ball = PropShape::Capsule {
        center: vec3(0.0, 0.7, 0.5),
        radius: 0.1,
        length: 0.0,
    };
    set(&mut bench, |it| {
        it.studio.props.push(Prop::new("ball", ball))
    });
    assert!(!bench.is_visible(eye, behind) && bench.raycast(eye, Vec3::NEG_Z).is_none());
}

#[test]
fn layers_that_are_a_subnormal_distance_apart_can_be_picked() {
    let mut bench = modelled();
    let layers = (0..8u32).flat_map(|it| {
        [Vec3::ZERO, Vec3::X, Vec3::Y].map(|at| at.with_z(f32::from_bits(100 * it)))
    });
    let mesh = MeshPiece {
        positions: layers.collect(),
        triangles: (0..128)
            .map(|it| [0, 1, 2].map(|corner| it / 16 * 3 + corner))
            .collect(),
        ..MeshPiece::default()
    };
    set(&mut bench, |it| {
        it.pieces = vec![Piece::new("layers", Form::Mesh(mesh))]
    });
    let found = bench.raycast(vec3(0.2, 0.2, 1.0), Vec3::NEG_Z).unwrap();
    assert!(found.point.distance(vec3(0.2, 0.2, 0.0)) < 1e-6);
}
