//! Rays against the deformed cloth.

use glam::{DVec3, Vec3};

use super::Cloth;
use crate::simd::*;

/// Where a ray meets cloth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// From the ray's origin, in metres.
    pub distance: f32,
    /// The triangle's unit normal, on the side that the ray came from.
    pub normal: Vec3,
    /// The triangle's corner nearest to the hit.
    pub vertex: u32,
}

impl Cloth {
    /// The first place, from either side, where a ray along the unit `direction` meets the cloth.
    pub fn raycast(&self, origin: DVec3, direction: Vec3) -> Option<RayHit> {
        let origin = (origin - self.origin).as_vec3();
        let bounds = self.bounds.grown(1e-4);
        let (low, high) = (
            (bounds.min - origin) / direction,
            (bounds.max - origin) / direction,
        );
        if low.min(high).max_element().max(0.0) > low.max(high).min_element() {
            return None;
        }
        let (mut distance, mut face) = (f32::INFINITY, None);
        // Möller and Trumbore's test, a little generous so that rays cannot slip along edges.
        kernel!(simd => for (index, batch) in self.mesh.faces().iter().enumerate() {
            let [a, b, c] = batch.gather_all(simd, each(&self.position));
            let (first, second, offset) = (b.xyz - a.xyz, c.xyz - a.xyz, Vectors::splat(simd, origin) - a.xyz);
            let direction = Vectors::splat(simd, direction);
            let (p, q) = (direction.cross(second), offset.cross(first));
            let scale = first.dot(p).recip();
            let (u, v, t) = (offset.dot(p) * scale, direction.dot(q) * scale, second.dot(q) * scale);
            let hits = u.simd_ge(-1e-4) & v.simd_ge(-1e-4) & (u + v).simd_le(1.0001) & t.simd_ge(0.0) & t.simd_lt(distance);
            for lane in Bits::of(hits) {
                if t[lane] < distance {
                    (distance, face) = (t[lane], Some(self.mesh.face_in(index, lane)));
                }
            }
        });
        let corners = self.mesh.triangles[face?];
        let [a, b, c] = corners.map(|corner| self.points()[corner as usize].truncate());
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let to_hit = |corner: u32| {
            self.points()[corner as usize]
                .truncate()
                .distance(origin + direction * distance)
        };
        let nearest = corners
            .into_iter()
            .min_by(|&a, &b| to_hit(a).total_cmp(&to_hit(b)))?;
        Some(RayHit {
            distance,
            normal: normal * -normal.dot(direction).signum(),
            vertex: self.mesh.vertices()[nearest as usize],
        })
    }
}
