//! Cloth against itself and against other cloth.

use std::f32::consts::TAU;

use glam::{DVec3, Quat, Vec3};
use proptest::prelude::*;
use tailor_solver::*;

use crate::support::*;

fn turned(pose: Pose, rotation: Quat) -> Pose {
    Pose { rotation, ..pose }
}

fn fixed(cloth: Cloth) -> Cloth {
    let count = cloth.mesh().vertex_count() as u32;
    pinned(cloth, 0..count)
}

fn awake(cloth: Cloth) -> Cloth {
    with_options(cloth, |options| options.sleep = false)
}

fn patch(pose: Pose) -> Cloth {
    Cloth::new(square(0.3, 9), pose)
}

fn heights(cloth: &Cloth) -> impl Iterator<Item = f32> {
    positions(cloth).into_iter().map(|point| point.y)
}

/// How far a cloth's deepest vertex is inside an upright cylinder about the origin.
fn depth_in_pole(cloth: &Cloth, radius: f32) -> f32 {
    highest(positions(cloth).iter().map(|p| radius - p.x.hypot(p.z)))
}

fn top_speed(solver: &mut Solver, ids: [ClothId; 2], seconds: f32) -> f32 {
    let all = |solver: &Solver| ids.map(|id| positions(&solver[id])).concat();
    highest((0..frames(seconds)).map(|_| {
        let before = all(solver);
        solver.step(DT);
        furthest_apart(&before, &all(solver)) / DT
    }))
}

/// A sheet that is about to land on its edge, 5° off vertical.
fn dropped_sheet(self_collision: bool) -> (Solver, ClothId) {
    let pose = turned(at(0.0, 1.0, 0.0), Quat::from_rotation_x(85f32.to_radians()));
    let cloth = with_options(sheet(pose), |o| o.self_collision = self_collision);
    let (mut solver, id) = world(Environment::EARTH, cloth);
    add(&mut solver, Shape::Plane, Pose::IDENTITY);
    (solver, id)
}

#[test]
fn k2_a_sheet_dropped_on_its_edge_never_crosses_itself() {
    let (mut solver, _) = dropped_sheet(true);
    for frame in 0..frames(5.0) {
        solver.step(DT);
        assert_eq!(solver.cloth_crossings(), [], "frame {frame}");
    }
    assert!(solver.cloth_contacts().count() > 50);

    let (mut ghostly, _) = dropped_sheet(false);
    run(&mut ghostly, 1.0);
    assert!(!ghostly.cloth_crossings().is_empty());
    assert_eq!(ghostly.cloth_contacts().count(), 0);
}

#[test]
fn k3_cloth_on_a_sphere_comes_to_rest() {
    let cloth = awake(Cloth::new(square(1.0, 51), at(0.0, 0.32, 0.0)));
    let (mut solver, id) = world(Environment::EARTH, cloth);
    add(&mut solver, Shape::Sphere { radius: 0.3 }, Pose::IDENTITY);
    run(&mut solver, 10.0);
    let speeds = step_speeds(&mut solver, id);
    assert!(highest(heights(&solver[id])) > 0.3);
    assert_below(mean(&speeds), 0.001);
    assert_below(highest(speeds), 0.01);
}

/// How far a patch has slid down a slope of cloth at each of `times`.
fn slid<const N: usize>(degrees: f32, times: [f32; N]) -> [f64; N] {
    let fabric = Fabric {
        friction: 0.5,
        ..Fabric::POPLIN
    };
    let tilt = Quat::from_rotation_x(degrees.to_radians());
    let slope = fixed(sheet(turned(Pose::IDENTITY, tilt)));
    let (mut solver, _) = world(VACUUM, made_of(slope, fabric));
    let place = Pose::at((tilt * Vec3::new(0.01, 0.005, -0.32)).as_dvec3());
    let id = solver.add_cloth(made_of(awake(patch(turned(place, tilt))), fabric));
    let (start, mut now) = (center_of_mass(&solver[id]), 0.0);
    times.map(|time| {
        run(&mut solver, time - std::mem::replace(&mut now, time));
        center_of_mass(&solver[id]).distance(start)
    })
}

