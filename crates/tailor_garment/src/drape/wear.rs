//! Dresses a character, from the saved drape if there is one for it.

use glam::FloatExt;
use parry3d::query::PointQuery;

use super::{Body, DrapeError, Draped, Draping};
use crate::{Anchor, Garment, GarmentMesh, HeldVertex};

/// As shares of the stature: how far the waist is below the shoulders, and the slack of cloth that
/// lies on the skin at the shoulders and at the waist.
const WAIST: f32 = 0.25;
const SLACKS: [f32; 2] = [0.015, 0.03];

impl Garment {
    /// The garment as `body` wears it: [resized](Self::resized) to it, sewn and hanging still.
    ///
    /// On the body of the saved [`drape`](Self::drape) this simulates nothing. On any other it takes
    /// seconds, so a game should call it off the main thread. The mesh has the saved drape's edge
    /// length, or else the [`studio`](Self::studio)'s. Check the result's [`report`](Draped::report).
    ///
    /// If nothing else holds it, the cloth above the waist gets [`pins`](GarmentMesh::pins) with
    /// some slack, so that no animation can take it off.
    pub fn wear(&self, body: &Body) -> Result<Draped, DrapeError> {
        let mut draped = self.fit(body)?;
        if draped.mesh.pins.is_empty() && !body.arms.is_empty() {
            draped.mesh.pins = draped.mesh.loose_pins(body).collect();
        }
        Ok(draped)
    }

    fn fit(&self, body: &Body) -> Result<Draped, DrapeError> {
        let garment = self.resized(body.figure)?;
        let mesh = garment.mesh(self.edge())?;
        let saved = (self.drape.as_ref()).filter(|it| it.body.is_like(&body.likeness));
        if let Some(positions) = saved.and_then(|it| it.positions_of(&garment, &mesh)) {
            let draped = Draping::at_rest(mesh.clone(), positions, body)?.finish()?;
            if draped.report.is_good() {
                return Ok(draped);
            }
        }
        Draping::from_layout(&garment, mesh, body)?.finish()
    }

    /// Keeps a drape of this garment on `body` as its [`drape`](Self::drape).
    pub fn keep_drape(&mut self, mesh: &GarmentMesh, body: &Body) {
        self.figure = Some(body.figure);
        self.save_positions(&mesh.positions, mesh.edge, body.likeness);
    }
}

impl GarmentMesh {
    /// Cloth that stands away from the body may swing by twice that gap more.
    fn loose_pins(&self, body: &Body) -> impl Iterator<Item = HeldVertex> {
        let figure = body.figure;
        let vertices = (0..).zip(&self.positions);
        vertices.filter_map(move |(vertex, &at)| {
            let depth = ((figure.shoulders.y - at.y) / (WAIST * figure.stature)).max(0.0);
            (self.sewn[vertex as usize] == vertex && depth <= 1.0).then(|| {
                let gap = body.whole.rays.distance_to_local_point(at, false);
                HeldVertex {
                    vertex,
                    to: Anchor::Body,
                    slack: SLACKS[0].lerp(SLACKS[1], depth) * figure.stature + 2.0 * gap,
                }
            })
        })
    }
}
