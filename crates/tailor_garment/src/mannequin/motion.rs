//! Where the hips, feet and arms go in each motion. Lengths are for the reference figure, and
//! angles are in degrees.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::curve::{hermite, sample};

/// A looping animation of a [`Mannequin`](super::Mannequin), in place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Motion {
    /// At ease, breathing and swaying a little.
    #[default]
    Stand,
    /// Two steps.
    Walk,
    /// Two strides.
    Run,
    /// A crouch, a leap straight up, and a landing.
    Jump,
}

/// What a pose must meet. Pairs are left, then right.
pub(super) struct Targets {
    pub root_offset: Vec3,
    /// Forward lean, twist and roll.
    pub hips: Vec3,
    /// Likewise, against the floor.
    pub chest: Vec3,
    pub feet: [Foot; 2],
    pub arms: [Arm; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Foot {
    /// The distance from the middle as a share of the hip joint's.
    pub spread: f32,
    pub forward: f32,
    pub lift: f32,
    /// Positive with the heel up, and negative with the toes up.
    pub pitch: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Arm {
    /// Forward from hanging.
    pub swing: f32,
    pub elbow: f32,
}

/// A walk or a run. Phase 0 is when the left foot lands.
struct Gait {
    /// The share of the cycle that a foot is down.
    stance: f32,
    /// How far ahead a foot lands.
    reach: f32,
    /// Rows of phase, lift and pitch.
    foot: &'static [[f32; 3]],
    /// The mean drop of the hips, their bounce, and the phase at which they are lowest.
    bounce: [f32; 3],
    lean: f32,
    twist: f32,
    /// The mean of each, and how far it varies.
    swing: [f32; 2],
    elbow: [f32; 2],
}

const WALK: Gait = Gait {
    stance: 0.6,
    reach: 0.3,
    foot: &[
        [0.0, 0.0, -17.0],
        [0.11, 0.0, 0.0],
        [0.3, 0.0, 0.0],
        [0.5, 0.0, 22.0],
        [0.6, 0.0, 52.0],
        [0.68, 0.025, 58.0],
        [0.82, 0.03, 14.0],
        [0.92, 0.018, -10.0],
        [1.0, 0.0, -17.0],
    ],
    bounce: [0.018, 0.014, 0.03],
    lean: 2.0,
    twist: 5.0,
    swing: [-5.0, 15.0],
    elbow: [18.0, 7.0],
};

const RUN: Gait = Gait {
    stance: 0.33,
    reach: 0.26,
    foot: &[
        [0.0, 0.0, -6.0],
        [0.05, 0.0, 0.0],
        [0.15, 0.0, 0.0],
        [0.33, 0.0, 48.0],
        [0.45, 0.16, 88.0],
        [0.58, 0.27, 92.0],
        [0.75, 0.17, 35.0],
        [0.9, 0.06, 0.0],
        [1.0, 0.0, -6.0],
    ],
    bounce: [0.035, 0.033, 0.15],
    lean: 9.0,
    twist: 8.0,
    swing: [-12.0, 30.0],
    elbow: [95.0, 12.0],
};

/// Rows of time, drop of the hips, foot pitch, lean, arm swing and elbow bend.
const JUMP: &[[f32; 6]] = &[
    [0.0, 0.006, 0.0, 0.0, 0.0, 14.0],
    [0.1, 0.006, 0.0, 0.0, 2.0, 14.0],
    [0.42, 0.21, 0.0, 32.0, -28.0, 20.0],
    [0.55, 0.08, 8.0, 16.0, 6.0, 36.0],
    [TAKE_OFF, -0.05, 38.0, 3.0, 28.0, 46.0],
    [0.86, -0.05, 42.0, 0.0, 62.0, 55.0],
    [LANDING, -0.05, 36.0, 5.0, 30.0, 40.0],
    [1.17, 0.08, 0.0, 14.0, 26.0, 40.0],
    [1.3, 0.17, 0.0, 24.0, 30.0, 42.0],
    [1.7, 0.006, 0.0, 0.0, 0.0, 14.0],
];
const TAKE_OFF: f32 = 0.62;
const LANDING: f32 = 1.1;

impl Motion {
    /// The length of one loop, in seconds.
    pub fn period(self) -> f32 {
        match self {
            Self::Stand => 4.0,
            Self::Walk => 1.1,
            Self::Run => 0.72,
            Self::Jump => 1.8,
        }
    }

    /// The speed along +Z at which the feet do not slide, in m/s, for a mannequin of any size.
    pub fn speed(self) -> f32 {
        match self {
            Self::Stand | Self::Jump => 0.0,
            Self::Walk => 1.15,
            Self::Run => 3.0,
        }
    }

    /// `scale` is the figure's size against the reference figure's.
    pub(super) fn targets(self, time: f32, scale: f32) -> Targets {
        let phase = (time / self.period()).rem_euclid(1.0);
        let stride = self.speed() * self.period() / scale;
        match self {
            Self::Stand => stand(phase),
            Self::Walk => WALK.targets(phase, stride),
            Self::Run => RUN.targets(phase, stride),
            Self::Jump => jump(phase * self.period(), scale),
        }
    }
}

const PLANTED: Foot = Foot {
    spread: 1.15,
    forward: 0.0,
    lift: 0.0,
    pitch: 0.0,
};

fn stand(phase: f32) -> Targets {
    let (sway, breath) = (phase * TAU).sin_cos();
    Targets {
        root_offset: vec3(0.012 * sway, -0.002, 0.0),
        hips: vec3(0.0, 0.0, 1.2 * sway),
        chest: vec3(0.8 * breath, 1.5 * sway, -0.6 * sway),
        feet: [PLANTED; 2],
        arms: [Arm {
            swing: breath,
            elbow: 14.0,
        }; 2],
    }
}

fn jump(time: f32, scale: f32) -> Targets {
    let [_, drop, pitch, lean, swing, elbow] = sample(JUMP, time);
    let flight = (0.5 * 9.81 * (time - TAKE_OFF) * (LANDING - time) / scale).max(0.0);
    Targets {
        root_offset: vec3(0.0, flight - drop, -0.003 * lean),
        hips: vec3(0.7 * lean, 0.0, 0.0),
        chest: vec3(lean, 0.0, 0.0),
        feet: [Foot {
            lift: flight * (1.0 + flight),
            pitch,
            ..PLANTED
        }; 2],
        arms: [Arm { swing, elbow }; 2],
    }
}

impl Gait {
    fn targets(&self, phase: f32, stride: f32) -> Targets {
        let wave = |peak: f32| ((phase - peak) * TAU).cos();
        let [drop, bounce, lowest] = self.bounce;
        let drop = drop + bounce * ((phase - lowest) * 2.0 * TAU).cos();
        let (left_loaded, left_ahead) = (wave(0.4 * self.stance), wave(0.5 * self.stance - 0.3));
        let arm = |ahead: f32| Arm {
            swing: self.swing[0] + self.swing[1] * ahead,
            elbow: self.elbow[0] + self.elbow[1] * ahead,
        };
        Targets {
            root_offset: vec3(0.025 * self.stance * left_loaded, -drop, 0.0),
            hips: vec3(0.7 * self.lean, -self.twist * left_ahead, 2.5 * left_loaded),
            chest: vec3(self.lean, self.twist * left_ahead, -left_loaded),
            feet: [phase, (phase + 0.5).fract()].map(|phase| self.foot(phase, stride)),
            arms: [arm(-left_ahead), arm(left_ahead)],
        }
    }

    fn foot(&self, phase: f32, stride: f32) -> Foot {
        let [_, lift, pitch] = sample(self.foot, phase);
        let on_ground = |phase: f32| self.reach - stride * phase;
        let forward = if phase < self.stance {
            on_ground(phase)
        } else {
            // It leaves the ground at the ground's speed, and meets it nearly so.
            let swing = 1.0 - self.stance;
            let slopes = [-stride * swing, -0.5 * stride * swing];
            hermite(
                [on_ground(self.stance), self.reach],
                slopes,
                (phase - self.stance) / swing,
            )
        };
        Foot {
            spread: 0.9,
            forward,
            lift,
            pitch,
        }
    }
}
