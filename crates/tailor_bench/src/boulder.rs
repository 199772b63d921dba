//! A mesh collider about as fine as a scanned body.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

const RINGS: u32 = 125;
const SEGMENTS: u32 = 200;

/// A lumpy ball of 50,000 triangles about the origin, split along a seam as for texturing.
pub fn boulder(radius: f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let columns = SEGMENTS + 1;
    let place = |index: u32| {
        let round = TAU * (index % columns) as f32 / SEGMENTS as f32;
        let down = PI * (index / columns) as f32 / RINGS as f32;
        let way = Quat::from_rotation_y(round) * Quat::from_rotation_x(down) * Vec3::Y;
        let lumps = (11.0 * way).map(f32::sin).element_product();
        way * radius * (1.0 + 0.06 * lumps)
    };
    let cells = (0..columns * RINGS).filter(|index| index % columns != SEGMENTS);
    let triangles = cells.flat_map(|first| {
        let below = first + columns;
        [[first, below, first + 1], [first + 1, below, below + 1]]
    });
    (
        (0..columns * (RINGS + 1)).map(place).collect(),
        triangles.collect(),
    )
}
