//! Closest points between sixteen pairs of features at once. Features may have no length or area.

use crate::{boxes::Columns, simd::*};

/// Directions are parallel if the squared sine between them is below this.
const PARALLEL: f32 = 1e-10;

/// The point of a triangle that is closest to another point.
#[derive(Clone, Copy)]
pub(crate) struct OnTriangle<S: Simd> {
    /// Of the three corners. Those that play no part are exactly zero.
    pub weights: [Floats<S>; 3],
    /// From the triangle to the other point.
    pub offset: Vectors<S>,
}

/// The closest points of two segments.
#[derive(Clone, Copy)]
pub(crate) struct OnSegments<S: Simd> {
    /// How far along each segment its point is, from 0 to 1.
    pub along: [Floats<S>; 2],
    /// From the second segment to the first.
    pub offset: Vectors<S>,
}

#[inline(always)]
fn unit<S: Simd>(value: Floats<S>) -> Floats<S> {
    value.max(0.0).min(1.0)
}

/// Sixteen triangles, with what a search for their closest points needs of them alone.
#[derive(Clone, Copy)]
pub(crate) struct Triangles<S: Simd> {
    corner: Vectors<S>,
    /// From there to the other two.
    sides: [Vectors<S>; 2],
    /// One over the squared length of each of those, and of the third side.
    inverses: Vectors<S>,
    /// Over its own squared length. It is zero if the triangle has no area.
    normal: Vectors<S>,
}

impl<S: Simd> Triangles<S> {
    #[inline(always)]
    pub fn new([a, b, c]: [Vectors<S>; 3]) -> Self {
        let (ab, ac) = (b - a, c - a);
        // Cross products keep their precision on slivers, where the Gram determinant loses it.
        let normal = ab.cross(ac);
        let (area, first, second) = (
            normal.length_squared(),
            ab.length_squared(),
            ac.length_squared(),
        );
        let has_area = area.simd_gt(first * second * PARALLEL);
        Self {
            corner: a,
            sides: [ab, ac],
            inverses: Vectors {
                x: (first + TINY).recip(),
                y: (second + TINY).recip(),
                z: ((ac - ab).length_squared() + TINY).recip(),
            },
            normal: normal * has_area.select((area + TINY).recip(), Floats::splat(area.simd, 0.0)),
        }
    }

    #[inline(always)]
    pub fn store(self) -> StoredTriangles {
        let [ab, ac] = self.sides;
        StoredTriangles([
            Columns::of(self.corner),
            Columns::of(ab),
            Columns::of(ac),
            Columns::of(self.inverses),
            Columns::of(self.normal),
        ])
    }

    #[inline(always)]
    pub fn closest(self, point: Vectors<S>) -> OnTriangle<S> {
        let (zero, [ab, ac]) = (Floats::splat(point.x.simd, 0.0), self.sides);
        let (bc, from_a) = (ac - ab, point - self.corner);
        let from_b = from_a - ab;
        let on_ab = unit(from_a.dot(ab) * self.inverses.x);
        let on_ac = unit(from_a.dot(ac) * self.inverses.y);
        let on_bc = unit(from_b.dot(bc) * self.inverses.z);
        let to_ab = from_a.add_scaled(ab, -on_ab).length_squared();
        let to_ac = from_a.add_scaled(ac, -on_ac).length_squared();
        let to_bc = from_b.add_scaled(bc, -on_bc).length_squared();
        let (ac_wins, bc_wins) = (to_ac.simd_lt(to_ab), to_bc.simd_lt(to_ab.min(to_ac)));
        let side_v = bc_wins.select(-on_bc + 1.0, ac_wins.select(zero, on_ab));
        let side_w = bc_wins.select(on_bc, ac_wins.select(on_ac, zero));

        let turned = from_a.cross(self.normal);
        let (face_v, face_w) = (-ac.dot(turned), ab.dot(turned));
        let inside = face_v.min(face_w).min(-face_v - face_w + 1.0).simd_gt(0.0);

        let (v, w) = (inside.select(face_v, side_v), inside.select(face_w, side_w));
        OnTriangle {
            weights: [(-w + 1.0 - v).max(0.0), v, w],
            offset: from_a.add_scaled(ab, -v).add_scaled(ac, -w),
        }
    }
}

/// [`Triangles`] in memory.
#[derive(Default)]
pub(crate) struct StoredTriangles([Columns; 5]);

