//! Cutting along a stroke or along edges.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashMap;

use tailor_solver::lowest_joined;

use super::{Edit, EditError, Hit, Workbench};
use crate::{Form, meshing::sides};

/// How much a path is held to the straight line, against being short.
const STRAIGHTNESS: f32 = 0.5;

/// The edges of one piece, with welded vertices as one. Vertices are numbered within the piece.
#[derive(Debug)]
pub(super) struct Graph {
    pub welded: Vec<u32>,
    /// Where each vertex's neighbours start, and then their number.
    starts: Vec<u32>,
    neighbours: Vec<u32>,
}

impl Graph {
    pub fn new(bench: &Workbench, piece: usize) -> Self {
        let part = &bench.mesh.parts[piece];
        let welds = match &bench.garment.pieces[piece].form {
            Form::Mesh(mesh) => &mesh.welds[..],
            Form::Panel(_) => &[],
        };
        let welded = lowest_joined(part.vertices.len(), welds.iter().copied());
        let own = |vertex: u32| welded[vertex as usize - part.vertices.start];
        let triangles = bench.mesh.triangles[part.triangles.clone()].iter();
        let edges = triangles
            .flat_map(|it| sides(it.map(own)))
            .flat_map(|[a, b]| [[a, b], [b, a]]);
        let mut starts = vec![0; welded.len() + 1];
        edges
            .clone()
            .for_each(|[from, _]| starts[from as usize] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut neighbours = vec![0; 6 * part.triangles.len()];
        edges.for_each(|[from, to]| {
            starts[from as usize] -= 1;
            neighbours[starts[from as usize] as usize] = to;
        });
        Self {
            welded,
            starts,
            neighbours,
        }
    }

    /// By A*. It is empty if the vertices are not connected.
    pub fn path(&self, points: &[glam::Vec3], ends: [u32; 2]) -> Vec<u32> {
        let [from, to] = ends.map(|end| self.welded[end as usize]);
        let place = |vertex: u32| points[vertex as usize];
        let line = (place(to) - place(from)).normalize_or_zero();
        let mut best = FxHashMap::from_iter([(from, (0.0, from))]);
        // Positive floats sort as their bits do.
        let mut open = BinaryHeap::from([Reverse((0, from))]);
        while let Some(Reverse((_, vertex))) = open.pop().filter(|it| it.0.1 != to) {
            let (cost, range) = (
                best[&vertex].0,
                [0, 1].map(|it| self.starts[vertex as usize + it] as usize),
            );
            for &next in &self.neighbours[range[0]..range[1]] {
                let step = place(vertex).distance(place(next));
                let astray = (place(next) - place(from))
                    .reject_from_normalized(line)
                    .length();
                let cost = cost + step + STRAIGHTNESS * astray.min(2.0 * step);
                if best.get(&next).is_none_or(|known| cost < known.0) {
                    best.insert(next, (cost, vertex));
                    open.push(Reverse((
                        (cost + place(next).distance(place(to))).to_bits(),
                        next,
                    )));
                }
            }
        }
        let last = best.contains_key(&to).then_some(to);
        let mut path = Vec::from_iter(std::iter::successors(last, |it| {
            (*it != from).then(|| best[it].1)
        }));
        path.reverse();
        path
    }
}

impl Workbench {
    /// The straightest line of edges from one vertex to another of its piece, or nothing.
    pub fn edge_path(&self, from: u32, to: u32) -> Vec<u32> {
        let piece = self.mesh.part_of(from);
        let Some(part) =
            (self.mesh.parts.get(piece)).filter(|it| it.vertices.contains(&(to as usize)))
        else {
            return Vec::new();
        };
        let first = part.vertices.start as u32;
        let path = self.graph(piece).path(
            &self.mesh.local[part.vertices.clone()],
            [from - first, to - first],
        );
        path.into_iter().map(|vertex| first + vertex).collect()
    }

    pub(super) fn graph(&self, piece: usize) -> &Graph {
        self.graphs[piece].get_or_init(|| Graph::new(self, piece))
    }
}

impl Edit<'_> {
    /// Cuts along the [path](Workbench::edge_path) between two vertices. If it `separates`, parts
    /// that come apart become pieces of their own.
    pub fn cut_between(&mut self, from: u32, to: u32, separates: bool) -> Result<(), EditError> {
        let (piece, _) = self.spot(from)?;
        let hit = |vertex: u32| Hit {
            piece,
            vertex,
            point: self.bench.positions()[vertex as usize],
            flat: self.mesh().flat[vertex as usize],
        };
        let path = Vec::from_iter(self.bench.edge_path(from, to).into_iter().map(hit));
        self.cut(&[path], separates)
    }

    /// Cuts along strokes, each a line of places on the cloth that may go from piece to piece. On
    /// a panel they may start and end outside it.
    pub fn cut(&mut self, strokes: &[Vec<Hit>], separates: bool) -> Result<(), EditError> {
        (strokes.iter().flatten()).try_for_each(|hit| {
            match self.spot(hit.vertex)?.0 == hit.piece && hit.flat.is_finite() {
                true => Ok(()),
                false => Err(EditError::Missing("vertex", hit.vertex as usize)),
            }
        })?;
        let lines = strokes
            .iter()
            .flat_map(|stroke| stroke.chunk_by(|a, b| a.piece == b.piece));
        let mut lines = Vec::from_iter(lines);
        lines.sort_by_key(|line| line[0].piece);
        let mut has_cut = false;
        for lines in lines.chunk_by(|a, b| a[0].piece == b[0].piece) {
            let piece = lines[0][0].piece;
            has_cut |= match self.piece(piece)?.form {
                Form::Panel(_) => self.cut_panel(piece, lines, separates)?,
                Form::Mesh(_) => self.cut_mesh(piece, lines, separates)?,
            };
        }
        has_cut.then_some(()).ok_or(EditError::Pointless(
            "a cut must run inside one piece, for two edges or from its border",
        ))
    }
}
