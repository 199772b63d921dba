//! Cuts a mesh open along edges.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    ClothMesh,
    build::{Surface, build, complete},
    source::Source,
    topology::having_any,
};
use crate::disjoint_sets::DisjointSets;

/// Appended particles make loose blocks, and work that threads cannot share. Beyond this share of
/// them, a mesh is put in order again.
const MOST_APPENDED: f32 = 0.125;

/// Edges, by the first copies at their ends.
type Cuts = FxHashSet<[u32; 2]>;

/// How a mesh differs from the one `before` a cut. Triangles and particles keep their numbers, and
/// the copies of split particles are appended.
pub(crate) struct Cut<'a> {
    pub before: &'a ClothMesh,
    /// The triangles that have been given a copy, sorted.
    pub changed: Vec<u32>,
    /// For each particle, whether it is or was in one of those.
    pub is_touched: Vec<bool>,
    /// The triangles with a touched corner.
    pub around: Vec<u32>,
}

impl<'a> Cut<'a> {
    fn new(
        before: &'a ClothMesh,
        mut changed: Vec<u32>,
        triangles: &[[u32; 3]],
        particles: usize,
    ) -> Self {
        changed.sort_unstable();
        changed.dedup();
        let mut is_touched = vec![false; before.rest.len()];
        is_touched.resize(particles, true);
        for &face in &changed {
            for corner in before.triangles[face as usize] {
                is_touched[corner as usize] = true;
            }
        }
        Self {
            before,
            changed,
            around: having_any(triangles, &is_touched),
            is_touched,
        }
    }
}

impl ClothMesh {
    /// The mesh with these edges cut, and how it differs unless it has been put in order again.
    ///
    /// A vertex splits where cuts part the triangles round it, and its copies are appended. Only a
    /// border edge, or two edges that meet, can open.
    pub(crate) fn cut(&self, edges: &[usize]) -> (Self, Option<Cut<'_>>) {
        let mut source = self.source.clone();
        let (cuts, corners) = self.note_cuts(edges, &mut source);
        let mut triangles = self.triangles.clone();
        let (mut vertex_of_particle, mut rest) =
            (self.vertex_of_particle.clone(), self.rest.clone());
        let (mut claimed, mut changed) = (FxHashSet::default(), Vec::new());
        for around in corners.chunk_by(|a, b| a.0 == b.0) {
            let particle = self.particle_of_vertex[around[0].0 as usize];
            let separated = fans(&self.source, around, &cuts).into_iter().map(|fan| {
                let faces = fan.iter().filter_map(|corner| self.simulated(corner / 3));
                (
                    separate(&mut source, &fan, &mut claimed),
                    Vec::from_iter(faces),
                )
            });
            let mut fans = Vec::from_iter(separated.filter(|(_, faces)| !faces.is_empty()));
            // The lowest vertex keeps the particle, as it keeps any pin.
            fans.sort_unstable();
            vertex_of_particle[particle as usize] = fans[0].0;
            for (vertex, faces) in &fans[1..] {
                for &face in faces {
                    let mut corners = triangles[face as usize].iter_mut();
                    if let Some(corner) = corners.find(|corner| **corner == particle) {
                        *corner = rest.len() as u32;
                        changed.push(face);
                    }
                }
                vertex_of_particle.push(*vertex);
                rest.push(rest[particle as usize]);
            }
        }
        if rest.len() as f32 > (1.0 + MOST_APPENDED) * self.ordered_count as f32 {
            return (build(source).expect("a cut keeps every triangle"), None);
        }

        let cut = Cut::new(self, changed, &triangles, rest.len());
        let surface = Surface {
            vertex_of_particle,
            parts: self.parts.extended(rest.len()),
            rest,
            topology: self.topology.after_cut(&triangles, &cut.changed),
            triangles,
            shapes: self.shapes.clone(),
            flat_triangles: self.flat_triangles.clone(),
        };
        (complete(source, surface, Some(&cut)), Some(cut))
    }

    /// Adds `edges` to the cuts of `source`. Returns the ends of all its cuts, and the corners at the
    /// ends of the new ones, sorted by their first copies.
    fn note_cuts(&self, edges: &[usize], source: &mut Source) -> (Cuts, Vec<(u32, u32)>) {
        let vertices = |&edge: &usize| {
            sorted(self.edges()[edge].map(|particle| self.vertex_of_particle[particle as usize]))
        };
        let mut cuts = FxHashSet::from_iter(edges.iter().map(vertices));
        let mut is_end = vec![false; source.positions.len()];
        cuts.iter()
            .flatten()
            .for_each(|&vertex| is_end[vertex as usize] = true);
        let vertices = source.triangles.as_flattened().iter();
        let firsts = vertices.map(|&vertex| source.first_copies[vertex as usize]);
        let mut corners = Vec::from_iter(firsts.zip(0..).filter(|&(at, _)| is_end[at as usize]));
        let sides = corners.iter().map(|&(_, side)| side);
        let ends = |side: u32| sorted(self.source.ends(side));
        source
            .cuts
            .extend(sides.filter(|&side| cuts.contains(&ends(side))));
        source.cuts.sort_unstable();
        source.cuts.dedup();
        cuts.extend(source.cuts.iter().map(|&side| ends(side)));
        corners.sort_unstable();
        (cuts, corners)
    }

    /// The triangle that simulates a drawn one, unless that has no area.
    fn simulated(&self, drawn: u32) -> Option<u32> {
        if self.flat_triangles.binary_search(&drawn).is_ok() {
            return None;
        }
        let vertices = self.source.triangles[drawn as usize];
        let corners = vertices.map(|vertex| self.particle_of_vertex[vertex as usize]);
        self.topology.find_triangle(&self.triangles, corners)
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
fn fans(source: &Source, around: &[(u32, u32)], cuts: &Cuts) -> Vec<Vec<u32>> {
    let mut sets = DisjointSets::default();
    sets.reset(around.len());
    let mut seen = FxHashMap::default();
    for (index, &(_, corner)) in (0..).zip(around) {
        // Repeats of a triangle are simulated as one, so they stay together.
        let opposite = sorted(source.ends(corner / 3 * 3 + (corner + 1) % 3));
        sets.join(index, *seen.entry(opposite).or_insert(index));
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
/// Returns its lowest vertex.
fn separate(source: &mut Source, fan: &[u32], claimed: &mut FxHashSet<u32>) -> u32 {
    let mut own = FxHashMap::default();
    for &corner in fan {
        let original = source.triangles.as_flattened()[corner as usize];
        let claim = || match claimed.insert(original) {
            true => original,
            false => source.copy(original),
        };
        let vertex = *own.entry(original).or_insert_with(claim);
        source.triangles.as_flattened_mut()[corner as usize] = vertex;
    }
    let first = own.values().copied().fold(u32::MAX, u32::min);
    own.values()
        .for_each(|&vertex| source.first_copies[vertex as usize] = first);
    first
}
