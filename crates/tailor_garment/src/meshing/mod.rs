//! Turns a garment into triangles and stitches.

mod border;
mod cloth;
mod cutting;
mod marks;
mod memo;
mod migration;
mod nearby;
mod panel;
mod rest;
mod rings;
mod seams;
mod transfer;

use std::ops::{Range, RangeInclusive};

use glam::{Vec2, Vec3};
use kurbo::Shape;
use tailor_solver::lowest_joined;

use self::cutting::Cutting;
pub(crate) use self::{
    cutting::MeshCache, marks::Spots, panel::CUT_GAP, seams::Station, transfer::Transfer,
};
use crate::{Anchor, FabricChoice, Form, Garment, PatternError, Piece, Placement};

/// The most vertices that a meshed garment may have.
pub const MAX_VERTICES: usize = 500_000;
/// The edge length that garments are meshed at unless you choose another, in metres.
pub const DEFAULT_EDGE: f32 = 0.015;
pub(crate) const EDGES: RangeInclusive<f32> = 0.001..=1.0;

/// A garment as triangles. Each piece has its own vertices, so it is ready to render.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GarmentMesh {
    /// In metres: as laid out, or as draped.
    pub positions: Vec<Vec3>,
    /// Each vertex in its panel's coordinates, or a mesh piece's UV with Y up.
    pub flat: Vec<Vec2>,
    /// Counter-clockwise seen from the cloth's right side.
    pub triangles: Vec<[u32; 3]>,
    /// One for each piece of the garment.
    pub parts: Vec<Part>,
    /// The vertices that seams and pairs join.
    pub stitches: Vec<[u32; 2]>,
    /// The stitches of each of the garment's seams.
    pub seams: Vec<Vec<[u32; 2]>>,
    /// The vertices of each of its pairs.
    pub pairs: Vec<[u32; 2]>,
    /// For each vertex, the lowest that it is sewn to, or itself.
    pub sewn: Vec<u32>,
    /// The vertices that pins hold.
    pub pins: Vec<HeldVertex>,
    /// The edge length asked for.
    pub(crate) edge: f32,
    /// Each vertex in its piece's own coordinates.
    pub(crate) local: Vec<Vec3>,
    /// Each triangle's corners at rest, with the warp along Y.
    pub(crate) rest: Vec<[Vec2; 3]>,
    /// What each triangle's stiffness is multiplied by.
    pub(crate) stiffening: Vec<f32>,
    /// Edges with a rest angle in radians, positive for a ridge on the right side.
    pub(crate) creases: Vec<([u32; 2], f32)>,
}

/// One piece's share of a [`GarmentMesh`].
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// The piece's name.
    pub name: String,
    /// Its colour, in sRGB.
    pub color: [u8; 3],
    /// Its fabric.
    pub fabric: FabricChoice,
    /// Its vertices.
    pub vertices: Range<usize>,
    /// Its triangles.
    pub triangles: Range<usize>,
    /// The angle of its warp in radians, or `None` for a mesh piece.
    pub(crate) grain: Option<f32>,
    pub(crate) placement: Placement,
    /// The vertices round a panel's outline and each of its holes.
    pub(crate) outlines: Vec<Vec<Station>>,
    /// See [`PanelMesh::added`](panel::PanelMesh::added).
    added: Vec<u32>,
    /// A mesh piece's.
    welds: Vec<[u32; 2]>,
}

/// A vertex that is kept in place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeldVertex {
    /// Its index.
    pub vertex: u32,
    /// What it follows.
    pub to: Anchor,
    /// How far it may stray, in metres.
    pub slack: f32,
}

impl Garment {
    /// Meshes the panels with edges of about `edge` metres, and places the pieces.
    pub fn mesh(&self, edge: f32) -> Result<GarmentMesh, PatternError> {
        self.mesh_again(edge, &mut MeshCache::default())
    }

