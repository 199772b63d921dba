//! What cloth does to rigid bodies within a frame.

use glam::{DVec3, Mat3, Quat, Vec3};

use super::{
    Body, Collider, Substep,
    body::{Coupling, Twin},
};
use crate::{Cloth, ColliderId, Pose, simd::*, solver::Colliders};

/// Taut cloth rubs within itself, or a ball would bounce in a hammock for ever. At a damping of 1,
/// it resists each m/s of a body against its pins with this share of the load that it bears: along
/// that load, and across it or in turning.
const HYSTERESIS: [f32; 2] = [10.0, 2.0];
/// That fades with speed, and would let a ball creep over every bump of a mesh. So turning is also
/// resisted at any speed, by this share of the load at a damping of 1.
const ROLLING_RESISTANCE: f32 = 0.1;

/// A body's departure from its engine's path, in one island.
#[derive(Debug)]
struct Motion {
    id: ColliderId,
    /// The end of the substep that it has been moved through, as a fraction of the frame.
    time: f32,
    /// As that substep begins, and as it ends.
    deviation: [Twin; 2],
    velocity: Twin,
    impulse: Twin,
}

impl Motion {
    /// Applies an impulse, given times the substep `h`.
    fn push(&mut self, body: &Body, impulse: Twin, h: f32) {
        let changes = [
            impulse[0] * body.inverse_mass,
            body.inverse_inertia * impulse[1],
        ];
        for (part, change) in changes.into_iter().enumerate() {
            self.deviation[1][part] += change;
            self.velocity[part] += change / h;
            self.impulse[part] += impulse[part] / h;
        }
    }

    /// The collider's pose and centre of mass at one `end` of the substep.
    fn place(
        &self,
        collider: &Collider,
        body: &Body,
        substep: Substep,
        end: usize,
    ) -> (Pose, DVec3) {
        let pose = collider.start.lerp(&collider.end, substep.span[end]);
        let arm = (body.center_of_mass - collider.end.translation).as_vec3();
        let local = collider.end.rotation.inverse() * arm;
        let [shift, turn] = self.deviation[end];
        let center = pose.transform(local) + shift.as_dvec3();
        let rotation = Quat::from_scaled_axis(turn) * pose.rotation;
        let translation = center - (rotation * local).as_dvec3();
        (
            Pose {
                translation,
                rotation,
            },
            center,
        )
    }
}

/// The bodies that one island's cloths can touch in a frame.
#[derive(Debug, Default)]
pub(crate) struct BodyMotions {
    motions: Vec<Motion>,
    /// Each particle's step before it met the body.
    steps: Vec<Vec3>,
    touched: Vec<u32>,
}

impl BodyMotions {
    /// The collider's poses at the ends of the substep. For a body, notes where the particles are
    /// going, so that [`react`](Self::react) can tell what it did to them.
    pub(super) fn watch(
        &mut self,
        id: ColliderId,
        collider: &Collider,
        substep: Substep,
        previous: &[Block],
        positions: &[Block],
    ) -> [Pose; 2] {
        let Some(coupling) = &collider.coupling else {
            return substep
                .span
                .map(|time| collider.start.lerp(&collider.end, time));
        };
        let [deviation, velocity, acceleration] = coupling.start;
        let index = self.motions.partition_point(|motion| motion.id < id);
        if self.motions.get(index).is_none_or(|motion| motion.id != id) {
            let motion = Motion {
                id,
                time: 0.0,
                deviation: [deviation; 2],
                velocity,
                impulse: Twin::default(),
            };
            self.motions.insert(index, motion);
        }
        let motion = &mut self.motions[index];
        if std::mem::replace(&mut motion.time, substep.span[1]) != substep.span[1] {
            motion.deviation[0] = motion.deviation[1];
            for (part, acceleration) in acceleration.into_iter().enumerate() {
                motion.velocity[part] += acceleration * substep.h;
                motion.deviation[1][part] += motion.velocity[part] * substep.h;
            }
        }
        let paths = each(previous).iter().zip(each(positions));
        self.steps.clear();
        self.steps
            .extend(paths.map(|(start, end)| (end - start).truncate()));
        [0, 1].map(|end| motion.place(collider, &coupling.body, substep, end).0)
    }

