//! Finds the arms of an unlabelled body.
//!
//! Rings of equal distance from a fingertip travel up the arm, and widen abruptly at the chest. An
//! arm that is a piece of its own ends where it enters the trunk.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec3;

use super::pieces::{Pieces, encloses};
use crate::{Bounds, TriangleMesh, meshing::sides};

/// The distance between rings, as a share of the body's height.
const STEP: f32 = 0.01;
/// The ring at the wrist, and the last that could be on an arm.
const WRIST: usize = 13;
const LAST: usize = 56;
/// A ring that is wider than this many steps from its middle has reached the chest.
const WIDEST: f32 = 7.0;
/// On an arm, each ring is less than this many steps wider than the last.
const TAPER: f32 = 0.25;
/// A shoulder is at most this many steps from the middle of the body.
const BROADEST: f32 = 22.0;
/// How many of the mesh's pieces are tried, from the outermost.
const MOST_TIPS: usize = 24;

#[derive(Clone, Debug)]
pub struct Arm {
    /// The joint, roughly.
    pub shoulder: Vec3,
    /// A unit vector towards the wrist.
    pub axis: Vec3,
    /// Points along its middle, since it may be bent.
    middles: Vec<Vec3>,
}

/// Where to cut an arm off.
pub struct Stump {
    on_arm: Vec<bool>,
    middle: Vec3,
}

impl Arm {
    /// `side` is the sign of its X. The mesh must be welded.
    pub fn find(mesh: &TriangleMesh, side: f32) -> Option<(Self, Stump)> {
        let pieces = Pieces::new(mesh, side);
        // What a hand holds reaches further out than the hand.
        let mut tips = pieces.tips().into_iter().take(MOST_TIPS);
        tips.find_map(|tip| Self::follow(&pieces, tip))
    }

    fn follow(pieces: &Pieces, tip: u32) -> Option<(Self, Stump)> {
        let (mesh, side, step) = (pieces.mesh, pieces.side, STEP * pieces.height);
        let at = |vertex: u32| mesh.positions[vertex as usize];
        let distances = distances_from(mesh, tip, (LAST + 5) as f32 * step);

        let mut rings = vec![Vec::new(); LAST];
        for [a, b] in mesh.triangles.iter().copied().flat_map(sides) {
            let [near, far] = [a, b].map(|vertex| distances[vertex as usize] / step);
            let short_of_far = rings.iter_mut().enumerate().take(far.ceil() as usize);
            for (ring, points) in short_of_far.skip(near.ceil() as usize) {
                points.push(at(a).lerp(at(b), (ring as f32 - near) / (far - near)));
            }
        }
        let middle = |ring: usize| {
            let points = &rings[ring];
            (!points.is_empty()).then(|| Bounds::of(points.iter().copied()).center())
        };
        let widths = Vec::from_iter((0..LAST).map(|ring| {
            let reach = |middle| {
                rings[ring]
                    .iter()
                    .map(|at| at.distance(middle))
                    .fold(0.0, f32::max)
            };
            middle(ring).map_or(f32::INFINITY, reach) / step
        }));
        let others = pieces.trunk_without(tip);
        let is_chest = |&ring: &usize| {
            middle(ring).is_some_and(|middle| widths[ring] > WIDEST || encloses(&others, middle))
        };
        let chest = (WRIST..LAST)
            .find(is_chest)
            .or((WRIST..LAST).find(|&ring| rings[ring].is_empty()))?;
        let armpit = (WRIST + 4..chest).rfind(|&ring| widths[ring] - widths[ring - 1] < TAPER)?;
        let (wrist, top) = (middle(WRIST)?, middle(armpit)?);
        let axis = (wrist - top)
            .try_normalize()
            .filter(|it| side * it.x > 0.1)?;
        // The nearer an arm hangs to the trunk, the further its armpit is from its joint.
        let shoulder = top - axis * widths[armpit] * step * (-axis.y / 0.6).clamp(0.3, 1.0);
        if pieces.out(shoulder) > BROADEST * step {
            return None;
        }
        let beyond = pieces.beyond(top);
        let on_arm = (distances.iter().zip(beyond))
            .map(|(&it, is_beyond)| is_beyond || it < armpit as f32 * step);
        let stump = Stump {
            on_arm: on_arm.collect(),
            middle: top,
        };
        let middles = (WRIST..=armpit).filter_map(middle).collect();
        Some((
            Self {
                shoulder,
                axis,
                middles,
            },
            stump,
        ))
    }

    /// The middle of the arm where `point` is along it, or at its end.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let gap = |middle: &Vec3| self.axis.dot(point - middle).abs();
        let middles = self.middles.iter().copied();
        (middles.min_by(|a, b| gap(a).total_cmp(&gap(b)))).unwrap_or(self.shoulder)
    }
}

impl Stump {
    /// Draws the arm into one vertex, which keeps the mesh closed.
    pub fn close(&self, mesh: &mut TriangleMesh) {
        let end = mesh.positions.len() as u32;
        mesh.positions.push(self.middle);
        for vertex in mesh.triangles.as_flattened_mut() {
            if self.on_arm.get(*vertex as usize) == Some(&true) {
                *vertex = end;
            }
        }
        (mesh.triangles).retain(|[a, b, c]| a != b && b != c && c != a);
    }
}

/// Along the edges (Dijkstra). Those past `limit` may be too long.
fn distances_from(mesh: &TriangleMesh, start: u32, limit: f32) -> Vec<f32> {
    let mut neighbours = vec![Vec::new(); mesh.positions.len()];
    for [a, b] in mesh.triangles.iter().copied().flat_map(sides) {
        neighbours[a as usize].push(b as usize);
    }
    let mut distances = vec![f32::MAX; mesh.positions.len()];
    distances[start as usize] = 0.0;
    // Positive floats sort as their bits do.
    let mut open = BinaryHeap::from([Reverse((0, start as usize))]);
    while let Some(Reverse((_, vertex))) = open.pop() {
        for &next in &neighbours[vertex] {
            let distance =
                distances[vertex] + mesh.positions[vertex].distance(mesh.positions[next]);
            if distance < distances[next] && distances[vertex] < limit {
                distances[next] = distance;
                open.push(Reverse((distance.to_bits(), next)));
            }
        }
    }
    distances
}
