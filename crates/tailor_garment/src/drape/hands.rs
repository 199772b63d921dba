//! The tailor's hands: everything that holds cloth in place while it is draped.

use glam::{DVec3, Vec3};
use tailor_solver::{Cloth, Leash};

use super::guide::Guide;

/// How far a vertex on a rail can move in a frame, in metres.
const RAIL_SLACK: f32 = 0.008;
/// A vertex that must keep its height lies at the bottom of a leash of this length.
const BOWL: f32 = 0.05;

/// Each vertex is held by the first thing that takes hold of it.
#[derive(Debug)]
pub struct Hands {
    leashes: Vec<Leash>,
    /// With the least height of each.
    floored: Vec<(u32, f32)>,
    railed: Vec<u32>,
    guides: Vec<Guide>,
    /// For each vertex. A free one has no finite target.
    targets: Vec<Vec3>,
    normals: Vec<Vec3>,
}

impl Hands {
    pub fn new(vertex_count: usize) -> Self {
        Self {
            leashes: Vec::new(),
            floored: Vec::new(),
            railed: Vec::new(),
            guides: Vec::new(),
            targets: vec![Vec3::NAN; vertex_count],
            normals: vec![Vec3::NAN; vertex_count],
        }
    }

    pub fn leashes(&self) -> &[Leash] {
        &self.leashes
    }

    fn is_free(&self, vertex: u32) -> bool {
        self.targets[vertex as usize].is_nan()
    }

    pub fn pin(&mut self, vertex: u32, target: Vec3, reach: f32) {
        if self.is_free(vertex) {
            self.targets[vertex as usize] = target;
            self.leashes.push(Leash {
                vertex,
                reach,
                backstop: f32::INFINITY,
            });
        }
    }

    /// Lets a vertex move only up and down.
    pub fn rail(&mut self, vertex: u32, through: Vec3) {
        if self.is_free(vertex) {
            self.pin(vertex, through, RAIL_SLACK);
            self.railed.push(vertex);
        }
    }

    pub fn keep_above(&mut self, vertex: u32, height: f32) {
        if self.is_free(vertex) {
            self.pin(vertex, Vec3::ZERO, BOWL);
            self.floored.push((vertex, height));
        }
    }

    pub fn guide(&mut self, guide: Guide) {
        if guide.ends.iter().all(|&end| self.is_free(end)) {
            for end in guide.ends {
                (self.targets[end as usize], self.normals[end as usize]) =
                    (Vec3::ZERO, guide.outwards);
                self.leashes.push(Leash {
                    vertex: end,
                    reach: f32::INFINITY,
                    backstop: 0.0,
                });
            }
            self.guides.push(guide);
        }
    }

    /// Leashes and backstops are balls, which act as lines and planes by following their vertices.
    pub fn follow(&mut self, positions: &[Vec3]) {
        for &(vertex, height) in &self.floored {
            let at = positions[vertex as usize];
            self.targets[vertex as usize] = at.with_y(at.y.max(height + BOWL));
        }
        for vertex in self.railed.iter().map(|&vertex| vertex as usize) {
            self.targets[vertex].y = positions[vertex].y;
        }
        for guide in &self.guides {
            let limit = guide.outwards * guide.limit(positions);
            for end in guide.ends.map(|end| end as usize) {
                self.targets[end] = positions[end] + limit;
            }
        }
    }

    pub fn apply(&self, cloth: &mut Cloth) {
        cloth.move_leashes(DVec3::ZERO, &self.targets, &self.normals);
    }
}
