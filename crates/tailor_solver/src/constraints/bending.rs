//! Bending, as forces that are held for a few substeps.
//!
//! Cloth bends far more easily than it stretches, so bending can take longer steps. A force, unlike
//! a single sweep of projections, gives the true rigidity whatever the step. It stays stable because
//! it is taken slightly ahead in time, and no hinge may be stiffer than the step can follow.

use glam::{Vec3, Vec4};

use super::hinge::{Hinge, Star};
use crate::{BendingModel, batch::Batches, simd::*, substeps::NOMINAL_STEP};

/// How far past the middle of its interval the force is taken, as a share of it. This damps.
const LEAD: f32 = 0.15;
/// Held forces are stable while (ω · interval)² is below 4 / (1 + 2 · `LEAD`).
const STABLE: f32 = 2.9;
/// The hinges that an inner particle of an even mesh is part of.
const USUAL_HINGES: u32 = 12;
/// The fastest ripple of such a mesh has 6.75 times the ω² of one hinge alone. With slivers, 7.25.
const RIPPLE: f32 = 7.5;
/// The share of hinges that keep their full rigidity. Slivers would ask for any number of substeps.
const UNCAPPED: f32 = 0.8;

/// Added to squared areas, whose products must stay within the range of `f32`.
const FLAT: f32 = 1e-17;

/// The batches that go through each stage of the kernel together.
const STAGED: usize = 4;

/// The interval for which bending forces are held.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hold {
    pub substeps: u32,
    duration: f32,
}

impl Hold {
    /// Shares out the `rate` substeps of a nominal step among the fewest holds that each fit in
    /// `longest`. A hold is at least one substep.
    pub fn new(longest: f32, rate: u32) -> Self {
        let h = NOMINAL_STEP / rate as f32;
        let substeps = rate.div_ceil(rate.div_ceil(((longest / h) as u32).max(1)));
        Self {
            substeps,
            duration: substeps as f32 * h,
        }
    }

