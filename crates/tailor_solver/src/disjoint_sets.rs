//! Union-find.

/// Sets of the numbers below a count. Each set is named by its lowest member.
#[derive(Clone, Debug, Default)]
pub(crate) struct DisjointSets(Vec<u32>);

impl DisjointSets {
    /// Puts each number below `count` in a set of its own.
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count as u32);
    }

    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}

/// For each of `count` indices, the lowest that a chain of `pairs` joins it to. From a list of
/// stitches, that is what [`ClothMesh::with_joined_vertices`](crate::ClothMesh::with_joined_vertices)
/// takes.
///
/// # Panics
///
/// If a pair has an index that is not below `count`.
pub fn lowest_joined(count: usize, pairs: impl IntoIterator<Item = [u32; 2]>) -> Vec<u32> {
    let mut sets = DisjointSets::default();
    sets.reset(count);
    pairs.into_iter().for_each(|[a, b]| sets.join(a, b));
    (0..count as u32).map(|index| sets.find(index)).collect()
}
