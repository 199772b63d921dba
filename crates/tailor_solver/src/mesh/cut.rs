//! Cuts a mesh open along edges.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ClothMesh, build::build, source::Source};
use crate::disjoint_sets::DisjointSets;

impl ClothMesh {
    /// The mesh with these edges cut. A vertex splits where cuts part the triangles round it, and its
    /// copies are appended. Only a border edge, or two edges that meet, can open.
    pub(crate) fn cut(&self, edges: &[usize]) -> Self {
        let mut source = self.source.clone();
        let vertices = |&edge: &usize| {
            sorted(self.edges()[edge].map(|particle| self.vertex_of_particle[particle as usize]))
        };
        let mut cuts = FxHashSet::from_iter(edges.iter().map(vertices));
        cuts.extend(source.cuts.iter().map(|&side| sorted(source.ends(side))));
        let mut is_touched = vec![false; source.positions.len()];
        cuts.iter()
            .flatten()
            .for_each(|&vertex| is_touched[vertex as usize] = true);
        let vertices = source.triangles.as_flattened().iter();
        let firsts = vertices.map(|&vertex| source.first_copies[vertex as usize]);
        let mut corners =
            Vec::from_iter(firsts.zip(0..).filter(|&(at, _)| is_touched[at as usize]));
        let sides = corners.iter().map(|&(_, side)| side);
        source.cuts = sides
            .filter(|&side| cuts.contains(&sorted(source.ends(side))))
            .collect();
        corners.sort_unstable();
        // Every fan is found before any is split, since splitting renames the ends of edges.
        let fans = Vec::from_iter(
            corners
                .chunk_by(|a, b| a.0 == b.0)
                .flat_map(|around| fans(&source, around, &cuts)),
        );
        let mut claimed = FxHashSet::default();
        fans.iter()
            .for_each(|fan| separate(&mut source, fan, &mut claimed));
        build(source).expect("a cut keeps every triangle")
    }

    /// For each particle, whether a cut has reached it.
    pub(crate) fn nicks(&self) -> Vec<bool> {
        let mut nicks = vec![false; self.particle_count()];
        let ends = self
            .source
            .cuts
            .iter()
            .flat_map(|&side| self.source.ends(side));
        ends.filter_map(|vertex| self.particle(vertex).ok())
            .for_each(|particle| nicks[particle as usize] = true);
        nicks
    }
}

fn sorted([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

/// Groups the corners round one particle by the uncut edges that they share.
fn fans(source: &Source, around: &[(u32, u32)], cuts: &FxHashSet<[u32; 2]>) -> Vec<Vec<u32>> {
    let mut sets = DisjointSets::default();
    sets.reset(around.len());
    let mut seen = FxHashMap::default();
    for (index, &(_, corner)) in (0..).zip(around) {
        for edge in
            [corner, corner / 3 * 3 + (corner + 2) % 3].map(|side| sorted(source.ends(side)))
        {
            if !cuts.contains(&edge) {
                sets.join(index, *seen.entry(edge).or_insert(index));
            }
        }
    }
    let mut fans = vec![Vec::new(); around.len()];
    (0..)
        .zip(around)
        .for_each(|(index, &(_, corner))| fans[sets.find(index) as usize].push(corner));
    fans.retain(|fan| !fan.is_empty());
    fans
}

/// Makes a fan's corners one particle of their own, copying the vertices that another has claimed.
fn separate(source: &mut Source, fan: &[u32], claimed: &mut FxHashSet<u32>) {
    let mut own = FxHashMap::default();
    for &corner in fan {
        let vertex = &mut source.triangles.as_flattened_mut()[corner as usize];
        let original = *vertex;
        *vertex = *own.entry(original).or_insert_with(|| {
            if claimed.insert(original) {
                return original;
            }
            source.positions.push(source.positions[original as usize]);
            source.parents.push(original);
            source.first_copies.push(original);
            source.positions.len() as u32 - 1
        });
    }
    if let Some(&first) = own.values().min() {
        own.values()
            .for_each(|&vertex| source.first_copies[vertex as usize] = first);
    }
}
