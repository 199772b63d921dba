//! Cloth against meshes: solid and open, in pieces, and deforming.

use std::f32::consts::TAU;

use glam::{DVec3, Quat, Vec3};
use proptest::prelude::*;
use tailor_solver::*;

use crate::{solids::*, support::*};

/// Where a weightless patch at `height` has calmly come to rest after half a second with `triangles`.
fn released(triangles: &Triangles, height: f64) -> Vec<Vec3> {
    let (mut solver, id) = world(
        VACUUM,
        alone(Cloth::new(square(0.06, 5), at(0.003, height, 0.002))),
    );
    solver
        .set_environment(Environment {
            gravity: Vec3::ZERO,
            ..VACUUM
        })
        .unwrap();
    add(&mut solver, mesh(triangles), Pose::IDENTITY);
    for _ in 0..30 {
        assert_below(highest(step_speeds(&mut solver, id)), 2.0);
    }
    assert_below(highest(step_speeds(&mut solver, id)), 0.05);
    assert_eq!(solver.collider_crossings(), []);
    positions(&solver[id])
}

fn heights(points: &[Vec3]) -> [f32; 2] {
    let heights = || points.iter().map(|point| point.y);
    [lowest(heights()), highest(heights())]
}

#[test]
fn cloth_inside_a_solid_comes_out_on_the_nearest_side_however_that_is_wound() {
    let mut triangles = block(Vec3::ZERO, Vec3::new(0.3, 0.1, 0.3));
    for _ in 0..2 {
        for side in [-1.0, 1.0] {
            for height in heights(&released(&triangles, side * 0.04)) {
                assert_near(height, side * f64::from(0.1 + MARGIN), 1e-3);
            }
        }
        triangles
            .1
            .iter_mut()
            .for_each(|corners| corners.swap(0, 1));
    }
}

#[test]
fn cloth_passes_the_surfaces_that_overlapping_pieces_bury() {
    let body = block(Vec3::ZERO, Vec3::new(0.3, 0.1, 0.3));
    let pad = block(Vec3::Y * -0.1, Vec3::new(0.2, 0.15, 0.2));
    let shell = grid(2, 2, |u, v| Vec3::new(0.4 * u - 0.2, 0.07, 0.4 * v - 0.2));
    for height in heights(&released(&joined([body, pad, shell]), 0.04)) {
        assert_near(height, f64::from(0.1 + MARGIN), 1e-3);
    }
}

#[test]
fn cloth_does_not_come_out_into_a_pocket() {
    // Six slabs leave a hollow 2 cm high in the middle, like a mouth in a head.
    let slab = |face: usize| {
        let (hollow, outer) = (Vec3::new(0.05, 0.01, 0.05), Vec3::new(0.3, 0.07, 0.3));
        let (axis, side) = (face % 3, if face < 3 { 1.0 } else { -1.0 });
        let (mut center, mut half) = (Vec3::ZERO, outer - 0.001 * axis as f32);
        center[axis] = side * (outer[axis] + hollow[axis]) / 2.0;
        half[axis] = (outer[axis] - hollow[axis]) / 2.0;
        block(center, half)
    };
    for start in [0.005, 0.02] {
        assert!(heights(&released(&joined((0..6).map(slab)), start))[0] > 0.07);
    }
}

#[test]
fn an_open_mesh_stops_fast_cloth_from_either_side() {
    let bowl = grid(30, 30, |u, v| {
        let (x, z) = (2.0 * u - 1.0, 2.0 * v - 1.0);
        Vec3::new(x, 0.4 * (x * x + z * z), z)
    });
    for side in [-1.0, 1.0] {
        let (mut solver, id) = world(
            VACUUM,
            alone(Cloth::new(square(0.5, 11), at(0.1, side, 0.0))),
        );
        add(&mut solver, mesh(&bowl), Pose::IDENTITY);
        for vertex in 0..121 {
            solver[id]
                .set_velocity(vertex, Vec3::Y * -20.0 * side as f32)
                .unwrap();
        }
        for _ in 0..10 {
            solver.step(DT);
            assert_eq!(solver.collider_crossings(), []);
            for point in positions(&solver[id])
                .into_iter()
                .filter(|point| point.x.abs().max(point.z.abs()) < 1.0)
            {
                assert!(
                    (point.y - 0.4 * (point.x * point.x + point.z * point.z)) * side as f32 > 0.0
                );
            }
        }
    }
}

