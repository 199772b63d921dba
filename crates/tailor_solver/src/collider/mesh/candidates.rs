//! Finds the triangles of a mesh that are within reach of a block of particles.

use fearless_simd::u32x16;
use glam::Vec3;

use super::{Surface, tree::Visit};
use crate::{
    boxes::{Boxes, Columns, FAR},
    closest::Triangles,
    collider::sweep::Encounter,
    simd::*,
};

/// Sixteen particles in the collider's frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probes {
    /// A bit for each lane that is in use.
    pub lanes: u32,
    /// Where they are as the substep begins.
    pub points: Columns,
    /// How far they are expected to go in a whole frame.
    pub velocities: Columns,
    /// How far from that course they look.
    pub radii: Lanes,
}

/// A triangle that some of the probes can reach.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    /// Squared. Far where it is out of reach, or already behind a plane.
    pub distances: Lanes,
    pub triangle: u32,
    /// As the substep ends.
    pub corners: [Vec3; 3],
}

/// What a search says of the triangles that it has left out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Remainder {
    /// A distance that they keep.
    pub clearances: Lanes,
    /// The time until which a deforming surface can be trusted to keep it.
    pub expiries: Lanes,
}

/// The probes' courses to the end of the frame, and how near the boxes that missed them came.
struct Courses<'a> {
    probes: &'a Probes,
    ends: Columns,
    /// For each probe, squared distances.
    misses: [Lanes; LANES],
}

impl Courses<'_> {
    /// For each of the boxes that go from `now` to `end`, a bit for each of the `lanes` that it comes
    /// within reach of.
    #[inline(always)]
    fn meet<S: Simd>(&mut self, simd: S, [now, end]: [Boxes<S>; 2], lanes: u32) -> u32x16<S> {
        let (far, mut met) = (Floats::splat(simd, FAR), u32x16::splat(simd, 0));
        for lane in Bits(lanes) {
            let (from, to) = (
                self.probes.points.spread(simd, lane),
                self.ends.spread(simd, lane),
            );
            let squared = (now.min - from)
                .min(end.min - to)
                .max((from - now.max).min(to - end.max))
                .max(Vectors::splat(simd, Vec3::ZERO))
                .length_squared();
            let near = squared.simd_lt(self.probes.radii.0[lane].powi(2));
            let misses = &mut self.misses[lane];
            misses.store(misses.load(simd).min(near.select(far, squared)));
            met = near.select(met | (1 << lane), met);
        }
        met
    }
}

impl Surface<'_> {
    /// Collects the triangles that come within the probes' radii in this substep.
    pub(super) fn find_candidates(
        &self,
        probes: &Probes,
        encounter: &Encounter,
        found: &mut Vec<Candidate>,
    ) -> Remainder {
        let time = encounter.time;
        found.clear();
        kernel!(simd => {
            let (far, interval) = (Floats::splat(simd, FAR), Floats::splat(simd, encounter.interval));
            let (points, own) = (probes.points.load(simd), probes.velocities.load(simd));
            let (radii, left) = (probes.radii.load(simd), Floats::splat(simd, 1.0 - time));
            let mut courses = Courses {
                probes,
                ends: Columns::of(points.add_scaled(own, left)),
                misses: [Lanes([FAR; LANES]); LANES],
            };
            let (mut clearances, mut lifetimes) = (far, if self.deforms { left } else { far });
            let mut walk = self.tree().walk(probes.lanes);
            while let Some((visit, lanes)) = walk.pop() {
                let leaf = match visit {
                    Visit::Leaf(leaf) => leaf,
                    Visit::Node(node) => {
                        let boxes = [self.boxes(simd, node, time), self.final_boxes(simd, node)];
                        let met = courses.meet(simd, boxes, lanes);
                        walk.descend(node, Bits::of(!met.simd_eq(0)), |child| met[child]);
                        continue;
                    }
                };
                let [[a, b, c], [da, db, dc]] = self.leaf(simd, leaf, time);
                let last = [a.add_scaled(da, left), b.add_scaled(db, left), c.add_scaled(dc, left)];
                let met = courses.meet(simd, [Boxes::of_triangles([a, b, c]), Boxes::of_triangles(last)], lanes);
                let real = (self.mesh.triangles.len() - leaf * LANES).min(LANES);
                let reached = Bits::of(!met.simd_eq(0)).0 & ((1 << real) - 1);
                if reached == 0 {
                    continue;
                }
                let triangles = Triangles::new([a, b, c]).store();
                let velocities = [Columns::of(da), Columns::of(db), Columns::of(dc)];
                let stepped = [
                    Columns::of(a.add_scaled(da, interval)),
                    Columns::of(b.add_scaled(db, interval)),
                    Columns::of(c.add_scaled(dc, interval)),
                ];
                let mut count = found.len();
                for lane in Bits(reached) {
                    let is_met = Mask::from_bitmask(simd, met[lane].into());
                    let squared = triangles.spread(simd, lane).closest(points).offset.length_squared();
                    let (squared, mut reach) = (is_met.select(squared, far), radii);
                    if self.deforms {
                        let [da, db, dc] = spread(simd, &velocities, lane);
                        let speed = (da - own).length_squared().max((db - own).length_squared());
                        let speed = (speed.max((dc - own).length_squared()) + TINY).sqrt();
                        lifetimes = lifetimes.min((squared.sqrt() - radii).max(encounter.skin) / speed);
                        clearances = is_met.select(clearances.min(radii * radii), clearances);
                        reach = speed.mul_add(interval, reach);
                    }
                    let near = squared.simd_lt(reach * reach);
                    clearances = clearances.min(squared);
                    // Which triangles are near is too irregular to branch on.
                    found.push(Candidate {
                        distances: Lanes(near.select(squared, far).into()),
                        triangle: (leaf * LANES + lane) as u32,
                        corners: [stepped[0].get(lane), stepped[1].get(lane), stepped[2].get(lane)],
                    });
                    count += usize::from(near.any_true());
                    found.truncate(count);
                }
            }
            let mut missed = Lanes([FAR; LANES]);
            for lane in Bits(probes.lanes) {
                missed.0[lane] = courses.misses[lane].load(simd).reduce_min();
            }
            Remainder {
                clearances: Lanes(clearances.min(missed.load(simd)).sqrt().into()),
                expiries: Lanes((lifetimes + time).into()),
            }
        })
    }
}

#[inline(always)]
fn spread<S: Simd>(simd: S, [a, b, c]: &[Columns; 3], lane: usize) -> [Vectors<S>; 3] {
    [
        a.spread(simd, lane),
        b.spread(simd, lane),
        c.spread(simd, lane),
    ]
}
