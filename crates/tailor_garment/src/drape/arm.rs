//! Finds the arms of an unlabelled body.
//!
//! Rings of equal distance from a fingertip travel up the arm, and widen abruptly at the chest.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec3;

use crate::{TriangleMesh, meshing::sides};

/// The distance between rings, as a share of the body's height.
const STEP: f32 = 0.01;
/// The ring at the wrist, and the last that could be on an arm.
const WRIST: usize = 13;
const LAST: usize = 56;
/// A ring that is wider than this many steps from its middle has reached the chest.
const WIDEST: f32 = 7.0;
/// On an arm, each ring is less than this many steps wider than the last.
const TAPER: f32 = 0.25;

#[derive(Clone, Copy, Debug)]
pub struct Arm {
    /// The joint, roughly.
    pub shoulder: Vec3,
    /// A unit vector towards the wrist.
    pub axis: Vec3,
}

/// Where to cut an arm off.
pub struct Stump {
    on_arm: Vec<bool>,
    middle: Vec3,
}

impl Arm {
    /// `side` is the sign of its X. The mesh must be welded.
    pub fn find(mesh: &TriangleMesh, side: f32) -> Option<(Self, Stump)> {
        let (low, high) = mesh.bounds();
        let step = STEP * (high.y - low.y);
        let at = |vertex: u32| mesh.positions[vertex as usize];
        let corners = mesh.triangles.as_flattened().iter().copied();
        let tip = corners
            .filter(|&vertex| at(vertex).y > low.y + 25.0 * step)
            .max_by(|&a, &b| (side * at(a).x).total_cmp(&(side * at(b).x)))?;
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
            let points = rings[ring].iter().copied();
            Some((points.clone().reduce(Vec3::min)?).midpoint(points.reduce(Vec3::max)?))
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
        let chest = (WRIST..LAST).find(|&ring| widths[ring] > WIDEST)?;
        let armpit = (WRIST + 4..chest).rfind(|&ring| widths[ring] - widths[ring - 1] < TAPER)?;
        let (wrist, top) = (middle(WRIST)?, middle(armpit)?);
        let axis = (wrist - top)
            .try_normalize()
            .filter(|it| side * it.x > 0.1)?;
        let on_arm = distances.iter().map(|&it| it < armpit as f32 * step);
        let stump = Stump {
            on_arm: on_arm.collect(),
            middle: top,
        };
        let shoulder = top - axis * widths[armpit] * step;
        Some((Self { shoulder, axis }, stump))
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
