//! Warp, weft and shear in each triangle (Müller et al. 2014), for fabric with a grain. Edge lengths
//! alone cannot make shear softer than stretch.

use super::stretch::Softness;
use crate::{batch::read_ahead, batches::Batches, mesh::Shapes, parts::Parts, simd::*};

/// The shear, as a cosine, at which threads jam enough to double its stiffness.
const JAMMING: f32 = 0.25;

/// For sixteen triangles, a unit of warp and a unit of weft as sums of the sides from corner 0, and
/// one over the area, scaled by the stiffness.
pub(super) type Threads = [Lanes; 5];

#[derive(Debug)]
pub(crate) struct Weave {
    pub faces: Batches<3>,
    /// For each batch.
    pub(super) threads: Vec<Threads>,
}

impl Weave {
    pub fn new(triangles: &[[u32; 3]], shapes: &Shapes, parts: &Parts) -> Self {
        let faces = Batches::disjoint(triangles, parts);
        let threads = faces.lanes(|face| {
            let [[a, b], [c, d]] = shapes.get(face).threads();
            [a, b, c, d, shapes.get(face).stiff_area().recip()]
        });
        Self {
            threads: threads.collect(),
            faces,
        }
    }

    /// The weave of the same faces, once the `changed` ones have other corners.
    pub fn after_cut(
        &self,
        changed: &[u32],
        triangles: &[[u32; 3]],
        shapes: &Shapes,
        parts: &Parts,
    ) -> Self {
        let splice = self.faces.unpack(changed.iter().copied());
        let loose = Vec::from_iter(splice.loose.iter().map(|&face| triangles[face as usize]));
        let mut fresh = Self::new(&loose, &shapes.only(&splice.loose), parts);
        fresh.faces.rename(&splice.loose);
        Self {
            faces: self.faces.spliced(&splice, &fresh.faces),
            threads: fresh.faces.join(&splice, &self.threads, &fresh.threads),
        }
    }
}

/// The warp and weft of a batch, and its compliance.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, threads: &Threads) -> ([Thread<S>; 2], Floats<S>) {
    let [a, b, c, d, compliance] = threads;
    read_ahead(threads);
    let (a, b, c, d) = (a.load(simd), b.load(simd), c.load(simd), d.load(simd));
    (
        [Thread([-(a + b), a, b]), Thread([-(c + d), c, d])],
        compliance.load(simd),
    )
}

/// One thread through sixteen triangles, as a weight for each corner.
#[derive(Clone, Copy)]
pub(super) struct Thread<S: Simd>([Floats<S>; 3]);

impl<S: Simd> Thread<S> {
    /// What has become of a unit length of the thread.
    #[inline(always)]
    pub fn vector(&self, [a, b, c]: &[Points<S>; 3]) -> Vectors<S> {
        ((b.xyz - a.xyz) * self.0[1]).add_scaled(c.xyz - a.xyz, self.0[2])
    }

    /// How far a unit impulse along this thread moves the `other`.
    #[inline(always)]
    pub fn weight(&self, other: &Self, [a, b, c]: &[Points<S>; 3]) -> Floats<S> {
        let (own, other) = (&self.0, &other.0);
        (own[0] * a.w).mul_add(
            other[0],
            (own[1] * b.w).mul_add(other[1], own[2] * c.w * other[2]),
        )
    }

    #[inline(always)]
    fn pull(&self, corners: &mut [Points<S>; 3], impulse: Vectors<S>) {
        for (corner, weight) in corners.iter_mut().zip(self.0) {
            corner.xyz = corner.xyz.add_scaled(impulse, -weight * corner.w);
        }
    }
}

/// XPBD on warp, weft and shear in turn. Solved at once, sheared threads would overshoot together.
#[inline(always)]
pub(super) fn project<S: Simd>(
    corners: &mut [Points<S>; 3],
    [warp, weft]: [Thread<S>; 2],
    compliance: Floats<S>,
    softness: &Softness,
    share: Floats<S>,
) {
    let (along, across) = (warp.vector(corners), weft.vector(corners));
    let (warp_weight, weft_weight) = (warp.weight(&warp, corners), weft.weight(&weft, corners));
    let coupling = warp.weight(&weft, corners);
    let one = Floats::splat(share.simd, 1.0);
    let warp_pull = softness.pull(
        along.length_squared(),
        one,
        warp_weight,
        compliance,
        softness.warp,
    ) * share;
    let warp_impulse = along * warp_pull;
    let across = across.add_scaled(warp_impulse, -coupling);
    let weft_pull = softness.pull(
        across.length_squared(),
        one,
        weft_weight,
        compliance,
        softness.weft,
    ) * share;
    let weft_impulse = across * weft_pull;

    // The threads as those impulses will leave them.
    let along = along
        .add_scaled(warp_impulse, -warp_weight)
        .add_scaled(weft_impulse, -coupling);
    let across = across.add_scaled(weft_impulse, -weft_weight);
    let shear = along.dot(across);
    let jam = shear * shear * JAMMING.powi(-2);
    let stiffening = jam.mul_add(jam, 1.0);
    let weight = warp_weight.mul_add(
        across.length_squared(),
        weft_weight.mul_add(along.length_squared(), coupling * shear * 2.0),
    );
    let twist = shear * share * stiffening
        / weight.mul_add(stiffening, compliance.mul_add(softness.shear, TINY));
    warp.pull(corners, warp_impulse.add_scaled(across, twist));
    weft.pull(corners, weft_impulse.add_scaled(along, twist));
}
