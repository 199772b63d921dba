//! Pieces that are modelled in 3D.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A modelled piece. Vertices are never welded by position, so a cut stays open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MeshPiece {
    /// The rest shape.
    pub positions: Vec<Vec3>,
    /// Indices into `positions`.
    pub triangles: Vec<[u32; 3]>,
    /// One for each position, or none.
    #[serde(default)]
    pub uvs: Vec<Vec2>,
    /// Vertices that are one point of cloth, as along a UV seam.
    #[serde(default)]
    pub welds: Vec<[u32; 2]>,
    /// Lines of vertices along its border, which seams refer to as they do to a panel's edges.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edges: Vec<Vec<u32>>,
    /// How many metres one unit of its file was taken to be, if it came from one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<f32>,
}

impl MeshPiece {
    /// The vertices of an edge, each with its distance along it.
    pub(crate) fn distances(&self, edge: usize) -> impl Iterator<Item = (f32, u32)> {
        let vertices = self.edges.get(edge).into_iter().flatten();
        vertices.scan((0.0, None), |(distance, last), &vertex| {
            let here = *self.positions.get(vertex as usize)?;
            *distance += last.replace(here).unwrap_or(here).distance(here);
            Some((*distance, vertex))
        })
    }
}

impl From<crate::TriangleMesh> for MeshPiece {
    /// Welds the vertices that are in exactly one place.
    fn from(mesh: crate::TriangleMesh) -> Self {
        let copies = mesh.first_copies().into_iter().zip(0..);
        Self {
            welds: copies
                .filter(|(first, vertex)| first != vertex)
                .map(<[u32; 2]>::from)
                .collect(),
            positions: mesh.positions,
            triangles: mesh.triangles,
            uvs: mesh.uvs.unwrap_or_default(),
            ..Self::default()
        }
    }
}
