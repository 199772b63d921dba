//! The garment side of `bevy_tailor`, free of Bevy: sewing patterns, their files, and draping.
//!
//! A [`Garment`] is a pattern laid out round a body. [`Garment::wear`] fits it to any [`Body`] and
//! returns a [`GarmentMesh`], which is ready to draw, to export and to simulate. [`Draping`] does
//! the same a frame at a time.
//!
//! ```no_run
//! use tailor_garment::{Body, Garment, read_mesh};
//!
//! let body = Body::new(&read_mesh("hero.glb")?)?;
//! let dress = Garment::read("dress.garment.ron")?.wear(&body)?;
//! assert!(dress.report.is_good(), "{:?}", dress.report.faults);
//!
//! let mesh = dress.mesh;
//! let (normals, uvs) = (mesh.normals(), mesh.uvs());
//! let (cloth, fabric, held) = (mesh.cloth_mesh()?, mesh.fabric(), &mesh.pins);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod document;
mod drafts;
mod drape;
mod edit;
mod mannequin;
mod mesh;
mod meshing;
mod rays;
mod read;
mod surgery;
mod write;

pub use document::{
    Anchor, Band, Curve, Dab, Edge, FabricChoice, Figure, Fold, Form, Garment, MeshPiece, Outline,
    OutlinePoint, Panel, PatternError, Piece, Pin, Placement, Print, Prop, PropShape, Run,
    SavedDrape, Seam, Spot, Studio, Wearer,
};
pub use drafts::Draft;
pub use drape::{Body, DrapeError, Draped, Draping, Report, Stage};
pub use edit::{
    BorderRun, Edit, EditError, Hit, Mirror, Model, Revisions, Trial, TrialStart, UNITS,
    VertexEdge, Workbench, likely_unit,
};
pub use mannequin::{BodyPose, JOINT_COUNT, Joint, Landmarks, Mannequin, Measurements, Motion};
pub use mesh::TriangleMesh;
pub use meshing::{DEFAULT_EDGE, GarmentMesh, HeldVertex, MAX_VERTICES, Part};
pub use read::{ReadError, read_mesh};
pub use tailor_solver::{BendingModel, Bounds, Quality};
pub use write::write_atomically;
