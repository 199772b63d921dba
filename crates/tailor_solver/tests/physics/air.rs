//! Drag, lift, wind and pressure.

use glam::{DVec3, Quat, Vec3};
use tailor_solver::*;

use crate::support::*;

#[test]
fn a_level_sheet_falls_at_the_terminal_speed_of_a_plate() {
    let (mut solver, id) = world(Environment::EARTH, sheet(Pose::IDENTITY));
    run(&mut solver, 1.0);
    // √(2wg / ρC) is 1.31 m/s, and the linear part of the drag takes a tenth off.
    assert_near(solver[id].velocity(220).unwrap().y, -1.31, 0.2);
}

#[test]
fn wind_lifts_light_cloth_further_than_heavy() {
    let blown = |fabric| {
        let breeze = Environment {
            wind: Vec3::Z * 1.5,
            ..Environment::EARTH
        };
        let (mut solver, id) = world(breeze, made_of(banner(DVec3::ZERO), fabric));
        run(&mut solver, 3.0);
        solver[id].position(430).unwrap().z
    };
    let (poplin, leather) = (blown(Fabric::POPLIN), blown(Fabric::LEATHER));
    assert!(
        leather > 0.1 && poplin > leather + 0.2,
        "poplin {poplin}, leather {leather}"
    );
}

#[test]
fn lift_makes_a_tilted_sheet_glide() {
    let drift = |lift| {
        let tilted = sheet(Pose {
            rotation: Quat::from_rotation_x(0.3),
            ..Pose::IDENTITY
        });
        let (mut solver, id) = world(
            Environment::EARTH,
            with_options(tilted, |options| options.lift = lift),
        );
        run(&mut solver, 0.5);
        center_of_mass(&solver[id]).z
    };
    assert!(drift(1.0) > 0.05);
    assert_near(drift(0.0), 0.0, 0.002);
}

/// Where a banner's hem is every tenth of a second.
fn hem_in_gusts(gusts: f32, fps: u32) -> Vec<Vec3> {
    let (mut solver, id) = world(
        Environment {
            wind: Vec3::Z,
            gusts,
            ..Environment::EARTH
        },
        banner(DVec3::ZERO),
    );
    let sample = |_| {
        (0..fps / 10).for_each(|_| solver.step(1.0 / fps as f32));
        solver[id].position(430).unwrap().as_vec3()
    };
    (0..80).map(sample).collect()
}

#[test]
fn gusts_keep_cloth_moving_alike_at_any_frame_rate() {
    let range = |hems: &[Vec3]| {
        highest(hems[50..].iter().map(|hem| hem.z)) - lowest(hems[50..].iter().map(|hem| hem.z))
    };
    let gusty = hem_in_gusts(0.5, 60);
    assert_below(range(&hem_in_gusts(0.0, 60)), 0.02);
    assert!(range(&gusty) > 0.1);
    for fps in [30, 140] {
        assert_below(furthest_apart(&gusty, &hem_in_gusts(0.5, fps)), 0.03);
    }
}

#[test]
fn a_zone_blows_only_the_cloth_inside_it() {
    let (mut solver, near) = world(Environment::EARTH, banner(DVec3::ZERO));
    let far = solver.add_cloth(banner(DVec3::X * 3.0));
    let zone = WindZone {
        center: DVec3::ZERO,
        radius: 2.0,
        velocity: Vec3::Z * 2.0,
        outward: 0.0,
    };
    assert_eq!(
        solver
            .set_wind_zones([
                zone,
                WindZone {
                    radius: 0.0,
                    ..zone
                }
            ])
            .len(),
        1
    );
    run(&mut solver, 2.0);
    assert!(solver[near].position(430).unwrap().z > 0.4);
    assert_near(solver[far].position(430).unwrap().z, 0.0, 0.002);
}

#[test]
fn pressure_holds_a_ball_up_that_would_collapse() {
    let height = |pressure| {
        let ball = grid_mesh(25, 13, |u, v| {
            Quat::from_rotation_y(u * std::f32::consts::TAU)
                * Quat::from_rotation_x(v * std::f32::consts::PI)
                * Vec3::Y
                * 0.3
        });
        // It starts on the floor, since a drop may set it rolling.
        let (mut solver, id) = world(
            Environment::EARTH,
            with_options(Cloth::new(ball, at(0.0, 0.305, 0.0)), |options| {
                options.pressure = pressure
            }),
        );
        add(&mut solver, Shape::Plane, Pose::IDENTITY);
        run(&mut solver, 8.0);
        assert_below(mean(&step_speeds(&mut solver, id)), 0.05);
        solver[id].bounds().size().y
    };
    assert_near(height(30.0), 0.6, 0.04);
    assert_below(height(0.0), 0.4);
}
