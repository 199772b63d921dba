//! Finds the vertices along runs, and the stitches of each seam.

use super::{
    GarmentMesh,
    border::nearest,
    cutting::{Cutting, PieceVertex},
    unordered,
};
use crate::{Form, Garment, Run, Seam};

/// Where a vertex is on its panel's outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Station {
    pub vertex: u32,
    pub edge: usize,
    pub fraction: f32,
}

impl Seam {
    pub(super) fn is_on_panels(&self, garment: &Garment) -> bool {
        (self.a.iter().chain(&self.b)).all(|run| garment.pieces[run.piece].panel().is_some())
    }
}

impl GarmentMesh {
    /// `None` if it has been removed.
    pub(super) fn index(&self, cutting: &Cutting, (piece, vertex): PieceVertex) -> Option<u32> {
        Some(self.parts[piece].vertices.start as u32 + cutting.panels[piece].renumbered(vertex)?)
    }

    /// The vertices along a chain of runs, each with the fraction of the chain that it is at.
    pub(super) fn along(
        &self,
        garment: &Garment,
        cutting: &Cutting,
        runs: &[Run],
    ) -> Vec<(f64, u32)> {
        let (mut found, mut start) = (Vec::new(), 0.0);
        let total = f64::from(garment.length_of(runs)).max(f64::MIN_POSITIVE);
        for run in runs {
            let (piece, length) = (
                &garment.pieces[run.piece],
                f64::from(garment.length_of(&[*run])),
            );
            match &piece.form {
                Form::Panel(_) => {
                    let line = cutting.along(&cutting.rings.chain(&[*run])).into_iter();
                    found.extend(line.filter_map(|(share, vertex)| {
                        Some((
                            (start + share * length) / total,
                            self.index(cutting, vertex)?,
                        ))
                    }));
                }
                Form::Mesh(mesh) => {
                    let first = self.parts[run.piece].vertices.start as u32;
                    let whole = piece.edge_length(run.edge);
                    found.extend(mesh.distances(run.edge).filter_map(|(distance, vertex)| {
                        let share = (distance / whole - run.from) / (run.to - run.from);
                        let place = (start + f64::from(share) * length) / total;
                        (-1e-3..=1.001)
                            .contains(&share)
                            .then_some((place, first + vertex))
                    }));
                }
            }
            start += length;
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found
    }

    pub(super) fn sew_seams(&mut self, garment: &Garment, cutting: &Cutting) {
        let mut between_panels = cutting.rings.seams.iter();
        for seam in &garment.seams {
            let mut threads = Vec::new();
            if seam.is_on_panels(garment)
                && let Some(sides) = between_panels.next()
            {
                threads.extend(
                    cutting.threads(sides).into_iter().filter_map(|[a, b]| {
                        Some([self.index(cutting, a)?, self.index(cutting, b)?])
                    }),
                );
            } else {
                // A mesh's vertices cannot be made to match, so only the sparser side's are sewn.
                let mut sides = [&seam.a, &seam.b].map(|side| self.along(garment, cutting, side));
                sides.sort_by_key(Vec::len);
                let [few, many] = &sides;
                let pairs = few
                    .iter()
                    .map(|&(share, vertex)| [vertex, nearest(many, share)]);
                threads.extend(pairs.filter(|[a, b]| a != b).map(unordered));
            }
            self.seams.push(threads);
        }
        let mut stitches = self.seams.concat();
        stitches.sort_unstable();
        stitches.dedup();
        self.stitches.extend(stitches);
    }

    pub(super) fn trace_outlines(&mut self, cutting: &Cutting) {
        for (index, ring) in cutting.rings.rings.iter().enumerate() {
            let stations = cutting.stations(index).filter_map(|(distance, vertex)| {
                let (edge, fraction) = ring.trace.locate(distance);
                Some(Station {
                    vertex: self.index(cutting, vertex)?,
                    edge: ring.first_edge + edge,
                    fraction,
                })
            });
            let stations = stations.collect();
            self.parts[ring.piece].outlines.push(stations);
        }
    }
}
