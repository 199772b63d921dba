//! The separate pieces of a character's mesh: limbs, gloves, weapons and the like.

use std::collections::BTreeMap;

use glam::Vec3;
use parry3d::{
    query::{Ray, RayCast},
    shape::Triangle,
};
use tailor_solver::lowest_joined;

use crate::{Bounds, TriangleMesh, meshing::sides};

/// Feet are below this share of the height, and hands above it.
const KNEES: f32 = 0.25;

/// A welded mesh, as seen from one side of the body.
pub struct Pieces<'a> {
    pub mesh: &'a TriangleMesh,
    /// The sign of X on that side.
    pub side: f32,
    pub height: f32,
    /// Between the legs, at the height of the knees.
    middle: Vec3,
    /// For each vertex, the lowest of its piece.
    firsts: Vec<u32>,
    /// For each of those, how far out the piece begins.
    starts: Vec<f32>,
}

impl<'a> Pieces<'a> {
    pub fn new(mesh: &'a TriangleMesh, side: f32) -> Self {
        let (low, high) = mesh.bounds();
        let (height, corners) = (high.y - low.y, mesh.triangles.as_flattened());
        let knees = low.y + KNEES * height;
        let points = corners.iter().map(|&it| mesh.positions[it as usize]);
        let feet = Bounds::of(points.filter(|at| at.y <= low.y + 0.2 * KNEES * height));
        let middle = feet.center().with_y(knees);
        let edges = mesh.triangles.iter().copied().flat_map(sides);
        let firsts = lowest_joined(mesh.positions.len(), edges);
        let mut starts = vec![f32::MAX; firsts.len()];
        for (at, &first) in mesh.positions.iter().zip(&firsts) {
            starts[first as usize] = starts[first as usize].min(side * (at.x - middle.x));
        }
        Self {
            mesh,
            side,
            height,
            middle,
            firsts,
            starts,
        }
    }

    /// How far a point is to this side of the body's middle.
    pub fn out(&self, point: Vec3) -> f32 {
        self.side * (point.x - self.middle.x)
    }

    fn start(&self, vertex: u32) -> f32 {
        self.starts[self.firsts[vertex as usize] as usize]
    }

    /// The outermost vertex above the knees of each piece that is on this side, outermost first.
    pub fn tips(&self) -> Vec<u32> {
        let at = |vertex: u32| self.mesh.positions[vertex as usize];
        let mut tips = BTreeMap::new();
        for &vertex in self.mesh.triangles.as_flattened() {
            if at(vertex).y > self.middle.y && self.out(at(vertex)) > 0.0 {
                let tip = tips.entry(self.firsts[vertex as usize]).or_insert(vertex);
                if self.out(at(vertex)) >= self.out(at(*tip)) {
                    *tip = vertex;
                }
            }
        }
        let mut tips = Vec::from_iter(tips.into_values());
        tips.sort_by(|&a, &b| self.out(at(b)).total_cmp(&self.out(at(a))));
        tips
    }

    /// The triangles of the pieces that reach across the middle, but for the one that has `vertex`.
    pub fn trunk_without(&self, vertex: u32) -> Vec<Triangle> {
        let is_trunk = |corners: &&[u32; 3]| {
            self.start(corners[0]) < 0.0
                && self.firsts[corners[0] as usize] != self.firsts[vertex as usize]
        };
        let triangles = self.mesh.triangles.iter().filter(is_trunk);
        (triangles.map(|it| it.map(|corner| self.mesh.positions[corner as usize]).into())).collect()
    }

    /// For each vertex, whether all of its piece is further out than `point`.
    pub fn beyond(&self, point: Vec3) -> impl Iterator<Item = bool> {
        (0..self.firsts.len() as u32).map(move |vertex| self.start(vertex) > self.out(point))
    }
}

/// Whether there are triangles both before and behind a point.
pub fn encloses(triangles: &[Triangle], point: Vec3) -> bool {
    [Vec3::Z, Vec3::NEG_Z].into_iter().all(|direction| {
        let ray = Ray::new(point, direction);
        (triangles.iter()).any(|triangle| triangle.intersects_local_ray(&ray, f32::MAX))
    })
}
