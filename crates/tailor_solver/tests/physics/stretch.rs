//! Stretch, tethers, substeps and rest lengths.

use glam::{DVec3, Vec3};
use tailor_solver::*;

use crate::support::*;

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
        run(&mut solver, 2.0);
        mean_stretch(&solver[id])
    });
    assert!(
        stretch[0] < stretch[1] && stretch[1] < stretch[2] && stretch[0] < 0.0025,
        "{stretch:?}"
    );
}

#[test]
fn a_knit_lengthens_under_its_own_weight() {
    let knit = with_options(made_of(banner(DVec3::ZERO), Fabric::JERSEY), |options| {
        options.quality = Quality::Substeps(100)
    });
    let (mut solver, id) = world(Environment::EARTH, knit);
    run(&mut solver, 3.0);
    let expected = 0.176 * 9.81 / (2.0 * 45.0);
    assert_near(
        -0.5 - solver[id].position(430).unwrap().y,
        expected,
        0.15 * expected,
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
    assert_below(solver[id].position(430).unwrap().y, -0.3);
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
