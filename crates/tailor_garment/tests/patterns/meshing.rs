use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};
use proptest::{prelude::*, test_runner::RngSeed};
use tailor_garment::*;

use crate::support::*;

fn single(outline: Outline) -> Garment {
    garment([(outline, Vec3::ZERO)])
}

fn smallest_angle(mesh: &GarmentMesh) -> f32 {
    let angles = mesh.triangles.iter().flat_map(|triangle| {
        let [a, b, c] = triangle.map(|vertex| mesh.flat[vertex as usize]);
        [(a, b, c), (b, c, a), (c, a, b)].map(|(a, b, c)| (b - a).angle_to(c - a).abs())
    });
    angles.fold(PI, f32::min).to_degrees()
}

#[test]
fn s6_a_bow_tie_is_refused_with_its_panel_and_both_edges() {
    let corners = [(0.0, 0.0), (0.5, 0.4), (0.5, 0.0), (0.0, 0.3)];
    let error = single(Outline::polygon(corners.map(Vec2::from))).mesh(DEFAULT_EDGE);
    assert_eq!(
        error.unwrap_err().to_string(),
        "panel \"p0\": edge 0 crosses edge 2"
    );
}

#[test]
fn s6_a_curve_that_passes_2_mm_from_itself_is_meshed() {
    // A crescent with blunt ends: its two arcs are 2 mm apart at the middle.
    let mut outline = rectangle(0.3, 0.052);
    outline.edges[0].curve = Curve::Arc(0.1 / 0.3);
    outline.edges[2].curve = Curve::Arc(-0.05 / 0.3);
    assert_near(
        outline.point(0, 0.5).distance(outline.point(2, 0.5)),
        0.002,
        1e-4,
    );
    let area = outline.area();
    assert_near(
        flat_area(&single(outline).mesh(DEFAULT_EDGE).unwrap()),
        area,
        0.005 * area,
    );
}

#[test]
fn edges_have_the_length_asked_for() {
    for edge in [0.008, 0.015, 0.04] {
        let mesh = single(circle(Vec2::ZERO, 0.3)).mesh(edge).unwrap();
        let mut lengths = sewn_edges(&mesh).concat();
        lengths.sort_by(f32::total_cmp);
        assert_near(lengths[lengths.len() / 2], edge, 0.03 * edge);
        assert_near(flat_area(&mesh), PI * 0.09, 0.002);
        assert!(smallest_angle(&mesh) > 25.0);
    }
}

#[test]
fn tiny_pattern_edges_make_no_slivers() {
    let corners = [
        (0.0, 0.0),
        (0.3, 0.0),
        (0.3, 0.2),
        (0.2999, 0.2001),
        (0.1, 0.2),
        (0.1, 0.2004),
        (0.0, 0.2),
    ];
    let mesh = single(Outline::polygon(corners.map(Vec2::from))).mesh(DEFAULT_EDGE);
    assert!(smallest_angle(&mesh.unwrap()) > 25.0);
}

#[test]
fn a_curve_of_a_thousand_tiny_lines_is_meshed_as_a_curve() {
    let corners = (0..1000).map(|step| Vec2::from_angle(TAU * step as f32 / 1000.0) * 0.1);
    let mesh = single(Outline::polygon(corners))
        .mesh(DEFAULT_EDGE)
        .unwrap();
    assert!(mesh.positions.len() < 220 && smallest_angle(&mesh) > 25.0);
    assert_near(open_length(&mesh), TAU * 0.1, 0.002);
}

#[test]
fn holes_are_left_open() {
    let mut garment = single(rectangle(0.4, 0.4));
    panel(&mut garment).holes.push(circle(vec2(0.0, 0.2), 0.1));
    let mesh = garment.mesh(DEFAULT_EDGE).unwrap();
    assert_near(flat_area(&mesh), 0.16 - PI * 0.01, 3e-4);
    panel(&mut garment).holes[0] = circle(vec2(1.0, 0.2), 0.1);
    assert_fails(garment.mesh(DEFAULT_EDGE), "hole is not inside");
}

