//! Keeps a count of substeps from going down and up for ever.
//!
//! Cloth is stiffer with more substeps. Stiffening it at the bottom of each bounce and easing it at
//! the top pumps it like a swing, and a canopy would never come to rest.

/// A drop has failed if the count rises again within this many seconds. Cloth that is slower than
/// `CALM` m/s shows every twitch, so its trial is longer in proportion, up to `LONGEST` times.
const TRIAL: f32 = 0.4;
const CALM: f32 = 2.0;
const LONGEST: f32 = 10.0;
/// The seconds that the next drop then waits. They double with each failure, and halve with each
/// success.
const WAIT: [f32; 2] = [0.5, 60.0];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Backoff {
    wait: f32,
    /// What is left of that, and of the last drop's trial.
    waiting: f32,
    trial: f32,
}

impl Backoff {
    pub fn may_drop(&self) -> bool {
        self.waiting <= 0.0
    }

    /// Takes note of the count `before` and `after` a step of `duration`, for cloth with this top
    /// `speed`.
    pub fn follow(&mut self, [before, after]: [u32; 2], speed: f32, duration: f32) {
        self.waiting -= duration;
        if after < before {
            self.trial = TRIAL;
        } else if self.trial > 0.0 && after > before {
            self.wait = (2.0 * self.wait).clamp(WAIT[0], WAIT[1]);
            (self.waiting, self.trial) = (self.wait, 0.0);
        } else if self.trial > 0.0 {
            self.trial -= duration * (speed / CALM).clamp(LONGEST.recip(), 1.0);
            self.wait *= if self.trial > 0.0 { 1.0 } else { 0.5 };
        }
    }
}
