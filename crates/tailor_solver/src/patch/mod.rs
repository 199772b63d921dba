//! Small, connected patches of a cloth, by which it collides with itself and with sharp colliders.
//! Every vertex, edge and triangle is in exactly one.

mod adjacency;
mod build;
mod cover;
mod table;
mod uncovered;

use std::ops::Range;

use fearless_simd::u32x16;
use glam::{Vec3, Vec4};
pub(crate) use table::{Slots, StoredSlots, Table, bounds_of, furthest_squared};

use crate::{Bounds, batch::Batch, simd::*};

/// The most particles in a patch, and the most triangles.
pub(crate) const SLOTS: usize = 2 * LANES;
/// A feature's code has this many bits for each corner, enough for the slots of two patches.
pub(crate) const SLOT_BITS: u32 = 6;

/// Which of a patch's groups hold each kind of feature.
pub(crate) const VERTICES: Range<usize> = 0..2;
pub(crate) const TRIANGLES: Range<usize> = 2..4;
pub(crate) const EDGES: Range<usize> = 4..8;
const GROUPS: usize = EDGES.end;

/// Up to sixteen features of one kind, each as the packed slots of its corners.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Codes(pub [u32; LANES]);

impl Codes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u32x16<S> {
        vector(simd, self.0)
    }
}

#[derive(Debug)]
pub(crate) struct Patch {
    /// The particle in each slot. Spare slots repeat the first.
    pub slots: [Batch<1>; 2],
    pub groups: [Codes; GROUPS],
    /// For each group, a bit for each lane in use.
    pub used: [u16; GROUPS],
    /// Each particle's distance from the nearest edge round it.
    pub clearances: [Lanes; 2],
    /// `None` if the mesh has no rest shape in space.
    pub rest_bounds: Option<Bounds>,
    /// At rest.
    center: Vec3,
    pub area: f32,
    /// Its usual edge length.
    pub spacing: f32,
    /// Names the connected piece of the mesh that it is in.
    pub piece: u32,
    /// Whether it holds the end of a slit, or an edge of over two triangles.
    pub notched: bool,
    /// One of its particles that has very many triangles round it.
    pub hub: Option<u32>,
    /// The patches that it shares a particle with, itself among them.
    pub neighbours: Vec<u32>,
}

/// The slot of one corner of a code.
#[inline(always)]
pub(crate) fn slot(code: u32, corner: usize) -> usize {
    (code >> (corner as u32 * SLOT_BITS)) as usize % (1 << SLOT_BITS)
}

impl Patch {
    /// Whether `neighbours` may have been cut short.
    #[inline(always)]
    pub fn may_have_more_neighbours(&self) -> bool {
        self.neighbours.len() >= LANES
    }

    /// The mesh's particle in a slot.
    #[inline(always)]
    pub fn particle(&self, slot: usize) -> u32 {
        self.slots[slot / LANES].particle(0, slot % LANES)
    }

    /// Its particles, each once.
    fn particles(&self) -> impl Iterator<Item = u32> {
        let first = self.particle(0);
        let others = (1..SLOTS).map(|slot| self.particle(slot));
        std::iter::once(first).chain(others.take_while(move |&other| other != first))
    }

    /// The particles of each feature of one `kind`.
    fn features<const N: usize>(&self, kind: Range<usize>) -> impl Iterator<Item = [u32; N]> {
        kind.flat_map(|group| Bits(self.used[group].into()).map(move |lane| (group, lane)))
            .map(|(group, lane)| self.groups[group].0[lane])
            .map(|code| std::array::from_fn(|corner| self.particle(slot(code, corner))))
    }

    /// The positions of its slots, out of its cloth's.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, particles: &[Vec4]) -> [Points<S>; 2] {
        let [low, high] = &self.slots;
        [
            low.gather(simd, particles, 0),
            high.gather(simd, particles, 0),
        ]
    }
}

/// The slots of features with so many `corners`, as a bit for each.
#[inline(always)]
pub(crate) fn slot_bits<S: Simd, V: SimdInt<S, Element = u32>>(codes: V, corners: usize) -> V {
    let (one, mut bits) = (V::splat(codes.token(), 1), V::splat(codes.token(), 0));
    for corner in 0..corners as u32 {
        bits |= one << ((codes >> (corner * SLOT_BITS)) & (SLOTS as u32 - 1));
    }
    bits
}
