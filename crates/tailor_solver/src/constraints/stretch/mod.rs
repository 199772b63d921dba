//! Keeps triangles in shape: by distance constraints on their edges, or by their weave where the
//! mesh has a grain.
//!
//! Edges are solved a triangle at a time, since loading a particle costs more than moving it. Without
//! a grain, half of the triangles are enough to reach every edge.

mod softness;
mod strained;
mod sweep;

use glam::Vec4;
pub(crate) use softness::Softness;
use strained::Strained;
use sweep::{Faces, Sides};

use crate::{ClothMesh, batches::Batches, simd::*};

/// Stretch that the fabric does not account for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strain {
    pub mean: f32,
    /// The share of edges that are over the threshold asked for.
    pub over: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Stretch {
    /// For each of [`batches`].
    sides: Vec<Sides>,
    by_edges: Vec<u16>,
    strained: Strained,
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
        self.strained.clear();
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
        let (positions, run) = (each_mut(positions), &batches(mesh).runs[part]);
        let faces = faces(mesh, &self.sides, &self.by_edges).run(run.batches.clone());
        faces.solve_pairs(*softness, positions);
        self.strained.solve(part, softness, positions);
    }

    /// Measures the strain that a step has left. If it `may_limit` that, the next step sweeps once
    /// more over the triangles that are nearest the `threshold`, or past it.
    pub fn measure(
        &mut self,
        mesh: &ClothMesh,
        softness: &Softness,
        positions: &[Vec4],
        (threshold, may_limit): (f32, bool),
    ) -> Strain {
        let (batches, faces) = (batches(mesh), faces(mesh, &self.sides, &self.by_edges));
        let (high, marks) = self.strained.marks(threshold, faces.batches.len());
        let (sum, over) = kernel!(simd => {
            let (mut sum, mut over) = (Floats::splat(simd, 0.0), 0);
            for (index, first) in batches.indices() {
                let strains @ [a, b, c] = faces.strains(simd, index, softness, &positions[first..]);
                marks[index] = Bits::of(a.max(b).max(c).simd_gt(high)).0 as u16;
                for strain in strains {
                    sum += strain.max(0.0);
                    over += strain.simd_gt(threshold).to_bitmask().count_ones();
                }
            }
            (sum.reduce_sum(), over)
        });
        match may_limit {
            true => self.strained.update(faces, &batches.runs),
            false => self.strained.forget(),
        }
        let sides = 3.0 * batches.len() as f32;
        Strain {
            mean: sum / sides,
            over: over as f32 / sides,
        }
    }

    /// The corners of the triangles that the last step left in need of the second sweep.
    pub fn strained_particles<'a>(
        &'a self,
        mesh: &'a ClothMesh,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let batches = batches(mesh);
        batches.indices().flat_map(move |(index, first)| {
            let batch = &batches.batches[index];
            let corners =
                move |lane| [0, 1, 2].map(|corner| first + batch.particle(corner, lane) as usize);
            self.strained.marked(index).flat_map(corners)
        })
    }
}

fn faces<'a>(mesh: &'a ClothMesh, sides: &'a [Sides], by_edges: &'a [u16]) -> Faces<'a> {
    Faces {
        batches: &batches(mesh).batches,
        sides,
        by_edges,
        threads: mesh.weave.as_ref().map_or(&[], |weave| &weave.threads),
    }
}
