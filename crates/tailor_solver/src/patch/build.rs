//! Makes the patches of a mesh.

use std::{ops::Range, sync::Arc};

use super::{
    EDGES, GROUPS, Patch, SLOT_BITS, StoredSlots, TRIANGLES, VERTICES,
    cover::{Region, regions},
};
use crate::{
    Bounds, ClothMesh, batch::Batch, boxes::spatial_order, buckets::Buckets,
    disjoint_sets::DisjointSets, simd::*,
};

/// With this angle of cloth round a point on its border, in radians, flat cloth can overlap itself.
const NOTCH: f32 = 4.5;
/// A particle with more triangles than this is the hub of a fan.
const MOST_SPOKES: u32 = 40;

impl Patch {
    /// Neighbours in space come close together.
    pub fn cover(mesh: &ClothMesh) -> Vec<Arc<Self>> {
        let (regions, mut builder) = (regions(mesh), Builder::new(mesh));
        let order = spatial_order(regions.iter().map(|region| region.center.into()));
        let (mut patches, mut particles, mut holders) =
            (Vec::with_capacity(order.len()), Vec::new(), Vec::new());
        for (region, number) in order.iter().map(|&index| &regions[index as usize]).zip(0..) {
            patches.push(builder.patch(region));
            particles.extend_from_slice(&region.particles);
            holders.resize(particles.len(), number);
        }
        let sharers = Buckets::new(&particles);
        for sharing in (0..mesh.rest.len()).map(|particle| sharers.get(particle)) {
            for &own in sharing {
                let neighbours = &mut patches[holders[own as usize] as usize].neighbours;
                // Not all that meet at the hub of a huge fan need to know it.
                for other in sharing
                    .iter()
                    .take(LANES)
                    .map(|&other| holders[other as usize])
                {
                    if !neighbours.contains(&other) {
                        neighbours.push(other);
                    }
                }
            }
        }

        patches.into_iter().map(Arc::new).collect()
    }

    fn fill<const N: usize>(
        &mut self,
        kind: Range<usize>,
        features: impl Iterator<Item = [u32; N]>,
    ) {
        for (index, slots) in features.enumerate() {
            let (group, lane) = (kind.start + index / LANES, index % LANES);
            self.used[group] |= 1 << lane;
            for (&slot, corner) in slots.iter().zip(0..) {
                self.groups[group].0[lane] |= slot << (corner * SLOT_BITS);
            }
        }
    }
}

struct Builder<'a> {
    mesh: &'a ClothMesh,
    pieces: DisjointSets,
    notched: Vec<bool>,
    clearances: Vec<f32>,
    /// For each particle, its number of triangles.
    spokes: Vec<u32>,
    vertex_is_taken: Vec<bool>,
    /// For each particle of the patch in hand, its slot.
    slots: Vec<u32>,
}

impl<'a> Builder<'a> {
    fn new(mesh: &'a ClothMesh) -> Self {
        let mut pieces = DisjointSets::default();
        pieces.reset(mesh.rest.len());
        mesh.edges().iter().for_each(|&[a, b]| pieces.join(a, b));
        let mut spokes = vec![0; mesh.rest.len()];
        mesh.triangles
            .as_flattened()
            .iter()
            .for_each(|&corner| spokes[corner as usize] += 1);
        Self {
            mesh,
            pieces,
            spokes,
            notched: notches(mesh),
            clearances: clearances(mesh),
            vertex_is_taken: vec![false; mesh.rest.len()],
            slots: vec![0; mesh.rest.len()],
        }
    }

    fn patch(
        &mut self,
        Region {
            particles,
            edges,
            triangles,
            ..
        }: &Region,
    ) -> Patch {
        let mesh = self.mesh;
        let in_slot = |slot: usize| *particles.get(slot).unwrap_or(&particles[0]);
        let area: f32 = triangles
            .iter()
            .map(|&triangle| mesh.shapes.get(triangle as usize).area())
            .sum();
        let density = area / triangles.len() as f32 / (mesh.area / mesh.triangles.len() as f32);
        let mut patch = Patch {
            slots: [0, LANES]
                .map(|first| Batch::new(std::array::from_fn(|lane| [in_slot(first + lane)]))),
            groups: Default::default(),
            used: [0; GROUPS],
            rest: StoredSlots::from_fn(|slot| mesh.rest[in_slot(slot) as usize]),
            clearances: [0, LANES].map(|first| {
                Lanes(std::array::from_fn(|lane| {
                    self.clearances[in_slot(first + lane) as usize]
                }))
            }),
            rest_bounds: mesh
                .has_rest_shape()
                .then(|| Bounds::of(particles.iter().map(|&p| mesh.rest[p as usize]))),
            area,
            // Only clearly finer parts differ from the mesh, so thickness is even on an even mesh.
            spacing: mesh.spacing() * (1.4 * density.sqrt()).clamp(0.1, 1.0),
            piece: self.pieces.find(particles[0]),
            notched: particles.iter().any(|&p| self.notched[p as usize]),
            hub: particles
                .iter()
                .copied()
                .find(|&p| self.spokes[p as usize] > MOST_SPOKES),
            neighbours: Vec::with_capacity(LANES),
        };
        for (&particle, slot) in particles.iter().zip(0..) {
            self.slots[particle as usize] = slot;
        }
        let slot = |particle: u32| self.slots[particle as usize];
        let claim = |particle: &&u32| {
            !std::mem::replace(&mut self.vertex_is_taken[**particle as usize], true)
        };
        patch.fill(
            VERTICES,
            particles
                .iter()
                .filter(claim)
                .map(|&particle| [slot(particle)]),
        );
        patch.fill(
            EDGES,
            edges
                .iter()
                .map(|&edge| mesh.edges()[edge as usize].map(slot)),
        );
        patch.fill(
            TRIANGLES,
            triangles
                .iter()
                .map(|&triangle| mesh.triangles[triangle as usize].map(slot)),
        );
        patch
    }
}

/// For each particle, whether the cloth round it can overlap without folding.
fn notches(mesh: &ClothMesh) -> Vec<bool> {
    let mut angles = vec![None; mesh.rest.len()];
    for (edge, ends) in mesh.edges().iter().enumerate() {
        let sides = mesh.topology.sides(edge).len();
        for &end in ends.iter().filter(|_| sides != 2) {
            *angles[end as usize].get_or_insert(0.0) += if sides > 2 { NOTCH } else { 0.0 };
        }
    }
    for (corners, face) in mesh.triangles.iter().zip(mesh.shapes.iter()) {
        for (k, &corner) in corners.iter().enumerate() {
            if let Some(angle) = &mut angles[corner as usize] {
                *angle += face.side(k).angle_to(-face.side((k + 2) % 3)).abs();
            }
        }
    }
    Vec::from_iter(angles.iter().map(|&angle| angle >= Some(NOTCH)))
}

/// For each particle, its least height over the opposite side of a triangle.
fn clearances(mesh: &ClothMesh) -> Vec<f32> {
    let mut least = vec![f32::INFINITY; mesh.rest.len()];
    for (corners, face) in mesh.triangles.iter().zip(mesh.shapes.iter()) {
        for (k, &corner) in corners.iter().enumerate() {
            let height = 2.0 * face.area() / face.side((k + 1) % 3).length();
            least[corner as usize] = least[corner as usize].min(height);
        }
    }
    least
}
