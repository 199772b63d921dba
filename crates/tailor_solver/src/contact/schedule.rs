//! Keeps constraints in groups in which no particle appears twice, as they come and go.
//!
//! Each takes the first colour that none of its particles has. One sweep leaves an error that depends
//! on the order, so cloth only comes to rest if that never changes. Constraints that are removed and
//! added again soon get the same colours each time.

use glam::Vec4;

use super::response::{Constraint, Group};
use crate::simd::*;

/// Constraints that find no colour free get this one. They share particles, so they take turns.
const CROWDED: usize = u64::BITS as usize;
const COLORS: usize = 2 * CROWDED;
/// The most constraints that a [`Place`] can tell apart.
pub(super) const CAPACITY: usize = u32::MAX as usize / COLORS;

/// Where a constraint is kept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place(u32);

impl Place {
    /// `rank` counts among the groups of the colour.
    fn new(rank: usize, color: usize, lane: usize) -> Self {
        Self(((rank * COLORS + color) * LANES + lane) as u32)
    }

    fn rank(self) -> usize {
        self.0 as usize / LANES / COLORS
    }

    fn color(self) -> usize {
        self.0 as usize / LANES % COLORS
    }

    fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// For one group, a bit for each lane that is in each state.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flags {
    pub used: u16,
    /// Added since the last call of [`Schedule::age`].
    pub fresh: u16,
    /// Holding less than its thickness.
    pub overlapping: u16,
}

#[derive(Debug, Default)]
struct Color {
    /// With each group's index in the store.
    groups: Vec<(Flags, u32)>,
    /// All groups before this are full.
    first_open: usize,
}

#[derive(Debug, Default)]
pub(super) struct Schedule {
    colors: Vec<Color>,
    store: Vec<Group>,
    /// Groups of the store that no colour has.
    spare: Vec<u32>,
    /// For each particle, a bit for each colour that it has.
    pub taken: Vec<u64>,
    len: usize,
}

impl Schedule {
    /// Removes all constraints, and makes room for those among so many `particles`.
    pub fn reset(&mut self, particles: usize) {
        for color in &mut self.colors {
            self.spare
                .extend(color.groups.drain(..).map(|(_, group)| group));
            color.first_open = 0;
        }
        self.taken.clear();
        self.taken.resize(particles, 0);
        self.len = 0;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// One that `wins` takes the last free colour instead, so that the others cannot undo it.
    #[inline(always)]
    pub fn add(&mut self, constraint: &Constraint, wins: bool) -> Place {
        let [a, b, c, d] = constraint.particles;
        let taken = |particle: u32| self.taken[particle as usize];
        let free = !(taken(a) | taken(b) | taken(c) | taken(d));
        let number = free
            .checked_ilog2()
            .filter(|_| wins)
            .unwrap_or(free.trailing_zeros());
        for particle in constraint.particles {
            self.taken[particle as usize] |= 1u64.unbounded_shl(number);
        }
        if self.colors.len() <= number as usize {
            self.colors.resize_with(number as usize + 1, Color::default);
        }
        let color = &mut self.colors[number as usize];
        while color
            .groups
            .get(color.first_open)
            .is_some_and(|(flags, _)| flags.used == u16::MAX)
        {
            color.first_open += 1;
        }
        if color.first_open == color.groups.len() {
            let group = self
                .spare
                .pop()
                .unwrap_or_else(|| grow(&mut self.store, &mut self.spare));
            self.store[group as usize] = Group::default();
            color.groups.push((Flags::default(), group));
        }
        let (flags, group) = &mut color.groups[color.first_open];
        let lane = flags.used.trailing_ones() as usize % LANES;
        flags.used |= 1 << lane;
        flags.fresh |= 1 << lane;
        flags.overlapping |= u16::from(constraint.held < constraint.thickness) << lane;
        self.store[*group as usize].set(lane, constraint);
        self.len += 1;
        Place::new(color.first_open, number as usize, lane)
    }

    #[inline(always)]
    pub fn get(&self, place: Place) -> Constraint {
        let (_, group) = self.colors[place.color()].groups[place.rank()];
        self.store[group as usize].get(place.lane())
    }

    #[inline(always)]
    pub fn remove(&mut self, place: Place) {
        let (color, lane) = (&mut self.colors[place.color()], place.lane());
        color.first_open = color.first_open.min(place.rank());
        let (flags, group) = &mut color.groups[place.rank()];
        for bits in [&mut flags.used, &mut flags.fresh, &mut flags.overlapping] {
            *bits &= !(1 << lane);
        }
        for corner in 0..4 {
            let particle = self.store[*group as usize].particles.particle(corner, lane);
            self.taken[particle as usize] &= !1u64.unbounded_shl(place.color() as u32);
        }
        self.len -= 1;
    }

    /// Makes the fresh constraints old, and frees the empty groups at the end of each colour.
    pub fn age(&mut self) {
        for Color { groups, first_open } in &mut self.colors {
            while let Some((_, group)) = groups.pop_if(|(flags, _)| flags.used == 0) {
                self.spare.push(group);
            }
            *first_open = groups.len().min(*first_open);
            groups.iter_mut().for_each(|(flags, _)| flags.fresh = 0);
        }
    }

    pub fn groups(&self) -> impl Iterator<Item = (Flags, &Group)> {
        let groups = self.colors.iter().flat_map(|color| &color.groups);
        groups.map(|&(flags, group)| (flags, &self.store[group as usize]))
    }

    /// Has a constraint that overlaps hold what it has recovered, and so much `give`.
    pub fn hold(&mut self, place: Place, give: impl Fn(f32) -> f32, previous: &[Vec4]) -> bool {
        let (flags, group) = &mut self.colors[place.color()].groups[place.rank()];
        let (group, lane) = (&mut self.store[*group as usize], place.lane());
        if flags.overlapping >> lane & 1 == 0 {
            return false;
        }
        let mut constraint = group.get(lane);
        constraint.hold(give(constraint.thickness), previous);
        group.set(lane, &constraint);
        let overlaps = constraint.held < constraint.thickness;
        flags.overlapping &= !(u16::from(!overlaps) << lane);
        overlaps
    }

    /// Sweeps over all constraints, or only the `fresh` ones. Returns the hardest push, as a share of
    /// its thickness.
    pub fn solve(&mut self, fresh: bool, positions: &mut [Vec4]) -> f32 {
        kernel!(simd => {
            let mut hardest = Floats::splat(simd, 0.0);
            for (number, color) in self.colors.iter().enumerate() {
                for &(flags, group) in &color.groups {
                    let mut left = u32::from(if fresh { flags.fresh } else { flags.used });
                    while left != 0 {
                        let lanes = if number == CROWDED { left.isolate_lowest_one() } else { left };
                        hardest = hardest.max(self.store[group as usize].solve(simd, lanes, positions));
                        left ^= lanes;
                    }
                }
            }
            hardest.reduce_max()
        })
    }
}

/// Adds groups to the `store`. Returns one, and lists the others as `spare`.
#[cold]
fn grow(store: &mut Vec<Group>, spare: &mut Vec<u32>) -> u32 {
    let (first, more) = (store.len(), store.len() / 20 + 4);
    store.reserve_exact(more);
    store.resize(first + more, Group::default());
    spare.reserve(store.len());
    spare.extend((first as u32 + 1..store.len() as u32).rev());
    first as u32
}
