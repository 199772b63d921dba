//! Dresses a character, from the saved drape if there is one for it.

use super::{Body, DrapeError, Draped, Draping};
use crate::{Garment, GarmentMesh};

impl Garment {
    /// The garment as `body` wears it: [resized](Self::resized) to it, sewn and hanging still.
    ///
    /// On the body of the saved [`drape`](Self::drape) this simulates nothing. On any other it takes
    /// seconds, so a game should call it off the main thread. The mesh has the saved drape's edge
    /// length, or else the [`studio`](Self::studio)'s. Check the result's [`report`](Draped::report).
    pub fn wear(&self, body: &Body) -> Result<Draped, DrapeError> {
        let garment = self.resized(body.figure)?;
        let edge = self.edge();
        let mesh = garment.mesh(edge)?;
        let is_same_body = (self.drape.as_ref()).is_some_and(|it| it.body.is_like(&body.likeness));
        if is_same_body && let Some(positions) = garment.saved_positions(&mesh) {
            let draped = Draping::at_rest(mesh, positions, body)?.finish()?;
            if draped.report.is_good() {
                return Ok(draped);
            }
        }
        Draping::new(&garment, body, edge)?.finish()
    }

    /// Keeps a drape of this garment on `body` as its [`drape`](Self::drape).
    pub fn keep_drape(&mut self, mesh: &GarmentMesh, body: &Body) {
        self.figure = Some(body.figure);
        self.save_positions(mesh, body.likeness);
    }
}