    pub(crate) fn mesh_again(
        &self,
        edge: f32,
        cache: &mut MeshCache,
    ) -> Result<GarmentMesh, PatternError> {
        self.check()?;
        if self.pieces.is_empty() {
            return Err(PatternError::Empty);
        }
        if !EDGES.contains(&edge) {
            let fault = format!("it is {edge} m, and must be from 0.001 to 1 m");
            return Err(PatternError::invalid("the edge length", fault));
        }
        let expected = self.pieces.iter().map(|it| expected_vertices(it, edge));
        PatternError::limit("vertices", expected.sum::<f64>() as usize, MAX_VERTICES)?;

        let cutting = Cutting::new(self, edge.into(), cache)?;
        let mut mesh = GarmentMesh {
            edge,
            ..GarmentMesh::default()
        };
        for (piece, panel) in self.pieces.iter().zip(&cutting.panels) {
            mesh.add(piece, panel);
        }
        mesh.trace_outlines(&cutting);
        mesh.sew_seams(self, &cutting);
        mesh.apply_marks(self)?;
        mesh.sewn = lowest_joined(mesh.positions.len(), mesh.stitches.iter().copied());
        mesh.apply_bands(self, &cutting);
        mesh.apply_seams(self, &cutting);
        Ok(mesh)
    }
}

fn expected_vertices(piece: &Piece, edge: f32) -> f64 {
    let edge = f64::from(edge);
    match &piece.form {
        Form::Mesh(mesh) => mesh.positions.len() as f64,
        Form::Panel(panel) => {
            let outlines = panel.outlines().map(|it| it.path().perimeter(edge));
            let lines = (panel.folds.iter().map(|fold| &fold.line[..]))
                .chain(panel.cuts.iter().flat_map(|cut| cut.windows(2)))
                .map(|ends| f64::from(ends[0].distance(ends[1])));
            let area = f64::from(panel.outline.area().abs());
            area / (0.866 * edge * edge) + outlines.chain(lines).sum::<f64>() / edge
        }
    }
}

impl GarmentMesh {
    /// Smooth normals, on the right side of the cloth and continuous across seams.
    pub fn normals(&self) -> Vec<Vec3> {
        self.normals_at(&self.positions)
    }

    /// The [`normals`](Self::normals) that it would have with its vertices at `positions`.
    pub fn normals_at(&self, positions: &[Vec3]) -> Vec<Vec3> {
        let mut own = vec![Vec3::ZERO; self.positions.len()];
        for &corners in &self.triangles {
            let [a, b, c] = corners.map(|corner| positions[corner as usize]);
            let normal = (b - a).cross(c - a);
            corners.iter().for_each(|&at| own[at as usize] += normal);
        }
        // The right side changes over at a lapel's seam.
        let agree = |normal: Vec3, with: Vec3| normal * normal.dot(with).signum();
        let mut shared = vec![Vec3::ZERO; own.len()];
        for (&normal, &first) in own.iter().zip(&self.sewn) {
            shared[first as usize] += agree(normal, own[first as usize]);
        }
        let normals = own.iter().zip(&self.sewn);
        normals
            .map(|(&own, &first)| agree(shared[first as usize], own).normalize_or(Vec3::Z))
            .collect()
    }

    /// Texture coordinates with the origin at the top left, as in glTF and Bevy. On panels they
    /// are in metres, with the warp along V.
    pub fn uvs(&self) -> Vec<Vec2> {
        let uvs = self.parts.iter().flat_map(|part| {
            let turn = Vec2::from_angle(-part.grain.unwrap_or(0.0));
            let flat = self.flat[part.vertices.clone()].iter();
            flat.map(move |&point| turn.rotate(point))
        });
        uvs.map(|uv| uv.with_y(1.0 - uv.y)).collect()
    }

