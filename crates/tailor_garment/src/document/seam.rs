//! Seams, and bands along outlines.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Form, Garment, PatternError, is_default};

/// All or part of one edge of a piece, in either direction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    /// The piece's index.
    pub piece: usize,
    /// The edge's index in the piece.
    pub edge: usize,
    /// Where the run starts, as a fraction of the edge's length.
    pub from: f32,
    /// Where it ends. Less than `from` is against the edge's direction.
    pub to: f32,
}

impl Run {
    /// A whole edge, in its own direction.
    pub fn new(piece: usize, edge: usize) -> Self {
        Self {
            piece,
            edge,
            from: 0.0,
            to: 1.0,
        }
    }

    /// A part of this run, between two fractions of it.
    pub fn part(self, from: f32, to: f32) -> Self {
        let at = |fraction: f32| self.from + (self.to - self.from) * fraction;
        Self {
            from: at(from),
            to: at(to),
            ..self
        }
    }

    /// The same run, from its other end.
    pub fn reversed(self) -> Self {
        self.part(1.0, 0.0)
    }
}

/// Two chains of runs, sewn start to start and end to end. The longer is gathered evenly.
///
/// A dart is a seam within one panel. A run may be in several seams, which sews layers together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seam {
    /// One side.
    pub a: Vec<Run>,
    /// The other.
    pub b: Vec<Run>,
    /// The crease pressed along it, like a [`Fold`](crate::Fold)'s on side `a`. Zero lies flat.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angle: f32,
    /// The share of its shorter side's length that is drawn in, from 0 to 0.7.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gather: f32,
    /// What the editor calls it. It may be empty.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// Whether the editor leaves its threads undrawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
}

impl Seam {
    /// A flat seam, in the direction given.
    pub fn new(a: impl Into<Vec<Run>>, b: impl Into<Vec<Run>>) -> Self {
        Self {
            a: a.into(),
            b: b.into(),
            angle: 0.0,
            gather: 0.0,
            name: String::new(),
            hidden: false,
        }
    }

    /// The two seams that fold `run` in three, for a knife pleat. Its first third is left on top,
    /// to be sewn on to a band.
    pub fn pleat(run: Run) -> [Self; 2] {
        let [top, middle, under] = [0.0, 1.0, 2.0].map(|n| run.part(n / 3.0, (n + 1.0) / 3.0));
        [top, under].map(|layer| Self::new([layer], [middle.reversed()]))
    }

    /// Turns side `b` end for end.
    pub fn flip(&mut self) {
        self.b.reverse();
        self.b.iter_mut().for_each(|run| *run = run.reversed());
    }
}

/// Elastic or interfacing along an outline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Band {
    /// The edge that it follows.
    pub along: Vec<Run>,
    /// How far into the panel it reaches.
    pub width: f32,
    /// Its relaxed length over the cloth's: below 1 for elastic.
    pub length: f32,
    /// What it multiplies the cloth's stiffness by. It weighs the root of this more, up to four times.
    pub stiffening: f32,
}

impl Garment {
    /// Sews two chains of runs in the direction in which the threads do not cross, as the pieces
    /// are now placed. Returns the seam's index.
    pub fn sew(
        &mut self,
        a: impl Into<Vec<Run>>,
        b: impl Into<Vec<Run>>,
    ) -> Result<usize, PatternError> {
        let mut seam = Seam::new(a, b);
        self.check()?;
        self.check_seam(self.seams.len(), &seam)?;
        let [a, b] = self.directions(&seam);
        if a.dot(b) < 0.0 {
            seam.flip();
        }
        self.seams.push(seam);
        Ok(self.seams.len() - 1)
    }

    /// The seams whose threads cross, as the pieces are placed. They deserve a warning.
    pub fn twisted_seams(&self) -> Result<Vec<usize>, PatternError> {
        self.check()?;
        let twisted = |&index: &usize| {
            let seam = &self.seams[index];
            let [a, b] = self.directions(seam);
            // The layers of a pleat run against each other along one edge.
            let is_pleat = (seam.a[0].piece, seam.a[0].edge) == (seam.b[0].piece, seam.b[0].edge);
            // Short or squarely placed edges turn to suit the seams beside them.
            !is_pleat
                && a.length().min(b.length()) > 0.02
                && a.angle_between(b).to_degrees() > 120.0
        };
        Ok((0..self.seams.len()).filter(twisted).collect())
    }

    /// The length of a chain of runs, as cut.
    pub fn length_of(&self, runs: &[Run]) -> f32 {
        let length = |run: &Run| {
            let piece = self.pieces.get(run.piece)?;
            Some(piece.edge_length(run.edge) * (run.to - run.from).abs())
        };
        runs.iter().filter_map(length).sum()
    }

    /// From the start of each side to its end.
    fn directions(&self, seam: &Seam) -> [Vec3; 2] {
        [&seam.a, &seam.b].map(|side| {
            let (first, last) = (side[0], side[side.len() - 1]);
            self.placed(last, last.to) - self.placed(first, first.from)
        })
    }

    fn placed(&self, run: Run, fraction: f32) -> Vec3 {
        let piece = &self.pieces[run.piece];
        let point = match &piece.form {
            Form::Panel(panel) => {
                (panel.edge(run.edge)).map(|(it, edge)| it.point(edge, fraction).extend(0.0))
            }
            Form::Mesh(mesh) => {
                let distance = fraction * piece.edge_length(run.edge);
                let mut vertices = mesh.distances(run.edge);
                (vertices.find(|it| it.0 >= distance)).map(|it| mesh.positions[it.1 as usize])
            }
        };
        piece.placement.transform(point.unwrap_or_default())
    }
}
