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
    offsets: [[u32; N]; LANES],
    /// Above every index in the batch.
    end: u32,
}

impl<const N: usize> Batch<N> {
    #[inline(always)]
    pub fn new(mut offsets: [[u32; N]; LANES]) -> Self {
        let end = to_offsets(offsets.as_flattened_mut());
        Self { offsets, end }
    }

    /// Replaces one lane's constraint.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, mut particles: [u32; N]) {
        self.end = self.end.max(to_offsets(&mut particles));
        self.offsets[lane] = particles;
    }

    #[inline(always)]
    pub fn particle(&self, corner: usize, lane: usize) -> u32 {
        self.offsets[lane][corner] / 16
    }

    /// Loads one corner of every constraint.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, particles: &[Vec4], corner: usize) -> Points<S> {
        assert!(self.end as usize <= particles.len());
        Points::from_each(
            simd,
            &Corner {
                offsets: &self.offsets,
                corner,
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
        for (mut value, offsets) in points.into_each().into_iter().zip(&self.offsets) {
            // SAFETY: the offset is that of an index below `end`, which is in bounds.
            let particle = unsafe {
                &mut *particles
                    .as_mut_ptr()
                    .byte_add(offsets[corner] as usize)
                    .cast::<Unaligned>()
            };
            if ADD {
                value += vector::<_, f32x4<_>>(value.simd, particle.0);
            }
            particle.0 = value.to_array();
        }
    }
}

/// Turns indices into offsets, and returns an index above them all.
#[inline(always)]
fn to_offsets(particles: &mut [u32]) -> u32 {
    let mut highest = 0;
    for particle in particles {
        highest = highest.max(*particle);
        *particle <<= 4;
    }
    assert!(highest < u32::MAX / 16, "too many particles");
    highest + 1
}

/// One corner of a batch whose bounds have been checked.
struct Corner<'a, const N: usize> {
    offsets: &'a [[u32; N]; LANES],
    corner: usize,
    particles: &'a [Vec4],
}

impl<const N: usize> Particles for Corner<'_, N> {
    #[inline(always)]
    fn at(&self, lane: usize) -> [f32; 4] {
        let first = self.particles.as_ptr().cast::<Unaligned>();
        // SAFETY: the offset is that of an index below the batch's `end`, which is in bounds.
        unsafe { (*first.byte_add(self.offsets[lane][self.corner] as usize)).0 }
    }
}

/// A particle whose alignment a debug build does not check at each access.
#[repr(C, packed)]
struct Unaligned([f32; 4]);

impl Batch<1> {
    #[inline(always)]
    pub fn of<S: Simd>(particles: u32x16<S>) -> Self {
        Self::new(bytemuck::cast(particles.to_array()))
    }

    #[inline(always)]
    pub fn particles<S: Simd>(&self, simd: S) -> u32x16<S> {
        vector::<_, u32x16<_>>(simd, bytemuck::cast(self.offsets)) >> 4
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
