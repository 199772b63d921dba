//! Cuts a mesh into small, connected patches. Every vertex, edge and triangle is in exactly one.

use std::{ops::Range, sync::Arc};

use fearless_simd::u32x16;
use glam::Vec3;

use super::table::Stored;
use crate::{Bounds, ClothMesh, batch::Batch, disjoint_sets::DisjointSets, simd::*};

/// The most particles in a patch, and the most triangles.
pub(super) const SLOTS: usize = 2 * LANES;
/// A feature's code has this many bits for each corner, enough for the slots of two patches.
pub(super) const SLOT_BITS: u32 = 6;

/// Which of a patch's groups hold each kind of feature.
pub(super) const VERTICES: Range<usize> = 0..2;
pub(super) const TRIANGLES: Range<usize> = 2..4;
pub(super) const EDGES: Range<usize> = 4..8;
pub(super) const GROUPS: usize = EDGES.end;

/// With this angle of cloth round a point on its border, in radians, flat cloth can overlap itself.
const NOTCH: f32 = 4.5;

/// Up to sixteen features of one kind.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Group {
    /// Each feature's corners, as packed slots.
    pub codes: [u32; LANES],
    /// Each feature's corners, as a bit for each slot.
    pub corners: [u32; LANES],
}

#[derive(Debug)]
pub(crate) struct Patch {
    /// The particle in each slot. Spare slots repeat the first.
    pub(super) slots: [Batch<1>; 2],
    pub(super) groups: [Group; GROUPS],
    /// For each group, a bit for each lane in use.
    pub(super) used: [u16; GROUPS],
    pub(super) rest: Stored,
    /// Each particle's distance from the nearest edge round it.
    pub(super) clearances: [Lanes; 2],
    /// `None` if the mesh has no rest shape in space.
    pub(super) rest_bounds: Option<Bounds>,
    pub(super) area: f32,
    /// Its usual edge length.
    pub(super) spacing: f32,
    /// Names the connected piece of the mesh that it is in.
    pub(super) piece: u32,
    /// Whether it holds the end of a slit, or an edge of over two triangles.
    pub(super) notched: bool,
    /// The patches that it shares a particle with, itself among them.
    pub(super) neighbours: Vec<u32>,
}

/// How many corners the features of a group have.
#[inline(always)]
pub(super) fn corner_count(group: usize) -> usize {
    match group {
        _ if VERTICES.contains(&group) => 1,
        _ if EDGES.contains(&group) => 2,
        _ => 3,
    }
}

/// The slot of one corner of a code.
#[inline(always)]
pub(super) fn slot(code: u32, corner: usize) -> usize {
    (code >> (corner as u32 * SLOT_BITS)) as usize % (1 << SLOT_BITS)
}

impl Patch {
    pub fn cover(mesh: &ClothMesh) -> Vec<Arc<Self>> {
        let mut builder = Builder::new(mesh);
        let center = |corners: &[u32; 3]| corners.iter().map(|&p| mesh.rest[p as usize]).sum();
        builder.split(&mut Vec::from_iter(
            mesh.triangles.iter().map(center).zip(0..),
        ));
        let Builder {
            mut patches,
            mut holders,
            ..
        } = builder;
        holders.sort_unstable();
        for sharing in holders.chunk_by(|a, b| a[0] == b[0]) {
            // Not all that meet at the hub of a huge fan need to know it.
            for &[_, patch] in sharing {
                let others = sharing.iter().take(LANES).map(|holder| holder[1]);
                patches[patch as usize].neighbours.extend(others);
            }
        }
        for patch in &mut patches {
            patch.neighbours.sort_unstable();
            patch.neighbours.dedup();
            patch.neighbours.shrink_to_fit();
        }
        patches.into_iter().map(Arc::new).collect()
    }

    /// Whether `neighbours` may have been cut short.
    #[inline(always)]
    pub(super) fn may_have_more_neighbours(&self) -> bool {
        self.neighbours.len() >= LANES
    }

    #[inline(always)]
    pub(super) fn codes<S: Simd>(&self, simd: S, group: usize) -> u32x16<S> {
        u32x16::load_array_ref(simd, &self.groups[group].codes)
    }

    /// The mesh's particle in a slot.
    #[inline(always)]
    pub(super) fn particle(&self, slot: usize) -> u32 {
        self.slots[slot / LANES].particle(0, slot % LANES)
    }

    fn fill<const N: usize>(&mut self, kind: Range<usize>, features: &[[u32; N]]) {
        for (index, slots) in features.iter().enumerate() {
            let (group, lane) = (kind.start + index / LANES, index % LANES);
            self.used[group] |= 1 << lane;
            for (&slot, corner) in slots.iter().zip(0..) {
                self.groups[group].codes[lane] |= slot << (corner * SLOT_BITS);
                self.groups[group].corners[lane] |= 1 << slot;
            }
        }
    }
}

/// Three times a triangle's centre, and its index.
type Placed = (Vec3, u32);

struct Builder<'a> {
    mesh: &'a ClothMesh,
    pieces: DisjointSets,
    notched: Vec<bool>,
    clearances: Vec<f32>,
    vertex_is_taken: Vec<bool>,
    edge_is_taken: Vec<bool>,
    patches: Vec<Patch>,
    /// A particle, and a patch that has a slot for it.
    holders: Vec<[u32; 2]>,
}