#[test]
fn cuts_and_pins_survive_remeshing() {
    let mut garment = single(rectangle(0.4, 0.4));
    panel(&mut garment)
        .cuts
        .push(vec![vec2(0.03, 0.0), vec2(0.03, 0.15), vec2(0.13, 0.15)]);
    let spot = vec2(-0.1, 0.3);
    garment.pieces[0].pins.push(Pin {
        at: Spot::Flat(spot),
        radius: 0.0,
        to: Anchor::World,
        slack: 0.0,
    });
    for edge in [0.01, 0.03] {
        let mesh = garment.mesh(edge).unwrap();
        assert_near(open_length(&mesh), 1.6 + 2.0 * 0.25, 1e-3);
        assert_eq!(
            mesh.cloth_mesh().unwrap().particle_count(),
            mesh.positions.len()
        );
        assert!(mesh.flat[mesh.pins[0].vertex as usize].distance(spot) < 0.6 * edge);
    }
}

#[test]
fn the_right_side_follows_the_outline() {
    for (outline, side) in [
        (rectangle(0.2, 0.2), 1.0),
        (rectangle(0.2, 0.2).reversed(), -1.0),
    ] {
        let normals = single(outline).mesh(0.05).unwrap().normals();
        assert!(
            normals
                .iter()
                .all(|it| it.abs_diff_eq(Vec3::Z * side, 1e-6))
        );
    }
}

#[test]
fn too_many_vertices_are_refused() {
    assert_fails(
        single(rectangle(5.0, 5.0)).mesh(0.001),
        "the limit is 500000",
    );
    assert_fails(single(rectangle(1.0, 1.0)).mesh(f32::NAN), "edge length");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_star_is_meshed_with_its_area(radii in prop::collection::vec(0.05f32..0.3, 4..24)) {
        let step = TAU / radii.len() as f32;
        let corners = radii.iter().enumerate().map(|(k, r)| Vec2::from_angle(k as f32 * step) * r);
        let outline = Outline::polygon(corners);
        let area = outline.area();
        assert_near(flat_area(&single(outline).mesh(0.02).unwrap()), area, 0.02 * area);
    }

    #[test]
    fn any_scribble_is_meshed_or_refused(
        corners in prop::collection::vec((0..6, 0..6, -3..4), 0..7),
        seams in prop::collection::vec([(0..6usize, 0..5, 0..5), (0..6usize, 0..5, 0..5)], 0..4),
        cut in prop::collection::vec((0..6, 0..6), 0..3),
    ) {
        let point = |x: i32, y: i32| vec2(x as f32, y as f32) * 0.05;
        let edges = corners.iter().map(|&(x, y, bulge)| Edge { start: point(x, y), curve: Curve::Arc((bulge / 2) as f32 * 0.2) });
        let mut garment = single(Outline { edges: edges.collect() });
        panel(&mut garment).cuts.push(cut.iter().map(|&(x, y)| point(x, y)).collect());
        for sides in seams {
            let [a, b] = sides.map(|(edge, from, to)| Run::new(0, edge % corners.len().max(1)).part(from as f32 / 4.0, to as f32 / 4.0));
            garment.seams.push(Seam::new([a], [b]));
        }
        if let Ok(mesh) = garment.mesh(0.03) {
            prop_assert!(flat_area(&mesh) > 0.0 && mesh.normals().iter().all(|it| it.is_finite()));
            prop_assert!(garment.to_svg(0.01).is_ok());
        }
    }
}

#[test]
fn wide_pins_by_the_thousand_are_refused() {
    let mut sheet = garment([(rectangle(0.5, 0.5), Vec3::ZERO)]);
    let pin = Pin {
        at: Spot::Flat(Vec2::ZERO),
        radius: 1.0,
        to: Anchor::World,
        slack: 0.0,
    };
    sheet.pieces[0].pins = vec![pin; 2000];
    assert_fails(sheet.mesh(0.015), "pins on vertices");
}
