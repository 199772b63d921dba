//! Eases overlaps and crossings by moving both ends of a substep's paths, which adds no velocity.

use glam::Vec4;

use super::response::Constraint;

/// Averages what is asked of each particle, so that many constraints move it no faster than one.
#[derive(Debug, Default)]
pub(super) struct Recovery {
    /// For each particle, a weighted sum of shifts, with the sum of the weights as `w`.
    sums: Vec<Vec4>,
    asked: Vec<u32>,
    furthest: f32,
}

impl Recovery {
    /// Starts a substep in which no particle is to move more than `furthest`.
    pub fn begin(&mut self, furthest: f32, particles: usize) {
        self.sums.resize(particles, Vec4::ZERO);
        self.furthest = furthest;
    }

    /// Asks for a step toward the constraint's thickness.
    pub fn ask(&mut self, constraint: &Constraint, previous: &[Vec4]) {
        let step = (constraint.thickness - constraint.distance(previous)).min(self.furthest);
        if step <= 0.0 {
            return;
        }
        let shares = constraint.shares(constraint.corners(previous));
        for (corner, particle) in constraint.particles.into_iter().enumerate() {
            let sum = &mut self.sums[particle as usize];
            if sum.w == 0.0 {
                self.asked.push(particle);
            }
            let shift = constraint.normal * step * shares[corner];
            *sum += shift.extend(constraint.weights[corner].abs());
        }
    }

    pub fn apply(&mut self, previous: &mut [Vec4], positions: &mut [Vec4]) {
        for particle in self.asked.drain(..).map(|particle| particle as usize) {
            let sum = std::mem::take(&mut self.sums[particle]);
            let shift = sum.with_w(0.0) / sum.w.max(1.0);
            previous[particle] += shift;
            positions[particle] += shift;
        }
    }
}
