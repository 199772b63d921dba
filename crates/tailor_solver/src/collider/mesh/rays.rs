//! Rays through a mesh: what is inside it, and the way out.

use glam::{Mat3, Vec3};

use super::{Scratch, Surface, tree::Visit};
use crate::{boxes::FAR, collider::plane::Plane, simd::*};

/// Turns a ray off the axes and diagonals, where meshes have their edges.
const SKEW: Vec3 = Vec3::new(0.001_37, 0.000_71, -0.001_93);
/// A hollow with a wall within this many metres on every side, such as a mouth, is no place for
/// cloth, and counts as solid.
const POCKET: f32 = 0.12;
/// The sine of the angle up to which a segment only grazes a solid.
const GRAZING: f32 = 0.4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    distance: f32,
    triangle: usize,
    weights: Vec3,
    /// 1 where the ray leaves a solid, −1 where it enters one, and 0 on a shell.
    leaves: i32,
}

/// How a segment meets a mesh.
#[derive(Clone, Copy, Debug)]
pub(in crate::collider) enum Passage {
    Clear,
    /// It ends in a solid, or grazes one, whose surface goes this far there in the whole frame.
    Dips(Vec3),
    /// It runs right through a solid or an open piece.
    Pierces,
}

/// Where a ray gets out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exit {
    pub distance: f32,
    /// Square to the ray.
    pub plane: Plane,
    /// Whether it leaves a solid there, rather than passing a shell.
    pub from_solid: bool,
}

/// The directions to the faces and corners of a cube.
fn fan() -> impl Iterator<Item = Vec3> {
    let sign = |bits: u32| if bits & 1 == 0 { 1.0 } else { -1.0 };
    let faces = (0..6).map(move |bits| Vec3::AXES[bits as usize / 2] * sign(bits));
    faces.chain(
        (0..8).map(move |bits| Vec3::new(sign(bits), sign(bits >> 1), sign(bits >> 2)).normalize()),
    )
}

