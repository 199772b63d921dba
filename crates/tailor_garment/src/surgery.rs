//! Changes to how triangles share their corners, for panels and mesh pieces alike.

use rustc_hash::{FxHashMap, FxHashSet};

use tailor_solver::lowest_joined;

use crate::meshing::unordered;

/// A vertex on the far side of a cut.
pub struct VertexCopy {
    pub of: u32,
    /// The other corners of one of its triangles.
    pub beside: [u32; 2],
    /// Copies with the same fan are one point of cloth.
    pub fan: u32,
}

/// Gives each side of the `cuts` its own vertices, numbered on from `count`. Vertices with the same
/// `identity` are one, and the cuts are [`unordered`] pairs of identities.
///
/// Returns the new vertices.
pub fn open_edges(
    triangles: &mut [[u32; 3]],
    count: usize,
    cuts: &[[u32; 2]],
    identity: impl Fn(u32) -> u32,
) -> Vec<VertexCopy> {
    let mut is_on_cut = vec![false; count];
    (cuts.as_flattened().iter()).for_each(|&end| is_on_cut[end as usize] = true);
    let cuts = FxHashSet::from_iter(cuts.iter().copied());
    let all = triangles.as_flattened_mut();
    let others = |corner: usize| [1, 2].map(|step| all[corner - corner % 3 + (corner + step) % 3]);
    let corners = (0..all.len()).filter(|&corner| is_on_cut[identity(all[corner]) as usize]);
    let corners = Vec::from_iter(corners.map(|corner| (corner, all[corner], others(corner))));

    // Corners at one vertex are in one fan if they share an edge that is not cut.
    let (mut first_at_edge, mut joined) = (FxHashMap::default(), Vec::new());
    for (index, &(_, vertex, others)) in (0..).zip(&corners) {
        for edge in others.map(|other| [vertex, other].map(&identity)) {
            if !cuts.contains(&unordered(edge)) {
                joined.push([*first_at_edge.entry(edge).or_insert(index), index]);
            }
        }
    }
    let fans = lowest_joined(corners.len(), joined);
    let (mut first_fans, mut copy_of, mut copies) =
        (FxHashMap::default(), FxHashMap::default(), Vec::new());
    for (&(corner, vertex, others), fan) in corners.iter().zip(fans) {
        if *first_fans.entry(identity(vertex)).or_insert(fan) != fan {
            all[corner] = *copy_of.entry((vertex, fan)).or_insert_with(|| {
                copies.push(VertexCopy {
                    of: vertex,
                    beside: others,
                    fan,
                });
                (count + copies.len() - 1) as u32
            });
        }
    }
    copies
}

/// Numbers the vertices that `triangles` use afresh, in their order, and returns the new numbers.
pub fn renumber(triangles: &mut [[u32; 3]], count: usize) -> Vec<Option<u32>> {
    let mut numbers = vec![None; count];
    let corners = triangles.as_flattened_mut();
    (corners.iter()).for_each(|&vertex| numbers[vertex as usize] = Some(0));
    (numbers.iter_mut().flatten().zip(0..)).for_each(|(number, next)| *number = next);
    (corners.iter_mut()).for_each(|vertex| *vertex = numbers[*vertex as usize].unwrap_or_default());
    numbers
}

/// The values of the vertices that have a number.
pub fn kept<T: Copy>(values: &[T], numbers: &[Option<u32>]) -> Vec<T> {
    let all = values.iter().zip(numbers);
    all.filter_map(|(&value, number)| number.and(Some(value)))
        .collect()
}
