//! Shares out the work inside one island.
//!
//! What a share computes must not depend on where the work was split, so that every number of
//! threads gives the same bits.

use crate::Join;

const MOST_SHARES: usize = 16;

/// The caller's threads, if it has lent any.
#[derive(Clone, Copy)]
pub(crate) struct Threads<'a>(pub Option<Join<'a>>);

impl Threads<'_> {
    /// How many of `count` items go in each share, if it takes `fewest` to be worth handing over.
    pub fn share(self, count: usize, fewest: usize) -> usize {
        let most = if self.0.is_some() { MOST_SHARES } else { 1 };
        let shares = 1 << (count / fewest).clamp(1, most).ilog2();
        count.div_ceil(shares).max(1)
    }

    /// How many items to work on before their results are merged. On one thread, few enough for
    /// the results to stay in cache.
    pub fn wave(self) -> usize {
        if self.0.is_some() { 2048 } else { 4 }
    }

    /// Does `work` for each of the `shares`, which are as long as [`share`](Self::share) says.
    pub fn for_each<T: Send>(self, shares: impl Iterator<Item = T>, work: &(dyn Fn(T) + Sync)) {
        let Some(join) = self.0 else {
            return shares.for_each(work);
        };
        let (mut all, mut count) = ([const { None }; MOST_SHARES], 0);
        for share in shares {
            all[count] = Some(share);
            count += 1;
        }
        halve(&mut all[..count], join, work);
    }
}

fn halve<T: Send>(shares: &mut [Option<T>], join: Join, work: &(dyn Fn(T) + Sync)) {
    if shares.len() < 2 {
        return shares.iter_mut().filter_map(Option::take).for_each(work);
    }
    let (early, late) = shares.split_at_mut(shares.len() / 2);
    join(&mut || halve(early, join, work), &mut || {
        halve(late, join, work)
    });
}

/// Takes the first `count` items off a view.
pub(crate) fn front<'a, T>(all: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    all.split_off_mut(..count).expect("shares fit their whole")
}

/// Buffers for each share. No two are in one cache line, where their threads would contend.
#[derive(Debug, Default)]
pub(crate) struct Benches<T>(Vec<Bench<T>>);

#[derive(Debug, Default)]
#[repr(align(64))]
struct Bench<T>(T);

impl<T: Default> Benches<T> {
    /// Those of the first `count` shares.
    pub fn take(&mut self, count: usize) -> impl Iterator<Item = &mut T> {
        if self.0.len() < count {
            self.0.reserve_exact(count - self.0.len());
            self.0.resize_with(count, Bench::default);
        }
        self.0[..count].iter_mut().map(|bench| &mut bench.0)
    }

    /// All that have been taken so far.
    pub fn all(&mut self) -> impl Iterator<Item = &mut T> {
        self.take(self.0.len())
    }

    pub fn first(&mut self) -> &mut T {
        self.take(1).next().expect("it has been made")
    }
}
