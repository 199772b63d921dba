//! The forces of a triangle's hinges.

use crate::simd::*;

/// Added to squared areas, whose products must stay within the range of `f32`.
const FLAT: f32 = 1e-17;

/// The rest data of sixteen hinges.
#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    /// Stiffnesses.
    pub warp: &'a Lanes,
    pub weft: &'a Lanes,
    /// Their share of the stability limit.
    pub limit: &'a Lanes,
    /// Of their angles.
    pub sine: &'a Lanes,
    pub cosine: &'a Lanes,
}

/// Replaces the positions of a star's particles with the forces on them (Bridson et al. 2003).
#[inline(always)]
pub(super) fn fold<S: Simd>(
    points: &mut [Points<S>; 6],
    values: [Values; 3],
    rigidities: [f32; 2],
    per_limit: f32,
) {
    let [a, b, c, d, e, f] = *points;
    let sides = [b.xyz - a.xyz, c.xyz - b.xyz, a.xyz - c.xyz];
    let normal = sides[0].cross(sides[1]);
    let squared = normal.length_squared() + FLAT;
    let center = Center {
        normal,
        squared,
        inverse: squared.recip(),
        // The stability limit holds for like masses, so it is not raised for a pin or a heavy particle.
        least_weight: a.w.max(b.w).max(c.w).max(d.w.max(e.w).max(f.w)) * 0.3,
        rigidities,
        per_limit,
    };
    let first = center.fold([a, b, c, d], [sides[0], sides[2]], values[0]);
    let second = center.fold([b, c, a, e], [sides[1], sides[0]], values[1]);
    let third = center.fold([c, a, b, f], [sides[2], sides[1]], values[2]);
    points[0].xyz = corner_force(normal, &first, &third, &second);
    points[1].xyz = corner_force(normal, &second, &first, &third);
    points[2].xyz = corner_force(normal, &third, &second, &first);
    (points[3].xyz, points[4].xyz, points[5].xyz) = (first.right, second.right, third.right);
}

/// What the hinges of a star share.
struct Center<S: Simd> {
    /// As long as twice the triangle's area.
    normal: Vectors<S>,
    squared: Floats<S>,
    inverse: Floats<S>,
    least_weight: Floats<S>,
    rigidities: [f32; 2],
    per_limit: f32,
}

/// The forces on a hinge's far corners, which the ends of its edge balance.
struct Forces<S: Simd> {
    /// As a multiple of the center's normal.
    left: Floats<S>,
    right: Vectors<S>,
    /// How far along the edge the left and right corners stand.
    along: [Floats<S>; 2],
}

impl<S: Simd> Center<S> {
    /// `back` is the side from the left corner to the start of `edge`.
    #[inline(always)]
    fn fold(
        &self,
        [start, end, left, right]: [Points<S>; 4],
        [edge, back]: [Vectors<S>; 2],
        values: Values,
    ) -> Forces<S> {
        let simd = self.squared.simd;
        let out = right.xyz - start.xyz;
        let normal = out.cross(edge);
        let (squared, edge_squared) = (
            normal.length_squared() + FLAT,
            edge.length_squared() + 1e-12,
        );
        let per_both = (squared * edge_squared).recip();
        let (inverse, per_edge) = (per_both * edge_squared, per_both * squared);
        let along = [back.dot(edge) * -per_edge, out.dot(edge) * per_edge];
        let (length, scale) = (edge_squared.sqrt(), (self.squared * squared).sqrt());

        // Both are times `scale`.
        let (sine, cosine) = (self.normal.dot(out) * length, self.normal.dot(normal));
        let (rest_sine, rest_cosine) = (values.sine.load(simd), values.cosine.load(simd));
        // Snell's x ≈ 3 sin x / (2 + cos x) on the half angle: within 0.3 % up to a right angle.
        let half =
            (cosine.mul_add(rest_cosine, sine.mul_add(rest_sine, scale)) * 0.5).max(scale * 1e-4);
        let rise = sine.mul_sub(rest_cosine, cosine * rest_sine) * -3.0;
        let run = (half * scale).sqrt().mul_add(2.0, half);

        // How far a unit moment turns the hinge.
        let (at_start, at_end) = (start.w.max(self.least_weight), end.w.max(self.least_weight));
        let rest = [-along[0] + 1.0, -along[1] + 1.0];
        let (near, far) = (rest[0] * at_start, along[0] * at_end);
        let lefts = near.mul_add(
            rest[0],
            far.mul_add(along[0], left.w.max(self.least_weight)),
        );
        let rights = (rest[1] * at_start).mul_add(
            rest[1],
            (along[1] * at_end).mul_add(along[1], right.w.max(self.least_weight)),
        );
        let both = near.mul_add(rest[1], far * along[1]) * (cosine * inverse) * 2.0;
        let weight = (lefts + both).mul_add(self.inverse, rights * inverse) * edge_squared;

        let stiffness = values.warp.load(simd).mul_add(
            self.rigidities[0],
            values.weft.load(simd) * self.rigidities[1],
        );
        let turn = (stiffness * weight).min(values.limit.load(simd) * self.per_limit);
        let moment = rise * length * turn / run.mul_add(weight, TINY);
        Forces {
            left: moment * self.inverse,
            right: normal * (moment * inverse),
            along,
        }
    }
}

/// The force on the corner at which one hinge starts and one ends, and which is across from the third.
#[inline(always)]
fn corner_force<S: Simd>(
    normal: Vectors<S>,
    starts: &Forces<S>,
    ends: &Forces<S>,
    across: &Forces<S>,
) -> Vectors<S> {
    let own = starts.left.mul_add(
        starts.along[0] - 1.0,
        ends.left.mul_add(-ends.along[0], across.left),
    );
    (normal * own)
        .add_scaled(starts.right, starts.along[1] - 1.0)
        .add_scaled(ends.right, -ends.along[1])
}
