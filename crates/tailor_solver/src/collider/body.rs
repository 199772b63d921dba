//! Colliders that give way to cloth, as the rigid bodies of another engine.
//!
//! That engine moves a body through the frame first, and feels the cloth only afterwards. Here the
//! body follows the same path plus a deviation, which is what the cloth does to it on the way.

use glam::{DVec3, Mat3, Quat, Vec3};

use super::{Collider, Substep};
use crate::{ColliderId, Pose, simd::*, solver::Colliders};

/// The share of its deviation that a body gives up in a frame, which presses the engine's body
/// towards ours. The two meet soonest without overshoot at a quarter.
const RETURN: f32 = 0.25;

/// A rigid body, as its engine has left it at the end of the frame. All is along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    /// In 1/kg.
    pub inverse_mass: f32,
    /// About the centre of mass, in 1/(kg·m²).
    pub inverse_inertia: Mat3,
    /// In the world.
    pub center_of_mass: DVec3,
    /// Of the centre of mass, in m/s.
    pub linear_velocity: Vec3,
    /// In rad/s.
    pub angular_velocity: Vec3,
    /// What it does when it touches nothing, such as fall, in m/s².
    pub acceleration: Vec3,
}

impl Body {
    pub(super) fn is_valid(&self) -> bool {
        let vectors = [
            self.center_of_mass.as_vec3(),
            self.linear_velocity,
            self.angular_velocity,
            self.acceleration,
        ];
        let Mat3 {
            x_axis,
            y_axis,
            z_axis,
        } = self.inverse_inertia;
        vectors.iter().all(|vector| vector.is_finite())
            && self.inverse_inertia.is_finite()
            && (0.0..f32::INFINITY).contains(&self.inverse_mass)
            && x_axis.x.min(y_axis.y).min(z_axis.z) >= 0.0
    }
}

/// A linear quantity and its angular counterpart.
type Twin = [Vec3; 2];

/// What a collider keeps of its body between frames.
#[derive(Clone, Debug)]
pub(super) struct Coupling {
    pub body: Body,
    /// How far the body was from its engine's when the last frame ended.
    deviation: Twin,
    /// The velocities that the engine gave in the last frame, and what the cloth added to them.
    last_velocity: Twin,
    last_impulse: Twin,
    untaken: Twin,
    /// The deviation and its rate as this frame begins, and the acceleration that is not the cloth's.
    start: [Twin; 3],
}

impl Coupling {
    pub fn new(body: Body) -> Self {
        Self {
            body,
            deviation: Twin::default(),
            last_velocity: Twin::default(),
            last_impulse: Twin::default(),
            untaken: Twin::default(),
            start: Default::default(),
        }
    }

    pub fn take_impulse(&mut self) -> (Vec3, Vec3) {
        std::mem::take(&mut self.untaken).into()
    }

    pub fn forget(&mut self) {
        (self.deviation, self.last_impulse) = Default::default();
    }

    pub fn is_pushed(&self) -> bool {
        self.last_impulse[0] != Vec3::ZERO
    }

    /// How far the body is from its engine's.
    pub fn lag(&self) -> f32 {
        self.start[0][0].length()
    }

    /// Guesses what the engine will do to the body next, so that the cloth can resist that now. A
    /// body that only cloth holds will fall freely. One on the ground will have the cloth's push
    /// cancelled. The last frame tells which, or how much of each.
    pub fn begin_frame(&mut self, duration: f32) {
        let (body, impulse) = (&self.body, std::mem::take(&mut self.last_impulse));
        let velocity = [body.linear_velocity, body.angular_velocity];
        let last_velocity = std::mem::replace(&mut self.last_velocity, velocity);
        let pushed = [
            impulse[0] * body.inverse_mass,
            body.inverse_inertia * impulse[1],
        ];
        let free = [body.acceleration * duration, Vec3::ZERO];
        let acceleration = [0, 1].map(|part| {
            let unopposed = free[part] + pushed[part];
            let seen = (velocity[part] - last_velocity[part]).dot(unopposed);
            let freedom = (seen / (unopposed.length_squared() + TINY)).clamp(0.0, 1.0);
            (unopposed * freedom - pushed[part]) / duration * f32::from(impulse[0] != Vec3::ZERO)
        });
        let deviation = std::mem::take(&mut self.deviation);
        let rate = deviation.map(|part| part * (-RETURN / duration));
        self.start = [deviation, rate, acceleration];
    }
}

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
        substep: Substep,
        previous: &[Block],
        positions: &mut [Block],
    ) {
        let Some(Coupling { body, .. }) = &collider.coupling else {
            return;
        };
        let index = self.motions.partition_point(|motion| motion.id < id);
        let (motion, positions) = (&mut self.motions[index], each_mut(positions));
        let center = (motion.place(collider, body, substep, 1).1 - substep.origin).as_vec3();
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
        for (part, change) in [shift, turn].into_iter().enumerate() {
            motion.deviation[1][part] += change;
            motion.velocity[part] += change / substep.h;
            motion.impulse[part] += kept[part] / substep.h;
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
            // Of several islands, the one that pushed hardest says where the body is.
            if motion.impulse[0].length() >= coupling.last_impulse[0].length() {
                coupling.deviation = motion.deviation[1];
            }
            for (part, impulse) in motion.impulse.into_iter().enumerate() {
                coupling.last_impulse[part] += impulse;
                coupling.untaken[part] += impulse;
            }
        }
    }
}

/// Of a unit mass at `arm`.
fn point_inertia(arm: Vec3) -> Mat3 {
    Mat3::from_diagonal(Vec3::splat(arm.length_squared()))
        - Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z)
}
