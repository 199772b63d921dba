//! Bending, as forces that are held for a few substeps.
//!
//! Cloth bends far more easily than it stretches, so bending can take longer steps. A force, unlike
//! a single sweep of projections, gives the true rigidity whatever the step. It stays stable because
//! it is taken slightly ahead in time, and no hinge may be stiffer than the step can follow.

mod build;

use glam::{Vec3, Vec4};

use super::fold::{Values, fold};
use crate::{
    BendingModel,
    batch::{prefetch, read_ahead},
    batches::Batches,
    simd::*,
    substeps::NOMINAL_STEP,
};

/// How far past the middle of its interval the force is taken, as a share of it. This damps.
const LEAD: f32 = 0.15;
/// The most substeps in a hold. Taut cloth swings back within more, and the held force makes it hum.
const MOST_HELD: u32 = 6;
/// The sines and cosines of hinges that rest flat.
const FLAT_ANGLES: [Column; 2] = [[Lanes([0.0; LANES]); 3], [Lanes([1.0; LANES]); 3]];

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
        let substeps = rate.div_ceil(rate.div_ceil(((longest / h) as u32).clamp(1, MOST_HELD)));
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

/// A number for each hinge of sixteen stars.
type Column = [Lanes; 3];

#[derive(Debug, Default)]
pub(crate) struct Hinges {
    batches: Batches<6>,
    /// Stiffnesses. The wefts' are left out if they are the same.
    warps: Vec<Column>,
    wefts: Vec<Column>,
    /// Shares of the stability limit.
    limits: Vec<Column>,
    /// Of the angles at rest. They are left out if all are flat.
    sines: Vec<Column>,
    cosines: Vec<Column>,
    /// The distances between the far corners.
    spans: Vec<Column>,
    /// One over the squared longest hold, at unit rigidity and density.
    demand: f32,
    /// The share of the stability limit that they may use.
    usable: f32,
}

impl Hinges {
    /// The longest hold at which the mesh keeps its rigidity.
    pub fn longest_hold(&self, rigidity: f32, density: f32) -> f32 {
        (self.usable * density / (self.demand * rigidity)).sqrt()
    }

    #[inline(always)]
    fn values(&self, batch: usize) -> [Values<'_>; 3] {
        let (warps, limits) = (&self.warps[batch], &self.limits[batch]);
        read_ahead(warps);
        read_ahead(limits);
        let [wefts, sines, cosines] = [&self.wefts, &self.sines, &self.cosines]
            .map(|columns| columns.get(batch).inspect(|&column| read_ahead(column)));
        [0, 1, 2].map(|k| Values {
            warp: &warps[k],
            weft: &wefts.unwrap_or(warps)[k],
            limit: &limits[k],
            sine: &sines.unwrap_or(&FLAT_ANGLES[0])[k],
            cosine: &cosines.unwrap_or(&FLAT_ANGLES[1])[k],
        })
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
        let per_limit = self.usable * hold.duration.powi(-2);
        let Some(run) = self.batches.runs.get(part).map(|run| run.batches.clone()) else {
            return;
        };
        let batches = &self.batches.batches[run.clone()];
        let has_next = part + 2 < self.batches.runs.len();
        match model {
            BendingModel::Isometric => kernel!(simd => {
                // One batch's work is too long for the CPU to overlap with the next, and its square
                // roots would be waited for. Each stage in turn over a few batches avoids that.
                let zero = Points { xyz: Vectors::splat(simd, Vec3::ZERO), w: Floats::splat(simd, 0.0) };
                let mut staged = [[zero; 6]; STAGED];
                for (batches, first) in batches.chunks(STAGED).zip((0..).step_by(STAGED)) {
                    for (points, batch) in staged.iter_mut().zip(batches) {
                        read_ahead(batch);
                        for (corner, point) in points.iter_mut().enumerate() {
                            *point = batch.gather(simd, positions, corner);
                        }
                    }
                    for (index, points) in staged.iter_mut().take(batches.len()).enumerate() {
                        if has_next {
                            prefetch_following(positions, first + index);
                            prefetch_following(accelerations, first + index);
                        }
                        fold(points, self.values(run.start + first + index), [warp_rigidity, weft_rigidity], per_limit);
                    }
                    for (pushes, batch) in staged.iter().zip(batches) {
                        for (corner, push) in pushes.iter().enumerate() {
                            batch.accumulate(accelerations, corner, push.xyz * push.w);
                        }
                    }
                }
            }),
            BendingModel::Fast => kernel!(simd => {
                for (batch, index) in batches.iter().zip(run) {
                    for (k, (Values { warp, weft, limit, .. }, span)) in self.values(index).into_iter().zip(&self.spans[index]).enumerate() {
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

/// Starts to load a block of the part after this one, so that cloth larger than the caches does not
/// wait for memory. A part has about as many batches as blocks, so each batch asks for one.
#[inline(always)]
fn prefetch_following(part: &[Vec4], block: usize) {
    prefetch(part.as_ptr_range().end.cast::<Block>().wrapping_add(block));
}
