//! Builds Parry's trees from any coordinates, and sends rays through them.

use glam::Vec3;
use parry3d::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhBuildStrategy},
    query::{Ray, RayCast},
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

/// The leaves whose boxes the ray meets within `reach`. Parry's own walk passes over a box if the ray
/// runs exactly along its side, as it does down the middle of a symmetric mesh.
pub fn leaves_along(tree: &Bvh, ray: &Ray, reach: f32) -> impl Iterator<Item = u32> {
    tree.leaves(move |node| node.aabb().intersects_local_ray(ray, reach))
}
