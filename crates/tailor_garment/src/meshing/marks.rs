//! Finds the vertices that pins, dabs, pairs and merges are on.

use std::cell::OnceCell;

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::{GarmentMesh, HeldVertex, MAX_VERTICES, nearby::Nearby, rest::laid_flat};
use crate::{Garment, PatternError, Pin, Spot};

/// Turns spots into vertices.
pub struct Spots(Vec<OnceCell<Nearby>>);

impl Spots {
    pub fn new(mesh: &GarmentMesh) -> Self {
        Self(mesh.parts.iter().map(|_| OnceCell::new()).collect())
    }

    pub fn find(&self, mesh: &GarmentMesh, piece: usize, spot: Spot) -> u32 {
        let own = match spot {
            Spot::Vertex(vertex) => vertex,
            Spot::Flat(point) => self.nearby(mesh, piece).nearest(point.extend(0.0)),
        };
        mesh.parts[piece].vertices.start as u32 + own
    }

    pub fn held(&self, mesh: &GarmentMesh, piece: usize, pin: &Pin) -> Vec<u32> {
        let middle = self.find(mesh, piece, pin.at);
        if pin.radius == 0.0 {
            return vec![middle];
        }
        let near = self
            .nearby(mesh, piece)
            .within(mesh.local[middle as usize], pin.radius);
        let mut held =
            Vec::from_iter(near.map(|it| mesh.parts[piece].vertices.start as u32 + it.0));
        held.sort_unstable();
        held
    }

    fn nearby(&self, mesh: &GarmentMesh, piece: usize) -> &Nearby {
        let local = &mesh.local[mesh.parts[piece].vertices.clone()];
        self.0[piece].get_or_init(|| Nearby::new(local.iter().copied()))
    }
}

impl GarmentMesh {
    /// The spot that stands for a vertex.
    pub(crate) fn spot(&self, vertex: u32) -> (usize, Spot) {
        let piece = self.part_of(vertex);
        let part = &self.parts[piece];
        let spot = match part.grain {
            Some(_) => Spot::Flat(self.flat[vertex as usize]),
            None => Spot::Vertex(vertex - part.vertices.start as u32),
        };
        (piece, spot)
    }

    pub(super) fn apply_marks(&mut self, garment: &Garment) -> Result<(), PatternError> {
        let spots = Spots::new(self);
        let find = |pair: &[(usize, Spot); 2]| pair.map(|end| spots.find(self, end.0, end.1));
        let merges = Vec::from_iter(garment.merges.iter().map(find));
        self.pairs = garment.pairs.iter().map(find).collect();
        self.merge(&merges);
        let stitches = self.pairs.iter().chain(&merges);
        self.stitches.extend(stitches.filter(|[a, b]| a != b));
        for piece in 0..garment.pieces.len() {
            self.pin(garment, piece, &spots)?;
            self.shrink(garment, piece, &spots);
        }
        self.drop_collapsed(&merges);
        Ok(())
    }

    fn pin(&mut self, garment: &Garment, piece: usize, spots: &Spots) -> Result<(), PatternError> {
        for pin @ &Pin { to, slack, .. } in &garment.pieces[piece].pins {
            let held = spots.held(self, piece, pin).into_iter();
            self.pins
                .extend(held.map(|vertex| HeldVertex { vertex, to, slack }));
            // Wide pins that overlap would fill the memory.
            PatternError::limit("pins on vertices", self.pins.len(), 4 * MAX_VERTICES)?;
        }
        Ok(())
    }

    fn shrink(&mut self, garment: &Garment, piece: usize, spots: &Spots) {
        let (dabs, triangles) = (
            &garment.pieces[piece].dabs,
            self.parts[piece].triangles.clone(),
        );
        if dabs.is_empty() {
            return;
        }
        let local = |vertex: u32| self.local[vertex as usize];
        let middle = |corners: &[u32; 3]| corners.map(local).iter().sum::<Vec3>() / 3.0;
        let middles = Nearby::new(self.triangles[triangles.clone()].iter().map(middle));
        let mut scales = vec![1.0f32; triangles.len()];
        for dab in dabs {
            let centre = local(spots.find(self, piece, dab.at));
            for (triangle, distance) in middles.within(centre, dab.radius) {
                let weight = 1.0 - (distance / dab.radius).powi(2);
                scales[triangle as usize] *= 1.0 + (dab.scale - 1.0) * weight;
            }
        }
        for (rest, scale) in self.rest[triangles].iter_mut().zip(scales) {
            *rest = rest.map(|corner| corner * scale.clamp(0.1, 10.0));
        }
    }

    /// Moves the first vertex of each pair on to the second, with any that are already there.
    fn merge(&mut self, merges: &[[u32; 2]]) {
        if merges.is_empty() {
            return;
        }
        let before = self.positions.clone();
        let (mut welded, uvs) = (FxHashSet::from_iter(self.stitches.concat()), self.uvs());
        for &[from, to] in merges {
            let [source, target] = [from, to].map(|end| self.positions[end as usize]);
            welded.insert(from);
            for &vertex in &welded {
                if self.positions[vertex as usize] == source {
                    self.positions[vertex as usize] = target;
                }
            }
        }
        let has_moved = |&vertex: &u32| self.positions[vertex as usize] != before[vertex as usize];
        for (triangle, rest) in self.triangles.iter().zip(&mut self.rest) {
            if triangle.iter().any(has_moved) {
                let corners = triangle.map(|vertex| self.positions[vertex as usize]);
                *rest = laid_flat(corners, triangle.map(|vertex| uvs[vertex as usize]));
            }
        }
    }

    /// Leaves out the triangles that had both ends of a merge as corners.
    fn drop_collapsed(&mut self, merges: &[[u32; 2]]) {
        if merges.is_empty() {
            return;
        }
        let targets = Vec::from_iter(merges.iter().map(|it| self.positions[it[1] as usize]));
        let mut kept = 0;
        for piece in 0..self.parts.len() {
            let (first, all) = (kept, self.parts[piece].triangles.clone());
            for triangle in all.clone() {
                let corners = self.corners(self.triangles[triangle]);
                let is_point = |side: usize| {
                    corners[side] == corners[(side + 1) % 3] && targets.contains(&corners[side])
                };
                // A part with no triangles could not be drawn or exported.
                if !(0..3).any(is_point) || (kept == first && triangle + 1 == all.end) {
                    (self.triangles[kept], self.rest[kept]) =
                        (self.triangles[triangle], self.rest[triangle]);
                    kept += 1;
                }
            }
            self.parts[piece].triangles = first..kept;
        }
        self.triangles.truncate(kept);
        self.rest.truncate(kept);
        self.stiffening.truncate(kept);
    }
}
