//! Gravity, damping and time.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::{DVec3, Quat, Vec2, Vec3};
use tailor_solver::*;

use crate::{solids::alone, support::*};

/// A sheet that is flat at rest, but starts bent into an arc.
fn bent_sheet() -> Cloth {
    let mut cloth = made_of(
        sheet(Pose::IDENTITY),
        Fabric {
            damping: 1.0,
            ..Fabric::POPLIN
        },
    );
    for (vertex, flat) in (0..).zip(positions(&cloth)) {
        let (sine, cosine) = (2.0 * flat.x).sin_cos();
        cloth
            .set_position(
                vertex,
                Vec3::new(0.5 * sine, 0.5 * cosine, flat.z).as_dvec3(),
            )
            .unwrap();
    }
    cloth
}

#[test]
fn t7_damping_does_not_slow_a_fall() {
    let (mut solver, id) = world(VACUUM, bent_sheet());
    let start = center_of_mass(&solver[id]);
    run(&mut solver, 1.0);
    let moved = center_of_mass(&solver[id]) - start;
    assert_near(moved.y, -4.905, 0.049);
    assert_below(moved.with_y(0.0).length(), 0.001);
}

#[test]
fn t7_inner_forces_do_not_move_the_centre_of_mass() {
    let (mut solver, id) = world(
        Environment {
            gravity: Vec3::ZERO,
            ..VACUUM
        },
        bent_sheet(),
    );
    let start = center_of_mass(&solver[id]);
    run(&mut solver, 5.0);
    assert_below(center_of_mass(&solver[id]).distance(start), 0.005);
}

/// The speed that is left of a ripple in the first of some sheets, which lie at these `heights`.
fn ripples_left(damping: f32, heights: &[f32]) -> f32 {
    let mut sheets = heights.iter().map(|&height| {
        let fabric = Fabric {
            damping,
            ..Fabric::POPLIN
        };
        let mut cloth = made_of(sheet(at(0.0, height.into(), 0.0)), fabric);
        for (vertex, point) in (0..).zip(positions(&cloth)) {
            let speed = 0.01 * (point.x * std::f32::consts::TAU * 3.0).cos();
            cloth.set_velocity(vertex, Vec3::Y * speed).unwrap();
        }
        cloth
    });
    let environment = Environment {
        gravity: Vec3::ZERO,
        ..VACUUM
    };
    let (mut solver, id) = world(environment, sheets.next().unwrap());
    for sheet in sheets {
        solver.add_cloth(sheet);
    }
    run(&mut solver, 0.3);
    mean(&step_speeds(&mut solver, id))
}

#[test]
fn damping_calms_ripples() {
    assert_below(ripples_left(1.0, &[0.0]) / ripples_left(0.0, &[0.0]), 0.3);
}

#[test]
fn layers_that_touch_are_damped_more_unless_the_fabric_has_no_damping() {
    let margin = ClothOptions::default().margin;
    let against_alone =
        |damping, gap| ripples_left(damping, &[0.0, gap]) / ripples_left(damping, &[0.0]);
    assert_below(against_alone(0.1, 1.05 * margin), 0.5);
    assert_near(against_alone(0.1, 4.0 * margin), 1.0, 0.02);
    assert_near(against_alone(0.0, 1.05 * margin), 1.0, 0.02);
}

#[test]
fn uneven_frame_times_do_not_shake_settled_cloth() {
    let (mut solver, id) = world(Environment::EARTH, pinned(banner(DVec3::ZERO), [0, 20]));
    let frame_time = |frame: u32| 1.0 / (45.0 + (frame * 37 % 100) as f32);
    (0..1500).for_each(|frame| solver.step(frame_time(frame)));
    for frame in 0..100 {
        let before = positions(&solver[id]);
        solver.step(frame_time(frame));
        assert_below(furthest_apart(&before, &positions(&solver[id])), 0.0005);
    }
}

#[test]
fn threads_do_not_change_a_bit() {
    let outcome = |threaded: bool| {
        let mut solver = Solver::default();
        let ids =
            [0.0, 5.0, 10.0].map(|x| solver.add_cloth(pinned(sheet(at(x, 0.0, 0.0)), [0, 20])));
        for _ in 0..60 {
            solver.predict(DT);
            solver.solve_with(|jobs| {
                std::thread::scope(|scope| {
                    jobs.for_each(|job| {
                        if threaded {
                            drop(scope.spawn(|| job.solve()))
                        } else {
                            job.solve()
                        }
                    })
                })
            });
        }
        ids.map(|id| positions(&solver[id]))
    };
    assert_eq!(outcome(true), outcome(false));
}

#[test]
fn threads_within_one_large_cloth_do_not_change_a_bit() {
    let hung = || {
        let mesh = woven(120, 110, Vec2::splat(2.0), 30.0, |flat| {
            Vec3::new(flat.x, 0.0, flat.y)
        });
        world(
            Environment::EARTH,
            alone(made_of(
                pinned(Cloth::new(mesh, Pose::IDENTITY), [0, 119]),
                Fabric::POPLIN.with_stretch(f32::INFINITY),
            )),
        )
    };
    let ((mut serial, id), (mut threaded, _)) = (hung(), hung());
    let joins = AtomicU32::new(0);
    let join: Join = &|first, second| {
        joins.fetch_add(1, Ordering::Relaxed);
        std::thread::scope(|scope| {
            scope.spawn(first);
            second();
        });
    };
    for _ in 0..15 {
        serial.step(DT);
        threaded.predict(DT);
        threaded.solve_with(|jobs| jobs.for_each(|job| job.solve_with(join)));
    }
    assert!(joins.into_inner() > 0);
    assert_eq!(positions(&serial[id]), positions(&threaded[id]));
    // Nothing gives way where the parts meet.
    assert_below(highest(strains(&serial[id])), 0.2);
}

#[test]
fn sharing_out_contacts_does_not_change_a_bit() {
    let dropped = || {
        let pose = Pose {
            rotation: Quat::from_rotation_x(1.4),
            ..at(0.0, 0.75, 0.0)
        };
        let (mut solver, id) = world(Environment::EARTH, Cloth::new(square(1.2, 84), pose));
        let spike =
            [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z, Vec3::Y].map(|corner| corner * 0.14);
        let spike = ColliderMesh::convex_hull(&spike).unwrap();
        add(&mut solver, Shape::Mesh(spike.into()), at(0.2, 0.0, 0.1));
        add(&mut solver, Shape::Plane, Pose::IDENTITY);
        (solver, id)
    };
    let ((mut whole, id), (mut shared, _)) = (dropped(), dropped());
    let backwards: Join = &|first, second| {
        second();
        first();
    };
    for _ in 0..frames(0.4) {
        whole.step(DT);
        shared.predict(DT);
        shared.solve_with(|jobs| jobs.for_each(|job| job.solve_with(backwards)));
    }
    assert!(whole.cloth_contacts().count() > 200 && whole.collider_contacts().len() > 200);
    assert_eq!(positions(&whole[id]), positions(&shared[id]));
}
