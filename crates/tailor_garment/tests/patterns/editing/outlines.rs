//! Reshaping panels.

use super::*;

#[test]
fn a_dart_takes_its_width_out_of_an_edge_and_a_seam() {
    let mut bench = tube();
    bench
        .edit("Dart", |edit| {
            edit.add_dart(0, 1, 0.5, 0.04, vec2(0.1, 0.25))
        })
        .unwrap();
    assert_near(area(&bench), 0.4 - 0.002, 1e-5);
    let garment = bench.garment();
    assert_near(garment.length_of(&garment.seams[0].a), 0.46, 1e-5);
    assert_near(garment.length_of(&garment.seams[1].a), 0.5, 1e-5);
    assert_near(widest(&bench, &bench.mesh().seams[2]), 0.04, 1e-5);
    bench
        .edit("Take it out", |edit| edit.remove_corner(0, 3))
        .unwrap();
    assert_eq!(bench.garment().seams.len(), 2);
    assert_near(area(&bench), 0.4, 1e-5);
}

#[test]
fn a_new_corner_keeps_the_curve_and_the_seam() {
    for curve in [
        Curve::Arc(-0.2),
        Curve::Quadratic(vec2(0.3, -0.3)),
        Curve::Cubic(vec2(0.1, -0.3), vec2(0.8, 0.1)),
    ] {
        let mut bench = tube();
        bench
            .edit("Curve", |edit| {
                edit.edge(0, 1)?.curve = curve;
                Ok(())
            })
            .unwrap();
        let measure = |it: &Garment| {
            [
                it.pieces[0].panel().unwrap().outline.area(),
                it.length_of(&it.seams[0].a),
            ]
        };
        let before = measure(bench.garment());
        bench
            .edit("Corner", |edit| edit.add_corner(0, 1, 0.3))
            .unwrap();
        (0..2).for_each(|it| assert_near(measure(bench.garment())[it], before[it], 1e-4));
        assert_near(
            bench.garment().pieces[0].edge_length(1),
            0.3 * before[1],
            1e-4,
        );
    }
}

#[test]
fn a_slit_stays_open_when_its_hem_moves() {
    for rise in [0.1, -0.3] {
        let mut bench = tube();
        let slit = stroke(&bench, vec2(0.1, 0.001), vec2(0.1, 0.2));
        bench.edit("Cut", |edit| edit.cut(&slit, false)).unwrap();
        bench
            .edit("Hem", |edit| edit.move_edge(0, 0, Vec2::Y * rise))
            .unwrap();
        let cut = &bench.garment().pieces[0].panel().unwrap().cuts[0];
        assert!(cut[0].distance(vec2(0.1, rise)) < 1e-4, "{cut:?}");
        assert!(cut[1].distance(vec2(0.1, 0.2)) < 1e-4, "{cut:?}");
    }
}

#[test]
fn a_slit_stays_open_when_its_garment_is_graded() {
    let mut bench = tube();
    set(&mut bench, |it| {
        it.pieces
            .iter_mut()
            .for_each(|it| it.placement.translation.y += 0.4)
    });
    let slit = [0.2, 0.05].map(|x| bench.hit_on_panel(0, vec2(x, 0.2), 0.01).unwrap());
    bench
        .edit("Cut", |edit| edit.cut(&[slit.into()], false))
        .unwrap();
    let made = Garment {
        figure: Some(BODY.figure()),
        ..bench.to_garment()
    };
    for scale in [0.8, 1.3] {
        let mut figure = BODY.figure();
        (figure.girths[1..5].iter_mut()).for_each(|girth| *girth *= scale);
        let graded = made.resized(figure).unwrap();
        let panel = graded.pieces[0].panel().unwrap();
        assert_near(panel.nearest_on_outlines()(panel.cuts[0][0]).gap, 0.0, 1e-4);
        graded.mesh(0.025).unwrap();
    }
}

#[test]
fn a_cut_past_an_armhole_can_be_graded() {
    let mut shirt = Draft::TShirt.draft(&MANNEQUIN).unwrap();
    let Form::Panel(back) = &mut shirt.pieces[1].form else {
        unreachable!()
    };
    back.cuts = vec![vec![vec2(0.0, 1.32), vec2(-0.2387, 1.2303)]];
    shirt.mesh(DEFAULT_EDGE).unwrap();
    let size = Measurements {
        height: 1.55,
        bust: 1.05,
        waist: 0.9,
        hips: 1.1,
        ..Measurements::default()
    };
    let body = Body::new(&(&Mannequin::new(&size).unwrap()).into()).unwrap();
    let graded = shirt.resized(body.figure()).unwrap();
    assert!(!graded.pieces[1].panel().unwrap().cuts.is_empty());
    graded.mesh(DEFAULT_EDGE).unwrap();
}
