//! Operations on whole pieces.

use super::*;

#[test]
fn a_mirror_image_faces_out_and_has_its_darts() {
    let mut bench = tube();
    bench
        .edit("Dart", |edit| {
            edit.add_dart(0, 2, 0.25, 0.04, vec2(0.1, 0.3))
        })
        .unwrap();
    let copy = bench
        .edit("Mirror", |edit| edit.mirror(0, Mirror::FrontBack))
        .unwrap();
    let (mesh, normals) = (bench.mesh(), bench.mesh().normals());
    assert!(
        normals[mesh.parts[copy].vertices.clone()]
            .iter()
            .all(|normal| normal.z < -0.99)
    );
    let mut dart = mesh.seams[3]
        .as_flattened()
        .iter()
        .map(|&it| place(&bench, it));
    assert!(
        mesh.seams.len() == 4
            && dart.all(|at| (at.x - 0.1).abs() < 0.021 && (at.z + 0.1).abs() < 1e-6)
    );
}

#[test]
fn wrapping_keeps_lengths_and_the_distance_from_the_axis() {
    let mut bench = tube();
    set(&mut bench, |it| it.pieces[1].placement.translation.x = 0.05);
    bench
        .edit("Wrap", |edit| edit.wrap(0).and(edit.wrap(1)))
        .unwrap();
    bench
        .positions()
        .iter()
        .for_each(|at| assert_near(at.with_y(0.0).length(), 0.1, 1e-5));
    assert_near(area(&bench), 0.4, 0.002);
}

#[test]
fn deleting_a_piece_frees_only_what_was_sewn_to_it() {
    let mut bench = tube();
    let across = stroke(&bench, vec2(-0.25, 0.2), vec2(0.25, 0.2));
    bench.edit("Cut", |edit| edit.cut(&across, true)).unwrap();
    bench.edit("Delete", |edit| edit.delete_piece(0)).unwrap();
    assert_eq!(bench.mesh().seams.len(), 2);
    bench
        .mesh()
        .seams
        .iter()
        .for_each(|threads| assert_near(widest(&bench, threads), 0.2, 1e-3));
}

#[test]
fn a_file_in_centimetres_comes_in_at_true_size() {
    let (mut bench, mut mesh) = (tube(), modelled_square());
    mesh.positions.iter_mut().for_each(|at| *at *= 200.0);
    let piece = bench
        .edit("Add", |edit| Ok(edit.add_mesh("square", mesh)))
        .unwrap();
    assert_near(area(&bench), 0.4 + 0.64, 1e-4);
    bench
        .edit("Unit", |edit| edit.set_unit(piece, 0.001))
        .unwrap();
    assert_near(area(&bench), 0.4 + 0.0064, 1e-4);
}

#[test]
fn common_units_are_preferred() {
    for (side, expected, unit) in [
        (50.0, 0.9, 0.01),
        (3.0, 0.9, 1.0),
        (700.0, 0.9, 0.001),
        (67.0, 1.7, 0.0254),
        (17.0, 1.7, 0.1),
    ] {
        let mut mesh = modelled_square();
        mesh.fit(side);
        assert_eq!(likely_unit(&mesh, expected), unit, "{side}");
    }
}
