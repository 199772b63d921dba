//! Rays against Parry's meshes.

use parry3d::{
    query::{Ray, RayCast},
    shape::TriMesh,
};
use tailor_solver::leaves_along;

/// Whether the ray meets a triangle within `reach`.
pub fn meets(surface: &TriMesh, ray: &Ray, reach: f32) -> bool {
    leaves_along(surface.bvh(), ray, reach)
        .any(|leaf| surface.triangle(leaf).intersects_local_ray(ray, reach))
}
