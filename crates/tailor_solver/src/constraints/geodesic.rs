//! Distances over the surface from each particle to its nearest pins.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

use glam::Vec2;

use crate::{ClothMesh, buckets::Buckets, mesh::Cut};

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

const NO_ROUTES: [Route; TRACKED] = [Route {
    pin: u32::MAX,
    distance: f32::INFINITY,
}; TRACKED];

/// What the last search found. After a cut, the next one need only go where routes have broken.
#[derive(Clone, Debug, Default)]
pub(crate) struct Routes {
    /// For each particle, nearest first. Empty if nothing is known.
    known: Vec<[Route; TRACKED]>,
    /// The particles whose triangles have changed since.
    doubted: Vec<u32>,
}

impl Routes {
    pub fn follow(&mut self, cut: &Cut) {
        if !self.known.is_empty() {
            self.known.resize(cut.is_touched.len(), NO_ROUTES);
            let touched = (0..).zip(&cut.is_touched).filter(|(_, is)| **is);
            self.doubted.extend(touched.map(|(particle, _)| particle));
        }
    }

    /// Dijkstra's search, with paths that also cut straight across triangles. Along edges alone they
    /// would be up to 41 % too long on a grid. `lengths` and `pins` must be those of what is known.
    pub(super) fn nearest_pins(
        &mut self,
        mesh: &ClothMesh,
        lengths: &[f32],
        pins: &[u32],
    ) -> Vec<[Route; NEAREST]> {
        self.known.resize(mesh.rest.len(), NO_ROUTES);
        let fans = Fans {
            mesh,
            lengths,
            corners: Buckets::new(mesh.triangles.as_flattened()),
        };
        let mut search = Search {
            routes: &mut self.known,
            queue: BinaryHeap::new(),
        };
        search.reopen(&fans, std::mem::take(&mut self.doubted).into());
        pins.iter().for_each(|&pin| search.offer(pin, pin, 0.0));
        search.run(&fans);
        (self.known.iter())
            .map(|&[nearest @ .., _]| nearest)
            .collect()
    }
}

struct Fans<'a> {
    mesh: &'a ClothMesh,
    lengths: &'a [f32],
    corners: Buckets,
}

impl Fans<'_> {
    /// For each triangle at a particle, its next and last corners, and its sides from the particle on.
    #[inline(always)]
    fn round(&self, particle: u32) -> impl Iterator<Item = ([u32; 2], [f32; 3])> {
        self.corners.get(particle as usize).iter().map(|&corner| {
            let (face, k) = (corner as usize / 3, corner as usize % 3);
            let edges = &self.mesh.topology.triangle_edges[face];
            (
                [1, 2].map(|turn| self.mesh.triangles[face][(k + turn) % 3]),
                [0, 1, 2].map(|turn| self.lengths[edges[(k + turn) % 3] as usize]),
            )
        })
    }

    /// Some come twice.
    fn neighbours(&self, particle: u32) -> impl Iterator<Item = u32> {
        self.round(particle).flat_map(|(corners, _)| corners)
    }
}

struct Search<'a> {
    routes: &'a mut [[Route; TRACKED]],
    /// Distance as bits, particle and pin, in one number that compares without branches.
    queue: BinaryHeap<Reverse<u128>>,
}

impl Search<'_> {
    /// Forgets the routes of `doubted` particles if one no longer holds, and so on with those that
    /// came by way of them. The search is to go on from the rim of what is forgotten.
    fn reopen(&mut self, fans: &Fans, mut doubted: VecDeque<u32>) {
        let (mut is_forgotten, mut rim) = (vec![false; self.routes.len()], Vec::new());
        let mut is_doubted = is_forgotten.clone();
        while let Some(particle) = doubted.pop_front() {
            let (index, routes) = (particle as usize, self.routes[particle as usize]);
            is_doubted[index] = false;
            let mut found = routes.iter().filter(|route| route.distance.is_finite());
            if found.all(|&route| self.holds(fans, particle, route)) {
                rim.push(particle);
                continue;
            }
            (self.routes[index], is_forgotten[index]) = (NO_ROUTES, true);
            for other in fans.neighbours(particle) {
                if !is_forgotten[other as usize]
                    && !std::mem::replace(&mut is_doubted[other as usize], true)
                {
                    doubted.push_back(other);
                }
            }
        }
        rim.sort_unstable();
        rim.dedup();
        for particle in rim {
            for route in self.routes[particle as usize] {
                if route.distance.is_finite() {
                    self.enqueue(particle, route);
                }
            }
        }
    }

    /// Whether a route still comes from a neighbour that is nearer to its pin.
    fn holds(&self, fans: &Fans, particle: u32, Route { pin, distance }: Route) -> bool {
        let leads_here = |(corners, [to_next, across, to_last]): ([u32; 2], [f32; 3])| {
            let [next, last] =
                corners.map(|corner| self.distance(corner, pin).unwrap_or(f32::INFINITY));
            let is_short = |way: f32| way * CLEARLY <= distance;
            next.min(last) < distance
                && (is_short((next + to_next).min(last + to_last))
                    || unfold(across, [next, last], [to_next, to_last]).is_some_and(is_short))
        };
        pin == particle || fans.round(particle).any(leads_here)
    }

    fn run(&mut self, fans: &Fans) {
        while let Some(Reverse(key)) = self.queue.pop() {
            let (distance, particle, pin) = (
                f32::from_bits((key >> 64) as u32),
                (key >> 32) as u32,
                key as u32,
            );
            if self.distance(particle, pin) != Some(distance) {
                continue;
            }
            for ([next, last], [to_next, across, to_last]) in fans.round(particle) {
                let [at_next, at_last] = [self.distance(next, pin), self.distance(last, pin)];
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
                    let straight = beside.and_then(|beside| {
                        unfold(to_other, [distance, beside], [to_target, across])
                    });
                    self.offer(target, pin, straight.unwrap_or(distance + to_target));
                }
            }
        }
    }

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
            self.enqueue(particle, Route { pin, distance });
        }
    }

    fn enqueue(&mut self, particle: u32, Route { pin, distance }: Route) {
        self.queue.push(Reverse(
            u128::from(distance.to_bits()) << 64 | u128::from(particle) << 32 | u128::from(pin),
        ));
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
