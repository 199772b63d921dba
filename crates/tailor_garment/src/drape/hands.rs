//! The tailor's hands: everything that holds cloth in place while it is draped.

use glam::{DVec3, Vec3};
use tailor_solver::{Cloth, Leash};

use super::guide::Guide;

/// How far a vertex on a rail can move in a frame, in metres.
const RAIL_SLACK: f32 = 0.008;
/// A vertex at the side of its pen lies at the end of a leash of this length.
const BOWL: f32 = 0.05;

/// Each vertex is held by the first thing that takes hold of it.
#[derive(Debug)]
pub struct Hands {
    leashes: Vec<Leash>,
    /// With the least and the greatest corner of the box that each is kept in.
    penned: Vec<(u32, [Vec3; 2])>,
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
            penned: Vec::new(),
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

    pub fn pen(&mut self, vertex: u32, corners: [Vec3; 2]) {
        if self.is_free(vertex) {
            self.pin(vertex, Vec3::ZERO, BOWL);
            self.penned.push((vertex, corners));
        }
    }

    pub fn keep_between(&mut self, vertex: u32, [floor, ceiling]: [f32; 2]) {
        self.pen(vertex, [Vec3::MIN.with_y(floor), Vec3::MAX.with_y(ceiling)]);
    }

    /// Lowers the floor of every pen.
    pub fn give_way(&mut self, distance: f32) {
        self.penned.iter_mut().for_each(|it| it.1[0].y -= distance);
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
        for &(vertex, [low, high]) in &self.penned {
            let at = positions[vertex as usize];
            let is_low = at.cmplt(low.midpoint(high));
            self.targets[vertex as usize] =
                Vec3::select(is_low, at.max(low + BOWL), at.min(high - BOWL));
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
