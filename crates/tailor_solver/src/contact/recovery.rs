//! Eases overlaps and crossings by moving both ends of a substep's paths, which adds no velocity.

use glam::Vec4;

use super::schedule::Schedule;
use crate::{boxes::Columns, simd::*};

/// Averages what is asked of each particle, so that many constraints move it no faster than one.
#[derive(Debug, Default)]
pub(super) struct Recovery {
    /// Particles, each with a weighted sum of shifts, and the sum of the weights as `w`.
    asked: Vec<(Vec4, u32)>,
    /// For each particle, its place among those, counted from one.
    places: Vec<u32>,
}

impl Recovery {
    /// Asks for a step toward the thickness of each constraint that overlaps, of at most `furthest`.
    pub fn ask(&mut self, schedule: &Schedule, furthest: f32, previous: &[Vec4]) {
        self.places.resize(previous.len(), 0);
        kernel!(simd => for (flags, group) in schedule.groups().filter(|(flags, _)| flags.overlapping != 0) {
            let state = group.state(simd, previous);
            let step = (state.thickness - state.distance).min(furthest);
            let (shifts, shares) = (Columns::of(state.normal * step), state.shares());
            for lane in Bits(Bits::of(step.simd_gt(0.0)).0 & u32::from(flags.overlapping)) {
                for (corner, (shares, weights)) in shares.iter().zip(&state.weights).enumerate() {
                    let particle = group.particles.particle(corner, lane);
                    let place = &mut self.places[particle as usize];
                    if *place == 0 {
                        self.asked.push((Vec4::ZERO, particle));
                        *place = self.asked.len() as u32;
                    }
                    self.asked[*place as usize - 1].0 += (shifts.get(lane) * shares[lane]).extend(weights[lane].abs());
                }
            }
        });
    }

    /// Shifts where the particles began, where they are and where free flight takes them. Returns
    /// the furthest that any goes.
    pub fn apply(&mut self, mut places: [&mut [Vec4]; 3]) -> f32 {
        let mut furthest = 0f32;
        for (sum, particle) in self.asked.drain(..) {
            let particle = particle as usize;
            self.places[particle] = 0;
            let shift = sum.with_w(0.0) / sum.w.max(1.0);
            places
                .iter_mut()
                .for_each(|places| places[particle] += shift);
            furthest = furthest.max(shift.length_squared());
        }
        furthest.sqrt()
    }
}
