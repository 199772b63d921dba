//! Orders particles so that neighbours in space are neighbours in memory.

use glam::Vec3;

use crate::{Bounds, simd::LANES};

/// Sorts `vertices` by halving space, so that each run of sixteen is a compact patch.
pub(super) fn sort_spatially(vertices: &mut [u32], positions: &[Vec3]) {
    if vertices.len() <= LANES {
        return;
    }
    let axis = Bounds::of(vertices.iter().map(|&v| positions[v as usize]))
        .size()
        .max_position();
    let middle = vertices.len().div_ceil(LANES) / 2 * LANES;
    let along = |vertex: u32| positions[vertex as usize][axis];
    vertices.select_nth_unstable_by(middle, |&a, &b| {
        along(a).total_cmp(&along(b)).then(a.cmp(&b))
    });
    let (low, high) = vertices.split_at_mut(middle);
    sort_spatially(low, positions);
    sort_spatially(high, positions);
}

/// Lays out every patch alike, so that links between them run side by side and pull evenly.
pub(super) fn sort_into_rows(vertices: &mut [u32], positions: &[Vec3]) {
    let size = Bounds::of(vertices.iter().map(|&v| positions[v as usize])).size();
    let [across, along] = [[2, 1], [0, 2], [0, 1]][size.min_position()];
    let sort = |vertices: &mut [u32], axis: usize| {
        // Integers in the order of the coordinates, which sort without branches.
        let mut keys = [i64::MAX; LANES];
        for (key, &vertex) in keys.iter_mut().zip(&*vertices) {
            let bits = positions[vertex as usize][axis].to_bits().cast_signed();
            *key = i64::from(bits ^ (bits >> 31 & i32::MAX)) << 32 | i64::from(vertex);
        }
        keys[..vertices.len()].sort_unstable();
        vertices
            .iter_mut()
            .zip(keys)
            .for_each(|(vertex, key)| *vertex = key as u32);
    };
    sort(vertices, across);
    vertices
        .chunks_mut(LANES.isqrt())
        .for_each(|row| sort(row, along));
}
