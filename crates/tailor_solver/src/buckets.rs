//! A counting sort.

/// The indices of a list of keys, grouped by key and otherwise in order.
pub(crate) struct Buckets {
    starts: Vec<u32>,
    indices: Vec<u32>,
}

impl Buckets {
    pub fn new(keys: &[u32]) -> Self {
        let mut starts = vec![0; keys.iter().max().map_or(0, |&key| key as usize + 2)];
        keys.iter().for_each(|&key| starts[key as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut indices = vec![0; keys.len()];
        for (index, &key) in keys.iter().enumerate().rev() {
            starts[key as usize] -= 1;
            indices[starts[key as usize] as usize] = index as u32;
        }
        Self { starts, indices }
    }

    pub fn get(&self, key: usize) -> &[u32] {
        match self.starts.get(key..key + 2) {
            Some(&[start, end]) => &self.indices[start as usize..end as usize],
            _ => &[],
        }
    }

    /// All indices, with each bucket sorted by a second key.
    pub fn into_sorted<K: Ord>(mut self, key: impl Fn(u32) -> K) -> Vec<u32> {
        for ends in self.starts.windows(2) {
            self.indices[ends[0] as usize..ends[1] as usize].sort_by_key(|&index| key(index));
        }
        self.indices
    }
}
