//! Packs constraints of `N` particles into batches of sixteen.

use std::ops::Range;

use crate::{batch::Batch, buckets::Buckets, parts::Parts, simd::*};

const EMPTY: u32 = u32::MAX;

/// Batches, and the constraint that each lane holds. Spare lanes have one particle at every corner,
/// which no other lane of the batch has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Batches<const N: usize> {
    pub batches: Vec<Batch<N>>,
    /// For each part, and then for the whole.
    pub runs: Vec<Run>,
    sources: Vec<[u32; LANES]>,
    len: usize,
}

/// The batches of one part.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub batches: Range<usize>,
    /// The particle that they count from.
    pub first: usize,
}

impl<const N: usize> Batches<N> {
    /// Packs `constraints` in their order, for kernels that only gather and accumulate.
    pub fn in_order(constraints: &[[u32; N]], parts: &Parts) -> Self {
        Self::new(constraints, parts, |constraints, _| {
            // Lanes take turns from distant parts of the list, so sums rarely wait for each other.
            let count = constraints.len().div_ceil(LANES);
            let lanes = |batch| std::array::from_fn(|lane| (lane * count + batch) as u32);
            (0..count).map(lanes).collect()
        })
    }

    /// Packs `constraints` roughly in their order, so that no particle appears twice in a batch.
    /// Nor does it appear in the next batch, which the CPU can therefore start early.
    pub fn disjoint(constraints: &[[u32; N]], parts: &Parts) -> Self {
        Self::new(constraints, parts, pack_disjoint)
    }

    /// `pack` takes a part's constraints and its number of particles.
    fn new(
        constraints: &[[u32; N]],
        parts: &Parts,
        pack: impl Fn(&[[u32; N]], usize) -> Vec<[u32; LANES]>,
    ) -> Self {
        let holders = constraints
            .iter()
            .map(|corners| parts.holding(corners) as u32);
        let by_part = Buckets::new(&Vec::from_iter(holders));
        let mut packed = Self {
            len: constraints.len(),
            ..Self::default()
        };
        for part in 0..=parts.whole() {
            let (members, blocks) = (by_part.get(part), parts.blocks(part));
            let (first, start) = (blocks.start * LANES, packed.batches.len());
            let local =
                |&member: &u32| constraints[member as usize].map(|corner| corner - first as u32);
            let own = Vec::from_iter(members.iter().map(local));
            for lanes in pack(&own, blocks.len() * LANES) {
                let corners = lanes.map(|lane| own.get(lane as usize).copied());
                let mut spare = 0;
                while corners.contains(&None)
                    && corners
                        .iter()
                        .flatten()
                        .any(|corners| corners.contains(&spare))
                {
                    spare += 1;
                }
                packed.batches.push(Batch::new(
                    corners.map(|corners| corners.unwrap_or([spare; N])),
                ));
                packed
                    .sources
                    .push(lanes.map(|lane| members.get(lane as usize).copied().unwrap_or(EMPTY)));
            }
            packed.runs.push(Run {
                batches: start..packed.batches.len(),
                first,
            });
        }
        packed.batches.shrink_to_fit();
        packed.sources.shrink_to_fit();
        packed
    }

    /// Each batch's index, and the particle that it counts from.
    #[inline(always)]
    pub fn indices(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut run = 0;
        (0..self.batches.len()).map(move |index| {
            while self.runs[run].batches.end <= index {
                run += 1;
            }
            (index, self.runs[run].first)
        })
    }

    /// The number of constraints.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The constraint in a lane that is not spare.
    pub fn source(&self, batch: usize, lane: usize) -> usize {
        self.sources[batch][lane] as usize
    }

    /// For each batch, `K` values of each constraint, and zeros in the spare lanes.
    pub fn lanes<const K: usize>(
        &self,
        values: impl Fn(usize) -> [f32; K],
    ) -> impl Iterator<Item = [Lanes; K]> {
        self.sources.iter().map(move |sources| {
            let mut columns = [Lanes::default(); K];
            for (lane, &source) in sources
                .iter()
                .enumerate()
                .filter(|(_, source)| **source != EMPTY)
            {
                for (column, value) in columns.iter_mut().zip(&values(source as usize)) {
                    column.0[lane] = *value;
                }
            }
            columns
        })
    }
}

fn pack_disjoint<const N: usize>(constraints: &[[u32; N]], particles: usize) -> Vec<[u32; LANES]> {
    let mut sources: Vec<[u32; LANES]> = Vec::new();
    // Bit sets over the 64 batches from `first`. A particle's set is kept with its own `first`.
    let (mut first, mut full) = (0u32, 0u64);
    let mut uses = vec![(0u32, 0u64); particles];
    let rebased =
        |(base, bits): (u32, u64), first: u32| bits.checked_shr(first - base).unwrap_or(0);
    for (index, corners) in constraints.iter().enumerate() {
        let slot = loop {
            let used = corners
                .iter()
                .fold(0, |bits, &p| bits | rebased(uses[p as usize], first));
            let free = !(used | used << 1 | used >> 1 | full);
            if free != 0 {
                break free.trailing_zeros();
            }
            (first, full) = (first + 1, full >> 1);
        };
        for &particle in corners {
            let used = &mut uses[particle as usize];
            *used = (first, rebased(*used, first) | 1 << slot);
        }
        let batch = (first + slot) as usize;
        sources.resize(sources.len().max(batch + 1), [EMPTY; LANES]);
        let lane = sources[batch].partition_point(|&source| source != EMPTY);
        sources[batch][lane] = index as u32;
        full |= u64::from(lane == LANES - 1) << slot;
        while full & 1 == 1 {
            (first, full) = (first + 1, full >> 1);
        }
    }
    sources.retain(|lanes| lanes[0] != EMPTY);
    sources
}
