//! Real-time cloth for Bevy: sew it, drape it, wear it.
//!
//! Add [`ClothPlugin`], and put [`Cloth`] on any mesh:
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_tailor::prelude::*;
//!
//! fn main() {
//!     App::new()
//!         .add_plugins((DefaultPlugins, ClothPlugin::default()))
//!         .insert_resource(Wind::gusty(Vec3::Z * 2.0))
//!         .add_systems(Startup, hang_a_curtain)
//!         .run();
//! }
//!
//! fn hang_a_curtain(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) {
//!     let mesh = Plane3d::new(Vec3::Z, Vec2::splat(0.5)).mesh().subdivisions(38);
//!     commands.spawn((Cloth::default(), Fabric::DENIM, Pins::top(0.0), Mesh3d(meshes.add(mesh))));
//!     commands.spawn((ClothCollider::sphere(0.3), Transform::from_xyz(0.0, -0.4, 0.4)));
//! }
//! ```
//!
//! Units are SI, and vertex indices are always those of your own mesh. Every component can change
//! while the cloth runs. What cannot be used is skipped, with one [`ClothError`]. To see the cloth's
//! back, give its material `double_sided: true` and `cull_mode: None`.
//!
//! # Holding and sewing
//!
//! [`Pins`] hold vertices to the cloth's own entity, or to any other. [`AttachPairs`] sews vertices
//! together, within one cloth or across two.
//!
//! ```
//! # use bevy::prelude::*;
//! # use bevy_tailor::prelude::*;
//! fn sew_a_banner(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut pairs: ResMut<AttachPairs>) {
//!     let mesh = meshes.add(Plane3d::new(Vec3::Z, Vec2::splat(0.5)).mesh().subdivisions(18));
//!     let pole = commands.spawn(Transform::from_xyz(0.0, 0.5, 0.0)).id();
//!     let upper = commands.spawn((Cloth::default(), Pins::top(0.0).to(pole), Mesh3d(mesh.clone()))).id();
//!     let below = Transform::from_xyz(0.0, -1.1, 0.0);
//!     let lower = commands.spawn((Cloth::default(), Fabric::SILK, Mesh3d(mesh), below)).id();
//!     for column in 0..20 {
//!         pairs.add(ClothVertex::new(upper, 380 + column), ClothVertex::new(lower, column));
//!     }
//! }
//! ```
//!
//! # Characters
//!
//! [`BodyCollider`] keeps cloth out of a character's skinned meshes. A child with `InScene` turns a
//! part of its scene into cloth, and one with `Wear` fits a sewing pattern to it. Both wait for the
//! files to load.
//!
//! ```
//! # use bevy::prelude::*;
//! # use bevy_tailor::prelude::*;
//! # #[cfg(all(feature = "gltf", feature = "garment"))]
//! fn spawn_hero(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn((
//!         WorldAssetRoot(assets.load("hero.glb#Scene0")),
//!         BodyCollider::Mesh,
//!         children![
//!             (InScene::node("Cape"), Cloth::default(), Fabric::WOOL, Pins::top(0.1)),
//!             Wear(assets.load("dress.garment.ron")),
//!         ],
//!     ));
//! }
//! ```
//!
//! # Game code
//!
//! [`Cloths`] has each running cloth. Cloth moves in [`PostUpdate`](bevy::app::PostUpdate), after
//! animation and transforms, in the [`ClothSystems`].
//!
//! ```
//! # use bevy::prelude::*;
//! # use bevy_tailor::prelude::*;
//! fn slash(sword: Single<&GlobalTransform, With<Sword>>, mut cloths: ResMut<Cloths>) -> Result {
//!     let ray = Ray3d::new(sword.translation(), sword.forward());
//!     if let Some(hit) = cloths.raycast(ray).filter(|hit| hit.distance < 1.0)
//!         && let Some(mut cloth) = cloths.get_mut(hit.vertex.entity)
//!     {
//!         cloth.cut(hit.point, *sword.up(), 0.2)?;
//!     }
//!     Ok(())
//! }
//! # #[derive(Component)]
//! # struct Sword;
//! ```
//!
//! # Speed in debug builds
//!
//! Unoptimised, the solver is far too slow. Bevy's usual advice covers it:
//!
//! ```toml
//! [profile.dev.package."*"]
//! opt-level = 3
//! ```
//!
//! # Where to look
//!
//! | To | Use |
//! | --- | --- |
//! | Choose a fabric | [`Fabric`], [`RestLength`], [`ClothPressure`] |
//! | Hold cloth | [`Pins`], [`ClothWeights`], [`ClothGrab`] |
//! | Sew it | [`AttachPairs`] |
//! | Keep it out of things | [`ClothCollider`], [`BodyCollider`], [`ClothGroups`], [`Cloth::layer`] |
//! | Dress a character | `InScene`, `UnderJoint`, [`SkinFromBody`], `Wear` |
//! | Control its motion | [`ClothInertia`], [`ClothTeleports`], [`ClothSettle`], [`ClothBlend`], [`ClothTimeScale`] |
//! | Blow it about | [`Wind`], [`WindZone`], [`Aerodynamics`] |
//! | Simulate at another resolution | [`ClothProxy`] |
//! | Read, push, cut or ray-cast it | [`Cloths`], [`ClothTearing`], [`FollowVertex`] |
//! | Start, pause, step and reset | [`ClothSimulation`] |
//! | Meet a physics engine | the `avian` feature, or [`ClothBody`] |
//!
//! # Cargo features
//!
//! | Feature | Default | Adds |
//! | --- | --- | --- |
//! | `gltf` | yes | `InScene` and `UnderJoint`, which find the parts of a loaded scene |
//! | `garment` | yes | `Wear`, and `.garment.ron` files as assets |
//! | `picking` | yes | `ClothPickingPlugin` |
//! | `gizmos` | yes | `ClothGizmosPlugin` |
//! | `avian` | no | Avian's colliders and rigid bodies meet cloth, with no extra component |

