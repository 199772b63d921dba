//! Refusals, undo and redo.

use super::*;

type Change<'a> = &'a dyn Fn(&mut Edit) -> Result<(), EditError>;

#[test]
fn a_refused_edit_changes_nothing() {
    let mut bench = tube();
    let (before, revisions) = (bench.garment().clone(), bench.revisions());
    assert_fails(
        bench.edit("Cross", |edit| {
            edit.edge(0, 0)?.start = vec2(0.4, 0.25);
            Ok(())
        }),
        "crosses edge",
    );
    assert_fails(
        bench.edit("Attach", |edit| edit.attach(0, 1_000_000)),
        "no vertex 1000000",
    );
    let missing = Wearer::Model {
        path: "nobody.obj".into(),
        unit: 1.0,
        z_up: false,
    };
    assert_fails(
        bench.edit("Body", |edit| {
            edit.garment.studio.set_wearer("", missing);
            Ok(())
        }),
        "nobody.obj",
    );
    assert_eq!(
        (bench.garment(), bench.revisions(), bench.undo_label()),
        (&before, revisions, None)
    );
}

#[test]
fn a_drag_is_one_step() {
    let mut bench = tube();
    let (start, state) = (bench.garment().clone(), bench.state());
    for _ in 0..5 {
        bench
            .edit_on("Shorten", |edit| edit.move_edge(0, 0, Vec2::Y * 0.02))
            .unwrap();
    }
    assert_near(area(&bench), 0.36, 1e-4);
    bench.undo().unwrap();
    assert_eq!(
        (bench.garment(), bench.state(), bench.redo_label()),
        (&start, state, Some("Shorten"))
    );
    bench.redo().unwrap();
    assert_near(area(&bench), 0.36, 1e-4);
}

#[test]
fn numbers_that_are_out_of_all_range_are_refused() {
    let mut bench = tube();
    for number in [f32::NAN, f32::INFINITY, -1e30] {
        let point = Vec2::splat(number);
        let changes: [Change; 5] = [
            &|edit| edit.move_edge(0, 0, point),
            &|edit| edit.bend_edge(0, 0, point),
            &|edit| edit.add_dart(0, 0, 0.5, 0.03, point),
            &|edit| edit.scale(0, Vec3::ZERO, Vec3::splat(number)),
            &|edit| edit.pin(&[(3, number)], Anchor::Body),
        ];
        assert!(changes.iter().all(|it| bench.edit("Edit", it).is_err()));
        assert_eq!(bench.hit_on_panel(0, point, 0.01), None);
    }
    assert_eq!(bench.garment(), tube().garment());
}

#[test]
fn the_default_workbench_has_its_body_and_undoes_its_first_edit() {
    let mut bench = Workbench::default();
    set(&mut bench, |it| it.pieces = tube().garment().pieces.clone());
    bench.undo().unwrap();
    assert!(bench.model().is_some() && *bench.garment() == Garment::default());
}
