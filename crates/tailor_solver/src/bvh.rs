//! Builds Parry's trees, from any coordinates.

use glam::Vec3;
use parry3d::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhBuildStrategy},
};

/// A point that Parry's trees can be built on: next to nothing becomes zero, and so does NaN. Their
/// builder panics on boxes whose centres differ by a subnormal number.
pub fn bvh_point(point: Vec3) -> Vec3 {
    Vec3::select(point.abs().cmpge(Vec3::splat(1e-20)), point, Vec3::ZERO)
}

/// A tree whose leaves are the boxes round each group of points.
pub(crate) fn tree_of<const N: usize>(groups: impl Iterator<Item = [Vec3; N]>) -> Bvh {
    let boxes = groups.map(|points| Aabb::from_points(points.map(bvh_point)));
    Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate())
}
