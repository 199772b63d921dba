//! What a wearer needs: leashes, teleports, spared motion, pushes and rays.

use glam::{DVec3, Quat, Vec3};
use tailor_solver::*;

use crate::support::*;

fn leashed(reach: f32, backstop: f32) -> (Solver, ClothId) {
    let mut cloth = sheet(Pose::IDENTITY);
    cloth
        .set_leashes(&Vec::from_iter((0..441).map(|vertex| Leash {
            vertex,
            reach,
            backstop,
        })))
        .unwrap();
    cloth.move_leashes(DVec3::ZERO, &positions(&cloth), &[Vec3::Y; 441]);
    world(Environment::EARTH, cloth)
}

#[test]
fn leashes_limit_the_distance_from_moving_targets() {
    let (mut solver, id) = leashed(0.1, f32::INFINITY);
    let rest = positions(&solver[id]);
    run(&mut solver, 1.0);
    assert_near(solver[id].position(220).unwrap().y, -0.1, 0.001);
    for frame in 1..60 {
        let origin = DVec3::X * f64::from(frame) * 0.1;
        solver[id].move_leashes(origin, &rest, &[]);
        solver.step(DT);
        let targets = Vec::from_iter(rest.iter().map(|point| point + origin.as_vec3()));
        assert_below(furthest_apart(&targets, &positions(&solver[id])), 0.1001);
    }
}

#[test]
fn a_backstop_keeps_cloth_from_sinking() {
    let (mut solver, id) = leashed(0.1, 0.02);
    run(&mut solver, 0.5);
    assert_near(solver[id].position(220).unwrap().y, -0.02, 0.002);
}

#[test]
fn a_teleport_keeps_shape_and_motion() {
    let [(mut moved, a), (mut twin, b)] =
        [(); 2].map(|()| world(Environment::EARTH, pinned(sheet(Pose::IDENTITY), 0..21)));
    let there = Pose {
        translation: DVec3::X * 100.0,
        rotation: Quat::from_rotation_y(2.0),
    };
    run(&mut moved, 0.3);
    moved[a].teleport(Pose::IDENTITY, there);
    run(&mut moved, 0.3);
    run(&mut twin, 0.6);
    let expected = Vec::from_iter(
        positions(&twin[b])
            .iter()
            .map(|&point| there.transform(point).as_vec3()),
    );
    assert_below(furthest_apart(&positions(&moved[a]), &expected), 0.001);
}

#[test]
fn spared_motion_is_not_felt() {
    let swing = |spared: f32| {
        let (mut solver, id) = world(Environment::EARTH, banner(DVec3::ZERO));
        let (rest, mut pose) = (positions(&solver[id]), Pose::IDENTITY);
        for _ in 0..60 {
            let (center, linear, angular) =
                (pose.translation + DVec3::Z / 120.0, Vec3::Z, Vec3::Y * 0.5);
            solver[id].set_spared_motion(RigidVelocity {
                center,
                linear: linear * spared,
                angular: angular * spared,
            });
            pose = Pose {
                translation: pose.translation + (linear * DT).as_dvec3(),
                rotation: Quat::from_scaled_axis(angular * DT) * pose.rotation,
            };
            (0..21).for_each(|pin| {
                solver[id]
                    .move_pin(pin, pose.transform(rest[pin as usize]))
                    .unwrap()
            });
            solver.step(DT);
        }
        solver[id]
            .position(440)
            .unwrap()
            .distance(pose.transform(rest[440]))
    };
    let [felt, half, spared] = [0.0, 0.5, 1.0].map(swing);
    assert!(
        spared < 0.05 && spared < half && half < felt && felt > 0.3,
        "{felt} {half} {spared}"
    );
}

#[test]
fn a_time_scale_slows_a_fall() {
    let (mut solver, id) = world(VACUUM, sheet(Pose::IDENTITY));
    solver[id].set_time_scale(0.5).unwrap();
    run(&mut solver, 2.0);
    assert_near(center_of_mass(&solver[id]).y, -4.905, 0.03);
}

#[test]
fn rays_hit_pushed_cloth_from_either_side() {
    let (mut solver, id) = world(Environment::EARTH, banner(DVec3::ZERO));
    solver[id].push(DVec3::ZERO, 0.4, Vec3::Z * 2.0);
    run(&mut solver, 0.1);
    let bulge = solver[id].position(220).unwrap();
    assert!(bulge.z > 0.05);
    for side in [Vec3::Z, Vec3::NEG_Z] {
        let hit = solver[id]
            .raycast(bulge + side.as_dvec3() * 2.0, -side)
            .unwrap();
        assert_eq!(hit.vertex, 220);
        assert_near(hit.distance, 2.0, 1e-4);
        assert!(hit.normal.dot(side) > 0.8);
    }
    assert_eq!(solver[id].raycast(DVec3::Z, Vec3::Z), None);
}
