//! Measures the cloth in its present shape.

use parry3d::query::PointQuery;

use super::Workbench;
use crate::meshing::sides;

/// An edge, as seen from one of its ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VertexEdge {
    /// The other end.
    pub to: u32,
    /// Its length now, in metres.
    pub length: f32,
    /// Its length at rest, after gathers, elastic and shrinking.
    pub rest_length: f32,
}

impl Workbench {
    /// The edges at a vertex, across seams too.
    pub fn edges_at(&self, vertex: u32) -> Vec<VertexEdge> {
        let Some(&own) = self.mesh.sewn.get(vertex as usize) else {
            return Vec::new();
        };
        let sewn = |vertex: u32| self.mesh.sewn[vertex as usize];
        let has_it = |&triangle: &usize| self.mesh.triangles[triangle].map(sewn).contains(&own);
        let mut edges = Vec::new();
        for (ends, edge) in (0..self.mesh.triangles.len())
            .filter(has_it)
            .flat_map(|it| self.sides(it))
        {
            let others = [[ends[0], ends[1]], [ends[1], ends[0]]]
                .into_iter()
                .filter(|it| sewn(it[0]) == own);
            edges.extend(others.map(|[_, to]| VertexEdge { to, ..edge }));
        }
        edges.sort_by_key(|edge| sewn(edge.to));
        edges.dedup_by_key(|edge| sewn(edge.to));
        edges
    }

    /// For each vertex, how much longer its most stretched edge is than at rest, as a fraction.
    pub fn strains(&self) -> Vec<f32> {
        let mut strains = vec![0.0f32; self.positions().len()];
        for (ends, edge) in (0..self.mesh.triangles.len()).flat_map(|it| self.sides(it)) {
            // Slivers would show a hair's breadth as a strain.
            let strain = (edge.length - edge.rest_length) / edge.rest_length.max(0.003);
            ends.iter()
                .for_each(|&end| strains[end as usize] = strains[end as usize].max(strain));
        }
        strains
    }

    /// For each vertex, how far it is from the body in metres, up to `reach`.
    pub fn gaps(&self, reach: f32) -> Vec<f32> {
        let gap = |&point| {
            let nearest = self
                .model
                .as_ref()?
                .body
                .surface()
                .project_local_point_with_max_dist(point, false, reach)?;
            Some(nearest.point.distance(point))
        };
        self.positions()
            .iter()
            .map(|point| gap(point).unwrap_or(reach))
            .collect()
    }

    fn sides(&self, triangle: usize) -> [([u32; 2], VertexEdge); 3] {
        let (corners, rest) = (self.mesh.triangles[triangle], self.mesh.rest[triangle]);
        sides([0, 1, 2]).map(|side| {
            let ends = side.map(|corner| corners[corner as usize]);
            let [a, b] = ends.map(|end| self.positions()[end as usize]);
            let rest_length = rest[side[0] as usize].distance(rest[side[1] as usize]);
            (
                ends,
                VertexEdge {
                    to: ends[1],
                    length: a.distance(b),
                    rest_length,
                },
            )
        })
    }
}
