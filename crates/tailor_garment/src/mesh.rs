//! The mesh that the readers produce.

use std::collections::HashSet;

use glam::{Vec2, Vec3};
use tailor_solver::ClothMesh;

/// A mesh that is ready to render: a vertex is split wherever its UVs differ.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TriangleMesh {
    /// The vertices, in the file's units. Some may belong to no triangle.
    pub positions: Vec<Vec3>,
    /// One for each position, with the origin at the top left as in glTF and Bevy.
    pub uvs: Option<Vec<Vec2>>,
    /// Indices into `positions`, counter-clockwise seen from the front.
    pub triangles: Vec<[u32; 3]>,
}

impl TriangleMesh {
    /// The least and greatest corner of the box round the vertices that triangles use.
    ///
    /// Both are zero if there are no triangles.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.triangles
            .as_flattened()
            .iter()
            .map(|&vertex| self.positions[vertex as usize])
            .map(|position| (position, position))
            .reduce(|(min, max), (position, _)| (min.min(position), max.max(position)))
            .unwrap_or_default()
    }

    /// Turns over the triangles that face the other way from most of their piece, which two-sided
    /// lighting would otherwise show as dark patches.
    pub fn wind_alike(&mut self) {
        let Ok(welded) = ClothMesh::new(&self.positions, &self.triangles) else {
            return;
        };
        let turns =
            |&[a, b, c]: &[u32; 3]| [[a, b, c], [b, c, a], [c, a, b]].map(|turn| turn.map(Some));
        let wound: HashSet<_> = welded.triangles().iter().flat_map(turns).collect();
        for corners in &mut self.triangles {
            let [a, b, c] = corners.map(|vertex| welded.particle(vertex).ok());
            if wound.contains(&[a, c, b]) {
                corners.swap(1, 2);
            }
        }
    }

    /// Centres the [bounds](Self::bounds) on the origin and scales their longest side to `size`.
    ///
    /// A mesh with no extent is only centred.
    pub fn fit(&mut self, size: f32) {
        // The span of two finite `f32`s, or its reciprocal, can overflow an `f32`.
        let (min, max) = self.bounds();
        let (min, max) = (min.as_dvec3(), max.as_dvec3());
        let centre = min.midpoint(max);
        let longest = (max - min).max_element();
        let scale = if longest > 0.0 {
            f64::from(size) / longest
        } else {
            1.0
        };
        for position in &mut self.positions {
            *position = ((position.as_dvec3() - centre) * scale).as_vec3();
        }
    }
}
