use glam::{Vec2, Vec3, vec2};
use proptest::{prelude::*, test_runner::RngSeed};
use tailor_garment::*;

use crate::editing::{modelled_square, tube};

/// Which operation, and the shares from 0 to 1 that choose its arguments.
type Choice = (u8, [f32; 4]);

fn pick(share: f32, count: usize) -> usize {
    (share * count as f32) as usize
}

fn apply(bench: &mut Workbench, (operation, [a, b, c, d]): Choice) -> Result<(), EditError> {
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
        _ => edit.add_dart(piece, edge, d, 0.03, tip),
    })
}

fn start() -> Workbench {
    let mut bench = tube();
    bench
        .edit("Add", |edit| Ok(edit.add_mesh("square", modelled_square())))
        .unwrap();
    Workbench::new(bench.to_garment()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn random_edits_stay_valid_and_can_be_saved_and_undone(choices in prop::collection::vec((0..25u8, prop::array::uniform4(0.0..0.9999f32)), 20..30)) {
        let mut bench = start();
        let first = bench.garment().clone();
        for (index, choice) in choices.into_iter().enumerate() {
            let before = bench.garment().clone();
            match apply(&mut bench, choice) {
                // These are what a wrong index after an operation would give.
                Err(error) => prop_assert!(*bench.garment() == before && !error.to_string().contains("has no edge") && !error.to_string().contains("not a place"), "{error}"),
                Ok(()) if bench.garment().pieces.is_empty() => {}
                Ok(()) => prop_assert!(bench.garment().mesh(0.025).as_ref() == Ok(bench.mesh())),
            }
            if index % 10 == 5 && !bench.garment().pieces.is_empty() {
                let mut trial = bench.trial().start().unwrap();
                trial.step().unwrap();
                bench.follow(&trial);
            }
            prop_assert!(bench.positions().iter().all(|at| at.is_finite()));
        }
        let (last, saved) = (bench.garment().clone(), bench.to_garment());
        let read = Garment::parse(saved.to_ron().as_bytes(), "random.garment.ron").unwrap();
        prop_assert!(read == saved);
        let reopened = Workbench::new(read).unwrap();
        prop_assert!(*reopened.garment() == last && reopened.is_draped() == saved.drape.is_some());

        let steps = std::iter::from_fn(|| bench.undo().ok()).count();
        prop_assert!(steps > 0 && *bench.garment() == first);
        (0..steps).for_each(|_| bench.redo().unwrap());
        prop_assert!(*bench.garment() == last);
    }
}
