//! The tailor's hands: everything that holds cloth in place while it is draped.

use glam::{DVec3, Vec3};
use tailor_solver::{Cloth, Leash};

use super::guide::Guide;
use crate::HeldVertex;

/// Lets a vertex move freely, but not behind a plane.
#[derive(Clone, Copy, Debug)]
struct Stop {
    vertex: u32,
    normal: Vec3,
    level: f32,
}

/// Each vertex is held by the first thing that takes hold of it.
#[derive(Debug)]
pub struct Hands {
    leashes: Vec<Leash>,
    stops: Vec<Stop>,
    guides: Vec<Guide>,
    /// For each vertex. A free one has no finite target.
    targets: Vec<Vec3>,
    normals: Vec<Vec3>,
}

impl Hands {
    pub fn new(vertex_count: usize) -> Self {
        Self {
            leashes: Vec::new(),
            stops: Vec::new(),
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

    pub fn pin(&mut self, HeldVertex { vertex, slack, .. }: HeldVertex, target: Vec3) {
        self.targets[vertex as usize] = target;
        self.leashes.push(Leash {
            vertex,
            reach: slack,
            backstop: f32::INFINITY,
        });
    }

    /// Keeps the vertex's place along `normal` from falling below `level`.
    pub fn stop(&mut self, vertex: u32, normal: Vec3, level: f32) {
        if self.is_free(vertex) {
            self.add_backstop(vertex, normal);
            self.stops.push(Stop {
                vertex,
                normal,
                level,
            });
        }
    }

    pub fn guide(&mut self, guide: Guide) {
        if guide.ends.iter().all(|&end| self.is_free(end)) {
            guide
                .ends
                .into_iter()
                .for_each(|end| self.add_backstop(end, guide.outwards));
            self.guides.push(guide);
        }
    }

    fn add_backstop(&mut self, vertex: u32, normal: Vec3) {
        (self.targets[vertex as usize], self.normals[vertex as usize]) = (Vec3::ZERO, normal);
        self.leashes.push(Leash {
            vertex,
            reach: f32::INFINITY,
            backstop: 0.0,
        });
    }

    /// A backstop is a ball, so it has to follow its vertex to act as a plane.
    pub fn follow(&mut self, positions: &[Vec3]) {
        for &Stop {
            vertex,
            normal,
            level,
        } in &self.stops
        {
            let at = positions[vertex as usize];
            self.targets[vertex as usize] = at + normal * (level - at.dot(normal));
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
