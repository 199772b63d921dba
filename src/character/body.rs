//! A character's skinned meshes, read as one body.

use bevy::{
    ecs::system::SystemParam,
    math::Affine3A,
    mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    prelude::*,
};
use tailor_solver::{Skin, SkinError};

use super::bind_pose;
use crate::{
    Cloth, ClothFault, ColliderShape, SkinFromBody,
    build::rest::facing_out,
    mesh_data,
    morph::Morphs,
    placement::{Bone, Transforms},
};

/// In the character's coordinates, in its bind pose.
#[derive(Default)]
pub(crate) struct Body {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    joints: Vec<[u16; 4]>,
    weights: Vec<[f32; 4]>,
    pub bones: Vec<Bone>,
    /// For each mesh that has morph targets.
    pub morphs: Vec<(Entity, Morphs)>,
}

/// An entity's mesh, and what animates it.
#[derive(Clone, Copy)]
pub(crate) struct BodyMesh<'a> {
    pub entity: Entity,
    pub mesh: &'a Mesh,
    /// Without any, it moves with its entity.
    pub bones: Option<&'a [Bone]>,
    pub morph_weights: &'a [f32],
}

impl Body {
    /// `placement` takes the mesh to the character's coordinates.
    pub fn add(&mut self, part: BodyMesh, placement: Affine3A) -> Result<(), ClothFault> {
        let first = self.positions.len() as u32;
        let (mesh, mut morphs) = Morphs::bake(&[part.mesh], part.morph_weights)?;
        let (mesh, count) = (&mesh, mesh_data::positions(&mesh)?.len());
        if !morphs.is_empty() {
            morphs.remap(count, |offsets| {
                let placed = offsets.into_iter().map(|offset| placement.matrix3 * offset);
                std::iter::repeat_n(Vec3::ZERO, first as usize)
                    .chain(placed)
                    .collect()
            });
            self.morphs.push((part.entity, morphs));
        }
        let triangles = facing_out(placement.matrix3.into(), &mesh_data::triangles(mesh)?);
        self.triangles.extend(
            triangles
                .iter()
                .map(|corners| corners.map(|corner| corner + first)),
        );
        self.positions.extend(
            mesh_data::positions(mesh)?
                .iter()
                .map(|&position| placement.transform_point3(position)),
        );

        // Meshes on one skeleton share its joints, so that each limb is fitted as one.
        let mut number = |bone: &Bone| {
            let bone = Bone {
                offset: bone.offset * placement.inverse(),
                ..*bone
            };
            let known = self.bones.iter().position(|known| {
                known.entity == bone.entity && known.offset.abs_diff_eq(bone.offset, 1e-4)
            });
            known.unwrap_or_else(|| {
                self.bones.push(bone);
                self.bones.len() - 1
            }) as u16
        };
        let (numbers, influences) = match part.bones {
            Some(bones) => (
                bones.iter().map(number).collect(),
                mesh_data::influences(mesh)?,
            ),
            None => (
                vec![number(&Bone::of(part.entity))],
                vec![mesh_data::RIGID; count],
            ),
        };
        for (vertex, (mut joints, weights)) in influences.into_iter().enumerate() {
            for (joint, weight) in joints.iter_mut().zip(weights) {
                let unused = (weight == 0.0).then_some(&0);
                *joint = *numbers.get(usize::from(*joint)).or(unused).ok_or(
                    SkinError::JointOutOfRange {
                        vertex,
                        joint: *joint,
                        count: numbers.len(),
                    },
                )?;
            }
            self.joints.push(joints);
            self.weights.push(weights);
        }
        Ok(())
    }

    pub fn skin(&self) -> Result<Skin, ClothFault> {
        Ok(Skin::new(
            &self.positions,
            &[],
            &self.joints,
            &self.weights,
            self.bones.len(),
        )?)
    }

