//! Running the cloth between edits.

use super::*;

#[test]
fn cloth_is_sewn_unpicked_and_cut_where_it_hangs() {
    let mut bench = tube();
    pin_the_top(&mut bench);
    run(&mut bench, 120);
    assert!(widest(&bench, &bench.mesh().stitches) < 0.001);

    let hung = bench.positions().to_vec();
    let [a, b] = [-0.1, 0.1].map(|x| bench.hit_on_panel(0, vec2(x, 0.0), 0.01).unwrap().vertex);
    bench.edit("Attach", |edit| edit.attach(a, b)).unwrap();
    assert_eq!(bench.positions(), hung);
    run(&mut bench, 90);
    assert!(widest(&bench, &[[a, b]]) < 0.001);

    let slit = [0.0, 0.2].map(|y| bench.hit_on_panel(0, vec2(0.0, y), 0.01).unwrap());
    bench
        .edit("Cut", |edit| edit.cut(&[slit.into()], false))
        .unwrap();
    let end = bench.hit_on_panel(0, vec2(0.0, 0.2), 0.01).unwrap();
    assert!(
        end.point.distance(slit[1].point) < 0.02 && widest(&bench, &bench.mesh().stitches) < 0.001
    );

    bench
        .edit("Unpick", |edit| edit.unpick(1).and(edit.unpick(0)))
        .unwrap();
    run(&mut bench, 90);
    assert!(
        bench.positions()[bench.mesh().parts[1].vertices.clone()]
            .iter()
            .all(|at| at.y < 0.5)
    );
    bench.reset();
    assert_eq!(bench.positions(), bench.mesh().positions);
}

#[test]
fn another_edge_length_goes_back_to_the_layout() {
    let mut bench = tube();
    run(&mut bench, 2);
    assert!(bench.is_draped());
    set(&mut bench, |it| it.studio.edge = 0.05);
    assert!(!bench.is_draped() && bench.positions() == bench.mesh().positions);
}

#[test]
fn a_hand_pulls_only_as_far_as_the_cloth_gives() {
    let mut bench = tube();
    pin_the_top(&mut bench);
    let hem = front(&bench, 0.0, 0.001);
    let mut trial = run(&mut bench, 60);
    let mut pull = |target| {
        trial.grab(Some((hem, target))).unwrap();
        (0..90).for_each(|_| trial.step().unwrap());
        trial.positions()[hem as usize]
    };
    let near = vec3(0.0, 0.7, 0.4);
    assert_near(pull(near).distance(near), 0.0, 0.06);
    // The panel is 50 cm long. Its weight keeps a hand of limited strength a little below level.
    let reach = pull(vec3(0.0, 1.0, 5.0)) - vec3(0.0, 1.0, 0.1);
    assert_near(reach.length(), 0.5, 0.03);
    assert!(reach.angle_between(Vec3::Z) < 15f32.to_radians(), "{reach}");
}

#[test]
fn a_shortened_skirt_is_refitted_and_saved_as_it_hangs() {
    let outline =
        Outline::polygon([(-0.4, 0.0), (0.4, 0.0), (0.19, 0.5), (-0.19, 0.5)].map(Vec2::from));
    let mut skirt = garment([
        (outline.clone(), vec3(0.0, 0.56, 0.2)),
        (outline.mirrored(), vec3(0.0, 0.56, -0.2)),
    ]);
    skirt.sew([Run::new(0, 1)], [Run::new(1, 3)]).unwrap();
    skirt.sew([Run::new(0, 3)], [Run::new(1, 1)]).unwrap();
    skirt.studio.edge = 0.025;
    let mut bench = Workbench::new(skirt).unwrap();
    let drape = |bench: &mut Workbench| {
        let mut trial = bench.trial().start().unwrap();
        let first = trial.stage();
        let report = std::iter::repeat_with(|| trial.step().map(|()| trial.take_report()))
            .find_map(Result::unwrap)
            .unwrap();
        assert!(report.is_good(), "{report:?}");
        bench.follow(&trial);
        (
            first,
            bench
                .positions()
                .iter()
                .fold(f32::MAX, |low, at| low.min(at.y)),
        )
    };
    let (first, long) = drape(&mut bench);
    for piece in 0..2 {
        bench
            .edit("Shorten", |edit| edit.move_edge(piece, 0, Vec2::Y * 0.03))
            .unwrap();
    }
    assert!(first == Stage::Sewing && bench.needs_refit());
    let (first, short) = drape(&mut bench);
    assert_eq!(first, Stage::Smoothing);
    assert_near(short - long, 0.03, 0.015);

    let saved =
        Garment::parse(bench.to_garment().to_ron().as_bytes(), "skirt.garment.ron").unwrap();
    let worn = saved.wear(&BODY).unwrap();
    for positions in [
        Workbench::new(saved).unwrap().positions(),
        &worn.mesh.positions,
    ] {
        assert!(
            positions
                .iter()
                .zip(bench.positions())
                .all(|(a, b)| a.distance(*b) < 1e-4)
        );
    }
}
