//! What the plugin keeps for each cloth.

use std::sync::Arc;

use bevy::{asset::RenderAssetUsages, math::Affine3A, prelude::*, tasks::Task};
use tailor_solver::{Cloth, ClothId, ClothMesh, ClothOptions, Drawing, Pose, Solver};

use crate::{
    build::{Recipe, rest::RestData},
    gather::{Holds, Wearer},
    mesh_data,
    placement::Bone,
};

/// Where a cloth is.
pub(crate) enum Slot {
    /// Waiting to be set up and admitted.
    New(Box<Cloth>),
    WarmingUp(Task<Cloth>),
    Running(ClothId),
}

impl Slot {
    pub fn id(&self) -> Option<ClothId> {
        if let Self::Running(id) = self {
            Some(*id)
        } else {
            None
        }
    }

    pub fn cloth<'a>(&'a mut self, solver: &'a mut Solver) -> Option<&'a mut Cloth> {
        match self {
            Self::New(cloth) => Some(cloth),
            Self::WarmingUp(_) => None,
            Self::Running(id) => Some(&mut solver[*id]),
        }
    }
}

pub(crate) struct Live {
    pub slot: Slot,
    pub recipe: Recipe,
    /// Whether its mesh has changed, and its replacement is not ready yet.
    pub is_stale: bool,
    /// Likewise for its size.
    pub is_resizing: bool,
    pub rest: Arc<RestData>,
    /// The skin's joints, or else the entity itself.
    pub bones: Vec<Bone>,
    pub wearer: Wearer,
    pub holds: Holds,

    /// Whether all of its components are yet to be read.
    pub is_fresh: bool,
    /// Whether it takes over the shape and motion of the same cloth at another scale.
    pub carries_on: bool,
    /// Whether it has been prepared in the background.
    pub is_warm: bool,
    pub wants_reset: bool,
    pub has_teleported: bool,
    /// As last asked for, valid or not.
    pub options: Option<ClothOptions>,
    pub has_rest_lengths: bool,
    pub is_paused: bool,
    pub is_seen: bool,
    pub is_near: bool,
    pub blend: f32,

    /// The entity, and those of its other primitives, each with its own copy of the mesh.
    pub drawn: Vec<(Entity, Handle<Mesh>)>,
    /// The cut mesh that `drawn` has been given the vertices of.
    pub cut: Option<(Arc<ClothMesh>, Drawing)>,
    pub drawn_revision: u64,
    pub needs_drawing: bool,
}

impl Live {
    pub fn new(recipe: Recipe, rest: Arc<RestData>, bones: Vec<Bone>) -> Self {
        Self {
            slot: Slot::New(Cloth::new(rest.simulated.clone(), Pose::IDENTITY).into()),
            wearer: Wearer::new(
                bones[rest.skin.main_joint()],
                Affine3A::from_mat3(rest.stretch.inverse()),
            ),
            recipe,
            is_stale: false,
            is_resizing: false,
            rest,
            bones,
            holds: Holds::default(),
            is_fresh: true,
            carries_on: false,
            is_warm: false,
            wants_reset: true,
            has_teleported: false,
            options: None,
            has_rest_lengths: false,
            is_paused: false,
            is_seen: true,
            is_near: true,
            blend: 1.0,
            drawn: Vec::new(),
            cut: None,
            drawn_revision: 0,
            needs_drawing: false,
        }
    }

    pub fn is_drawn_as(&self, mesh: &Mesh3d) -> bool {
        self.drawn.iter().any(|(_, drawn)| *drawn == mesh.0)
    }

    pub fn is_skinned(&self) -> bool {
        self.recipe.joint_count > 0
    }

    /// Whether joints or morph targets change its shape.
    pub fn is_animated(&self) -> bool {
        self.is_skinned() || !self.rest.morphs.is_empty()
    }

    /// The primitives of `mesh`, without what the renderer must not see: it would be skinned twice, or
    /// tinted by weights.
    pub fn blank_meshes(&self, mut mesh: Mesh) -> Vec<Mesh> {
        mesh.remove_attribute(Mesh::ATTRIBUTE_JOINT_INDEX);
        mesh.remove_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT);
        if self.holds.uses_colors {
            mesh.remove_attribute(Mesh::ATTRIBUTE_COLOR);
        }
        mesh.final_aabb = None;
        mesh.asset_usage |= RenderAssetUsages::MAIN_WORLD;
        mesh_data::parted(mesh, self.recipe.primitives().count())
    }
}
