//! Sews a garment on to a body and lets it hang: on a rough mesh first, then on the final one.

mod arm;
mod arrange;
mod body;
mod guide;
mod hands;
mod hold;
mod live;
mod pieces;
mod place;
mod report;
mod resize;
mod sag;
mod scene;
mod shoulders;
mod stage;
mod stance;
mod stretch;
mod wear;

use glam::Vec3;
use tailor_solver::{ColliderError, MeshError, ValueError, VertexError};
use thiserror::Error;

pub use self::body::Body;
pub(crate) use self::live::LiveCloth;
use self::place::Place;
pub use self::report::Report;
use self::report::give;
use self::scene::Scene;
pub use self::stage::Stage;
use crate::{Anchor, Garment, GarmentMesh, HeldVertex, PatternError, meshing::Transfer};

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
    /// The body is not of the size that the garment was laid out for.
    #[error(
        "the body is {body:.2} m tall, and the garment is laid out {garment:.2} m above its soles; both must be in metres"
    )]
    Size {
        /// Its height, in metres.
        body: f32,
        /// The mean height of its cloth.
        garment: f32,
    },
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
    settled: bool,
    blew_up: bool,
}

impl Draping {
    /// Starts from the garment's layout, with a final mesh of edges `edge` metres long.
    pub fn new(garment: &Garment, body: &Body, edge: f32) -> Result<Self, DrapeError> {
        Self::from_layout(garment, garment.mesh(edge)?, body)
    }

    /// The same, for a garment whose final mesh has been made.
    pub(crate) fn from_layout(
        garment: &Garment,
        fine: GarmentMesh,
        body: &Body,
    ) -> Result<Self, DrapeError> {
        body.check_size(&fine)?;
        let rough_edge = ROUGH_EDGE * body.figure.stature;
        // Folds and cuts that are close together may need the final edge length.
        let rough = garment
            .mesh(rough_edge.max(fine.edge))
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
        let mesh = garment.mesh(edge)?;
        let (transfer, mut positions) = (Transfer::new(earlier, &mesh), mesh.positions.clone());
        if !transfer.is_complete() {
            return Self::from_layout(garment, mesh, body);
        }
        transfer.apply(&earlier.positions, &mut positions);
        Self::from_shape(mesh, positions, body)
    }

    /// Refits a final mesh whose vertices hang at about `positions`.
    pub(crate) fn from_shape(
        mut mesh: GarmentMesh,
        positions: Vec<Vec3>,
        body: &Body,
    ) -> Result<Self, DrapeError> {
        let mut layout = std::mem::replace(&mut mesh.positions, positions);
        mesh.close_seams();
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
        let gives_up = self.stage < Stage::Settling && self.is_hopeless();
        self.settled &= !gives_up;
        self.stage = match self.stage {
            _ if gives_up => Stage::Done,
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
        } else if let Some(mut fine) = self.fine.take_if(|_| self.stage >= Stage::Smoothing) {
            let layout = fine.positions.clone();
            fine.take_shape(&self.scene.mesh);
            self.scene = Scene::sewn(fine, layout, &self.body, self.stage)?;
        }
        self.scene.enter(self.stage, &self.body)
    }

    /// Whether the stages to come could not mend it. They would be slow to try.
    fn is_hopeless(&self) -> bool {
        let is_tangled = || {
            let [body, own] = self.scene.crossings();
            body > 12 || own > 200
        };
        let mesh = &self.scene.mesh;
        // There is no floor, and cloth that misses the body would fall through every stage.
        let soles = self.body.figure.shoulders.y - self.body.figure.stature;
        let is_lost = mesh.pins.is_empty() && mesh.positions.iter().all(|at| at.y < soles);
        is_lost
            || mesh.stretch()[0] > self.stage.physics().burst * give(mesh.fabric())
            || (self.stage == Stage::Hanging && !self.settled && is_tangled())
    }

    /// Runs to the end.
    pub fn finish(mut self) -> Result<Draped, DrapeError> {
        while self.step()? != Stage::Done {}
        let crossings = self.scene.crossings();
        let Scene {
            mut mesh,
            layout,
            upper_edges,
            ..
        } = self.scene;
        let place = Place {
            mesh: &mesh,
            layout: &layout,
            upper_edges: &upper_edges,
            body: &self.body,
        };
        let mut report = Report::new(&place, self.total_frames, self.settled, crossings);
        if self.blew_up {
            report.faults.insert(0, "the simulation blew up".into());
        }
        mesh.pins
            .extend(upper_edges.into_iter().map(|vertex| HeldVertex {
                vertex,
                to: Anchor::Body,
                slack: 0.0,
            }));
        Ok(Draped { mesh, report })
    }
}
