//! Spots bodies that were exported with other axes than ours.

use glam::Vec3;

use super::arm::Arm;
use crate::{Bounds, TriangleMesh};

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
        Bounds::of(mesh.positions.iter().filter(is_level).copied())
            .center()
            .z
    };
    // Without vertices at either level this is NaN, and so not greater.
    middle(0.08..0.2) - middle(0.0..0.03) > 0.02 * height
}
