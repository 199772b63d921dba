//! A counting sort.

/// The indices of a list of keys, grouped by key and otherwise in order.
pub(crate) struct Buckets {
    starts: Vec<u32>,
    indices: Vec<u32>,
}

impl Buckets {
    pub fn new(keys: &[u32]) -> Self {
        Self::of(keys, |index| index as u32)
    }

    /// For so many keys that are all zero. Counting those would wait for each in turn.
    pub fn single(count: usize) -> Self {
        Self {
            starts: vec![0, count as u32],
            indices: (0..count as u32).collect(),
        }
    }

    /// Holds the `name` of each index in its place.
    fn of(keys: &[u32], name: impl Fn(usize) -> u32) -> Self {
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
            indices[starts[key as usize] as usize] = name(index);
        }
        Self { starts, indices }
    }

    pub fn get(&self, key: usize) -> &[u32] {
        match self.starts.get(key..key + 2) {
            Some(&[start, end]) => &self.indices[start as usize..end as usize],
            _ => &[],
        }
    }

    /// The indices of rows of `keys`, sorted by one key after another and otherwise in order.
    pub fn order<const N: usize>(keys: &[[u32; N]]) -> Vec<u32> {
        let mut order = Self::new(&Vec::from_iter(keys.iter().map(|row| row[N - 1]))).indices;
        for column in (0..N - 1).rev() {
            let keys = Vec::from_iter(order.iter().map(|&row| keys[row as usize][column]));
            order = Self::of(&keys, |index| order[index]).indices;
        }
        order
    }
}
