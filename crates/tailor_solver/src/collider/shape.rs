//! Collider shapes, and the distance from points to them.

use std::sync::Arc;

use glam::Vec3;

use super::ColliderMesh;
use crate::{Bounds, ValueError, simd::*};

/// A shape, about its own origin.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Everything below y = 0.
    Plane,
    /// A ball.
    Sphere {
        /// In metres.
        radius: f32,
    },
    /// Everything within `radius` of a segment along Y.
    Capsule {
        /// In metres.
        radius: f32,
        /// Half of the segment, without the caps.
        half_length: f32,
    },
    /// Two balls on the Y axis and the cone between them, as for a limb.
    TaperedCapsule {
        /// Of the balls at −Y and at +Y, in metres.
        radii: [f32; 2],
        /// From the origin to each ball's centre.
        half_length: f32,
    },
    /// A box.
    Cuboid {
        /// Half of each side.
        half_size: Vec3,
    },
    /// Triangles, which may [deform](super::Collider::deform_to).
    Mesh(Arc<ColliderMesh>),
}

impl Shape {
    pub(super) fn check(&self) -> Result<(), ValueError> {
        let size = |name, value| ValueError::check(name, value, 1e-6..=1e6);
        match *self {
            Self::Plane | Self::Mesh(_) => Ok(()),
            Self::Sphere { radius } => size("its radius", radius),
            Self::Capsule {
                radius,
                half_length,
            } => {
                size("its radius", radius)?;
                ValueError::check("its half length", half_length, 0.0..=1e6)
            }
            Self::TaperedCapsule { radii, half_length } => {
                size("its larger radius", radii[0].max(radii[1]))?;
                radii
                    .into_iter()
                    .try_for_each(|radius| ValueError::check("a radius", radius, 0.0..=1e6))?;
                ValueError::check("its half length", half_length, 0.0..=1e6)
            }
            Self::Cuboid { half_size } => half_size
                .to_array()
                .into_iter()
                .try_for_each(|half| size("its half size", half)),
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        let half = match *self {
            Self::Plane => {
                return Bounds {
                    min: Vec3::NEG_INFINITY,
                    max: Vec3::INFINITY.with_y(0.0),
                };
            }
            Self::Sphere { radius } => Vec3::splat(radius),
            Self::Capsule {
                radius,
                half_length,
            } => Vec3::Y * half_length + radius,
            Self::TaperedCapsule { radii, half_length } => {
                Vec3::Y * half_length + radii[0].max(radii[1])
            }
            Self::Cuboid { half_size } => half_size,
            Self::Mesh(ref mesh) => return mesh.bounds(),
        };
        Bounds {
            min: -half,
            max: half,
        }
    }

    /// The distance from local `points` to a primitive's surface, negative inside, and the way out.
    #[inline(always)]
    pub(super) fn distance<S: Simd>(&self, simd: S, points: Vectors<S>) -> (Floats<S>, Vectors<S>) {
        match *self {
            Self::Plane => (points.y, Vectors::splat(simd, Vec3::Y)),
            Self::Sphere { radius } => beyond(points, radius),
            Self::Capsule {
                radius,
                half_length,
            } => beyond(
                Vectors {
                    y: points.y - points.y.clamp(-half_length, half_length),
                    ..points
                },
                radius,
            ),
            Self::TaperedCapsule { radii, half_length } => {
                // The nearest of the balls that fill the cone is the one whose normal meets the point.
                let slope = (radii[1] - radii[0]) / (2.0 * half_length + TINY);
                let lean = slope.clamp(-1.0, 1.0) / (1.0 - slope * slope).max(1e-12).sqrt();
                let from_axis = points.x.mul_add(points.x, points.z * points.z).sqrt();
                let center = (from_axis + 1e-3 * f32::from(slope.abs() >= 1.0))
                    .mul_add(lean, points.y)
                    .clamp(-half_length, half_length);
                let offset = Vectors {
                    y: points.y - center,
                    ..points
                };
                let (distance, normal) = beyond(offset, 0.0);
                let radius = if slope.abs() < 1.0 {
                    center.mul_add(slope, radii[0].midpoint(radii[1]))
                } else {
                    Floats::splat(simd, radii[0].max(radii[1]))
                };
                (distance - radius, normal)
            }
            Self::Mesh(_) => (Floats::splat(simd, f32::MAX), points),
            Self::Cuboid { half_size } => {
                let (zero, one) = (Floats::splat(simd, 0.0), Floats::splat(simd, 1.0));
                let past = points.max(-points) - Vectors::splat(simd, half_size);
                let nearest = past.x.max(past.y).max(past.z);
                let (distance, corner) = beyond(past.max(Vectors::splat(simd, Vec3::ZERO)), 0.0);
                let (on_x, on_y) = (past.x.simd_ge(nearest), past.y.simd_ge(nearest));
                let face = Vectors {
                    x: on_x.select(one, zero),
                    y: (on_y & !on_x).select(one, zero),
                    z: (on_x | on_y).select(zero, one),
                };
                let outside = nearest.simd_gt(1e-6);
                let Vectors { x, y, z } = Vectors::select(outside, corner, face);
                let normal = Vectors {
                    x: x.copysign(points.x),
                    y: y.copysign(points.y),
                    z: z.copysign(points.z),
                };
                (outside.select(distance, nearest), normal)
            }
        }
    }
}

/// Distance and direction from a ball round the origin.
#[inline(always)]
fn beyond<S: Simd>(offset: Vectors<S>, radius: f32) -> (Floats<S>, Vectors<S>) {
    // The nudge gives the very centre a way out.
    let offset = Vectors {
        x: offset.x + 1e-12,
        ..offset
    };
    let length = offset.length();
    (length - radius, offset * length.recip())
}
