//! Transforms as the solver needs them: a rigid pose, with any scale baked into the geometry.

use bevy::{
    ecs::system::SystemParam,
    math::{Affine3A, DVec3},
    prelude::*,
};
use bevy_mesh::morph::{MeshMorphWeights, MorphWeights};
use tailor_solver::Pose;

use crate::{ClothFault, build::ClothSource};

/// Leaves out entities that wait for their joint, or only hold components for others.
#[cfg(feature = "gltf")]
pub(crate) type IsInPlace = (Without<crate::UnderJoint>, Without<crate::InScene>);
#[cfg(not(feature = "gltf"))]
pub(crate) type IsInPlace = ();

/// How entities are posed.
#[derive(SystemParam, Deref)]
pub(crate) struct Transforms<'w, 's> {
    #[deref]
    global: Query<'w, 's, Ref<'static, GlobalTransform>>,
    morphed: Query<'w, 's, AnyOf<(Ref<'static, MeshMorphWeights>, &'static ClothSource)>>,
    morph_nodes: Query<'w, 's, Ref<'static, MorphWeights>>,
}

impl Transforms<'_, '_> {
    pub fn morph_weights(&self, mesh: Entity) -> &[f32] {
        self.morph(mesh).unwrap_or_default().0
    }

    /// Whether a mesh's morph weights have changed since the calling system last ran.
    pub fn has_morphed(&self, mesh: Entity) -> bool {
        self.morph(mesh).unwrap_or_default().1
    }

    fn morph(&self, mesh: Entity) -> Option<(&[f32], bool)> {
        let (own, source) = self.morphed.get(mesh).ok()?;
        let is_changed = source.is_none() && own.as_ref().is_some_and(Ref::is_changed);
        match source.map_or(own.map(Ref::into_inner), |source| source.morph.as_ref())? {
            MeshMorphWeights::Value { weights } => Some((weights, is_changed)),
            MeshMorphWeights::Reference(node) => {
                let node = self.morph_nodes.get(*node).ok()?;
                let is_changed = is_changed || node.is_changed();
                Some((node.into_inner().weights(), is_changed))
            }
        }
    }
}

/// A transform, split so that it is `pose` after `stretch`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub pose: Pose,
    /// Scale, shear and mirroring.
    pub stretch: Mat3,
}

impl Placement {
    pub fn of(affine: Affine3A) -> Result<Self, ClothFault> {
        let linear = Mat3::from(affine.matrix3);
        if !affine.is_finite() || !linear.determinant().is_normal() {
            return Err(ClothFault::Transform);
        }
        // Y keeps its direction, as the axis of a capsule must, and X and Z keep a plane's.
        let y = linear.y_axis.normalize();
        let z = linear
            .z_axis
            .reject_from_normalized(y)
            .try_normalize()
            .ok_or(ClothFault::Transform)?;
        let rotation = Mat3::from_cols(y.cross(z), y, z);
        Ok(Self {
            pose: Pose {
                translation: affine.translation.as_dvec3(),
                rotation: Quat::from_mat3(&rotation).normalize(),
            },
            stretch: rotation.transpose() * linear,
        })
    }
}

/// Whether two stretches differ by less than a share of their size.
pub(crate) fn stretches_agree(a: Mat3, b: Mat3, share: f32) -> bool {
    (0..3).all(|axis| a.col(axis).distance(b.col(axis)) <= share * a.col(axis).length())
}

/// A local point in the world, without the rounding of `f32` far from the origin.
pub(crate) fn to_world(affine: &Affine3A, point: Vec3) -> DVec3 {
    affine.translation.as_dvec3() + affine.transform_vector3(point).as_dvec3()
}

/// The inverse of [`to_world`].
pub(crate) fn to_local(affine: &Affine3A, point: DVec3) -> Vec3 {
    affine.matrix3.inverse() * (point - affine.translation.as_dvec3()).as_vec3()
}

/// Coordinates that move with an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bone {
    pub entity: Entity,
    /// From these coordinates to the entity's.
    pub offset: Affine3A,
}

impl Bone {
    pub fn of(entity: Entity) -> Self {
        Self {
            entity,
            offset: Affine3A::IDENTITY,
        }
    }

    pub fn affine(&self, transforms: &Transforms) -> Result<Affine3A, ClothFault> {
        let transform = transforms
            .get(self.entity)
            .map_err(|_| ClothFault::LostAnchor(self.entity))?;
        Ok(transform.affine() * self.offset)
    }

    pub fn has_moved(&self, transforms: &Transforms) -> bool {
        has_moved(self.entity, transforms)
    }
}

/// Whether an entity has moved, or gone, since the calling system last ran.
pub(crate) fn has_moved(entity: Entity, transforms: &Transforms) -> bool {
    transforms
        .get(entity)
        .map_or(true, |transform| transform.is_changed())
}

/// Replaces `matrices` with each bone's transform, followed by `after`.
pub(crate) fn pose_bones(
    bones: &[Bone],
    after: Affine3A,
    transforms: &Transforms,
    matrices: &mut Vec<Affine3A>,
) -> Result<(), ClothFault> {
    matrices.clear();
    for bone in bones {
        matrices.push(after * bone.affine(transforms)?);
    }
    Ok(())
}
