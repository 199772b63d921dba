//! Cuts a mesh into regions that each fit in a patch.
//!
//! They grow over the surface, one beside another. Cuts through space would break pleats and layers
//! into crumbs, and every crumb would cost as much as a whole patch.

use std::collections::VecDeque;

use glam::Vec3A;

use super::{EDGES, SLOTS};
use crate::{ClothMesh, simd::LANES};

/// A region looks at no more than this many of the triangles on one edge.
const MOST_SIDES: usize = 4;

#[derive(Debug)]
pub(super) struct Region {
    pub particles: Vec<u32>,
    /// Those that no earlier region has.
    pub edges: Vec<u32>,
    pub triangles: Vec<u32>,
    pub center: Vec3A,
}

struct Grower<'a> {
    mesh: &'a ClothMesh,
    centers: Vec<Vec3A>,
    triangle_is_taken: Vec<bool>,
    edge_is_taken: Vec<bool>,
    /// For each triangle, the last region that had it on its rim.
    rims: Vec<usize>,
    /// For each particle, how many of its triangles are left, and the last region to have it.
    left: Vec<u32>,
    holders: Vec<usize>,
}

/// Regions that between them have these `triangles`, and the edges of those that are not taken.
pub(super) fn regions(
    mesh: &ClothMesh,
    triangles: &[u32],
    edge_is_taken: Vec<bool>,
) -> Vec<Region> {
    let center = |corners: &[u32; 3]| {
        corners
            .iter()
            .map(|&p| Vec3A::from(mesh.rest[p as usize]))
            .sum::<Vec3A>()
            / 3.0
    };
    let mut grower = Grower {
        mesh,
        centers: vec![Vec3A::ZERO; mesh.triangles.len()],
        triangle_is_taken: vec![true; mesh.triangles.len()],
        edge_is_taken,
        rims: vec![usize::MAX; mesh.triangles.len()],
        left: vec![0; mesh.rest.len()],
        holders: vec![usize::MAX; mesh.rest.len()],
    };
    for &triangle in triangles {
        let corners = &mesh.triangles[triangle as usize];
        grower.centers[triangle as usize] = center(corners);
        grower.triangle_is_taken[triangle as usize] = false;
        corners.iter().for_each(|&p| grower.left[p as usize] += 1);
    }
    let (mut regions, mut rims) = (Vec::new(), VecDeque::new());
    for &first in triangles {
        if !grower.triangle_is_taken[first as usize] {
            rims.push_back(vec![first]);
        }
        while let Some(rim) = rims.front() {
            // Starting in the tightest corner leaves the fewest gaps.
            let free = rim
                .iter()
                .filter(|&&triangle| !grower.triangle_is_taken[triangle as usize]);
            let Some(&seed) = free.min_by_key(|&&triangle| grower.room_round(triangle)) else {
                rims.pop_front();
                continue;
            };
            let (region, rim) = grower.grow(seed, regions.len());
            regions.push(region);
            rims.push_back(rim);
        }
    }
    regions
}

impl Grower<'_> {
    fn room_round(&self, triangle: u32) -> u32 {
        let corners = self.mesh.triangles[triangle as usize].iter();
        corners.map(|&particle| self.left[particle as usize]).sum()
    }

    /// Returns the region with this `number`, and the triangles beside it.
    fn grow(&mut self, seed: u32, number: usize) -> (Region, Vec<u32>) {
        let mut region = Region {
            particles: Vec::with_capacity(SLOTS),
            edges: Vec::with_capacity(EDGES.len() * LANES),
            triangles: Vec::with_capacity(SLOTS),
            center: self.centers[seed as usize],
        };
        let mut rim = Vec::with_capacity(SLOTS);
        rim.push(seed);
        while region.triangles.len() < SLOTS && region.edges.len() + 2 <= EDGES.len() * LANES {
            // Triangles that fill a notch come first, then those that would be cut off, then the nearest.
            // A rank ends in its index, so that the least is found without a branch.
            let mut best = u64::MAX;
            for (&triangle, index) in rim.iter().zip(0..) {
                let (mut is_new, mut least) = (false, 2);
                for &particle in &self.mesh.triangles[triangle as usize] {
                    is_new |= self.holders[particle as usize] != number;
                    least = least.min(self.left[particle as usize]);
                }
                let distance = self.centers[triangle as usize].distance_squared(region.center);
                let class = u64::from(is_new) * u64::from(least);
                best = best.min(class << 48 | u64::from(distance.to_bits()) << 16 | index);
            }
            let has_room = region.particles.len() < SLOTS;
            if rim.is_empty() || !(has_room || best >> 48 == 0) {
                break;
            }
            let triangle = rim.swap_remove(usize::from(best as u16));
            self.take(triangle as usize, number, &mut region, &mut rim);
        }
        (region, rim)
    }

    fn take(&mut self, triangle: usize, number: usize, region: &mut Region, rim: &mut Vec<u32>) {
        self.triangle_is_taken[triangle] = true;
        region.triangles.push(triangle as u32);
        region.center = region.center.lerp(
            self.centers[triangle],
            (region.triangles.len() as f32).recip(),
        );
        for particle in self.mesh.triangles[triangle] {
            self.left[particle as usize] -= 1;
            if std::mem::replace(&mut self.holders[particle as usize], number) != number {
                region.particles.push(particle);
            }
        }
        let topology = &self.mesh.topology;
        for edge in topology.triangle_edges[triangle] {
            if !std::mem::replace(&mut self.edge_is_taken[edge as usize], true) {
                region.edges.push(edge);
            }
            for other in topology
                .sides(edge as usize)
                .iter()
                .take(MOST_SIDES)
                .map(|side| side / 3)
            {
                if !self.triangle_is_taken[other as usize]
                    && std::mem::replace(&mut self.rims[other as usize], number) != number
                {
                    rim.push(other);
                }
            }
        }
    }
}
