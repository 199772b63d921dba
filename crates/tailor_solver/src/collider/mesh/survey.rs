//! Fences a block of particles off from a mesh with a few planes each, and finds how long they will do.

use fearless_simd::u32x16;
use glam::Vec3;

use super::{
    Scratch, Surface,
    candidates::{Candidate, Probes},
    fences::{Fences, PLANES},
};
use crate::{
    batch::Batch,
    boxes::{Columns, FAR},
    closest::on_triangle,
    collider::{plane::Plane, sweep::Encounter},
    simd::*,
};

/// A triangle that rises no more than this share of the margin above a plane is behind it.
const HIDDEN: f32 = 0.25;

/// For each particle, the nearest point of a triangle.
struct Nearest<S: Simd> {
    /// From there to the particle.
    offset: Vectors<S>,
    /// How far that point goes in the whole frame.
    velocity: Vectors<S>,
    /// The triangle's unit normal.
    face: Vectors<S>,
}

impl Fences {
    /// Surveys anew for the particles in `lanes`, which are at `points` and likely to take `steps`.
    pub fn renew(
        &mut self,
        lanes: u32,
        [points, steps]: [Columns; 2],
        surface: &Surface,
        encounter: &Encounter,
        scratch: &mut Scratch,
    ) {
        let time = encounter.time;
        let (mut probes, slacks, lost, forced) = kernel!(simd => {
            let (chosen, now) = (Mask::from_bitmask(simd, lanes.into()), Floats::splat(simd, time));
            let (point, step) = (points.load(simd), steps.load(simd));
            let off = (point - self.expected(simd, time)).length();
            let watched = self.allowance.load(simd) + step.length() + encounter.skin;
            // Only against a deforming surface does it pay to follow the particle's own course.
            let (velocity, slack) = match surface.deforms {
                true => (step * Floats::splat(simd, encounter.interval.recip()), Floats::splat(simd, encounter.skin)),
                false => (Vectors::splat(simd, Vec3::ZERO), step.length().max(encounter.skin)),
            };
            let mut forced = [0; PLANES];
            for (forced, planes) in forced.iter_mut().zip(&self.planes).take(self.depth) {
                *forced = Bits::of(planes.height(point, time).simd_lt(0.0) & off.simd_lt(watched * 4.0)).0 & lanes;
            }
            self.origin.replace(chosen, point.add_scaled(velocity, -now));
            self.velocity.replace(chosen, velocity);
            let radii = Lanes((slack + encounter.margin).into());
            let probes = Probes { lanes, points, velocities: Columns::of(velocity), radii };
            (probes, Lanes(slack.into()), Bits::of(off.simd_gt(watched)).0 & lanes, forced)
        });

        // A particle that has been forced through a surface goes back the way it came.
        let mut suspects = forced.into_iter().fold(0, |all, lanes| all | lanes);
        let mut remembered = [0; LANES];
        let doubted = self.doubted & lanes;
        self.doubted &= !lanes;
        self.clear(lanes & !suspects);
        for lane in Bits(suspects) {
            let old: [_; PLANES] = std::array::from_fn(|slot| self.planes[slot].get(lane));
            let point = points.get(lane);
            self.clear(1 << lane);
            for (plane, _) in old
                .iter()
                .zip(forced)
                .filter(|(_, lanes)| lanes >> lane & 1 == 1)
            {
                let expected = [-plane.height(point, time), 2.0 * encounter.skin];
                if let Some(exit) = surface.way_back(point, plane.normal, expected, time, scratch) {
                    self.set(remembered[lane], lane, exit.plane);
                    remembered[lane] += 1;
                    if exit.from_solid {
                        probes.lanes &= !(1 << lane);
                        self.doubted |= 1 << lane;
                        break;
                    }
                }
            }
        }

        let remainder = surface.find_candidates(&probes, encounter, &mut scratch.candidates);
        suspects |= lost | self.fill(&probes, surface, encounter, &mut scratch.candidates);
        kernel!(simd => {
            let chosen = Mask::from_bitmask(simd, lanes.into());
            let clear = remainder.clearances.load(simd) - encounter.margin;
            let allowance = self.planes[0].are_there(simd).select(slacks.load(simd), clear);
            self.allowance.store(chosen.select(allowance, self.allowance.load(simd)));
            self.expiry.store(chosen.select(remainder.expiries.load(simd), self.expiry.load(simd)));
            while self.depth > 0 && !self.planes[self.depth - 1].are_there(simd).any_true() {
                self.depth -= 1;
            }
        });

        for lane in Bits((suspects | doubted) & probes.lanes) {
            let point = points.get(lane);
            let is_buried = surface.is_inside(point, time, scratch)
                || lost >> lane & 1 == 1 && surface.is_in_pocket(point, time, scratch);
            if is_buried && let Some(plane) = surface.nearest_exit(point, encounter, scratch) {
                let last = remembered[lane].min(PLANES - 1);
                (last..PLANES).for_each(|slot| self.planes[slot].set(lane, Plane::NONE));
                self.set(last, lane, plane);
                self.doubted |= 1 << lane;
                self.allowance.0[lane] = slacks.0[lane];
            }
        }
    }

