//! Bending, as forces that are held for a few substeps.
//!
//! Cloth bends far more easily than it stretches, so bending can take longer steps. A force, unlike
//! a single sweep of projections, gives the true rigidity whatever the step. It stays stable because
//! it is taken slightly ahead in time, and no hinge may be stiffer than the step can follow.

use glam::{Vec3, Vec4};

use crate::{BendingModel, batch::Batches, simd::*};

/// How far past the middle of its interval the force is taken, as a share of it. This damps.
const LEAD: f32 = 0.15;
/// Held forces are stable while (ω · interval)² is below 4 / (1 + 2 · `LEAD`).
const STABLE: f32 = 2.9;
/// The hinges that an inner particle of an even mesh is part of.
const USUAL_HINGES: u32 = 12;

/// A narrow strip of even triangles curls across as it bends, which leaves it 8/9 of the hinges'
/// rigidity. Fabrics are measured on such strips.
const STRIP_FACTOR: f32 = 9.0 / 8.0;
/// The share of hinges that keep their full rigidity. Slivers would ask for any number of substeps.
const UNCAPPED: f32 = 0.8;

/// The batches that go through each stage of the kernel together.
const STAGED: usize = 8;

/// A triangle as one half of a hinge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flap {
    pub length: f32,
    pub height: f32,
    /// A factor on the fabric's rigidity.
    pub rigidity: f32,
    /// How much a fold along the hinge bends the warp rather than the weft, from 0 to 1.
    pub warp_share: f32,
}

/// Two triangles on one edge, at rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hinge {
    /// The ends of the edge, then the two far corners.
    corners: [u32; 4],
    /// Energy is rigidity · stiffness · angle² / 2, for warp and weft. The two add up to
    /// about |edge|² / area.
    stiffness: [f32; 2],
    /// Sine and cosine of the rest angle.
    angle: [f32; 2],
    /// The distance between the far corners, at rest and when flat.
    span: f32,
    width: f32,
}

impl Hinge {
    /// A hinge that rests flat.
    pub fn new(corners: [u32; 4], [left, right]: [Flap; 2]) -> Self {
        let stiffness = STRIP_FACTOR * (left.length + right.length)
            / (left.height / left.rigidity + right.height / right.rigidity);
        let warp_share = left.warp_share.midpoint(right.warp_share);
        Self {
            corners,
            stiffness: [stiffness * warp_share, stiffness * (1.0 - warp_share)],
            angle: [0.0, 1.0],
            span: left.height + right.height,
            width: left.height + right.height,
        }
    }

    pub fn folded(self, angle: f32) -> Self {
        Self {
            angle: angle.sin_cos().into(),
            span: self.span * (angle / 2.0).cos(),
            ..self
        }
    }

    /// The hinge at rest in the shape `positions`.
    pub fn as_in(self, positions: &[Vec3]) -> Self {
        let [start, end, left, right] = self.corners.map(|corner| positions[corner as usize]);
        let edge = end - start;
        let left_normal = edge.cross(left - start).normalize_or_zero();
        let right_normal = (right - start).cross(edge).normalize_or_zero();
        let angle = [
            right_normal
                .cross(left_normal)
                .dot(edge.normalize_or_zero()),
            left_normal.dot(right_normal),
        ];
        Self {
            angle,
            span: left.distance(right),
            ..self
        }
    }
}

/// The interval for which bending forces are held.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hold {
    pub substeps: u32,
    duration: f32,
}

impl Hold {
    /// As many substeps of length `h` as fit in `longest`, and at least one.
    pub fn new(longest: f32, h: f32) -> Self {
        let substeps = ((longest / h) as u32).max(1);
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
    batches: Batches<4>,
    /// Warp and weft stiffness, share of the stability limit, rest sine, rest cosine and span.
    values: Vec<[Lanes; 6]>,
    /// One over the squared longest hold, at unit rigidity and density.
    demand: f32,
}

impl Hinges {
    /// `spare` is a particle that never moves, with an index above all of the hinges'.
    pub fn new(hinges: &[Hinge], spare: u32) -> Self {
        let corners = Vec::from_iter(hinges.iter().map(|hinge| hinge.corners));
        let mut counts = vec![0; if hinges.is_empty() { 0 } else { spare as usize }];
        corners
            .as_flattened()
            .iter()
            .for_each(|&corner| counts[corner as usize] += 1);
        let batches = Batches::in_order(&corners, spare);
        let values = batches.lanes(|index| {
            let Hinge {
                corners,
                stiffness,
                angle: [sine, cosine],
                span,
                ..
            } = hinges[index];
            // A particle's hinges share its stability limit (Gershgorin's bound).
            let sharers = corners.iter().fold(USUAL_HINGES, |most, &corner| {
                most.max(counts[corner as usize])
            });
            [
                stiffness[0],
                stiffness[1],
                STABLE / sharers as f32,
                sine,
                cosine,
                span,
            ]
        });
        Self {
            values: values.collect(),
            batches,
            demand: 0.0,
        }
    }

