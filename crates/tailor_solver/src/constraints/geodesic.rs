//! Distances over the surface from each particle to its nearest pins.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec2;

use crate::{ClothMesh, buckets::Buckets};

pub(super) const NEAREST: usize = 2;
/// A straight path needs both ends of an edge to know the same pin, so the search tracks one more.
const TRACKED: usize = NEAREST + 1;
/// A route displaces one that it is this much shorter than. So rounding does not settle a grid's ties,
/// which go to the pin that an edge leads to.
const CLEARLY: f32 = 0.9999;

#[derive(Clone, Copy, Debug)]
pub(super) struct Route {
    pub pin: u32,
    /// Infinite where there is no route.
    pub distance: f32,
}

/// Dijkstra's search, with paths that also cut straight across triangles. Along edges alone they
/// would be up to 41 % too long on a grid.
pub(super) fn nearest_pins(
    mesh: &ClothMesh,
    lengths: &[f32],
    pins: impl Iterator<Item = u32>,
) -> Vec<[Route; NEAREST]> {
    let fans = Buckets::new(mesh.triangles.as_flattened());
    let mut search = Search {
        routes: vec![
            [Route {
                pin: u32::MAX,
                distance: f32::INFINITY
            }; TRACKED];
            mesh.rest.len()
        ],
        queue: BinaryHeap::new(),
    };
    pins.for_each(|pin| search.offer(pin, pin, 0.0));
    while let Some(Reverse(key)) = search.queue.pop() {
        let (distance, particle, pin) = (
            f32::from_bits((key >> 64) as u32),
            (key >> 32) as u32,
            key as u32,
        );
        if search.distance(particle, pin) != Some(distance) {
            continue;
        }
        for &corner in fans.get(particle as usize) {
            let (face, k) = (corner as usize / 3, corner as usize % 3);
            let [next, last] = [1, 2].map(|turn| mesh.triangles[face][(k + turn) % 3]);
            let [to_next, across, to_last] = [0, 1, 2]
                .map(|turn| lengths[mesh.topology.triangle_edges[face][(k + turn) % 3] as usize]);
            let [at_next, at_last] = [search.distance(next, pin), search.distance(last, pin)];
            for (target, known, to_target, beside, to_other) in [
                (next, at_next, to_next, at_last, to_last),
                (last, at_last, to_last, at_next, to_next),
            ] {
                // The further end of an edge knows both distances, and no path through the edge
                // helps what is nearer than both.
                let beside = beside.filter(|&beside| beside <= distance);
                if known.is_some_and(|known| known <= beside.unwrap_or(distance)) {
                    continue;
                }
                let straight = beside
                    .and_then(|beside| unfold(to_other, [distance, beside], [to_target, across]));
                search.offer(target, pin, straight.unwrap_or(distance + to_target));
            }
        }
    }
    search
        .routes
        .into_iter()
        .map(|[nearest @ .., _]| nearest)
        .collect()
}

struct Search {
    /// Nearest first.
    routes: Vec<[Route; TRACKED]>,
    /// Distance as bits, particle and pin, in one number that compares without branches.
    queue: BinaryHeap<Reverse<u128>>,
}

impl Search {
    fn distance(&self, particle: u32, pin: u32) -> Option<f32> {
        self.routes[particle as usize]
            .iter()
            .find(|route| route.pin == pin)
            .map(|route| route.distance)
    }

    fn offer(&mut self, particle: u32, pin: u32, distance: f32) {
        let routes = &mut self.routes[particle as usize];
        let slot = routes
            .iter()
            .position(|route| route.pin == pin)
            .unwrap_or(TRACKED - 1);
        if distance < routes[slot].distance * CLEARLY {
            routes[slot] = Route { pin, distance };
            for slot in (0..slot).rev() {
                if distance < routes[slot].distance * CLEARLY {
                    routes.swap(slot, slot + 1);
                }
            }
            self.queue.push(Reverse(
                u128::from(distance.to_bits()) << 64 | u128::from(particle) << 32 | u128::from(pin),
            ));
        }
    }
}

/// Lays a source and a target on either side of an edge, each at the given distances from its two
/// ends. Returns their distance if the line between them crosses the edge.
fn unfold(edge: f32, source: [f32; 2], target: [f32; 2]) -> Option<f32> {
    let per_edge = 0.5 / edge;
    let place = |[first, second]: [f32; 2]| {
        let along = (edge * edge + (first - second) * (first + second)) * per_edge;
        Vec2::new(along, ((first - along) * (first + along)).sqrt())
    };
    let (source, target) = (place(source), place(target));
    let line = Vec2::new(target.x - source.x, target.y + source.y);
    // Distances that form no triangle give NaN, which fails this test.
    let crossing = source.x * target.y + target.x * source.y;
    (crossing > 0.0 && crossing < edge * line.y).then(|| line.length())
}