impl Surface<'_> {
    /// Finds every triangle within `length` along a ray, nearest first.
    fn cast(&self, origin: Vec3, direction: Vec3, length: f32, time: f32, hits: &mut Vec<Hit>) {
        let (across, up) = direction.any_orthonormal_pair();
        let frame = Mat3::from_cols(across, up, direction).transpose();
        let inverse = direction.recip().clamp(Vec3::splat(-FAR), Vec3::splat(FAR));
        hits.clear();
        kernel!(simd => {
            let (origin, mut walk) = (Vectors::splat(simd, origin), self.tree().walk(()));
            while let Some((visit, ())) = walk.pop() {
                match visit {
                    Visit::Node(node) => {
                        let boxes = self.boxes(simd, node, time);
                        let low = scaled(boxes.min - origin, inverse);
                        let high = scaled(boxes.max - origin, inverse);
                        let (near, far) = (low.min(high), low.max(high));
                        let enters = near.x.max(near.y).max(near.z).max(0.0);
                        let leaves = far.x.min(far.y).min(far.z).min(length);
                        let is_real = boxes.min.x.simd_le(boxes.max.x);
                        walk.descend(node, Bits::of(enters.simd_le(leaves.mul_add(1.0001, 1e-6)) & is_real), |_| ());
                    }
                    Visit::Leaf(leaf) => {
                        let [[a, b, c], _] = self.leaf(simd, leaf, time);
                        let a = (a - origin).transformed(&frame);
                        let b = (b - origin).transformed(&frame);
                        let c = (c - origin).transformed(&frame);
                        let (u, v, w) = (side(b, c), side(c, a), side(a, b));
                        let through = u.min(v).min(w).simd_gt(0.0) | u.max(v).max(w).simd_lt(0.0);
                        for lane in Bits::of(through) {
                            let (triangle, area) = (leaf * LANES + lane, u[lane] + v[lane] + w[lane]);
                            let weights = Vec3::new(u[lane], v[lane], w[lane]) / area;
                            let distance = weights.dot(Vec3::new(a.z[lane], b.z[lane], c.z[lane]));
                            if triangle < self.mesh.triangles.len() && distance > 0.0 && distance < length {
                                let leaves = area.signum() as i32 * i32::from(self.mesh.is_solid(triangle));
                                hits.push(Hit { distance, triangle, weights, leaves });
                            }
                        }
                    }
                }
            }
        });
        hits.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
    }

    /// How far along the segment it first passes through a triangle, as the frame begins.
    pub fn first_crossing(&self, from: Vec3, to: Vec3, scratch: &mut Scratch) -> Option<f32> {
        let (direction, length) = (to - from).normalize_and_length();
        self.cast(from, direction, length, 0.0, &mut scratch.hits);
        scratch.hits.first().map(|hit| hit.distance / length)
    }

    /// How the segment meets the surface, as the frame begins.
    pub fn passage(&self, from: Vec3, to: Vec3, scratch: &mut Scratch) -> Passage {
        if self.first_crossing(from, to, scratch).is_none() {
            return Passage::Clear;
        }
        let (hits, direction) = (&scratch.hits, (to - from).normalize());
        let is_steep = |hit: &Hit| {
            let [a, b, c] = self.mesh.triangles[hit.triangle].map(|at| self.vertex(at, 0.0)[0]);
            hit.leaves == 0 || (b - a).cross(c - a).normalize().dot(direction).abs() > GRAZING
        };
        let mut from_outside = hits.iter().skip_while(|hit| hit.leaves > 0);
        match from_outside.any(|hit| hit.leaves >= 0) && hits.iter().any(is_steep) {
            true => Passage::Pierces,
            false => Passage::Dips(self.velocity(hits[0].triangle, hits[0].weights)),
        }
    }

    /// Whether the ends of a segment are on different sides of the open pieces, as the frame begins.
    pub fn shells_part(&self, from: Vec3, to: Vec3, scratch: &mut Scratch) -> bool {
        self.first_crossing(from, to, scratch).is_some()
            && scratch.hits.iter().filter(|hit| hit.leaves == 0).count() % 2 == 1
    }

    pub fn has_shells(&self) -> bool {
        self.mesh
            .solid
            .iter()
            .map(|bits| bits.count_ones() as usize)
            .sum::<usize>()
            < self.mesh.triangles.len()
    }

    /// Where a ray from `point` comes out of the surface that is `expected` along it, give or take
    /// `leeway`. Failing that, where it leaves the solids, if that is sooner.
    pub(super) fn way_back(
        &self,
        point: Vec3,
        direction: Vec3,
        [expected, leeway]: [f32; 2],
        time: f32,
        scratch: &mut Scratch,
    ) -> Option<Exit> {
        let mut depth = self.depth(point, direction, time, scratch);
        let mut found = None;
        for hit in scratch
            .hits
            .iter()
            .take_while(|hit| hit.distance < expected + leeway)
        {
            depth -= hit.leaves;
            if depth == 0 && (hit.leaves > 0 || hit.leaves == 0 && hit.distance > expected - leeway)
            {
                found = Some(hit);
            }
        }
        found.map(|hit| self.exit_at(hit, point, direction, time))
    }

    /// The number of solids that hold `point`. Leaves the hits of a ray from there in `scratch`.
    fn depth(&self, point: Vec3, direction: Vec3, time: f32, scratch: &mut Scratch) -> i32 {
        self.cast(
            point,
            (direction + SKEW).normalize(),
            FAR,
            time,
            &mut scratch.hits,
        );
        scratch.hits.iter().map(|hit| hit.leaves).sum()
    }

    fn exit_at(&self, hit: &Hit, point: Vec3, direction: Vec3, time: f32) -> Exit {
        let velocity = self.velocity(hit.triangle, hit.weights);
        Exit {
            distance: hit.distance,
            plane: Plane::new(direction, point + direction * hit.distance, velocity, time),
            from_solid: hit.leaves > 0,
        }
    }

    pub fn is_inside(&self, point: Vec3, time: f32, scratch: &mut Scratch) -> bool {
        // The shortest way through the bounds meets the fewest boxes.
        let bounds = self.bounds();
        let way = (point - bounds.min).min(bounds.max - point);
        let axis = way.min_position();
        let direction = Vec3::AXES[axis] * (point - bounds.center())[axis].signum();
        way[axis] > 0.0 && self.depth(point, direction, time, scratch) > 0
    }

    pub(super) fn is_in_pocket(&self, point: Vec3, time: f32, scratch: &mut Scratch) -> bool {
        fan().all(|direction| {
            self.cast(
                point,
                (direction + SKEW).normalize(),
                POCKET,
                time,
                &mut scratch.hits,
            );
            scratch.hits.iter().any(|hit| hit.leaves != 0)
        })
    }

    /// The shortest way from `point` into the open, given the way to the `nearest` triangle.
    pub(super) fn way_out(
        &self,
        point: Vec3,
        nearest: Vec3,
        time: f32,
        scratch: &mut Scratch,
    ) -> Option<Plane> {
        let (direction, distance) = nearest.normalize_and_length();
        let mut best: Option<Exit> = None;
        for direction in std::iter::once(direction).chain(fan()) {
            let limit = best.map_or(FAR, |exit| exit.distance);
            best = self
                .open_exit(point, direction, limit, time, scratch)
                .or(best);
            if best.is_some_and(|exit| exit.distance < 1.1 * distance + 1e-4) {
                break;
            }
        }
        best.map(|exit| exit.plane)
    }

    /// Where a ray first leaves the solids other than into a pocket, if that is within `limit`.
    fn open_exit(
        &self,
        point: Vec3,
        direction: Vec3,
        limit: f32,
        time: f32,
        scratch: &mut Scratch,
    ) -> Option<Exit> {
        let (ray, mut passed) = ((direction + SKEW).normalize(), 0.0);
        loop {
            let mut depth = self.depth(point, direction, time, scratch);
            let index = scratch.hits.iter().position(|hit| {
                depth -= hit.leaves;
                depth == 0 && hit.leaves > 0 && hit.distance > passed
            })?;
            let hit = Some(scratch.hits[index]).filter(|hit| hit.distance < limit)?;
            let wall = scratch.hits[index + 1..]
                .iter()
                .find(|next| next.leaves != 0);
            let room = wall.map_or(FAR, |wall| wall.distance - hit.distance);
            if room > POCKET
                || !self.is_in_pocket(point + ray * (hit.distance + room / 2.0), time, scratch)
            {
                return Some(self.exit_at(&hit, point, direction, time));
            }
            passed = hit.distance;
        }
    }
}

#[inline(always)]
fn scaled<S: Simd>(vectors: Vectors<S>, scale: Vec3) -> Vectors<S> {
    Vectors {
        x: vectors.x * scale.x,
        y: vectors.y * scale.y,
        z: vectors.z * scale.z,
    }
}

/// Which side of an edge the ray passes. Unfused, it is exactly opposite for the edge's other
/// triangle, so no ray slips between the two.
#[inline(always)]
fn side<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Floats<S> {
    a.x * b.y - a.y * b.x
}
