//! Sews a garment on to a body and lets it hang: on a rough mesh first, then on the final one.

mod arm;
mod arrange;
mod body;
mod guide;
mod hands;
mod hold;
mod live;
mod report;
mod resize;
mod scene;
mod stage;
mod stance;

mod wear;

use glam::Vec3;
use tailor_solver::{ColliderError, MeshError, ValueError, VertexError};
use thiserror::Error;

pub use self::body::Body;
pub(crate) use self::live::LiveCloth;
pub use self::report::Report;
use self::scene::{FRAME, Scene};
pub use self::stage::Stage;
use crate::{Anchor, Figure, Garment, GarmentMesh, HeldVertex, PatternError};

/// The edge length of the rough mesh, as a share of the body's stature: 30 mm on an adult.
const ROUGH_EDGE: f32 = 0.022;
/// A stitch shorter than this, in metres, is closed.
const CLOSED: f32 = 0.01;
/// Cloth has to be still for so many frames, since it also stops at the end of each swing.
const STILL_FRAMES: u32 = 10;
/// Damped cloth is this fast, in m/s, only if it is caught in the body. That is slow to simulate and
/// does not mend, so a stage gives up after so many such frames.
const WILD_SPEED: f32 = 2.0;
const WILD_FRAMES: u32 = 25;