    pub fn capsules(&self) -> Result<impl Iterator<Item = (Bone, ColliderShape)>, ClothFault> {
        Ok(self
            .skin()?
            .fit_capsules(&self.triangles)
            .into_iter()
            .map(|capsule| {
                let ([low, high], joint) = (capsule.ends, self.bones[capsule.joint]);
                let place = Affine3A::from_rotation_translation(
                    Quat::from_rotation_arc(Vec3::Y, (high - low).normalize_or(Vec3::Y)),
                    low.midpoint(high),
                );
                (
                    Bone {
                        offset: joint.offset * place,
                        ..joint
                    },
                    ColliderShape::Capsule {
                        radii: capsule.radii,
                        length: low.distance(high),
                    },
                )
            }))
    }
}

/// The meshes that a body is made of.
pub(crate) type BodyKey = Vec<(Entity, AssetId<Mesh>)>;

type IsBody = (Without<Cloth>, Without<SkinFromBody>);

#[derive(SystemParam)]
pub(crate) struct Bodies<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
    skinned: Query<'w, 's, (&'static Mesh3d, &'static SkinnedMesh), IsBody>,
    transforms: Transforms<'w, 's>,
}

/// The assets that bodies are read from.
pub(crate) type BodyAssets<'a> = (&'a Assets<Mesh>, &'a Assets<SkinnedMeshInverseBindposes>);

impl Bodies<'_, '_> {
    /// Lists the loaded skinned meshes on and under `root`, and returns whether they have changed.
    pub fn refresh_key(
        &self,
        root: Entity,
        key: &mut BodyKey,
        (meshes, bindposes): BodyAssets,
    ) -> bool {
        let (mut count, mut is_changed) = (0, false);
        self.visit(root, &mut |entity| {
            let Ok((mesh, skin)) = self.skinned.get(entity) else {
                return;
            };
            if meshes.contains(mesh) && bindposes.contains(&skin.inverse_bindposes) {
                if key.get(count) != Some(&(entity, mesh.id())) {
                    key.truncate(count);
                    key.push((entity, mesh.id()));
                    is_changed = true;
                }
                count += 1;
            }
        });
        is_changed |= key.len() != count;
        key.truncate(count);
        is_changed
    }

    /// Unlike Bevy's iterators over descendants, this does not allocate.
    fn visit(&self, entity: Entity, visitor: &mut impl FnMut(Entity)) {
        visitor(entity);
        self.children
            .relationship_sources(entity)
            .for_each(|child| self.visit(child, visitor));
    }

    pub fn read(
        &self,
        root: Entity,
        key: &BodyKey,
        (meshes, bindposes): BodyAssets,
    ) -> Result<Body, ClothFault> {
        let to_root = Bone::of(root).affine(&self.transforms)?.inverse();
        if !to_root.is_finite() {
            return Err(ClothFault::Transform);
        }
        let mut body = Body::default();
        for &(entity, mesh) in key {
            let bones = self
                .skinned
                .get(entity)
                .ok()
                .and_then(|(_, skin)| mesh_data::bones(skin, bindposes));
            if let (Some(mesh), Some(bones)) = (meshes.get(mesh), bones) {
                let frames = self.frames(entity, root)?;
                let placement = bind_pose::placement(mesh, &bones, frames, &self.transforms)?;
                let part = BodyMesh {
                    entity,
                    mesh,
                    bones: Some(&bones),
                    morph_weights: self.transforms.morph_weights(entity),
                };
                body.add(part, to_root * placement)?;
            }
        }
        Ok(body)
    }

    /// The coordinates of a mesh's entity, and of each above it as far as `root`.
    fn frames(&self, entity: Entity, root: Entity) -> Result<Vec<Affine3A>, ClothFault> {
        let above =
            |&below: &Entity| Some(self.parents.get(below).ok().filter(|_| below != root)?.0);
        let chain = std::iter::successors(Some(entity), above);
        chain
            .map(|it| Bone::of(it).affine(&self.transforms))
            .collect()
    }
}
