//! Operations on single vertices.

use super::*;

#[test]
fn removing_a_vertex_takes_its_faces_and_leaves_other_marks() {
    for (mut bench, faces) in [
        (tube(), 6.0 * 0.433 * 0.025 * 0.025),
        (modelled(), 3.0 * 0.05 * 0.05),
    ] {
        let [gone, a, b] = [(0.0, 0.2), (0.1, 0.35), (-0.1, 0.3)].map(|(x, y)| front(&bench, x, y));
        let (before, ends) = (area(&bench), [a, b].map(|it| place(&bench, it)));
        bench
            .edit("Pin", |edit| {
                edit.pin(&[(gone, 0.0), (a, 0.0)], Anchor::World)
            })
            .unwrap();
        bench
            .edit("Attach", |edit| edit.attach(a, b).and(edit.attach(gone, b)))
            .unwrap();
        bench
            .edit("Remove", |edit| edit.remove_vertex(gone))
            .unwrap();
        assert_near(before - area(&bench), faces, 1e-5);
        let mesh = bench.mesh();
        assert_eq!(
            Vec::from_iter(mesh.pins.iter().map(|pin| place(&bench, pin.vertex))),
            [ends[0]]
        );
        assert_eq!(
            Vec::from_iter(
                mesh.pairs
                    .iter()
                    .map(|pair| pair.map(|it| place(&bench, it)))
            ),
            [ends]
        );
    }
}

#[test]
fn expanding_moves_a_vertex_and_lets_its_edges_grow() {
    for mut bench in [tube(), modelled()] {
        let [from, to] = [(0.0, 0.001), (0.15, 0.2)].map(|(x, y)| front(&bench, x, y));
        let target = place(&bench, to);
        bench.edit("Expand", |edit| edit.expand(from, to)).unwrap();
        assert_eq!(
            (place(&bench, from), bench.mesh().sewn[from as usize]),
            (target, bench.mesh().sewn[to as usize])
        );
        let edges = bench.edges_at(from);
        assert!(edges.iter().any(|edge| edge.rest_length > 0.2));
        edges
            .iter()
            .for_each(|edge| assert_near(edge.length, edge.rest_length, 1e-5));
    }
}

#[test]
fn shrinking_and_gathering_shorten_rest_lengths() {
    let mut bench = tube();
    let [middle, side] = [0.0, 0.199].map(|x| front(&bench, x, 0.25));
    bench
        .edit("Shrink", |edit| {
            edit.shrink(middle, 0.15, 0.6)
                .and(edit.seam(0).map(|seam| seam.gather = 0.4))
        })
        .unwrap();
    bench
        .edges_at(middle)
        .iter()
        .for_each(|edge| assert_near(edge.rest_length / edge.length, 0.6, 0.01));
    let along = bench
        .edges_at(side)
        .into_iter()
        .filter(|edge| place(&bench, edge.to).x > 0.199);
    assert_near(
        along.map(|edge| edge.rest_length).sum(),
        2.0 * 0.6 * 0.025,
        1e-4,
    );
    assert_near(bench.strains()[middle as usize], 1.0 / 0.6 - 1.0, 0.03);
}

#[test]
fn a_vertex_can_be_expanded_on_and_on() {
    let mut bench = tube();
    let line = Vec::from_iter(0..60);
    for ends in line.windows(2) {
        bench
            .edit("Expand", |edit| edit.expand(ends[0], ends[1]))
            .unwrap();
    }
    assert!(
        line.iter()
            .all(|&it| place(&bench, it) == place(&bench, 59))
    );
}

#[test]
fn vertices_are_refused_once_an_edit_has_renumbered_them() {
    let twice = |edit: &mut Edit| edit.remove_vertex(11).and_then(|()| edit.remove_vertex(89));
    assert_fails(modelled().edit("Remove", twice), "an edit of its own");
    let after_deleting = |edit: &mut Edit| edit.delete_piece(0).and_then(|()| edit.attach(1, 2));
    assert_fails(tube().edit("Attach", after_deleting), "an edit of its own");
}
