//! A coarse simulation that drives a detailed render mesh.

mod binding;
mod editable;
mod layers;
pub(crate) mod nearest;
mod remesh;

use glam::Vec3;

use crate::{ClothMesh, MeshError, ValueError};
pub use binding::Binding;
pub use nearest::nearest_on_mesh;

/// Layers closer than this share of an edge are one sheet.
const LAYER_GAP: f32 = 0.5;

/// A welded triangle mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// The vertices. Each is in a triangle.
    pub positions: Vec<Vec3>,
    /// Indices into `positions`, wound alike.
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    /// A mesh to simulate in place of the given one, with even triangles of about `edge_length`.
    ///
    /// Borders, their corners and holes are kept. A thick shell or a lined cloth becomes its
    /// largest layer, if the layers are less than half an edge apart over most of their area.
    ///
    /// # Errors
    ///
    /// If the mesh cannot be cloth, `edge_length` is not from 1 µm to 1,000 km, or the result would
    /// be past [`ClothMesh::LIMIT`].
    pub fn remeshed(
        positions: &[Vec3],
        triangles: &[[u32; 3]],
        edge_length: f32,
    ) -> Result<Self, MeshError> {
        ValueError::check("the edge length", edge_length, 1e-6..=1e6)?;
        let welded = ClothMesh::welded(positions, triangles)?;
        let by_area = welded.area() / (0.25 * 3f32.sqrt() * edge_length * edge_length);
        let by_length = welded.lengths.iter().sum::<f32>() / edge_length;
        let expected = by_area.max(by_length) as usize;
        if expected > ClothMesh::LIMIT {
            return Err(MeshError::TooLarge(expected));
        }
        // A gap near the size of the mesh would take a tube or a cushion for two layers.
        let gap = (LAYER_GAP * edge_length).min(0.05 * welded.area().sqrt());
        let sheet = layers::single_layer(&welded, gap);
        Ok(remesh::remesh(&welded.rest, &sheet, edge_length))
    }

    /// A smooth unit normal for each vertex.
    pub fn normals(&self) -> Vec<Vec3> {
        vertex_normals(&self.positions, &self.triangles)
    }
}

pub(crate) fn corners(positions: &[Vec3], [a, b, c]: [u32; 3]) -> [Vec3; 3] {
    [
        positions[a as usize],
        positions[b as usize],
        positions[c as usize],
    ]
}

/// A triangle's normal, as long as twice its area.
pub(crate) fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

pub(crate) fn blend([a, b, c]: [Vec3; 3], weights: [f32; 3]) -> Vec3 {
    a * weights[0] + b * weights[1] + c * weights[2]
}

/// Area-weighted unit normals, as [`Cloth::normals`](crate::Cloth::normals) gives them.
pub(crate) fn vertex_normals(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for &triangle in triangles {
        let normal = area_normal(corners(positions, triangle));
        triangle.iter().for_each(|&v| sums[v as usize] += normal);
    }
    sums.into_iter().map(Vec3::normalize_or_zero).collect()
}
