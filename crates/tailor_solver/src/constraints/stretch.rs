//! Keeps triangles in shape: by distance constraints on their edges, or by their weave where the
//! mesh has a grain.
//!
//! Edges are solved a triangle at a time, since loading a particle costs more than moving it. Without
//! a grain, half of the triangles are enough to reach every edge.

use std::ops::Range;

use glam::Vec4;

use super::weave;
use crate::{
    ClothMesh, Fabric, batch::read_ahead, batches::Batches, particles::WARM_START, simd::*,
};

/// Cloth that resists compression as it does stretch looks like paper: real cloth gives way in folds
/// finer than the mesh. It resists with the weight of this many metres of itself.
const COMPRESSION_HEIGHT: f32 = 13.0;

/// Links of stiffness k add this times k / 2 to the sheet's: there are three for each particle, over
/// 21 times its area long when squared, and 3/8 of that acts in any one direction.
const LINKS_IN_PARALLEL: f32 = 47.0;
/// The stiffness that one sweep gives a rigid sheet, in particle masses over the squared substep.
const SWEEP_STIFFNESS: f32 = 1.3;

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

/// Stretch that the fabric does not account for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strain {
    pub mean: f32,
    /// The share of edges that are over the threshold asked for.
    pub over: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Stretch {
    /// For each side in each of [`batches`]: its squared rest length, and that over the area of
    /// plain fabric that it is as stiff as.
    sides: Vec<[[Lanes; 2]; 3]>,
    /// For each batch, the lanes that go by their edges. A weave cannot follow lengths of one's
    /// own choosing, which need not even form a triangle.
    by_edges: Vec<u16>,
    /// The most that any edge has been lengthened by, as a factor.
    pub growth: f32,
}

fn batches(mesh: &ClothMesh) -> &Batches<3> {
    match &mesh.weave {
        Some(weave) => &weave.faces,
        None => &mesh.cover.batches,
    }
}

impl Stretch {
    /// Takes a rest length for each edge.
    pub fn set_lengths(&mut self, mesh: &ClothMesh, length: impl Fn(usize) -> f32) {
        self.sides.clear();
        self.by_edges.clear();
        self.sides.reserve_exact(batches(mesh).batches.len());
        self.growth = mesh
            .lengths
            .iter()
            .enumerate()
            .fold(1.0, |most, (edge, own)| most.max(length(edge) / own));
        let has_grain = mesh.weave.is_some();
        let values = |index: usize| {
            let face = if has_grain {
                index
            } else {
                mesh.cover.faces[index] as usize
            };
            let (shape, mut values) = (mesh.shapes.get(face), [0.0; 7]);
            let mut is_changed = false;
            for (k, &edge) in mesh.topology.triangle_edges[face].iter().enumerate() {
                let change = length(edge as usize) - mesh.lengths[edge as usize];
                let squared = (shape.side(k).length() + change).max(0.0).powi(2);
                // A side also stands for a neighbour that is left out.
                let other = mesh
                    .topology
                    .across((3 * face + k) as u32)
                    .map(|side| side as usize / 3);
                let other = other.filter(|&other| !has_grain && !mesh.cover.is_picked[other]);
                let area = other.map_or(0.0, |other| mesh.shapes.get(other).stiff_area());
                (values[2 * k], values[2 * k + 1]) =
                    (squared, squared / (shape.stiff_area() + area));
                is_changed |= change != 0.0;
            }
            values[6] = f32::from(!has_grain || is_changed);
            values
        };
        for [a, b, c, d, e, f, by_edges] in batches(mesh).lanes(values) {
            self.sides.push([[a, b], [c, d], [e, f]]);
            self.by_edges.push(
                by_edges
                    .0
                    .iter()
                    .rev()
                    .fold(0, |bits, &lane| bits << 1 | lane as u16),
            );
        }
    }

    /// `positions` are those of the part.
    pub fn solve(
        &self,
        mesh: &ClothMesh,
        part: usize,
        softness: &Softness,
        positions: &mut [Block],
    ) {
        let (positions, run) = (
            each_mut(positions),
            batches(mesh).runs[part].batches.clone(),
        );
        kernel!(simd => self.sweep_pairs(simd, mesh, run, *softness, positions));
    }

    /// A batch is one long chain of waits, which the other of its pair fills. Where a batch takes
    /// several registers, those do that already.
    #[inline(always)]
    fn sweep_pairs<S: Simd>(
        &self,
        simd: S,
        mesh: &ClothMesh,
        run: Range<usize>,
        softness: Softness,
        positions: &mut [Vec4],
    ) {
        if S::IS_WHOLE {
            self.sweep::<S, 2>(simd, mesh, run, softness, positions);
        } else {
            self.sweep::<S, 1>(simd, mesh, run, softness, positions);
        }
    }