impl<'a> Builder<'a> {
    fn new(mesh: &'a ClothMesh) -> Self {
        let mut pieces = DisjointSets::default();
        pieces.reset(mesh.rest.len());
        mesh.edges().iter().for_each(|&[a, b]| pieces.join(a, b));
        Self {
            mesh,
            pieces,
            notched: notches(mesh),
            clearances: clearances(mesh),
            vertex_is_taken: vec![false; mesh.rest.len()],
            edge_is_taken: vec![false; mesh.edges().len()],
            patches: Vec::new(),
            holders: Vec::new(),
        }
    }

    /// Halves space until the triangles make patches.
    fn split(&mut self, triangles: &mut [Placed]) {
        let runs = triangles.len().div_ceil(SLOTS);
        if runs == 1 && self.add_connected(triangles) {
            return;
        }
        let middle = match runs {
            1 => triangles.len() / 2,
            _ => runs / 2 * SLOTS,
        };
        let bounds = Bounds::of(triangles.iter().map(|placed| placed.0));
        let axis = bounds.size().max_position();
        triangles.select_nth_unstable_by(middle, |a, b| {
            a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1))
        });
        let (low, high) = triangles.split_at_mut(middle);
        self.split(low);
        self.split(high);
    }

    /// Makes a patch of each connected part, unless there are too many particles or edges.
    fn add_connected(&mut self, triangles: &mut [Placed]) -> bool {
        let mesh = self.mesh;
        let particles = distinct(&mesh.triangles, triangles);
        if particles.len() > SLOTS
            || distinct(&mesh.topology.triangle_edges, triangles).len() > EDGES.len() * LANES
        {
            return false;
        }
        let slots = |placed: &Placed| slots_of(&particles, mesh.triangles[placed.1 as usize]);
        let mut parts = DisjointSets::default();
        parts.reset(particles.len());
        for [a, b, c] in triangles.iter().map(slots) {
            parts.join(a, b);
            parts.join(a, c);
        }
        let part = Vec::from_iter((0..particles.len() as u32).map(|slot| parts.find(slot)));
        let part = |placed: &Placed| part[slots(placed)[0] as usize];
        triangles.sort_by_cached_key(|placed| (part(placed), placed.1));
        triangles
            .chunk_by(|a, b| part(a) == part(b))
            .for_each(|connected| self.add(connected));
        true
    }

    fn add(&mut self, triangles: &[Placed]) {
        let mesh = self.mesh;
        let particles = distinct(&mesh.triangles, triangles);
        let in_slot = |slot: usize| *particles.get(slot).unwrap_or(&particles[0]);
        let corners = Vec::from_iter(triangles.iter().map(|t| mesh.triangles[t.1 as usize]));
        let area: f32 = triangles
            .iter()
            .map(|t| mesh.shapes[t.1 as usize].area())
            .sum();
        let density = area / corners.len() as f32 / (mesh.area / mesh.triangles.len() as f32);
        let mut patch = Patch {
            slots: [0, LANES]
                .map(|first| Batch::new(std::array::from_fn(|lane| [in_slot(first + lane)]))),
            groups: Default::default(),
            used: [0; GROUPS],
            rest: Stored::from_fn(|slot| mesh.rest[in_slot(slot) as usize]),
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
            neighbours: Vec::new(),
        };
        let claim = |taken: &mut bool| !std::mem::replace(taken, true);
        let vertices = (particles.iter().zip(0..))
            .filter(|&(&particle, _)| claim(&mut self.vertex_is_taken[particle as usize]))
            .map(|(_, slot)| [slot]);
        patch.fill(VERTICES, &Vec::from_iter(vertices));
        let edges = distinct(&mesh.topology.triangle_edges, triangles)
            .into_iter()
            .filter(|&edge| claim(&mut self.edge_is_taken[edge as usize]))
            .map(|edge| slots_of(&particles, mesh.edges()[edge as usize]));
        patch.fill(EDGES, &Vec::from_iter(edges));
        let faces = corners.iter().map(|&corners| slots_of(&particles, corners));
        patch.fill(TRIANGLES, &Vec::from_iter(faces));
        let number = self.patches.len() as u32;
        self.holders.extend(particles.iter().map(|&p| [p, number]));
        self.patches.push(patch);
    }
}

/// All that `table` lists for `triangles`, sorted and each once.
fn distinct(table: &[[u32; 3]], triangles: &[Placed]) -> Vec<u32> {
    let mut all = Vec::from_iter(triangles.iter().flat_map(|placed| table[placed.1 as usize]));
    all.sort_unstable();
    all.dedup();
    all
}

fn slots_of<const N: usize>(particles: &[u32], corners: [u32; N]) -> [u32; N] {
    corners.map(|corner| particles.partition_point(|&particle| particle < corner) as u32)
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
    for (corners, face) in mesh.triangles.iter().zip(&mesh.shapes) {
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
    for (corners, face) in mesh.triangles.iter().zip(&mesh.shapes) {
        for (k, &corner) in corners.iter().enumerate() {
            let height = 2.0 * face.area() / face.side((k + 1) % 3).length();
            least[corner as usize] = least[corner as usize].min(height);
        }
    }
    least
}
