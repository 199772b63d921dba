//! Balls round a cloth's blocks of particles, to pass over those that a collider cannot touch.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::Vec3;

use super::{Shape, sweep::Encounter};
use crate::{boxes::Columns, simd::*, threads::Threads};

/// The groups of sixteen blocks that are worth handing to another thread.
const FEWEST_GROUPS: usize = 12;

/// For each block, a ball that holds its particles all through one substep.
#[derive(Debug, Default)]
pub(super) struct Balls {
    /// Centres and radii. Spare lanes have a radius far below zero.
    groups: Vec<(Columns, Lanes)>,
    /// The furthest that a particle moves, as seen by something that moves by `drift`.
    travel: f32,
    drift: Vec3,
}

impl Balls {
    /// Fits them to the first `count` particles.
    pub fn fit(
        &mut self,
        [previous, positions]: [&[Block]; 2],
        count: usize,
        drift: Vec3,
        threads: Threads,
    ) {
        self.drift = drift;
        let spare = (Columns::default(), Lanes([f32::MIN; LANES]));
        self.groups.resize(previous.len().div_ceil(LANES), spare);
        let share = threads.share(self.groups.len(), FEWEST_GROUPS);
        let furthest = AtomicU32::new(0);
        threads.for_each(self.groups.chunks_mut(share).enumerate(), &|(number, groups)| kernel!(simd => {
            let (mut travel, first) = (Floats::splat(simd, 0.0), number * share * LANES);
            let paths = previous[first..].iter().zip(&positions[first..]).take(share * LANES);
            for (index, (previous, position)) in paths.enumerate() {
                let points = each(std::slice::from_ref(previous));
                let center: Vec3 = ((points[0] + points[5] + points[10] + points[15]) / 4.0).truncate();
                let (start, end) = (previous.load(simd).xyz, position.load(simd).xyz);
                let middle = Vectors::splat(simd, center);
                let reach = (start - middle).length_squared().max((end - middle).length_squared());
                let real = Mask::from_bitmask(simd, (1 << (count - (first + index) * LANES).min(LANES)) - 1);
                travel = real.select(travel.max((end - start - Vectors::splat(simd, drift)).length_squared()), travel);
                let (centers, radii) = &mut groups[index / LANES];
                centers.set(index % LANES, center);
                radii.0[index % LANES] = reach.reduce_max().sqrt();
            }
            // Floats that are not negative are in the order of their bits.
            furthest.fetch_max(travel.reduce_max().to_bits(), Relaxed);
        }));
        self.travel = f32::from_bits(furthest.into_inner()).sqrt();
    }

    /// Lists the blocks that may touch the solid `hull`, whose own frame is at `offset` in the
    /// collider's. Returns the furthest that a particle moves against the collider.
    pub fn near(
        &self,
        hull: &Shape,
        offset: Vec3,
        encounter: &Encounter,
        blocks: &mut Vec<u32>,
    ) -> f32 {
        let sweep = &encounter.sweep;
        let turn =
            sweep.turn.x_axis.length() + sweep.turn.y_axis.length() + sweep.turn.z_axis.length();
        blocks.clear();
        kernel!(simd => {
            let mut furthest = Floats::splat(simd, 0.0);
            for (group, (centers, radii)) in self.groups.iter().enumerate() {
                let (local, radii) = (sweep.local(centers.load(simd)), radii.load(simd));
                let motion = sweep.motion(local);
                let carried = radii.mul_add(turn, motion.length());
                let (distance, _) = hull.distance(simd, local - Vectors::splat(simd, offset));
                for lane in Bits::of(distance.simd_lt(radii + carried + encounter.margin)) {
                    blocks.push((group * LANES + lane) as u32);
                }
                furthest = furthest.max(radii.mul_add(turn, (motion - Vectors::splat(simd, self.drift)).length()));
            }
            furthest.reduce_max() + self.travel
        })
    }
}
