//! Sewing picked borders.

use super::*;

#[test]
fn picked_borders_are_sewn_without_a_twist() {
    for mut bench in [tube(), modelled()] {
        let copy = bench
            .edit("Copy", |edit| edit.mirror(0, Mirror::FrontBack))
            .unwrap();
        bench
            .edit("Hide", |edit| {
                (1..copy).for_each(|it| edit.garment.pieces[it].hidden = true);
                Ok(())
            })
            .unwrap();
        let [a, b] = [1.0, -1.0].map(|z| bench.border_near(&hit(&bench, 0.19, 0.2, z)).unwrap());
        assert_eq!((a.piece, b.piece), (0, copy));
        let seam = bench.edit("Sew", |edit| edit.sew(&[a], &[b])).unwrap();
        assert!(bench.mesh().seams[seam].len() >= 9);
        assert_near(widest(&bench, &bench.mesh().seams[seam]), 0.2, 1e-4);
        assert!(bench.garment().twisted_seams().unwrap().is_empty());
        bench
            .edit("Flip", |edit| {
                edit.seam(seam)?.flip();
                Ok(())
            })
            .unwrap();
        assert_eq!(bench.garment().twisted_seams().unwrap(), [seam]);
    }
}

#[test]
fn a_run_of_border_can_turn_a_corner() {
    let mut bench = tube();
    let [a, b] = [1.0, -1.0].map(|z| {
        bench
            .border_between(&hit(&bench, 0.199, 0.1, z), &hit(&bench, 0.1, 0.001, z))
            .unwrap()
    });
    let seam = bench.edit("Sew", |edit| edit.sew(&[a], &[b])).unwrap();
    let Seam { a, b, .. } = &bench.garment().seams[seam];
    [a, b]
        .iter()
        .for_each(|side| assert_near(bench.garment().length_of(side), 0.2, 1e-4));
}
