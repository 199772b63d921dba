//! Cloth that hangs from a collider holds its length there, and still weighs and moves as it should.

use glam::{Quat, Vec3};
use tailor_solver::*;

use crate::{solids::alone, support::*};

const RADIUS: f32 = 0.04;

/// A strip over a level rail, hanging so far down on each side.
fn over_a_rail([left, right]: [f32; 2], friction: f32) -> (Solver, ClothId, ColliderId) {
    let radius = RADIUS + ClothOptions::default().margin;
    let arc = std::f32::consts::PI * radius;
    let length = left + arc + right;
    let mesh = grid_mesh(12, (length / 0.016) as u32, |u, v| {
        let along = v * length - left;
        let (sine, cosine) = (along.clamp(0.0, arc) / radius).sin_cos();
        let below = along.min(0.0) + (arc - along).min(0.0);
        Vec3::new(-radius * cosine, radius * sine + below, 0.18 * (u - 0.5))
    });
    let fabric = Fabric {
        friction,
        ..Fabric::default().with_bending(1e-7)
    };
    let cloth = made_of(alone(Cloth::new(mesh, Pose::IDENTITY)), fabric);
    let cloth = with_options(cloth, |options| options.quality = Quality::Substeps(8));
    let (mut solver, id) = world(VACUUM, cloth);
    let level = Pose {
        rotation: Quat::from_rotation_x(90f32.to_radians()),
        ..Pose::IDENTITY
    };
    let rail = add(
        &mut solver,
        Shape::Capsule {
            radius: RADIUS,
            half_length: 0.5,
        },
        level,
    );
    (solver, id, rail)
}

/// The mean over the cloth's mass of what each vertex has.
fn by_mass(cloth: &Cloth, of: impl Fn(u32) -> Vec3) -> Vec3 {
    let vertices = cloth.mesh().vertices().iter().zip(cloth.points());
    vertices
        .map(|(&vertex, point)| of(vertex) / point.w)
        .sum::<Vec3>()
        / cloth.mass()
}

#[test]
fn a_long_strip_stretches_little_where_it_lies_on_a_rail() {
    let (mut solver, id, _) = over_a_rail([1.0; 2], 0.5);
    run(&mut solver, 3.0);
    let cloth = &solver[id];
    let points = positions(cloth);
    // Vertices are numbered across the strip, so these are twelve apart along it.
    let edges = points.iter().zip(&points[12..]).zip(0..);
    let on_top = edges
        .filter(|((a, b), _)| a.y.min(b.y) > 0.0)
        .map(|((a, b), vertex)| {
            a.distance(*b) / cloth.rest_length(vertex, vertex + 12).unwrap() - 1.0
        });
    let strain = mean(&Vec::from_iter(on_top));
    assert_near(by_mass(cloth, |_| Vec3::X).x, 1.0, 1e-4);
    assert_below(strain, 0.05);
}

#[test]
fn it_falls_freely_once_the_rail_is_gone() {
    let (mut solver, id, rail) = over_a_rail([1.0; 2], 0.5);
    run(&mut solver, 3.0);
    solver.remove_collider(rail);
    run(&mut solver, 0.5);
    let velocity = by_mass(&solver[id], |vertex| solver[id].velocity(vertex).unwrap());
    assert_near(velocity.y, -9.81 * 0.5, 0.1);
}

#[test]
fn it_slides_off_a_smooth_rail_as_a_chain_does() {
    let (left, right) = (0.8, 1.2);
    let (mut solver, id, _) = over_a_rail([left, right], 0.0);
    // Both sides stretch, which this leaves out.
    let end = |solver: &Solver| {
        let points = positions(&solver[id]);
        (points[0] - points[points.len() - 12]) / 2.0
    };
    let start = end(&solver);
    run(&mut solver, 0.6);
    let length = left + right + std::f32::consts::PI * (RADIUS + ClothOptions::default().margin);
    let expected = (right - left) / 2.0 * ((0.6 * (2.0 * 9.81 / length).sqrt()).cosh() - 1.0);
    // Each row of vertices loses a little speed as it strikes the rail.
    assert_near((end(&solver) - start).y / expected, 0.92, 0.08);
}
