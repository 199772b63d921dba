//! The particles of one island, and their integration through a substep.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::f32x4;

use crate::{simd::*, threads::front};

/// Share of the last substep's stretch correction that the next one starts with. It multiplies
/// stiffness by 1 / (1 − share). At one half, its lag cancels the integrator's damping, and above
/// that slow waves grow.
pub(crate) const WARM_START: f32 = 0.4;
/// The share of a change in the air's forces that those which are held take on in a step.
const FOLLOWING: f32 = 0.25;

/// The working state of an island's cloths, end to end, relative to the island's origin.
#[derive(Debug, Default)]
pub(crate) struct Particles {
    /// With the inverse mass as `w`, which is zero for pinned and spare particles.
    pub position: Vec<Block>,
    /// The position as the substep began. Moving it together with `position` adds no velocity.
    pub previous: Vec<Block>,
    /// With the inverse mass as `w`.
    pub velocity: Vec<Block>,
    /// What the stretch constraints did in the last substep, as an acceleration. While they are
    /// at work, it is where the particles would be without them.
    pub tension: Vec<Block>,
    /// Gravity and air, kept for a step that bends more than once, and for the next if there is air.
    external: Vec<Block>,
    /// Gravity and air, and then bending too, held for a few substeps.
    pub acceleration: Vec<Block>,
    /// Where the particles would end the substep with no constraints. Empty unless it is wanted.
    pub free: Vec<Block>,
}

fn rows(blocks: &[Block]) -> std::slice::Iter<'_, Lanes> {
    cast_slice(blocks).iter()
}

fn rows_mut(blocks: &mut [Block]) -> std::slice::IterMut<'_, Lanes> {
    cast_slice_mut(blocks).iter_mut()
}

/// Scales x, y and z of a row's four particles, and clears their `w`.
#[inline(always)]
fn spatial<S: Simd>(simd: S, scale: f32) -> Floats<S> {
    Floats::block_splat(f32x4::load_array(simd, [scale, scale, scale, 0.0]))
}

/// How far the `end` of a `step` is from that of free flight.
#[inline(always)]
fn correction<S: Simd>(
    [start, end]: [Floats<S>; 2],
    velocity: Floats<S>,
    step: Floats<S>,
) -> Floats<S> {
    end - velocity.mul_add(step, start)
}

impl Particles {
    pub fn resize(&mut self, blocks: usize) {
        self.kept().into_iter().for_each(Vec::clear);
        for buffer in [
            &mut self.previous,
            &mut self.external,
            &mut self.acceleration,
        ] {
            buffer.resize(blocks, Block::default());
        }
    }

    /// What cloths keep between steps.
    fn kept(&mut self) -> [&mut Vec<Block>; 3] {
        [&mut self.position, &mut self.velocity, &mut self.tension]
    }

    /// Takes a cloth's positions, velocities and tensions for a step. A cloth that is alone in its
    /// island lends the buffers themselves, and has none until [`give_back`](Self::give_back).
    pub fn take(&mut self, own: [&mut Vec<Block>; 3], blocks: Range<usize>) {
        let count = self.external.len();
        for (all, own) in self.kept().into_iter().zip(own) {
            if blocks.len() == count {
                std::mem::swap(all, own);
            } else {
                all.resize(count, Block::default());
                all[blocks.clone()].copy_from_slice(own);
            }
        }
    }

    pub fn give_back(&mut self, own: [&mut Vec<Block>; 3], blocks: Range<usize>) {
        for (all, own) in self.kept().into_iter().zip(own) {
            if blocks.len() == all.len() {
                std::mem::swap(all, own);
            } else {
                own.copy_from_slice(&all[blocks.clone()]);
            }
        }
    }

    pub fn want_free_flight(&mut self, is_wanted: bool) {
        self.free.resize(
            usize::from(is_wanted) * self.external.len(),
            Block::default(),
        );
    }

    pub fn begin_substep(&mut self) {
        std::mem::swap(&mut self.position, &mut self.previous);
    }

    pub fn slice(&mut self, blocks: Range<usize>) -> Slice<'_> {
        Slice {
            position: &mut self.position[blocks.clone()],
            previous: &mut self.previous[blocks.clone()],
            velocity: &mut self.velocity[blocks.clone()],
            tension: &mut self.tension[blocks.clone()],
            external: &mut self.external[blocks.clone()],
            acceleration: &mut self.acceleration[blocks.clone()],
            free: self.free.get_mut(blocks).unwrap_or_default(),
        }
    }
}

