//! Lists of candidates, sixteen to a cache line.

use fearless_simd::u32x16;

use crate::{
    batch::prefetch,
    patch::{Codes, SLOT_BITS},
    simd::*,
};

/// Above its four corners, a candidate's code has its share of the full thickness, in this many steps.
/// Spare lanes have none.
const STEPS: f32 = 255.0;
const CORNER_BITS: u32 = 4 * SLOT_BITS;

/// The first bundle of a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct List(u32);

impl List {
    pub const EMPTY: Self = Self(0);
}

/// Linked lists that share one store, so that they take no more room than they have needed together.
#[derive(Debug, Default)]
pub(super) struct Bundles {
    codes: Vec<Codes>,
    /// For each bundle, the rest of its list.
    rests: Vec<List>,
    free: List,
    len: usize,
}

impl Bundles {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.codes.clear();
        self.rests.clear();
        (self.free, self.len) = (List::EMPTY, 0);
    }

    /// Makes a list of `bundles`.
    pub fn add(&mut self, bundles: &[Codes]) -> List {
        let mut list = List::EMPTY;
        for &bundle in bundles.iter().rev() {
            if self.free == List::EMPTY {
                self.grow();
            }
            let (new, index) = (self.free, self.free.0 as usize - 1);
            self.free =
                std::mem::replace(&mut self.rests[index], std::mem::replace(&mut list, new));
            self.codes[index] = bundle;
        }
        self.len += bundles.len();
        list
    }

    #[cold]
    fn grow(&mut self) {
        let (count, more) = (self.codes.len(), self.codes.len() / 10 + LANES);
        self.codes.reserve_exact(more);
        self.codes.resize(count + more, Codes::default());
        self.rests.reserve_exact(more);
        self.rests
            .extend((count + 2..=count + more).map(|next| List(next as u32)));
        self.rests.push(List::EMPTY);
        self.free = List(count as u32 + 1);
    }

    /// Takes the first bundle off the view `list`.
    #[inline(always)]
    pub fn next(&self, list: &mut List) -> Option<&Codes> {
        let index = list.0.checked_sub(1)? as usize;
        *list = self.rests[index];
        self.prefetch(*list);
        Some(&self.codes[index])
    }

    /// Starts to load the first bundle of a list.
    #[inline(always)]
    pub fn prefetch(&self, list: List) {
        let index = (list.0 as usize).wrapping_sub(1);
        prefetch(self.codes.as_ptr().wrapping_add(index));
    }

    pub fn remove(&mut self, mut list: List) {
        while let Some(index) = list.0.checked_sub(1) {
            let freed = std::mem::replace(&mut self.free, list);
            list = std::mem::replace(&mut self.rests[index as usize], freed);
            self.len -= 1;
        }
    }
}

/// Candidates that keep these `shares` of the full thickness.
#[inline(always)]
pub(super) fn bundle<S: Simd>(codes: u32x16<S>, shares: Floats<S>) -> Codes {
    let steps: u32x16<S> = shares.mul_add(STEPS, 0.5).to_int();
    Codes((codes | steps << CORNER_BITS).to_array())
}

/// The share of the full thickness that each candidate keeps.
#[inline(always)]
pub(super) fn shares<S: Simd>(codes: u32x16<S>) -> Floats<S> {
    (codes >> CORNER_BITS).to_float::<Floats<S>>() * STEPS.recip()
}
