//! Union–find.

/// For each of `count` indices, the lowest that a chain of `pairs` joins it to.
pub fn lowest_joined(count: usize, pairs: impl IntoIterator<Item = [u32; 2]>) -> Vec<u32> {
    let mut parents = Vec::from_iter(0..count as u32);
    for pair in pairs {
        let [a, b] = pair.map(|index| root(&mut parents, index));
        parents[a.max(b) as usize] = a.min(b);
    }
    (0..count as u32)
        .map(|index| root(&mut parents, index))
        .collect()
}

fn root(parents: &mut [u32], mut index: u32) -> u32 {
    while parents[index as usize] != index {
        parents[index as usize] = parents[parents[index as usize] as usize];
        index = parents[index as usize];
    }
    index
}
