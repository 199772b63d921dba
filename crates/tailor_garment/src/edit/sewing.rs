//! Sewing and unpicking.

use glam::Vec3;

use super::{BorderRun, Edit, EditError};
use crate::{Form, Run, Seam, Workbench};

/// Places along a seam at which its two directions are compared.
const SAMPLES: usize = 16;

impl Workbench {
    /// The threads that [`Edit::sew`] would draw between two sides, as a few pairs of vertices.
    pub fn threads(&self, a: &[BorderRun], b: &[BorderRun]) -> Vec<[u32; 2]> {
        self.lined_up(a, b)
            .map_or(Vec::new(), |[a, b]| threads(&a, &b))
    }

    /// Each side as one chain, both in the direction that takes the least thread.
    fn lined_up(&self, a: &[BorderRun], b: &[BorderRun]) -> Option<[Vec<BorderRun>; 2]> {
        let mut vertices = a.iter().chain(b).flat_map(|run| &run.vertices);
        let is_valid = vertices.all(|&it| (it as usize) < self.positions().len())
            && a.iter().chain(b).all(|run| !run.vertices.is_empty());
        let place = |vertex: u32| self.positions()[vertex as usize];
        let [a, b] = (is_valid && !a.is_empty() && !b.is_empty())
            .then(|| [a, b].map(|side| chained(side, place)))?;
        let mut turned = b.clone();
        turned.reverse();
        turned.iter_mut().for_each(BorderRun::reverse);
        let length = |b| {
            threads(&a, b)
                .iter()
                .map(|&[a, b]| place(a).distance(place(b)))
                .sum::<f32>()
        };
        let b = if length(&turned) < length(&b) {
            turned
        } else {
            b
        };
        Some([a, b])
    }
}

/// Turns each run so that it starts near where the last one ends.
fn chained(side: &[BorderRun], place: impl Fn(u32) -> Vec3) -> Vec<BorderRun> {
    let ends = |run: &BorderRun| [0, run.vertices.len() - 1].map(|end| place(run.vertices[end]));
    let mut chain = side.to_vec();
    if let [first, second, ..] = side {
        let [start, end] = ends(first)
            .map(|at| ends(second).map(|it| it.distance(at)))
            .map(|[a, b]| a.min(b));
        if start < end {
            chain[0].reverse();
        }
    }
    for index in 1..chain.len() {
        let [start, end] = ends(&chain[index]).map(|at| at.distance(ends(&chain[index - 1])[1]));
        if end < start {
            chain[index].reverse();
        }
    }
    chain
}

fn threads(a: &[BorderRun], b: &[BorderRun]) -> Vec<[u32; 2]> {
    let sides = [a, b].map(|side| Vec::from_iter(side.iter().flat_map(|run| run.vertices.clone())));
    let thread = |sample| {
        sides
            .each_ref()
            .map(|side| side[sample * (side.len() - 1) / SAMPLES])
    };
    (0..=SAMPLES).map(thread).collect()
}

impl Edit<'_> {
    /// Sews two sides together, each of one or more runs of border, so that the threads do not
    /// cross. Returns the seam's index.
    pub fn sew(&mut self, a: &[BorderRun], b: &[BorderRun]) -> Result<usize, EditError> {
        if a.iter().any(|run| b.contains(run)) {
            return Err(EditError::Pointless("an edge cannot be sewn to itself"));
        }
        let [a, b] =
            (self.bench.lined_up(a, b)).ok_or(EditError::Pointless("a seam needs two sides"))?;
        let seam = Seam::new(self.runs(a)?, self.runs(b)?);
        self.garment.seams.push(seam);
        Ok(self.garment.seams.len() - 1)
    }

    fn runs(&mut self, side: Vec<BorderRun>) -> Result<Vec<Run>, EditError> {
        let mut runs = Vec::new();
        for border in side {
            let first = self
                .mesh()
                .parts
                .get(border.piece)
                .map_or(0, |part| part.vertices.start as u32);
            match &mut self.piece(border.piece)?.form {
                Form::Panel(_) => runs.extend(border.runs),
                Form::Mesh(mesh) => {
                    runs.push(Run::new(border.piece, mesh.edges.len()));
                    mesh.edges.push(
                        border
                            .vertices
                            .iter()
                            .map(|it| it.wrapping_sub(first))
                            .collect(),
                    );
                }
            }
        }
        Ok(runs)
    }

    /// A seam, to be flipped, gathered, pressed or renamed.
    pub fn seam(&mut self, seam: usize) -> Result<&mut Seam, EditError> {
        (self.garment.seams.get_mut(seam)).ok_or(EditError::Missing("seam", seam))
    }

    /// Takes a seam out.
    pub fn unpick(&mut self, seam: usize) -> Result<(), EditError> {
        self.seam(seam)?;
        self.garment.seams.remove(seam);
        Ok(())
    }
}
