//! Moves the particles of sixteen constraints between memory and registers.
//!
//! This is the crate's only `unsafe` code. It checks bounds once for a batch, against the batch's
//! highest index, in place of once for each of its up to 96 particles, and it prefetches.
#![allow(unsafe_code)]

use fearless_simd::{f32x4, u32x16};
use glam::Vec4;

use crate::{simd::*, transpose::Particles};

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

    /// One corner of every constraint.
    #[inline(always)]
    pub fn particles<S: Simd>(&self, simd: S, corner: usize) -> u32x16<S> {
        vector::<_, u32x16<_>>(simd, self.offsets[corner]) >> 4
    }

    /// Loads one corner of every constraint.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, particles: &[Vec4], corner: usize) -> Points<S> {
        assert!(self.end as usize <= particles.len());
        Points::from_each(
            simd,
            &Corner {
                offsets: &self.offsets[corner],
                particles,
            },
        )
    }

    /// Stores one corner of every constraint. Where a particle repeats, the last lane wins.
    #[inline(always)]
    fn scatter<S: Simd>(&self, particles: &mut [Vec4], corner: usize, points: Points<S>) {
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
        for (mut value, &offset) in points.into_each().into_iter().zip(&self.offsets[corner]) {
            // SAFETY: the offset is that of an index below `end`, which is in bounds.
            let particle = unsafe {
                &mut *particles
                    .as_mut_ptr()
                    .byte_add(offset as usize)
                    .cast::<Unaligned>()
            };
            if ADD {
                value += vector::<_, f32x4<_>>(value.simd, particle.0);
            }
            particle.0 = value.to_array();
        }
    }
}

/// One corner of a batch whose bounds have been checked.
struct Corner<'a> {
    offsets: &'a [u32; LANES],
    particles: &'a [Vec4],
}

impl Particles for Corner<'_> {
    #[inline(always)]
    fn at(&self, lane: usize) -> [f32; 4] {
        let first = self.particles.as_ptr().cast::<Unaligned>();
        // SAFETY: the offset is that of an index below the batch's `end`, which is in bounds.
        unsafe { (*first.byte_add(self.offsets[lane] as usize)).0 }
    }
}

/// A particle whose alignment a debug build does not check at each access.
#[repr(C, packed)]
struct Unaligned([f32; 4]);

impl Batch<3> {
    /// From the triangle in each lane, for batches that are made as they are needed.
    #[inline(always)]
    pub fn of_triangles<'a, S: Simd>(simd: S, triangle: impl Fn(usize) -> &'a [u32; 3]) -> Self {
        let [mut a, mut b, mut c] = [[0; LANES]; 3];
        for lane in 0..LANES {
            [a[lane], b[lane], c[lane]] = *triangle(lane);
        }
        Self::from_corners([vector(simd, a), vector(simd, b), vector(simd, c)])
    }

    /// Loads sixteen triangles.
    #[inline(always)]
    pub fn gather_all<S: Simd>(&self, simd: S, particles: &[Vec4]) -> [Points<S>; 3] {
        [
            self.gather(simd, particles, 0),
            self.gather(simd, particles, 1),
            self.gather(simd, particles, 2),
        ]
    }

    /// Stores sixteen triangles.
    #[inline(always)]
    pub fn scatter_all<S: Simd>(&self, particles: &mut [Vec4], [a, b, c]: [Points<S>; 3]) {
        self.scatter(particles, 0, a);
        self.scatter(particles, 1, b);
        self.scatter(particles, 2, c);
    }
}

/// Starts to load as much as `item`, from further on in its list. The CPU's own guesses stop at the
/// end of each page of memory, which leaves a cloth that is larger than the caches waiting.
#[inline(always)]
pub(crate) fn read_ahead<T>(item: &T) {
    const BYTES_AHEAD: usize = 6144;
    prefetch(std::ptr::from_ref(item).wrapping_byte_add(BYTES_AHEAD));
}

/// Starts to load `item`, for a loop whose turns are too long for the CPU to see the next coming.
#[inline(always)]
pub(crate) fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: it is only a hint, which is valid for any address and on every x86-64 CPU.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(item.wrapping_byte_add(offset).cast()) };
    }
    let _ = item;
}
