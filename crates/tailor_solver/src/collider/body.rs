//! Colliders that give way to cloth, as the rigid bodies of another engine.
//!
//! That engine moves a body through the frame first, and feels the cloth only afterwards. Here the
//! body follows the same path plus a deviation, which is what the cloth does to it on the way.

use glam::{DVec3, Mat3, Vec3};

use crate::simd::TINY;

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
pub(super) type Twin = [Vec3; 2];

/// What a collider keeps of its body between frames.
#[derive(Clone, Debug)]
pub(super) struct Coupling {
    pub body: Body,
    /// The force of cloth on it in the last frame.
    pub load: f32,
    /// How far the body was from its engine's when the last frame ended.
    deviation: Twin,
    /// The velocities that the engine gave in the last frame, and what the cloth added to them.
    last_velocity: Twin,
    last_impulse: Twin,
    untaken: Twin,
    /// The deviation and its rate as this frame begins, and the acceleration that is not the cloth's.
    pub start: [Twin; 3],
}

impl Coupling {
    pub fn new(body: Body) -> Self {
        Self {
            body,
            load: 0.0,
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

    /// Takes what one island did in the frame.
    pub fn receive(&mut self, impulse: Twin, deviation: Twin) {
        // Of several islands, the one that pushed hardest says where the body is.
        if impulse[0].length() >= self.last_impulse[0].length() {
            self.deviation = deviation;
        }
        for (part, impulse) in impulse.into_iter().enumerate() {
            self.last_impulse[part] += impulse;
            self.untaken[part] += impulse;
        }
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
        self.load = impulse[0].length() / duration;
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
