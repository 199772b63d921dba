//! Finds which pieces of a mesh are closed, and turns those outward.

use glam::Vec3;

use crate::{disjoint_sets::DisjointSets, mesh::topology::Topology};

/// A closed piece thinner than this share of its width is a sheet with two faces.
const THINNEST: f64 = 1e-5;

pub(super) struct Pieces {
    /// Of the welded triangles.
    pub topology: Topology,
    /// For each triangle.
    pub solid: Vec<bool>,
}

impl Pieces {
    /// Winds each piece of `triangles` one way. `copies` has the first vertex in each vertex's place.
    pub fn orient(triangles: &mut [[u32; 3]], positions: &[Vec3], copies: &[u32]) -> Self {
        let weld = |triangles: &[[u32; 3]]| {
            Vec::from_iter(
                triangles
                    .iter()
                    .map(|corners| corners.map(|v| copies[v as usize])),
            )
        };
        let welded = weld(triangles);
        let topology = Topology::new(&welded);
        let flips = topology.flips(&welded);
        let mut pieces = DisjointSets::default();
        pieces.reset(triangles.len());
        for [a, b] in topology.pairs() {
            pieces.join(a / 3, b / 3);
        }
        let piece = Vec::from_iter((0..triangles.len() as u32).map(|t| pieces.find(t) as usize));

        // A piece is closed if it runs along each edge as often one way as the other.
        let mut open = vec![false; triangles.len()];
        let mut runs = Vec::new();
        for (edge, ends) in topology.edges.iter().enumerate() {
            runs.clear();
            runs.extend(topology.sides(edge).iter().map(|&side| {
                let forward = welded.as_flattened()[side as usize] == ends[0];
                (
                    piece[side as usize / 3],
                    forward != flips[side as usize / 3],
                )
            }));
            runs.sort_unstable();
            for runs in runs.chunk_by(|a, b| a.0 == b.0) {
                open[runs[0].0] |= 2 * runs.iter().filter(|run| run.1).count() != runs.len();
            }
        }
        let mut sizes = vec![(0.0, 0.0); triangles.len()];
        for (triangle, corners) in welded.iter().enumerate() {
            let apex = positions[welded[piece[triangle]][0] as usize].as_dvec3();
            let [a, b, c] = corners.map(|v| positions[v as usize].as_dvec3() - apex);
            let (volume, area) = &mut sizes[piece[triangle]];
            *volume += a.cross(b).dot(c) / if flips[triangle] { -6.0 } else { 6.0 };
            *area += (b - a).cross(c - a).length() / 2.0;
        }

        let mut solid = Vec::with_capacity(triangles.len());
        let mut turned = false;
        for ((corners, piece), flip) in triangles.iter_mut().zip(piece).zip(flips) {
            let (volume, area) = sizes[piece];
            let is_solid = !open[piece] && volume.abs() > THINNEST * area * area.sqrt();
            if flip != (is_solid && volume < 0.0) {
                corners.swap(1, 2);
                turned = true;
            }
            solid.push(is_solid);
        }
        Self {
            topology: if turned {
                Topology::new(&weld(triangles))
            } else {
                topology
            },
            solid,
        }
    }
}
