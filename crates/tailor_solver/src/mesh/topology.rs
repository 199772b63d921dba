//! Edges, and which triangles meet at them.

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
        let mut keyed: Vec<(u64, u32)> = Vec::with_capacity(triangles.len() * 3);
        for corners in triangles {
            for k in 0..3 {
                let (a, b) = (corners[k], corners[(k + 1) % 3]);
                keyed.push((
                    u64::from(a.min(b)) << 32 | u64::from(a.max(b)),
                    keyed.len() as u32,
                ));
            }
        }
        keyed.sort_unstable();
        let mut topology = Self {
            edges: Vec::new(),
            triangle_edges: vec![[0; 3]; triangles.len()],
            sides: Vec::with_capacity(keyed.len()),
            side_starts: vec![0],
        };
        for group in keyed.chunk_by(|a, b| a.0 == b.0) {
            for &(_, side) in group {
                topology.triangle_edges.as_flattened_mut()[side as usize] =
                    topology.edges.len() as u32;
                topology.sides.push(side);
            }
            topology
                .edges
                .push([(group[0].0 >> 32) as u32, group[0].0 as u32]);
            topology.side_starts.push(topology.sides.len() as u32);
        }
        topology
    }

    /// The sides that lie on an edge, each as `triangle * 3 + k`.
    pub fn sides(&self, edge: usize) -> &[u32] {
        &self.sides[self.side_starts[edge] as usize..self.side_starts[edge + 1] as usize]
    }

    /// The other side on the edge of `side`, if there is exactly one.
    pub fn across(&self, side: u32) -> Option<u32> {
        match *self.sides(self.triangle_edges.as_flattened()[side as usize] as usize) {
            [a, b] => Some(a ^ b ^ side),
            _ => None,
        }
    }

    pub fn find_edge(&self, a: u32, b: u32) -> Option<usize> {
        self.edges.binary_search(&[a.min(b), a.max(b)]).ok()
    }

    /// Which triangles to flip so that neighbours wind alike. In each piece, the majority stays.
    pub fn flips(&self, triangles: &[[u32; 3]]) -> Vec<bool> {
        let start = |side: u32| triangles.as_flattened()[side as usize];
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
                for edge in self.triangle_edges[triangle] {
                    let &[a, b] = self.sides(edge as usize) else {
                        continue;
                    };
                    let neighbour = if a as usize / 3 == triangle { b } else { a } as usize / 3;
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

/// The corner of a side's triangle that is not on that side.
pub(crate) fn apex(triangles: &[[u32; 3]], side: u32) -> u32 {
    triangles[side as usize / 3][(side as usize + 2) % 3]
}