#[test]
fn cloth_rests_in_the_corner_of_an_open_room() {
    let mut room = block(Vec3::splat(0.5), Vec3::splat(0.5));
    room.1.truncate(6);
    let gravity = Vec3::new(-6.0, -6.0, -5.0);
    let cloth = Cloth::new(square(0.3, 9), at(0.3, 0.3, 0.3));
    let (mut solver, id) = world(
        Environment {
            gravity,
            ..Environment::EARTH
        },
        alone(cloth),
    );
    add(&mut solver, mesh(&room), Pose::IDENTITY);
    run(&mut solver, 6.0);
    assert_below(highest(step_speeds(&mut solver, id)), 0.002);
    assert_near(
        lowest(
            positions(&solver[id])
                .iter()
                .map(|point| point.min_element()),
        ),
        MARGIN.into(),
        5e-4,
    );
}

#[test]
fn a_deforming_mesh_drags_cloth_by_friction() {
    let table = block(Vec3::Y * -0.1, Vec3::new(0.5, 0.1, 0.5));
    let (mut solver, id) = world(
        VACUUM,
        Cloth::new(square(0.3, 7), at(0.0, MARGIN.into(), 0.0)),
    );
    let collider = add(&mut solver, mesh(&table), Pose::IDENTITY);
    let offset = |frame: u32| Vec3::new(1.0, 2.0, 0.0) * (frame as f32 * DT).powi(2);
    for frame in 1..=60 {
        let moved = Vec::from_iter(table.0.iter().map(|point| point + offset(frame)));
        solver[collider].deform_to(&moved).unwrap();
        assert_eq!(solver[collider].is_moving(), frame > 1);
        solver.step(DT);
    }
    let expected = (offset(60) + Vec3::Y * MARGIN).as_dvec3();
    assert_below(center_of_mass(&solver[id]).distance(expected), 0.02);
    assert!(!solver[collider].is_moving());
    assert_near(
        highest(solver[collider].triangles().map(|corners| corners[0].y)),
        2.0,
        1e-5,
    );
}

#[test]
fn a_deforming_mesh_does_not_pass_through_a_banner_at_15_metres_a_second() {
    let fist = ball(Vec3::new(0.01, 0.02, -0.6), 0.08, 5);
    let (mut solver, id) = world(Environment::EARTH, alone(banner(DVec3::ZERO)));
    let collider = add(&mut solver, mesh(&fist), Pose::IDENTITY);
    for frame in 1..30 {
        let offset = Vec3::Z * (15.0 * DT * frame as f32).min(0.9);
        solver[collider]
            .deform_to(&Vec::from_iter(fist.0.iter().map(|point| point + offset)))
            .unwrap();
        solver.step(DT);
        assert_eq!(solver.collider_crossings(), [], "in frame {frame}");
        if frame == 4 {
            assert!(solver[id].position(220).unwrap().z > 0.35);
        }
    }
}

#[test]
fn a_skirt_stays_off_running_legs() {
    // Six-sided tubes, open at the top, that swing into each other under a closed pelvis.
    let body = |time: f32| {
        let leg = |side: f32| {
            let swing =
                Quat::from_rotation_x(0.7 * side * (TAU * 1.5 * time).sin() * time.min(1.0));
            grid(7, 6, move |u, v| {
                let radius = if v == 1.0 { 0.0 } else { 0.08 - 0.04 * v };
                let round = Quat::from_rotation_y(TAU * u) * Vec3::X * radius;
                Vec3::new(0.07 * side, -0.05, 0.0) + swing * (round - Vec3::Y * v)
            })
        };
        joined([ball(Vec3::ZERO, 0.17, 5), leg(-1.0), leg(1.0)])
    };
    let skirt = grid_mesh(41, 14, |u, v| {
        Quat::from_rotation_y(TAU * u) * Vec3::new(0.18 + 0.17 * v, 0.05 - 0.55 * v, 0.0)
    });
    let (mut solver, _) = world(
        Environment::EARTH,
        alone(pinned(Cloth::new(skirt, Pose::IDENTITY), 0..41)),
    );
    let collider = add(&mut solver, mesh(&body(0.0)), Pose::IDENTITY);
    let crossed = (1..=300).filter(|&frame| {
        solver[collider]
            .deform_to(&body(frame as f32 * DT).0)
            .unwrap();
        solver.step(DT);
        !solver.collider_crossings().is_empty()
    });
    assert_below(crossed.count() as f64, 3.0);
}

#[test]
fn cloth_pinched_between_closed_pieces_stays_calm_and_comes_out_between_them() {
    // Two balls that overlap by 30 mm for half a second.
    let pieces = |time: f32| {
        let apart = (0.25 * ((time - 0.55).abs() - 0.25)).clamp(0.0, 0.075);
        joined([-1.0, 1.0].map(|side| {
            let (mut positions, triangles) = ball(Vec3::ZERO, 0.1, 8);
            for point in &mut positions {
                *point = Vec3::new(point.x + 0.01, point.z, side * (0.085 + apart - point.y));
            }
            (positions, triangles)
        }))
    };
    let (mut solver, id) = world(Environment::EARTH, alone(banner(DVec3::ZERO)));
    let collider = add(&mut solver, mesh(&pieces(0.0)), Pose::IDENTITY);
    for frame in 1..=frames(1.86) {
        solver[collider]
            .deform_to(&pieces(frame as f32 * DT).0)
            .unwrap();
        assert_below(highest(step_speeds(&mut solver, id)), 5.0);
    }
    assert_eq!(solver.collider_crossings(), []);
    assert_below(
        highest(positions(&solver[id]).iter().map(|point| point.z.abs())),
        0.05,
    );
}

