//! Stretch, tethers, substeps and rest lengths.

use glam::{DVec3, Vec2, Vec3};
use tailor_solver::*;

use crate::{solids::alone, support::*};

fn hung_by_two_corners(count: u32, quality: Quality) -> (Solver, ClothId) {
    let cloth = pinned(
        Cloth::new(square(1.0, count), Pose::IDENTITY),
        [0, count - 1],
    );
    world(
        Environment::EARTH,
        with_options(cloth, |options| options.quality = quality),
    )
}

fn mean_stretch(cloth: &Cloth) -> f32 {
    mean(&Vec::from_iter(
        strains(cloth).into_iter().map(|strain| strain.max(0.0)),
    ))
}

#[test]
fn the_default_quality_holds_at_any_resolution() {
    let substeps = [11, 31, 81].map(|count| {
        let (mut solver, id) = hung_by_two_corners(count, Quality::Medium);
        run(&mut solver, 2.0);
        assert_below(mean_stretch(&solver[id]), 0.01);
        solver[id].substeps()
    });
    assert!(substeps[0] < substeps[2], "{substeps:?}");
}

#[test]
fn higher_quality_stretches_less() {
    let stretch = [Quality::High, Quality::Medium, Quality::Low].map(|quality| {
        let (mut solver, id) = hung_by_two_corners(51, quality);
        solver.set_environment(VACUUM).unwrap();
        mean(&Vec::from_iter((0..20).map(|_| {
            run(&mut solver, 0.1);
            mean_stretch(&solver[id])
        })))
    });
    assert!(
        stretch[0] < stretch[1] && stretch[1] < stretch[2] && stretch[0] < 0.0025,
        "{stretch:?}"
    );
}

/// The mean strain of a hanging strip whose mean tension is `tension` N/m.
fn strip_strain(fabric: Fabric, degrees: f32, tension: f32, quality: Quality) -> f64 {
    let mesh = woven(5, 21, Vec2::new(0.1, 0.5), degrees, |flat| {
        Vec3::new(flat.x, -flat.y, 0.0)
    });
    let strip = with_options(
        made_of(pinned(Cloth::new(mesh, Pose::IDENTITY), 0..5), fabric),
        |options| options.quality = quality,
    );
    let gravity = Vec3::NEG_Y * tension / (fabric.density * 0.25);
    let (mut solver, id) = world(
        Environment {
            gravity,
            ..Environment::EARTH
        },
        made_of(
            strip,
            Fabric {
                damping: 1.0,
                ..fabric
            },
        ),
    );
    run(&mut solver, 2.0);
    let lengths = Vec::from_iter((0..60).map(|_| {
        solver.step(DT);
        -solver[id].position(102).unwrap().y as f32
    }));
    f64::from(mean(&lengths)) / 0.5 - 1.0
}

#[test]
fn strips_stretch_by_tension_over_stiffness_along_warp_and_weft() {
    for (fabric, tension, substeps) in [(Fabric::JERSEY, 1.0, 100), (Fabric::WOOL, 30.0, 500)] {
        for (degrees, stiffness) in [(0.0, fabric.warp_stretch), (90.0, fabric.weft_stretch)] {
            let expected = f64::from(tension / stiffness);
            assert_near(
                strip_strain(fabric, degrees, tension, Quality::Substeps(substeps)),
                expected,
                0.1 * expected,
            );
        }
    }
}

#[test]
fn poplin_stretches_five_times_more_on_the_bias_at_the_default_quality() {
    let [warp, bias] =
        [0.0, 45.0].map(|degrees| strip_strain(Fabric::POPLIN, degrees, 1.0, Quality::Medium));

    assert!(warp > 0.0 && bias > 5.0 * warp, "warp {warp}, bias {bias}");
}

#[test]
fn panels_take_their_flat_shape_and_their_own_weight() {
    let (points, triangles) = grid(6, 6, |u, v| Vec3::new(u * 0.15, 0.0, v * 0.1));
    let flat = Vec::from_iter(
        triangles
            .iter()
            .map(|corners| corners.map(|i| Vec2::new((i % 6) as f32, (i / 6) as f32) * 0.02)),
    );
    let scales = vec![
        FaceScale {
            density: 2.0,
            ..FaceScale::default()
        };
        50
    ];
    let mesh = ClothMesh::from_panels(&points, &triangles, &flat)
        .unwrap()
        .with_face_scales(&scales)
        .unwrap();
    let (mut solver, id) = world(WEIGHTLESS, Cloth::new(mesh.into(), Pose::IDENTITY));
    run(&mut solver, 1.0);
    assert_near(solver[id].mass(), 0.0025, 1e-6);
    assert_near(
        positions(&solver[id])[0].distance(positions(&solver[id])[1]),
        0.02,
        0.0005,
    );
}

#[test]
fn tethers_follow_the_surface_not_the_straight_line() {
    let arch = |u: f32, v: f32| Vec3::new(u * 0.3, (v * 3.0).sin() / 3.0, (v * 3.0).cos() / 3.0);
    let cloth = pinned(Cloth::new(grid_mesh(10, 31, arch), Pose::IDENTITY), 0..10);
    let (mut solver, id) = world(
        Environment::EARTH,
        with_options(cloth, |options| options.quality = Quality::Substeps(2)),
    );
    run(&mut solver, 8.0);
    assert_near(solver[id].position(305).unwrap().y, -1.0, 0.01);
}