#[test]
fn k4_cloth_holds_or_slides_on_cloth_by_coulombs_law() {
    assert_below(slid(20.0, [2.0])[0], 0.005);
    let [a, b, c] = slid(35.0, [0.2, 0.5, 0.8]);
    assert_near((c - 2.0 * b + a) / (0.3 * 0.3), 1.61, 0.2 * 1.61);
}

#[test]
fn k5_cloth_that_starts_inside_and_crossed_comes_out_calmly() {
    // The second layer bulges through the first, or cuts it from side to side.
    let shapes: [fn(f32, f32) -> f32; 2] = [
        |u, v| 0.005 - 0.01 * (u - 0.5).hypot(v - 0.5).min(0.3) / 0.3,
        |u, _| 0.01 * (u - 0.48),
    ];
    for shape in shapes {
        let layer = |shift: f32, depth: fn(f32, f32) -> f32| {
            let place = |u: f32, v: f32| Vec3::new(u - 0.5 + shift, v - 0.5 + shift, depth(u, v));
            Cloth::new(grid_mesh(21, 21, place), at(0.0, 0.0, 0.13))
        };
        let (mut solver, first) = world(WEIGHTLESS, layer(0.0, |_, _| 0.0));
        let ids = [first, solver.add_cloth(layer(0.013, shape))];
        let (radius, half_length) = (0.15, 1.0);
        add(
            &mut solver,
            Shape::Capsule {
                radius,
                half_length,
            },
            Pose::IDENTITY,
        );
        assert!(solver.cloth_crossings().len() > 20);
        assert_near(depth_in_pole(&solver[first], radius), 0.02, 1e-4);

        assert_below(top_speed(&mut solver, ids, 1.0), 2.0);
        ids.iter()
            .for_each(|&id| assert_below(depth_in_pole(&solver[id], radius), 0.002));
        assert_below(top_speed(&mut solver, ids, 2.0), 2.0);
        assert_eq!(solver.cloth_crossings(), []);
    }
}

#[test]
fn s5_panels_are_sewn_round_a_capsule() {
    let upright = Quat::from_rotation_x(90f32.to_radians());
    let panel = |z| Cloth::new(square(0.55, 23), turned(at(0.0, 0.0, z), upright));
    let (mut solver, front) = world(WEIGHTLESS, panel(0.5));
    let ids = [front, solver.add_cloth(panel(-0.5))];
    let (radius, half_length) = (0.15, 1.0);
    add(
        &mut solver,
        Shape::Capsule {
            radius,
            half_length,
        },
        Pose::IDENTITY,
    );
    let sides = (0..23).flat_map(|row| [23 * row, 23 * row + 22]);
    let seams = Vec::from_iter(sides.map(|vertex| ids.map(|cloth| StitchEnd { cloth, vertex })));
    assert_eq!(solver.set_stitches(&seams), []);

    assert_below(top_speed(&mut solver, ids, 3.0), 3.0);
    for stitch in seams {
        let [a, b] = stitch.map(|end| solver[end.cloth].position(end.vertex).unwrap());
        assert_below(a.distance(b), 0.001);
    }
    for id in ids {
        let strains = strains(&solver[id]);
        let sound = strains.iter().filter(|strain| strain.abs() <= 0.1).count();
        assert!(sound as f32 >= 0.95 * strains.len() as f32);
        assert_below(depth_in_pole(&solver[id], radius), 0.002);
    }
    assert_eq!(solver.cloth_crossings(), []);
}

#[test]
fn a_strip_wrung_through_three_turns_never_crosses_and_unwinds() {
    let mesh = grid_mesh(13, 61, |u, v| Vec3::new(v - 0.5, 0.0, 0.2 * (u - 0.5)));
    let ends = || (0..13).chain(780..793);
    let (mut solver, id) = world(
        Environment::EARTH,
        pinned(Cloth::new(mesh, Pose::IDENTITY), ends()),
    );
    let flat = positions(&solver[id]);
    for frame in 1..=frames(10.0) {
        let time = frame as f32 * DT;
        let wound = (time / 4.0).min(1.0).min((8.5 - time) / 4.0).max(0.0);
        for vertex in ends() {
            let start = flat[vertex as usize];
            let twisted = Quat::from_rotation_x(start.x * wound * 3.0 * TAU) * start;
            let target = twisted.with_x(start.x * (1.0 - 0.2 * wound));
            solver[id].move_pin(vertex, target.as_dvec3()).unwrap();
        }
        solver.step(DT);
        assert_eq!(solver.cloth_crossings(), [], "frame {frame}");
        if frame == frames(4.4) {
            assert!(solver.cloth_contacts().count() > 100);
        }
    }
    assert_eq!(solver.cloth_contacts().count(), 0);
    assert_below(furthest_apart(&positions(&solver[id]), &flat), 0.1);
}

