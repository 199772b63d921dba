//! Isotropic remeshing (Botsch and Kobbelt 2004): split long edges, collapse short ones, flip to
//! better triangles, and spread the vertices over the original surface.

use glam::Vec3;
use parry3d::{partitioning::Bvh, query::PointQuery, shape::Segment};

use super::{Surface, area_normal, blend, corners, editable::EditableMesh, nearest::TriangleTree};
use crate::bvh::tree_of;

const ROUNDS: usize = 6;
/// The range of edges, as shares of the length asked for.
const SHORTEST: f32 = 0.75;
const LONGEST: f32 = 1.4;
/// Corners closer than this share of an edge are detail too fine to keep.
const CLOSEST_CORNERS: f32 = 0.3;
/// A border has a corner where the cosine of its turn is below this.
const CORNER: f32 = 0.8;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Role {
    Inner,
    Border,
    Corner,
}

pub(super) fn remesh(positions: &[Vec3], triangles: &[[u32; 3]], length: f32) -> Surface {
    let mut remesher = Remesher::new(positions, triangles, length);
    for _ in 0..ROUNDS {
        while remesher.collapse_short_edges() {
            remesher.flip_edges();
        }
        while remesher.split_long_edges() {}
        for _ in 0..2 {
            remesher.flip_edges();
            remesher.relax();
        }
    }
    remesher.flip_edges();
    remesher.mesh.into_surface()
}

struct Remesher<'a> {
    mesh: EditableMesh,
    roles: Vec<Role>,
    length: f32,
    original: TriangleTree<'a>,
    borders: Vec<[Vec3; 2]>,
    border_tree: Bvh,
}

impl<'a> Remesher<'a> {
    fn new(positions: &'a [Vec3], triangles: &'a [[u32; 3]], length: f32) -> Self {
        let mesh = EditableMesh::new(positions, triangles);
        let role = |vertex: u32| {
            let toward = |other| (mesh.position(other) - mesh.position(vertex)).normalize();
            match mesh.border_neighbours(vertex)[..] {
                [] => Role::Inner,
                [a, b] if -toward(a).dot(toward(b)) > CORNER => Role::Border,
                _ => Role::Corner,
            }
        };
        let borders = mesh.edges().into_iter().filter(|&e| mesh.is_border(e));
        let borders = Vec::from_iter(borders.map(|edge| edge.map(|v| mesh.position(v))));
        Self {
            roles: (0..positions.len() as u32).map(role).collect(),
            mesh,
            length,
            original: TriangleTree::new(positions, triangles),
            border_tree: tree_of(borders.iter().copied()),
            borders,
        }
    }

    /// The edges whose length `wanted` takes, shortest first.
    fn edges_where(&self, wanted: impl Fn(f32) -> bool) -> Vec<[u32; 2]> {
        let mut edges = self.mesh.edges();
        edges.retain(|&edge| wanted(self.mesh.length(edge)));
        edges.sort_by_cached_key(|&edge| self.mesh.length(edge).to_bits());
        edges
    }

    fn split_long_edges(&mut self) -> bool {
        let edges = self.edges_where(|length| length > LONGEST * self.length);
        let longest = edges.last().map_or(0.0, |&edge| self.mesh.length(edge));
        for &edge in edges.iter().rev() {
            // Shorter edges wait for the halves of longer ones, or slivers would multiply.
            if self.mesh.length(edge) < 0.6 * longest {
                break;
            }
            let inner = !self.mesh.is_border(edge);
            self.roles
                .push(if inner { Role::Inner } else { Role::Border });
            self.mesh.split(edge);
        }
        !edges.is_empty()
    }

    /// Returns whether enough changed for another pass to be worth its cost.
    fn collapse_short_edges(&mut self) -> bool {
        let edges = self.edges_where(|length| length < SHORTEST * self.length);
        // Each vertex merges once in a pass, so the mesh coarsens evenly.
        let mut merged = vec![false; self.roles.len()];
        let mut count = 0;
        for &[a, b] in &edges {
            let (a_role, b_role) = (self.roles[a as usize], self.roles[b as usize]);
            let edge = if a_role > b_role { [b, a] } else { [a, b] };
            if merged[a as usize] || merged[b as usize] {
                continue;
            }
            if let Some(place) = self.place_after_collapse(edge) {
                self.mesh.collapse(edge);
                self.mesh.positions[edge[1] as usize] = place;
                (merged[a as usize], merged[b as usize]) = (true, true);
                count += 1;
            }
        }
        count > edges.len() / 50 + self.roles.len() / 2000
    }

