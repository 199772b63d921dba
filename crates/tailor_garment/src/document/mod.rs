//! The garment document: what is cut, where it starts and how it is sewn.

mod check;
mod error;
mod fabric;
mod fitting;
mod lines;
mod marks;
mod mesh_piece;
mod outline;
mod panel;
mod piece;
mod placement;
mod polyline;
mod seam;
mod studio;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub use self::error::PatternError;
pub use self::fabric::FabricChoice;
pub(crate) use self::fitting::Likeness;
pub use self::fitting::{Figure, SavedDrape};
pub(crate) use self::lines::ON_OUTLINE;
pub use self::marks::{Anchor, Dab, Pin, Spot};
pub use self::mesh_piece::MeshPiece;
pub(crate) use self::outline::Trace;
pub use self::outline::{Curve, Edge, Outline};
pub use self::panel::{Fold, Panel};
pub use self::piece::{Form, Piece, Print};
pub use self::placement::Placement;
pub use self::polyline::OutlinePoint;
pub(crate) use self::polyline::{crossings, simplified};
pub use self::seam::{Band, Run, Seam};
pub use self::studio::{Prop, PropShape, Studio, Wearer};

/// A sewing pattern, laid out round a body. Lengths are in metres and angles in degrees. Y is up,
/// and the wearer faces +Z.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Garment {
    /// Everything else refers to these by index.
    pub pieces: Vec<Piece>,
    /// Runs of outline that are sewn together.
    pub seams: Vec<Seam>,
    /// Elastic and stiffening along outlines.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bands: Vec<Band>,
    /// Single stitches, each end a piece's index and a spot on it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pairs: Vec<[(usize, Spot); 2]>,
    /// Like pairs, but the first spot is moved on to the second, and its faces grow to reach it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub merges: Vec<[(usize, Spot); 2]>,
    /// The body that it was made for. Without one, it is taken to be the size of any wearer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub figure: Option<Figure>,
    /// What it is tried on, and among. Games ignore all of this but the edge length.
    #[serde(skip_serializing_if = "is_default")]
    pub studio: Studio,
    /// How it last hung. Any change to the pieces, the seams or the body voids this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drape: Option<SavedDrape>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Garment {
    /// The most pieces that a garment may have.
    pub const MAX_PIECES: usize = 1000;
    /// The most edges, seam runs, pins and other marks that it may have in all.
    pub const MAX_PARTS: usize = 20_000;

    /// Moves all that is in a piece's own coordinates: its shape, and the marks on it.
    pub(crate) fn move_points(&mut self, index: usize, to: impl Fn(Vec3) -> Vec3) {
        let piece = &mut self.pieces[index];
        let shift = |point: &mut Vec2| *point = to(point.extend(0.0)).truncate();
        match &mut piece.form {
            Form::Mesh(mesh) => mesh.positions.iter_mut().for_each(|at| *at = to(*at)),
            Form::Panel(panel) => {
                let edges = panel.outlines_mut().flat_map(|it| &mut it.edges);
                edges.for_each(|edge| shift(&mut edge.start));
                panel.line_points_mut().for_each(shift);
                panel.removed.iter_mut().for_each(shift);
            }
        }
        let ends = self.pairs.iter_mut().chain(&mut self.merges).flatten();
        let spots = (ends.filter(|end| end.0 == index).map(|end| &mut end.1))
            .chain(piece.pins.iter_mut().map(|pin| &mut pin.at))
            .chain(piece.dabs.iter_mut().map(|dab| &mut dab.at));
        for spot in spots {
            if let Spot::Flat(point) = spot {
                shift(point);
            }
        }
    }

    /// Cuts every piece from one fabric.
    pub fn set_fabric(&mut self, fabric: FabricChoice) {
        for piece in &mut self.pieces {
            piece.fabric = fabric;
        }
    }
}
