//! The faces and edges of a patch, looked up once for all the features that come near it.

use crate::{
    boxes::Columns,
    closest::{StoredTriangles, Triangles},
    patch::{EDGES, Patch, StoredSlots, TRIANGLES, Table},
    simd::*,
};

/// For each of the patch's groups. Spare lanes are the particle in the first slot.
pub(super) struct Elements {
    pub faces: [StoredTriangles; TRIANGLES.end - TRIANGLES.start],
    pub edges: [[Columns; 2]; EDGES.end - EDGES.start],
}

impl Elements {
    pub fn new(patch: &Patch, points: &StoredSlots) -> Self {
        kernel!(simd => {
            let points = Table::new([points.load(simd)]);
            let mut elements = Self { faces: Default::default(), edges: Default::default() };
            for (faces, codes) in elements.faces.iter_mut().zip(&patch.groups[TRIANGLES]) {
                *faces = Triangles::new(points.triangles(codes.load(simd))).store();
            }
            for (edges, codes) in elements.edges.iter_mut().zip(&patch.groups[EDGES]) {
                let [a, b, _] = points.triangles(codes.load(simd));
                *edges = [Columns::of(a), Columns::of(b)];
            }
            elements
        })
    }
}
