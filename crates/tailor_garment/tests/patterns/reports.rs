//! A drape that failed says so.

use glam::{Vec3, vec3};
use tailor_garment::*;

use crate::support::*;

fn drape(garment: &Garment, body: &Body) -> Report {
    let draping = Draping::new(garment, body, 0.03).unwrap();
    draping.finish().unwrap().report
}

#[track_caller]
fn assert_says(report: &Report, words: &str) {
    let says = report.faults.iter().any(|fault| fault.contains(words));
    assert!(says, "{report:?} lacks {words:?}");
}

fn moved(draft: Draft, by: Vec3) -> Garment {
    let mut garment = draft.draft(&MANNEQUIN).unwrap();
    (garment.pieces.iter_mut()).for_each(|piece| piece.placement.translation += by);
    garment
}

fn scaled_body(scale: Vec3) -> Result<Body, DrapeError> {
    let mut mesh = TriangleMesh::from(&*MANNEQUIN);
    mesh.positions.iter_mut().for_each(|at| *at *= scale);
    Body::new(&mesh)
}

#[test]
fn a_piece_that_falls_is_named() {
    let mut skirt = moved(Draft::Skirt, Vec3::ZERO);
    let loose = garment([(rectangle(0.2, 0.2), vec3(0.0, 1.0, 1.0))]);
    skirt.pieces.extend(loose.pieces);
    assert_says(&drape(&skirt, &BODY), "\"p0\" slid down or fell");
}

#[test]
fn a_garment_in_the_wrong_place_is_not_good() {
    for (draft, by, words) in [
        (Draft::Skirt, vec3(0.0, -0.5, 0.0), "below the hips"),
        (Draft::Skirt, vec3(0.0, -0.2, 0.0), "rode up"),
        (Draft::Skirt, vec3(0.0, 0.0, 0.8), "not on the body"),
        (Draft::Dress, vec3(0.0, 0.5, 0.0), "over the face"),
        (Draft::TShirt, vec3(0.5, 0.0, 0.0), "not on the body"),
    ] {
        assert_says(&drape(&moved(draft, by), &BODY), words);
    }
}

#[test]
fn a_scarf_over_one_shoulder_does_not_go_round_the_body() {
    let mut scarf = garment([(rectangle(0.06, 0.5), vec3(0.12, 1.45, 0.25))]);
    scarf.pieces[0].placement.rotation.x = -90.0;
    assert_says(&drape(&scarf, &BODY), "does not go round it");
}

#[test]
fn a_strap_that_is_too_long_and_has_slipped_is_named() {
    let mut bench = Workbench::new(moved(Draft::Dress, Vec3::ZERO)).unwrap();
    // The edges of the left shoulder's seam.
    for (piece, edge) in [(0, 6), (1, 9)] {
        let lengthen = |edit: &mut Edit| edit.move_edge(piece, edge, glam::Vec2::Y * 0.2);
        bench.edit("Lengthen", lengthen).unwrap();
    }
    let dress = bench.garment();
    let Draped { mut mesh, report } = Draping::new(dress, &BODY, 0.03).unwrap().finish().unwrap();
    assert!(report.is_good(), "{report:?}");
    let strap = (mesh.positions.iter_mut()).filter(|at| at.x > 0.03 && at.y > 1.33);
    strap.for_each(|at| *at += vec3(0.1, -0.2, 0.0));
    let slipped = Draping::resume(dress, &BODY, 0.03, &mesh).unwrap().finish();
    assert_says(&slipped.unwrap().report, "slipped off the left shoulder");
}

#[test]
fn pins_to_a_body_that_is_not_there_are_not_good() {
    let mut pinned = moved(Draft::Skirt, vec3(0.0, 0.0, 1.0));
    pinned.pieces[0].pins.push(Pin {
        at: Spot::Flat(glam::vec2(0.0, 1.0)),
        radius: 0.05,
        to: Anchor::Body,
        slack: 0.0,
    });
    assert_says(&drape(&pinned, &BODY), "held in mid-air");
}

#[test]
fn an_empty_sleeve_is_not_good() {
    let mut shirt = moved(Draft::TShirt, Vec3::ZERO);
    // These close in front of the arms.
    for sleeve in &mut shirt.pieces[2..] {
        sleeve.placement.translation.z = 0.3 + 0.1 * sleeve.placement.translation.z;
    }
    assert_says(&drape(&shirt, &BODY), "arm is not in its sleeve");
}

#[test]
fn a_full_skirt_does_not_hide_a_tight_bodice() {
    let size = Measurements {
        bust: 0.74,
        ..Measurements::default()
    };
    let mut dress = Draft::Dress.draft(&Mannequin::new(&size).unwrap()).unwrap();
    for (index, piece) in dress.pieces.iter_mut().enumerate() {
        let Form::Panel(panel) = &mut piece.form else {
            unreachable!()
        };
        if index < 2 {
            (panel.outline.edges.iter_mut()).for_each(|edge| edge.start.x *= 0.95);
            continue;
        }
        let top = panel
            .outline
            .edges
            .iter()
            .map(|it| it.start.y)
            .fold(f32::MIN, f32::max);
        let hem = panel
            .outline
            .edges
            .iter_mut()
            .filter(|it| it.start.y < top - 0.2);
        hem.for_each(|edge| edge.start = glam::vec2(2.5 * edge.start.x, edge.start.y - 0.9));
    }
    let report = drape(&dress, &BODY);
    assert!(
        report.stretch_mean < 0.02 && report.stretch_p95 < 0.1,
        "{report:?}"
    );
    assert!(report.stretch_worst > 0.15, "{report:?}");
    assert_says(&report, "bodice");
}

#[test]
fn trousers_for_a_smaller_body_are_too_tight() {
    let small = Measurements {
        bust: 0.74,
        waist: 0.55,
        hips: 0.8,
        ..Measurements::default()
    };
    let tight = Draft::Trousers.draft(&Mannequin::new(&small).unwrap());
    assert_says(&drape(&tight.unwrap(), &BODY), "too tight");
}

#[test]
fn a_body_in_other_units_is_named_as_the_cause() {
    assert_fails(scaled_body(Vec3::splat(100.0)), "must be in metres");
    let dress = moved(Draft::Dress, Vec3::ZERO);
    for scale in [0.1, 3.28] {
        let body = scaled_body(Vec3::splat(scale)).unwrap();
        assert_fails(Draping::new(&dress, &body, 0.03), "must be in metres");
    }
    let report = drape(&dress, &scaled_body(Vec3::splat(2.0)).unwrap());
    assert_says(&report, "check its units");
}
