//! Edges, and which triangles meet at them.

use crate::buckets::Buckets;

/// How a list of triangles is connected.
#[derive(Debug)]
pub(crate) struct Topology {
    /// Unique, each with its lower particle first, in sorted order.
    pub edges: Vec<[u32; 2]>,
    /// For each triangle, the edge from corner `k` to corner `k + 1`.
    pub triangle_edges: Vec<[u32; 3]>,
    /// `triangle * 3 + k` for every side, grouped by edge.
    sides: Vec<u32>,
    side_starts: Vec<u32>,
}

impl Topology {
    pub fn new(triangles: &[[u32; 3]]) -> Self {
        let ends = ends(triangles);
        Self::of_sides(&ends, Buckets::order(&ends))
    }

    /// That of the same `triangles`, once the `changed` ones have other corners.
    pub fn after_cut(&self, triangles: &[[u32; 3]], changed: &[u32]) -> Self {
        let ends = ends(triangles);
        let key = |side: u32| (ends[side as usize], side);
        let mut moved = Vec::from_iter(changed.iter().flat_map(|face| 3 * face..3 * face + 3));
        moved.sort_unstable_by_key(|&side| key(side));
        let mut stays = vec![true; ends.len()];
        moved.iter().for_each(|&side| stays[side as usize] = false);
        let mut staying = self.sides.clone();
        staying.retain(|&side| stays[side as usize]);
        let (mut sides, mut left) = (Vec::with_capacity(ends.len()), &staying[..]);
        for side in moved {
            let (lower, higher) = left.split_at(left.partition_point(|&it| key(it) < key(side)));
            sides.extend_from_slice(lower);
            sides.push(side);
            left = higher;
        }
        sides.extend_from_slice(left);
        Self::of_sides(&ends, sides)
    }

    /// `sides` are sorted by their `ends`, and otherwise in order.
    fn of_sides(ends: &[[u32; 2]], sides: Vec<u32>) -> Self {
        let (mut edges, mut side_starts) = (vec![[0; 2]; sides.len()], vec![0; sides.len() + 1]);
        let (mut count, mut last) = (0, [u32::MAX; 2]);
        let mut triangle_edges = vec![[0; 3]; sides.len() / 3];
        for (index, &side) in (0..).zip(&sides) {
            let ends = ends[side as usize];
            // A repeat is written too, and then written over, which is faster than a branch.
            (edges[count], side_starts[count]) = (ends, index);
            count += usize::from(std::mem::replace(&mut last, ends) != ends);
            triangle_edges.as_flattened_mut()[side as usize] = count as u32 - 1;
        }
        side_starts[count] = sides.len() as u32;
        edges.truncate(count);
        side_starts.truncate(count + 1);
        edges.shrink_to_fit();
        side_starts.shrink_to_fit();
        Self {
            edges,
            triangle_edges,
            sides,
            side_starts,
        }
    }

    /// The sides that lie on an edge, each as `triangle * 3 + k`.
    pub fn sides(&self, edge: usize) -> &[u32] {
        &self.sides[self.side_starts[edge] as usize..self.side_starts[edge + 1] as usize]
    }

    /// The edge that a side lies on.
    #[inline]
    pub fn edge(&self, side: u32) -> usize {
        self.triangle_edges.as_flattened()[side as usize] as usize
    }

    /// The other side on the edge of `side`, if there is exactly one.
    #[inline]
    pub fn across(&self, side: u32) -> Option<u32> {
        match self.sides(self.edge(side)) {
            &[a, b] => Some(a ^ b ^ side),
            _ => None,
        }
    }

    /// For each triangle and side, the triangle [`across`](Self::across) it, or else itself.
    pub fn neighbours(&self) -> Vec<[u32; 3]> {
        let mut all = Vec::from_iter((0..self.triangle_edges.len() as u32).map(|face| [face; 3]));
        for [a, b] in self.pairs() {
            let all = all.as_flattened_mut();
            (all[a as usize], all[b as usize]) = (b / 3, a / 3);
        }
        all
    }

    /// The sides of each edge that has exactly two.
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..self.edges.len()).filter_map(|edge| self.sides(edge).try_into().ok())
    }

    pub fn find_edge(&self, a: u32, b: u32) -> Option<usize> {
        self.edges.binary_search(&[a.min(b), a.max(b)]).ok()
    }

    /// Which of `triangles` has these corners, in any order.
    pub fn find_triangle(&self, triangles: &[[u32; 3]], [a, b, c]: [u32; 3]) -> Option<u32> {
        let mut sides = self.sides(self.find_edge(a, b)?).iter();
        Some(sides.find(|&&side| apex(triangles, side) == c)? / 3)
    }

    /// Which triangles to flip so that neighbours wind alike. In each piece, the majority stays.
    pub fn flips(&self, triangles: &[[u32; 3]]) -> Vec<bool> {
        let start = |side: u32| triangles.as_flattened()[side as usize];
        if self.pairs().all(|[a, b]| start(a) != start(b)) {
            return vec![false; triangles.len()];
        }
        let mut flips = vec![None; triangles.len()];
        let mut piece = Vec::new();
        for seed in 0..triangles.len() {
            if flips[seed].is_some() {
                continue;
            }
            flips[seed] = Some(false);
            piece.clear();
            piece.push(seed);
            let mut visited = 0;
            while let Some(&triangle) = piece.get(visited) {
                visited += 1;
                for a in 3 * triangle as u32..3 * triangle as u32 + 3 {
                    let b = self.across(a).unwrap_or(a);
                    let neighbour = b as usize / 3;
                    if flips[neighbour].is_none() {
                        flips[neighbour] =
                            flips[triangle].map(|flip| flip != (start(a) == start(b)));
                        piece.push(neighbour);
                    }
                }
            }
            if 2 * piece.iter().filter(|&&t| flips[t] == Some(true)).count() > piece.len() {
                for &triangle in &piece {
                    flips[triangle] = flips[triangle].map(|flip| !flip);
                }
            }
        }
        flips.into_iter().map(|flip| flip == Some(true)).collect()
    }
}

/// Those of each side, the lower first.
fn ends(triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let side = |a: u32, b: u32| [a.min(b), a.max(b)];
    let ends = triangles
        .iter()
        .map(|&[a, b, c]| [side(a, b), side(b, c), side(c, a)]);
    Vec::from_iter(ends).into_flattened()
}

/// The corner of a side's triangle that is not on that side.
pub(crate) fn apex(triangles: &[[u32; 3]], side: u32) -> u32 {
    triangles[side as usize / 3][(side as usize + 2) % 3]
}

/// The triangles that have a marked corner.
pub(crate) fn having_any(triangles: &[[u32; 3]], is_marked: &[bool]) -> Vec<u32> {
    let has_any = |(_, corners): &(u32, &[u32; 3])| {
        let [a, b, c] = corners.map(|corner| is_marked[corner as usize]);
        a | b | c
    };
    let marked = (0..).zip(triangles).filter(has_any);
    marked.map(|(triangle, _)| triangle).collect()
}