    /// Solves the batches of a `run`, `K` at a time.
    #[inline(always)]
    fn sweep<S: Simd, const K: usize>(
        &self,
        simd: S,
        mesh: &ClothMesh,
        run: Range<usize>,
        softness: Softness,
        positions: &mut [Vec4],
    ) {
        let (share, none) = (
            Floats::splat(simd, softness.share),
            Floats::splat(simd, 0.0),
        );
        let batches = batches(mesh).batches[run.clone()].as_chunks::<K>().0;
        let sides = self.sides[run.clone()].as_chunks::<K>().0;
        let by_edges = self.by_edges[run.clone()].as_chunks::<K>().0;
        for (index, ((batches, sides), by_edges)) in
            batches.iter().zip(sides).zip(by_edges).enumerate()
        {
            read_ahead(batches);
            let mut corners = [batches[0].gather_all(simd, positions); K];
            for k in 1..K {
                corners[k] = batches[k].gather_all(simd, positions);
            }
            if by_edges != &[0; K] {
                read_ahead(sides);
                let mut shares = [none; K];
                for k in 0..K {
                    shares[k] = Mask::from_bitmask(simd, by_edges[k].into()).select(share, none);
                }
                for (k, [a, b, _]) in corners.iter_mut().enumerate() {
                    project(a, b, &sides[k][0], &softness, shares[k]);
                }
                for (k, [_, b, c]) in corners.iter_mut().enumerate() {
                    project(b, c, &sides[k][1], &softness, shares[k]);
                }
                for (k, [a, _, c]) in corners.iter_mut().enumerate() {
                    project(c, a, &sides[k][2], &softness, shares[k]);
                }
            }
            if let Some(weave) = &mesh.weave {
                for (k, corners) in corners.iter_mut().enumerate() {
                    let (threads, compliance) = weave.load(simd, run.start + index * K + k);
                    let share = Mask::from_bitmask(simd, by_edges[k].into()).select(none, share);
                    weave::project(corners, threads, compliance, &softness, share);
                }
            }
            batches[0].scatter_all(positions, corners[0]);
            for k in 1..K {
                batches[k].scatter_all(positions, corners[k]);
            }
        }
    }

    pub fn measure(
        &self,
        mesh: &ClothMesh,
        softness: &Softness,
        positions: &[Vec4],
        threshold: f32,
    ) -> Strain {
        let batches = batches(mesh);
        let (sum, over) = kernel!(simd => {
            let (none, one) = (Floats::splat(simd, 0.0), Floats::splat(simd, 1.0));
            let (mut sum, mut over) = (none, 0);
            for (index, first) in batches.indices() {
                let corners = batches.batches[index].gather_all(simd, &positions[first..]);
                let by_edges = self.by_edges[index];
                let mut strains = [none; 3];
                if by_edges != 0 {
                    for (k, strain) in strains.iter_mut().enumerate() {
                        let (a, b, [rest, compliance]) = (corners[k], corners[(k + 1) % 3], &self.sides[index][k]);
                        let squared = (b.xyz - a.xyz).length_squared();
                        *strain = softness.pull(squared, rest.load(simd), a.w + b.w, compliance.load(simd), softness.edge) * (a.w + b.w);
                    }
                }
                if let Some(weave) = &mesh.weave {
                    let (threads, compliance) = weave.load(simd, index);
                    let edge_lanes = Mask::from_bitmask(simd, by_edges.into());
                    for (k, stretch) in [softness.warp, softness.weft].into_iter().enumerate() {
                        let (squared, weight) = (threads[k].vector(&corners).length_squared(), threads[k].weight(&threads[k], &corners));
                        strains[k] = edge_lanes.select(strains[k], softness.pull(squared, one, weight, compliance, stretch) * weight);
                    }
                    // The third value stands for the bias.
                    strains[2] = edge_lanes.select(strains[2], (strains[0] + strains[1]) * 0.5);
                }
                for strain in strains {
                    sum += strain.max(0.0);
                    over += strain.simd_gt(threshold).to_bitmask().count_ones();
                }
            }
            (sum.reduce_sum(), over)
        });
        let sides = 3.0 * batches.len() as f32;
        Strain {
            mean: sum / sides,
            over: over as f32 / sides,
        }
    }
}

/// An edge's compliance is L²/(kA).
#[inline(always)]
fn project<S: Simd>(
    a: &mut Points<S>,
    b: &mut Points<S>,
    [rest, compliance]: &[Lanes; 2],
    softness: &Softness,
    share: Floats<S>,
) {
    let delta = b.xyz - a.xyz;
    let pull = softness.pull(
        delta.length_squared(),
        rest.load(share.simd),
        a.w + b.w,
        compliance.load(share.simd),
        softness.edge,
    );
    a.xyz = a.xyz.add_scaled(delta, pull * (a.w * share));
    b.xyz = b.xyz.add_scaled(delta, pull * -(b.w * share));
}
