//! Dresses a character, from the saved drape if there is one for it.

use glam::{IVec3, Vec3};
use twox_hash::XxHash64;

use super::{Body, DrapeError, Draped, Draping};
use crate::{DEFAULT_EDGE, Garment, GarmentMesh, SavedDrape};

/// Saved positions are in tenths of a millimetre.
const UNITS_IN_METRE: f32 = 1e4;

impl Garment {
    /// The garment as `body` wears it: [resized](Self::resized) to it, sewn and hanging still.
    ///
    /// On the body of the saved [`drape`](Self::drape) this simulates nothing. On any other it takes
    /// seconds, so a game should call it off the main thread. The mesh has the saved drape's edge
    /// length, or else [`DEFAULT_EDGE`]. Check the result's [`report`](Draped::report).
    pub fn wear(&self, body: &Body) -> Result<Draped, DrapeError> {
        let garment = self.resized(body.figure)?;
        let edge = self.drape.as_ref().map_or(DEFAULT_EDGE, |saved| saved.edge);
        let mesh = garment.mesh(edge)?;
        let saved = self.drape.as_ref().filter(|saved| {
            saved.body.is_like(&body.likeness) && saved.fingerprint == garment.fingerprint()
        });
        let numbers = saved
            .into_iter()
            .flat_map(|saved| saved.positions.split(' '));
        let numbers = Vec::from_iter(numbers.map_while(|number| number.parse().ok()));
        if numbers.len() == 3 * mesh.positions.len() {
            let place = |&units: &[i32; 3]| IVec3::from(units).as_vec3() / UNITS_IN_METRE;
            let positions = numbers.as_chunks().0.iter().map(place);
            let draped = Draping::at_rest(mesh, positions.collect(), body)?.finish()?;
            if draped.report.is_good() {
                return Ok(draped);
            }
        }
        Draping::new(&garment, body, edge)?.finish()
    }

    /// Keeps a drape of this garment on `body` as its [`drape`](Self::drape).
    pub fn keep_drape(&mut self, mesh: &GarmentMesh, body: &Body) {
        let units = |&at: &Vec3| (at * UNITS_IN_METRE).round().as_ivec3().to_array();
        let numbers = mesh.positions.iter().flat_map(units);
        self.figure = Some(body.figure);
        self.drape = Some(SavedDrape {
            edge: mesh.edge,
            fingerprint: self.fingerprint(),
            body: body.likeness,
            positions: Vec::from_iter(numbers.map(|number| number.to_string())).join(" "),
        });
    }

    /// Of all that decides how it hangs.
    fn fingerprint(&self) -> u64 {
        let mut bare = Self {
            figure: None,
            drape: None,
            ..self.clone()
        };
        for piece in &mut bare.pieces {
            (piece.name, piece.color) = Default::default();
        }
        XxHash64::oneshot(0, bare.to_ron().as_bytes())
    }
}
