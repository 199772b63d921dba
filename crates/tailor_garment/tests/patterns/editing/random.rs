//! Random sequences of edits.

use std::collections::HashMap;

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

/// Which operation, and the shares from 0 to 1 that choose its arguments.
type Choice = (u8, [f32; 4]);

fn pick(share: f32, count: usize) -> usize {
    (share * count as f32) as usize
}

fn apply(bench: &mut Workbench, (operation, [a, b, c, d]): Choice) -> Result<(), EditError> {
    match operation {
        25 => return bench.undo(),
        26 => return bench.redo(),
        _ => {}
    }
    let (garment, mesh) = (bench.garment(), bench.mesh());
    if garment.pieces.is_empty() {
        return bench.undo();
    }
    let (piece, seam) = (pick(a, garment.pieces.len()), pick(a, garment.seams.len()));
    let (edge, own) = (
        pick(b, garment.pieces[piece].edge_count()),
        mesh.parts[piece].vertices.clone(),
    );
    let [first, second] = [b, c].map(|share| (own.start + pick(share, own.len())) as u32);
    let any = pick(d, mesh.positions.len()) as u32;
    let hit = |vertex: u32| Hit {
        piece: mesh.part_of(vertex),
        vertex,
        point: bench.positions()[vertex as usize],
        flat: mesh.flat[vertex as usize],
    };
    let sides = [
        bench.border_between(&hit(first), &hit(second)),
        bench.border_near(&hit(any)),
    ]
    .map(Vec::from_iter);
    let (stroke, tip) = (vec![hit(first), hit(second), hit(any)], hit(second).flat);
    let ends = sides[0].first().map_or([first, second], |run| {
        [run.vertices[0], run.vertices[run.vertices.len() - 1]]
    });
    let shift = (vec2(c, d) - 0.5) * 0.2;
    bench.edit("Edit", |edit| match operation {
        0 => edit.attach(first, any),
        1 => edit.expand(first, any),
        2 | 3 => edit.sew(&sides[0], &sides[1]).map(drop),
        4 => edit.seam(seam).map(Seam::flip),
        5 => edit.seam(seam).map(|seam| seam.gather = 0.7 * b),
        6 => edit.unpick(seam),
        7 => edit.pin(&[(first, 0.0), (any, 0.1 * c)], Anchor::World),
        8 => edit.unpin(&[first, any]),
        9 => edit.remove_vertex(first),
        10 => edit.cut(&[stroke], d < 0.5),
        11 | 12 => edit.cut_between(ends[0], ends[1], operation == 11),
        13 => edit.shrink(first, 0.01 + 0.1 * c, 0.5 + d),
        14 => edit.duplicate(piece).map(drop),
        15 => edit
            .mirror(
                piece,
                if b < 0.5 {
                    Mirror::LeftRight
                } else {
                    Mirror::FrontBack
                },
            )
            .map(drop),
        16 => edit.scale(piece, Vec3::ZERO, Vec3::new(b, c, d) / 2.0 + 0.75),
        17 => edit.wrap(piece),
        18 => edit.delete_piece(piece),
        19 => edit.move_edge(piece, edge, shift),
        20 => edit.edge(piece, edge).map(|edge| edge.start += shift),
        21 => edit.bend_edge(piece, edge, tip + Vec2::X * shift),
        22 => edit.add_corner(piece, edge, c).map(drop),
        23 => edit.remove_corner(piece, edge),
        24 => edit.add_dart(piece, edge, d, 0.03, tip),
        27 => edit.unshrink(first, 0.2 * c),
        28 => edit
            .remove_vertex(first)
            .and_then(|()| edit.remove_vertex(second)),
        _ => {
            edit.garment.studio.edge = 0.02 + 0.08 * b;
            Ok(())
        }
    })
}

fn start() -> Workbench {
    let mut bench = tube();
    bench
        .edit("Add", |edit| Ok(edit.add_mesh("square", modelled_square())))
        .unwrap();
    Workbench::new(bench.to_garment()).unwrap()
}

/// A figure whose girths differ from the mannequin's by up to a fifth.
fn figure_of(shares: [f32; 4]) -> Figure {
    let mut figure = BODY.figure();
    for (girth, share) in figure.girths.iter_mut().zip(shares.iter().cycle()) {
        *girth *= 0.8 + 0.4 * share;
    }
    figure
}

fn check(choices: &[Choice]) {
    let mut bench = start();
    let mut states = HashMap::from([(bench.state(), bench.garment().clone())]);
    for (index, &choice) in choices.iter().enumerate() {
        if let Err(error) = apply(&mut bench, choice) {
            // These are what a wrong index after an operation would give.
            let faults = ["has no edge", "not a place"];
            assert!(
                !faults.iter().any(|it| error.to_string().contains(it)),
                "{error}"
            );
        }
        // A refusal, an undo and a redo each lead to a state that has been seen.
        let garment = bench.garment();
        assert!(
            garment
                == states
                    .entry(bench.state())
                    .or_insert_with(|| garment.clone())
        );
        if !garment.pieces.is_empty() {
            assert!(garment.mesh(garment.studio.edge).as_ref() == Ok(bench.mesh()));
            if index % 10 == 5 {
                run(&mut bench, 1);
                check_reopening(&bench);
            }
        }
        assert!(bench.positions().iter().all(|at| at.is_finite()));
    }
    check_reopening(&bench);
    if !bench.garment().pieces.is_empty() {
        let mut garment = bench.garment().clone();
        garment.figure = Some(BODY.figure());
        garment.resized(figure_of(choices[0].1)).unwrap();
    }
    for travel in [Workbench::undo, Workbench::redo] {
        while travel(&mut bench).is_ok() {
            assert!(*bench.garment() == states[&bench.state()]);
        }
    }
    assert_eq!(bench.redo_label(), None);
}

fn check_reopening(bench: &Workbench) {
    let (saved, reopened) = (bench.to_garment(), reopened(bench));
    assert!(reopened.garment() == bench.garment() && reopened.to_garment() == saved);
    if saved.drape.is_some() {
        let mut places = reopened.positions().iter().zip(bench.positions());
        assert!(reopened.is_draped() && places.all(|(a, b)| a.distance(*b) < 1e-4));
    }
}

fn choices() -> impl Strategy<Value = Vec<Choice>> {
    prop::collection::vec((0..30u8, prop::array::uniform4(0.0..0.9999f32)), 20..30)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_edits_stay_valid_and_can_be_saved_graded_and_undone(choices in choices()) {
        check(&choices);
    }
}
