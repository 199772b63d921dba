//! The planes that keep each particle of a cloth from one mesh. They are looked for again only when
//! the particle has moved against the surface, so settled and distant cloth searches nothing.

use glam::Vec3;

use super::{Scratch, Surface, fences::Fences};
use crate::{
    boxes::{Columns, FAR},
    collider::{plane::Plane, response::Response, runs::Run, sweep::Encounter},
    simd::*,
    threads::{Benches, Threads, front},
};

/// When a particle is surveyed for, so are those in its block that have used this share of their
/// allowance. Together they cost little more.
const NEARLY: f32 = 0.6;
/// A particle's expected course may be off its first step by this share of the skin.
const VEERING: f32 = 0.5;
/// The blocks that are worth handing to another thread.
const FEWEST_BLOCKS: usize = 16;

#[derive(Debug, Default)]
pub(in crate::collider) struct ParticlePlanes(Vec<Fences>);

impl ParticlePlanes {
    /// Forgets everything.
    pub fn restart(&mut self, blocks: usize) {
        self.0.clear();
        self.0.resize(blocks, Fences::UNKNOWN);
    }

    /// Begins a frame in which the surface deforms anew. The planes stay where the last frame left
    /// them, as a memory of sides.
    pub fn expire(&mut self) {
        kernel!(simd => for fences in &mut self.0 {
            fences.origin = Columns::of(fences.expected(simd, 1.0));
            (fences.velocity, fences.expiry) = (Columns::splat(0.0), Lanes::default());
            for planes in &mut fences.planes[..fences.depth] {
                planes.offset.store(planes.offset_at(simd, 1.0));
                planes.velocity = Columns::splat(0.0);
            }
        });
    }

    /// Drops a particle's planes. If it `is_loose` it gets no others in this frame, and if not it is
    /// looked for as if it could be anywhere.
    pub fn forget(&mut self, particle: usize, is_loose: bool) {
        let (fences, lane) = (&mut self.0[particle / LANES], particle % LANES);
        let (origin, allowance) = if is_loose { (0.0, FAR) } else { (FAR, 0.0) };
        fences.clear(1 << lane);
        (fences.allowance.0[lane], fences.expiry.0[lane]) = (allowance, FAR);
        fences.origin.set(lane, Vec3::splat(origin));
    }

    /// Has a particle checked for being inside a solid.
    pub fn doubt(&mut self, particle: usize) {
        let (fences, lane) = (&mut self.0[particle / LANES], particle % LANES);
        fences.doubted |= 1 << lane;
        fences.expiry.0[lane] = 0.0;
    }

    /// The planes of a particle that is at `point` as the frame ends.
    pub fn of(&self, particle: usize, point: Vec3) -> impl Iterator<Item = Plane> {
        let lane = particle % LANES;
        let is_current = move |fences: &&Fences| {
            point.distance(fences.origin.get(lane) + fences.velocity.get(lane))
                < 2.0 * fences.allowance.0[lane]
        };
        let fences = self.0.get(particle / LANES).filter(is_current).into_iter();
        fences.flat_map(move |fences| {
            fences.planes[..fences.depth]
                .iter()
                .map(move |planes| planes.get(lane))
        })
    }

    /// Keeps a `run` out of `surface`.
    pub fn solve(
        &mut self,
        surface: &Surface,
        encounter: &Encounter,
        scratches: &mut Benches<Scratch>,
        run: Run,
        threads: Threads,
    ) {
        // A collider that has only now become a mesh has no fences yet.
        if self.0.is_empty() {
            return;
        }
        let (runs, mut fences) = (run.split(threads, FEWEST_BLOCKS), &mut self.0[..]);
        let scratches = scratches.take(runs.len());
        let shares = runs.map(|run| (front(&mut fences, run.positions.len()), run));
        threads.for_each(shares.zip(scratches), &|((fences, run), scratch)| {
            Self::keep_out(surface, encounter, fences, run, scratch);
        });
    }

    fn keep_out(
        surface: &Surface,
        encounter: &Encounter,
        fences: &mut [Fences],
        run: Run,
        scratch: &mut Scratch,
    ) {
        let Encounter {
            sweep,
            time,
            interval,
            ..
        } = encounter;
        kernel!(simd => for block in run.listed() {
            let (fences, previous, position) = (&mut fences[block], &mut run.previous[block], &mut run.positions[block]);
            let (mut start, mut end) = (previous.load(simd), position.load(simd));
            let (is_free, [local, step]) = (end.w.simd_gt(0.0), sweep.path(start.xyz, end.xyz));
            let off = (local + step - fences.expected(simd, time + interval)).length_squared();
            let (allowance, expiry) = (fences.allowance.load(simd), fences.expiry.load(simd));
            let limit = allowance * allowance;
            if ((off.simd_gt(limit) | expiry.simd_lt(time + 0.99 * interval)) & is_free).any_true() {
                let soon = (time + 2.99 * interval).min(0.99).max(time + 0.99 * interval);
                let stale = (off.simd_gt(limit * (NEARLY * NEARLY)) | expiry.simd_lt(soon)) & is_free;
                let trend = if surface.deforms { trend(step, [start.xyz, end.xyz], &run.velocities[block], encounter) } else { step };
                fences.renew(Bits::of(stale).0, [Columns::of(local), Columns::of(trend)], surface, encounter, scratch);
            }
            let zero = Vectors::splat(simd, Vec3::ZERO);
            let (mut eased, mut changed, mut touches) = (zero, zero, false);
            // The nearest plane comes last, and so wins.
            for planes in fences.planes[..fences.depth].iter().rev() {
                let gap = planes.height(local + eased, *time) - encounter.margin;
                let relative = (step + changed).add_scaled(planes.velocity.load(simd), Floats::splat(simd, -interval));
                if let Some(response) = Response::new(gap, planes.normal.load(simd), relative, is_free, encounter) {
                    (eased, changed, touches) = (eased + response.recovery, changed + response.change, true);
                    run.carried[block] |= response.carried;
                }
            }
            if touches {
                start.xyz = start.xyz + eased.transformed(&sweep.rotation);
                end.xyz = end.xyz + (eased + changed).transformed(&sweep.rotation);
                previous.store(start);
                position.store(end);
            }
        });
    }
}

/// The step that particles are likely to keep taking, given the present one and its ends. Taut cloth is
/// pulled into the surface and pushed back in every substep, so their `velocities` are the better guess.
#[inline(always)]
fn trend<S: Simd>(
    step: Vectors<S>,
    [start, end]: [Vectors<S>; 2],
    velocities: &Block,
    encounter: &Encounter,
) -> Vectors<S> {
    let simd = step.x.simd;
    let coasted = start.add_scaled(velocities.load(simd).xyz, Floats::splat(simd, encounter.h));
    let change = (coasted - end).transformed(&encounter.sweep.inverse);
    step.add_scaled(
        change,
        (change.length().recip() * (VEERING * encounter.skin)).min(1.0),
    )
}
