//! Cloth and the rigid bodies of another engine.

use glam::{DVec3, Mat3, Quat, Vec3};
use tailor_solver::*;

use crate::{solids::*, support::*};

/// A rigid-body engine of one body with a ball's inertia, stepped by semi-implicit Euler.
struct Engine {
    collider: ColliderId,
    pose: Pose,
    body: Body,
    /// The lowest that its centre can go.
    floor: f64,
}

impl Engine {
    fn new(solver: &mut Solver, shape: Shape, pose: Pose, mass: f32, radius: f32) -> Self {
        Self {
            collider: add(solver, shape, pose),
            pose,
            body: Body {
                inverse_mass: mass.recip(),
                inverse_inertia: Mat3::IDENTITY * (2.5 / (mass * radius * radius)),
                acceleration: solver.environment().gravity,
                ..Body::default()
            },
            floor: f64::NEG_INFINITY,
        }
    }

    fn step(&mut self, solver: &mut Solver) {
        let (body, pose) = (&mut self.body, &mut self.pose);
        body.linear_velocity += body.acceleration * DT;
        pose.translation += (body.linear_velocity * DT).as_dvec3();
        if pose.translation.y < self.floor {
            pose.translation = DVec3::Y * self.floor;
            (body.linear_velocity, body.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        }
        pose.rotation =
            (Quat::from_scaled_axis(body.angular_velocity * DT) * pose.rotation).normalize();
        body.center_of_mass = pose.translation;
        solver[self.collider].move_to(*pose).unwrap();
        solver[self.collider].set_body(Some(*body)).unwrap();
        solver.step(DT);
        let (linear, angular) = solver[self.collider].take_impulse();
        body.linear_velocity += linear * body.inverse_mass;
        body.angular_velocity += body.inverse_inertia * angular;
    }
}

/// 1.4 m long and 0.9 m wide, slack, with sides that rise, and pinned along both ends.
fn hammock() -> Cloth {
    let mesh = grid_mesh(19, 29, |u, v| {
        let (across, along) = (2.0 * u - 1.0, 2.0 * v - 1.0);
        Vec3::new(
            0.4 * across,
            0.2 * across * across + 0.3 * along * along,
            0.6 * along,
        )
    });
    alone(pinned(
        Cloth::new(mesh, Pose::IDENTITY),
        (0..19).chain(532..551),
    ))
}

fn ball_rests_in_a_hammock(mass: f32) {
    for solid in Solid::spheres(0.15) {
        let (mut solver, id) = world(Environment::EARTH, hammock());
        let mut engine = Engine::new(
            &mut solver,
            solid.shape.clone(),
            at(0.0, 0.5, 0.02),
            mass,
            0.15,
        );
        for _ in 0..frames(12.0) {
            engine.step(&mut solver);
            assert!(
                engine.pose.translation.y > 0.0,
                "{} fell through",
                solid.name
            );
        }
        let (before, mut force) = (engine.pose.translation, Vec3::ZERO);
        for _ in 0..60 {
            engine.step(&mut solver);
            force += solver[id].pin_force() / 60.0;
            assert_below(engine.pose.translation.distance(before), 0.005);
        }
        let weight = f64::from((mass + solver[id].mass()) * 9.81);
        assert_near(-force.y, weight, 0.05 * weight);
        assert_near(
            solid.vertex_gap(engine.pose, &solver[id]),
            1.5 * f64::from(MARGIN),
            0.6 * f64::from(MARGIN),
        );
        let stretch = Vec::from_iter(strains(&solver[id]).iter().map(|strain| strain.max(0.0)));
        assert_below(mean(&stretch), 0.02);
        assert_below(highest(stretch), 0.2);
    }
}

#[test]
fn a_heavy_ball_rests_in_a_hammock_and_the_pins_carry_it() {
    ball_rests_in_a_hammock(5.0);
}

#[test]
fn a_light_ball_rests_in_a_hammock_and_the_pins_carry_it() {
    ball_rests_in_a_hammock(0.05);
}

#[test]
fn the_pins_of_a_banner_carry_its_weight() {
    let (mut solver, id) = world(Environment::EARTH, banner(DVec3::ZERO));
    run(&mut solver, 2.0);
    // The pinned row's own fortieth is not hung from anything.
    let weight = solver[id].mass() * 9.81 * 39.0 / 40.0;
    assert_below(
        solver[id].pin_force().distance(Vec3::NEG_Y * weight),
        0.02 * f64::from(weight),
    );
}

#[test]
fn a_ball_and_loose_cloth_keep_their_momentum_and_gain_no_energy() {
    for mass in [0.001, 0.1, 10.0] {
        let (mut solver, id) = world(
            Environment {
                gravity: Vec3::ZERO,
                ..VACUUM
            },
            alone(sheet(Pose::IDENTITY)),
        );
        let mut engine = Engine::new(
            &mut solver,
            Shape::Sphere { radius: 0.15 },
            at(0.2, 0.3, 0.1),
            mass,
            0.15,
        );
        let thrown = Vec3::new(0.5, -2.0, 0.0);
        engine.body.linear_velocity = thrown;
        (0..30).for_each(|_| engine.step(&mut solver));
        let ball = engine.body.linear_velocity;
        let (mut momentum, mut energy) = (ball * mass, ball.length_squared() * mass);
        for (point, &vertex) in solver[id].points().iter().zip(solver[id].mesh().vertices()) {
            let velocity = solver[id].velocity(vertex).unwrap();
            momentum += velocity / point.w;
            energy += velocity.length_squared() / point.w;
        }
        assert_below((momentum / mass).distance(thrown), 0.04);
        assert_below(energy / mass, thrown.length_squared().into());
        assert!(ball.y > thrown.y + 1e-3);
    }
}

#[test]
fn cloth_lies_still_on_a_body_that_stands_on_the_ground() {
    let (mut solver, id) = world(
        Environment::EARTH,
        alone(Cloth::new(square(0.4, 9), at(0.0, 0.3, 0.0))),
    );
    let shape = Shape::Cuboid {
        half_size: Vec3::splat(0.25),
    };
    let mut engine = Engine::new(&mut solver, shape, Pose::IDENTITY, 0.5, 0.3);
    engine.floor = 0.0;
    (0..120).for_each(|_| engine.step(&mut solver));
    let before = positions(&solver[id]);
    for _ in 0..60 {
        engine.step(&mut solver);
        assert_below(furthest_apart(&before, &positions(&solver[id])), 1e-4);
    }
    assert_near(before[40].y, f64::from(0.25 + MARGIN), 3e-4);
}

#[test]
fn a_bad_body_is_refused() {
    let mut collider = Collider::new(Shape::Plane, Pose::IDENTITY).unwrap();
    for inverse_mass in [-1.0, f32::NAN, f32::INFINITY] {
        let body = Body {
            inverse_mass,
            ..Body::default()
        };
        assert_eq!(collider.set_body(Some(body)), Err(ColliderError::BadBody));
    }
}

/// Its load asks for substeps, which would pump it if they came and went with each bounce.
#[test]
fn a_ball_stops_bouncing_on_a_trampoline() {
    let is_on_rim = |vertex: &u32| [vertex % 32, vertex / 32].iter().any(|k| k % 31 == 0);
    let cloth = alone(Cloth::new(square(1.0, 32), Pose::IDENTITY));
    let cloth = pinned(cloth, (0..32 * 32).filter(is_on_rim));
    let (mut solver, _) = world(Environment::EARTH, cloth);
    let ball = Shape::Sphere { radius: 0.15 };
    let mut engine = Engine::new(&mut solver, ball, at(0.0, 0.2, 0.0), 0.5, 0.15);
    (0..frames(10.0)).for_each(|_| engine.step(&mut solver));
    for _ in 0..frames(2.0) {
        let before = engine.pose.translation.y;
        engine.step(&mut solver);
        assert_below((engine.pose.translation.y - before).abs() as f32 / DT, 0.02);
    }
}
