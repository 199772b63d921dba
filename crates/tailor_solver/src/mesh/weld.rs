//! Finds the vertices that are copies of one point.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

const NONE: u32 = u32::MAX;

/// For each vertex, the first vertex within `tolerance` of it. `corner` is a point near the mesh.
pub(super) fn first_copies(positions: &[Vec3], corner: Vec3, tolerance: f32) -> Vec<u32> {
    // Cells much wider than the tolerance mean that most vertices look in one cell only.
    let per_cell = (32.0 * tolerance).recip();
    let cell = |point: Vec3| {
        ((point - corner) * per_cell + 0.37)
            .clamp(Vec3::splat(-1e9), Vec3::splat(1e9))
            .as_ivec3()
    };
    let mut heads =
        FxHashMap::<IVec3, u32>::with_capacity_and_hasher(positions.len(), Default::default());
    let mut next = vec![NONE; positions.len()];
    let mut copies = Vec::with_capacity(positions.len());
    for (vertex, &point) in positions.iter().enumerate() {
        let (low, high) = (cell(point - tolerance), cell(point + tolerance));
        let mut first = vertex as u32;
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    let mut other = heads.get(&IVec3::new(x, y, z)).copied().unwrap_or(NONE);
                    while other != NONE {
                        if positions[other as usize].distance_squared(point)
                            <= tolerance * tolerance
                        {
                            first = first.min(other);
                        }
                        other = next[other as usize];
                    }
                }
            }
        }
        if first == vertex as u32 {
            next[vertex] = heads.insert(cell(point), first).unwrap_or(NONE);
        }
        copies.push(first);
    }
    copies
}
