//! Finds which side of a curve on a cloth is the smaller.

use crate::island::Member;

/// For each edge that a curve cuts, the most particles that it is taken to cut off.
const AREA_PER_CUT: usize = 32;
/// The mark of a particle that the curve itself passes through.
const BARRED: u8 = u8::MAX;

#[derive(Debug, Default)]
pub(super) struct Flood {
    /// For each of the island's particles, where its neighbours start. Empty until needed.
    starts: Vec<u32>,
    neighbours: Vec<u32>,
    /// For each particle, one more than the side that has reached it.
    marks: Vec<u8>,
    reached: [Vec<u32>; 2],
    cuts: Vec<[u32; 2]>,
}

impl Flood {
    /// Floods outward from both ends of the `cuts`. If one side runs dry before they meet, returns
    /// which, and how many particles it holds. Neither passes the `pinches`.
    pub fn smaller_side(
        &mut self,
        cuts: impl Iterator<Item = [u32; 2]>,
        pinches: impl Iterator<Item = u32> + Clone,
        members: &[Member],
    ) -> Option<(usize, usize)> {
        if self.starts.is_empty() {
            self.connect(members);
        }
        self.cuts.clear();
        self.cuts.extend(cuts);
        self.cuts.sort_unstable();
        pinches
            .clone()
            .for_each(|pinch| self.marks[pinch as usize] = BARRED);
        let outcome = self.race();
        pinches.for_each(|pinch| self.marks[pinch as usize] = 0);
        for particle in self.reached.iter_mut().flat_map(|side| side.drain(..)) {
            self.marks[particle as usize] = 0;
        }
        outcome
    }

    fn race(&mut self) -> Option<(usize, usize)> {
        for index in 0..self.cuts.len() {
            self.reach(self.cuts[index][0], 0)?;
            self.reach(self.cuts[index][1], 1)?;
        }
        for turn in 0..AREA_PER_CUT * self.cuts.len() {
            for side in 0..2 {
                let Some(&from) = self.reached[side].get(turn) else {
                    return Some((side, turn));
                };
                for index in self.starts[from as usize]..self.starts[from as usize + 1] {
                    let to = self.neighbours[index as usize];
                    let edge = if side == 0 { [from, to] } else { [to, from] };
                    if self.reach(to, side).is_none() {
                        self.cuts.binary_search(&edge).ok()?;
                    }
                }
            }
        }
        None
    }

    /// Fails if the other side was there first.
    fn reach(&mut self, particle: u32, side: usize) -> Option<()> {
        let mark = &mut self.marks[particle as usize];
        if *mark == 0 {
            *mark = side as u8 + 1;
            self.reached[side].push(particle);
        }
        (*mark == side as u8 + 1 || *mark == BARRED).then_some(())
    }

    fn connect(&mut self, members: &[Member]) {
        let mut links = Vec::new();
        for member in members {
            for edge in member.cloth.mesh().edges() {
                let [a, b] = edge.map(|end| member.first_particle() + end);
                links.extend([[a, b], [b, a]]);
            }
        }
        links.sort_unstable();
        let count = members.last().map_or(0, Member::end_particle);
        let start = |particle| links.partition_point(|link| link[0] < particle) as u32;
        self.starts.extend((0..=count).map(start));
        self.neighbours.extend(links.iter().map(|link| link[1]));
        self.marks.resize(count as usize, 0);
    }
}
