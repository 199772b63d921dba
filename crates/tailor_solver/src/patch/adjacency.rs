//! Finds which patches share a particle.

use crate::{buckets::Buckets, disjoint_sets::DisjointSets, simd::LANES};

/// The particles of all patches, end to end, and the patch that each is listed for.
#[derive(Default)]
pub(super) struct Adjacency {
    particles: Vec<u32>,
    holders: Vec<u32>,
    lowest: Vec<u32>,
}

impl Adjacency {
    /// Adds the next patch.
    pub fn add(&mut self, particles: impl Iterator<Item = u32>) {
        self.particles.extend(particles);
        let own = self.particles[self.holders.len()..].iter().copied();
        self.lowest.push(own.fold(u32::MAX, u32::min));
        self.holders
            .resize(self.particles.len(), self.lowest.len() as u32 - 1);
    }

    /// For each patch, the lowest particle of its piece, and its neighbours.
    pub fn finish(self) -> impl Iterator<Item = (u32, Vec<u32>)> {
        let (sharers, count) = (Buckets::new(&self.particles), self.lowest.len());
        let mut neighbours = Vec::from_iter((0..count).map(|_| Vec::with_capacity(LANES / 2)));
        let mut last_met = vec![u32::MAX; count];
        let mut pieces = DisjointSets::default();
        pieces.reset(count);
        for (&particle, &patch) in self.particles.iter().zip(&self.holders) {
            // Not all that meet at the hub of a huge fan need to know it.
            for &entry in sharers.get(particle as usize).iter().take(LANES) {
                let other = self.holders[entry as usize];
                if std::mem::replace(&mut last_met[other as usize], patch) != patch {
                    neighbours[patch as usize].push(other);
                    pieces.join(patch, other);
                }
            }
        }
        let mut lowest = self.lowest;
        for patch in 0..count {
            let piece = pieces.find(patch as u32) as usize;
            lowest[piece] = lowest[piece].min(lowest[patch]);
        }
        (0..count as u32)
            .map(move |patch| lowest[pieces.find(patch) as usize])
            .zip(neighbours)
    }
}
