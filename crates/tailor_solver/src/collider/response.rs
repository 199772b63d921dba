//! Keeps particles out of colliders, with friction.

use super::{Shape, runs::Run, sweep::Encounter};
use crate::{simd::*, threads::Threads};

/// How fast cloth that is already inside something is moved out, in m/s.
pub(super) const RECOVERY_SPEED: f32 = 1.0;
/// The blocks that are worth handing to another thread.
const FEWEST_BLOCKS: usize = 192;

impl Shape {
    /// Keeps a `run` out of a primitive. It is convex, so it lies wholly behind the
    /// plane at its nearest point.
    pub(super) fn solve(&self, encounter: &Encounter, run: Run, threads: Threads) {
        let sweep = &encounter.sweep;
        let runs = run.split(threads, FEWEST_BLOCKS);
        threads.for_each(runs, &|run| kernel!(simd => for block in run.listed() {
            let (previous, position) = (&mut run.previous[block], &mut run.positions[block]);
            let (mut start, mut end) = (previous.load(simd), position.load(simd));
            let local = sweep.local(start.xyz);
            let (distance, normal) = self.distance(simd, local);
            let (gap, normal) = (distance - encounter.margin, normal.transformed(&sweep.rotation));
            let relative = end.xyz - start.xyz - sweep.motion(local);
            if let Some(Response { recovery, change, carried }) = Response::new(gap, normal, relative, end.w.simd_gt(0.0), encounter) {
                (start.xyz, end.xyz) = (start.xyz + recovery, end.xyz + (recovery + change));
                previous.store(start);
                position.store(end);
                run.carried[block] |= carried;
            }
        }));
    }
}

/// How a surface moves sixteen particles in a substep.
pub(super) struct Response<S: Simd> {
    /// For an overlap from before. It moves both ends of the path, so it adds no velocity.
    pub recovery: Vectors<S>,
    /// What moves only the end.
    pub change: Vectors<S>,
    /// A bit for each particle that goes along with the surface.
    pub carried: u16,
}

impl<S: Simd> Response<S> {
    /// For particles that begin `gap` beyond the margin, and take the `relative` step against the
    /// surface. There is none if none of them touches it.
    #[inline(always)]
    pub fn new(
        gap: Floats<S>,
        normal: Vectors<S>,
        relative: Vectors<S>,
        is_free: Mask<S>,
        encounter: &Encounter,
    ) -> Option<Self> {
        let approach = relative.dot(normal);
        let touching = gap.min(gap + approach).simd_lt(0.0) & is_free;
        if !touching.any_true() {
            return None;
        }
        let zero = Floats::splat(gap.simd, 0.0);
        let recovery = touching.select((-gap).clamp(0.0, encounter.recovery), zero);
        let push = touching.select((-gap.max(0.0) - approach).max(0.0), zero);
        // Coulomb's law on displacements: static while the push can cancel the whole slip.
        let slip = relative.add_scaled(normal, -approach);
        let (grip, length) = (push * encounter.friction, slip.length());
        let held = (grip / length).min(1.0);
        let is_carried = touching & (length - grip).simd_lt(encounter.creep);
        Some(Self {
            recovery: normal * recovery,
            change: (normal * push).add_scaled(slip, -held),
            carried: is_carried.to_bitmask() as u16,
        })
    }
}
