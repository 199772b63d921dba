//! Keeps particles out of colliders, with friction.

use super::{Shape, sweep::Encounter};
use crate::simd::*;

/// How fast cloth that is already inside something is moved out, in m/s.
pub(crate) const RECOVERY_SPEED: f32 = 1.0;

/// Where sixteen particles stand against a surface as a substep begins.
#[derive(Clone, Copy)]
pub(crate) struct Touch<S: Simd> {
    /// The distance beyond the contact margin. Negative is an overlap.
    pub gap: Floats<S>,
    pub normal: Vectors<S>,
    /// How far the surface moves in the substep.
    pub motion: Vectors<S>,
}

impl Shape {
    /// Keeps the listed `blocks` out of a primitive. It is convex, so it lies wholly behind the
    /// plane at its nearest point.
    pub(super) fn solve(
        &self,
        encounter: &Encounter,
        blocks: &[u32],
        previous: &mut [Block],
        positions: &mut [Block],
    ) {
        let sweep = &encounter.sweep;
        kernel!(simd => for &block in blocks {
            let (previous, position) = (&mut previous[block as usize], &mut positions[block as usize]);
            let local = sweep.local(previous.load(simd).xyz);
            let (distance, normal) = self.distance(simd, local);
            let touch = Touch {
                gap: distance - encounter.margin,
                normal: normal.transformed(&sweep.rotation),
                motion: sweep.motion(local),
            };
            respond(simd, touch, encounter.friction, encounter.h, previous, position);
        });
    }
}

#[inline(always)]
pub(crate) fn respond<S: Simd>(
    simd: S,
    touch: Touch<S>,
    friction: f32,
    h: f32,
    previous: &mut Block,
    position: &mut Block,
) {
    let Touch {
        gap,
        normal,
        motion,
    } = touch;
    let (mut start, mut end) = (previous.load(simd), position.load(simd));
    let relative = end.xyz - start.xyz - motion;
    let approach = relative.dot(normal);
    let touching = gap.min(gap + approach).simd_lt(0.0) & end.w.simd_gt(0.0);
    if !touching.any_true() {
        return;
    }
    let zero = Floats::splat(simd, 0.0);
    // An overlap from before moves both ends of the path, so it adds no velocity.
    let recovery = touching.select((-gap).clamp(0.0, RECOVERY_SPEED * h), zero);
    let push = touching.select((-gap.max(0.0) - approach).max(0.0), zero);
    // Coulomb's law on displacements: static while the push can cancel the whole slip.
    let slip = relative.add_scaled(normal, -approach);
    let held = (push * friction / slip.length()).min(1.0);
    start.xyz = start.xyz.add_scaled(normal, recovery);
    end.xyz = end
        .xyz
        .add_scaled(normal, recovery + push)
        .add_scaled(slip, -held);
    previous.store(start);
    position.store(end);
}
