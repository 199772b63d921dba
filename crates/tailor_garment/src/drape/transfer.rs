//! Carries a draped shape from one mesh of a garment to another.

use glam::{Mat2, Vec2, Vec3};
use tailor_solver::nearest_on_mesh;

use crate::GarmentMesh;

impl GarmentMesh {
    /// Puts each vertex where its flat coordinates are in `source`, and closes the seams. Returns
    /// whether every part had a counterpart there.
    pub(super) fn take_shape(&mut self, source: &Self) -> bool {
        let in_plane = |mesh: &Self| Vec::from_iter(mesh.flat.iter().map(|at| at.extend(0.0)));
        let (from, to) = (in_plane(source), in_plane(self));
        let mut positions = Vec::new();
        for (part, other) in self.parts.iter().zip(&source.parts) {
            if part.grain.is_none() || other.grain.is_none() {
                let same_size = part.vertices.len() == other.vertices.len();
                positions.extend(
                    source.positions[other.vertices.clone()]
                        .iter()
                        .filter(|_| same_size),
                );
                continue;
            }
            let (triangles, queries) = (other.triangles.clone(), &to[part.vertices.clone()]);
            let found = nearest_on_mesh(&from, &source.triangles[triangles], queries);
            positions.extend(found.into_iter().zip(queries).map(|((corners, _), query)| {
                // Not the weights found, which would flatten what lies outside a coarser outline.
                let [a, b, c] = corners.map(|corner| source.flat[corner as usize]);
                let weights: Vec2 =
                    Mat2::from_cols(b - a, c - a).inverse() * (query.truncate() - a);
                let [a, b, c] = source.corners(corners);
                a + (b - a) * weights.x + (c - a) * weights.y
            }));
        }
        let is_complete = positions.len() == self.positions.len();
        if is_complete {
            self.positions = positions;
            self.close_seams();
        }
        is_complete
    }

    pub(super) fn close_seams(&mut self) {
        let mut sums = vec![(Vec3::ZERO, 0.0); self.sewn.len()];
        for (&position, &first) in self.positions.iter().zip(&self.sewn) {
            sums[first as usize].0 += position;
            sums[first as usize].1 += 1.0;
        }
        for (position, &first) in self.positions.iter_mut().zip(&self.sewn) {
            *position = sums[first as usize].0 / sums[first as usize].1;
        }
    }
}
