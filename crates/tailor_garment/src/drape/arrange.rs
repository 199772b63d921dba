//! Moves the laid-out pieces to where sewing them will put the garment on the body.

use glam::{Quat, Vec3, Vec3Swizzles};
use tailor_solver::lowest_joined;

use super::{Body, arm::Arm};
use crate::{Figure, GarmentMesh};

/// A sleeve this far to one side of its arm, in metres, still closes round it.
const ON_ARM: f32 = 0.03;

impl GarmentMesh {
    fn middle(&self, positions: &[Vec3], parts: impl IntoIterator<Item = usize>) -> Vec3 {
        let vertices = parts
            .into_iter()
            .flat_map(|it| self.parts[it].vertices.clone());
        let sum = vertices
            .map(|vertex| positions[vertex].extend(1.0))
            .sum::<glam::Vec4>();
        sum.truncate() / sum.w
    }

    fn top(&self, positions: &[Vec3], part: usize) -> f32 {
        let positions = positions[self.parts[part].vertices.clone()].iter();
        positions.fold(f32::MIN, |top, at| top.max(at.y))
    }

    /// For each part, the sign of its X if it belongs to a sleeve: to a group of parts that starts
    /// at a shoulder and lies where an arm could.
    pub(super) fn sleeves(&self, layout: &[Vec3], figure: &Figure) -> Vec<Option<f32>> {
        let sides = Vec::from_iter((0..self.parts.len()).map(|part| {
            let offset = self.middle(layout, [part]) - figure.shoulders;
            let out = offset.x.abs() - 0.5 * figure.shoulder_width;
            let drop = (-offset.y).atan2(out).to_degrees();
            (figure.shoulder_width > 0.0 && (-50.0..76.0).contains(&drop))
                .then(|| offset.x.signum())
        }));
        let sewn = self
            .stitches
            .iter()
            .map(|ends| ends.map(|end| self.part_of(end) as u32));
        let alike = sewn.filter(|&[a, b]| sides[a as usize] == sides[b as usize]);
        let groups = lowest_joined(sides.len(), alike);
        let mut at_shoulder = vec![false; sides.len()];
        for (part, &group) in groups.iter().enumerate() {
            at_shoulder[group as usize] |=
                self.top(layout, part) > figure.shoulders.y - 0.1 * figure.stature;
        }
        let sleeves = sides.into_iter().zip(groups);
        (sleeves.map(|(side, group)| side.filter(|_| at_shoulder[group as usize]))).collect()
    }

    /// Swings sleeves on to the arms, and closes the gaps below the piece that the rest hangs from.
    pub(super) fn arrange(&mut self, body: &Body, sleeves: &[Option<f32>]) {
        for arm in &body.arms {
            let side = Some(arm.axis.x.signum());
            let parts = (0..sleeves.len()).filter(|&part| sleeves[part] == side);
            let (towards, reach) = (self.middle(&self.positions, parts.clone()) - arm.shoulder)
                .xy()
                .normalize_and_length();
            let angle = towards.angle_to(arm.axis.xy());
            let excess = (angle.abs() - ON_ARM / reach).max(0.0).copysign(angle);
            let turn = Quat::from_rotation_z(excess);
            for part in parts {
                let is_cuff = self.stitches.iter().all(|ends| {
                    let [a, b] = ends.map(|end| self.part_of(end));
                    (a != part && b != part) || sleeves[a] == sleeves[b]
                });
                let points = &mut self.positions[self.parts[part].vertices.clone()];
                (points.iter_mut()).for_each(|at| *at = arm.shoulder + turn * (*at - arm.shoulder));
                if is_cuff {
                    centre_on(arm, points);
                }
            }
        }
        self.lift(body, sleeves);
    }

    /// Left to the stitches, a waistband would be pulled down to meet its skirt.
    fn lift(&mut self, body: &Body, sleeves: &[Option<f32>]) {
        let heights = Vec::from_iter(
            (0..self.parts.len()).map(|part| self.middle(&self.positions, [part]).y),
        );
        let hangs = |&part: &usize| {
            let is_free = !self.pins.iter().any(|pin| self.part_of(pin.vertex) == part);
            sleeves[part].is_none() && heights[part] < body.figure.shoulders.y && is_free
        };
        let mut order = Vec::from_iter((0..self.parts.len()).filter(hangs));
        let top = |part| self.top(&self.positions, part);
        order.sort_by(|&a, &b| top(b).total_cmp(&top(a)));
        let mut is_placed = vec![false; self.parts.len()];
        for part in order {
            let ends = self.stitches.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
            let gaps = Vec::from_iter(
                ends.filter(|&[own, other]| {
                    self.part_of(own) == part && is_placed[self.part_of(other)]
                })
                .map(|[own, other]| {
                    self.positions[other as usize].y - self.positions[own as usize].y
                }),
            );
            let lift = (gaps.iter().sum::<f32>() / gaps.len() as f32).max(0.0);
            let vertices = self.parts[part].vertices.clone();
            self.positions[vertices]
                .iter_mut()
                .for_each(|at| at.y += lift);
            is_placed[part] = true;
        }
    }
}

/// Moves a piece that is as narrow as a cuff across to the arm, or it would close beside it.
fn centre_on(arm: &Arm, points: &mut [Vec3]) {
    let across = arm.axis.xy().perp().normalize().extend(0.0);
    let offsets = points.iter().map(|&at| across.dot(at - arm.nearest(at)));
    let (low, high) = offsets.fold((f32::MAX, f32::MIN), |it, at| (it.0.min(at), it.1.max(at)));
    let shift = across * low.midpoint(high);
    points.iter_mut().for_each(|at| *at -= shift);
}
