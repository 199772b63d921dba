//! Cutting modelled pieces, and taking vertices out of them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use tailor_solver::lowest_joined;

use super::{Edit, EditError, Hit, references::Heir};
use crate::{
    Form, MeshPiece, Piece, Run, Spot,
    meshing::{CUT_GAP, sides, unordered},
    surgery::{kept, open_edges, renumber},
};

impl Edit<'_> {
    fn mesh_piece(&mut self, piece: usize) -> Result<MeshPiece, EditError> {
        match &self.piece(piece)?.form {
            Form::Mesh(mesh) => Ok(mesh.clone()),
            Form::Panel(_) => Err(EditError::Missing("mesh piece", piece)),
        }
    }

    pub(super) fn remove_mesh_vertex(
        &mut self,
        piece: usize,
        vertex: u32,
    ) -> Result<(), EditError> {
        let mesh = self.mesh_piece(piece)?;
        let welded = lowest_joined(mesh.positions.len(), mesh.welds.iter().copied());
        let has_it = |corners: &[u32; 3]| {
            corners
                .iter()
                .any(|&it| welded[it as usize] == welded[vertex as usize])
        };
        let triangles = mesh
            .triangles
            .iter()
            .copied()
            .filter(|it| !has_it(it))
            .collect();
        self.rebuild(piece, &mesh, &welded, &welded, vec![triangles]);
        Ok(())
    }

    /// Returns whether anything came apart.
    pub(super) fn cut_mesh(
        &mut self,
        piece: usize,
        lines: &[&[Hit]],
        separates: bool,
    ) -> Result<bool, EditError> {
        let mut mesh = self.mesh_piece(piece)?;
        let (graph, first) = (
            self.bench.graph(piece),
            self.mesh().parts[piece].vertices.start as u32,
        );
        let mut cuts = Vec::new();
        for line in lines {
            let mut path = Vec::new();
            for ends in line.windows(2) {
                for vertex in
                    graph.path(&mesh.positions, [0, 1].map(|end| ends[end].vertex - first))
                {
                    // A wavering stroke would leave spurs and cut single triangles loose.
                    let recent = path.len().saturating_sub(3);
                    path.truncate(
                        path[recent..]
                            .iter()
                            .position(|&it| it == vertex)
                            .map_or(path.len(), |it| recent + it),
                    );
                    path.push(vertex);
                }
            }
            cuts.extend(path.windows(2).map(|ends| unordered([ends[0], ends[1]])));
        }
        let (mut welded, mut origins) = (graph.welded.clone(), graph.welded.clone());
        let copies = open_edges(&mut mesh.triangles, welded.len(), &cuts, |it| {
            graph.welded[it as usize]
        });
        let mut fans = FxHashMap::default();
        for copy in &copies {
            let [at, a, b] =
                [copy.of, copy.beside[0], copy.beside[1]].map(|it| mesh.positions[it as usize]);
            let (number, position) = *fans
                .entry(copy.fan)
                .or_insert((welded.len() as u32, at.move_towards(a.midpoint(b), CUT_GAP)));
            mesh.positions.push(position);
            mesh.uvs.extend(mesh.uvs.get(copy.of as usize).copied());
            welded.push(number);
            origins.push(origins[copy.of as usize]);
        }
        let mut parts = BTreeMap::from([(0, mesh.triangles.clone())]);
        if separates {
            let edges = mesh
                .triangles
                .iter()
                .flat_map(|it| sides(it.map(|at| welded[at as usize])));
            let groups = lowest_joined(welded.len(), edges);
            parts.clear();
            for &corners in &mesh.triangles {
                parts
                    .entry(groups[welded[corners[0] as usize] as usize])
                    .or_default()
                    .push(corners);
            }
        }
        let has_cut = !copies.is_empty() || parts.len() > 1;
        if has_cut {
            self.rebuild(
                piece,
                &mesh,
                &welded,
                &origins,
                parts.into_values().collect(),
            );
        }
        Ok(has_cut)
    }

    /// Replaces a piece with one for each of the `parts` of `mesh`. Marks and seams on a vertex
    /// that is gone move to one with the same origin.
    fn rebuild(
        &mut self,
        piece: usize,
        mesh: &MeshPiece,
        welded: &[u32],
        origins: &[u32],
        parts: Vec<Vec<[u32; 3]>>,
    ) {
        let count = mesh.positions.len();
        let (mut homes, mut homes_of_origins) = (vec![None; count], vec![None; count]);
        let bare = Piece {
            form: Form::Mesh(MeshPiece::default()),
            pins: Vec::new(),
            dabs: Vec::new(),
            ..self.garment.pieces[piece].clone()
        };
        for (index, mut triangles) in parts.into_iter().enumerate() {
            let owner = if index == 0 {
                piece
            } else {
                self.add_piece(bare.clone())
            };
            let numbers = renumber(&mut triangles, count);
            let (mut firsts, mut welds) = (vec![None; count], Vec::new());
            for (vertex, number) in numbers
                .iter()
                .enumerate()
                .filter_map(|(it, number)| Some((it, (*number)?)))
            {
                homes[vertex] = Some((owner, number));
                homes_of_origins[origins[vertex] as usize].get_or_insert((owner, number));
                let first = *firsts[welded[vertex] as usize].get_or_insert(number);
                welds.extend((first != number).then_some([first, number]));
            }
            self.garment.pieces[owner].form = Form::Mesh(MeshPiece {
                positions: kept(&mesh.positions, &numbers),
                uvs: kept(&mesh.uvs, &numbers),
                triangles,
                welds,
                edges: Vec::new(),
                unit: mesh.unit,
            });
        }
        let home = |vertex: u32| {
            homes[vertex as usize].or(homes_of_origins[origins[vertex as usize] as usize])
        };
        self.garment.remap_spots(piece, |spot| match spot {
            Spot::Vertex(vertex) => {
                home(vertex).map(|(piece, vertex)| (piece, Spot::Vertex(vertex)))
            }
            Spot::Flat(_) => None,
        });
        let heirs =
            Vec::from_iter((0..mesh.edges.len()).map(|edge| self.hand_on_edge(mesh, edge, home)));
        self.garment.remap_edges(piece, |edge| heirs[edge].clone());
    }

    /// Gives each new piece the stretches of an old edge that it has.
    fn hand_on_edge(
        &mut self,
        mesh: &MeshPiece,
        edge: usize,
        home: impl Fn(u32) -> Option<(usize, u32)>,
    ) -> Vec<Heir> {
        let length = mesh
            .distances(edge)
            .last()
            .map_or(0.0, |it| it.0)
            .max(f32::MIN_POSITIVE);
        let stops = Vec::from_iter(
            mesh.distances(edge)
                .filter_map(|(distance, vertex)| Some((distance / length, home(vertex)?))),
        );
        let stretches = stops
            .chunk_by(|a, b| a.1.0 == b.1.0)
            .filter(|it| it.len() > 1);
        let heirs = stretches.filter_map(|stretch| {
            let owner = stretch[0].1.0;
            let Form::Mesh(mesh) = &mut self.garment.pieces[owner].form else {
                return None;
            };
            mesh.edges.push(stretch.iter().map(|it| it.1.1).collect());
            Some((
                [stretch[0].0, stretch[stretch.len() - 1].0],
                Run::new(owner, mesh.edges.len() - 1),
            ))
        });
        heirs.collect()
    }
}
