//! The pieces of a garment.

use std::path::PathBuf;

use glam::{EulerRot, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{FabricChoice, Outline, is_default};

/// One piece of cloth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    /// Shown in messages and exports.
    pub name: String,
    /// Its shape.
    pub form: Form,
    /// Where it is before it is sewn.
    #[serde(default)]
    pub placement: Placement,
    /// What it is cut from.
    #[serde(default)]
    pub fabric: FabricChoice,
    /// Red, green and blue, in sRGB.
    #[serde(default = "default_color")]
    pub color: [u8; 3],
    /// How the editor draws it. Games and exports have only its colour.
    #[serde(default, skip_serializing_if = "is_default")]
    pub print: Print,
    /// Whether the editor leaves it undrawn. It is still part of the garment.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Where it is held.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pins: Vec<Pin>,
    /// Where it is shrunk.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dabs: Vec<Dab>,
}

/// The texture of a piece, which its colour tints.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Print {
    /// The weave alone.
    #[default]
    Plain,
    /// Checks.
    Gingham,
    /// Stripes along the warp.
    Stripes,
    /// Polka dots.
    Dots,
    /// A PNG or JPEG file.
    Image(PathBuf),
}

fn default_color() -> [u8; 3] {
    [86, 132, 186]
}

impl Piece {
    /// A piece in the default fabric, at the origin.
    pub fn new(name: impl Into<String>, form: Form) -> Self {
        Self {
            name: name.into(),
            form,
            placement: Placement::default(),
            fabric: FabricChoice::default(),
            color: default_color(),
            print: Print::Plain,
            hidden: false,
            pins: Vec::new(),
            dabs: Vec::new(),
        }
    }

    /// A plain flat panel.
    pub fn panel_of(name: impl Into<String>, outline: Outline) -> Self {
        let panel = Panel {
            outline,
            ..Panel::default()
        };
        Self::new(name, Form::Panel(panel))
    }

    pub(crate) fn panel_mut(&mut self) -> Option<&mut Panel> {
        match &mut self.form {
            Form::Panel(panel) => Some(panel),
            Form::Mesh(_) => None,
        }
    }

    /// How many edges a [`Run`](crate::Run) can refer to.
    pub fn edge_count(&self) -> usize {
        match &self.form {
            Form::Panel(panel) => panel.outlines().map(|it| it.edges.len()).sum(),
            Form::Mesh(mesh) => mesh.edges.len(),
        }
    }

    /// The length of an edge, or zero if there is no such edge.
    pub fn edge_length(&self, edge: usize) -> f32 {
        match &self.form {
            Form::Panel(panel) => panel
                .edge(edge)
                .map_or(0.0, |(it, edge)| it.edge_length(edge)),
            Form::Mesh(mesh) => mesh.distances(edge).last().map_or(0.0, |last| last.0),
        }
    }

    /// Its panel, unless it is a mesh.
    pub fn panel(&self) -> Option<&Panel> {
        match &self.form {
            Form::Panel(panel) => Some(panel),
            Form::Mesh(_) => None,
        }
    }
}

/// The shape of a piece.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    /// Cut flat, and meshed at any edge length.
    Panel(Panel),
    /// Modelled in 3D, and used as it is.
    Mesh(MeshPiece),
}

/// A flat piece. Its right side faces local +Z if its outline runs counter-clockwise, else −Z.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Panel {
    /// The line that it is sewn along, with no seam allowance.
    pub outline: Outline,
    /// Openings inside it. Their edges are numbered on from the outline's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub holes: Vec<Outline>,
    /// The angle of the warp, counter-clockwise from +Y.
    pub grain: f32,
    /// Pressed creases.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub folds: Vec<Fold>,
    /// Slits, each along a line of points.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<Vec<Vec2>>,
    /// The vertex nearest to each of these is left out, with its faces.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<Vec2>,
}

impl Panel {
    /// The outline, then the holes.
    pub fn outlines(&self) -> impl Iterator<Item = &Outline> {
        [&self.outline].into_iter().chain(&self.holes)
    }

    /// Whether a point is inside the outline, and in no hole.
    pub fn contains(&self, point: Vec2) -> bool {
        self.outline.contains(point) && !self.holes.iter().any(|hole| hole.contains(point))
    }

    /// The outline or hole that an edge is in, and its index there.
    pub fn edge(&self, edge: usize) -> Option<(&Outline, usize)> {
        let (outline, edge) = self.find_edge(edge)?;
        Some((self.outlines().nth(outline)?, edge))
    }

    pub(crate) fn edge_mut(&mut self, edge: usize) -> Option<(&mut Outline, usize)> {
        let (outline, edge) = self.find_edge(edge)?;
        Some((self.outlines_mut().nth(outline)?, edge))
    }

    pub(crate) fn outlines_mut(&mut self) -> impl Iterator<Item = &mut Outline> {
        [&mut self.outline].into_iter().chain(&mut self.holes)
    }

