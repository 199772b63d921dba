//! Cutting and tearing.

use glam::{DVec3, Vec3};
use proptest::prelude::*;
use tailor_solver::*;

use crate::support::*;

#[test]
fn a_cut_across_drops_the_lower_part_and_a_reset_mends_it() {
    let (mut solver, id) = world(VACUUM, banner(DVec3::ZERO));
    run(&mut solver, 0.2);
    let before = positions(&solver[id]);
    solver[id].cut_with(Blade {
        center: DVec3::Y * 0.001,
        normal: Vec3::Y,
        radius: 1.0,
    });
    assert_eq!(solver[id].mesh().copied_vertices().len(), 21);
    assert_eq!(positions(&solver[id])[..441], before);
    assert_near(solver[id].mass(), 0.125, 1e-5);
    run(&mut solver, 1.0);
    assert_near(solver[id].position(199).unwrap().y, 0.05, 0.01);
    assert_near(solver[id].position(430).unwrap().y, -5.4, 0.1);
    solver[id].reset();
    run(&mut solver, 1.0);
    assert_eq!(solver[id].mesh().vertex_count(), 441);
    assert_near(solver[id].position(430).unwrap().y, -0.5, 0.01);
}

#[test]
fn inner_edges_open_once_two_meet_and_stitches_survive() {
    let (mut solver, cloth) = world(Environment::EARTH, banner(DVec3::ZERO));
    solver.set_stitches(&[[420, 440].map(|vertex| StitchEnd { cloth, vertex })]);
    run(&mut solver, 2.0);
    solver[cloth].cut_edges(&[[219, 220]]);
    assert_eq!(solver[cloth].mesh().copied_vertices(), []);
    solver[cloth].cut_edges(&[[221, 220]]);
    assert_eq!(solver[cloth].mesh().copied_vertices(), [220]);
    solver.step(DT);
    assert_below(
        solver[cloth]
            .position(420)
            .unwrap()
            .distance(solver[cloth].position(440).unwrap()),
        0.001,
    );
}

#[test]
fn cloth_tears_in_two_when_pulled_but_not_under_its_weight() {
    let edges = (0..21).chain(420..441);
    let cloth = with_options(pinned(banner(DVec3::ZERO), edges), |options| {
        options.tear_strain = Some(0.3)
    });
    let (mut solver, id) = world(Environment::EARTH, cloth);
    run(&mut solver, 1.0);
    assert_eq!(solver[id].mesh().vertex_count(), 441);
    for _ in 0..frames(2.0) {
        for pin in 420..441 {
            let target = solver[id].position(pin).unwrap() - DVec3::Y * 0.015;
            solver[id].move_pin(pin, target).unwrap();
        }
        solver.step(DT);
    }
    let copies = solver[id].mesh().copied_vertices().len();
    assert!((15..90).contains(&copies), "{copies}");
    assert_below(highest(strains(&solver[id])), 0.3);
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_cuts_keep_the_area_and_every_triangle_whole(blades in prop::collection::vec(prop::array::uniform5(-0.5f32..0.5), 1..6)) {
        let (mut solver, id) = world(Environment::EARTH, banner(DVec3::ZERO));
        for [x, y, a, b, size] in blades {
            solver[id].cut_with(Blade { center: DVec3::new(x.into(), y.into(), 0.0), normal: Vec3::new(a, b, 0.0), radius: size + 0.5 });
            run(&mut solver, 0.1);
        }
        let (mesh, points) = (solver[id].mesh(), positions(&solver[id]));
        prop_assert!((mesh.area() - 1.0).abs() < 1e-4 && mesh.drawn_triangles().len() == 800);
        for &[a, b, c] in mesh.drawn_triangles() {
            prop_assert!([[a, b], [b, c], [c, a]].iter().all(|&[a, b]| points[a as usize].distance(points[b as usize]) < 0.09));
        }
    }
}
