//! Eases overlaps and crossings by moving both ends of a substep's paths, which adds no velocity.

use glam::Vec4;

use super::schedule::Schedule;
use crate::{boxes::Columns, simd::*};

/// Averages what is asked of each particle, so that many constraints move it no faster than one.
#[derive(Debug, Default)]
pub(super) struct Recovery {
    /// For each particle, a weighted sum of shifts, with the sum of the weights as `w`.
    sums: Vec<Vec4>,
    asked: Vec<u32>,
}

impl Recovery {
    /// Asks for a step toward the thickness of each constraint that overlaps, of at most `furthest`.
    pub fn ask(&mut self, schedule: &Schedule, furthest: f32, previous: &[Vec4]) {
        self.sums.resize(previous.len(), Vec4::ZERO);
        kernel!(simd => for (flags, group) in schedule.groups().filter(|(flags, _)| flags.overlapping != 0) {
            let state = group.state(simd, previous);
            let step = (state.thickness - state.distance).min(furthest);
            let (shifts, shares) = (Columns::of(state.normal * step), state.shares());
            for lane in Bits(Bits::of(step.simd_gt(0.0)).0 & u32::from(flags.overlapping)) {
                for (corner, (shares, weights)) in shares.iter().zip(&state.weights).enumerate() {
                    let particle = group.particles.particle(corner, lane);
                    let sum = &mut self.sums[particle as usize];
                    if sum.w == 0.0 {
                        self.asked.push(particle);
                    }
                    *sum += (shifts.get(lane) * shares[lane]).extend(weights[lane].abs());
                }
            }
        });
    }

    /// Shifts where the particles began, where they are and where free flight takes them.
    pub fn apply(&mut self, mut places: [&mut [Vec4]; 3]) {
        for particle in self.asked.drain(..).map(|particle| particle as usize) {
            let sum = std::mem::take(&mut self.sums[particle]);
            let shift = sum.with_w(0.0) / sum.w.max(1.0);
            places
                .iter_mut()
                .for_each(|places| places[particle] += shift);
        }
    }
}