    /// The hinges of a mesh whose particles carry `areas` of cloth, and are `spacing` apart.
    pub fn of_mesh(hinges: &[Hinge], areas: &[f32], spacing: f32) -> Self {
        let demand = |hinge: &Hinge| {
            // With flaps of half the span, the angle's gradient is 2 / span at each corner.
            let weight: f32 = hinge
                .corners
                .iter()
                .map(|&corner| areas[corner as usize].recip())
                .sum();
            (hinge.stiffness[0] + hinge.stiffness[1]) * weight * 4.0 / (hinge.width * hinge.width)
        };
        let mut demands = Vec::from_iter(hinges.iter().map(demand).chain([0.0]));
        let rank = ((demands.len() as f32 * UNCAPPED) as usize).min(demands.len() - 1);
        let demand = *demands.select_nth_unstable_by(rank, f32::total_cmp).1;
        // An even mesh has 8 / spacing⁴.
        let demand = demand.min(32.0 / spacing.powi(4)) * USUAL_HINGES as f32 / STABLE;
        Self {
            demand,
            ..Self::new(hinges, areas.len() as u32)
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
                let mut staged = [[zero; 4]; STAGED];
                for (batches, values) in self.batches.batches.chunks(STAGED).zip(self.values.chunks(STAGED)) {
                    for (points, batch) in staged.iter_mut().zip(batches) {
                        for (corner, point) in points.iter_mut().enumerate() {
                            *point = batch.gather(simd, positions, corner);
                        }
                    }
                    for (points, [warp, weft, limit, sine, cosine, _]) in staged.iter_mut().zip(values) {
                        let (angle, gradients) = fold(points, sine.load(simd), cosine.load(simd));
                        let mut weight = Floats::splat(simd, TINY);
                        for (point, gradient) in points.iter().zip(gradients) {
                            weight = gradient.length_squared().mul_add(point.w, weight);
                        }
                        let stiffness = warp.load(simd).mul_add(warp_rigidity, weft.load(simd) * weft_rigidity);
                        let moment = -angle * stiffness.min(limit.load(simd) * per_limit / weight);
                        for (point, gradient) in points.iter_mut().zip(gradients) {
                            point.xyz = gradient * (moment * point.w);
                        }
                    }
                    for (pushes, batch) in staged.iter().zip(batches) {
                        for (corner, push) in pushes.iter().enumerate() {
                            batch.accumulate(accelerations, corner, push.xyz);
                        }
                    }
                }
            }),
            BendingModel::Fast => {
                kernel!(simd => for (batch, [warp, weft, limit, _, _, span]) in self.batches.batches.iter().zip(&self.values) {
                    let (left, right) = (batch.gather(simd, positions, 2), batch.gather(simd, positions, 3));
                    let (delta, span) = (right.xyz - left.xyz, span.load(simd));
                    // A fold of θ shortens the link by span · θ²/8. Moments agree with a plate's at θ = 1.
                    let stiffness = warp.load(simd).mul_add(warp_rigidity, weft.load(simd) * weft_rigidity);
                let spring = stiffness * 32.0 / span.mul_add(span, 1e-12);
                    let spring = spring.min(limit.load(simd) * per_limit / (left.w + right.w + 1e-12));
                    let length = delta.length();
                    let force = delta * (spring * (length - span) / (length + 1e-9));
                    batch.accumulate(accelerations, 2, force * left.w);
                    batch.accumulate(accelerations, 3, force * -right.w);
                })
            }
        }
    }
}

/// The signed angle from rest, and its gradient at each corner (Bridson et al. 2003).
#[inline(always)]
fn fold<S: Simd>(
    points: &[Points<S>; 4],
    rest_sine: Floats<S>,
    rest_cosine: Floats<S>,
) -> (Floats<S>, [Vectors<S>; 4]) {
    let start = points[0].xyz;
    let (edge, left, right) = (
        points[1].xyz - start,
        points[2].xyz - start,
        points[3].xyz - start,
    );
    let (left_normal, right_normal) = (edge.cross(left), right.cross(edge));
    let length = edge.length();
    let left_scale = (left_normal.length_squared() + 1e-24).recip();
    let right_scale = (right_normal.length_squared() + 1e-24).recip();
    let normalise = left_scale.sqrt() * right_scale.sqrt();
    let sine = left_normal.dot(right) * length * normalise;
    let cosine = left_normal.dot(right_normal) * normalise;
    let (sine, cosine) = (
        sine.mul_sub(rest_cosine, cosine * rest_sine),
        cosine.mul_add(rest_cosine, sine * rest_sine),
    );
    // Snell's x ≈ 3 sin x / (2 + cos x) on the half angle: within 0.3 % up to a right angle.
    let half_cosine = cosine.mul_add(0.5, 0.5).max(1e-4).sqrt();
    let angle = sine * 3.0 / (half_cosine * (half_cosine + 2.0));

    let at_left = left_normal * (length * left_scale);
    let at_right = right_normal * (length * right_scale);
    let per_length = -(length * length).recip();
    let at_end = (at_left * (left.dot(edge) * per_length))
        .add_scaled(at_right, right.dot(edge) * per_length);
    (
        angle,
        [-(at_left + at_right + at_end), at_end, at_left, at_right],
    )
}
