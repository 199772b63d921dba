//! Cloth against every kind of collider.

use glam::{DVec3, Quat, Vec3};
use tailor_solver::*;

use crate::{solids::*, support::*};

fn turned(pose: Pose, rotation: Quat) -> Pose {
    Pose { rotation, ..pose }
}

/// Drives `solid` into the middle of a banner at `speed`, to stop 0.3 m beyond it.
fn strike(solid: &Solid, speed: f32) {
    let (mut solver, id) = world(Environment::EARTH, alone(banner(DVec3::ZERO)));
    let place = |frame: u32| {
        at(
            0.013,
            0.021,
            f64::from((speed * DT * frame as f32 - 0.62).min(0.3)),
        )
    };
    let collider = add(&mut solver, solid.shape.clone(), place(0));
    for frame in 1..30 {
        solver[collider].move_to(place(frame)).unwrap();
        solver.step(DT);
        let gap = solid.vertex_gap(place(frame), &solver[id]);
        assert!(
            gap > -0.002,
            "{} is {gap} m from a vertex in frame {frame}",
            solid.name
        );
        // Until it stops, it has to be behind the cloth that it carries.
        if place(frame) != place(frame - 1) {
            let [start, now] = [0, frame].map(|frame| place(frame).translation.as_vec3());
            let crossed = faces_crossed(&solver[id], start, now);
            assert!(
                crossed.is_multiple_of(2),
                "{} is through in frame {frame}",
                solid.name
            );
        }
        let gap = solid.face_gap(place(frame), &solver[id]);
        assert!(
            gap > -0.01,
            "{} is {gap} m from a face in frame {frame}",
            solid.name
        );
    }
}

#[test]
fn k1_a_fast_sphere_does_not_pass_through_a_banner() {
    strike(
        &Solid::primitive("sphere", Shape::Sphere { radius: 0.1 }),
        10.0,
    );
}

#[test]
fn no_shape_passes_through_a_banner_at_20_metres_a_second() {
    Solid::all(0.1).iter().for_each(|solid| strike(solid, 20.0));
}

#[test]
fn a_ball_smaller_than_the_faces_does_not_pass_between_vertices() {
    Solid::spheres(0.015)
        .iter()
        .for_each(|solid| strike(solid, 3.0));
}

#[test]
fn c4_cloth_pinched_between_capsules_stays_calm_and_comes_out() {
    let solid = Solid::primitive(
        "capsule",
        Shape::Capsule {
            radius: 0.08,
            half_length: 0.2,
        },
    );
    let (mut solver, id) = world(Environment::EARTH, banner(DVec3::ZERO));
    // They close at 0.5 m/s, overlap by 30 mm for 0.5 s, and part at 0.5 m/s.
    let place = |time: f32, side: f64| {
        let apart = (0.25 * ((time - 0.55).abs() - 0.25)).clamp(0.0, 0.075);
        at(0.01, 0.0, side * f64::from(0.065 + apart))
    };
    let capsules = [-1.0, 1.0].map(|side| {
        (
            side,
            add(&mut solver, solid.shape.clone(), place(0.0, side)),
        )
    });
    for frame in 1..=frames(1.86) {
        for (side, capsule) in capsules {
            solver[capsule]
                .move_to(place(frame as f32 * DT, side))
                .unwrap();
        }
        assert_below(highest(step_speeds(&mut solver, id)), 5.0);
    }
    assert!(!solver[id].take_blow_up());
    for (_, capsule) in capsules {
        assert_below(
            -solid.vertex_gap(solver[capsule].pose(), &solver[id]),
            0.002,
        );
    }
}

/// A patch's acceleration down a slope, with a friction of 0.5.
fn acceleration_on_slope(shape: &Shape, top: f32, degrees: f32) -> f32 {
    let rotation = Quat::from_rotation_y(0.4) * Quat::from_rotation_z(degrees.to_radians());
    let pose = turned(
        Pose::at((rotation * Vec3::Y * (top + MARGIN)).as_dvec3()),
        rotation,
    );
    let fabric = Fabric {
        friction: 0.5,
        ..Fabric::POPLIN
    };
    let (mut solver, id) = world(VACUUM, made_of(Cloth::new(square(0.3, 7), pose), fabric));
    add(&mut solver, shape.clone(), turned(Pose::IDENTITY, rotation));
    run(&mut solver, 1.0);
    2.0 * center_of_mass(&solver[id]).distance(pose.translation) as f32
}

