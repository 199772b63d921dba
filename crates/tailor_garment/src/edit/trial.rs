//! Runs the garment on the workbench: sews it on, and then keeps it moving.

use std::sync::Arc;

use glam::Vec3;

use super::{Model, Workbench};
use crate::{
    DrapeError, Draping, Garment, GarmentMesh, Report, Stage, Studio, drape::LiveCloth,
    meshing::Transfer,
};

/// A reshaped garment whose seams have opened by more than so many edges is sewn afresh.
const WIDEST_REFIT: f32 = 4.0;

/// All that a [`Trial`] starts from. Starting takes a while, so this can go to another thread.
#[derive(Debug)]
pub struct TrialStart {
    garment: Arc<Garment>,
    mesh: Arc<GarmentMesh>,
    model: Option<Arc<Model>>,
    positions: Vec<Vec3>,
    way: Way,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    FromLayout,
    Refit,
    AsItHangs,
}

impl Workbench {
    /// Prepares to run the garment from its present shape.
    pub fn trial(&self) -> TrialStart {
        let is_closed = |ends: &[u32; 2]| {
            let [a, b] = ends.map(|end| self.shape[end as usize]);
            a.distance(b) < WIDEST_REFIT * self.mesh.edge
        };
        let worn = self.worn.as_ref();
        let way = match worn.filter(|worn| worn.is_sewn && worn.body.is_like(&self.likeness())) {
            Some(worn) if !self.is_reshaped(worn) => Way::AsItHangs,
            Some(_) if self.is_faithful && self.mesh.stitches.iter().all(is_closed) => Way::Refit,
            _ => Way::FromLayout,
        };
        TrialStart {
            garment: self.garment.clone(),
            mesh: self.mesh.clone(),
            model: self.model.clone(),
            positions: if way == Way::FromLayout {
                &self.mesh.positions
            } else {
                &self.shape
            }
            .clone(),
            way,
        }
    }

    /// Whether a panel has been reshaped since the garment last ran, so that it no longer hangs true.
    pub fn needs_refit(&self) -> bool {
        self.worn
            .as_ref()
            .is_some_and(|worn| self.is_reshaped(worn))
    }
}

impl TrialStart {
    /// A garment with seams is first [draped](Draping) on the body. Any other just falls.
    pub fn start(self) -> Result<Trial, DrapeError> {
        let body = self.model.as_ref().map(|model| &model.body);
        let (garment, mesh) = (&self.garment, || GarmentMesh::clone(&self.mesh));
        let draping = match body.filter(|_| !garment.seams.is_empty()) {
            Some(body) if self.way == Way::FromLayout => {
                Some(Draping::from_layout(garment, mesh(), body)?)
            }
            Some(body) if self.way == Way::Refit => {
                Some(Draping::from_shape(mesh(), self.positions.clone(), body)?)
            }
            _ => None,
        };
        let mut trial = Trial {
            studio: garment.studio.clone(),
            start: self,
            sewing: None,
            live: None,
            report: None,
        };
        match draping {
            Some(draping) => {
                trial.sewing = Some((Transfer::new(draping.mesh(), &trial.start.mesh), draping))
            }
            None => trial.come_alive()?,
        }
        Ok(trial)
    }
}

/// A garment in motion. Have the workbench [`follow`](Workbench::follow) it.
#[derive(Debug)]
pub struct Trial {
    /// Its positions are kept up to date.
    start: TrialStart,
    studio: Studio,
    /// With the way from the drape's mesh, which is rough at first, to the workbench's.
    sewing: Option<(Transfer, Draping)>,
    live: Option<LiveCloth>,
    report: Option<Report>,
}

impl Trial {
    /// Simulates 1/60 s.
    pub fn step(&mut self) -> Result<(), DrapeError> {
        if let Some(live) = &mut self.live {
            return live.step(&mut self.start.positions);
        }
        if let Some((transfer, draping)) = &mut self.sewing {
            let count = draping.mesh().positions.len();
            draping.step()?;
            if draping.mesh().positions.len() != count {
                *transfer = Transfer::new(draping.mesh(), &self.start.mesh);
            }
            transfer.apply(&draping.mesh().positions, &mut self.start.positions);
        }
        if let Some((_, draping)) = self.sewing.take_if(|it| it.1.stage() == Stage::Done) {
            self.report = Some(draping.finish()?.report);
            self.come_alive()?;
        }
        Ok(())
    }

    fn come_alive(&mut self) -> Result<(), DrapeError> {
        let (start, studio) = (&self.start, &self.studio);
        let body = start.model.as_ref().map(|model| &model.body);
        self.live = Some(LiveCloth::new(
            &start.mesh.shaped(&start.positions),
            &start.mesh.positions,
            body,
            studio,
        )?);
        Ok(())
    }

    /// Where the vertices of the workbench's mesh are.
    pub fn positions(&self) -> &[Vec3] {
        &self.start.positions
    }

    /// How far the drape has come. After [`Stage::Done`] the cloth goes on moving.
    pub fn stage(&self) -> Stage {
        self.sewing.as_ref().map_or(Stage::Done, |it| it.1.stage())
    }

    /// How the drape went, once, when it is done.
    pub fn take_report(&mut self) -> Option<Report> {
        self.report.take()
    }

    /// Whether it has come to rest, and steps change nothing.
    pub fn is_asleep(&self) -> bool {
        self.live.as_ref().is_some_and(LiveCloth::is_asleep)
    }

    /// Takes up a studio's wind, quality, bending and self-collision.
    pub fn set_studio(&mut self, studio: &Studio) -> Result<(), DrapeError> {
        if self.studio != *studio {
            self.studio = studio.clone();
            self.live
                .iter_mut()
                .try_for_each(|live| live.set_studio(studio))?;
        }
        Ok(())
    }

    /// Pulls a vertex towards a place, as far as the cloth gives, or lets go. While the garment is
    /// being draped this does nothing.
    pub fn grab(&mut self, hand: Option<(u32, Vec3)>) -> Result<(), DrapeError> {
        self.live.iter_mut().try_for_each(|live| live.grab(hand))
    }

    /// Whether its shape is one that edits can go on from.
    pub(super) fn is_sewn(&self) -> bool {
        self.stage() >= Stage::Smoothing
    }
}
