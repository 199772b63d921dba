//! Splits the blocks that a collider may touch among threads.

use crate::{
    simd::Block,
    threads::{Threads, front},
};

/// A cloth's particles as a substep begins and ends.
pub(crate) type Paths<'a> = [&'a mut [Block]; 2];

/// Consecutive blocks of a cloth.
pub(super) struct Run<'a> {
    first: usize,
    listed: &'a [u32],
    pub previous: &'a mut [Block],
    pub positions: &'a mut [Block],
    /// With which they began the substep.
    pub velocities: &'a [Block],
    /// A bit for each particle that a collider has carried.
    pub carried: &'a mut [u16],
}

impl<'a> Run<'a> {
    /// A whole cloth, of which the `listed` blocks may touch.
    pub fn new(
        listed: &'a [u32],
        [previous, positions]: Paths<'a>,
        velocities: &'a [Block],
        carried: &'a mut [u16],
    ) -> Self {
        Self {
            first: 0,
            listed,
            previous,
            positions,
            velocities,
            carried,
        }
    }

    /// Runs that follow each other, with equal shares of the listed blocks. It takes `fewest` of
    /// those to be worth handing to another thread.
    pub fn split(mut self, threads: Threads, fewest: usize) -> impl ExactSizeIterator<Item = Self> {
        let shares = self.listed.chunks(threads.share(self.listed.len(), fewest));
        shares.map(move |listed| {
            let end = listed[listed.len() - 1] as usize + 1;
            let first = std::mem::replace(&mut self.first, end);
            Self {
                first,
                listed,
                previous: front(&mut self.previous, end - first),
                positions: front(&mut self.positions, end - first),
                velocities: &self.velocities[first..end],
                carried: front(&mut self.carried, end - first),
            }
        })
    }

    /// The listed blocks, counted from the run's first.
    #[inline(always)]
    pub fn listed(&self) -> impl Iterator<Item = usize> + use<'a> {
        let first = self.first;
        self.listed.iter().map(move |&block| block as usize - first)
    }
}
