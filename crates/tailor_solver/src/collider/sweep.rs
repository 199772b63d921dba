//! A collider's motion through one substep, and what it needs to know of the cloth there.

use glam::{Affine3A, DVec3, Mat3, Vec3};

use crate::{Pose, simd::*};

/// One substep, as colliders see it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Substep {
    pub h: f32,
    /// Its start and end, as fractions of the frame.
    pub span: [f32; 2],
    /// The island's origin.
    pub origin: DVec3,
    /// How far cloth may have been eased out of other cloth, and so into a collider.
    pub eased: f32,
}

/// A collider's motion through one substep, seen from the island's origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sweep {
    /// Its placement as the substep begins.
    pub center: Vec3,
    pub rotation: Mat3,
    pub inverse: Mat3,
    /// A local point `p` moves by `travel + turn * p`.
    pub travel: Vec3,
    pub turn: Mat3,
}

impl Sweep {
    pub fn new(origin: DVec3, [from, to]: [Pose; 2]) -> Self {
        let rotation = Mat3::from_quat(from.rotation);
        Self {
            center: (from.translation - origin).as_vec3(),
            rotation,
            inverse: rotation.transpose(),
            travel: (to.translation - from.translation).as_vec3(),
            turn: Mat3::from_quat(to.rotation) - rotation,
        }
    }

    /// Takes points into the collider's frame as the substep ends.
    pub fn final_inverse(&self) -> Affine3A {
        let inverse = (self.rotation + self.turn).transpose();
        Affine3A::from_mat3_translation(inverse, -(inverse * (self.center + self.travel)))
    }

    /// `points` in the collider's frame, as the substep begins.
    #[inline(always)]
    pub fn local<S: Simd>(&self, points: Vectors<S>) -> Vectors<S> {
        (points - Vectors::splat(points.x.simd, self.center)).transformed(&self.inverse)
    }

    /// How far the collider carries its `local` points.
    #[inline(always)]
    pub fn motion<S: Simd>(&self, local: Vectors<S>) -> Vectors<S> {
        local.transformed(&self.turn) + Vectors::splat(local.x.simd, self.travel)
    }

    /// Where points that go from `start` to `end` begin in the collider's frame, and how far they
    /// move in it.
    #[inline(always)]
    pub fn path<S: Simd>(&self, start: Vectors<S>, end: Vectors<S>) -> [Vectors<S>; 2] {
        let local = self.local(start);
        let step = (end - start - self.motion(local)).transformed(&self.inverse);
        [local, step]
    }
}

/// One cloth against one collider for one substep.
#[derive(Clone, Copy, Debug)]
pub(super) struct Encounter {
    pub sweep: Sweep,
    /// The furthest that cloth is moved out of an overlap.
    pub recovery: f32,
    /// The substep's length, in seconds.
    pub h: f32,
    /// Its start and length, as fractions of the frame.
    pub time: f32,
    pub interval: f32,
    /// The distance that particles keep.
    pub margin: f32,
    /// How far cloth may slide along a plane before that is taken anew.
    pub skin: f32,
    pub friction: f32,
    /// Cloth that slips by less than this is carried.
    pub creep: f32,
}