#[test]
fn a_stack_rests_a_margin_apart_without_creep_and_reports_its_contacts() {
    let (mut solver, bottom) = world(Environment::EARTH, fixed(sheet(at(1e4, 0.0, 0.0))));
    let ids = Vec::from_iter((1..=5).map(|level| {
        let pose = at(1e4, 0.02 * f64::from(level), 0.0);
        solver.add_cloth(awake(patch(turned(
            pose,
            Quat::from_rotation_y(0.02 * level as f32),
        ))))
    }));
    run(&mut solver, 2.0);
    let settled = Vec::from_iter(ids.iter().map(|&id| center_of_mass(&solver[id])));
    run(&mut solver, 3.0);
    for ((&id, settled), level) in ids.iter().zip(settled).zip(1..) {
        assert_near(
            settled.y,
            0.005 * f64::from(level),
            0.001 * f64::from(level),
        );
        assert_below(center_of_mass(&solver[id]).distance(settled), 1e-4);
    }
    let lowest = Vec::from_iter(
        solver
            .cloth_contacts()
            .filter(|c| c.cloths == [ids[0], bottom]),
    );
    assert!(lowest.len() >= 81);
    for contact in lowest {
        assert!(contact.normal.y > 0.8 && contact.point.distance(DVec3::X * 1e4) < 0.23);
        assert_near(contact.point.y, 0.0025, 0.001);
    }
}

#[test]
fn cloths_meet_only_if_their_groups_do() {
    let (mut solver, _) = world(VACUUM, fixed(sheet(Pose::IDENTITY)));
    let id = solver.add_cloth(patch(at(0.0, 0.3, 0.0)));
    run(&mut solver, 0.6);
    assert!(lowest(heights(&solver[id])) > 0.0);
    let mut options = *solver[id].options();
    options.groups.filter = 0;
    solver[id].set_options(options).unwrap();
    run(&mut solver, 0.3);
    assert!(highest(heights(&solver[id])) < -0.3);
}

#[test]
fn cloths_in_one_place_part() {
    let (mut solver, first) = world(WEIGHTLESS, sheet(Pose::IDENTITY));
    let ids = [first, solver.add_cloth(sheet(Pose::IDENTITY))];
    assert_below(top_speed(&mut solver, ids, 1.0), 1.0);
    let [a, b] = ids.map(|id| center_of_mass(&solver[id]));
    assert!(a.distance(b) > 0.004);
    assert_eq!(solver.cloth_crossings(), []);
}

#[test]
fn a_higher_layer_comes_through_to_the_side_that_flat_cloth_faces() {
    for (layer, side) in [(0, -1.0), (1, 1.0)] {
        let (mut solver, _) = world(WEIGHTLESS, fixed(sheet(Pose::IDENTITY)));
        let id = solver.add_cloth(with_options(patch(at(0.01, -0.003, 0.02)), |o| {
            o.layer = layer
        }));
        run(&mut solver, 1.0);
        assert!(heights(&solver[id]).all(|height| height * side > 0.003));
    }
}

#[test]
fn a_higher_layer_ends_outside_a_tube_however_that_is_wound() {
    for winding in [1.0, -1.0] {
        let tube = |height: f32, x: f64, layer: i32| {
            let radius = 0.15 + 0.01 * layer as f32;
            let mesh = grid_mesh(41, 13, |u, v| {
                Quat::from_rotation_y(winding * TAU * u)
                    * Vec3::new(radius, height * (v - 0.5), 0.0)
            });
            with_options(Cloth::new(mesh, at(x, 0.0, 0.0)), |o| o.layer = layer)
        };
        let (mut solver, _) = world(WEIGHTLESS, fixed(tube(0.6, 0.0, 0)));
        let coat = solver.add_cloth(tube(0.3, 0.06, 1));
        assert!(depth_in_pole(&solver[coat], 0.15) > 0.04);
        run(&mut solver, 1.5);
        assert_below(depth_in_pole(&solver[coat], 0.15), 0.0);
        assert_eq!(solver.cloth_crossings(), []);
    }
}

