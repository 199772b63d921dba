//! Reads the drapes of version 1 files.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{GarmentMesh, nearby::Nearby, sides};

impl GarmentMesh {
    /// The vertices that splits and cuts add were saved in another order. Each takes, of their
    /// places, the one that is at the right distances from its other neighbours.
    pub(crate) fn put_in_order(&self, saved: Vec<Vec3>) -> Vec<Vec3> {
        let mut positions = saved.clone();
        for part in &self.parts {
            let mut neighbours =
                FxHashMap::from_iter(part.added.iter().map(|&it| (it, Vec::new())));
            let edges = self.triangles[part.triangles.clone()]
                .iter()
                .copied()
                .flat_map(sides);
            for [a, b] in edges.flat_map(|[a, b]| [[a, b], [b, a]]) {
                if !neighbours.contains_key(&b) {
                    neighbours
                        .entry(a)
                        .and_modify(|known| known.push(b as usize));
                }
            }
            let place = |index: u32| saved[part.added[index as usize] as usize];
            let places = Nearby::new((0..part.added.len() as u32).map(place));
            for (vertex, known) in neighbours.into_iter().filter(|it| !it.1.is_empty()) {
                let error = |at: &Vec3| {
                    let length =
                        |other: usize| self.local[other].distance(self.local[vertex as usize]);
                    known
                        .iter()
                        .map(|&it| (at.distance(saved[it]) - length(it)).abs())
                        .sum::<f32>()
                };
                let near = places
                    .within(saved[known[0]], 3.0 * self.edge)
                    .map(|it| place(it.0));
                let best = near.min_by(|a, b| error(a).total_cmp(&error(b)));
                positions[vertex as usize] = best.unwrap_or(saved[vertex as usize]);
            }
        }
        positions
    }
}
