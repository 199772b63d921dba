//! Our mannequin as a skinned character.

use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use tailor_garment::{JOINT_COUNT, Mannequin, Motion};

use crate::support::*;

pub struct Walker<'a> {
    pub root: Entity,
    joints: [Entity; JOINT_COUNT],
    mannequin: &'a Mannequin,
}

impl<'a> Walker<'a> {
    pub fn spawn(game: &mut Game, mannequin: &'a Mannequin) -> Self {
        let root = game.spawn(BodyCollider::Mesh);
        let joints = [(); JOINT_COUNT].map(|()| game.spawn((Transform::default(), ChildOf(root))));
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mannequin.positions.clone())
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_JOINT_INDEX,
                VertexAttributeValues::Uint16x4(mannequin.joint_indices.clone()),
            )
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_JOINT_WEIGHT,
                mannequin.joint_weights.clone(),
            )
            .with_inserted_indices(Indices::U32(mannequin.triangles.as_flattened().to_vec()));
        let skin = game.skin(&joints);
        game.spawn_mesh(mesh, (skin, ChildOf(root)));
        Self {
            root,
            joints,
            mannequin,
        }
    }

    /// Poses it for one frame of a walk that starts from the bind pose.
    pub fn walk(&self, game: &mut Game, frame: u32) {
        let Self {
            root,
            joints,
            mannequin,
        } = *self;
        let (time, mut pose) = (
            frame as f32 / 60.0,
            mannequin.pose(Motion::Walk, frame as f32 / 60.0),
        );
        pose.root_offset *= time.min(1.0);
        pose.rotations = pose
            .rotations
            .map(|rotation| Quat::IDENTITY.slerp(rotation, time.min(1.0)));
        for (joint, matrix) in joints.into_iter().zip(mannequin.skinning_matrices(&pose)) {
            *game.transform(joint) = Transform::from_matrix(matrix.into());
        }
        game.transform(root).translation.z += Motion::Walk.speed() * time.min(1.0) / 60.0;
    }
}
