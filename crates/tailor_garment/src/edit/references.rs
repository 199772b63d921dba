//! Keeps seams, bands, pins and pairs on their cloth when pieces and edges are renumbered.

use crate::{Garment, Run, Seam, Spot};

/// Parts of runs shorter than this share of their edge are rounding.
const SLIVER: f32 = 1e-4;

/// A range of fractions of an old edge, and the run that it has become.
pub type Heir = ([f32; 2], Run);

impl Garment {
    /// Moves the runs on a piece to the `heirs` of each of its edges. What has no heir is dropped.
    pub(super) fn remap_edges(&mut self, piece: usize, heirs: impl Fn(usize) -> Vec<Heir>) {
        self.remap_runs(|run| {
            if run.piece != piece {
                return vec![run];
            }
            let mut parts = Vec::from_iter(heirs(run.edge).into_iter().filter_map(
                |([start, end], heir)| {
                    let [from, to] = [run.from, run.to].map(|at| at.clamp(start, end));
                    let share = |at: f32| (at - start) / (end - start);
                    let part = heir.part(share(from), share(to));
                    ((to - from).abs() > SLIVER).then_some(Run {
                        from: part.from.clamp(0.0, 1.0),
                        to: part.to.clamp(0.0, 1.0),
                        ..part
                    })
                },
            ));
            if run.to < run.from {
                parts.reverse();
            }
            parts
        });
    }

    pub(super) fn remap_runs(&mut self, heir_of: impl Fn(Run) -> Vec<Run>) {
        let remap = |runs: &mut Vec<Run>| {
            *runs = runs.iter().copied().flat_map(&heir_of).collect();
            !runs.is_empty()
        };
        self.seams
            .retain_mut(|seam| remap(&mut seam.a) && remap(&mut seam.b));
        self.bands.retain_mut(|band| remap(&mut band.along));
    }

    /// Moves the marks on a piece to other spots, and other pieces. What has no spot is dropped.
    pub(super) fn remap_spots(
        &mut self,
        piece: usize,
        heir_of: impl Fn(Spot) -> Option<(usize, Spot)>,
    ) {
        for mut pin in std::mem::take(&mut self.pieces[piece].pins) {
            if let Some((piece, at)) = heir_of(pin.at) {
                pin.at = at;
                self.pieces[piece].pins.push(pin);
            }
        }
        for mut dab in std::mem::take(&mut self.pieces[piece].dabs) {
            if let Some((piece, at)) = heir_of(dab.at) {
                dab.at = at;
                self.pieces[piece].dabs.push(dab);
            }
        }
        let follow = |end: &mut (usize, Spot)| {
            end.0 != piece || heir_of(end.1).map(|it| *end = it).is_some()
        };
        for pairs in [&mut self.pairs, &mut self.merges] {
            pairs.retain_mut(|pair| pair.iter_mut().all(follow));
        }
    }

    /// Takes a piece out of the seams. What it was sewn to comes loose, and the rest stays as it is.
    pub(super) fn unsew(&mut self, piece: usize) {
        for side in 0..2 {
            let seams = std::mem::take(&mut self.seams);
            self.seams = seams
                .into_iter()
                .flat_map(|seam| self.without(seam, side, piece))
                .collect();
        }
    }

    fn without(&self, seam: Seam, side: usize, piece: usize) -> Vec<Seam> {
        let runs = [&seam.a, &seam.b][side];
        if runs.iter().all(|run| run.piece != piece) {
            return vec![seam];
        }
        let (total, mut end) = (self.length_of(runs), 0.0);
        let stretches = runs.chunk_by(|a, b| (a.piece == piece) == (b.piece == piece));
        let seams = stretches.filter_map(|stretch| {
            let start = end;
            end += self.length_of(stretch) / total;
            let [a, b] = [&seam.a, &seam.b].map(|runs| self.part_of_chain(runs, start, end));
            (stretch[0].piece != piece && !a.is_empty() && !b.is_empty()).then(|| Seam {
                a,
                b,
                ..seam.clone()
            })
        });
        seams.collect()
    }

    fn part_of_chain(&self, runs: &[Run], from: f32, to: f32) -> Vec<Run> {
        let (total, mut end) = (self.length_of(runs), 0.0);
        let parts = runs.iter().filter_map(|&run| {
            let start = end;
            end += self.length_of(&[run]) / total;
            let [from, to] = [from, to].map(|at| ((at - start) / (end - start)).clamp(0.0, 1.0));
            (to - from > SLIVER).then(|| run.part(from, to))
        });
        parts.collect()
    }
}
