//! The stages of a drape, and the physics of each.

use tailor_solver::Fabric;

/// How far a drape has come. The stages follow in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Stitches pull the weightless pieces together round the body.
    Sewing,
    /// It takes its weight, and skirts fall past the arms.
    Falling,
    /// It meets itself and the arms, and finds its folds.
    Hanging,
    /// The final mesh slides into place.
    Smoothing,
    /// It comes to rest, with friction.
    Settling,
    /// Nothing is left to do.
    Done,
}

pub(super) struct Physics {
    /// Against the body.
    pub friction: f32,
    /// The share of its velocity that cloth keeps each frame.
    pub kept_velocity: f32,
    /// The stage ends once this share of the cloth is slower than `still_speed`, in m/s.
    pub still_share: f32,
    pub still_speed: f32,
    /// Or else after this many frames.
    pub longest: u32,
    /// A woven that then has this mean stretch is far too small for the body.
    pub burst: f32,
}

impl Stage {
    pub(super) fn physics(self) -> Physics {
        // Pieces are sewn as if in syrup, or they would overshoot and ride up. Later, damping is
        // about critical for a swinging skirt. Without friction, tight cloth finds where it fits.
        let (friction, kept_velocity, still_share, still_speed, longest) = match self {
            Self::Sewing => (0.2, 0.3, 0.95, 0.1, 100),
            Self::Falling => (0.0, 0.9, 0.9, 0.1, 60),
            Self::Hanging => (0.0, 0.9, 0.97, 0.02, 120),
            Self::Smoothing => (0.0, 0.9, 0.97, 0.02, 60),
            Self::Settling | Self::Done => (0.6, 0.9, 0.985, 0.02, 260),
        };
        Physics {
            friction,
            kept_velocity,
            still_share,
            still_speed,
            longest,
            burst: match self {
                Self::Sewing | Self::Falling => 0.15,
                Self::Hanging => 0.08,
                _ => 0.04,
            },
        }
    }

    /// Until cloth meets itself it is as stiff as card, which has no small folds to cross in.
    pub(super) fn fabric(self, fabric: Fabric) -> Fabric {
        match self {
            Self::Sewing | Self::Falling => Fabric::POPLIN.with_bending(1.25e-4),
            _ => fabric,
        }
    }
}