    /// How far ahead the positions should be that the forces are taken at.
    pub fn look_ahead(self) -> f32 {
        self.duration * (0.5 - 0.5 / self.substeps as f32 + LEAD)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Hinges {
    batches: Batches<6>,
    /// For each hinge of a star: warp and weft stiffness, share of the stability limit, rest sine
    /// and rest cosine.
    values: Vec<[[Lanes; 5]; 3]>,
    /// For each hinge of a star, the distance between its far corners.
    spans: Vec<[Lanes; 3]>,
    /// One over the squared longest hold, at unit rigidity and density.
    demand: f32,
}

impl Hinges {
    /// `spare` is a particle that never moves, with an index above all of the hinges'.
    pub fn new(stars: &[Star], spare: u32) -> Self {
        let mut counts = vec![0; if stars.is_empty() { 0 } else { spare as usize }];
        for hinge in stars.iter().flat_map(|star| star.hinges.iter().flatten()) {
            hinge
                .corners
                .iter()
                .for_each(|&corner| counts[corner as usize] += 1);
        }
        let values = |hinge: Hinge| {
            // A particle's hinges share its stability limit.
            let sharers = hinge.corners.iter().fold(USUAL_HINGES, |most, &corner| {
                most.max(counts[corner as usize])
            });
            let limit = STABLE / RIPPLE * USUAL_HINGES as f32 / sharers as f32;
            [
                hinge.stiffness[0],
                hinge.stiffness[1],
                limit,
                hinge.angle[0],
                hinge.angle[1],
            ]
        };
        let batches = Batches::in_order(&Vec::from_iter(stars.iter().map(Star::particles)), spare);
        let all_values = |star: usize| -> [f32; 15] {
            bytemuck::cast(
                stars[star]
                    .hinges
                    .map(|hinge| hinge.map_or([0.0; 5], values)),
            )
        };
        let spans = |star: usize| {
            stars[star]
                .hinges
                .map(|hinge| hinge.map_or(0.0, |hinge| hinge.span))
        };
        Self {
            values: batches.lanes(all_values).map(bytemuck::cast).collect(),
            spans: batches.lanes(spans).collect(),
            batches,
            demand: 0.0,
        }
    }

    /// The hinges of a mesh whose particles carry `areas` of cloth, and are `spacing` apart.
    pub fn of_mesh(stars: &[Star], areas: &[f32], spacing: f32) -> Self {
        let hinges = stars.iter().flat_map(|star| star.hinges.iter().flatten());
        let demand = |hinge: &Hinge| {
            // With flaps of half the span, the angle's gradient is 2 / span at each corner.
            let weight: f32 = hinge
                .corners
                .iter()
                .map(|&corner| areas[corner as usize].recip())
                .sum();
            (hinge.stiffness[0] + hinge.stiffness[1]) * weight * 4.0 / (hinge.width * hinge.width)
        };
        let mut demands = Vec::from_iter(hinges.map(demand).chain([0.0]));
        let rank = ((demands.len() as f32 * UNCAPPED) as usize).min(demands.len() - 1);
        let demand = *demands.select_nth_unstable_by(rank, f32::total_cmp).1;
        // An even mesh has 8 / spacing⁴.
        let demand = demand.min(32.0 / spacing.powi(4)) * RIPPLE / STABLE;
        Self {
            demand,
            ..Self::new(stars, areas.len() as u32)
        }
    }

    /// The longest hold at which the mesh keeps its rigidity.
    pub fn longest_hold(&self, rigidity: f32, density: f32) -> f32 {
        (density / (self.demand * rigidity)).sqrt()
    }

    /// Adds the bending of the shape `positions` to `accelerations`.
    pub fn accelerate(
        &self,
        model: BendingModel,
        [warp_rigidity, weft_rigidity]: [f32; 2],
        hold: Hold,
        positions: &[Vec4],
        accelerations: &mut [Vec4],
    ) {
        let per_limit = hold.duration.powi(-2);

        match model {
            BendingModel::Isometric => kernel!(simd => {
                // One batch's work is too long for the CPU to overlap with the next, and its square
                // roots would be waited for. Each stage in turn over a few batches avoids that.
                let zero = Points { xyz: Vectors::splat(simd, Vec3::ZERO), w: Floats::splat(simd, 0.0) };
                let mut staged = [[zero; 6]; STAGED];
                for (batches, values) in self.batches.batches.chunks(STAGED).zip(self.values.chunks(STAGED)) {
                    for (points, batch) in staged.iter_mut().zip(batches) {
                        for (corner, point) in points.iter_mut().enumerate() {
                            *point = batch.gather(simd, positions, corner);
                        }
                    }
                    for (points, values) in staged.iter_mut().zip(values) {
                        fold(points, values, [warp_rigidity, weft_rigidity], per_limit);
                    }
                    for (pushes, batch) in staged.iter().zip(batches) {
                        for (corner, push) in pushes.iter().enumerate() {
                            batch.accumulate(accelerations, corner, push.xyz * push.w);
                        }
                    }
                }
            }),
            BendingModel::Fast => kernel!(simd => {
                for ((batch, values), spans) in self.batches.batches.iter().zip(&self.values).zip(&self.spans) {
                    for (k, ([warp, weft, limit, ..], span)) in values.iter().zip(spans).enumerate() {
                        let ends = [(k + 2) % 3, k + 3];
                        let (left, right) = (batch.gather(simd, positions, ends[0]), batch.gather(simd, positions, ends[1]));
                        let (delta, span) = (right.xyz - left.xyz, span.load(simd));
                        // A fold of θ shortens the link by span · θ²/8. Moments agree with a plate's at θ = 1.
                        let stiffness = warp.load(simd).mul_add(warp_rigidity, weft.load(simd) * weft_rigidity);
                        let spring = stiffness * 32.0 / span.mul_add(span, 1e-12);
                        let spring = spring.min(limit.load(simd) * per_limit / (left.w + right.w + 1e-12));
                        let length = delta.length();
                        let force = delta * (spring * (length - span) / (length + 1e-9));
                        batch.accumulate(accelerations, ends[0], force * left.w);
                        batch.accumulate(accelerations, ends[1], force * -right.w);
                    }
                }
            }),
        }
    }
}

/// Replaces the positions of a star's particles with the forces on them (Bridson et al. 2003).
#[inline(always)]
fn fold<S: Simd>(
    points: &mut [Points<S>; 6],
    values: &[[Lanes; 5]; 3],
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
    let first = center.fold([a, b, c, d], [sides[0], sides[2]], &values[0]);
    let second = center.fold([b, c, a, e], [sides[1], sides[0]], &values[1]);
    let third = center.fold([c, a, b, f], [sides[2], sides[1]], &values[2]);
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
        [warp, weft, limit, rest_sine, rest_cosine]: &[Lanes; 5],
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
        let (rest_sine, rest_cosine) = (rest_sine.load(simd), rest_cosine.load(simd));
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

        let stiffness = warp
            .load(simd)
            .mul_add(self.rigidities[0], weft.load(simd) * self.rigidities[1]);
        let turn = (stiffness * weight).min(limit.load(simd) * self.per_limit);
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
