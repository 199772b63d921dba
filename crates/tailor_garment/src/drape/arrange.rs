//! Moves the laid-out pieces to where sewing them will put the garment on the body.

use glam::{Quat, Vec3, Vec3Swizzles};
use tailor_solver::lowest_joined;

use super::Body;
use crate::{Figure, GarmentMesh};

/// A sleeve this far to one side of its arm, in metres, still closes round it.
const ON_ARM: f32 = 0.03;

impl GarmentMesh {
    fn middle(&self, parts: impl IntoIterator<Item = usize>) -> Vec3 {
        let vertices = parts
            .into_iter()
            .flat_map(|it| self.parts[it].vertices.clone());
        let sum = vertices
            .map(|vertex| self.positions[vertex].extend(1.0))
            .sum::<glam::Vec4>();
        sum.truncate() / sum.w
    }

    fn top(&self, part: usize) -> f32 {
        let positions = self.positions[self.parts[part].vertices.clone()].iter();
        positions.fold(f32::MIN, |top, at| top.max(at.y))
    }

    /// For each part, the sign of its X if it belongs to a sleeve: to a group of parts that starts
    /// at a shoulder and lies where an arm could.
    pub(super) fn sleeves(&self, figure: &Figure) -> Vec<Option<f32>> {
        let sides = Vec::from_iter((0..self.parts.len()).map(|part| {
            let offset = self.middle([part]) - figure.shoulders;
            let out = offset.x.abs() - 0.5 * figure.shoulder_width;
            let drop = (-offset.y).atan2(out).to_degrees();
            (figure.shoulder_width > 0.0 && (-50.0..68.0).contains(&drop))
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
                self.top(part) > figure.shoulders.y - 0.1 * figure.stature;
        }
        let sleeves = sides.into_iter().zip(groups);
        (sleeves.map(|(side, group)| side.filter(|_| at_shoulder[group as usize]))).collect()
    }

    /// Swings sleeves on to the arms, and closes the gaps below the piece that the rest hangs from.
    pub(super) fn arrange(&mut self, body: &Body, sleeves: &[Option<f32>]) {
        for arm in &body.arms {
            let side = Some(arm.axis.x.signum());
            let parts = (0..sleeves.len()).filter(|&part| sleeves[part] == side);
            let (towards, reach) = (self.middle(parts.clone()) - arm.shoulder)
                .xy()
                .normalize_and_length();
            let angle = towards.angle_to(arm.axis.xy());
            let excess = (angle.abs() - ON_ARM / reach).max(0.0).copysign(angle);
            let turn = Quat::from_rotation_z(excess);
            for vertex in parts.flat_map(|part| self.parts[part].vertices.clone()) {
                self.positions[vertex] =
                    arm.shoulder + turn * (self.positions[vertex] - arm.shoulder);
            }
        }
        self.lift(body, sleeves);
    }

    /// Left to the stitches, a waistband would be pulled down to meet its skirt.
    fn lift(&mut self, body: &Body, sleeves: &[Option<f32>]) {
        let heights = Vec::from_iter((0..self.parts.len()).map(|part| self.middle([part]).y));
        let hangs = |&part: &usize| {
            let is_free = !self.pins.iter().any(|pin| self.part_of(pin.vertex) == part);
            sleeves[part].is_none() && heights[part] < body.figure.shoulders.y && is_free
        };
        let mut order = Vec::from_iter((0..self.parts.len()).filter(hangs));
        order.sort_by(|&a, &b| self.top(b).total_cmp(&self.top(a)));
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
