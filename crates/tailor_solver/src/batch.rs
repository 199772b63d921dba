//! Packs constraints of `N` particles into batches of sixteen, and moves their particles between
//! memory and registers.
//!
//! This is the crate's only `unsafe` code. It checks bounds once for a batch, against the batch's
//! highest index, in place of once for each of its up to 96 particles.
#![allow(unsafe_code)]

use fearless_simd::{f32x4, u32x16};
use glam::Vec4;

use crate::simd::*;

/// The particles of sixteen constraints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch<const N: usize> {
    /// In bytes, which saves a shift for each access.
    offsets: [[u32; LANES]; N],
    /// Above every index in the batch.
    end: u32,
}

impl<const N: usize> Batch<N> {
    pub fn new(constraints: [[u32; N]; LANES]) -> Self {
        let highest = constraints
            .as_flattened()
            .iter()
            .copied()
            .max()
            .unwrap_or(0);
        assert!(highest < u32::MAX / 16, "too many particles");
        Self {
            offsets: std::array::from_fn(|corner| constraints.map(|indices| indices[corner] * 16)),
            end: highest + 1,
        }
    }

    /// From each corner's particles, for batches that are made as they are needed.
    #[inline(always)]
    pub fn from_corners<S: Simd>(corners: [u32x16<S>; N]) -> Self {
        let (mut offsets, mut highest) = ([[0; LANES]; N], corners[0]);
        for (offsets, particles) in offsets.iter_mut().zip(corners) {
            (particles << 4).store_array(offsets);
            highest = highest.max(particles);
        }
        let highest = highest.reduce_max();
        assert!(highest < u32::MAX / 16, "too many particles");
        Self {
            offsets,
            end: highest + 1,
        }
    }

    /// Replaces one lane's constraint.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, particles: [u32; N]) {
        let highest = particles.into_iter().fold(0, u32::max);
        assert!(highest < u32::MAX / 16, "too many particles");
        self.end = self.end.max(highest + 1);
        for (offsets, particle) in self.offsets.iter_mut().zip(particles) {
            offsets[lane] = particle * 16;
        }
    }

    #[inline(always)]
    pub fn particle(&self, corner: usize, lane: usize) -> u32 {
        self.offsets[corner][lane] / 16
    }

    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, particles: &[Vec4], corner: usize, lane: usize) -> f32x4<S> {
        assert!(self.end as usize <= particles.len());
        // SAFETY: the offset is that of an index below `end`, which is in bounds.
        let particle = unsafe {
            &*particles
                .as_ptr()
                .byte_add(self.offsets[corner][lane] as usize)
        };
        f32x4::load_array_ref(simd, particle.as_ref())
    }

    #[inline(always)]
    fn read_row<S: Simd>(
        &self,
        simd: S,
        particles: &[Vec4],
        corner: usize,
        lane: usize,
    ) -> Floats<S> {
        let a = self.read(simd, particles, corner, lane);
        let b = self.read(simd, particles, corner, lane + 1);
        let c = self.read(simd, particles, corner, lane + 2);
        let d = self.read(simd, particles, corner, lane + 3);
        a.combine(b).combine(c.combine(d))
    }

    /// Loads one corner of every constraint.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, particles: &[Vec4], corner: usize) -> Points<S> {
        Points::from_rows([
            self.read_row(simd, particles, corner, 0),
            self.read_row(simd, particles, corner, 4),
            self.read_row(simd, particles, corner, 8),
            self.read_row(simd, particles, corner, 12),
        ])
    }

    /// Stores one corner of every constraint. Where a particle repeats, the last lane wins.
    #[inline(always)]
    pub fn scatter<S: Simd>(&self, particles: &mut [Vec4], corner: usize, points: Points<S>) {
        self.write::<S, false>(particles, corner, points);
    }

    /// Adds to one corner of every constraint. Particles may repeat.
    #[inline(always)]
    pub fn accumulate<S: Simd>(&self, sums: &mut [Vec4], corner: usize, xyz: Vectors<S>) {
        let w = Floats::splat(xyz.x.simd, 0.0);
        self.write::<S, true>(sums, corner, Points { xyz, w });
    }

    #[inline(always)]
    fn write<S: Simd, const ADD: bool>(
        &self,
        particles: &mut [Vec4],
        corner: usize,
        points: Points<S>,
    ) {
        assert!(self.end as usize <= particles.len());
        for (row, values) in points.into_rows().into_iter().enumerate() {
            let (low, high) = values.split();
            let ((a, b), (c, d)) = (low.split(), high.split());
            for (column, mut value) in [a, b, c, d].into_iter().enumerate() {
                let offset = self.offsets[corner][row * 4 + column] as usize;
                // SAFETY: the offset is that of an index below `end`, which is in bounds.
                let particle = unsafe { &mut *particles.as_mut_ptr().byte_add(offset) };
                if ADD {
                    value += f32x4::load_array_ref(value.simd, particle.as_ref());
                }
                value.store_array(particle.as_mut());
            }
        }
    }
}

