//! The garment document: what is cut, where it starts and how it is sewn.

mod check;
mod error;
mod fabric;
mod fitting;
mod outline;
mod piece;
mod seam;

use serde::{Deserialize, Serialize};

pub use self::error::PatternError;
pub use self::fabric::FabricChoice;
pub(crate) use self::fitting::Likeness;
pub use self::fitting::{Figure, SavedDrape};
pub(crate) use self::outline::Trace;
pub use self::outline::{Curve, Edge, Outline};
pub use self::piece::{Anchor, Dab, Fold, Form, MeshPiece, Panel, Piece, Pin, Placement, Spot};
pub use self::seam::{Band, Run, Seam};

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
    /// The body that it was made for. Without one, it is taken to be the size of any wearer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub figure: Option<Figure>,
    /// How it last hung. Any change to the pieces, the seams or the body voids this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drape: Option<SavedDrape>,
}

impl Garment {
    /// The most pieces that a garment may have.
    pub const MAX_PIECES: usize = 1000;
    /// The most edges, seam runs, pins and other marks that it may have in all.
    pub const MAX_PARTS: usize = 20_000;

    /// Cuts every piece from one fabric.
    pub fn set_fabric(&mut self, fabric: FabricChoice) {
        for piece in &mut self.pieces {
            piece.fabric = fabric;
        }
    }
}
