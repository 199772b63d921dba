//! The pieces of a garment.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Dab, FabricChoice, MeshPiece, Outline, Panel, Pin, Placement, is_default};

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