/// A garment cannot be draped.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum DrapeError {
    /// The pattern is faulty.
    #[error(transparent)]
    Pattern(#[from] PatternError),
    /// The body cannot be of this height.
    #[error("the body is {0} units tall; it must be in metres, with Y up")]
    BodyHeight(f32),
    /// The body lies along Z.
    #[error("the body has Z up; export it with Y up")]
    BodyHasZUp,
    /// The solver cannot use the garment's or the body's mesh.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// The solver cannot use the body.
    #[error(transparent)]
    Collider(#[from] ColliderError),
    /// The solver cannot use a value.
    #[error(transparent)]
    Value(#[from] ValueError),
    /// The solver cannot use a vertex.
    #[error(transparent)]
    Vertex(#[from] VertexError),
}

/// A garment on a body.
#[derive(Clone, Debug)]
pub struct Draped {
    /// Ready to draw, and to simulate through [`GarmentMesh::cloth_mesh`]. Its
    /// [`pins`](GarmentMesh::pins) include the waistbands and strapless tops that the body holds.
    pub mesh: GarmentMesh,
    /// How well it went.
    pub report: Report,
}

/// A drape in progress. [`step`](Self::step) it to show it live, or just [`finish`](Self::finish).
#[derive(Debug)]
pub struct Draping {
    body: Body,
    stage: Stage,
    scene: Scene,
    /// The final mesh, until the scene has it.
    fine: Option<GarmentMesh>,
    /// In this stage, in all stages, and since the cloth last moved.
    frames: u32,
    total_frames: u32,
    still_frames: u32,
    /// In this stage, with cloth that flails.
    wild_frames: u32,
    /// The garment's top at the start, or the shoulders if they are lower.
    start_top: f32,
    settled: bool,
    blew_up: bool,
}

impl Draping {
    /// Starts from the garment's layout, with a final mesh of edges `edge` metres long.
    pub fn new(garment: &Garment, body: &Body, edge: f32) -> Result<Self, DrapeError> {
        let fine = garment.mesh(edge)?;
        let rough_edge = ROUGH_EDGE * body.figure.stature;
        // Folds and cuts that are close together may need the final edge length.
        let rough = garment
            .mesh(rough_edge.max(edge))
            .unwrap_or_else(|_| fine.clone());
        Ok(Self {
            fine: Some(fine),
            ..Self::start(Scene::unsewn(rough, body)?, body, Stage::Sewing)?
        })
    }

    /// Starts from how the garment hung before its panels were reshaped, or else as
    /// [`new`](Self::new) does, if it no longer has the same pieces.
    pub fn resume(
        garment: &Garment,
        body: &Body,
        edge: f32,
        earlier: &GarmentMesh,
    ) -> Result<Self, DrapeError> {
        let mut mesh = garment.mesh(edge)?;
        let mut layout = mesh.positions.clone();
        if !mesh.take_shape(earlier) {
            return Self::new(garment, body, edge);
        }
        // Pins may have been put in as it hung.
        for vertex in mesh.pins.iter().map(|pin| pin.vertex as usize) {
            layout[vertex] = mesh.positions[vertex];
        }
        Self::start(
            Scene::sewn(mesh, layout, body, Stage::Smoothing)?,
            body,
            Stage::Smoothing,
        )
    }

    fn at_rest(
        mut mesh: GarmentMesh,
        positions: Vec<Vec3>,
        body: &Body,
    ) -> Result<Self, DrapeError> {
        let layout = std::mem::replace(&mut mesh.positions, positions);
        Ok(Self {
            settled: true,
            ..Self::start(
                Scene::sewn(mesh, layout, body, Stage::Done)?,
                body,
                Stage::Done,
            )?
        })
    }

    fn start(mut scene: Scene, body: &Body, stage: Stage) -> Result<Self, DrapeError> {
        scene.enter(stage, body)?;
        Ok(Self {
            body: body.clone(),
            stage,
            start_top: scene.top().min(body.figure.shoulders.y),
            scene,
            fine: None,
            frames: 0,
            total_frames: 0,
            still_frames: 0,
            wild_frames: 0,
            settled: false,
            blew_up: false,
        })
    }

    /// How far it has come.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The garment as it is now. The triangles change when [`Stage::Smoothing`] begins.
    pub fn mesh(&self) -> &GarmentMesh {
        &self.scene.mesh
    }

    /// Simulates 1/60 s, and returns the stage that it has then reached.
    pub fn step(&mut self) -> Result<Stage, DrapeError> {
        if self.stage == Stage::Done {
            return Ok(Stage::Done);
        }
        let physics = self.stage.physics();
        // A fold can roll along a hem almost for ever, so damping grows as a stage goes on.
        let overtime = 1.0 + (self.frames as f32 / 150.0).powi(2);
        self.scene.step(physics.kept_velocity.powf(overtime))?;
        self.blew_up |= self.scene.blew_up;
        self.frames += 1;
        self.total_frames += 1;
        let is_still = self.scene.share_slower_than(physics.still_speed) >= physics.still_share
            && (self.stage != Stage::Sewing || self.scene.widest_gap() < CLOSED);
        self.still_frames = if is_still { self.still_frames + 1 } else { 0 };
        self.settled = self.still_frames >= STILL_FRAMES;
        self.wild_frames += u32::from(self.scene.share_slower_than(WILD_SPEED) < 1.0);
        if self.settled || self.frames >= physics.longest || self.wild_frames > WILD_FRAMES {
            self.next_stage()?;
        }
        Ok(self.stage)
    }

    fn next_stage(&mut self) -> Result<(), DrapeError> {
        (self.frames, self.still_frames, self.wild_frames) = (0, 0, 0);
        self.stage = match self.stage {
            Stage::Sewing => Stage::Falling,
            Stage::Falling => Stage::Hanging,
            Stage::Hanging => Stage::Smoothing,
            Stage::Smoothing => Stage::Settling,
            Stage::Settling | Stage::Done => Stage::Done,
        };
        if self.stage == Stage::Hanging {
            let mut mesh = self.scene.mesh.clone();
            mesh.close_seams();
            self.scene = Scene::sewn(mesh, self.scene.layout.clone(), &self.body, self.stage)?;
        } else if let Some(mut fine) = self.fine.take_if(|_| self.stage == Stage::Smoothing) {
            // The final mesh cannot mend what the rough one could not, and would be slow to try.
            if !self.settled && self.is_hopeless() {
                self.stage = Stage::Done;
            }
            let layout = fine.positions.clone();
            fine.take_shape(&self.scene.mesh);
            self.scene = Scene::sewn(fine, layout, &self.body, self.stage)?;
        }
        self.scene.enter(self.stage, &self.body)
    }

    fn is_hopeless(&self) -> bool {
        let [body, own] = self.scene.crossings();
        body > 3 || own > 200
    }

    /// Runs to the end.
    pub fn finish(mut self) -> Result<Draped, DrapeError> {
        while self.step()? != Stage::Done {}
        let top = self.scene.top();
        let [body_crossings, self_crossings] = self.scene.crossings();
        let Scene {
            mut mesh,
            upper_edges,
            ..
        } = self.scene;
        mesh.pins
            .extend(upper_edges.into_iter().map(|vertex| HeldVertex {
                vertex,
                to: Anchor::Body,
                slack: 0.0,
            }));
        let mut faults = Vec::new();
        if self.blew_up {
            faults.push("the simulation blew up".into());
        }
        let Figure {
            shoulders, stature, ..
        } = self.body.figure;
        // There is no floor, so a train may hang below the feet, but not by twice the body's height.
        let has_fallen = mesh
            .positions
            .iter()
            .any(|at| at.y < shoulders.y - 3.0 * stature);
        if has_fallen || top < self.start_top - 0.06 * stature {
            faults.push("it is not on the body: it slid down, or a piece fell".into());
        }
        let [stretch_mean, stretch_p95] = mesh.stretch();
        let mut report = Report {
            faults,
            settled: self.settled,
            simulated_seconds: self.total_frames as f32 * FRAME,
            vertices: (mesh.sewn.iter().zip(0..))
                .filter(|&(&first, vertex)| first == vertex)
                .count(),
            stretch_mean,
            stretch_p95,
            body_crossings,
            self_crossings,
        };
        report.find_faults(&mesh);
        Ok(Draped { mesh, report })
    }
}
