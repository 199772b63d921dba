//! Makes the patches of a mesh.

use std::{ops::Range, sync::Arc};

use super::{
    EDGES, GROUPS, Patch, SLOT_BITS, TRIANGLES, VERTICES,
    adjacency::Adjacency,
    cover::{Region, regions},
    uncovered::Uncovered,
};
use crate::{
    Bounds, ClothMesh,
    batch::Batch,
    boxes::spatial_order,
    mesh::{Cut, Face, topology::having_any},
    simd::*,
};

/// With this angle of cloth round a point on its border, in radians, flat cloth can overlap itself.
const NOTCH: f32 = 4.5;
/// A particle with more triangles than this is the hub of a fan.
const MOST_SPOKES: u32 = 40;

impl Patch {
    /// Neighbours in space come close together. Those that a `cut` has not touched are kept.
    pub fn cover(mesh: &ClothMesh, cut: Option<&Cut>) -> Vec<Arc<Self>> {
        let (uncovered, kept) = match cut {
            Some(cut) => Uncovered::after(mesh, cut),
            None => (Uncovered::all(mesh), Vec::new()),
        };
        let regions = regions(mesh, &uncovered.triangles, uncovered.edge_is_taken);
        let mut builder = Builder::new(mesh, &regions, uncovered.vertex_is_taken);
        let centers = regions.iter().map(|region| region.center.into());
        let order = spatial_order(centers.chain(kept.iter().map(|patch| patch.center)));
        let keep = |index: u32| kept[index as usize - regions.len()];
        let mut adjacency = Adjacency::default();
        for &index in &order {
            match regions.get(index as usize) {
                Some(region) => adjacency.add(region.particles.iter().copied()),
                None => adjacency.add(keep(index).particles()),
            }
        }
        let patch = |(&index, (piece, neighbours))| match regions.get(index as usize) {
            Some(region) => Arc::new(builder.patch(region, piece, neighbours)),
            None => Arc::new(Self {
                piece,
                neighbours,
                ..*keep(index)
            }),
        };
        order.iter().zip(adjacency.finish()).map(patch).collect()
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
    notched: Vec<bool>,
    clearances: Vec<f32>,
    /// For each particle, its number of triangles.
    spokes: Vec<u32>,
    vertex_is_taken: Vec<bool>,
    /// For each particle of the patch in hand, its slot.
    slots: Vec<u32>,
}

impl<'a> Builder<'a> {
    /// It knows only of the particles in `regions`.
    fn new(mesh: &'a ClothMesh, regions: &[Region], vertex_is_taken: Vec<bool>) -> Self {
        let mut is_held = vec![false; mesh.rest.len()];
        for region in regions {
            (region.particles.iter()).for_each(|&particle| is_held[particle as usize] = true);
        }
        let around = having_any(&mesh.triangles, &is_held);
        let mut spokes = vec![0; mesh.rest.len()];
        for &triangle in &around {
            let corners = mesh.triangles[triangle as usize].iter();
            corners.for_each(|&corner| spokes[corner as usize] += 1);
        }
        Self {
            mesh,
            spokes,
            notched: notches(mesh, &around),
            clearances: clearances(mesh, &around),
            vertex_is_taken,
            slots: vec![0; mesh.rest.len()],
        }
    }

    fn patch(
        &mut self,
        Region {
            particles,
            edges,
            triangles,
            center,
        }: &Region,
        piece: u32,
        neighbours: Vec<u32>,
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
            clearances: [0, LANES].map(|first| {
                Lanes(std::array::from_fn(|lane| {
                    self.clearances[in_slot(first + lane) as usize]
                }))
            }),
            rest_bounds: mesh
                .has_rest_shape()
                .then(|| Bounds::of(particles.iter().map(|&p| mesh.rest[p as usize]))),
            center: (*center).into(),
            area,
            // Only clearly finer parts differ from the mesh, so thickness is even on an even mesh.
            spacing: mesh.spacing() * (1.4 * density.sqrt()).clamp(0.1, 1.0),
            piece,
            notched: particles.iter().any(|&p| self.notched[p as usize]),
            hub: particles
                .iter()
                .copied()
                .find(|&p| self.spokes[p as usize] > MOST_SPOKES),
            neighbours,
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

/// For each particle within `triangles`, whether the cloth round it can overlap without folding.
fn notches(mesh: &ClothMesh, triangles: &[u32]) -> Vec<bool> {
    let mut angles = vec![None; mesh.rest.len()];
    let sides = triangles
        .iter()
        .flat_map(|triangle| 3 * triangle..3 * triangle + 3);
    for side in sides.filter(|&side| mesh.topology.across(side).is_none()) {
        let edge = mesh.topology.edge(side);
        let branches = mesh.topology.sides(edge).len() > 2;
        for end in mesh.edges()[edge] {
            *angles[end as usize].get_or_insert(0.0) += if branches { NOTCH } else { 0.0 };
        }
    }
    for (corners, face) in faces(mesh, triangles) {
        for (k, &corner) in corners.iter().enumerate() {
            if let Some(angle) = &mut angles[corner as usize] {
                *angle += face.side(k).angle_to(-face.side((k + 2) % 3)).abs();
            }
        }
    }
    Vec::from_iter(angles.iter().map(|&angle| angle >= Some(NOTCH)))
}

/// For each particle, its least height over the opposite side of any of `triangles`.
fn clearances(mesh: &ClothMesh, triangles: &[u32]) -> Vec<f32> {
    let mut least = vec![f32::INFINITY; mesh.rest.len()];
    for (corners, face) in faces(mesh, triangles) {
        for (k, &corner) in corners.iter().enumerate() {
            let height = 2.0 * face.area() / face.side((k + 1) % 3).length();
            least[corner as usize] = least[corner as usize].min(height);
        }
    }
    least
}

fn faces(mesh: &ClothMesh, triangles: &[u32]) -> impl Iterator<Item = ([u32; 3], Face)> {
    let indices = triangles.iter().map(|&triangle| triangle as usize);
    indices.map(|triangle| (mesh.triangles[triangle], mesh.shapes.get(triangle)))
}
