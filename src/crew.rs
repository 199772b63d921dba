//! Shares the work inside an island among threads that are already running.
//!
//! A large cloth splits its work some hundred times in a frame, and waking a thread for each would
//! take longer than the work. So helpers stay awake until the frame's islands are solved.
//!
//! This is the crate's only `unsafe` code: it lends a closure on one thread's stack to another.
#![allow(unsafe_code)]

use std::{
    hint::spin_loop,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    ptr::{from_mut, null_mut},
    sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize, Ordering::*},
    thread,
};

/// An idle thread looks for work this many times before it lets another have its core.
const SPINS: u32 = 256;

type Work<'a> = &'a mut (dyn FnMut() + Send);

/// Work on the stack of a thread that is in [`Crew::join`].
struct Offer<'a> {
    work: Work<'a>,
    outcome: &'a mut thread::Result<()>,
    is_done: &'a AtomicBool,
}

#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Crew {
    /// Whichever thread empties a slot has its offer to itself.
    slots: [AtomicPtr<Offer<'static>>; 8],
    leads: AtomicUsize,
}

/// Keeps the helpers waiting for work until it is dropped.
pub(crate) struct Lead<'a>(&'a Crew);

impl Drop for Lead<'_> {
    fn drop(&mut self) {
        self.0.leads.fetch_sub(1, Relaxed);
    }
}

impl Crew {
    pub fn lead(&self) -> Lead<'_> {
        self.leads.fetch_add(1, Relaxed);
        Lead(self)
    }

    /// Runs `first`, and also `second` unless a helper has taken it by then.
    pub fn join(&self, first: Work, second: Work) {
        let (mut outcome, is_done) = (Ok(()), AtomicBool::new(false));
        let mut offer = Offer {
            work: second,
            outcome: &mut outcome,
            is_done: &is_done,
        };
        let lent = from_mut(&mut offer).cast();
        let swaps = |slot: &AtomicPtr<_>, old, new| {
            slot.compare_exchange(old, new, Release, Relaxed).is_ok()
        };
        let slot = self.slots.iter().find(|slot| swaps(slot, null_mut(), lent));
        // Even a panic must not leave while the offer is out.
        let own = catch_unwind(AssertUnwindSafe(first));
        if slot.is_none_or(|slot| swaps(slot, lent, null_mut())) {
            (offer.work)();
        } else {
            self.help_until(|| is_done.load(Acquire));
        }
        own.and(outcome)
            .unwrap_or_else(|panic| resume_unwind(panic));
    }

    /// Does what others offer, for as long as any thread leads.
    pub fn help(&self) {
        self.help_until(|| self.leads.load(Relaxed) == 0);
    }

    fn help_until(&self, is_over: impl Fn() -> bool) {
        let mut idle = 0;
        while !is_over() {
            let slot = self.slots.iter().find(|slot| !slot.load(Relaxed).is_null());
            let taken = slot.map_or(null_mut(), |slot| slot.swap(null_mut(), Acquire));
            // SAFETY: this thread emptied the slot, so `join` neither touches the offer nor returns
            // until `is_done` is set, which is the last use of it here.
            if let Some(offer) = unsafe { taken.as_mut() } {
                *offer.outcome = catch_unwind(AssertUnwindSafe(&mut *offer.work));
                offer.is_done.store(true, Release);
                idle = 0;
            } else if idle < SPINS {
                idle += 1;
                spin_loop();
            } else {
                thread::yield_now();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs `lead` with three helpers.
    fn with_helpers<T>(lead: impl FnOnce(&Crew) -> T) -> T {
        let crew = Crew::default();
        thread::scope(|scope| {
            let _lead = crew.lead();
            (0..3).for_each(|_| _ = scope.spawn(|| crew.help()));
            lead(&crew)
        })
    }

    fn count_up(crew: &Crew, counts: &mut [u32]) {
        if let [count] = counts {
            return *count += 1;
        }
        let (low, high) = counts.split_at_mut(counts.len() / 2);
        crew.join(&mut || count_up(crew, low), &mut || count_up(crew, high));
    }

    #[test]
    fn all_work_is_done_once_even_when_the_slots_are_full() {
        let mut counts = [0; 2000];
        with_helpers(|crew| (0..100).for_each(|_| count_up(crew, &mut counts)));
        assert_eq!(counts, [100; 2000]);
    }

    #[test]
    fn a_helpers_panic_reaches_the_thread_that_offered_the_work() {
        let is_taken = AtomicBool::new(false);
        let wait = &mut || {
            while !is_taken.load(Relaxed) {
                thread::yield_now();
            }
        };
        let fail = &mut || {
            is_taken.store(true, Relaxed);
            resume_unwind(Box::new(7));
        };
        let joined = with_helpers(|crew| catch_unwind(AssertUnwindSafe(|| crew.join(wait, fail))));
        assert_eq!(joined.unwrap_err().downcast_ref(), Some(&7));
    }
}
