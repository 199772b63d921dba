//! Tells when a cloth has come to rest.

use super::Cloth;
use crate::{air::Air, simd::*};

/// Cloth is still if no particle has gone `DRIFT` metres in `WINDOW` seconds, nor been faster than
/// `SPEED` m/s. Speed alone would miss a slow slide, and distance alone a shiver.
const WINDOW: f32 = 0.5;
const DRIFT: f32 = 0.001;
const SPEED: f32 = 0.05;

#[derive(Clone, Debug, Default)]
pub(super) struct Sleep {
    /// The positions as the window opened. Empty while it is closed.
    snapshot: Vec<Block>,
    elapsed: f32,
    is_still: bool,
    is_asleep: bool,
}

impl Cloth {
    /// Whether the cloth, and all that touches it, has come to rest and costs no time. Any change to
    /// it, to the air or to a collider near it wakes it.
    pub fn is_asleep(&self) -> bool {
        self.sleep.is_asleep
    }

    pub(crate) fn is_still(&self) -> bool {
        self.sleep.is_still
    }

    pub(crate) fn set_asleep(&mut self, is_asleep: bool) {
        self.sleep.is_asleep = is_asleep;
    }

    pub(crate) fn wake(&mut self) {
        self.sleep.snapshot.clear();
        (self.sleep.is_still, self.sleep.is_asleep) = (false, false);
    }

    /// To be called after each frame that the cloth has run for.
    pub(crate) fn watch_for_rest(&mut self, air: &Air, duration: f32) {
        if !self.options.sleep
            || self.top_speed > SPEED
            || self.lengths.is_easing()
            || air.is_gusty()
        {
            return self.wake();
        }
        let sleep = &mut self.sleep;
        sleep.elapsed += duration;
        let stayed = |(&now, &before)| glam::Vec4::distance_squared(now, before) < DRIFT * DRIFT;
        let mut places = each(&self.position).iter().zip(each(&sleep.snapshot));
        let has_stayed = !sleep.snapshot.is_empty() && places.all(stayed);
        if !has_stayed || sleep.elapsed >= WINDOW {
            sleep.is_still = has_stayed;
            sleep.snapshot.clone_from(&self.position);
            sleep.elapsed = 0.0;
        }
    }
}
