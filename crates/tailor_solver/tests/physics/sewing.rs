//! Stitches.

use glam::{DVec3, Vec3};
use tailor_solver::*;

use crate::support::*;

fn stitch(cloth: ClothId, vertex: u32, other: ClothId, other_vertex: u32) -> Stitch {
    [
        StitchEnd { cloth, vertex },
        StitchEnd {
            cloth: other,
            vertex: other_vertex,
        },
    ]
}

fn gap(solver: &Solver, [a, b]: Stitch) -> f64 {
    solver[a.cloth]
        .position(a.vertex)
        .unwrap()
        .distance(solver[b.cloth].position(b.vertex).unwrap())
}

#[test]
fn a_stitch_closes_smoothly_holds_a_load_and_lets_go() {
    let (mut solver, top) = world(Environment::EARTH, banner(DVec3::ZERO));
    let low = solver.add_cloth(pinned(banner(DVec3::Y * -1.5), []));
    let seam = Vec::from_iter((0..21).map(|i| stitch(top, 420 + i, low, i)));
    assert_eq!(solver.set_stitches(&seam), []);
    let mut last = gap(&solver, seam[10]);
    for _ in 0..frames(2.0) {
        solver.step(DT);
        let now = gap(&solver, seam[10]);
        assert!(
            now <= last + 1e-5 && last - now < 1.5 * f64::from(DT),
            "{last} to {now}"
        );
        last = now;
    }
    seam.iter()
        .for_each(|&stitch| assert_below(gap(&solver, stitch), 1e-5));
    solver.set_stitches(&[]);
    run(&mut solver, 0.5);
    assert!(gap(&solver, seam[10]) > 0.2);
}

#[test]
fn a_stitch_along_an_edge_gives_it_no_length_in_either_order() {
    let outcomes = [[440, 439], [439, 440]].map(|[a, b]| {
        let (mut solver, id) = world(Environment::EARTH, banner(DVec3::ZERO));
        solver.set_stitches(&[stitch(id, a, id, b)]);
        run(&mut solver, 2.0);
        assert_eq!(solver[id].rest_length(a, b), Some(0.0));
        assert_below(gap(&solver, stitch(id, a, id, b)), 1e-5);
        positions(&solver[id])
    });
    assert_eq!(outcomes[0], outcomes[1]);
}

#[test]
fn closed_stitches_stay_closed_as_others_are_added() {
    let (mut solver, id) = world(Environment::EARTH, banner(DVec3::ZERO));
    let (first, second) = (stitch(id, 420, id, 426), stitch(id, 426, id, 440));
    solver.set_stitches(&[first]);
    run(&mut solver, 1.5);
    solver.set_stitches(&[second, first]);
    for _ in 0..frames(2.0) {
        solver.step(DT);
        assert_below(gap(&solver, first), 1e-4);
    }
    assert_below(gap(&solver, second), 1e-4);
}

#[test]
fn a_reset_opens_stitches_and_they_close_again() {
    let (mut solver, id) = world(Environment::EARTH, banner(DVec3::ZERO));
    let corners = stitch(id, 420, id, 440);
    solver.set_stitches(&[corners]);
    run(&mut solver, 2.0);
    solver[id].reset();
    solver.step(DT);
    assert_near(gap(&solver, corners), 1.0, 0.01);
    run(&mut solver, 2.0);
    assert_below(gap(&solver, corners), 1e-5);
}

#[test]
fn a_seam_bends_like_the_cloth_round_it() {
    let strip = |rows: u32, from: f32| {
        let mesh = grid_mesh(5, rows, |u, v| {
            Vec3::new(u * 0.04, 0.0, from + v * (rows - 1) as f32 * 0.01)
        });
        made_of(Cloth::new(mesh, Pose::IDENTITY), Fabric::LEATHER)
    };
    let (mut whole, one) = world(Environment::EARTH, pinned(strip(8, 0.0), 0..10));
    let (mut sewn, first) = world(Environment::EARTH, pinned(strip(4, 0.0), 0..10));
    let second = sewn.add_cloth(strip(5, 0.03));
    sewn.set_stitches(&Vec::from_iter(
        (0..5).map(|i| stitch(first, 15 + i, second, i)),
    ));
    run(&mut whole, 4.0);
    run(&mut sewn, 4.0);
    assert_below(
        whole[one]
            .position(37)
            .unwrap()
            .distance(sewn[second].position(22).unwrap()),
        0.003,
    );
}

#[test]
fn removing_a_sewn_cloth_leaves_the_other_running() {
    let (mut solver, first) = world(VACUUM, sheet(Pose::IDENTITY));
    let second = solver.add_cloth(pinned(sheet(at(0.0, 0.0, 1.1)), 0..441));
    solver.set_stitches(&[stitch(first, 430, second, 10)]);
    run(&mut solver, 1.0);
    assert!(solver.remove_cloth(second).is_some());
    run(&mut solver, 1.0);
    assert_below(solver[first].position(430).unwrap().y, -2.0);
    assert_eq!(
        solver.set_stitches(&[stitch(first, 0, second, 0)]),
        [(0, StitchError::NoCloth)]
    );
}
