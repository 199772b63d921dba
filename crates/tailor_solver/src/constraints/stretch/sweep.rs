//! The kernels that solve and measure batches of triangles.

use std::ops::Range;

use glam::Vec4;

use super::Softness;
use crate::{
    batch::{Batch, read_ahead},
    constraints::weave::{self, Threads},
    simd::*,
};

/// For each side of sixteen triangles: its squared rest length, and that over the area of plain
/// fabric that it is as stiff as.
pub(super) type Sides = [[Lanes; 2]; 3];

/// Batches, and the rest data of each.
#[derive(Clone, Copy)]
pub(super) struct Faces<'a> {
    pub batches: &'a [Batch<3>],
    pub sides: &'a [Sides],
    /// The lanes that go by their edges. A weave cannot follow lengths of one's own choosing,
    /// which need not even form a triangle.
    pub by_edges: &'a [u16],
    /// Empty if the mesh has no grain.
    pub threads: &'a [Threads],
}

impl Faces<'_> {
    pub fn run(self, batches: Range<usize>) -> Self {
        Self {
            batches: &self.batches[batches.clone()],
            sides: &self.sides[batches.clone()],
            by_edges: &self.by_edges[batches.clone()],
            threads: self.threads.get(batches).unwrap_or_default(),
        }
    }

    /// For batches in pairs that share no particle. A batch is one long chain of waits, which the
    /// other of its pair fills. Where a batch takes several registers, those do that already.
    pub fn solve_pairs(self, softness: Softness, positions: &mut [Vec4]) {
        kernel!(simd => self.sweep_pairs(simd, softness, positions));
    }

    #[inline(always)]
    fn sweep_pairs<S: Simd>(self, simd: S, softness: Softness, positions: &mut [Vec4]) {
        if S::IS_WHOLE {
            self.sweep::<S, 2>(simd, softness, positions);
        } else {
            self.solve(softness, positions);
        }
    }

    pub fn solve(self, softness: Softness, positions: &mut [Vec4]) {
        kernel!(simd => self.sweep::<_, 1>(simd, softness, positions));
    }

    /// Solves the batches, `K` at a time.
    #[inline(always)]
    fn sweep<S: Simd, const K: usize>(self, simd: S, softness: Softness, positions: &mut [Vec4]) {
        let (share, none) = (
            Floats::splat(simd, softness.share),
            Floats::splat(simd, 0.0),
        );
        let batches = self.batches.as_chunks::<K>().0;
        let sides = self.sides.as_chunks::<K>().0;
        let by_edges = self.by_edges.as_chunks::<K>().0;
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
            if !self.threads.is_empty() {
                for (k, corners) in corners.iter_mut().enumerate() {
                    let (threads, compliance) = weave::load(simd, &self.threads[index * K + k]);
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

    /// The strain that the fabric does not account for, in three directions of each triangle.
    #[inline(always)]
    pub fn strains<S: Simd>(
        &self,
        simd: S,
        index: usize,
        softness: &Softness,
        positions: &[Vec4],
    ) -> [Floats<S>; 3] {
        let (none, one) = (Floats::splat(simd, 0.0), Floats::splat(simd, 1.0));
        let corners = self.batches[index].gather_all(simd, positions);
        let by_edges = self.by_edges[index];
        let mut strains = [none; 3];
        if by_edges != 0 {
            for (k, strain) in strains.iter_mut().enumerate() {
                let (a, b, [rest, compliance]) =
                    (corners[k], corners[(k + 1) % 3], &self.sides[index][k]);
                let squared = (b.xyz - a.xyz).length_squared();
                *strain = softness.pull(
                    squared,
                    rest.load(simd),
                    a.w + b.w,
                    compliance.load(simd),
                    softness.edge,
                ) * (a.w + b.w);
            }
        }
        if let Some(threads) = self.threads.get(index) {
            let (threads, compliance) = weave::load(simd, threads);
            let edge_lanes = Mask::from_bitmask(simd, by_edges.into());
            for (k, stretch) in [softness.warp, softness.weft].into_iter().enumerate() {
                let (squared, weight) = (
                    threads[k].vector(&corners).length_squared(),
                    threads[k].weight(&threads[k], &corners),
                );
                strains[k] = edge_lanes.select(
                    strains[k],
                    softness.pull(squared, one, weight, compliance, stretch) * weight,
                );
            }
            // The third value stands for the bias.
            strains[2] = edge_lanes.select(strains[2], (strains[0] + strains[1]) * 0.5);
        }
        strains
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
