//! Real-time cloth: XPBD with small steps, vectorised for the CPU that it finds at run time.
//!
//! A [`ClothMesh`] is rest data that many cloths can share, a [`Cloth`] is one moving piece, and a
//! [`Solver`] steps cloths, [`Collider`]s and [`Stitch`]es together. Units are SI. Vertex indices
//! are always those of the caller's mesh, and world positions are `f64`, so cloth behaves the same
//! far from the origin.
//!
//! ```
//! use glam::Vec3;
//! use tailor_solver::{Cloth, ClothMesh, Pose, Solver};
//!
//! let corners = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
//! let mesh = ClothMesh::new(&corners, &[[0, 2, 1], [1, 2, 3]])?;
//! let mut cloth = Cloth::new(mesh.into(), Pose::IDENTITY);
//! cloth.set_pins(&[0, 1])?;
//!
//! let mut solver = Solver::default();
//! let id = solver.add_cloth(cloth);
//! for _ in 0..600 {
//!     solver.step(1.0 / 60.0);
//! }
//! assert!(solver[id].position(3)?.y < -0.99);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod air;
mod backoff;
mod batch;
mod batches;
mod bounds;
mod boxes;
mod buckets;
mod bvh;
mod closest;
mod cloth;
mod collider;
mod constraints;
mod contact;
mod disjoint_sets;
mod drawing;
mod environment;
mod error;
mod fabric;
mod grouping;
mod island;
mod job;
mod mesh;
mod options;
mod particles;
mod parts;
mod patch;
mod pose;
mod proximity;
mod proxy;
mod simd;
mod skin;
mod solver;
mod substeps;
mod threads;
mod transpose;

pub use air::WindZone;
pub use bounds::Bounds;
pub use bvh::{bvh_point, leaves_along};
pub use cloth::{Blade, Cloth, LengthChange, RayHit, RestLengthRule, RigidVelocity};
pub use collider::{Body, Collider, ColliderContact, ColliderCrossing, ColliderMesh, Shape};
pub use constraints::leash::Leash;
pub use constraints::stitch::{Stitch, StitchEnd};
pub use contact::{ClothContact, ClothCrossing};
pub use disjoint_sets::lowest_joined;
pub use drawing::{Drawing, Vertices};
pub use environment::Environment;
pub use error::{ColliderError, MeshError, StitchError, ValueError, VertexError};
pub use fabric::Fabric;
pub use job::{IslandJob, Join};
pub use mesh::{ClothMesh, FaceScale, MeshSource};
pub use options::{BendingModel, ClothOptions, CollisionGroups, Quality};
pub use pose::Pose;
pub use proxy::{Binding, Surface, nearest_on_mesh};
pub use skin::{FittedCapsule, Skin, SkinError};
pub use solver::{ClothId, ColliderId, Solver};