#[test]
fn crossings_name_the_edge_and_the_place() {
    let (mut solver, id) = world(VACUUM, Cloth::new(square(1.0, 2), at(0.0, 2.0, 0.0)));
    let wall = (
        vec![
            Vec3::new(0.25, -1.0, 0.0),
            Vec3::new(0.25, 1.0, 0.0),
            Vec3::new(0.25, 0.0, 2.0),
        ],
        vec![[0, 1, 2]],
    );
    let collider = add(&mut solver, mesh(&wall), at(0.0, 2.0, 0.0));
    let &[crossing] = &solver.collider_crossings()[..] else {
        panic!("one edge crosses");
    };
    assert_eq!((crossing.cloth, crossing.collider), (id, collider));
    assert!([[2, 3], [3, 2]].contains(&crossing.edge));
    assert_below(crossing.point.distance(DVec3::new(0.25, 2.0, 0.5)), 1e-5);
}

#[test]
fn bad_meshes_and_deformations_are_refused_with_the_reason() {
    let refusal = |positions: &[Vec3], triangles: &[[u32; 3]]| {
        ColliderMesh::new(positions, triangles).unwrap_err()
    };
    let line = [Vec3::ZERO, Vec3::X, 2.0 * Vec3::X];
    assert_eq!(refusal(&[], &[]), MeshError::NoArea.into());
    assert_eq!(refusal(&line, &[[0, 1, 2]]), MeshError::NoArea.into());
    assert_eq!(
        refusal(&[Vec3::ZERO; 3], &[[0, 1, 2]]),
        MeshError::NoArea.into()
    );
    assert_eq!(
        refusal(&[Vec3::X, Vec3::NAN, Vec3::Y], &[[0, 1, 2]]),
        MeshError::NotFinite(1).into()
    );
    assert!(
        refusal(&line, &[[0, 1, 3]])
            .to_string()
            .contains("uses vertex 3")
    );
    for points in [&[][..], &line, &[Vec3::ONE; 5]] {
        assert_eq!(
            ColliderMesh::convex_hull(points).unwrap_err(),
            ColliderError::NoHull
        );
    }

    let mut plane = Collider::new(Shape::Plane, Pose::IDENTITY).unwrap();
    assert_eq!(plane.deform_to(&line), Err(ColliderError::NotAMesh));
    let mut collider = Collider::new(mesh(&block(Vec3::ZERO, Vec3::ONE)), Pose::IDENTITY).unwrap();
    assert_eq!(
        collider.deform_to(&line),
        Err(ColliderError::VertexCount {
            given: 3,
            expected: 24
        })
    );
    assert_eq!(
        collider.deform_to(&[Vec3::NAN; 24]),
        Err(MeshError::NotFinite(0).into())
    );
    assert!(!collider.is_moving());
}

fn points(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Vec3>> {
    let coordinate = prop_oneof![(-1..=1).prop_map(|x| 0.2 * x as f32), -0.2f32..0.2];
    prop::collection::vec(
        prop::array::uniform3(coordinate).prop_map(Vec3::from),
        count,
    )
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_edge_of_a_falling_sheet_crosses_a_hull(points in points(4..20)) {
        let hull = Shape::Mesh(ColliderMesh::convex_hull(&points).unwrap().into());
        let (mut solver, _) = world(Environment::EARTH, alone(sheet(at(0.0, 0.5, 0.0))));
        add(&mut solver, hull, Pose::IDENTITY);
        for _ in 0..10 {
            run(&mut solver, 0.1);
            prop_assert_eq!(solver.collider_crossings(), []);
        }
    }

    #[test]
    fn any_triangles_that_deform_anyhow_leave_cloth_sound(
        [start, end] in [points(8..9), points(8..9)],
        triangles in prop::collection::vec(prop::array::uniform3(0u32..8), 4..40),
    ) {
        let (mut solver, id) = world(Environment::EARTH, Cloth::new(square(0.4, 7), Pose::IDENTITY));
        let collider = add(&mut solver, Shape::Mesh(ColliderMesh::new(&start, &triangles).map_err(|error| TestCaseError::reject(error.to_string()))?.into()), Pose::IDENTITY);
        for shape in [&end[..], &[Vec3::ZERO; 8], &end] {
            solver[collider].deform_to(shape).unwrap();
            run(&mut solver, 0.05);
        }
        prop_assert!(!solver[id].take_blow_up());
    }
}
