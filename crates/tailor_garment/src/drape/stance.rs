//! Spots bodies that were exported with other axes than ours.

use glam::Vec3;

use super::arm::Arm;
use crate::TriangleMesh;

/// Whether a welded mesh lies along Z, and would be a figure with two arms if it were stood up.
pub(super) fn has_z_up(mesh: &TriangleMesh) -> bool {
    let (low, high) = mesh.bounds();
    let stood = || TriangleMesh {
        positions: (mesh.positions.iter().map(|at| Vec3::new(at.x, at.z, -at.y))).collect(),
        ..mesh.clone()
    };
    high.z - low.z > 2.0 * (high.y - low.y)
        && [1.0, -1.0]
            .iter()
            .all(|&side| Arm::find(&stood(), side).is_some())
}

/// Whether its feet reach further behind its shins than before them.
pub(super) fn has_toes_behind(mesh: &TriangleMesh) -> bool {
    let (low, high) = mesh.bounds();
    let height = high.y - low.y;
    let middle = |levels: std::ops::Range<f32>| {
        let is_level = |at: &&Vec3| levels.contains(&((at.y - low.y) / height));
        let depths = mesh.positions.iter().filter(is_level).map(|at| at.z);
        Some((depths.clone().reduce(f32::min)?).midpoint(depths.reduce(f32::max)?))
    };
    let gap = middle(0.0..0.03).zip(middle(0.08..0.2));
    gap.is_some_and(|(feet, shins)| shins - feet > 0.02 * height)
}
