//! Linear blend skinning, in the pose that the nodes are saved in.

use glam::Mat4;
use gltf::{Primitive, Semantic, Skin};

use super::accessors::Buffers;
use crate::read::Cause;

/// The transform to world space of each of a primitive's `count` vertices.
pub fn vertex_transforms(
    skin: &Skin,
    primitive: &Primitive,
    count: usize,
    world: &[Mat4],
    buffers: &Buffers,
) -> Result<Vec<Mat4>, Cause> {
    let invalid = |problem| Cause::InvalidGltf(format!("skin {}: {problem}", skin.index()));
    let joints = joint_transforms(skin, world, buffers)?;

    let mut blends = vec![(Mat4::ZERO, 0.0); count];
    for set in 0.. {
        let Some(indices) = primitive.get(&Semantic::Joints(set)) else {
            break;
        };
        let weights = primitive
            .get(&Semantic::Weights(set))
            .ok_or_else(|| invalid("a mesh has joints but no weights"))?;
        let indices: Vec<[f32; 4]> = buffers.attribute::<4, _>(&indices, count)?;
        let weights: Vec<[f32; 4]> = buffers.attribute::<4, _>(&weights, count)?;
        for (vertex, (blend, total)) in blends.iter_mut().enumerate() {
            for (joint, weight) in indices[vertex].into_iter().zip(weights[vertex]) {
                if weight != 0.0 {
                    let joint = joints.get(joint as usize).ok_or_else(|| {
                        invalid("a vertex names a joint that is missing or has no bind matrix")
                    })?;
                    *blend += *joint * weight;
                    *total += weight;
                }
            }
        }
    }
    // Weights should sum to one, but exporters round them.
    blends
        .into_iter()
        .map(|(blend, total)| {
            (total > 0.0)
                .then(|| blend / total)
                .ok_or_else(|| invalid("a vertex has no weight"))
        })
        .collect()
}

fn joint_transforms(skin: &Skin, world: &[Mat4], buffers: &Buffers) -> Result<Vec<Mat4>, Cause> {
    let poses = skin.joints().map(|joint| world[joint.index()]);
    Ok(match skin.inverse_bind_matrices() {
        Some(inverse_binds) => poses
            .zip(buffers.matrices(&inverse_binds)?)
            .map(|(pose, inverse_bind)| pose * inverse_bind)
            .collect(),
        None => poses.collect(),
    })
}
