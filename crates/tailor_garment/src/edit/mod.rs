//! Editing a garment: the operations, their history, and what an editor needs to show them.

mod borders;
mod cut_mesh;
mod cut_panel;
mod cutting;
mod history;
mod marks;
mod measure;
mod model;
mod outlines;
mod picking;
mod pieces;
mod references;
mod sewing;
mod trial;
mod workbench;

use thiserror::Error;

pub use self::{
    borders::BorderRun,
    measure::VertexEdge,
    model::{Model, UNITS, likely_unit},
    picking::Hit,
    pieces::Mirror,
    trial::{Trial, TrialStart},
    workbench::{Revisions, Workbench},
};
use crate::{DrapeError, Form, Garment, GarmentMesh, Panel, PatternError, Piece, ReadError, Spot};

/// An edit was refused, and the garment is as it was.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum EditError {
    /// The garment could not have been made.
    #[error(transparent)]
    Pattern(#[from] PatternError),
    /// The body's file cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The body cannot be used.
    #[error(transparent)]
    Body(#[from] DrapeError),
    /// It refers to something that is not there.
    #[error("there is no {0} {1}")]
    Missing(&'static str, usize),
    /// It makes no sense there.
    #[error("{0}")]
    Pointless(&'static str),
}

/// A change in the making, as [`Workbench::edit`] hands it out.
///
/// Vertices are those of the [mesh](Workbench::mesh) from before the change, so an operation that
/// takes vertices must come before any that reshapes or deletes a piece. Cuts and folds that end on
/// an outline stay on it when it moves.
#[derive(Debug)]
pub struct Edit<'a> {
    /// For changes that need no operation, such as a name or a fabric.
    pub garment: &'a mut Garment,
    bench: &'a Workbench,
}

impl Edit<'_> {
    fn mesh(&self) -> &GarmentMesh {
        self.bench.mesh()
    }

    fn piece(&mut self, index: usize) -> Result<&mut Piece, EditError> {
        (self.garment.pieces.get_mut(index)).ok_or(EditError::Missing("piece", index))
    }

    fn panel(&mut self, index: usize) -> Result<&mut Panel, EditError> {
        (self.piece(index)?.panel_mut()).ok_or(EditError::Missing("panel", index))
    }

    fn spot(&self, vertex: u32) -> Result<(usize, Spot), EditError> {
        self.check_numbering()?;
        let exists = (vertex as usize) < self.mesh().positions.len();
        (exists.then(|| self.mesh().spot(vertex)))
            .ok_or(EditError::Missing("vertex", vertex as usize))
    }

    /// Fails if the mesh's vertices have come to mean others.
    fn check_numbering(&self) -> Result<(), EditError> {
        let size = |piece: &Piece| match &piece.form {
            Form::Panel(_) => None,
            Form::Mesh(mesh) => Some((mesh.positions.len(), mesh.triangles.len())),
        };
        let (old, new) = (&self.bench.garment.pieces, &self.garment.pieces);
        (old.iter()
            .map(size)
            .eq(new.iter().take(old.len()).map(size)))
        .then_some(())
        .ok_or(EditError::Pointless(
            "the vertices have been renumbered, so this needs an edit of its own",
        ))
    }
}
