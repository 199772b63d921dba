//! Still cloth sleeps, and anything that could move it wakes it.

use glam::{DVec3, Vec3};
use tailor_solver::*;

use crate::support::*;

/// A sheet asleep on a table.
fn asleep() -> (Solver, ClothId, ColliderId) {
    let (mut solver, id) = world(Environment::EARTH, sheet(at(0.0, 0.01, 0.0)));
    let table = add(
        &mut solver,
        Shape::Cuboid {
            half_size: Vec3::ONE,
        },
        at(0.0, -1.0, 0.0),
    );
    run(&mut solver, 2.0);
    assert!(solver[id].is_asleep());
    (solver, id, table)
}

#[test]
fn what_is_far_away_or_unchanged_does_not_wake_it() {
    let (mut solver, id, table) = asleep();
    let revision = solver[id].revision();
    let ball = add(
        &mut solver,
        Shape::Sphere { radius: 0.1 },
        at(5.0, 0.0, 0.0),
    );
    solver.add_cloth(sheet(at(0.0, 0.0, 9.0)));
    solver[ball].move_to(at(5.1, 0.0, 0.0)).unwrap();
    solver[table].move_to(at(0.0, -1.0, 0.0)).unwrap();
    solver.set_environment(Environment::EARTH).unwrap();
    run(&mut solver, 0.5);
    assert_eq!(solver[id].revision(), revision);
}

#[test]
fn every_disturbance_wakes_it_within_a_step() {
    let disturbances: [fn(&mut Solver, ClothId, ColliderId); 10] = [
        |solver, _, table| drop(solver.remove_collider(table)),
        |solver, _, table| solver[table].move_to(at(50.0, 0.0, 0.0)).unwrap(),
        |solver, _, table| {
            solver[table]
                .set_shape(Shape::Sphere { radius: 0.1 })
                .unwrap()
        },
        |solver, _, _| _ = add(solver, Shape::Sphere { radius: 0.1 }, Pose::IDENTITY),
        |solver, _, _| _ = solver.add_cloth(sheet(at(0.0, 0.02, 0.0))),
        |solver, _, _| solver.set_environment(WEIGHTLESS).unwrap(),
        |solver, _, _| {
            drop(solver.set_wind_zones([WindZone {
                center: DVec3::ZERO,
                radius: 1.0,
                velocity: Vec3::Y,
                outward: 0.0,
            }]))
        },
        |solver, id, _| solver[id].push(DVec3::ZERO, 0.2, Vec3::Y),
        |solver, id, _| solver[id].set_fabric(Fabric::DENIM).unwrap(),
        |solver, cloth, _| {
            drop(solver.set_stitches(&[[0, 440].map(|vertex| StitchEnd { cloth, vertex })]))
        },
    ];
    for (index, disturb) in disturbances.into_iter().enumerate() {
        let (mut solver, id, table) = asleep();
        disturb(&mut solver, id, table);
        solver.step(DT);
        assert!(!solver[id].is_asleep(), "disturbance {index}");
    }
}