#[test]
fn friction_follows_coulombs_law() {
    let mut slopes =
        Vec::from(Solid::cuboids(Vec3::new(3.0, 0.1, 3.0)).map(|solid| (solid.shape, 0.1)));
    let tiles = grid(40, 40, |u, v| Vec3::new(u - 0.5, 0.0, v - 0.5) * 6.0);
    slopes.extend([(Shape::Plane, 0.0), (mesh(&tiles), 0.0)]);
    for (shape, top) in &slopes {
        // The tangent of 26.57° is a half.
        assert_below(acceleration_on_slope(shape, *top, 25.0), 0.002);
        for degrees in [30f32, 40.0] {
            let (sin, cos) = degrees.to_radians().sin_cos();
            let expected = f64::from(9.81 * (sin - 0.5 * cos));
            assert_near(
                acceleration_on_slope(shape, *top, degrees),
                expected,
                0.03 * expected,
            );
        }
    }
}

fn draped(solid: &Solid) -> (Solver, ClothId, ColliderId) {
    let cloth = Cloth::new(
        square(0.8, 21),
        turned(at(0.0, 0.23, 0.0), Quat::from_rotation_y(0.3)),
    );
    let (mut solver, id) = world(Environment::EARTH, alone(cloth));
    let collider = add(&mut solver, solid.shape.clone(), Pose::IDENTITY);
    solver[collider].set_friction(Some(0.8)).unwrap();
    (solver, id, collider)
}

#[test]
fn cloth_comes_to_rest_on_every_shape_and_stays() {
    for solid in Solid::all(0.2) {
        let (mut solver, id, _) = draped(&solid);
        run(&mut solver, 10.0);
        let speeds = step_speeds(&mut solver, id);
        let (name, top) = (solid.name, solver[id].position(220).unwrap());
        assert!(
            mean(&speeds) < 0.001,
            "{name}: mean speed {}",
            mean(&speeds)
        );
        run(&mut solver, 5.0);
        let creep = solver[id].position(220).unwrap().distance(top);
        assert!(creep < 2e-4, "{name}: crept {creep}");
        let gap = solid.vertex_gap(Pose::IDENTITY, &solver[id]);
        assert!(
            (0.8 * MARGIN..1.5 * MARGIN).contains(&gap),
            "{name}: vertices keep {gap}"
        );
        let gap = solid.face_gap(Pose::IDENTITY, &solver[id]);
        assert!(gap > 0.0, "{name}: faces keep {gap}");
        let contacts = solver.collider_contacts();
        assert!(contacts.len() > 20, "{name}: {} contacts", contacts.len());
        for ColliderContact { point, normal, .. } in contacts {
            let [here, out] = [0.0, 0.01]
                .map(|way| solid.distance(Pose::IDENTITY, point.as_vec3() + normal * way));
            assert!(
                here < 2.0 * MARGIN && out > here,
                "{name}: contact at {point}"
            );
        }
    }
}

#[test]
fn every_shape_carries_and_turns_cloth_by_friction() {
    for solid in Solid::all(0.2) {
        let (mut solver, id, collider) = draped(&solid);
        run(&mut solver, 2.0);
        let before = solver[id].position(221).unwrap().as_vec3();
        for frame in 1..=180 {
            let share = 0.5 - 0.5 * (frame as f32 / 180.0 * std::f32::consts::PI).cos();
            let pose = Pose::at((Vec3::new(1.5, 1.0, 0.0) * share).as_dvec3());
            solver[collider]
                .move_to(turned(pose, Quat::from_rotation_y(2.0 * share)))
                .unwrap();
            assert!(solver[collider].is_moving());
            solver.step(DT);
        }
        let pose = solver[collider].pose();
        let slip = solver[id]
            .position(221)
            .unwrap()
            .distance(pose.transform(before));
        assert!(slip < 0.01, "{}: slipped {slip}", solid.name);
        assert!(solid.face_gap(pose, &solver[id]) > 0.0, "{}", solid.name);
        assert!(!solver[collider].is_moving());
    }
}

#[test]
fn a_pole_thinner_than_the_faces_holds_a_sheet() {
    let pole = Solid::primitive(
        "pole",
        Shape::Capsule {
            radius: 0.004,
            half_length: 1.0,
        },
    );
    let pose = turned(
        at(0.0, 0.0, 0.02),
        Quat::from_rotation_y(0.05) * Quat::from_rotation_z(90f32.to_radians()),
    );
    for solid in Solid::cuboids(Vec3::new(0.004, 1.0, 0.004))
        .into_iter()
        .chain([pole])
    {
        let (mut solver, id) = world(Environment::EARTH, alone(sheet(at(0.0, 0.3, 0.0))));
        let collider = add(&mut solver, solid.shape.clone(), pose);
        solver[collider].set_friction(Some(0.6)).unwrap();
        for _ in 0..30 {
            run(&mut solver, 0.1);
            let gap = solid.face_gap(pose, &solver[id]);
            assert!(gap > 0.0, "{}: {gap}", solid.name);
        }
        assert_near(center_of_mass(&solver[id]).y, -0.25, 0.04);
    }
}

