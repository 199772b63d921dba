//! Picks runs of border to sew, on panels and mesh pieces alike.

use rustc_hash::FxHashMap;

use tailor_solver::lowest_joined;

use super::{Hit, Workbench};
use crate::{Form, Run, meshing::Station};

/// A mesh's border has a corner where it turns by more than this, in radians.
const CORNER: f32 = 0.9;

/// A stretch of one piece's border.
#[derive(Clone, Debug, PartialEq)]
pub struct BorderRun {
    /// The piece's index.
    pub piece: usize,
    /// The vertices along it, in order.
    pub vertices: Vec<u32>,
    /// The same on a panel's edges. A mesh piece gets an edge when it is sewn.
    pub(super) runs: Vec<Run>,
}

impl BorderRun {
    pub(super) fn reverse(&mut self) {
        self.vertices.reverse();
        self.runs.reverse();
        self.runs.iter_mut().for_each(|run| *run = run.reversed());
    }
}

/// For each piece, its closed borders. On a mesh piece, an edge goes from corner to corner.
#[derive(Debug)]
pub(super) struct Borders(Vec<Vec<Vec<Station>>>);

impl Borders {
    fn new(bench: &Workbench) -> Self {
        let pieces = bench.garment.pieces.iter().zip(&bench.mesh.parts);
        Self(Vec::from_iter(pieces.map(
            |(piece, part)| match &piece.form {
                Form::Panel(_) => part.outlines.clone(),
                Form::Mesh(mesh) => {
                    let first = part.vertices.start as u32;
                    let welded = lowest_joined(mesh.positions.len(), mesh.welds.iter().copied());
                    let triangles = mesh
                        .triangles
                        .iter()
                        .map(|it| it.map(|at| first + welded[at as usize]));
                    let loops = loops(crate::meshing::rim(triangles, |vertex| vertex));
                    loops
                        .iter()
                        .map(|vertices| with_corners(vertices, &bench.mesh.local))
                        .collect()
                }
            },
        )))
    }
}

/// Joins sides into loops, whichever way each is wound.
fn loops(sides: Vec<[u32; 3]>) -> Vec<Vec<u32>> {
    let mut neighbours = FxHashMap::<u32, Vec<u32>>::default();
    for &[a, b, _] in sides.iter().filter(|side| side[0] != side[1]) {
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let mut leave = |vertex: u32| {
        let next = neighbours.get_mut(&vertex)?.pop()?;
        neighbours.get_mut(&next)?.retain(|&other| other != vertex);
        Some(next)
    };
    let loops = sides.iter().map(|side| {
        Vec::from_iter(std::iter::successors(leave(side[0]), |&vertex| {
            leave(vertex)
        }))
    });
    loops.filter(|vertices| vertices.len() > 2).collect()
}

fn with_corners(vertices: &[u32], local: &[glam::Vec3]) -> Vec<Station> {
    let count = vertices.len();
    let is_corner = |&index: &usize| {
        let [a, b, c] =
            [count - 1, 0, 1].map(|step| local[vertices[(index + step) % count] as usize]);
        (b - a).angle_between(c - b) > CORNER
    };
    let (start, mut edge) = ((0..count).find(is_corner).unwrap_or(0), 0);
    let stations = (start..start + count).map(|index| {
        edge += usize::from(index != start && is_corner(&(index % count)));
        Station {
            vertex: vertices[index % count],
            edge,
            fraction: 0.0,
        }
    });
    stations.collect()
}

impl Workbench {
    /// The whole edge of border that is nearest to a hit, on its piece.
    pub fn border_near(&self, hit: &Hit) -> Option<BorderRun> {
        let (ring, index) = self.station_near(hit, None)?;
        let stations = &self.borders().0[hit.piece][ring];
        let count = stations.len();
        let gap = |step: usize| self.gap(hit, stations[(index + step) % count].vertex);
        // A corner is on two edges, and the hit is beside one of them.
        let edge = stations[(index
            + if gap(count - 1) < gap(1) {
                count - 1
            } else {
                0
            })
            % count]
            .edge;
        let first = stations.iter().position(|it| it.edge == edge)?;
        let steps = stations.iter().filter(|it| it.edge == edge).count();
        // A ring with no corners starts where it was picked.
        let mut border = self.border_run(
            hit.piece,
            ring,
            if steps == count { index } else { first },
            steps,
        );
        if !border.runs.is_empty() {
            border.runs = vec![Run::new(hit.piece, edge)];
        }
        Some(border)
    }

    /// The shorter way along one border, between the places nearest to two hits on one piece.
    pub fn border_between(&self, from: &Hit, to: &Hit) -> Option<BorderRun> {
        let (ring, first) = self
            .station_near(from, None)
            .filter(|_| from.piece == to.piece)?;
        let (_, last) = self
            .station_near(to, Some(ring))
            .filter(|it| it.1 != first)?;
        let count = self.borders().0[from.piece][ring].len();
        let steps = (last + count - first) % count;
        let (start, steps) = if 2 * steps <= count {
            (first, steps)
        } else {
            (last, count - steps)
        };
        Some(self.border_run(from.piece, ring, start, steps))
    }

    fn borders(&self) -> &Borders {
        self.borders.get_or_init(|| Borders::new(self))
    }

    /// On a panel this is measured flat, so that a fold cannot mislead it.
    fn gap(&self, hit: &Hit, vertex: u32) -> f32 {
        match self.mesh.parts[hit.piece].grain {
            Some(_) => self.mesh.flat[vertex as usize].distance(hit.flat),
            None => self.positions()[vertex as usize].distance(hit.point),
        }
    }

    fn station_near(&self, hit: &Hit, on_ring: Option<usize>) -> Option<(usize, usize)> {
        let rings = self.borders().0.get(hit.piece)?.iter().enumerate();
        let rings = rings.filter(|(ring, _)| on_ring.is_none_or(|it| it == *ring));
        let gaps = rings.flat_map(|(ring, stations)| {
            (stations.iter().enumerate())
                .map(move |(index, it)| (self.gap(hit, it.vertex), (ring, index)))
        });
        Some(gaps.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
    }

    fn border_run(&self, piece: usize, ring: usize, first: usize, steps: usize) -> BorderRun {
        let stations = self.borders().0[piece][ring].iter().cycle().skip(first);
        let stations = Vec::from_iter(stations.take(steps + 1));
        let mut runs = Vec::new();
        if let Some((outline, _)) = self.garment.pieces[piece]
            .panel()
            .and_then(|it| it.edge(stations[0].edge))
        {
            let (start, end) = (stations[0], stations[steps]);
            let count = outline.edges.len();
            let first_edge = self.garment.pieces[piece].panel().map_or(0, |it| {
                it.outlines().take(ring).map(|it| it.edges.len()).sum()
            });
            let goes_round = start.edge == end.edge && end.fraction <= start.fraction;
            let more = if goes_round {
                count
            } else {
                (end.edge + count - start.edge) % count
            };
            runs.extend((0..=more).map(|step| Run {
                piece,
                edge: first_edge + (start.edge - first_edge + step) % count,
                from: if step == 0 { start.fraction } else { 0.0 },
                to: if step == more { end.fraction } else { 1.0 },
            }));
            runs.retain(|run| run.to > run.from);
        }
        BorderRun {
            piece,
            vertices: stations.iter().map(|it| it.vertex).collect(),
            runs,
        }
    }
}
