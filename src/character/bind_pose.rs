//! Where a skinned mesh stands in its bind pose.
//!
//! glTF does not say: joints alone place a skinned mesh, and its node's transform is ignored. Some
//! exporters write the vertices in their node's coordinates. Blender writes them in the scene's,
//! though the node may be under an armature that is turned and scaled, as Mixamo's are.

use bevy::{math::Affine3A, prelude::*};
use tailor_solver::Skin;

use crate::{
    ClothFault, mesh_data,
    placement::{Bone, Transforms, pose_bones},
};

/// An animation can carry a body far, so its place counts for less than its shape.
const WEIGHT_OF_PLACE: f32 = 0.1;

/// From the mesh's coordinates to the world: the one of `frames` that puts it nearest to where its
/// joints do now. If all are of another scale than those, its main joint.
pub(super) fn placement(
    mesh: &Mesh,
    bones: &[Bone],
    frames: Vec<Affine3A>,
    transforms: &Transforms,
) -> Result<Affine3A, ClothFault> {
    let positions = mesh_data::positions(mesh)?;
    let (joints, weights): (Vec<_>, Vec<_>) = mesh_data::influences(mesh)?.into_iter().unzip();
    let skin = Skin::new(positions, &[], &joints, &weights, bones.len())?;
    let (mut matrices, mut posed) = (Vec::new(), positions.to_vec());
    pose_bones(bones, Affine3A::IDENTITY, transforms, &mut matrices)?;
    skin.apply(&matrices, &mut posed, &mut []);
    let main = *matrices
        .get(skin.main_joint())
        .ok_or(ClothFault::Transform)?;

    let count = positions.len() as f32;
    let misfit = |frame: &Affine3A| {
        let gaps = (positions.iter().zip(&posed)).map(|(&at, to)| frame.transform_point3(at) - to);
        let shift = gaps.clone().sum::<Vec3>() / count;
        gaps.map(|gap| gap.distance(shift)).sum::<f32>() / count + WEIGHT_OF_PLACE * shift.length()
    };
    let has_its_scale = |frame: &Affine3A| {
        let volume = frame.matrix3.determinant() / main.matrix3.determinant();
        (0.5..2.0).contains(&volume.cbrt())
    };
    let rated = frames
        .into_iter()
        .filter(has_its_scale)
        .map(|it| (misfit(&it), it));
    Ok(rated
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(main, |best| best.1))
}