#[test]
fn pins_pulled_too_far_apart_stretch_the_cloth_without_crushing_it() {
    let (mut solver, id) = world(Environment::EARTH, pinned(banner(DVec3::ZERO), [0, 20]));
    for frame in 0..240 {
        solver[id]
            .move_pin(
                20,
                DVec3::new(0.5 + f64::from(frame.min(60)) / 120.0, 0.5, 0.0),
            )
            .unwrap();
        solver.step(DT);
    }
    assert!(0.5 - solver[id].position(430).unwrap().y > 0.7);
}

fn after_change(change: LengthChange, region: Option<Vec<u32>>) -> (Solver, ClothId) {
    let mut cloth = pinned(banner(DVec3::ZERO), [0, 20]);
    let mut rule = RestLengthRule::new(change).unwrap();
    if let Some(vertices) = region {
        rule = rule.within(cloth.mesh(), &vertices).unwrap();
    }
    cloth.set_rest_lengths(vec![rule]);
    let (mut solver, id) = world(Environment::EARTH, cloth);
    run(&mut solver, 4.0);
    assert!(!solver[id].take_blow_up());
    (solver, id)
}

#[test]
fn zero_rest_length_bunches_cloth_between_its_pins() {
    let (solver, id) = after_change(LengthChange::Fixed(0.0), None);
    assert_below(
        highest(
            positions(&solver[id])
                .iter()
                .map(|point| (point.y - 0.5).hypot(point.z)),
        ),
        0.05,
    );
}

#[test]
fn one_rest_length_for_all_edges_makes_them_alike() {
    let (solver, id) = after_change(LengthChange::Fixed(0.05), None);
    let points = positions(&solver[id]);
    assert_near(points[220].distance(points[240]), 0.05, 0.003);
}

#[test]
fn a_scale_shrinks_its_region_only_and_can_be_undone() {
    let band = (189..252).collect();
    let (mut solver, id) = after_change(LengthChange::Scale(0.5), Some(band));
    let width = |solver: &Solver, row: usize| {
        positions(&solver[id])[row * 21..][..21]
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]))
            .sum::<f32>()
    };
    assert_near(width(&solver, 10), 0.5, 0.03);
    assert_near(width(&solver, 20), 1.0, 0.05);
    solver[id].set_rest_lengths(Vec::new());
    run(&mut solver, 3.0);
    assert_near(width(&solver, 10), 1.0, 0.05);
}

#[test]
fn fine_cloth_with_no_pins_holds_its_length_on_few_substeps() {
    let cloth = alone(Cloth::new(square(1.0, 61), at(0.0, 0.32, 0.0)));
    let cloth = with_options(cloth, |options| options.quality = Quality::Substeps(6));
    let (mut solver, id) = world(Environment::EARTH, cloth);
    add(&mut solver, Shape::Sphere { radius: 0.3 }, Pose::IDENTITY);
    run(&mut solver, 2.0);
    assert!(highest(positions(&solver[id]).iter().map(|point| point.y)) > 0.3);
    assert_below(mean_stretch(&solver[id]), 0.006);
}

#[test]
fn nothing_holds_the_sides_of_a_slit_together() {
    let mut cloth = alone(Cloth::new(square(1.0, 21), Pose::IDENTITY));
    cloth.cut_edges(&Vec::from_iter(
        (2..20).map(|row| [21 * row + 10, 21 * row + 31]),
    ));
    let (mut solver, id) = world(
        Environment {
            gravity: Vec3::ZERO,
            ..VACUUM
        },
        cloth,
    );
    // One side is turned down about the slit's tip, and the other up, without any strain.
    let start = positions(&solver[id]);
    let pins = Vec::from_iter((420..430).chain(431..441).chain(0..21));
    solver[id].set_pins(&pins).unwrap();
    for frame in 0..90 {
        let (sine, cosine) = (frame.min(60) as f32 / 60.0).sin_cos();
        for &pin in &pins[..20] {
            let x = start[pin as usize].x;
            let place = Vec3::new(x, 0.88 * sine * x.signum(), 0.88 * cosine - 0.4);
            solver[id].move_pin(pin, place.as_dvec3()).unwrap();
        }
        solver.step(DT);
    }
    let points = positions(&solver[id]);
    assert!(points[6 * 21 + 11].y - points[6 * 21 + 9].y > 0.2);
    assert_below(highest(strains(&solver[id])), 0.05);
}

#[test]
fn longer_rest_lengths_let_the_whole_cloth_grow() {
    let mut cloth = alone(Cloth::new(square(1.0, 21), Pose::IDENTITY));
    cloth.set_rest_lengths(vec![RestLengthRule::new(LengthChange::Scale(1.3)).unwrap()]);
    let (mut solver, id) = world(WEIGHTLESS, cloth);
    run(&mut solver, 4.0);
    let points = positions(&solver[id]);
    assert_near(points[0].distance(points[440]), 1.3 * 2f64.sqrt(), 0.04);
}