mod attach;
#[cfg(feature = "avian")]
mod avian;
mod build;
mod character;
mod cloths;
mod collider;
mod components;
mod crew;
mod diagnostics;
mod error;
mod events;
mod follow;
#[cfg(feature = "garment")]
mod garment;
mod gather;
#[cfg(feature = "gizmos")]
mod gizmos;
mod mesh_data;
mod morph;
mod motion_vectors;
#[cfg(feature = "picking")]
mod picking;
mod placement;
mod plugin;
mod simulation;
mod write_back;

pub use prelude::*;
pub use tailor_solver::{
    ColliderError, MeshError, SkinError, StitchError, ValueError, VertexError,
};

/// All that an app needs: `use bevy_tailor::prelude::*;`.
pub mod prelude {
    #[cfg(feature = "gltf")]
    pub use crate::character::{InScene, UnderJoint};
    #[cfg(feature = "garment")]
    pub use crate::garment::{GarmentAsset, Wear};
    #[cfg(feature = "gizmos")]
    pub use crate::gizmos::{ClothGizmos, ClothGizmosPlugin};
    #[cfg(feature = "picking")]
    pub use crate::picking::{AttachTool, ClothPickingPlugin, VertexClicked};
    pub use crate::{
        attach::{AttachPairs, ClothVertex},
        character::SkinFromBody,
        cloths::{ClothContact, ClothCrossing, ClothHit, ClothMut, ClothRef, Cloths},
        collider::{BodyCollider, ClothBody, ClothCollider, ColliderShape},
        components::*,
        diagnostics::ClothDiagnosticsPlugin,
        error::{ClothError, ClothFault},
        events::{ClothBlewUp, ClothReady, ClothTorn, Teleported},
        follow::FollowVertex,
        motion_vectors::ClothMotionVectors,
        plugin::{ClothPlugin, ClothSystems},
        simulation::ClothSimulation,
    };
}
