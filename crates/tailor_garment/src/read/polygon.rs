//! Cuts faces into triangles.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3, Vec3};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation, mitigate_underflow};

/// Appends triangles that cover `face`, which has three corners or more, and wind as it does.
///
/// A face that crosses itself or has no area has no right answer, and becomes a fan.
pub fn triangulate(face: &[u32], positions: &[Vec3], triangles: &mut Vec<[u32; 3]>) {
    if let [a, b, c] = *face {
        triangles.push([a, b, c]);
        return;
    }
    let pieces = flatten(face, positions)
        .and_then(|outline| unfolded_fan(&outline).or_else(|| delaunay(&outline)))
        .unwrap_or_else(|| fan(0, face.len()));
    triangles.extend(pieces.iter().map(|piece| piece.map(|corner| face[corner])));
}

/// The face in its own plane, counter-clockwise. `None` if it has no area.
fn flatten(face: &[u32], positions: &[Vec3]) -> Option<Vec<DVec2>> {
    let origin = positions[face[0] as usize].as_dvec3();
    let corner = |vertex: u32| positions[vertex as usize].as_dvec3() - origin;
    let area: DVec3 = face
        .windows(2)
        .map(|edge| corner(edge[0]).cross(corner(edge[1])))
        .sum();
    let normal = area.try_normalize()?;

    // Dropping an axis, unlike rotating, keeps collinear corners exactly collinear.
    let axis = normal.abs().max_position();
    let project = |point: DVec3| {
        DVec2::new(
            point[(axis + 1) % 3] * normal[axis].signum(),
            point[(axis + 2) % 3],
        )
    };
    Some(face.iter().map(|&vertex| project(corner(vertex))).collect())
}

fn fan(hub: usize, corners: usize) -> Vec<[usize; 3]> {
    (1..corners - 1)
        .map(|i| [hub, (hub + i) % corners, (hub + i + 1) % corners])
        .collect()
}

/// A fan in which every triangle faces forward. Two hubs suffice for convex faces and any quad.
fn unfolded_fan(outline: &[DVec2]) -> Option<Vec<[usize; 3]>> {
    let faces_forward =
        |&[a, b, c]: &[usize; 3]| (outline[b] - outline[a]).perp_dot(outline[c] - outline[a]) > 0.0;
    (0..2)
        .map(|hub| fan(hub, outline.len()))
        .find(|pieces| pieces.iter().all(faces_forward))
}

/// The constrained Delaunay triangles inside the outline. `None` if it crosses itself.
fn delaunay(outline: &[DVec2]) -> Option<Vec<[usize; 3]>> {
    let mut plane = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut handles = Vec::new();
    // Corners in the same place share a vertex of the triangulation.
    let mut corner_of_vertex = Vec::new();
    for (corner, point) in outline.iter().enumerate() {
        handles.push(
            plane
                .insert(mitigate_underflow(Point2::new(point.x, point.y)))
                .ok()?,
        );
        corner_of_vertex.resize(plane.num_vertices(), corner);
    }

    let mut frontier = Vec::new();
    for (&from, &to) in handles.iter().zip(handles.iter().cycle().skip(1)) {
        if from != to {
            let edges = plane.try_add_constraint(from, to);
            if edges.is_empty() {
                return None;
            }
            frontier.extend(edges);
        }
    }

    // The inside lies to the left of the outline: flood it from there.
    let mut inside = BTreeSet::new();
    while let Some(edge) = frontier.pop() {
        let triangle = plane.directed_edge(edge).face().as_inner()?;
        if inside.insert(triangle.fix()) {
            let open = triangle
                .adjacent_edges()
                .into_iter()
                .filter(|edge| !edge.is_constraint_edge());
            frontier.extend(open.map(|edge| edge.rev().fix()));
        }
    }
    let corners = |triangle| {
        plane
            .face(triangle)
            .vertices()
            .map(|vertex| corner_of_vertex[vertex.index()])
    };
    Some(inside.into_iter().map(corners).collect())
}
