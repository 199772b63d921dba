//! Turns sixteen particles into a vector of each coordinate, and back.

use fearless_simd::{f32x4, u8x16, u8x64};

use crate::simd::*;

/// A particle for each lane, wherever they are.
pub(crate) trait Particles {
    fn at(&self, lane: usize) -> [f32; 4];
}

impl Particles for [[f32; 4]; LANES] {
    #[inline(always)]
    fn at(&self, lane: usize) -> [f32; 4] {
        self[lane]
    }
}

impl<S: Simd> Points<S> {
    /// From four rows of four consecutive particles.
    #[inline(always)]
    pub fn from_rows([a, b, c, d]: [Floats<S>; 4]) -> Self {
        let (xz_low, yw_low) = a.deinterleave(b);
        let (xz_high, yw_high) = c.deinterleave(d);
        let (x, z) = xz_low.deinterleave(xz_high);
        let (y, w) = yw_low.deinterleave(yw_high);
        Self {
            xyz: Vectors { x, y, z },
            w,
        }
    }

    #[inline(always)]
    pub fn into_rows(self) -> [Floats<S>; 4] {
        let (xz_low, xz_high) = self.xyz.x.interleave(self.xyz.z);
        let (yw_low, yw_high) = self.xyz.y.interleave(self.w);
        let (a, b) = xz_low.interleave(yw_low);
        let (c, d) = xz_high.interleave(yw_high);
        [a, b, c, d]
    }

    /// Loads the particles one by one.
    #[inline(always)]
    pub fn from_each(simd: S, particles: &impl Particles) -> Self {
        let rows = [
            row(simd, particles, 0),
            row(simd, particles, 1),
            row(simd, particles, 2),
            row(simd, particles, 3),
        ];
        if !S::IS_HALF {
            return Self::from_rows(rows);
        }
        let [x, y, z, w] = transpose_quads(rows);
        Self {
            xyz: Vectors { x, y, z },
            w,
        }
    }

    /// The particle of each lane.
    #[inline(always)]
    pub fn into_each(self) -> [f32x4<S>; LANES] {
        let mut particles = [f32x4::splat(self.w.simd, 0.0); LANES];
        let rows = if S::IS_HALF {
            transpose_quads([self.xyz.x, self.xyz.y, self.xyz.z, self.w])
        } else {
            self.into_rows()
        };
        for (index, row) in rows.into_iter().enumerate() {
            let ((low, high), [a, b, c, d]) = (row.split(), lanes::<S>(index));
            (particles[a], particles[b]) = low.split();
            (particles[c], particles[d]) = high.split();
        }
        particles
    }
}

/// The lanes whose particles make up a row. In half-width registers they are every fourth, so that no
/// shuffle need leave its 128 bits.
#[inline(always)]
fn lanes<S: Simd>(row: usize) -> [usize; 4] {
    let (first, step) = if S::IS_HALF { (row, 4) } else { (4 * row, 1) };
    [first, first + step, first + 2 * step, first + 3 * step]
}

#[inline(always)]
fn row<S: Simd>(simd: S, particles: &impl Particles, index: usize) -> Floats<S> {
    let [a, b, c, d] = lanes::<S>(index);
    let a = vector::<_, f32x4<_>>(simd, particles.at(a));
    let b = vector::<_, f32x4<_>>(simd, particles.at(b));
    let c = vector::<_, f32x4<_>>(simd, particles.at(c));
    let d = vector::<_, f32x4<_>>(simd, particles.at(d));
    a.combine(b).combine(c.combine(d))
}

/// Transposes the four lanes of each quarter with the four rows.
#[inline(always)]
fn transpose_quads<S: Simd>([a, b, c, d]: [Floats<S>; 4]) -> [Floats<S>; 4] {
    let (ab_low, ab_high) = (mix(a, b, [0, 4, 1, 5]), mix(a, b, [2, 6, 3, 7]));
    let (cd_low, cd_high) = (mix(c, d, [0, 4, 1, 5]), mix(c, d, [2, 6, 3, 7]));
    [
        mix(ab_low, cd_low, [0, 1, 4, 5]),
        mix(ab_low, cd_low, [2, 3, 6, 7]),
        mix(ab_high, cd_high, [0, 1, 4, 5]),
        mix(ab_high, cd_high, [2, 3, 6, 7]),
    ]
}

/// In each quarter, `picks` of the four lanes of `a` and then of `b`. For constant picks, the
/// compiler makes this one instruction.
#[inline(always)]
fn mix<S: Simd>(a: Floats<S>, b: Floats<S>, picks: [u8; 4]) -> Floats<S> {
    let (mut bytes, mut of_b) = ([[0; 4]; 4], 0);
    for (lane, pick) in picks.into_iter().enumerate() {
        let first = pick % 4 * 4;
        bytes[lane] = [first, first + 1, first + 2, first + 3];
        of_b |= u64::from(pick / 4) << lane;
    }
    let bytes = u8x64::block_splat(vector::<_, u8x16<_>>(a.simd, bytemuck::cast(bytes)));
    Mask::from_bitmask(a.simd, of_b * 0x1111).select(
        b.swizzle_dyn_within_blocks(bytes),
        a.swizzle_dyn_within_blocks(bytes),
    )
}
