//! Straight lines over the surface between nearby particles, found by laying flat the triangles on
//! the way.

use glam::{Vec2, Vec3};

use super::ClothMesh;
use crate::simd::{Bits, LANES};

/// A line runs from just inside a triangle of each end, so that one along a border stays on the cloth.
const INSET: f32 = 0.1;
const MOST_TRIANGLES: usize = 40;
/// Lines stop at seams whose sides differ by this share of their length, or of their grain.
const GATHERED: f32 = 0.01;
const TURNED: f32 = 0.15;
const BLOCKED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub length: f32,
    /// The squared cosine of the angle to the warp.
    pub warp_share: f32,
}

/// A triangle, as a line finds it that enters by one of its sides.
#[derive(Clone, Copy)]
struct Entry {
    apex: u32,
    /// The apex, in a frame where the side runs from zero to X.
    place: Vec2,
    /// The sides that it enters next, if it passes to the right of the apex or to the left.
    next: [u32; 2],
}

/// Where lines start and end for a particle.
#[derive(Clone, Copy, Default)]
struct End {
    corner: u32,
    inset: Vec3,
    normal: Vec3,
}

/// A line on its way.
#[derive(Clone, Copy, Default)]
struct Walk {
    lane: usize,
    target: u32,
    /// The side that it enters next, and the places of its left and right ends from the start.
    side: u32,
    ends: [Vec2; 2],
    /// The line is where this plane cuts the mesh. The normal points to the left.
    normal: Vec3,
    offset: f32,
}

pub(crate) struct Unfolder<'a> {
    mesh: &'a ClothMesh,
    entries: Vec<Entry>,
    ends: Vec<End>,
}

impl<'a> Unfolder<'a> {
    pub fn new(mesh: &'a ClothMesh) -> Self {
        let mut entries = Vec::with_capacity(3 * mesh.triangles.len());
        let mut ends = vec![End::default(); mesh.rest.len()];
        for (face, (corners, shape)) in (0..).zip(mesh.triangles.iter().zip(mesh.shapes.iter())) {
            let mut next = [BLOCKED; 3];
            for (next, side) in next.iter_mut().zip(3 * face..) {
                *next = passage(mesh, side).unwrap_or(BLOCKED);
            }
            let [a, b, c] = corners.map(|corner| mesh.rest[corner as usize]);
            let (center, normal) = ((a + b + c) / 3.0, (b - a).cross(c - a).normalize_or_zero());
            for (k, point) in [a, b, c].into_iter().enumerate() {
                let (side, rising) = (shape.side(k), -shape.side((k + 2) % 3));
                entries.push(Entry {
                    apex: corners[(k + 2) % 3],
                    place: Vec2::new(side.dot(rising), side.perp_dot(rising).abs())
                        / side.length_squared(),
                    next: [next[(k + 1) % 3], next[(k + 2) % 3]],
                });
                ends[corners[k] as usize] = End {
                    corner: 3 * face + k as u32,
                    inset: point.lerp(center, INSET),
                    normal,
                };
            }
        }
        // Lines are for particles that lie side by side, which appended ones need not.
        ends.truncate(mesh.ordered_count);
        Self {
            mesh,
            entries,
            ends,
        }
    }

    /// The line between each pair of particles, unless it leaves the cloth or meets a change in it.
    /// They are walked in turns, so that the CPU need not wait for each look-up.
    pub fn lines(&self, pairs: impl Iterator<Item = [u32; 2]>) -> [Option<Line>; LANES] {
        let (mut walks, mut count) = ([Walk::default(); LANES], 0);
        for (lane, pair) in pairs.enumerate() {
            if let Some(walk) = self.start(lane, pair).filter(|walk| walk.side != BLOCKED) {
                walks[count] = walk;
                count += 1;
            }
        }
        let (mut apexes, mut arrived) = ([Vec2::ZERO; LANES], 0);
        for _ in 0..MOST_TRIANGLES {
            // Where each ends is too irregular to branch on.
            for index in 0..std::mem::take(&mut count) {
                let walk = walks[index];
                let entry = &self.entries[walk.side as usize];
                let apex = walk.ends[0] + (walk.ends[1] - walk.ends[0]).rotate(entry.place);
                let height = self.mesh.rest[entry.apex as usize].dot(walk.normal);
                let hand = usize::from(height <= walk.offset);
                let has_arrived = entry.apex == walk.target;
                apexes[walk.lane] = apex;
                arrived |= u32::from(has_arrived) << walk.lane;
                walks[count] = walk;
                (walks[count].ends[hand], walks[count].side) = (apex, entry.next[hand]);
                count += usize::from(!has_arrived & (entry.next[hand] != BLOCKED));
            }
            if count == 0 {
                break;
            }
        }
        let mut lines = [None; LANES];
        for lane in Bits(arrived) {
            let apex = apexes[lane];
            lines[lane] = Some(Line {
                length: apex.length(),
                warp_share: apex.y * apex.y / apex.length_squared().max(1e-30),
            });
        }
        lines
    }

    #[inline(always)]
    fn start(&self, lane: usize, [source, target]: [u32; 2]) -> Option<Walk> {
        let (from, to) = (
            self.ends.get(source as usize)?,
            self.ends.get(target as usize)?,
        );
        let face = from.corner as usize / 3;
        let (corners, shape) = (self.mesh.triangles[face], self.mesh.shapes.get(face));
        let normal = (from.normal + to.normal).cross(to.inset - from.inset);
        let offset = normal.dot(from.inset);
        let is_left = |k: usize| self.mesh.rest[corners[k] as usize].dot(normal) > offset;
        let is_left = [is_left(0), is_left(1), is_left(2)];
        // One bit for each side, set where it runs from right to left.
        let exits = (0..3).map(|k| u32::from(!is_left[k] & is_left[(k + 1) % 3]) << k);
        let k = exits.sum::<u32>().trailing_zeros() as usize;
        if k >= 3 || corners.contains(&target) {
            return None;
        }
        let mirror = Vec2::new(shape.side(0).perp_dot(shape.side(1)).signum(), 1.0);
        let origin = shape.flat[from.corner as usize % 3];
        let place = |corner: usize| (shape.flat[corner] - origin) * mirror;
        Some(Walk {
            lane,
            target,
            side: self.entries[3 * face + (k + 2) % 3].next[0],
            ends: [place((k + 1) % 3), place(k)],
            normal,
            offset,
        })
    }
}

/// The side across from `side`, if a line may pass there.
#[inline(always)]
fn passage(mesh: &ClothMesh, side: u32) -> Option<u32> {
    let other = mesh.topology.across(side)?;
    let (here, there) = (
        mesh.shapes.get(side as usize / 3),
        mesh.shapes.get(other as usize / 3),
    );
    let (near, far) = (here.side(side as usize % 3), there.side(other as usize % 3));
    let corners = mesh.triangles.as_flattened();
    let (near, far) = (near * near, far * far);
    let squared = near.element_sum();
    let is_alike = (squared - far.element_sum()).abs() < 2.0 * GATHERED * squared
        && (mesh.weave.is_none() || (near.x - far.x).abs() < TURNED * squared);
    (is_alike
        && here.scale.stretch.min(there.scale.stretch) >= 1.0
        && corners[side as usize] != corners[other as usize])
        .then_some(other)
}
