//! Splits a large cloth into parts, which fit in cache and can be solved at the same time.

use std::ops::Range;

use crate::simd::LANES;

const MOST_BLOCKS: usize = 256;

/// Runs of blocks that are compact in space. A constraint belongs to the part that has all of its
/// particles, or else to the [`whole`](Self::whole), which is numbered after the parts.
#[derive(Debug)]
pub(crate) struct Parts {
    /// The first block of each, and the end of the last.
    starts: Vec<usize>,
}

impl Parts {
    /// Halves the particles where they were halved to put them in order.
    pub fn new(particles: usize) -> Self {
        let mut parts = Self { starts: Vec::new() };
        parts.halve(0..particles.div_ceil(LANES));
        parts.starts.push(particles / LANES + 1);
        parts
    }

    /// A single part.
    pub fn one(particles: usize) -> Self {
        Self {
            starts: vec![0, particles / LANES + 1],
        }
    }

    /// The same parts, with the last one grown to hold appended particles.
    pub fn extended(&self, particles: usize) -> Self {
        let mut starts = self.starts.clone();
        starts[self.whole()] = particles / LANES + 1;
        Self { starts }
    }

    fn halve(&mut self, blocks: Range<usize>) {
        if blocks.len() <= MOST_BLOCKS {
            return self.starts.push(blocks.start);
        }
        let middle = blocks.start + blocks.len() / 2;
        self.halve(blocks.start..middle);
        self.halve(middle..blocks.end);
    }

    pub fn whole(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn blocks(&self, part: usize) -> Range<usize> {
        match self.starts.get(part + 1) {
            Some(&end) => self.starts[part]..end,
            None => 0..self.starts[part],
        }
    }

    #[inline]
    pub fn holding(&self, particles: &[u32]) -> usize {
        if self.whole() == 1 {
            return 0;
        }
        let block = |particle: u32| particle as usize / LANES;
        let part = self
            .starts
            .partition_point(|&start| start <= block(particles[0]))
            - 1;
        let blocks = self.blocks(part);
        let has_all = particles
            .iter()
            .all(|&particle| blocks.contains(&block(particle)));
        if has_all { part } else { self.whole() }
    }
}
