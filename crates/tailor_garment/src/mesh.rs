//! The mesh that the readers produce.

use glam::{Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use tailor_solver::{Bounds, ClothMesh};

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
        if self.triangles.is_empty() {
            return (Vec3::ZERO, Vec3::ZERO);
        }
        let corners = self.triangles.as_flattened().iter();
        let Bounds { min, max } = Bounds::of(corners.map(|&it| self.positions[it as usize]));
        (min, max)
    }

    /// Turns over the triangles that face the other way from most of their piece, which two-sided
    /// lighting would otherwise show as dark patches.
    pub fn wind_alike(&mut self) {
        let Ok(welded) = ClothMesh::new(&self.positions, &self.triangles) else {
            return;
        };
        let turns =
            |&[a, b, c]: &[u32; 3]| [[a, b, c], [b, c, a], [c, a, b]].map(|turn| turn.map(Some));
        let wound: FxHashSet<_> = welded.triangles().iter().flat_map(turns).collect();
        for corners in &mut self.triangles {
            let [a, b, c] = corners.map(|vertex| welded.particle(vertex).ok());
            if wound.contains(&[a, c, b]) {
                corners.swap(1, 2);
            }
        }
    }

    /// A smooth unit normal for each vertex, the same for all that are in one place.
    pub fn normals(&self) -> Vec<Vec3> {
        let first_copies = self.first_copies();
        let mut sums = vec![Vec3::ZERO; self.positions.len()];
        for corners in &self.triangles {
            let [a, b, c] = corners.map(|vertex| self.positions[vertex as usize]);
            for &vertex in corners {
                sums[first_copies[vertex as usize] as usize] += (b - a).cross(c - a);
            }
        }
        let normal = |&first: &u32| sums[first as usize].normalize_or(Vec3::Z);
        first_copies.iter().map(normal).collect()
    }

    /// For each vertex, the lowest one that is in exactly its place.
    pub(crate) fn first_copies(&self) -> Vec<u32> {
        let mut firsts = FxHashMap::default();
        let vertices = self.positions.iter().zip(0..);
        // Adding zero turns −0 into +0.
        let key = |position: Vec3| (position + 0.0).to_array().map(f32::to_bits);
        vertices
            .map(|(&position, vertex)| *firsts.entry(key(position)).or_insert(vertex))
            .collect()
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
