//! Cloth on a body that passes through itself.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};
use tailor_solver::*;

use crate::{solids::*, support::*};

const HIP_RADIUS: f32 = 0.15;
/// Frames from one side of the hips to the other, and of the pause there.
const SWING: u32 = 40;
const PAUSE: u32 = 40;

/// Hips, and an arm that swings to and fro through their side.
fn body(frame: u32) -> Triangles {
    let (swings, within) = (frame / (SWING + PAUSE), frame % (SWING + PAUSE));
    let phase = swings as f32 + (within.saturating_sub(PAUSE) as f32 / SWING as f32);
    let (mut arm, triangles) = ball(Vec3::ZERO, 0.035, 6);
    for point in &mut arm {
        *point =
            *point * Vec3::new(1.0, 6.0, 1.0) + Vec3::new(0.12, 0.08, 0.5 * (PI * phase).cos());
    }
    joined([ball(Vec3::ZERO, HIP_RADIUS, 10), (arm, triangles)])
}

/// A tube of `columns` × `rows` round the hips that hangs from its first row. `radius` is given the
/// height.
fn tube([columns, rows]: [u32; 2], length: f32, radius: impl Fn(f32) -> f32) -> Cloth {
    let mesh = grid_mesh(columns, rows, |u, v| {
        let height = 0.06 - length * v;
        Quat::from_rotation_y(TAU * u) * Vec3::new(radius(height), height, 0.0)
    });
    pinned(Cloth::new(mesh, Pose::IDENTITY), 0..columns)
}

/// A band that the hips stretch to `tightness` times its girth.
fn band(size: [u32; 2], tightness: f32) -> Cloth {
    let mut band = tube(size, 0.12, |height| {
        (0.16f32.powi(2) - height * height).sqrt() / tightness
    });
    for (vertex, point) in (0..).zip(positions(&band)) {
        let worn = point * Vec3::new(tightness, 1.0, tightness);
        band.set_position(vertex, worn.as_dvec3()).unwrap();
        if band.is_pinned(vertex) {
            band.move_pin(vertex, worn.as_dvec3()).unwrap();
        }
    }
    band
}

#[test]
fn a_skirt_slips_off_an_arm_that_swings_through_the_hips() {
    let (mut solver, id) = world(
        Environment::EARTH,
        tube([41, 14], 0.35, |height| 0.175 - 0.25 * height),
    );
    let collider = add(&mut solver, mesh(&body(0)), Pose::IDENTITY);
    for frame in 1..5 * (SWING + PAUSE) {
        solver[collider].deform_to(&body(frame).0).unwrap();
        solver.step(DT);
        if frame % (SWING + PAUSE) < PAUSE {
            assert_eq!(solver.collider_crossings(), [], "in frame {frame}");
        }
        if frame % (SWING + PAUSE) == PAUSE {
            assert_below(highest(strains(&solver[id])), 0.1);
            let hem = &positions(&solver[id])[13 * 41..];
            assert_below(highest(hem.iter().map(|point| point.y)), -0.22);
            assert_eq!(solver.cloth_crossings(), []);
        }
    }
}

fn stays_out_of_the_hips(environment: Environment, band: Cloth) {
    let (mut solver, id) = world(environment, band);
    let collider = add(&mut solver, mesh(&body(0)), Pose::IDENTITY);
    for frame in 1..3 * (SWING + PAUSE) {
        solver[collider].deform_to(&body(frame).0).unwrap();
        solver.step(DT);
        let far_side = positions(&solver[id])
            .into_iter()
            .filter(|point| point.x < -0.05);
        assert!(
            lowest(far_side.map(Vec3::length)) > 0.97 * HIP_RADIUS,
            "in frame {frame}"
        );
        if frame % (SWING + PAUSE) == PAUSE {
            assert_eq!(solver.collider_crossings(), [], "in frame {frame}");
        }
    }
}

#[test]
fn tight_cloth_does_not_sink_into_the_hips_that_an_arm_swings_through() {
    stays_out_of_the_hips(Environment::EARTH, band([41, 14], 1.5));
}

#[test]
fn cloth_of_any_tightness_and_spacing_stays_out_of_the_hips() {
    for size in [[25, 9], [41, 14], [61, 20]] {
        for tightness in [1.03, 1.1, 1.25] {
            // The motion is chaotic, so a trace more gravity makes a new trial.
            for trial in 0..2 {
                println!("{size:?}, tightness {tightness}, trial {trial}");
                let mut environment = Environment::EARTH;
                environment.gravity *= 1.0 + 1e-6 * trial as f32;
                stays_out_of_the_hips(environment, alone(band(size, tightness)));
            }
        }
    }
}
