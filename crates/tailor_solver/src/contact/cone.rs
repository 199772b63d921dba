//! Bounds the normals of a patch, to tell cloth that is too smooth to touch itself.

use glam::{Vec2, Vec3};

use crate::{
    boxes::Boxes,
    patch::{Patch, Slots, TRIANGLES, Table},
    simd::*,
};

/// Connected cloth whose normals are all within these radians of one axis is far from touching itself
/// (Volino and Magnenat-Thalmann 1994).
const SMOOTH: f32 = 1.25;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cone {
    pub axis: Vec3,
    /// The cosine and sine of the angle by which it could widen and still be smooth, if it is.
    spare: Option<Vec2>,
}

impl Cone {
    /// The cone of a patch's normals in two shapes, and its area in the first.
    #[inline(always)]
    pub fn measure<S: Simd>(simd: S, patch: &Patch, shapes: [Slots<S>; 2]) -> (Self, f32) {
        let zero = Vectors::splat(simd, Vec3::ZERO);
        let (mut normals, mut areas, mut first) = ([zero; 4], zero.x, None);
        for (shape, &points) in shapes.iter().enumerate() {
            let table = Table::new([points]);
            for (half, group) in TRIANGLES.enumerate() {
                let [a, b, c] = table.triangles(patch.groups[group].load(simd));
                let normal = (b - a).cross(c - a);
                let length = normal.length();
                let (normal, used) = (
                    normal * length.recip(),
                    Mask::from_bitmask(simd, patch.used[group].into()),
                );
                // Spare lanes repeat the first normal, which widens nothing.
                let first = *first.get_or_insert(Vec3::new(normal.x[0], normal.y[0], normal.z[0]));
                normals[2 * shape + half] =
                    Vectors::select(used, normal, Vectors::splat(simd, first));
                areas += if shape == 0 { length } else { zero.x };
            }
        }
        // Their mean would lean towards the wider side of a fold, and so need a wider cone.
        let [a, b, c, d] = normals;
        let middle = Boxes::of_triangles([a, b, c]).with(d).union().center();
        let axis = middle.normalize_or(Vec3::X);
        let mut least = Floats::splat(simd, if patch.notched { -1.0 } else { 1.0 });
        for normal in normals {
            least = least.min(normal.dot(Vectors::splat(simd, axis)));
        }
        let (cosine, limit) = (least.reduce_min(), Vec2::from_angle(SMOOTH));
        let narrowing = Vec2::new(cosine, -(1.0 - cosine * cosine).sqrt());
        let spare = (cosine > limit.x).then_some(limit.rotate(narrowing));
        (Self { axis, spare }, 0.5 * areas.reduce_sum())
    }

    #[inline(always)]
    pub fn is_smooth(&self) -> bool {
        self.spare.is_some()
    }

    /// Whether one smooth cone holds both.
    #[inline(always)]
    pub fn is_smooth_with(&self, other: &Self) -> bool {
        match (self.spare, other.spare) {
            (Some(a), Some(b)) => self.axis.dot(other.axis) > a.rotate(b).x,
            _ => false,
        }
    }
}
