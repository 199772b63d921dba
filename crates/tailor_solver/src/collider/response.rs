//! Keeps particles out of colliders, with friction.

use super::{Collider, Sweep};
use crate::{Cloth, simd::*};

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

impl Collider {
    /// Contact planes are taken where the substep begins. A convex shape lies wholly behind such a
    /// plane, so nothing tunnels at any speed.
    pub(crate) fn solve(
        &self,
        sweep: &Sweep,
        cloth: &Cloth,
        h: f32,
        previous: &mut [Block],
        positions: &mut [Block],
    ) {
        let (margin, friction) = (
            cloth.margin(),
            self.friction.unwrap_or(cloth.fabric().friction),
        );
        let inverse = sweep.rotation.transpose();
        kernel!(simd => for (previous, position) in previous.iter_mut().zip(positions) {
            let local = (previous.load(simd).xyz - Vectors::splat(simd, sweep.center)).transformed(&inverse);
            let (distance, normal) = self.shape.distance(simd, local);
            let touch = Touch {
                gap: distance - margin,
                normal: normal.transformed(&sweep.rotation),
                motion: local.transformed(&sweep.turn) + Vectors::splat(simd, sweep.travel),
            };
            respond(simd, touch, friction, h, previous, position);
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
