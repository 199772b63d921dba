//! Chooses the number of substeps from the mesh's resolution and the stretch that it measures.

use crate::{Cloth, Quality, backoff::Backoff, constraints::stretch::Strain};

/// Substep counts are per step of this length, in seconds.
pub(crate) const NOMINAL_STEP: f32 = 1.0 / 60.0;
/// At medium quality, the mean strain allowed.
const MEAN_STRAIN: f32 = 0.007;
/// At medium quality, the strain that at most `OUTLIERS` of the edges may be over.
const HIGH_STRAIN: f32 = 0.046;
const OUTLIERS: f32 = 0.01;
/// Substeps go down only with this much to spare, so that they settle on one count.
const RELAXED: f32 = 0.94;
/// The share of its substeps that a relaxed cloth drops in a second.
const DECAY: f32 = 2.0;
/// The share of a shortfall that is made up in a nominal step: for a slight one, and in addition for
/// one as large as the count itself. Following each ripple of strain would feed it.
const RISE: [f32; 2] = [0.05, 0.5];
const FEWEST: f32 = 4.0;
/// Most cloth needs no more than the fewest, so low quality must go lower to save anything.
const FEWEST_AT_LOW: f32 = 3.0;
const MOST: f32 = 200.0;

/// The substeps that one cloth needs in a nominal step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Substeps {
    wanted: f32,
    fewest: f32,
    most: f32,
    tolerance: f32,
    /// The passes that bending needs, each of which costs about as much as a substep.
    bending: f32,
    backoff: Backoff,
}

impl Substeps {
    pub fn new(cloth: &Cloth) -> Self {
        let tolerance = match cloth.options().quality {
            Quality::Low => 3.0,
            Quality::Medium => 1.0,
            Quality::High => 0.35,
            Quality::Substeps(count) => {
                let count = count as f32;
                return Self {
                    wanted: count,
                    fewest: count,
                    most: count,
                    tolerance: 1.0,
                    ..Self::default()
                };
            }
        };
        // Without links, hanging cloth stretches by about gravity · height · (substep / spacing)².
        let (spacing, height) = (
            cloth.mesh().spacing(),
            cloth.mesh().bounds.size().max_element(),
        );
        let hanging = 0.18 * (height / tolerance).sqrt() / spacing;
        let bending = NOMINAL_STEP / cloth.longest_hold();
        let most = (3.0 * hanging).clamp(24.0, MOST);
        let floor = if cloth.options().quality == Quality::Low {
            FEWEST_AT_LOW
        } else {
            FEWEST
        };
        let fewest = (0.2 * hanging).max(bending).clamp(floor, most);
        // Sewn panels start strained.
        let start = if cloth.mesh().has_rest_shape() {
            0.5
        } else {
            1.5
        };
        Self {
            wanted: (start * hanging).clamp(fewest, most),
            fewest,
            most,
            tolerance,
            bending,
            backoff: Backoff::default(),
        }
    }

    /// Takes on new limits without a jump, which would show as a twitch.
    pub fn ease_into(self, new: Self) -> Self {
        Self {
            wanted: self.wanted.clamp(new.fewest, new.most),
            ..new
        }
    }

    /// Bending is held for whole substeps, so a few more of them can save more than they cost.
    pub fn count(&self) -> u32 {
        let count = self
            .wanted
            .round()
            .max(self.bending.ceil())
            .min(self.most.round());
        let hold = (count / self.bending).floor().max(1.0);
        let more = ((hold + 1.0) * self.bending).ceil();
        let saves = more + (more / (hold + 1.0)).ceil() <= count + (count / hold).ceil();
        (if saves && more <= self.most {
            more
        } else {
            count
        }) as u32
    }

    /// The strain that [`adapt`](Self::adapt) wants edges counted over.
    pub fn threshold(&self) -> f32 {
        HIGH_STRAIN * self.tolerance
    }

    /// Follows the `strain` and top `speed` that a step of `duration` left, at `used` substeps a
    /// nominal step.
    pub fn adapt(&mut self, strain: Strain, speed: f32, used: u32, duration: f32) {
        // Strain goes as the substep squared, and the count of outliers about as strain squared.
        let for_mean = (strain.mean / (MEAN_STRAIN * self.tolerance)).sqrt();
        let for_outliers = (strain.over / OUTLIERS).sqrt().sqrt();
        let needed = used as f32 * for_mean.max(for_outliers);
        let (before, shortfall) = (self.count(), needed - self.wanted);
        if shortfall > 0.0 {
            let rise = RISE[0] + RISE[1] * shortfall / self.wanted;
            self.wanted += shortfall * (rise * duration / NOMINAL_STEP).min(1.0);
        } else if needed < RELAXED * self.wanted - 0.5 && self.backoff.may_drop() {
            self.wanted *= 1.0 - DECAY * duration;
        }
        self.wanted = self.wanted.clamp(self.fewest, self.most);
        self.backoff.follow([before, self.count()], speed, duration);
    }
}