/// Heaps are chaotic, and about one in 40 takes longer. Four of twelve then do so in one run in 6,000.
#[test]
fn a_crumpled_tangle_comes_undone() {
    let left = Vec::from_iter((0..12).map(|nudge| {
        let (mut solver, id) = dropped_sheet(false);
        let mut environment = Environment::EARTH;
        environment.gravity *= 1.0 + 1e-6 * nudge as f32;
        solver.set_environment(environment).unwrap();
        run(&mut solver, 0.8);
        assert!(solver.cloth_crossings().len() > 100);
        solver[id].set_options(ClothOptions::default()).unwrap();
        run(&mut solver, 2.0);
        solver.cloth_crossings().len()
    }));
    let tangled = left.iter().filter(|&&crossings| crossings > 0).count();
    assert!(tangled <= 3, "crossings left: {left:?}");
}

#[test]
fn a_crossing_names_its_edge_triangle_and_place() {
    let cloth = |corners: [Vec3; 3]| {
        let mesh = ClothMesh::new(&corners, &[[0, 1, 2]]).unwrap();
        Cloth::new(mesh.into(), at(1e5, 0.0, 0.0))
    };
    let mut solver = Solver::default();
    assert_eq!(solver.cloth_crossings(), []);
    let floor = solver.add_cloth(cloth([Vec3::ZERO, Vec3::X * 4.0, Vec3::Z * 4.0]));
    let tip = Vec3::new(1.0, -1.0, 1.0);
    let dart = solver.add_cloth(cloth([tip.with_y(3.0), Vec3::new(2.0, 1.0, 1.0), tip]));
    let mut found = solver.cloth_crossings();
    found.sort_by(|a, b| a.point.x.total_cmp(&b.point.x));
    assert_eq!(found.len(), 2);
    for (mut crossing, (edge, x)) in found.into_iter().zip([([0, 2], 1.0), ([1, 2], 1.5)]) {
        crossing.edge.sort_unstable();
        crossing.triangle.sort_unstable();
        assert_eq!((crossing.edge_cloth, crossing.edge), (dart, edge));
        assert_eq!(
            (crossing.triangle_cloth, crossing.triangle),
            (floor, [0, 1, 2])
        );
        assert_below(crossing.point.distance(DVec3::new(1e5 + x, 0.0, 1.0)), 1e-5);
    }
}

#[test]
fn hundreds_of_vertices_rest_on_one_triangle() {
    let tray = Cloth::new(square(1.0, 2), at(0.0, 0.005, 0.0));
    let (mut solver, _) = world(Environment::EARTH, tray);
    add(&mut solver, Shape::Plane, Pose::IDENTITY);
    let id = solver.add_cloth(awake(Cloth::new(square(0.4, 21), at(0.1, 0.05, 0.0))));
    run(&mut solver, 1.0);
    assert!(solver.cloth_contacts().count() >= 441);
    assert_eq!(solver.cloth_crossings(), []);
    assert!(lowest(heights(&solver[id])) > 0.008);
    assert_below(highest(step_speeds(&mut solver, id)), 0.01);
}

#[test]
fn a_pile_comes_out_the_same_every_time() {
    let [first, second] = [(); 2].map(|()| {
        let (mut solver, id) = dropped_sheet(true);
        let other = solver.add_cloth(patch(at(0.0, 1.6, 0.0)));
        run(&mut solver, 2.0);
        [id, other].map(|id| positions(&solver[id]))
    });
    assert_eq!(first, second);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn thrown_cloth_does_not_tunnel(speed in 2f32..20.0, [x, z] in prop::array::uniform2(-1.5f32..1.5)) {
        let (mut solver, _) = world(VACUUM, fixed(Cloth::new(square(3.0, 41), Pose::IDENTITY)));
        let tilt = Quat::from_rotation_x(x) * Quat::from_rotation_z(z);
        let id = solver.add_cloth(patch(turned(at(0.0, 0.6, 0.0), tilt)));
        (0..81).for_each(|vertex| solver[id].set_velocity(vertex, Vec3::NEG_Y * speed).unwrap());
        for _ in 0..frames(0.4) {
            solver.step(DT);
            prop_assert!(lowest(heights(&solver[id])) > 0.0);
        }
    }
}
