//! Slits, and cuts right through.

use super::*;

#[test]
fn a_slit_has_two_sides_and_keeps_the_area() {
    for mut bench in [tube(), modelled()] {
        let (area_before, border_before) = (area(&bench), border(&bench));
        let slit = stroke(&bench, vec2(0.0, 0.001), vec2(0.0, 0.2));
        bench.edit("Cut", |edit| edit.cut(&slit, false)).unwrap();
        assert_near(border(&bench) - border_before, 0.4, 0.002);
        let across = stroke(&bench, vec2(-0.1, 0.1), vec2(0.1, 0.1));
        bench.edit("Cut", |edit| edit.cut(&across, false)).unwrap();
        assert_near(border(&bench) - border_before, 0.8, 0.002);
        assert_near(area(&bench), area_before, 1e-4);
    }
}

#[test]
fn cutting_right_through_makes_pieces_that_keep_their_marks() {
    for mut bench in [tube(), modelled()] {
        let (pieces, area_before) = (bench.garment().pieces.len(), area(&bench));
        let [low, high] = [0.05, 0.35].map(|y| front(&bench, 0.1, y));
        let ends = [low, high].map(|it| place(&bench, it));
        bench
            .edit("Marks", |edit| {
                edit.attach(low, high)
                    .and(edit.pin(&[(high, 0.0)], Anchor::Body))
            })
            .unwrap();
        let [left, right] = [-0.199, 0.199].map(|x| front(&bench, x, 0.2));
        bench
            .edit("Cut", |edit| edit.cut_between(left, right, true))
            .unwrap();

        let mesh = bench.mesh();
        assert_eq!(mesh.parts.len(), pieces + 1);
        assert_near(area(&bench), area_before, 1e-4);
        let [a, b] = mesh.pairs[0];
        assert!(mesh.part_of(a) != mesh.part_of(b) && mesh.pins[0].vertex == b);
        assert!(
            place(&bench, a).distance(ends[0]) < 0.002
                && place(&bench, b).distance(ends[1]) < 0.002
        );
        for seam in &bench.garment().seams {
            [&seam.a, &seam.b]
                .iter()
                .for_each(|side| assert_near(bench.garment().length_of(side), 0.5, 1e-4));
        }
        mesh.seams
            .iter()
            .for_each(|threads| assert_near(widest(&bench, threads), 0.2, 1e-3));
    }
}
