//! The [`Cloth`] component, and the settings that go with it.

use bevy::prelude::*;
use tailor_solver as solver;

use crate::Fabric;

/// Simulates the entity's [`Mesh3d`] as cloth.
///
/// The mesh can be any triangle mesh, and can load later. The cloth draws into a copy of it, so the
/// asset is never changed. Insert another `Mesh3d` to start over with that, or remove `Cloth` to get
/// the original back.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
#[require(Fabric, Transform)]
pub struct Cloth {
    /// How much unwanted stretch is traded for speed.
    pub quality: ClothQuality,
    /// How the cloth resists folding.
    pub bending: BendingModel,
    /// The distance kept from colliders and other cloth, in metres. The default is 5 mm.
    pub margin: f32,
    /// Whether the cloth collides with itself. On by default.
    pub self_collision: bool,
    /// Where garments overlap, the higher layer stays outside.
    pub layer: i32,
    /// Whether vertices in one place, as along a UV seam, move as one. Turn it off to keep a modelled
    /// slit open. Changing it starts the cloth over.
    pub weld: bool,
    /// Whether the cloth stops costing time once it is still. On by default.
    pub sleep: bool,
    /// Beyond this many times its own size from every camera, the cloth runs at low quality and
    /// without self-collision. Nearer cloth that none sees only drops to low quality. `None` keeps it
    /// at full detail and always drawn.
    pub detail_range: Option<f32>,
}

impl Default for Cloth {
    fn default() -> Self {
        let defaults = solver::ClothOptions::DEFAULT;
        Self {
            quality: ClothQuality::default(),
            bending: BendingModel::default(),
            margin: defaults.margin,
            self_collision: defaults.self_collision,
            layer: 0,
            weld: true,
            sleep: defaults.sleep,
            detail_range: Some(20.0),
        }
    }
}

/// How much cloth may stretch beyond what its fabric would. The solver takes the substeps that this
/// needs under the present load.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default, Clone, PartialEq)]
pub enum ClothQuality {
    /// Up to about 2 % on average.
    Low,
    /// Under 1 % on average.
    #[default]
    Medium,
    /// Up to about 0.25 % on average.
    High,
    /// For experts: this many substeps in each 1/60 s, whatever the load.
    Substeps(u32),
}

impl From<ClothQuality> for solver::Quality {
    fn from(quality: ClothQuality) -> Self {
        match quality {
            ClothQuality::Low => Self::Low,
            ClothQuality::Medium => Self::Medium,
            ClothQuality::High => Self::High,
            ClothQuality::Substeps(count) => Self::Substeps(count),
        }
    }
}

impl From<solver::Quality> for ClothQuality {
    fn from(quality: solver::Quality) -> Self {
        match quality {
            solver::Quality::Low => Self::Low,
            solver::Quality::Medium => Self::Medium,
            solver::Quality::High => Self::High,
            solver::Quality::Substeps(count) => Self::Substeps(count),
        }
    }
}

/// How cloth resists folding.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default, Clone, PartialEq)]
pub enum BendingModel {
    /// A spring across each edge. Cheaper, but soft in gentle curves.
    Fast,
    /// The fabric's true rigidity at any resolution. Curved meshes keep their shape.
    #[default]
    Isometric,
}

impl From<BendingModel> for solver::BendingModel {
    fn from(model: BendingModel) -> Self {
        match model {
            BendingModel::Fast => Self::Fast,
            BendingModel::Isometric => Self::Isometric,
        }
    }
}

impl From<solver::BendingModel> for BendingModel {
    fn from(model: solver::BendingModel) -> Self {
        match model {
            solver::BendingModel::Fast => Self::Fast,
            solver::BendingModel::Isometric => Self::Isometric,
        }
    }
}

/// Which cloths and colliders meet. Put it on either. Two things collide if each is a member of a
/// group that the other's filter lets through. Without it, everything meets everything.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct ClothGroups {
    /// One bit for each group that this belongs to.
    pub memberships: u32,
    /// One bit for each group that this collides with.
    pub filter: u32,
}

impl ClothGroups {
    /// Meets nothing.
    pub const NONE: Self = Self::new(0, 0);

    /// In the groups `memberships`, and colliding with those in `filter`.
    pub const fn new(memberships: u32, filter: u32) -> Self {
        Self {
            memberships,
            filter,
        }
    }
}

impl Default for ClothGroups {
    fn default() -> Self {
        Self::new(u32::MAX, u32::MAX)
    }
}

impl From<ClothGroups> for solver::CollisionGroups {
    fn from(
        ClothGroups {
            memberships,
            filter,
        }: ClothGroups,
    ) -> Self {
        Self {
            memberships,
            filter,
        }
    }
}

/// Lets the cloth tear. Each tear triggers [`ClothTorn`](crate::ClothTorn).
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct ClothTearing {
    /// The stretch at which an edge gives way. The default, 0.5, is half as long again.
    pub strain: f32,
}

impl Default for ClothTearing {
    fn default() -> Self {
        Self { strain: 0.5 }
    }
}
