//! Sixteen-lane vector maths. Kernels are generic over [`Simd`], and [`kernel!`] runs them with the
//! best instruction set of the CPU. All that a kernel calls must be `#[inline(always)]`, or it is
//! compiled for the baseline CPU.

use std::ops::{Add, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};
pub(crate) use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u32x16};
use glam::{Mat3, Vec3, Vec4};

pub(crate) const LANES: usize = 16;

/// Added to divisors that can be zero.
pub(crate) const TINY: f32 = 1e-30;

pub(crate) type Floats<S> = f32x16<S>;
pub(crate) type Mask<S> = mask32x16<S>;

/// `kernel!(simd => work(simd))` runs `work` with the CPU's best instruction set.
macro_rules! kernel {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $body)
    };
}
pub(crate) use kernel;

/// These are constants so that the compiler never sees the paths that a CPU does not take.
pub(crate) trait Width: Simd {
    /// Whether the CPU holds all lanes in one register.
    const IS_WHOLE: bool = Self::f32s::LEN >= LANES;
    /// Whether it holds half of them. Such a register is slow to shuffle across its middle.
    const IS_HALF: bool = Self::f32s::LEN == LANES / 2;
}

impl<S: Simd> Width for S {}

/// The library's own loads go through memory in a debug build, to check that they do not overlap.
#[inline(always)]
pub(crate) fn vector<S: Simd, V: SimdBase<S>>(simd: S, lanes: V::Array) -> V {
    let mut vector = V::splat(simd, V::Element::default());
    *vector.as_mut_array() = lanes;
    vector
}

/// One stored value for each lane.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Floats<S> {
        vector(simd, self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, values: Floats<S>) {
        values.store_array(&mut self.0);
    }
}

/// Sixteen particles in a row, each as x, y, z and a fourth value.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block([Lanes; 4]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Points<S> {
        if S::IS_HALF {
            return Points::from_each(simd, bytemuck::cast_ref::<_, [[f32; 4]; LANES]>(self));
        }
        let [a, b, c, d] = &self.0;
        Points::from_rows([a.load(simd), b.load(simd), c.load(simd), d.load(simd)])
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, points: Points<S>) {
        if S::IS_HALF {
            let stored = bytemuck::cast_mut::<_, [[f32; 4]; LANES]>(self);
            for (stored, particle) in stored.iter_mut().zip(points.into_each()) {
                particle.store_array(stored);
            }
            return;
        }
        let [x, y, z, w] = points.into_rows();
        self.store_columns(Points {
            xyz: Vectors { x, y, z },
            w,
        });
    }

    /// Loads what [`store_columns`](Self::store_columns) left.
    #[inline(always)]
    pub fn load_columns<S: Simd>(&self, simd: S) -> Points<S> {
        let [x, y, z, w] = &self.0;
        Points {
            xyz: Vectors {
                x: x.load(simd),
                y: y.load(simd),
                z: z.load(simd),
            },
            w: w.load(simd),
        }
    }

    /// Stores the particles as they are in registers, for a kernel that comes back to them often.
    #[inline(always)]
    pub fn store_columns<S: Simd>(&mut self, Points { xyz, w }: Points<S>) {
        let stored = &mut self.0;
        stored[0].store(xyz.x);
        stored[1].store(xyz.y);
        stored[2].store(xyz.z);
        stored[3].store(w);
    }
}

/// The particles of `blocks`, one by one.
#[inline(always)]
pub(crate) fn each(blocks: &[Block]) -> &[Vec4] {
    bytemuck::cast_slice(blocks)
}

/// The particles of `blocks`, one by one.
#[inline(always)]
pub(crate) fn each_mut(blocks: &mut [Block]) -> &mut [Vec4] {
    bytemuck::cast_slice_mut(blocks)
}

/// Blocks in which each particle is a copy of one of `parents`, with at least one spare.
pub(crate) fn inherited(blocks: &[Block], parents: &[u32]) -> Vec<Block> {
    let mut copies = vec![Block::default(); parents.len() / LANES + 1];
    each_mut(&mut copies)
        .iter_mut()
        .zip(parents)
        .for_each(|(copy, &parent)| *copy = each(blocks)[parent as usize]);
    copies
}

/// The lanes that are set in a bit mask, lowest first.
pub(crate) struct Bits(pub u32);

