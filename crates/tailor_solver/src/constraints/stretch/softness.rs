//! How far the fabric gives in one substep.

use crate::{Fabric, particles::WARM_START, simd::*};

/// Cloth that resists compression as it does stretch looks like paper: real cloth gives way in folds
/// finer than the mesh. It resists with the weight of this many metres of itself.
const COMPRESSION_HEIGHT: f32 = 13.0;

/// Links of stiffness k add this times k / 2 to the sheet's: there are three for each particle, over
/// 21 times its area long when squared, and 3/8 of that acts in any one direction.
const LINKS_IN_PARALLEL: f32 = 47.0;
/// The stiffness that one sweep gives a rigid sheet, in particle masses over the squared substep.
const SWEEP_STIFFNESS: f32 = 1.3;
/// A compliance that resists nothing, and yet is safe to multiply.
const LIMP: f32 = 1e20;

/// Compliances over the squared substep, for a triangle of unit area.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Softness {
    pub edge: f32,
    pub warp: f32,
    pub weft: f32,
    pub shear: f32,
    compression: f32,
    /// Keeps stiffness the same when the frame's length forces a shorter substep than planned.
    pub share: f32,
    /// The mean mass of a particle.
    mass: f32,
}

impl Softness {
    pub fn new(fabric: &Fabric, spacing: f32, planned: f32, actual: f32) -> Self {
        // Stiff fabric also bears its buckling load, π²B/d², at a few per cent of compression.
        let compression = fabric.density * 9.81 * COMPRESSION_HEIGHT
            + 300.0 * fabric.mean_bending() / (spacing * spacing);
        let h = planned.max(actual);
        // Warm starting adds to every force, so each sweep supplies only the remainder.
        let soft = |stiffness: f32| 1.0 / (stiffness * (1.0 - WARM_START) * h * h);
        Self {
            edge: soft(fabric.mean_stretch()),
            warp: soft(fabric.warp_stretch),
            weft: soft(fabric.weft_stretch),
            shear: soft(fabric.shear),
            compression: soft(compression.min(fabric.mean_stretch())),
            share: (actual / h).powi(2),
            mass: fabric.density * spacing * spacing * 0.75f32.sqrt(),
        }
    }

    /// For a second sweep over threads and edges, which only pulls. It supplies no more than the
    /// first falls short by, so fabric that is meant to stretch still does.
    pub(super) fn again(&self) -> Self {
        let rest = |compliance: f32| compliance * (1.0 + compliance * self.mass);
        Self {
            edge: rest(self.edge),
            warp: rest(self.warp),
            weft: rest(self.weft),
            shear: LIMP,
            compression: LIMP,
            ..*self
        }
    }

    /// The compliance of a link in a direction in which the fabric has `compliance`. Links supply
    /// half of the stiffness that one sweep over the triangles falls short by.
    #[inline(always)]
    pub fn link<S: Simd>(&self, compliance: Floats<S>) -> Floats<S> {
        compliance
            * compliance.mul_add(
                LINKS_IN_PARALLEL * SWEEP_STIFFNESS * self.mass,
                LINKS_IN_PARALLEL,
            )
    }

    /// One XPBD update (Macklin et al. 2016, eq. 18), as a multiple of the vector whose length is
    /// constrained. The strain 1 − L/l is taken as (l² − L²)/(l² + L²): equal near rest and at L = 0,
    /// bounded, and free of square roots.
    #[inline(always)]
    pub fn pull<S: Simd>(
        &self,
        squared: Floats<S>,
        rest: Floats<S>,
        weight: Floats<S>,
        compliance: Floats<S>,
        stretch: f32,
    ) -> Floats<S> {
        let (taut, slack) = (
            compliance.mul_add(stretch, weight),
            compliance.mul_add(self.compression, weight),
        );
        (squared - rest) / (squared + rest).mul_add(squared.simd_gt(rest).select(taut, slack), TINY)
    }
}
