//! What the solver allocates. The counts are for the whole process, so this is one test.

use std::alloc::System;

use glam::{DVec3, Vec3};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use tailor_solver::*;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// A rippled square of `count` × `count` vertices 20 mm apart, `height` above the floor.
fn cloth(count: u32, x: f64, height: f64) -> Cloth {
    let points = Vec::from_iter((0..count * count).map(|index| {
        let (x, z) = ((index % count) as f32, (index / count) as f32);
        0.02 * Vec3::new(x, 0.1 * (0.5 * x + 0.3 * z).sin(), z)
    }));
    let cells = (0..count * (count - 1)).filter(|index| index % count != count - 1);
    let triangles = cells.flat_map(|i| [[i, i + count, i + 1], [i + 1, i + count, i + count + 1]]);
    let mesh = ClothMesh::new(&points, &Vec::from_iter(triangles)).unwrap();
    let mut cloth = Cloth::new(mesh.into(), Pose::at(DVec3::new(x, height, 0.0)));
    let options = ClothOptions {
        sleep: false,
        ..ClothOptions::default()
    };
    cloth.set_options(options).unwrap();
    cloth
}

fn on_floor(cloths: impl IntoIterator<Item = Cloth>) -> Solver {
    let mut solver = Solver::default();
    solver.add_collider(Collider::new(Shape::Plane, Pose::IDENTITY).unwrap());
    for cloth in cloths {
        solver.add_cloth(cloth);
    }
    solver
}

fn stack(count: u32) -> Solver {
    on_floor([
        cloth(count, 0.0, 0.01),
        cloth(count, 0.007, 0.03),
        cloth(5, 9.0, 0.01),
    ])
}

/// Runs some frames, and returns how often they allocated and how many bytes they kept.
fn run(solver: &mut Solver, frames: u32) -> (usize, usize) {
    let region = Region::new(ALLOCATOR);
    (0..frames).for_each(|_| solver.step(1.0 / 60.0));
    let change = region.change();
    let kept = change
        .bytes_allocated
        .saturating_sub(change.bytes_deallocated);
    (change.allocations + change.reallocations, kept)
}

#[test]
fn contact_memory_is_steady_linear_and_bounded() {
    let mut small = stack(20);
    let (_, small_bytes) = run(&mut small, 60);
    assert!(small.cloth_contacts().count() > 400);
    assert_eq!(run(&mut small, 60).0, 0, "steady frames allocate");

    let (_, large_bytes) = run(&mut stack(64), 30);
    assert!(
        large_bytes <= 13 * small_bytes,
        "{large_bytes} against {small_bytes}"
    );

    let mut crushed = cloth(32, 0.0, 0.3);
    crushed.set_rest_lengths(vec![RestLengthRule::new(LengthChange::Fixed(0.0)).unwrap()]);
    let mut solver = on_floor([crushed]);
    let (_, bytes) = run(&mut solver, 120);
    assert!(bytes < 16_000 * 32 * 32, "{bytes} bytes");
    let (_, cloth) = solver.cloths_mut().next().unwrap();
    assert!(!cloth.take_blow_up() && cloth.bounds().size().max_element() < 0.01);
}
