//! Moves the particles of sixteen constraints between memory and registers.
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