    fn place_after_collapse(&self, edge @ [gone, kept]: [u32; 2]) -> Option<Vec3> {
        let mesh = &self.mesh;
        let [gone_role, kept_role] = edge.map(|vertex| self.roles[vertex as usize]);
        let allowed = match gone_role {
            Role::Inner => true,
            Role::Border => mesh.is_border(edge),
            Role::Corner => {
                mesh.is_border(edge) && mesh.length(edge) < CLOSEST_CORNERS * self.length
            }
        };
        let place = if gone_role == kept_role && kept_role != Role::Corner {
            mesh.position(gone).midpoint(mesh.position(kept))
        } else {
            mesh.position(kept)
        };
        let stays_good = |triangle: [u32; 3]| {
            let [old, b, c] = corners(&mesh.positions, triangle);
            let fits = |end: Vec3| {
                end.distance(place) <= (LONGEST * self.length).max(1.05 * end.distance(old))
            };
            triangle.contains(&gone) && triangle.contains(&kept)
                || fits(b) && fits(c) && keeps_facing([old, b, c], place)
        };
        (allowed && mesh.fan(gone).chain(mesh.fan(kept)).all(stays_good) && mesh.can_collapse(edge))
            .then_some(place)
    }

    /// Flips the edges whose worse triangle gets better by it.
    fn flip_edges(&mut self) {
        let mesh = &mut self.mesh;
        for edge @ [a, b] in mesh.edges() {
            let Some(wings @ [left, right]) = mesh.wings(edge) else {
                continue;
            };
            let (old, new) = (
                [[a, b, left], [b, a, right]],
                [[a, right, left], [b, left, right]],
            );
            let worse = |pair: [[u32; 3]; 2]| {
                let [first, second] = pair.map(|t| quality(corners(&mesh.positions, t)));
                first.min(second)
            };
            let flatness = |pair: [[u32; 3]; 2]| {
                let [first, second] = pair.map(|t| mesh.normal(t).normalize_or_zero());
                first.dot(second)
            };
            // Few edges get past the first test, and the last is the slowest.
            if worse(new) > 1.01 * worse(old)
                && flatness(new) > flatness(old).min(0.3)
                && mesh.can_flip(edge, wings)
            {
                mesh.flip(edge, wings);
            }
        }
    }

    fn relax(&mut self) {
        for vertex in 0..self.roles.len() as u32 {
            let place = match self.roles[vertex as usize] {
                Role::Inner => self.relaxed_inside(vertex),
                Role::Border => self.relaxed_on_border(vertex),
                Role::Corner => None,
            };
            let mesh = &mut self.mesh;
            if let Some(place) = place
                && mesh
                    .fan(vertex)
                    .all(|t| keeps_facing(corners(&mesh.positions, t), place))
            {
                mesh.positions[vertex as usize] = place;
            }
        }
    }

    fn relaxed_inside(&self, vertex: u32) -> Option<Vec3> {
        let (mut moment, mut area, mut normal) = (Vec3::ZERO, 0.0, Vec3::ZERO);
        let here = self.mesh.position(vertex);
        for triangle in self.mesh.fan(vertex) {
            let shape = corners(&self.mesh.positions, triangle);
            let weighted = area_normal(shape);
            moment += (blend(shape, [0.0, 0.5, 0.5]) - here) * weighted.length();
            area += weighted.length();
            normal += weighted;
        }
        let normal = normal.try_normalize()?;
        let target = here + (moment / area).reject_from_normalized(normal);
        // The other side of a fold may be nearer, but it faces the other way.
        let faces_alike = |triangle, _| self.original.normal(triangle).dot(normal) > 0.0;
        Some(
            self.original
                .nearest(target, self.length, faces_alike)?
                .point,
        )
    }

    fn relaxed_on_border(&self, vertex: u32) -> Option<Vec3> {
        let [a, b] = self.mesh.border_neighbours(vertex)[..] else {
            return None;
        };
        let [a, b, here] = corners(&self.mesh.positions, [a, b, vertex]);
        let target =
            here + (a.midpoint(b) - here).project_onto_normalized((b - a).try_normalize()?);
        let (_, (_, projection)) =
            self.border_tree
                .project_point(target, self.length, |edge, _| {
                    let [start, end] = self.borders[edge as usize];
                    Some(Segment::new(start, end).project_local_point(target, true))
                })?;
        Some(projection.point)
    }
}

/// From 0 for a line to 1 for an equilateral triangle.
fn quality([a, b, c]: [Vec3; 3]) -> f32 {
    let squares = a.distance_squared(b) + b.distance_squared(c) + c.distance_squared(a);
    2.0 * 3f32.sqrt() * area_normal([a, b, c]).length() / squares
}

/// Whether a triangle neither turns over nor becomes a much worse sliver as its first corner moves.
fn keeps_facing(old @ [_, b, c]: [Vec3; 3], place: Vec3) -> bool {
    let new = [place, b, c];
    area_normal(old).dot(area_normal(new)) > 0.0 && quality(new) >= (0.6 * quality(old)).min(0.1)
}