/// A run of [`Particles`].
pub(crate) struct Slice<'a> {
    pub position: &'a mut [Block],
    pub previous: &'a mut [Block],
    velocity: &'a mut [Block],
    tension: &'a mut [Block],
    external: &'a mut [Block],
    pub acceleration: &'a mut [Block],
    free: &'a mut [Block],
}

impl<'a> Slice<'a> {
    /// Gives up its first `blocks`.
    pub fn split_off(&mut self, blocks: usize) -> Self {
        let front = |all: &mut &'a mut [Block]| front(all, blocks);
        Self {
            position: front(&mut self.position),
            previous: front(&mut self.previous),
            velocity: front(&mut self.velocity),
            tension: front(&mut self.tension),
            external: front(&mut self.external),
            acceleration: front(&mut self.acceleration),
            free: self.free.split_off_mut(..blocks).unwrap_or_default(),
        }
    }

    /// Holds only the steady part of the air's forces through a step of `duration`, and gives the
    /// rest as a kick now. Taut cloth swings back within a step, and drag that was held all through
    /// it would drive that into a shiver.
    pub fn smooth_external(&mut self, duration: f32) {
        kernel!(simd => {
            let time = spatial(simd, (1.0 - FOLLOWING) * duration);
            for ((v, now), held) in rows_mut(self.velocity).zip(rows_mut(self.acceleration)).zip(rows(self.external)) {
                let (change, held) = (now.load(simd) - held.load(simd), held.load(simd));
                v.store(change.mul_add(time, v.load(simd)));
                now.store(change.mul_add(FOLLOWING, held));
            }
        });
    }

    /// Keeps `acceleration` for [`forget_bending`](Self::forget_bending) to go back to.
    pub fn remember_external(&mut self) {
        self.external.copy_from_slice(self.acceleration);
    }

    pub fn forget_bending(&mut self) {
        self.acceleration.copy_from_slice(self.external);
    }

    /// Has the next substep begin with `position` where the particles will be in `time`.
    pub fn look_ahead(&mut self, time: f32) {
        kernel!(simd => {
            let time = spatial(simd, time);
            for ((end, x), v) in rows_mut(self.previous).zip(rows(self.position)).zip(rows(self.velocity)) {
                end.store(v.load(simd).mul_add(time, x.load(simd)));
            }
        });
    }

    /// Moves the particles freely through a substep of length `h`. If their velocities `are_behind`,
    /// it first adds the last substep's corrections, which saves a pass over them.
    pub fn advance(&mut self, h: f32, are_behind: bool) {
        kernel!(simd => {
            let (step, warm) = (spatial(simd, h), spatial(simd, WARM_START * h * h));
            let scale = spatial(simd, f32::from(are_behind) / h);
            let outputs = rows_mut(self.position).zip(rows_mut(self.velocity)).zip(rows_mut(self.tension));
            let inputs = rows(self.previous).zip(rows(self.acceleration));
            for (((x, v), tension), (start, a)) in outputs.zip(inputs) {
                let (start, velocity) = (start.load(simd), v.load(simd));
                let velocity = correction([x.load(simd), start], velocity, step).mul_add(scale, velocity);
                let velocity = a.load(simd).mul_add(step, velocity);
                let free = velocity.mul_add(step, start);
                v.store(velocity);
                x.store(tension.load(simd).mul_add(warm, free));
                tension.store(free);
            }
        });
        self.free.copy_from_slice(&self.tension[..self.free.len()]);
    }

    /// Notes what has been corrected since [`advance`](Self::advance), for the next substep to
    /// start from.
    pub fn remember_tension(&mut self, h: f32) {
        kernel!(simd => {
            let scale = spatial(simd, 1.0 / (h * h));
            for (tension, x) in rows_mut(self.tension).zip(rows(self.position)) {
                tension.store((x.load(simd) - tension.load(simd)) * scale);
            }
        });
    }

    /// Adds the substep's corrections to the velocities. Unlike a difference of positions, this
    /// leaves free flight without rounding error.
    pub fn update_velocities(&mut self, h: f32) {
        kernel!(simd => {
            let (step, scale) = (spatial(simd, h), spatial(simd, 1.0 / h));
            for ((v, x), start) in rows_mut(self.velocity).zip(rows(self.position)).zip(rows(self.previous)) {
                let velocity = v.load(simd);
                v.store(correction([start.load(simd), x.load(simd)], velocity, step).mul_add(scale, velocity));
            }
        });
    }
}