#[test]
fn a_finger_does_not_poke_through_a_face() {
    let finger = Solid::primitive(
        "finger",
        Shape::TaperedCapsule {
            radii: [0.012, 0.006],
            half_length: 0.2,
        },
    );
    for solid in Solid::cuboids(Vec3::new(0.005, 0.2, 0.005))
        .into_iter()
        .chain([finger])
    {
        let (mut solver, id) = world(
            Environment::EARTH,
            alone(pinned(sheet(at(0.0, 0.0, 0.0)), [0, 20, 420, 440])),
        );
        let collider = add(&mut solver, solid.shape.clone(), at(0.017, -0.5, 0.012));
        for frame in 1..=120 {
            let pose = at(
                0.017,
                -0.5 + 0.35 * (f64::from(frame) / 60.0).min(1.0),
                0.012,
            );
            solver[collider].move_to(pose).unwrap();
            solver.step(DT);
            let gap = solid.face_gap(pose, &solver[id]);
            assert!(gap > 0.0, "{}: {gap} in frame {frame}", solid.name);
        }
        assert!(highest(positions(&solver[id]).iter().map(|point| point.y)) > 0.045);
    }
}

#[test]
fn a_tablecloth_is_pulled_over_the_edge_without_snagging() {
    for solid in Solid::cuboids(Vec3::new(0.35, 0.015, 0.3)) {
        let pose = turned(at(0.0, 0.03, 0.0), Quat::from_rotation_y(0.2));
        let (mut solver, id) = world(Environment::EARTH, alone(sheet(pose)));
        add(&mut solver, solid.shape.clone(), Pose::IDENTITY);
        run(&mut solver, 1.5);
        solver[id].set_pins(&Vec::from_iter(7..14)).unwrap();
        let (start, weight) = (positions(&solver[id]), solver[id].mass() * 9.81);
        let mut forces = Vec::new();
        for frame in 1..=150 {
            for pin in 7..14 {
                let pulled = start[pin as usize] + Vec3::new(0.0, -0.4, -0.4) * DT * frame as f32;
                solver[id].move_pin(pin, pulled.as_dvec3()).unwrap();
            }
            solver.step(DT);
            forces.push(solver[id].pin_force().length() / weight);
            let gap = solid.face_gap(Pose::IDENTITY, &solver[id]);
            assert!(gap > -0.0005, "{}: {gap} in frame {frame}", solid.name);
        }
        assert_below(highest(forces.chunks(10).map(mean)), 2.0);
        assert_below(
            highest(positions(&solver[id]).iter().map(|point| point.y)),
            -0.1,
        );
    }
}

#[test]
fn a_collider_that_jumps_does_not_sweep_the_cloth_between() {
    let (mut solver, id) = world(WEIGHTLESS, banner(DVec3::ZERO));
    let before = positions(&solver[id]);
    let collider = add(
        &mut solver,
        Shape::Sphere { radius: 0.2 },
        at(0.0, 0.0, -3.0),
    );
    for z in [3.0, 3.0, -3.0, 3.0] {
        solver[collider].move_to(at(0.0, 0.0, z)).unwrap();
        solver.step(DT);
    }
    solver[collider].move_to(at(0.0, 0.0, -0.3)).unwrap();
    solver[collider].arrive();
    solver.step(DT);
    assert_below(furthest_apart(&before, &positions(&solver[id])), 1e-4);
}

#[test]
fn each_of_many_cloths_far_from_the_origin_finds_its_own_collider() {
    let (mut solver, patch) = (Solver::default(), square(0.2, 4));
    let cloths = Vec::from_iter((0..100).map(|index| {
        let (x, y) = (1e6 + f64::from(index), f64::from(index % 7));
        add(
            &mut solver,
            Shape::Cuboid {
                half_size: Vec3::splat(0.25),
            },
            at(x, y - 0.25, 0.0),
        );
        (
            solver.add_cloth(Cloth::new(patch.clone(), at(x, y + 0.1, 0.0))),
            y,
        )
    }));
    run(&mut solver, 1.0);
    for (id, y) in cloths {
        assert_near(center_of_mass(&solver[id]).y - y, MARGIN.into(), 1e-4);
    }
}

#[test]
fn bad_colliders_are_refused_with_the_reason() {
    let refusal = |shape| {
        Collider::new(shape, Pose::IDENTITY)
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(Shape::Sphere { radius: 0.0 }).contains("its radius is 0"));
    assert!(
        refusal(Shape::Cuboid {
            half_size: Vec3::NAN
        })
        .contains("half size is NaN")
    );
    let tapered = |radii| Shape::TaperedCapsule {
        radii,
        half_length: 1.0,
    };
    assert!(refusal(tapered([0.0, 0.0])).contains("larger radius is 0"));
    assert!(refusal(tapered([f32::NAN, 1.0])).contains("a radius is NaN"));
    let lost = Collider::new(Shape::Plane, at(f64::NAN, 0.0, 0.0));
    assert_eq!(lost.unwrap_err(), ColliderError::NotFinite);
}
