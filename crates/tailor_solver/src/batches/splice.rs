//! Packs again only the batches that a cut has changed.

use super::{Batches, EMPTY, Run};
use crate::{parts::Parts, simd::LANES};

/// Which batches stay. The constraints of the others are packed afresh, and follow them in each run.
pub(crate) struct Splice {
    /// The constraints to pack afresh, sorted.
    pub loose: Vec<u32>,
    /// For each run.
    kept: Vec<Vec<usize>>,
}

impl<const N: usize> Batches<N> {
    /// Lets go of the batches that hold any of the `changed` constraints, which may also be new.
    /// Those with spare lanes go too, or each cut would leave more of them.
    pub fn unpack(&self, changed: impl Iterator<Item = u32>) -> Splice {
        let mut loose = Vec::from_iter(changed);
        let mut is_changed = vec![false; loose.iter().max().map_or(0, |&last| last as usize + 1)];
        loose.iter().for_each(|&id| is_changed[id as usize] = true);
        let goes = |&id: &u32| id == EMPTY || is_changed.get(id as usize) == Some(&true);
        let together = if self.are_paired { 2 } else { 1 };
        let mut keep = |run: &Run| {
            let mut kept = Vec::with_capacity(run.batches.len());
            for first in run.batches.clone().step_by(together) {
                let ids = self.sources[first..first + together].as_flattened();
                if ids.iter().any(goes) {
                    loose.extend(ids.iter().filter(|&&id| id != EMPTY));
                } else {
                    kept.extend(first..first + together);
                }
            }
            kept
        };
        let kept = self.runs.iter().map(&mut keep).collect();
        loose.sort_unstable();
        loose.dedup();
        Splice { loose, kept }
    }

    /// Has the constraints go by these `ids`, and no longer by their places in the list.
    pub fn rename(&mut self, ids: &[u32]) {
        for source in self.sources.as_flattened_mut() {
            *source = ids.get(*source as usize).copied().unwrap_or(EMPTY);
        }
    }

    /// The batches that are kept, and the `fresh` ones, whose constraints go by the same ids.
    pub fn spliced(&self, splice: &Splice, fresh: &Self) -> Self {
        let mut end = 0;
        let run = |(kept, run): (&Vec<usize>, &Run)| {
            let start = end;
            end += kept.len() + run.batches.len();
            Run {
                batches: start..end,
                first: run.first,
            }
        };
        Self {
            batches: fresh.join(splice, &self.batches, &fresh.batches),
            runs: splice.kept.iter().zip(&fresh.runs).map(run).collect(),
            sources: fresh.join(splice, &self.sources, &fresh.sources),
            len: splice.kept_count() * LANES + fresh.len,
            are_paired: self.are_paired,
        }
    }

    /// For fresh batches: splices what goes with each of them into what went with the `old` ones.
    pub fn join<T: Copy>(&self, splice: &Splice, old: &[T], fresh: &[T]) -> Vec<T> {
        let mut all = Vec::with_capacity(splice.kept_count() + fresh.len());
        for (kept, run) in splice.kept.iter().zip(&self.runs) {
            for stretch in kept.chunk_by(|a, b| a + 1 == *b) {
                all.extend_from_slice(&old[stretch[0]..][..stretch.len()]);
            }
            all.extend_from_slice(&fresh[run.batches.clone()]);
        }
        all
    }

    /// After a cut, for disjoint constraints with no values. Those that are loose get their `corners` anew.
    pub fn repacked(
        &self,
        changed: impl Iterator<Item = u32>,
        corners: impl Fn(usize) -> [u32; N],
        parts: &Parts,
    ) -> Self {
        let splice = self.unpack(changed);
        let loose = Vec::from_iter(splice.loose.iter().map(|&id| corners(id as usize)));
        let mut fresh = Self::disjoint(&loose, parts);
        fresh.rename(&splice.loose);
        self.spliced(&splice, &fresh)
    }
}

impl Splice {
    fn kept_count(&self) -> usize {
        self.kept.iter().map(Vec::len).sum()
    }
}
