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
}

impl<'a> Run<'a> {
    /// Runs that follow each other from block 0, with equal shares of the `listed` blocks. It takes
    /// `fewest` of those to be worth handing to another thread.
    pub fn split(
        listed: &'a [u32],
        [mut previous, mut positions]: Paths<'a>,
        (threads, fewest): (Threads, usize),
    ) -> impl ExactSizeIterator<Item = Self> {
        let mut next = 0;
        listed
            .chunks(threads.share(listed.len(), fewest))
            .map(move |listed| {
                let first = std::mem::replace(&mut next, listed[listed.len() - 1] as usize + 1);
                Self {
                    first,
                    listed,
                    previous: front(&mut previous, next - first),
                    positions: front(&mut positions, next - first),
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
