//! Fences a particle off from a mesh with a few planes, and finds how long they will do.

use glam::Vec3;

use super::{Scratch, Surface, tree::Visit};
use crate::{
    Bounds,
    closest::on_triangle,
    collider::{
        boxes::{FAR, Stored},
        plane::Plane,
        sweep::Encounter,
    },
    simd::*,
};

/// Enough for the corner of a room.
pub(super) const PLANES: usize = 3;
/// A triangle that rises no more than this share of the margin above a plane is behind it.
const HIDDEN: f32 = 0.25;

/// A particle in the collider's frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    /// Where it is as the substep begins.
    pub point: Vec3,
    /// How far it is expected to go in a whole frame.
    pub velocity: Vec3,
    /// How far it may stray from that course.
    pub slack: f32,
    /// Whether it got here unwatched, and so may be anywhere in a solid.
    pub is_lost: bool,
}

/// Planes that keep a particle from every triangle within its reach.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fence {
    pub planes: [Plane; PLANES],
    pub count: usize,
    /// They hold while the particle stays this near its expected course, and until `expiry`.
    pub allowance: f32,
    pub expiry: f32,
}

impl Fence {
    #[inline(always)]
    fn push(&mut self, plane: Plane) {
        self.planes[self.count] = plane;
        self.count += 1;
    }
}

/// The triangles of one leaf that are within reach.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidates {
    leaf: usize,
    /// Squared. Far for those that are out of reach or already behind a plane.
    distances: Lanes,
    /// From the nearest point of each to the particle.
    offsets: Stored,
    weights: Stored,
    /// As the substep ends.
    corners: [Stored; 3],
}

/// The nearest point of one triangle.
#[derive(Clone, Copy, Debug)]
struct Nearest {
    triangle: usize,
    offset: Vec3,
    weights: Vec3,
}

