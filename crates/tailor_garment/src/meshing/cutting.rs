//! Meshes all the panels of a garment, and finds the stitches between them.

use std::collections::HashMap;

use super::{
    border::{Border, SHORTEST, borders, nearest},
    panel::PanelMesh,
    rings::{Chain, Rings},
    sides, unordered,
};
use crate::{Garment, Panel, PatternError, sets::lowest_joined};

/// A piece, and a vertex of it.
pub type PieceVertex = (usize, u32);

/// The panels' meshes.
pub struct Cutting {
    pub rings: Rings,
    borders: Vec<Border>,
    /// One for each piece. Those of mesh pieces are empty.
    pub panels: Vec<PanelMesh>,
}

impl Cutting {
    pub fn new(garment: &Garment, edge: f64) -> Result<Self, PatternError> {
        let rings = Rings::new(garment, SHORTEST * edge);
        let mut this = Self {
            borders: borders(garment, &rings, edge)?,
            rings,
            panels: Vec::new(),
        };
        let blame =
            |piece: usize| move |fault| PatternError::invalid(garment.pieces[piece].label(), fault);
        for (index, piece) in garment.pieces.iter().enumerate() {
            let mesh = piece.panel().map(|panel| this.fill(index, panel, edge));
            let mesh = mesh.transpose().map_err(blame(index))?;
            this.panels.push(mesh.unwrap_or_default());
        }
        for (index, spokes) in this.doubled_spokes().into_iter().enumerate() {
            if !spokes.is_empty() {
                this.panels[index].split(&spokes).map_err(blame(index))?;
            }
            if garment.pieces[index]
                .panel()
                .is_some_and(|it| !it.cuts.is_empty())
            {
                this.panels[index].open_cuts();
            }
        }
        Ok(this)
    }

    fn fill(&self, piece: usize, panel: &Panel, edge: f64) -> Result<PanelMesh, &'static str> {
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
        mesh.fill(edge)?;
        Ok(mesh)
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

    pub fn stitches(&self) -> Vec<[PieceVertex; 2]> {
        let mut stitches = Vec::new();
        for sides in &self.rings.seams {
            let [a, b] = sides.each_ref().map(|side| self.along(side));
            for (from, to) in [(&a, &b), (&b, &a)] {
                let pair = |&(share, vertex): &(f64, _)| unordered([vertex, nearest(to, share)]);
                stitches.extend(from.iter().map(pair).filter(|[a, b]| a != b));
            }
        }
        stitches.sort_unstable();
        stitches.dedup();
        stitches
    }

    /// For each piece, the inner edges that sewing would lay on another edge or shrink to a point.
    fn doubled_spokes(&self) -> Vec<Vec<[u32; 2]>> {
        let mut total = 0;
        let firsts = Vec::from_iter(self.panels.iter().map(|panel| {
            total += panel.points.len();
            (total - panel.points.len()) as u32
        }));
        let index = |(piece, vertex): PieceVertex| firsts[piece] + vertex;
        let sewn = lowest_joined(total, self.stitches().into_iter().map(|it| it.map(index)));
        let joined =
            |piece, ends: [u32; 2]| unordered(ends.map(|end| sewn[index((piece, end)) as usize]));
        let spokes = Vec::from_iter(self.panels.iter().map(PanelMesh::spokes));
        let mut uses = HashMap::new();
        for (piece, spokes) in spokes.iter().enumerate() {
            uses.extend(spokes.iter().map(|&spoke| (joined(piece, spoke), 0)));
        }
        for (piece, panel) in self.panels.iter().enumerate() {
            for side in panel.triangles.iter().copied().flat_map(sides) {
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
