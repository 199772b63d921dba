//! Cloths and measures that the tests share.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec2, Vec3};
use tailor_solver::*;

pub const DT: f32 = 1.0 / 60.0;

pub const VACUUM: Environment = Environment {
    air_density: 0.0,
    ..Environment::EARTH
};
pub const WEIGHTLESS: Environment = Environment {
    gravity: Vec3::ZERO,
    ..Environment::EARTH
};

/// `columns` × `rows` vertices, numbered row by row, at `place(u, v)` for `u` and `v` from 0 to 1.
pub fn grid(
    columns: u32,
    rows: u32,
    place: impl Fn(f32, f32) -> Vec3,
) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let share = |index: u32, count: u32| index as f32 / (count - 1) as f32;
    let positions =
        (0..columns * rows).map(|i| place(share(i % columns, columns), share(i / columns, rows)));
    let cells = (0..columns * (rows - 1)).filter(|i| i % columns != columns - 1);
    let triangles = cells.flat_map(|i| {
        [
            [i, i + columns, i + 1],
            [i + 1, i + columns, i + columns + 1],
        ]
    });
    (positions.collect(), triangles.collect())
}

pub fn grid_mesh(columns: u32, rows: u32, place: impl Fn(f32, f32) -> Vec3) -> Arc<ClothMesh> {
    let (positions, triangles) = grid(columns, rows, place);
    ClothMesh::new(&positions, &triangles).unwrap().into()
}

/// The triangles of a [`grid`] whose odd rows are shifted along.
pub fn staggered(columns: u32, rows: u32) -> Vec<[u32; 3]> {
    let (_, mut triangles) = grid(columns, rows, |_, _| Vec3::ZERO);
    for cell in triangles
        .chunks_mut(2)
        .filter(|cell| cell[0][0] / columns % 2 == 1)
    {
        (cell[0][2], cell[1][1]) = (cell[1][2], cell[0][0]);
    }
    triangles
}

/// Staggered rows of even triangles, as a cut panel has, with the warp at `degrees` to the columns.
pub fn woven(
    columns: u32,
    rows: u32,
    size: Vec2,
    degrees: f32,
    place: impl Fn(Vec2) -> Vec3,
) -> Arc<ClothMesh> {
    let (mut flat, _) = grid(columns, rows, |u, v| (Vec2::new(u, v) * size).extend(0.0));
    let triangles = staggered(columns, rows);
    for (row, points) in flat.chunks_mut(columns as usize).enumerate() {
        let shift = size.x / (columns - 1) as f32 * if row % 2 == 1 { 0.25 } else { -0.25 };
        points[1..columns as usize - 1]
            .iter_mut()
            .for_each(|point| point.x += shift);
    }
    let positions = Vec::from_iter(flat.iter().map(|point| place(point.truncate())));
    let uvs = Vec::from_iter(
        flat.iter()
            .map(|point| Vec2::from_angle(degrees.to_radians()).rotate(point.truncate())),
    );
    ClothMesh::from_source(MeshSource {
        positions: &positions,
        triangles: &triangles,
        uvs: &uvs,
        weld: true,
    })
    .unwrap()
    .into()
}

/// A level square about the origin that faces up, with its first row at −Z.
pub fn square(side: f32, count: u32) -> Arc<ClothMesh> {
    grid_mesh(count, count, |u, v| Vec3::new(u - 0.5, 0.0, v - 0.5) * side)
}

/// A level square metre of 21 × 21 vertices.
pub fn sheet(pose: Pose) -> Cloth {
    Cloth::new(square(1.0, 21), pose)
}

/// A sheet in the XY plane about `center`, hanging from its first row.
pub fn banner(center: DVec3) -> Cloth {
    pinned(
        sheet(Pose {
            translation: center,
            rotation: Quat::from_rotation_x(90f32.to_radians()),
        }),
        0..21,
    )
}

pub fn pinned(mut cloth: Cloth, vertices: impl IntoIterator<Item = u32>) -> Cloth {
    cloth.set_pins(&Vec::from_iter(vertices)).unwrap();
    cloth
}

pub fn made_of(mut cloth: Cloth, fabric: Fabric) -> Cloth {
    cloth.set_fabric(fabric).unwrap();
    cloth
}

pub fn with_options(mut cloth: Cloth, change: impl FnOnce(&mut ClothOptions)) -> Cloth {
    let mut options = *cloth.options();
    change(&mut options);
    cloth.set_options(options).unwrap();
    cloth
}

pub fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::at(DVec3::new(x, y, z))
}

pub fn world(environment: Environment, cloth: Cloth) -> (Solver, ClothId) {
    let mut solver = Solver::default();
    solver.set_environment(environment).unwrap();
    let id = solver.add_cloth(cloth);
    (solver, id)
}

pub fn add(solver: &mut Solver, shape: Shape, pose: Pose) -> ColliderId {
    solver.add_collider(Collider::new(shape, pose).unwrap())
}

pub fn frames(seconds: f32) -> u32 {
    (seconds / DT).round() as u32
}

pub fn run(solver: &mut Solver, seconds: f32) {
    (0..frames(seconds)).for_each(|_| solver.step(DT));
}

/// Every vertex's place in the world.
pub fn positions(cloth: &Cloth) -> Vec<Vec3> {
    (0..cloth.mesh().vertex_count() as u32)
        .map(|vertex| cloth.position(vertex).unwrap().as_vec3())
        .collect()
}

pub fn furthest_apart(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter()
        .zip(b)
        .map(|(a, b)| a.distance(*b))
        .fold(0.0, f32::max)
}

/// Steps one frame, and returns how fast each vertex is seen to move in it.
pub fn step_speeds(solver: &mut Solver, id: ClothId) -> Vec<f32> {
    let before = positions(&solver[id]);
    solver.step(DT);
    before
        .iter()
        .zip(positions(&solver[id]))
        .map(|(a, b)| a.distance(b) / DT)
        .collect()
}

/// Each edge's length over its length in the mesh, less one.
pub fn strains(cloth: &Cloth) -> Vec<f32> {
    let (points, rest) = (cloth.points(), cloth.mesh().rest_positions());
    let strain = |[a, b]: [usize; 2]| {
        (points[a] - points[b]).truncate().length() / rest[a].distance(rest[b]) - 1.0
    };
    cloth
        .mesh()
        .edges()
        .iter()
        .map(|edge| strain(edge.map(|end| end as usize)))
        .collect()
}

pub fn center_of_mass(cloth: &Cloth) -> DVec3 {
    let moment: DVec3 = cloth
        .points()
        .iter()
        .map(|point| (point.truncate() / point.w).as_dvec3())
        .sum();
    cloth.origin()
        + moment
            / cloth
                .points()
                .iter()
                .map(|point| f64::from(point.w.recip()))
                .sum::<f64>()
}

pub fn highest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().max_by(f32::total_cmp).unwrap()
}

pub fn lowest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().min_by(f32::total_cmp).unwrap()
}

pub fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not {expected} ± {tolerance}"
    );
}

#[track_caller]
pub fn assert_below(actual: impl Into<f64>, limit: f64) {
    let actual = actual.into();
    assert!(actual <= limit, "{actual} is over {limit}");
}

/// The same cases on every run, with no files left behind.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