impl Surface<'_> {
    /// `old` has the planes that the particle had until now.
    pub(super) fn survey(
        &self,
        probe: Probe,
        old: &[Plane],
        encounter: &Encounter,
        scratch: &mut Scratch,
    ) -> Fence {
        let (point, time) = (probe.point, encounter.time);
        let mut fence = Fence {
            allowance: probe.slack,
            expiry: if self.deforms { 1.0 } else { FAR },
            ..Fence::default()
        };
        // A particle that has been forced through a surface goes back the way it came.
        let mut is_suspect = probe.is_lost;
        for plane in old.iter().filter(|plane| plane.height(point, time) < 0.0) {
            is_suspect = true;
            let expected = [-plane.height(point, time), 2.0 * encounter.skin];
            if let Some(exit) = self.way_back(point, plane.normal, expected, time, scratch) {
                fence.push(exit.plane);
                if exit.from_solid {
                    return fence;
                }
            }
        }
        let remembered = fence.count;
        let (clearance, expiry) =
            self.gather(probe, encounter.margin + probe.slack, encounter, scratch);
        fence.expiry = fence.expiry.min(expiry);
        let nearest = self.fill(&mut fence, point, encounter, scratch);
        if fence.count == 0 {
            fence.allowance = clearance - encounter.margin;
        }
        is_suspect |= nearest.is_some_and(|nearest| {
            self.mesh.is_solid(nearest.triangle)
                && nearest.offset.dot(self.normal(nearest.triangle, time)) <= 0.0
        });
        let is_buried = is_suspect
            && (self.is_inside(point, time, scratch)
                || probe.is_lost && self.is_in_pocket(point, time, scratch));
        if is_buried && let Some(plane) = self.nearest_exit(point, encounter, scratch) {
            (fence.count, fence.allowance) = (remembered.min(PLANES - 1), probe.slack);
            fence.push(plane);
        }
        fence
    }

    fn nearest_exit(
        &self,
        point: Vec3,
        encounter: &Encounter,
        scratch: &mut Scratch,
    ) -> Option<Plane> {
        let probe = Probe {
            point,
            velocity: Vec3::ZERO,
            slack: 0.0,
            is_lost: false,
        };
        let mut radius = encounter.skin;
        let nearest = loop {
            let (clearance, _) = self.gather(probe, radius, encounter, scratch);
            match kernel!(simd => nearest(simd, &scratch.candidates)) {
                Some(nearest) => break nearest,
                None if radius < 1e9 => radius = 1.5 * clearance.max(radius),
                None => return None,
            }
        };
        self.way_out(point, -nearest.offset, encounter.time, scratch)
    }

    /// Collects the triangles that come within `radius` in this substep. Returns a distance that the
    /// others keep, and the time until which a deforming surface can be trusted to.
    fn gather(
        &self,
        probe: Probe,
        radius: f32,
        encounter: &Encounter,
        scratch: &mut Scratch,
    ) -> (f32, f32) {
        let (time, spot) = (encounter.time, Bounds::of([probe.point]));
        scratch.candidates.clear();
        kernel!(simd => {
            let (far, interval) = (Floats::splat(simd, FAR), Floats::splat(simd, encounter.interval));
            let (point, own) = (Vectors::splat(simd, probe.point), Vectors::splat(simd, probe.velocity));
            let (mut clearance, mut lifetime, mut walk) = (far, far, self.tree().walk());
            while let Some(visit) = walk.pop() {
                match visit {
                    Visit::Node(node) => {
                        let boxes = self.swept_boxes(simd, node, time, probe.velocity);
                        let squared = boxes.distance_squared(spot);
                        let near = squared.simd_lt(radius * radius);
                        clearance = clearance.min(near.select(far, squared));
                        walk.descend(node, Bits::of(near));
                    }
                    Visit::Leaf(leaf) => {
                        let ([a, b, c], [da, db, dc]) = self.leaf(simd, leaf, time).into();
                        let found = on_triangle(point, [a, b, c]);
                        let squared = found.offset.length_squared();
                        let mut reach = Floats::splat(simd, radius);
                        if self.deforms {
                            let speed = (da - own).length_squared().max((db - own).length_squared());
                            let speed = (speed.max((dc - own).length_squared()) + TINY).sqrt();
                            lifetime = lifetime.min((squared.sqrt() - radius).max(encounter.skin) / speed);
                            clearance = clearance.min(radius * radius);
                            reach = speed.mul_add(interval, reach);
                        }
                        let real = (self.mesh.triangles.len() - leaf * LANES).min(LANES);
                        let near = squared.simd_lt(reach * reach) & Mask::from_bitmask(simd, (1 << real) - 1);
                        clearance = clearance.min(squared);
                        if near.any_true() {
                            let [x, y, z] = found.weights;
                            scratch.candidates.push(Candidates {
                                leaf,
                                distances: Lanes(near.select(squared, far).into()),
                                offsets: Stored::new(found.offset),
                                weights: Stored::new(Vectors { x, y, z }),
                                corners: [
                                    Stored::new(a.add_scaled(da, interval)),
                                    Stored::new(b.add_scaled(db, interval)),
                                    Stored::new(c.add_scaled(dc, interval)),
                                ],
                            });
                        }
                    }
                }
            }
            (clearance.reduce_min().sqrt(), time + lifetime.reduce_min())
        })
    }

    /// Adds a plane for the nearest candidate that is not behind a plane yet, until there is none.
    /// Returns the first of them.
    fn fill(
        &self,
        fence: &mut Fence,
        point: Vec3,
        encounter: &Encounter,
        scratch: &mut Scratch,
    ) -> Option<Nearest> {
        let (mut first, mut applied) = (None, 0);
        kernel!(simd => while fence.count < PLANES && !scratch.candidates.is_empty() {
            for plane in &fence.planes[applied..fence.count] {
                let normal = Vectors::splat(simd, plane.normal);
                let limit = plane.offset_at(encounter.time + encounter.interval) + HIDDEN * encounter.margin;
                for Candidates { distances, corners: [a, b, c], .. } in &mut scratch.candidates {
                    let top = a.load(simd).dot(normal).max(b.load(simd).dot(normal));
                    let is_behind = top.max(c.load(simd).dot(normal)).simd_lt(limit);
                    distances.store(is_behind.select(Floats::splat(simd, FAR), distances.load(simd)));
                }
            }
            applied = fence.count;
            let Some(nearest) = nearest(simd, &scratch.candidates) else {
                break;
            };
            first.get_or_insert(nearest);
            fence.push(self.plane_before(nearest, point, fence.count == 0, encounter));
            // A deforming triangle may outrun its own plane.
            let is_own = |own: &&mut Candidates| own.leaf == nearest.triangle / LANES;
            if self.deforms && let Some(own) = scratch.candidates.iter_mut().find(is_own) {
                own.distances.0[nearest.triangle % LANES] = FAR;
            }
        });
        first
    }

    /// A plane between a triangle and `point`.
    #[inline(always)]
    fn plane_before(
        &self,
        nearest: Nearest,
        point: Vec3,
        is_first: bool,
        encounter: &Encounter,
    ) -> Plane {
        let face = self.normal(nearest.triangle, encounter.time);
        let (height, distance) = (nearest.offset.dot(face), nearest.offset.length());
        // The plane round an edge would stand in the way of cloth that slides on to the face.
        let is_clear = !is_first && height.abs() > 0.9 * encounter.margin;
        let normal = if is_clear || height.abs() > 0.9999 * distance || distance < 1e-6 {
            face.normalize_or(Vec3::Y) * if height < -1e-6 { -1.0 } else { 1.0 }
        } else {
            nearest.offset / distance
        };
        let velocity = self.velocity(nearest.triangle, nearest.weights);
        Plane::new(normal, point - nearest.offset, velocity, encounter.time)
    }
}

#[inline(always)]
fn nearest<S: Simd>(simd: S, candidates: &[Candidates]) -> Option<Nearest> {
    let mut least = Floats::splat(simd, FAR);
    for leaf in candidates {
        least = least.min(leaf.distances.load(simd));
    }
    let least = Some(least.reduce_min()).filter(|&least| least < FAR)?;
    for leaf in candidates {
        if let Some(lane) = Bits::of(leaf.distances.load(simd).simd_le(least)).next() {
            return Some(Nearest {
                triangle: leaf.leaf * LANES + lane,
                offset: leaf.offsets.get(lane),
                weights: leaf.weights.get(lane),
            });
        }
    }
    None
}
