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

    /// The indices of rows of `keys`, sorted by one key after another and otherwise in order.
    pub fn order<const N: usize>(keys: &[[u32; N]]) -> Vec<u32> {
        let mut order = Vec::from_iter(0..keys.len() as u32);
        for column in (0..N).rev() {
            let keys = Vec::from_iter(order.iter().map(|&row| keys[row as usize][column]));
            let mut places = Self::new(&keys).indices;
            places
                .iter_mut()
                .for_each(|place| *place = order[*place as usize]);
            order = places;
        }
        order
    }
}
