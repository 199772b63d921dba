//! Cutting and tearing.

use glam::{DVec3, Vec2, Vec3};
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

/// Cuts along a chain of vertices, an edge in each frame. Nothing moves without gravity.
fn snip(cloth: Cloth, chain: impl Iterator<Item = u32>) -> (Solver, ClothId) {
    let (mut solver, id) = world(WEIGHTLESS, cloth);
    for edge in Vec::from_iter(chain).windows(2) {
        solver.step(DT);
        solver[id].cut_edges(&[[edge[0], edge[1]]]);
    }
    solver.set_environment(VACUUM).unwrap();
    (solver, id)
}

#[test]
fn a_piece_that_is_cut_off_edge_by_edge_falls_freely_at_once() {
    // The larger is solved in several parts.
    for count in [21, 72] {
        let cloth = pinned(Cloth::new(square(1.0, count), Pose::IDENTITY), 0..count);
        let cloth = with_options(cloth, |options| options.self_collision = false);
        let row = count - 10;
        let across = (0..12).map(|column| row * count + column);
        let down = (row..count).map(|row| row * count + 12);
        let (mut solver, id) = snip(cloth, across.chain(down));
        // Any tether to the pins is taut after the least move away from them.
        let away = Environment {
            gravity: Vec3::new(-3.0, 0.0, 9.0),
            ..VACUUM
        };
        solver.set_environment(away).unwrap();
        run(&mut solver, 0.5);
        for vertex in (row + 1..count).flat_map(|row| row * count..row * count + 12) {
            let velocity = solver[id].velocity(vertex).unwrap();
            assert_below(velocity.distance(0.5 * away.gravity), 0.05);
        }
    }
}

#[test]
fn cloth_that_is_cut_edge_by_edge_hangs_like_cloth_that_was_made_with_the_slit() {
    let (points, triangles) = grid(21, 21, |u, v| Vec3::new(u, 0.0, v) * 0.2);
    let thick_air = Environment {
        air_density: 50.0,
        ..Environment::EARTH
    };
    for has_grain in [false, true] {
        let make = |positions: &[Vec3], triangles: &[[u32; 3]]| {
            let grained = positions.iter().filter(|_| has_grain);
            let source = MeshSource {
                positions,
                triangles,
                uvs: &Vec::from_iter(grained.map(|point| Vec2::new(point.x, point.z))),
                weld: false,
            };
            let mesh = ClothMesh::from_source(source).unwrap();
            let fabric = Fabric {
                damping: 1.0,
                ..Fabric::default().with_bending(3e-4)
            };
            pinned(
                made_of(Cloth::new(mesh.into(), Pose::IDENTITY), fabric),
                0..42,
            )
        };
        let (mut solver, id) = snip(make(&points, &triangles), 105..118);
        let cut = solver[id].mesh().clone();
        let copies = cut.copied_vertices().iter().map(|&of| points[of as usize]);
        let points = Vec::from_iter(points.iter().copied().chain(copies));
        let (mut other, made) = world(VACUUM, make(&points, cut.drawn_triangles()));
        assert_eq!(cut.edges().len(), other[made].mesh().edges().len());
        for solver in [&mut solver, &mut other] {
            solver.set_environment(thick_air).unwrap();
            run(solver, 4.0);
        }
        let hung = positions(&solver[id]);
        assert!(hung[105].distance(hung[441]) > 0.02);
        assert_below(furthest_apart(&hung, &positions(&other[made])), 0.005);
    }
}

#[test]
fn a_piece_that_is_cut_off_lands_on_the_rest_of_its_cloth() {
    let mesh = grid_mesh(15, 41, |u, v| {
        let (sine, cosine) = ((v - 0.5) * 10.0).clamp(-1.57, 1.57).sin_cos();
        let straight = ((v - 0.5).abs() - 0.157).max(0.0);
        Vec3::new(0.35 * u, 0.02 * sine, straight - 0.1 * cosine)
    });
    let sides = |column: u32| (30..41).map(move |row| 15 * row + column);
    let chain = sides(3).rev().chain(454..461).chain(sides(11));
    let cloth = Cloth::new(mesh, Pose::IDENTITY);
    let cloth = pinned(cloth, (0..615).filter(|vertex| vertex % 15 % 14 == 0));
    let (mut solver, id) = snip(cloth, chain);
    run(&mut solver, 0.5);
    let heights = Vec::from_iter(positions(&solver[id]).iter().map(|point| point.y));
    assert_near(heights[15 * 35 + 7] - heights[15 * 5 + 7], 0.01, 0.01);
    assert!(solver.cloth_crossings().is_empty());
}

#[test]
fn shreds_keep_the_area_of_a_mesh_with_repeated_and_flat_triangles() {
    let (points, mut triangles) = grid(9, 9, |u, v| Vec3::new(u, 0.0, v));
    triangles.extend_from_within(..);
    triangles.extend([[0, 1, 2], [40, 40, 41]]);
    let mesh = ClothMesh::new(&points, &triangles).unwrap();
    let (mut solver, id) = world(VACUUM, Cloth::new(mesh.into(), Pose::IDENTITY));
    for index in 0..triangles.len() {
        let [a, b, c] = solver[id].mesh().drawn_triangles()[index];
        solver[id].cut_edges(&[[a, b], [b, c], [c, a]]);
        solver.step(DT);
        assert_near(solver[id].mesh().area(), 1.0, 1e-5);
    }
    assert_eq!(solver[id].mesh().particle_count(), 3 * 128);
    assert!(!solver[id].take_blow_up());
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