    pub(crate) fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|vertex| self.positions[vertex as usize])
    }

    /// The edges round each piece and along its cuts, each with whether it is sewn to another.
    pub fn borders(&self) -> Vec<([u32; 2], bool)> {
        let joined = |ends: [u32; 2]| unordered(ends.map(|end| self.sewn[end as usize]));
        let sides = self.rim(|vertex| vertex).into_iter();
        let mut sides = Vec::from_iter(sides.map(|[a, b, _]| [a, b]));
        sides.sort_unstable_by_key(|&ends| joined(ends));
        let edges = sides.chunk_by(|&a, &b| joined(a) == joined(b));
        edges
            .flat_map(|sides| sides.iter().map(|&ends| (ends, sides.len() > 1)))
            .collect()
    }

    /// A copy with its vertices at `positions`.
    pub(crate) fn shaped(&self, positions: &[Vec3]) -> Self {
        Self {
            positions: positions.to_vec(),
            ..self.clone()
        }
    }

    /// See [`rim`].
    pub(crate) fn rim(&self, identity: impl Fn(u32) -> u32) -> Vec<[u32; 3]> {
        rim(self.triangles.iter().copied(), identity)
    }

    /// Whether they differ only in what simulation ignores.
    pub(crate) fn behaves_like(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.parts.iter().map(|part| part.fabric));
        own.eq(others)
            && (&self.positions, &self.triangles, &self.rest)
                == (&other.positions, &other.triangles, &other.rest)
            && (&self.stitches, &self.pins) == (&other.stitches, &other.pins)
            && (&self.stiffening, &self.creases) == (&other.stiffening, &other.creases)
    }

    /// The index of the piece that a vertex is on.
    pub fn part_of(&self, vertex: u32) -> usize {
        (self.parts).partition_point(|part| part.vertices.end <= vertex as usize)
    }

    fn add(&mut self, piece: &Piece, panel: &panel::PanelMesh) {
        let (first, first_triangle) = (self.positions.len(), self.triangles.len());
        let shift = |vertex: u32| first as u32 + vertex;
        let local = match &piece.form {
            Form::Panel(source) => {
                let order = if source.outline.area() < 0.0 {
                    [0, 2, 1]
                } else {
                    [0, 1, 2]
                };
                let triangles = panel.triangles.iter();
                (self.triangles).extend(triangles.map(|it| order.map(|at| shift(it[at]))));
                let creases = panel.creases.iter();
                (self.creases).extend(creases.map(|it| (it.0.map(shift), it.1.to_radians())));
                self.flat.extend(panel.points.iter().map(|it| it.as_vec2()));
                Vec::from_iter(self.flat[first..].iter().map(|point| point.extend(0.0)))
            }
            Form::Mesh(mesh) => {
                (self.triangles).extend(mesh.triangles.iter().map(|it| it.map(shift)));
                (self.stitches).extend(mesh.welds.iter().map(|it| it.map(shift)));
                (self.flat).extend(mesh.uvs.iter().map(|uv| uv.with_y(1.0 - uv.y)));
                self.flat.resize(first + mesh.positions.len(), Vec2::ZERO);
                mesh.positions.clone()
            }
        };
        (self.positions).extend(local.iter().copied().map(piece.placement.transformer()));
        self.parts.push(Part {
            name: piece.name.clone(),
            color: piece.color,
            fabric: piece.fabric,
            vertices: first..self.positions.len(),
            triangles: first_triangle..self.triangles.len(),
            grain: piece.panel().map(|panel| panel.grain.to_radians()),
            placement: piece.placement,
            outlines: Vec::new(),
            added: panel.added.iter().copied().map(shift).collect(),
            welds: match &piece.form {
                Form::Mesh(mesh) => mesh.welds.clone(),
                Form::Panel(_) => Vec::new(),
            },
        });
        self.add_rest_shape(&local);
        self.local.extend(local);
    }
}

/// The sides that no other triangle has, each with its triangle's third corner last. Vertices are
/// told apart by `identity`.
pub(crate) fn rim(
    triangles: impl Iterator<Item = [u32; 3]>,
    identity: impl Fn(u32) -> u32,
) -> Vec<[u32; 3]> {
    let turned = triangles.flat_map(|[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]);
    let edge = |[a, b, _]: [u32; 3]| unordered([identity(a), identity(b)]);
    let mut sides = Vec::from_iter(turned.map(|corners| (edge(corners), corners)));
    sides.sort_unstable();
    let alone = sides
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|sides| sides.len() == 1);
    alone.map(|sides| sides[0].1).collect()
}

/// A triangle's sides, in its own direction.
pub(crate) fn sides([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

pub(crate) fn unordered<T: Ord + Copy>([a, b]: [T; 2]) -> [T; 2] {
    [a.min(b), a.max(b)]
}