    /// Which of the [outlines](Self::outlines) an edge is in, and its index there.
    fn find_edge(&self, mut edge: usize) -> Option<(usize, usize)> {
        for (index, outline) in self.outlines().enumerate() {
            match edge.checked_sub(outline.edges.len()) {
                None => return Some((index, edge)),
                Some(rest) => edge = rest,
            }
        }
        None
    }
}

/// A straight crease, pressed into a panel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fold {
    /// Its ends, in the panel's coordinates.
    pub line: [Vec2; 2],
    /// Positive is a ridge on the right side, negative a valley, and ±180 is folded flat.
    pub angle: f32,
}

/// A modelled piece. Vertices are never welded by position, so a cut stays open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MeshPiece {
    /// The rest shape.
    pub positions: Vec<Vec3>,
    /// Indices into `positions`.
    pub triangles: Vec<[u32; 3]>,
    /// One for each position, or none.
    #[serde(default)]
    pub uvs: Vec<Vec2>,
    /// Vertices that are one point of cloth, as along a UV seam.
    #[serde(default)]
    pub welds: Vec<[u32; 2]>,
    /// Lines of vertices along its border, which seams refer to as they do to a panel's edges.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edges: Vec<Vec<u32>>,
    /// How many metres one unit of its file was taken to be, if it came from one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<f32>,
}

impl MeshPiece {
    /// The vertices of an edge, each with its distance along it.
    pub(crate) fn distances(&self, edge: usize) -> impl Iterator<Item = (f32, u32)> {
        let vertices = self.edges.get(edge).into_iter().flatten();
        vertices.scan((0.0, None), |(distance, last), &vertex| {
            let here = *self.positions.get(vertex as usize)?;
            *distance += last.replace(here).unwrap_or(here).distance(here);
            Some((*distance, vertex))
        })
    }
}

impl From<crate::TriangleMesh> for MeshPiece {
    /// Welds the vertices that are in exactly one place.
    fn from(mesh: crate::TriangleMesh) -> Self {
        let copies = mesh.first_copies().into_iter().zip(0..);
        Self {
            welds: copies
                .filter(|(first, vertex)| first != vertex)
                .map(<[u32; 2]>::from)
                .collect(),
            positions: mesh.positions,
            triangles: mesh.triangles,
            uvs: mesh.uvs.unwrap_or_default(),
            ..Self::default()
        }
    }
}

/// Where a piece starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Placement {
    /// Where its origin is.
    pub translation: Vec3,
    /// Degrees about the fixed X, Y and Z axes, in that order.
    pub rotation: Vec3,
    /// Wraps it round an upright cylinder whose axis is this far behind its origin (towards −Z).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrap: Option<f32>,
}

impl Placement {
    /// Upright and flat, with its origin at `translation`.
    pub fn at(translation: Vec3) -> Self {
        Self {
            translation,
            ..Self::default()
        }
    }

    /// The rotation.
    pub fn quat(&self) -> Quat {
        let [x, y, z] = self.rotation.to_array().map(f32::to_radians);
        Quat::from_euler(EulerRot::ZYX, z, y, x)
    }

    /// Sets the rotation.
    pub fn set_quat(&mut self, rotation: Quat) {
        let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
        // To a thousandth of a degree, which keeps right angles right.
        self.rotation = (Vec3::new(x, y, z).map(f32::to_degrees) * 1e3).round() / 1e3 + 0.0;
    }

    /// Where a point of the piece is in the world.
    pub fn transform(&self, point: Vec3) -> Vec3 {
        self.transformer()(point)
    }

    /// The same, for many points.
    pub(crate) fn transformer(self) -> impl Fn(Vec3) -> Vec3 {
        let turn = self.quat();
        move |point| {
            let wrapped = self.wrap.map_or(point, |radius| {
                let (sine, cosine) = (point.x / radius).sin_cos();
                let reach = radius + point.z;
                Vec3::new(reach * sine, point.y, reach * cosine - radius)
            });
            turn * wrapped + self.translation
        }
    }
}

/// A place on a piece.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Spot {
    /// On a panel: the vertex nearest to these coordinates, however it is meshed.
    Flat(Vec2),
    /// On a mesh piece.
    Vertex(u32),
}

/// Cloth that is held where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// Its middle.
    pub at: Spot,
    /// It also holds the vertices within this distance, measured on the piece at rest.
    #[serde(default)]
    pub radius: f32,
    /// What it follows.
    pub to: Anchor,
    /// How far the cloth may stray.
    #[serde(default)]
    pub slack: f32,
}

/// What a pin follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Anchor {
    /// It stays where the piece was placed, even while the rest is sewn.
    World,
    /// It stays where sewing brings it, and moves with the wearer.
    Body,
}

/// A painted change of rest lengths, for puckers and smocking.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dab {
    /// Its middle.
    pub at: Spot,
    /// It fades out to this distance.
    pub radius: f32,
    /// What lengths are multiplied by at the middle.
    pub scale: f32,
}
