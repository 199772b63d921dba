//! Meshes all the panels of a garment, and finds the stitches between them.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use tailor_solver::lowest_joined;

use super::{
    border::{Border, SHORTEST, borders, nearest},
    memo::Memo,
    panel::PanelMesh,
    rings::{Chain, Rings},
    unordered,
};
use crate::{Garment, Panel, PatternError};

/// A piece, and a vertex of it.
pub type PieceVertex = (usize, u32);

/// The panels' meshes.
pub struct Cutting {
    pub rings: Rings,
    borders: Vec<Border>,
    /// One for each piece. Those of mesh pieces are empty.
    pub panels: Vec<Arc<PanelMesh>>,
}

/// Panels from the last time that a garment was meshed.
#[derive(Debug, Default)]
pub struct MeshCache {
    /// By their borders and lines, and the edge length.
    filled: Memo<(PanelMesh, f64)>,
    finished: Memo<Finish>,
}

/// What is done to a panel once it is filled.
#[derive(Debug, PartialEq)]
struct Finish {
    filled: Arc<PanelMesh>,
    spokes: Vec<[u32; 2]>,
    removed: Vec<Vec2>,
}

impl Cutting {
    pub fn new(garment: &Garment, edge: f64, cache: &mut MeshCache) -> Result<Self, PatternError> {
        let rings = Rings::new(garment, SHORTEST * edge);
        let mut this = Self {
            borders: borders(garment, &rings, edge)?,
            rings,
            panels: Vec::new(),
        };
        let blame =
            |piece: usize| move |fault| PatternError::invalid(garment.pieces[piece].label(), fault);
        for (index, piece) in garment.pieces.iter().enumerate() {
            let mesh = piece
                .panel()
                .map(|panel| this.fill(index, panel, edge, cache));
            let mesh = mesh.transpose().map_err(blame(index))?;
            this.panels.push(mesh.unwrap_or_default());
        }
        for (index, spokes) in this.doubled_spokes().into_iter().enumerate() {
            let Some(panel) = garment.pieces[index].panel() else {
                continue;
            };
            let finish = Finish {
                filled: this.panels[index].clone(),
                spokes,
                removed: panel.removed.clone(),
            };
            let finished = cache.finished.get(
                finish,
                |Finish {
                     filled,
                     spokes,
                     removed,
                 }| {
                    let mut mesh = PanelMesh::clone(filled);
                    mesh.split(spokes)?;
                    mesh.open_cuts();
                    mesh.remove(removed, edge)?;
                    Ok(mesh)
                },
            );
            this.panels[index] = finished.map_err(blame(index))?;
        }
        cache.filled.sweep();
        cache.finished.sweep();
        Ok(this)
    }

    fn fill(
        &self,
        piece: usize,
        panel: &Panel,
        edge: f64,
        cache: &mut MeshCache,
    ) -> Result<Arc<PanelMesh>, &'static str> {
        let mut mesh = PanelMesh::new(&self.borders[self.rings.of(piece)])?;
        let folds = (panel.folds.iter()).map(|fold| (&fold.line[..], Some(fold.angle)));
        for (line, angle) in folds.chain(panel.cuts.iter().map(|cut| (&cut[..], None))) {
            let reach = SHORTEST * edge;
            let points =
                Vec::from_iter(line.iter().map(
                    |&point| match self.rings.snap(piece, point, reach) {
                        Some((ring, at)) => self.vertex(ring, self.borders[ring].point_at(at)).1,
                        None => mesh.inner_point(point.into(), reach),
                    },
                ));
            for ends in points.windows(2) {
                mesh.add_line([ends[0], ends[1]], angle, edge);
            }
        }
        cache
            .filled
            .get((mesh, edge), |(mesh, _)| mesh.clone().filled(edge))
    }

    fn vertex(&self, ring: usize, point: usize) -> PieceVertex {
        let piece = self.rings.rings[ring].piece;
        let earlier = &self.borders[self.rings.of(piece).start..ring];
        let first: usize = earlier.iter().map(|border| border.points.len()).sum();
        (piece, (first + point) as u32)
    }

    /// The vertices along a chain, each with the fraction of the chain that it is at.
    pub fn along(&self, chain: &Chain) -> Vec<(f64, PieceVertex)> {
        let mut found = Vec::new();
        for span in &chain.0 {
            let stations = self.borders[span.ring].stations.iter();
            found.extend(stations.filter_map(|&(distance, point)| {
                Some((span.share(distance)?, self.vertex(span.ring, point)))
            }));
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found
    }

    /// The vertices round a ring, each with its distance round it.
    pub fn stations(&self, ring: usize) -> impl Iterator<Item = (f64, PieceVertex)> {
        let stations = self.borders[ring]
            .stations
            .split_last()
            .map_or(&[][..], |it| it.1);
        stations
            .iter()
            .map(move |&(distance, point)| (distance, self.vertex(ring, point)))
    }

    /// The stitches of one seam.
    pub fn threads(&self, sides: &[Chain; 2]) -> Vec<[PieceVertex; 2]> {
        let mut threads = Vec::new();
        let [a, b] = sides.each_ref().map(|side| self.along(side));
        for (from, to) in [(&a, &b), (&b, &a)] {
            let pair = |&(share, vertex): &(f64, _)| unordered([vertex, nearest(to, share)]);
            threads.extend(from.iter().map(pair).filter(|[a, b]| a != b));
        }
        threads.sort_unstable();
        threads.dedup();
        threads
    }

    /// For each piece, the inner edges that sewing would lay on another edge or shrink to a point.
    fn doubled_spokes(&self) -> Vec<Vec<[u32; 2]>> {
        let mut total = 0;
        let firsts = Vec::from_iter(self.panels.iter().map(|panel| {
            total += panel.points.len();
            (total - panel.points.len()) as u32
        }));
        let index = |(piece, vertex): PieceVertex| firsts[piece] + vertex;
        let stitches = self
            .rings
            .seams
            .iter()
            .flat_map(|sides| self.threads(sides));
        let sewn = lowest_joined(total, stitches.map(|it| it.map(index)));
        let joined =
            |piece, ends: [u32; 2]| unordered(ends.map(|end| sewn[index((piece, end)) as usize]));
        let spokes = Vec::from_iter(self.panels.iter().map(|panel| panel.spokes()));
        let mut uses = FxHashMap::default();
        for (piece, spokes) in spokes.iter().enumerate() {
            uses.extend(spokes.iter().map(|&spoke| (joined(piece, spoke), 0)));
        }
        for (piece, panel) in self.panels.iter().enumerate() {
            for side in panel.sides_at_rim() {
                uses.entry(joined(piece, side))
                    .and_modify(|count| *count += 1);
            }
        }
        let doubled = spokes.into_iter().enumerate().map(|(piece, mut spokes)| {
            spokes.retain(|&spoke| {
                let ends = joined(piece, spoke);
                ends[0] == ends[1] || uses[&ends] > 2
            });
            spokes
        });
        doubled.collect()
    }
}
