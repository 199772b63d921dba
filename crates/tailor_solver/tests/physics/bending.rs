//! Bending against the cantilever test, and curved rest shapes.

use glam::Vec3;
use tailor_solver::*;

use crate::support::*;

/// The degrees by which the tip of a clamped strip `ratio` bending lengths long droops.
fn cantilever(ratio: f32, edges: u32, model: BendingModel) -> f32 {
    let fabric = Fabric {
        bending: 0.2 * 9.81 * 0.1f32.powi(3),
        density: 0.2,
        stretch: f32::INFINITY,
        ..Fabric::POPLIN
    };
    let length = 0.1 * ratio;
    // The first hinge stands for half an edge either way, so the clamp ends half an edge before it.
    let step = length / (edges as f32 + 0.5);
    let mesh = grid_mesh(5, edges + 2, |u, v| {
        Vec3::new(u * 4.0 * step, 0.0, (v * (edges + 1) as f32 - 0.5) * step)
    });
    let strip = with_options(
        made_of(pinned(Cloth::new(mesh, Pose::IDENTITY), 0..10), fabric),
        |options| {
            options.quality = Quality::Substeps((0.03 / (step * step)) as u32);
            options.bending = model;
            options.self_collision = false;
        },
    );
    let (mut solver, id) = world(
        Environment {
            air_density: 12.0,
            ..Environment::EARTH
        },
        strip,
    );
    run(&mut solver, 1.5);
    let tip = solver[id].position(5 * (edges + 1) + 2).unwrap();
    (-tip.y).atan2(tip.z).to_degrees() as f32
}

#[test]
fn a_cantilever_droops_as_the_beam_equation_says_at_two_resolutions() {
    for edges in [20, 30] {
        for (ratio, degrees) in [(1.0, 7.10), (2.0, 41.49), (3.0, 66.96)] {
            assert_near(
                cantilever(ratio, edges, BendingModel::Isometric),
                degrees,
                3.0,
            );
        }
    }
}

#[test]
fn fast_bending_carries_a_short_strip_but_is_softer() {
    let degrees = cantilever(1.0, 6, BendingModel::Fast);
    assert!((7.1..65.0).contains(&degrees), "{degrees}");
}

#[test]
fn a_fold_pressed_flat_returns_to_its_own_side() {
    for side in [1.0, -1.0] {
        let mesh = grid_mesh(5, 5, |u, v| {
            Vec3::new(u - 0.5, side * (u - 0.5).abs(), v) * 0.06
        });
        let mut cloth = made_of(Cloth::new(mesh, Pose::IDENTITY), Fabric::LEATHER);
        for (vertex, point) in (0..).zip(positions(&cloth)) {
            cloth
                .set_position(
                    vertex,
                    Vec3::new(point.x * 2f32.sqrt(), 0.0, point.z).as_dvec3(),
                )
                .unwrap();
        }
        let (mut solver, id) = world(WEIGHTLESS, cloth);
        run(&mut solver, 3.0);
        let points = positions(&solver[id]);
        let rise = points[10].midpoint(points[14]) - points[12];
        assert_near(rise.y * side, 0.03, 0.002);
    }
}

#[test]
fn presets_stand_out_in_the_order_of_their_bending_lengths() {
    let reach = |fabric| {
        let strip = Cloth::new(
            grid_mesh(5, 12, |u, v| Vec3::new(u * 0.024, 0.0, v * 0.066)),
            Pose::IDENTITY,
        );
        let (mut solver, id) = world(Environment::EARTH, made_of(pinned(strip, 0..10), fabric));
        run(&mut solver, 3.0);
        solver[id].position(57).unwrap().z
    };
    let reaches = [
        Fabric::SILK,
        Fabric::POPLIN,
        Fabric::TWILL,
        Fabric::DENIM,
        Fabric::LEATHER,
    ]
    .map(reach);
    assert!(reaches.is_sorted(), "{reaches:?}");
}
