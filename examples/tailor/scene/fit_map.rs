//! Colours that show how a garment fits.

use bevy::prelude::*;

use super::Shown;
use crate::session::{Session, Stamp, Watch};

/// From slack to tight. Blue to red through yellow is also told apart by colour-blind eyes.
const RAMP: [Srgba; 4] = [
    Srgba::rgb(0.2, 0.42, 0.72),
    Srgba::rgb(0.6, 0.8, 0.88),
    Srgba::rgb(0.99, 0.85, 0.45),
    Srgba::rgb(0.82, 0.18, 0.15),
];
const MOST_STRAIN: f32 = 0.1;
/// In metres.
const WIDEST_GAP: f32 = 0.06;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FitMap {
    Stretch,
    Distance,
}

impl FitMap {
    /// Its title, and the values at the ends and in the middle of the ramp.
    pub fn legend(self) -> (&'static str, [String; 3]) {
        let shares = [0.0, 0.5, 1.0];
        match self {
            Self::Stretch => (
                "Stretch",
                shares.map(|it| format!("{:.0} %", 100.0 * MOST_STRAIN * it)),
            ),
            Self::Distance => (
                "Distance to the body",
                shares.map(|it| format!("{:.0} cm", 100.0 * WIDEST_GAP * (1.0 - it))),
            ),
        }
    }

    pub fn color(tightness: f32) -> Srgba {
        let place = tightness.clamp(0.0, 0.999) * (RAMP.len() - 1) as f32;
        RAMP[place as usize].mix(&RAMP[place as usize + 1], place.fract())
    }
}

/// The colour of each vertex, or none without a map.
#[derive(Resource, Default)]
pub struct Shades(pub Vec<Srgba>);

pub fn shade(
    session: Res<Session>,
    shown: Res<Shown>,
    mut shaded: Local<Watch<(Stamp, Option<FitMap>)>>,
    mut shades: ResMut<Shades>,
) {
    if shaded.sees_change((session.stamp(|it| it.shape), shown.fit_map)) {
        shades.0 = match shown.fit_map {
            Some(FitMap::Stretch) => session
                .bench
                .strains()
                .iter()
                .map(|it| FitMap::color(it / MOST_STRAIN))
                .collect(),
            Some(FitMap::Distance) => session
                .bench
                .gaps(WIDEST_GAP)
                .iter()
                .map(|it| FitMap::color(1.0 - it / WIDEST_GAP))
                .collect(),
            None => Vec::new(),
        };
    }
}
