//! Collider shapes, and the distance from points to them.

use glam::Vec3;

use crate::{Bounds, ValueError, simd::*};

/// A solid shape, about its own origin.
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
    /// A box.
    Cuboid {
        /// Half of each side.
        half_size: Vec3,
    },
}

impl Shape {
    pub(super) fn check(&self) -> Result<(), ValueError> {
        let size = |name, value| ValueError::check(name, value, 1e-6..=1e6);
        match *self {
            Self::Plane => Ok(()),
            Self::Sphere { radius } => size("its radius", radius),
            Self::Capsule {
                radius,
                half_length,
            } => {
                size("its radius", radius)?;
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
            Self::Cuboid { half_size } => half_size,
        };
        Bounds {
            min: -half,
            max: half,
        }
    }

    /// The distance from local `points` to the surface, negative inside, and the way out.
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
