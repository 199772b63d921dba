//! Bending, as forces that are held for a few substeps.
//!
//! Cloth bends far more easily than it stretches, so bending can take longer steps. A force, unlike
//! a single sweep of projections, gives the true rigidity whatever the step. It stays stable because
//! it is taken slightly ahead in time, and no hinge may be stiffer than the step can follow.

use glam::{Vec3, Vec4};

use super::{
    fold::fold,
    hinge::{Hinge, Star, count_hinges},
};
use crate::{
    BendingModel, ClothMesh, batch::read_ahead, batches::Batches, parts::Parts, simd::*,
    substeps::NOMINAL_STEP,
};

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
    pub fn new(stars: &[Star], parts: &Parts) -> Self {
        let hinges = stars.iter().flat_map(|star| star.hinges.iter().flatten());
        let counts = count_hinges(hinges.map(|hinge| hinge.corners), parts);
        Self::among(stars, &counts, parts)
    }

    /// `counts` has the hinges at each particle, which need not all be in `stars`.
    fn among(stars: &[Star], counts: &[u32], parts: &Parts) -> Self {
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
        let batches = Batches::in_order(&Vec::from_iter(stars.iter().map(Star::particles)), parts);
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

    pub fn of_mesh((stars, ids): &(Vec<Star>, Vec<u32>), mesh: &ClothMesh) -> Self {
        let (areas, spacing) = (&mesh.areas, mesh.spacing());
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
        let mut hinges = Self::new(stars, &mesh.parts);
        hinges.batches.rename(ids);
        Self { demand, ..hinges }
    }

    /// Makes again the stars with the `changed` ids, and any others that `stars` is asked for.
    pub fn after_cut(
        &self,
        changed: impl Iterator<Item = u32>,
        stars: impl FnOnce(&[u32]) -> (Vec<Star>, Vec<u32>),
        counts: &[u32],
        parts: &Parts,
    ) -> Self {
        let splice = self.batches.unpack(changed);
        let (stars, ids) = stars(&splice.loose);
        let mut fresh = Self::among(&stars, counts, parts);
        fresh.batches.rename(&ids);
        Self {
            batches: self.batches.spliced(&splice, &fresh.batches),
            values: fresh.batches.join(&splice, &self.values, &fresh.values),
            spans: fresh.batches.join(&splice, &self.spans, &fresh.spans),
            demand: self.demand,
        }
    }

    /// The longest hold at which the mesh keeps its rigidity.
    pub fn longest_hold(&self, rigidity: f32, density: f32) -> f32 {
        (density / (self.demand * rigidity)).sqrt()
    }

    /// Adds the bending of the shape `positions` to `accelerations`. Both are those of the part.
    pub fn accelerate(
        &self,
        part: usize,
        model: BendingModel,
        [warp_rigidity, weft_rigidity]: [f32; 2],
        hold: Hold,
        positions: &[Vec4],
        accelerations: &mut [Vec4],
    ) {
        let per_limit = hold.duration.powi(-2);
        let Some(run) = self.batches.runs.get(part).map(|run| run.batches.clone()) else {
            return;
        };
        let (batches, values, spans) = (
            &self.batches.batches[run.clone()],
            &self.values[run.clone()],
            &self.spans[run],
        );

        match model {
            BendingModel::Isometric => kernel!(simd => {
                // One batch's work is too long for the CPU to overlap with the next, and its square
                // roots would be waited for. Each stage in turn over a few batches avoids that.
                let zero = Points { xyz: Vectors::splat(simd, Vec3::ZERO), w: Floats::splat(simd, 0.0) };
                let mut staged = [[zero; 6]; STAGED];
                for (batches, values) in batches.chunks(STAGED).zip(values.chunks(STAGED)) {
                    for (points, batch) in staged.iter_mut().zip(batches) {
                        read_ahead(batch);
                        for (corner, point) in points.iter_mut().enumerate() {
                            *point = batch.gather(simd, positions, corner);
                        }
                    }
                    for (points, values) in staged.iter_mut().zip(values) {
                        read_ahead(values);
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
                for ((batch, values), spans) in batches.iter().zip(values).zip(spans) {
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