impl Bits {
    #[inline(always)]
    pub fn of<S: Simd>(mask: Mask<S>) -> Self {
        Self(mask.to_bitmask() as u32)
    }
}

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = self.0.trailing_zeros() as usize;
        self.0 &= self.0.wrapping_sub(1);
        (lane < LANES).then_some(lane)
    }
}

/// Writes the `chosen` codes at the start of `room`, and returns how many they are.
#[inline(always)]
pub(crate) fn append<S: Simd>(room: &mut [u32], codes: u32x16<S>, chosen: Mask<S>) -> usize {
    if S::IS_WHOLE {
        return append_register(room, codes, chosen);
    }
    let ((low, high), chosen) = (codes.split(), codes.simd.split_mask32x16(chosen));
    let count = append_register(room, low, chosen.0);
    count + append_register(&mut room[count..], high, chosen.1)
}

/// The same for a vector of the CPU's own width.
#[inline(always)]
pub(crate) fn append_register<S: Simd, V: SimdInt<S, Element = u32>>(
    room: &mut [u32],
    codes: V,
    chosen: V::Mask,
) -> usize {
    codes.compress(chosen).store_slice(&mut room[..V::LEN]);
    chosen.to_bitmask().count_ones() as usize
}

/// Sixteen particles in registers. For positions and velocities, `w` is the inverse mass.
#[derive(Clone, Copy)]
pub(crate) struct Points<S: Simd> {
    pub xyz: Vectors<S>,
    pub w: Floats<S>,
}

/// Sixteen 3D vectors.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
    pub z: Floats<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, vector: Vec3) -> Self {
        Self {
            x: Floats::splat(simd, vector.x),
            y: Floats::splat(simd, vector.y),
            z: Floats::splat(simd, vector.z),
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.z
            .mul_add(other.z, self.y.mul_add(other.y, self.x * other.x))
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y.mul_sub(other.z, self.z * other.y),
            y: self.z.mul_sub(other.x, self.x * other.z),
            z: self.x.mul_sub(other.y, self.y * other.x),
        }
    }

    #[inline(always)]
    pub fn length_squared(self) -> Floats<S> {
        self.dot(self)
    }

    /// Never zero, so it is safe to divide by.
    #[inline(always)]
    pub fn length(self) -> Floats<S> {
        (self.length_squared() + TINY).sqrt()
    }

    /// `self + direction * scale`.
    #[inline(always)]
    pub fn add_scaled(self, direction: Self, scale: Floats<S>) -> Self {
        Self {
            x: direction.x.mul_add(scale, self.x),
            y: direction.y.mul_add(scale, self.y),
            z: direction.z.mul_add(scale, self.z),
        }
    }

    /// `matrix * self`.
    #[inline(always)]
    pub fn transformed(self, matrix: &Mat3) -> Self {
        let simd = self.x.simd;
        (Self::splat(simd, matrix.x_axis) * self.x)
            .add_scaled(Self::splat(simd, matrix.y_axis), self.y)
            .add_scaled(Self::splat(simd, matrix.z_axis), self.z)
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self {
            x: self.x.min(other.x),
            y: self.y.min(other.y),
            z: self.z.min(other.z),
        }
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self {
            x: self.x.max(other.x),
            y: self.y.max(other.y),
            z: self.z.max(other.z),
        }
    }

    #[inline(always)]
    pub fn reduce_min(self) -> Vec3 {
        Vec3::new(
            self.x.reduce_min(),
            self.y.reduce_min(),
            self.z.reduce_min(),
        )
    }

    #[inline(always)]
    pub fn reduce_max(self) -> Vec3 {
        Vec3::new(
            self.x.reduce_max(),
            self.y.reduce_max(),
            self.z.reduce_max(),
        )
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, if_true: Self, if_false: Self) -> Self {
        Self {
            x: mask.select(if_true.x, if_false.x),
            y: mask.select(if_true.y, if_false.y),
            z: mask.select(if_true.z, if_false.z),
        }
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
            z: self.z + other.z,
        }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
            z: self.z - other.z,
        }
    }
}

impl<S: Simd> Neg for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self {
            x: -self.x,
            y: -self.y,
            z: -self.z,
        }
    }
}

impl<S: Simd> Mul<Floats<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: Floats<S>) -> Self {
        Self {
            x: self.x * scale,
            y: self.y * scale,
            z: self.z * scale,
        }
    }
}