    /// Gives each particle a plane for the nearest candidate that is not behind a plane yet, until
    /// there is none. Returns the lanes that are behind the first of these, and it is a solid's.
    fn fill(
        &mut self,
        probes: &Probes,
        surface: &Surface,
        encounter: &Encounter,
        candidates: &mut Vec<Candidate>,
    ) -> u32 {
        if candidates.is_empty() {
            return 0;
        }
        let (mut behind, mut served) = (0, 0);
        kernel!(simd => for slot in 0..PLANES {
            let (found, triangles) = closest(simd, candidates);
            if !found.any_true() {
                break;
            }
            let planes = &mut self.planes[slot];
            let takes = found & !planes.are_there(simd);
            let points = probes.points.load(simd);
            let Nearest { offset, velocity, face } = surface.nearest(points, triangles, encounter.time);
            let (height, distance) = (offset.dot(face), offset.length());
            // The plane round an edge would stand in the way of cloth that slides on to the face.
            let is_clear = height.abs().simd_gt(if slot == 0 { FAR } else { 0.9 * encounter.margin });
            let is_square = is_clear | height.abs().simd_gt(distance * 0.9999) | distance.simd_lt(1e-6);
            let normal = Vectors::select(face.length_squared().simd_gt(0.5), face, Vectors::splat(simd, Vec3::Y));
            let normal = Vectors::select(height.simd_lt(-1e-6), -normal, normal);
            let normal = Vectors::select(is_square, normal, offset * distance.recip());
            planes.replace(takes, normal, points - offset, velocity, encounter.time);
            self.depth = self.depth.max(slot + 1);
            for lane in Bits(Bits::of(takes & height.simd_le(0.0)).0 & !served) {
                behind |= u32::from(surface.mesh.is_solid(triangles[lane] as usize)) << lane;
            }
            served |= Bits::of(takes).0;
            if slot + 1 == PLANES {
                break;
            }

            let normal = planes.normal.load(simd);
            let limit = planes.offset_at(simd, encounter.time + encounter.interval) + HIDDEN * encounter.margin;
            let mut left = 0;
            for index in 0..candidates.len() {
                let Candidate { distances, triangle, corners: corners @ [a, b, c] } = candidates[index];
                let top = Vectors::splat(simd, a).dot(normal).max(Vectors::splat(simd, b).dot(normal));
                let is_behind = top.max(Vectors::splat(simd, c).dot(normal)).simd_lt(limit);
                // A deforming triangle may outrun its own plane.
                let is_done = is_behind | (takes & triangles.simd_eq(triangle));
                let distances = is_done.select(Floats::splat(simd, FAR), distances.load(simd));
                candidates[left] = Candidate { distances: Lanes(distances.into()), triangle, corners };
                left += usize::from(distances.simd_lt(FAR).any_true());
            }
            candidates.truncate(left);
        });
        behind
    }
}

impl Surface<'_> {
    fn nearest_exit(
        &self,
        point: Vec3,
        encounter: &Encounter,
        scratch: &mut Scratch,
    ) -> Option<Plane> {
        let mut probes = Probes {
            lanes: 1,
            points: Columns::default(),
            velocities: Columns::default(),
            radii: Lanes([encounter.skin; LANES]),
        };
        probes.points.set(0, point);
        loop {
            let remainder = self.find_candidates(&probes, encounter, &mut scratch.candidates);
            let radius = &mut probes.radii.0[0];
            match scratch.candidates.is_empty() {
                false => break,
                true if *radius < 1e7 => *radius = 1.5 * remainder.clearances.0[0].max(*radius),
                true => return None,
            }
        }
        let offsets = kernel!(simd => {
            let (_, triangles) = closest(simd, &scratch.candidates);
            Columns::of(self.nearest(probes.points.load(simd), triangles, encounter.time).offset)
        });
        self.way_out(point, -offsets.get(0), encounter.time, scratch)
    }

    /// For each of the `points`, on the triangle in its lane.
    #[inline(always)]
    fn nearest<S: Simd>(&self, points: Vectors<S>, triangles: u32x16<S>, time: f32) -> Nearest<S> {
        let (simd, mut corners) = (triangles.simd, [[0; 3]; LANES]);
        for (corners, triangle) in corners.iter_mut().zip(triangles.to_array()) {
            *corners = self.mesh.triangles[triangle as usize];
        }
        let [[a, b, c], [da, db, dc]] = self.triangles(simd, &Batch::new(corners), time);
        let (found, face) = (on_triangle(points, [a, b, c]), (b - a).cross(c - a));
        let [u, v, w] = found.weights;
        Nearest {
            offset: found.offset,
            velocity: (da * u).add_scaled(db, v).add_scaled(dc, w),
            face: face * face.length().recip(),
        }
    }
}

/// The lanes that have a candidate left, and the triangle of the nearest.
#[inline(always)]
fn closest<S: Simd>(simd: S, candidates: &[Candidate]) -> (Mask<S>, u32x16<S>) {
    let (mut least, mut triangles) = (Floats::splat(simd, FAR), u32x16::splat(simd, 0));
    for candidate in candidates {
        let distances = candidate.distances.load(simd);
        triangles = distances
            .simd_lt(least)
            .select(u32x16::splat(simd, candidate.triangle), triangles);
        least = least.min(distances);
    }
    (least.simd_lt(FAR), triangles)
}
