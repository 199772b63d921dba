//! Distance constraints on the edges, solved a triangle at a time, since loading a particle costs
//! more than moving it. Each triangle carries its own share of an edge's stiffness.

use glam::Vec4;

use crate::{ClothMesh, Fabric, simd::*};

/// Edges are as stiff in compression as in stretch only if cloth is to look like paper: real cloth
/// gives way in folds finer than the mesh. They resist with the weight of this many metres of cloth.
const COMPRESSION_HEIGHT: f32 = 8.0;

/// Squared rest lengths, for each batch of [`ClothMesh::faces`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Stretch(Vec<[Lanes; 3]>);

/// Compliances over the squared substep, for a triangle of unit shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Softness {
    stretch: f32,
    compression: f32,
    /// Keeps stiffness the same when the frame's length forces a shorter substep than planned.
    share: f32,
}

impl Softness {
    pub fn new(fabric: &Fabric, spacing: f32, planned: f32, actual: f32) -> Self {
        // Stiff fabric also bears its buckling load, π²B/d², at a few per cent of compression.
        let compression = fabric.density * 9.81 * COMPRESSION_HEIGHT
            + 200.0 * fabric.bending / (spacing * spacing);
        let h = planned.max(actual);
        Self {
            stretch: 1.0 / (fabric.stretch * h * h),
            compression: 1.0 / (compression.min(fabric.stretch) * h * h),
            share: (actual / h).powi(2),
        }
    }
}

/// Stretch that the fabric does not account for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strain {
    pub mean: f32,
    /// The share of edges that are over the threshold asked for.
    pub over: f32,
}

impl Stretch {
    /// Takes a rest length for each edge.
    pub fn set_lengths(&mut self, mesh: &ClothMesh, length: impl Fn(usize) -> f32) {
        let squared = |edge: u32| length(edge as usize).powi(2);
        self.0.clear();
        self.0.extend(
            mesh.faces
                .lanes(|face| mesh.topology.triangle_edges[face].map(squared)),
        );
    }

    pub fn solve(&self, mesh: &ClothMesh, softness: Softness, positions: &mut [Vec4]) {
        kernel!(simd => {
            for ((batch, rest), inverse_area) in mesh.faces.batches.iter().zip(&self.0).zip(&mesh.inverse_face_areas) {
                let mut a = batch.gather(simd, positions, 0);
                let mut b = batch.gather(simd, positions, 1);
                let mut c = batch.gather(simd, positions, 2);
                let inverse_area = inverse_area.load(simd);
                project(&mut a, &mut b, rest[0].load(simd), inverse_area, softness);
                project(&mut b, &mut c, rest[1].load(simd), inverse_area, softness);
                batch.scatter(positions, 1, b);
                project(&mut c, &mut a, rest[2].load(simd), inverse_area, softness);
                batch.scatter(positions, 0, a);
                batch.scatter(positions, 2, c);
            }
        });
    }

    pub fn measure(
        &self,
        mesh: &ClothMesh,
        softness: Softness,
        positions: &[Vec4],
        threshold: f32,
    ) -> Strain {
        let (sum, over) = kernel!(simd => {
            let (mut sum, mut over) = (Floats::splat(simd, 0.0), 0);
            for ((batch, rest), inverse_area) in mesh.faces.batches.iter().zip(&self.0).zip(&mesh.inverse_face_areas) {
                let corners = [
                    batch.gather(simd, positions, 0),
                    batch.gather(simd, positions, 1),
                    batch.gather(simd, positions, 2),
                ];
                for side in 0..3 {
                    let (a, b, rest) = (corners[side], corners[(side + 1) % 3], rest[side].load(simd));
                    let (squared, weight) = ((b.xyz - a.xyz).length_squared(), a.w + b.w);
                    let own = rest * inverse_area.load(simd) * softness.stretch;
                    let strain = (squared - rest).max(0.0) * weight / (squared + rest).mul_add(weight + own, TINY);
                    sum += strain;
                    over += strain.simd_gt(threshold).to_bitmask().count_ones();
                }
            }
            (sum.reduce_sum(), over)
        });
        let sides = 3.0 * mesh.triangles.len() as f32;
        Strain {
            mean: sum / sides,
            over: over as f32 / sides,
        }
    }
}

/// One XPBD update (Macklin et al. 2016, eq. 18) with compliance L²/(kA). The strain 1 − L/l is
/// taken as (l² − L²)/(l² + L²): equal near rest and at L = 0, bounded, and free of square roots.
#[inline(always)]
fn project<S: Simd>(
    a: &mut Points<S>,
    b: &mut Points<S>,
    rest: Floats<S>,
    inverse_area: Floats<S>,
    softness: Softness,
) {
    let delta = b.xyz - a.xyz;
    let squared = delta.length_squared();
    let (shape, weight) = (rest * inverse_area, a.w + b.w);
    let taut = shape.mul_add(softness.stretch, weight);
    let slack = shape.mul_add(softness.compression, weight);
    let resistance = squared.simd_gt(rest).select(taut, slack);
    let pull = (squared - rest) * softness.share / (squared + rest).mul_add(resistance, TINY);
    a.xyz = a.xyz.add_scaled(delta, pull * a.w);
    b.xyz = b.xyz.add_scaled(delta, -pull * b.w);
}
