//! Packs the rest data of hinges.

use super::{Column, Hinges};
use crate::{
    ClothMesh,
    batches::Batches,
    constraints::hinge::{Hinge, Star, count_hinges},
    parts::Parts,
};

/// Held forces are stable while (ω · interval)² is below 4 / (1 + 2 · `LEAD`).
const STABLE: f32 = 2.9;
/// Sewn cloth is taut and curved, which adds to its hinges' stiffness. With more than this share of
/// that limit, it hums.
const USABLE_WHEN_SEWN: f32 = 0.5;
/// The hinges that an inner particle of an even mesh is part of.
const USUAL_HINGES: u32 = 12;
/// The fastest ripple of such a mesh has 6.75 times the ω² of one hinge alone. With slivers, 7.25.
const RIPPLE: f32 = 7.5;
/// The share of hinges that keep their full rigidity. Slivers would ask for any number of substeps.
const UNCAPPED: f32 = 0.8;
/// A mesh rests flat if no hinge is folded by more than this, in radians. Rounding does as much.
const FLAT: f32 = 5e-4;

impl Hinges {
    pub fn new(stars: &[Star], parts: &Parts) -> Self {
        let hinges = || stars.iter().flat_map(|star| star.hinges.iter().flatten());
        let counts = count_hinges(hinges().map(|hinge| hinge.corners), parts);
        let has_grain = hinges().any(|hinge| hinge.stiffness[0] != hinge.stiffness[1]);
        let is_folded = hinges().any(|hinge| hinge.angle[0].abs() > FLAT || hinge.angle[1] < 0.0);
        Self::among(stars, &counts, [has_grain, is_folded], parts)
    }

    /// `counts` has the hinges at each particle, which need not all be in `stars`.
    fn among(
        stars: &[Star],
        counts: &[u32],
        [has_grain, is_folded]: [bool; 2],
        parts: &Parts,
    ) -> Self {
        let limit = |hinge: &Hinge| {
            // A particle's hinges share its stability limit.
            let sharers = hinge.corners.iter().fold(USUAL_HINGES, |most, &corner| {
                most.max(counts[corner as usize])
            });
            STABLE / RIPPLE * USUAL_HINGES as f32 / sharers as f32
        };
        let batches = Batches::in_order(&Vec::from_iter(stars.iter().map(Star::particles)), parts);
        let stars = (stars, &batches);
        Self {
            warps: columns(true, stars, |hinge| hinge.stiffness[0]),
            wefts: columns(has_grain, stars, |hinge| hinge.stiffness[1]),
            limits: columns(true, stars, limit),
            sines: columns(is_folded, stars, |hinge| hinge.angle[0]),
            cosines: columns(is_folded, stars, |hinge| hinge.angle[1]),
            spans: columns(true, stars, |hinge| hinge.span),
            batches,
            demand: 0.0,
            usable: 1.0,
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
        let usable = if mesh.has_rest_shape() {
            1.0
        } else {
            USABLE_WHEN_SEWN
        };
        Self {
            demand,
            usable,
            ..hinges
        }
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
        let kept = [&self.wefts, &self.sines].map(|columns| !columns.is_empty());
        let mut fresh = Self::among(&stars, counts, kept, parts);
        fresh.batches.rename(&ids);
        let join = |old: &[Column], new| match old {
            [] => Vec::new(),
            _ => fresh.batches.join(&splice, old, new),
        };
        Self {
            batches: self.batches.spliced(&splice, &fresh.batches),
            warps: join(&self.warps, &fresh.warps),
            wefts: join(&self.wefts, &fresh.wefts),
            limits: join(&self.limits, &fresh.limits),
            sines: join(&self.sines, &fresh.sines),
            cosines: join(&self.cosines, &fresh.cosines),
            spans: join(&self.spans, &fresh.spans),
            demand: self.demand,
            usable: self.usable,
        }
    }
}

/// For each batch, a `value` of each hinge, if that `is_needed`.
fn columns(
    is_needed: bool,
    (stars, batches): (&[Star], &Batches<6>),
    value: impl Fn(&Hinge) -> f32,
) -> Vec<Column> {
    let values = |star: usize| {
        let hinges = stars[star].hinges.each_ref();
        hinges.map(|hinge| hinge.as_ref().map_or(0.0, &value))
    };
    match is_needed {
        true => batches.lanes(values).collect(),
        false => Vec::new(),
    }
}