impl Batch<3> {
    /// Loads sixteen triangles.
    #[inline(always)]
    pub fn gather_all<S: Simd>(&self, simd: S, particles: &[Vec4]) -> [Points<S>; 3] {
        [
            self.gather(simd, particles, 0),
            self.gather(simd, particles, 1),
            self.gather(simd, particles, 2),
        ]
    }
}

/// Batches, and the constraint that each lane holds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Batches<const N: usize> {
    pub batches: Vec<Batch<N>>,
    sources: Vec<[u32; LANES]>,
    len: usize,
}

const EMPTY: u32 = u32::MAX;

impl<const N: usize> Batches<N> {
    /// Packs `constraints` in their order, for kernels that only gather and accumulate. Spare lanes
    /// use the particle `spare`.
    pub fn in_order(constraints: &[[u32; N]], spare: u32) -> Self {
        // Lanes take turns from distant parts of the list, so sums rarely wait for each other.
        let count = constraints.len().div_ceil(LANES);
        let source = |index: usize| {
            if index < constraints.len() {
                index as u32
            } else {
                EMPTY
            }
        };
        let sources =
            (0..count).map(|batch| std::array::from_fn(|lane| source(lane * count + batch)));
        Self::from_sources(sources.collect(), constraints, spare)
    }

    /// Packs `constraints` roughly in their order, so that no particle appears twice in a batch.
    /// Nor does it appear in the next batch, which the CPU can therefore start early.
    pub fn disjoint(constraints: &[[u32; N]], spare: u32) -> Self {
        let mut sources: Vec<[u32; LANES]> = Vec::new();
        // Bit sets over the 64 batches from `first`. A particle's set is kept with its own `first`.
        let (mut first, mut full) = (0u32, 0u64);
        let mut uses = vec![(0u32, 0u64); spare as usize + 1];
        let rebased =
            |(base, bits): (u32, u64), first: u32| bits.checked_shr(first - base).unwrap_or(0);
        for (index, corners) in constraints.iter().enumerate() {
            let slot = loop {
                let used = corners
                    .iter()
                    .fold(0, |bits, &p| bits | rebased(uses[p as usize], first));
                let free = !(used | used << 1 | used >> 1 | full);
                if free != 0 {
                    break free.trailing_zeros();
                }
                (first, full) = (first + 1, full >> 1);
            };
            for &particle in corners {
                let used = &mut uses[particle as usize];
                *used = (first, rebased(*used, first) | 1 << slot);
            }
            let batch = (first + slot) as usize;
            sources.resize(sources.len().max(batch + 1), [EMPTY; LANES]);
            let lane = sources[batch].partition_point(|&source| source != EMPTY);
            sources[batch][lane] = index as u32;
            full |= u64::from(lane == LANES - 1) << slot;
            while full & 1 == 1 {
                (first, full) = (first + 1, full >> 1);
            }
        }
        sources.retain(|lanes| lanes[0] != EMPTY);
        Self::from_sources(sources, constraints, spare)
    }

    fn from_sources(sources: Vec<[u32; LANES]>, constraints: &[[u32; N]], spare: u32) -> Self {
        let corners = |source: u32| {
            constraints
                .get(source as usize)
                .copied()
                .unwrap_or([spare; N])
        };
        let batches = sources
            .iter()
            .map(|lanes| Batch::new(lanes.map(corners)))
            .collect();
        Self {
            batches,
            sources,
            len: constraints.len(),
        }
    }

    /// The number of constraints.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The constraint in a lane that is not spare.
    pub fn source(&self, batch: usize, lane: usize) -> usize {
        self.sources[batch][lane] as usize
    }

    /// For each batch, `K` values of each constraint, and zeros in the spare lanes.
    pub fn lanes<const K: usize>(
        &self,
        values: impl Fn(usize) -> [f32; K],
    ) -> impl Iterator<Item = [Lanes; K]> {
        self.sources.iter().map(move |sources| {
            let rows = sources.map(|source| {
                if source == EMPTY {
                    [0.0; K]
                } else {
                    values(source as usize)
                }
            });
            std::array::from_fn(|k| Lanes(rows.map(|row| row[k])))
        })
    }
}
