//! The mannequin as a Bevy mesh.

use bevy::{
    mesh::{Indices, PrimitiveTopology, VertexAttributeValues},
    prelude::*,
};
use tailor_garment::Mannequin;

pub fn skinned_mesh(mannequin: &Mannequin) -> Mesh {
    let joints = VertexAttributeValues::Uint16x4(mannequin.joint_indices.clone());
    Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mannequin.positions.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, mannequin.normals.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints)
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_WEIGHT,
            mannequin.joint_weights.clone(),
        )
        .with_inserted_indices(Indices::U32(mannequin.triangles.as_flattened().to_vec()))
}
