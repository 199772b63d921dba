//! What is left for new patches to take.

use super::{EDGES, Patch, TRIANGLES, VERTICES};
use crate::{ClothMesh, mesh::Cut};

pub(super) struct Uncovered {
    /// Sorted.
    pub triangles: Vec<u32>,
    pub edge_is_taken: Vec<bool>,
    pub vertex_is_taken: Vec<bool>,
}

impl Uncovered {
    pub fn all(mesh: &ClothMesh) -> Self {
        Self {
            triangles: (0..mesh.triangles.len() as u32).collect(),
            edge_is_taken: vec![false; mesh.edges().len()],
            vertex_is_taken: vec![false; mesh.rest.len()],
        }
    }

    /// Breaks up the patches that a cut has touched, and returns the others as well.
    pub fn after<'a>(mesh: &ClothMesh, cut: &Cut<'a>) -> (Self, Vec<&'a Patch>) {
        let before = cut.before;
        let is_touched = |particle: u32| cut.is_touched[particle as usize];
        let (broken, kept): (Vec<&Patch>, _) = (before.patches().iter().map(|patch| &**patch))
            .partition(|patch| patch.particles().any(is_touched));
        let (mut triangles, mut edge_is_taken) = (Vec::new(), vec![true; mesh.edges().len()]);
        let mut vertex_is_taken = vec![true; before.rest.len()];
        vertex_is_taken.resize(mesh.rest.len(), false);
        for patch in broken {
            let find = |corners| before.topology.find_triangle(&before.triangles, corners);
            triangles.extend(patch.features(TRIANGLES).filter_map(find));
            let find = |[a, b]: [u32; 2]| before.topology.find_edge(a, b);
            let edges = patch.features(EDGES).filter_map(find);
            for &side in edges.flat_map(|edge| before.topology.sides(edge)) {
                edge_is_taken[mesh.topology.edge(side)] = false;
            }
            for [particle] in patch.features(VERTICES) {
                vertex_is_taken[particle as usize] = false;
            }
        }
        triangles.sort_unstable();
        let uncovered = Self {
            triangles,
            edge_is_taken,
            vertex_is_taken,
        };
        (uncovered, kept)
    }
}
