//! Gives more inertia, but no more weight, to overstretched cloth that a collider carries.
//!
//! The stiffness of one sweep goes as the particles' mass over the squared substep, and a few places
//! such as a dress's shoulders would set the substeps for all of it. This is the mass scaling of
//! explicit finite elements. It leaves every balance of forces as it is, and hardly shows while
//! the collider decides how the cloth moves.

use crate::simd::*;

/// The most that a particle's inertia is multiplied by.
const MOST: f32 = 4.0;
/// How fast that changes, as its logarithm in a second: while the particle is overstretched, once it
/// no longer is, and once it has come loose.
const LOADING: f32 = 12.0;
const EASING: f32 = 3.0;
const SHEDDING: f32 = 20.0;
/// Cloth that is slower than this, in m/s, sheds it more slowly, or it would never come to rest.
const CALM: f32 = 1.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Ballast {
    /// Each particle's mass over its inertia. Empty while they are all the same.
    shares: Vec<Lanes>,
    /// For each block, a bit for each particle that is to take on more.
    wanted: Vec<u16>,
}

impl Ballast {
    /// Scales the inverse masses in `positions`, and the `accelerations` that forces give.
    pub fn apply(&self, positions: &mut [Block], accelerations: &mut [Block]) {
        let blocks = positions.iter_mut().zip(accelerations);
        kernel!(simd => for ((position, acceleration), shares) in blocks.zip(&self.shares) {
            let shares = shares.load(simd);
            if shares.simd_lt(1.0).any_true() {
                let (Points { xyz, w }, pull) = (position.load(simd), acceleration.load(simd));
                position.store(Points { xyz, w: w * shares });
                acceleration.store(Points { xyz: pull.xyz * shares, ..pull });
            }
        });
    }

    /// Gives `positions` their true inverse masses again, which `velocities` have kept.
    pub fn lift(&self, positions: &mut [Block], velocities: &[Block]) {
        let count = self.shares.len() * LANES;
        for (position, velocity) in each_mut(positions)
            .iter_mut()
            .zip(&each(velocities)[..count])
        {
            position.w = velocity.w;
        }
    }

    /// Follows a step of `duration`, which left these particles `strained` and the cloth with this top
    /// `speed`. `carried` has a bit for each particle that a collider has taken along, or is empty.
    pub fn follow(
        &mut self,
        strained: impl Iterator<Item = usize>,
        carried: &[u16],
        speed: f32,
        duration: f32,
    ) {
        self.wanted.clear();
        if carried.iter().any(|&bits| bits != 0) {
            self.wanted.resize(carried.len(), 0);
            for (block, lane) in strained.map(|particle| (particle / LANES, particle % LANES)) {
                self.wanted[block] |= carried[block] & 1 << lane;
            }
        }
        if self.wanted.iter().any(|&bits| bits != 0) {
            self.shares.resize(self.wanted.len(), Lanes([1.0; LANES]));
        }
        let stirred = (speed / CALM).min(1.0) * duration;
        let [loading, easing, shedding] =
            [-LOADING * duration, EASING * stirred, SHEDDING * stirred].map(f32::exp);
        let is_left = kernel!(simd => {
            let mut least = Floats::splat(simd, 1.0);
            for (block, stored) in self.shares.iter_mut().enumerate() {
                let bits = |all: &[u16]| all.get(block).map_or(0, |&bits| bits.into());
                let old = stored.load(simd);
                let less = Mask::from_bitmask(simd, bits(carried)).select(old * easing, old * shedding);
                let new = Mask::from_bitmask(simd, bits(&self.wanted)).select(old * loading, less);
                let new = new.clamp(MOST.recip(), 1.0);
                stored.store(new);
                least = least.min(new);
            }
            least.simd_lt(1.0).any_true()
        });
        if !is_left {
            self.shares.clear();
        }
    }
}
