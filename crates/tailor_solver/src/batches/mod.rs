//! Packs constraints of `N` particles into batches of sixteen.

mod splice;

use std::ops::Range;

use crate::{batch::Batch, buckets::Buckets, parts::Parts, simd::*};

const EMPTY: u32 = u32::MAX;
/// A particle with more constraints than this is the hub of a fan.
const MOST_SPOKES: u32 = 16;

/// Batches, and the constraint that each lane holds. Spare lanes have one particle at every corner,
/// which no other lane of the batch or its pair has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Batches<const N: usize> {
    pub batches: Vec<Batch<N>>,
    /// For each part, and then for the whole.
    pub runs: Vec<Run>,
    sources: Vec<[u32; LANES]>,
    len: usize,
    are_paired: bool,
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

    /// Packs `constraints` roughly in their order, in pairs of batches in which no particle appears
    /// twice. Nor does it appear in the next batch, as a rule, which the CPU can therefore start early.
    pub fn disjoint(constraints: &[[u32; N]], parts: &Parts) -> Self {
        Self {
            are_paired: true,
            ..Self::new(constraints, parts, pack_disjoint)
        }
    }

    /// `pack` takes a part's constraints and its number of particles.
    fn new(
        constraints: &[[u32; N]],
        parts: &Parts,
        pack: impl Fn(&[[u32; N]], usize) -> Vec<[u32; LANES]>,
    ) -> Self {
        let by_part = match parts.whole() {
            1 => Buckets::single(constraints.len()),
            _ => {
                let holders = constraints
                    .iter()
                    .map(|corners| parts.holding(corners) as u32);
                Buckets::new(&Vec::from_iter(holders))
            }
        };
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
            for pair in pack(&own, blocks.len() * LANES).chunks(2) {
                let corners = |lane: &u32| own.get(*lane as usize);
                let (all, mut spare) = (pair.as_flattened().iter().map(corners), 0);
                if all.clone().any(|corners| corners.is_none()) {
                    while all
                        .clone()
                        .flatten()
                        .any(|corners| corners.contains(&spare))
                    {
                        spare += 1;
                    }
                }
                for lanes in pair {
                    let corners = lanes.map(|lane| corners(&lane).copied().unwrap_or([spare; N]));
                    packed.batches.push(Batch::new(corners));
                    packed.sources.push(
                        lanes.map(|lane| members.get(lane as usize).copied().unwrap_or(EMPTY)),
                    );
                }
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
    // Bit sets over the 64 batches from `first`, which starts a pair. A particle's set is kept with
    // its own `first`.
    let (mut first, mut full) = (0u32, 0u64);
    let mut uses = vec![(0u32, 0u64); particles];
    let rebased =
        |(base, bits): (u32, u64), first: u32| bits.checked_shr(first - base).unwrap_or(0);
    for index in turns(constraints, particles) {
        let corners = &constraints[index as usize];
        let slot = loop {
            let used = corners
                .iter()
                .fold(0, |bits, &p| bits | rebased(uses[p as usize], first));
            let free = !(used | used << 1 | used >> 1 | full);
            if free != 0 {
                break free.trailing_zeros();
            }
            (first, full) = (first + 2, full >> 2);
        };
        for &particle in corners {
            let used = &mut uses[particle as usize];
            *used = (first, rebased(*used, first) | 1 << slot);
        }
        let batch = (first + slot) as usize;
        sources.resize(sources.len().max(batch + 1), [EMPTY; LANES]);
        let lane = sources[batch].partition_point(|&source| source != EMPTY);
        sources[batch][lane] = index;
        full |= u64::from(lane == LANES - 1) << slot;
        while full & 3 == 3 {
            (first, full) = (first + 2, full >> 2);
        }
    }
    sources.resize(sources.len().next_multiple_of(2), [EMPTY; LANES]);
    let is_used = |pair: &&[[u32; LANES]]| pair.iter().any(|lanes| lanes[0] != EMPTY);
    sources
        .chunks(2)
        .filter(is_used)
        .flatten()
        .copied()
        .collect()
}

/// The order in which to pack constraints. Those of a fan are solved one at a time, and a sweep
/// straight round its rim would overshoot by more at each. So they go in four scattered rounds.
fn turns<const N: usize>(constraints: &[[u32; N]], particles: usize) -> Vec<u32> {
    let mut spokes = vec![0; particles];
    constraints
        .as_flattened()
        .iter()
        .for_each(|&particle| spokes[particle as usize] += 1);
    let mut turns = Vec::from_iter(0..constraints.len() as u32);
    if spokes.iter().any(|&count| count > MOST_SPOKES) {
        turns.sort_by_key(|&index| {
            let is_hub = |&particle: &u32| spokes[particle as usize] > MOST_SPOKES;
            let round = index.wrapping_mul(0x9e37_79b9) >> 30;
            round * u32::from(constraints[index as usize].iter().any(is_hub))
        });
    }
    turns
}