impl StoredTriangles {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Triangles<S> {
        let [corner, ab, ac, inverses, normal] = &self.0;
        Triangles {
            corner: corner.load(simd),
            sides: [ab.load(simd), ac.load(simd)],
            inverses: inverses.load(simd),
            normal: normal.load(simd),
        }
    }

    /// One lane's triangle, in all lanes.
    #[inline(always)]
    pub fn spread<S: Simd>(&self, simd: S, lane: usize) -> Triangles<S> {
        let [corner, ab, ac, inverses, normal] = &self.0;
        Triangles {
            corner: corner.spread(simd, lane),
            sides: [ab.spread(simd, lane), ac.spread(simd, lane)],
            inverses: inverses.spread(simd, lane),
            normal: normal.spread(simd, lane),
        }
    }
}

#[inline(always)]
pub(crate) fn on_triangle<S: Simd>(point: Vectors<S>, corners: [Vectors<S>; 3]) -> OnTriangle<S> {
    Triangles::new(corners).closest(point)
}

/// After Ericson, Real-Time Collision Detection, 5.1.9, without its branches.
#[inline(always)]
pub(crate) fn on_segments<S: Simd>(
    [a, b]: [Vectors<S>; 2],
    [c, d]: [Vectors<S>; 2],
) -> OnSegments<S> {
    let (first, second, between) = (b - a, d - c, a - c);
    let normal = first.cross(second);
    let area = normal.length_squared();
    let skew = area.simd_gt(first.length_squared() * second.length_squared() * PARALLEL);
    let on_lines = unit(second.cross(between).dot(normal) / (area + TINY));
    let guess = skew.select(on_lines, Floats::splat(area.simd, 0.5));
    // The divisions do not wait for the guess, so the result is there sooner.
    let (per_first, per_second) = (
        (first.length_squared() + TINY).recip(),
        (second.length_squared() + TINY).recip(),
    );
    let both = first.dot(second);
    let t = unit(guess.mul_add(both * per_second, between.dot(second) * per_second));
    let s = unit(t.mul_sub(both * per_first, between.dot(first) * per_first));
    OnSegments {
        along: [s, t],
        offset: between.add_scaled(first, s).add_scaled(second, -t),
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use proptest::prelude::*;

    use super::*;

    const SAMPLES: u32 = 24;

    /// A coarse lattice makes many features parallel, flat or without length.
    fn corners() -> impl Strategy<Value = [Vec3; 4]> {
        let coordinate = prop_oneof![4 => (-1..=1).prop_map(|x| x as f32), 1 => -1f32..1.0];
        prop::array::uniform4(prop::array::uniform3(coordinate).prop_map(Vec3::from))
    }

    fn samples() -> impl Iterator<Item = (f32, f32)> {
        let shares = || (0..=SAMPLES).map(|index| index as f32 / SAMPLES as f32);
        shares().flat_map(move |s| shares().map(move |t| (s, t)))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: prop::test_runner::RngSeed::Fixed(7),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_point_of_a_triangle_is_closer([p, a, b, c] in corners()) {
            let ([u, v, w], offset) = kernel!(simd => {
                let splat = |point| Vectors::splat(simd, point);
                let found = on_triangle(splat(p), [a, b, c].map(splat));
                (found.weights.map(|weight| weight[0]), found.offset.reduce_min())
            });
            prop_assert!(u.min(v).min(w) >= 0.0 && (u + v + w - 1.0).abs() < 1e-5);
            prop_assert!(offset.abs_diff_eq(p - a * u - b * v - c * w, 1e-5));
            for (s, t) in samples() {
                prop_assert!(offset.length() <= p.distance(a.lerp(b.lerp(c, t), s)) + 1e-4);
            }
        }

        #[test]
        fn no_points_of_two_segments_are_closer([a, b, c, d] in corners()) {
            let ([s, t], offset) = kernel!(simd => {
                let splat = |point| Vectors::splat(simd, point);
                let found = on_segments([a, b].map(splat), [c, d].map(splat));
                (found.along.map(|along| along[0]), found.offset.reduce_min())
            });
            prop_assert!(s.min(t) >= 0.0 && s.max(t) <= 1.0);
            prop_assert!(offset.abs_diff_eq(a.lerp(b, s) - c.lerp(d, t), 1e-5));
            for (s, t) in samples() {
                prop_assert!(offset.length() <= a.lerp(b, s).distance(c.lerp(d, t)) + 1e-4);
            }
        }
    }
}
