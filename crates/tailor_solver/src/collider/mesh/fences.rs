//! The planes that keep a block of particles from every triangle within their reach.

use crate::{
    boxes::{Columns, FAR},
    collider::plane::Plane,
    simd::*,
};

/// Enough for the corner of a room.
pub(super) const PLANES: usize = 3;

/// One [`Plane`] for each lane.
#[derive(Clone, Copy, Debug)]
pub(super) struct Planes {
    pub normal: Columns,
    pub offset: Lanes,
    pub velocity: Columns,
}

impl Planes {
    pub fn get(&self, lane: usize) -> Plane {
        Plane {
            normal: self.normal.get(lane),
            offset: self.offset.0[lane],
            velocity: self.velocity.get(lane),
        }
    }

    pub fn set(&mut self, lane: usize, plane: Plane) {
        self.normal.set(lane, plane.normal);
        self.offset.0[lane] = plane.offset;
        self.velocity.set(lane, plane.velocity);
    }

    /// Has the `chosen` planes pass through `points` at `time`.
    #[inline(always)]
    pub fn replace<S: Simd>(
        &mut self,
        chosen: Mask<S>,
        normal: Vectors<S>,
        points: Vectors<S>,
        velocity: Vectors<S>,
        time: f32,
    ) {
        let offset = normal.dot(velocity).mul_add(-time, normal.dot(points));
        self.offset
            .store(chosen.select(offset, self.offset.load(offset.simd)));
        self.normal.replace(chosen, normal);
        self.velocity.replace(chosen, velocity);
    }

    #[inline(always)]
    pub fn are_there<S: Simd>(&self, simd: S) -> Mask<S> {
        self.offset.load(simd).simd_gt(Plane::NONE.offset)
    }

    #[inline(always)]
    pub fn offset_at<S: Simd>(&self, simd: S, time: f32) -> Floats<S> {
        let rise = self.normal.load(simd).dot(self.velocity.load(simd));
        rise.mul_add(time, self.offset.load(simd))
    }

    #[inline(always)]
    pub fn height<S: Simd>(&self, points: Vectors<S>, time: f32) -> Floats<S> {
        let simd = points.x.simd;
        self.normal.load(simd).dot(points) - self.offset_at(simd, time)
    }
}

#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Fences {
    /// The most planes that a particle has.
    pub depth: usize,
    /// A bit for each particle that may be inside a solid, where no triangle need be in reach to say so.
    pub doubted: u32,
    /// Each particle's expected course: where it is as the frame begins, and how far it goes in it.
    pub origin: Columns,
    pub velocity: Columns,
    /// Its planes hold while it stays this near that course, and until its `expiry`.
    pub allowance: Lanes,
    pub expiry: Lanes,
    /// The nearest first.
    pub planes: [Planes; PLANES],
}

impl Fences {
    pub const UNKNOWN: Self = Self {
        depth: 0,
        doubted: 0,
        origin: Columns::splat(FAR),
        velocity: Columns::splat(0.0),
        allowance: Lanes([0.0; LANES]),
        expiry: Lanes([0.0; LANES]),
        planes: [Planes {
            normal: Columns::splat(0.0),
            offset: Lanes([Plane::NONE.offset; LANES]),
            velocity: Columns::splat(0.0),
        }; PLANES],
    };

    #[inline(always)]
    pub fn expected<S: Simd>(&self, simd: S, time: f32) -> Vectors<S> {
        self.origin
            .load(simd)
            .add_scaled(self.velocity.load(simd), Floats::splat(simd, time))
    }

    pub fn set(&mut self, slot: usize, lane: usize, plane: Plane) {
        self.planes[slot].set(lane, plane);
        self.depth = self.depth.max(slot + 1);
    }

    /// Drops the planes of the particles in `lanes`.
    pub fn clear(&mut self, lanes: u32) {
        kernel!(simd => for planes in &mut self.planes[..self.depth] {
            let (chosen, none) = (Mask::from_bitmask(simd, lanes.into()), Plane::NONE);
            planes.normal.replace(chosen, Vectors::splat(simd, none.normal));
            planes.offset.store(chosen.select(Floats::splat(simd, none.offset), planes.offset.load(simd)));
        });
    }
}
