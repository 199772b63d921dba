//! Rays through Parry's trees. Parry's own walk passes over a box if the ray runs exactly along its
//! side, as it does down the middle of a symmetric mesh.

use parry3d::{
    partitioning::Bvh,
    query::{Ray, RayCast},
    shape::TriMesh,
};

/// The leaves whose boxes the ray meets within `reach`.
pub fn leaves_along(tree: &Bvh, ray: &Ray, reach: f32) -> impl Iterator<Item = u32> {
    tree.leaves(move |node| node.aabb().intersects_local_ray(ray, reach))
}

/// Whether the ray meets a triangle within `reach`.
pub fn meets(surface: &TriMesh, ray: &Ray, reach: f32) -> bool {
    leaves_along(surface.bvh(), ray, reach)
        .any(|leaf| surface.triangle(leaf).intersects_local_ray(ray, reach))
}