    /// Gives a body the momentum that it took from the particles. Those that it touched recoil with
    /// it as one rigid whole, which is stable at any ratio of masses.
    pub(super) fn react(
        &mut self,
        id: ColliderId,
        collider: &Collider,
        cloth: &Cloth,
        substep: Substep,
        previous: &[Block],
        positions: &mut [Block],
    ) {
        let Some(Coupling { body, .. }) = &collider.coupling else {
            return;
        };
        let index = self.motions.partition_point(|motion| motion.id < id);
        let (motion, positions) = (&mut self.motions[index], each_mut(positions));
        let [from, to] = [0, 1].map(|end| motion.place(collider, body, substep, end));
        let center = (to.1 - substep.origin).as_vec3();
        // Momenta are times the substep, like the displacements that they come from.
        let [mut push, mut twist, mut moment] = [Vec3::ZERO; 3];
        let (mut mass, mut inertia) = (0.0, Mat3::ZERO);
        self.touched.clear();
        for (particle, (start, end)) in each(previous).iter().zip(&*positions).enumerate() {
            let change = (end - start).truncate() - self.steps[particle];
            if change != Vec3::ZERO && end.w > 0.0 {
                let (own_mass, arm) = (end.w.recip(), end.truncate() - center);
                push -= change * own_mass;
                twist -= arm.cross(change) * own_mass;
                mass += own_mass;
                moment += arm * own_mass;
                inertia += point_inertia(arm) * own_mass;
                self.touched.push(particle as u32);
            }
        }
        let inverse_mass = body.inverse_mass / (1.0 + body.inverse_mass * mass);
        let joint_center = moment * inverse_mass;
        let added = inertia - point_inertia(moment) * inverse_mass;
        let inverse_inertia = (Mat3::IDENTITY + body.inverse_inertia * added).inverse_or_zero()
            * body.inverse_inertia;
        let turn = inverse_inertia * (twist - joint_center.cross(push));
        let shift = push * inverse_mass - turn.cross(joint_center);
        for &particle in &self.touched {
            let position = &mut positions[particle as usize];
            *position += (shift + turn.cross(position.truncate() - center)).extend(0.0);
        }
        let kept = [
            push - shift * mass - turn.cross(moment),
            twist - moment.cross(shift) - inertia * turn,
        ];
        motion.push(body, kept, substep.h);
        if let Some(pins) = cloth.pin_velocity().filter(|_| mass > 0.0) {
            let velocity = (to.1 - from.1).as_vec3() / substep.h - pins;
            let spin = 2.0 * (to.0.rotation * from.0.rotation.inverse()).xyz() / substep.h;
            let [along, across] = HYSTERESIS.map(|share| share * cloth.fabric().damping);
            let yielding = velocity.project_onto_normalized(kept[0].normalize_or_zero());
            let arm_squared =
                (inertia.x_axis.x + inertia.y_axis.y + inertia.z_axis.z) / (2.0 * mass);
            // It never outweighs the load, nor more than halves the motion in a substep.
            let load = kept[0]
                .length()
                .min(0.5 * substep.h / (along * body.inverse_mass + TINY));
            let drag = (yielding * along + (velocity - yielding) * across).clamp_length_max(1.0);
            let torque = (spin * across * arm_squared).clamp_length_max(arm_squared.sqrt());
            let axis = spin.normalize_or_zero();
            let rolling = ROLLING_RESISTANCE * cloth.fabric().damping * arm_squared.sqrt() * load;
            let stopping =
                spin.length() * substep.h / (axis.dot(body.inverse_inertia * axis) + TINY);
            let torque = torque * load + axis * rolling.min(0.5 * stopping);
            motion.push(body, [-drag * load, -torque], substep.h);
        }
    }

    /// Hands what happened in the frame to the colliders.
    pub fn end_frame(&mut self, colliders: &mut Colliders) {
        for motion in self.motions.drain(..) {
            let Some(Collider {
                coupling: Some(coupling),
                ..
            }) = colliders.get_mut(motion.id)
            else {
                continue;
            };
            coupling.receive(motion.impulse, motion.deviation[1]);
        }
    }
}

/// Of a unit mass at `arm`.
fn point_inertia(arm: Vec3) -> Mat3 {
    Mat3::from_diagonal(Vec3::splat(arm.length_squared()))
        - Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z)
}
