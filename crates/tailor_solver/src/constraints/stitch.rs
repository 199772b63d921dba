//! Stitches: they pull two particles together at a limited speed, then hold them exactly.

use glam::{Vec3A, Vec4};
use rustc_hash::FxHashMap;

use super::{
    bending::Hinges,
    hinge::{Flap, Hinge, Star},
};
use crate::{
    ClothId, disjoint_sets::DisjointSets, island::Member, mesh::topology::apex, parts::Parts,
    simd::LANES,
};

/// The fastest that a stitch closes, in m/s.
const TOP_SPEED: f32 = 0.8;
/// How quickly it gets to that speed and slows again, in m/s².
const ACCELERATION: f32 = 2.5;

/// Ends that start this near, in metres, are closed at once.
const TOUCHING: f64 = 1e-4;

/// A vertex of one cloth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StitchEnd {
    /// The cloth.
    pub cloth: ClothId,
    /// The vertex in its mesh.
    pub vertex: u32,
}

/// Two vertices to be sewn together, in either order.
pub type Stitch = [StitchEnd; 2];

/// A stitch between two particles, and how far it has closed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thread {
    /// Cloth and particle, in sorted order.
    pub ends: [(ClothId, u32); 2],
    /// The furthest that the ends may be apart. Zero once closed.
    length: f32,
    speed: f32,
    /// The ends among the island's particles.
    pub particles: [u32; 2],
}

impl Thread {
    pub fn new(ends: [(ClothId, u32); 2]) -> Self {
        Self {
            ends,
            length: f32::INFINITY,
            speed: 0.0,
            particles: [0; 2],
        }
    }

    fn is_closed(&self) -> bool {
        self.length == 0.0
    }
}

/// The stitches of one island.
#[derive(Debug, Default)]
pub(crate) struct Seams {
    /// Those still closing come first.
    pub threads: Vec<Thread>,
    closing: usize,
    /// Particles that closed stitches hold together, each after the lowest of its knot, in order.
    knots: Vec<[u32; 2]>,
    /// Across closed seams, with the fabric's rigidity in their stiffness.
    pub hinges: Hinges,
}

impl Seams {
    /// Loosens the stitches on a cloth whose particles have been put elsewhere.
    pub fn reopen(&mut self, cloth: ClothId) {
        for thread in self
            .threads
            .iter_mut()
            .filter(|thread| thread.ends.iter().any(|end| end.0 == cloth))
        {
            *thread = Thread::new(thread.ends);
        }
    }

    /// Whether a stitch has closed since the last [`rebuild`](Self::rebuild).
    pub fn is_stale(&self) -> bool {
        self.threads[..self.closing].iter().any(Thread::is_closed)
    }

    /// `members` are the island's cloths, sorted by id.
    pub fn rebuild(&mut self, members: &[Member]) {
        let member = |cloth| &members[members.partition_point(|member| member.id < cloth)];
        for thread in &mut self.threads {
            thread.particles = thread
                .ends
                .map(|(cloth, particle)| member(cloth).first_particle() + particle);
            let [a, b] = thread
                .ends
                .map(|(cloth, particle)| member(cloth).cloth.world_position(particle));
            if a.distance(b) < TOUCHING {
                thread.length = 0.0;
            }
        }
        self.threads
            .sort_unstable_by_key(|thread| (thread.is_closed(), thread.particles));
        self.closing = self.threads.partition_point(|thread| !thread.is_closed());
        self.knots.clear();
        self.hinges = Hinges::default();
        let closed = &self.threads[self.closing..];
        let Some(last) = members.last().filter(|_| !closed.is_empty()) else {
            return;
        };

        let count = last.blocks().end * LANES;
        let mut sets = DisjointSets::default();
        sets.reset(count);
        closed
            .iter()
            .for_each(|thread| sets.join(thread.particles[0], thread.particles[1]));
        self.knots.extend(
            closed
                .iter()
                .flat_map(|thread| thread.particles)
                .map(|particle| [sets.find(particle), particle]),
        );
        self.knots.sort_unstable();
        self.knots.dedup();
        self.hinges = Hinges::new(&seam_hinges(members, &mut sets), &Parts::one(count - 1));
    }

    /// Joins the island's particles that are sewn together or soon will be.
    pub fn all_knots(&self, members: &[Member]) -> DisjointSets {
        let mut knots = DisjointSets::default();
        knots.reset(members.last().map_or(0, Member::end_particle) as usize);
        for thread in &self.threads {
            knots.join(thread.particles[0], thread.particles[1]);
        }
        knots
    }

    pub fn solve(&mut self, h: f32, positions: &mut [Vec4]) {
        for thread in &mut self.threads[..self.closing] {
            let [a, b] = thread
                .particles
                .map(|particle| positions[particle as usize]);
            let delta = (b - a).with_w(0.0);
            let distance = delta.length();
            let length = thread.length.min(distance + thread.speed * h);
            let braking = (2.0 * ACCELERATION * length).sqrt();
            thread.speed = (thread.speed + ACCELERATION * h)
                .min(TOP_SPEED)
                .min(braking);
            thread.length = (length - thread.speed * h).max(0.0);
            if a.w + b.w == 0.0 {
                // Pins win. The stitch starts again from where they let go.
                (thread.length, thread.speed) = (f32::INFINITY, 0.0);
            } else if distance > thread.length {
                let pull = delta * ((distance - thread.length) / (distance * (a.w + b.w)));
                positions[thread.particles[0] as usize] += pull * a.w;
                positions[thread.particles[1] as usize] -= pull * b.w;
            }
        }
        for knot in self.knots.chunk_by(|a, b| a[0] == b[0]) {
            // Offsets from one member keep the sums exact where the knot is already tight.
            let base = positions[knot[0][1] as usize];
            let (mut moment, mut total) = (Vec3A::ZERO, 0.0);
            for &[_, particle] in knot {
                let point = positions[particle as usize];
                let mass = point.w.max(1e-12).recip();
                (moment, total) = (moment + Vec3A::from_vec4(point - base) * mass, total + mass);
            }
            let center = Vec3A::from_vec4(base) + moment / total;
            for &[_, particle] in knot {
                let point = &mut positions[particle as usize];
                if point.w > 0.0 {
                    *point = center.extend(point.w);
                }
            }
        }
    }
}

/// A flat hinge wherever two border edges have been sewn together at both ends.
fn seam_hinges(members: &[Member], knots: &mut DisjointSets) -> Vec<Star> {
    let mut halves = FxHashMap::default();
    let mut hinges = Vec::new();
    for member in members {
        let (mesh, first) = (member.cloth.mesh(), member.first_particle());
        for (edge, &[a, b]) in mesh.edges().iter().enumerate() {
            let &[side] = mesh.topology.sides(edge) else {
                continue;
            };
            let far = first + apex(&mesh.triangles, side);
            let (flap, fabric) = (mesh.flap(side), member.cloth.fabric());
            let rigidity =
                fabric.weft_bending + flap.warp_share * (fabric.warp_bending - fabric.weft_bending);
            let flap = Flap {
                rigidity: flap.rigidity * rigidity,
                ..flap
            };
            let (start, end) = (knots.find(first + a), knots.find(first + b));
            if start != end
                && let Some((other_far, other)) =
                    halves.insert([start.min(end), start.max(end)], (far, flap))
            {
                hinges
                    .push(Hinge::new([first + a, first + b, far, other_far], [flap, other]).into());
            }
        }
    }
    hinges
}
