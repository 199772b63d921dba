//! Gives a garment with no weights those of the body under it.

use bevy::{
    camera::visibility::NoFrustumCulling,
    mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    prelude::*,
};
use tailor_solver::Skin;

use super::{Bodies, Body, BodyKey};
use crate::{Cloth, ClothFault, Cloths, build::rest::surface_of, error::Faults, mesh_data};

/// Skins this entity's mesh to the character that is its parent, with the weights of the body under
/// each vertex. Model the mesh round the character's bind pose. It waits for both to load.
///
/// Its [`Pins`](crate::Pins) and [`ClothWeights`](crate::ClothWeights) then follow the animation.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone, PartialEq)]
#[require(Transform, Taken)]
pub struct SkinFromBody;

/// What the skin was last taken from.
#[derive(Component, Default)]
pub(crate) struct Taken {
    body: BodyKey,
    /// The user's mesh, and the skinned copy that stands in for it.
    meshes: Option<(Handle<Mesh>, Handle<Mesh>)>,
}

type Garment<'a> = (
    Entity,
    &'a ChildOf,
    &'a Transform,
    &'a Mesh3d,
    &'a mut Taken,
    Has<Cloth>,
);

pub(crate) fn take_skins(
    mut garments: Query<Garment, With<SkinFromBody>>,
    bodies: Bodies,
    cloths: Res<Cloths>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut bindposes: ResMut<Assets<SkinnedMeshInverseBindposes>>,
    mut faults: Faults,
    mut commands: Commands,
) {
    for (entity, child, transform, shown, mut taken, is_cloth) in &mut garments {
        let is_ours = |skinned: &Handle<Mesh>| {
            shown.0 == *skinned
                || cloths
                    .live
                    .get(&entity)
                    .is_some_and(|live| live.is_drawn_as(shown))
        };
        let known = taken
            .meshes
            .as_ref()
            .filter(|(_, skinned)| is_ours(skinned))
            .map(|(source, _)| source.clone());
        let source = known.clone().unwrap_or_else(|| shown.0.clone());
        let Some(mesh) = meshes.get(&source) else {
            continue;
        };
        let has_new_body =
            bodies.refresh_key(child.parent(), &mut taken.body, (&meshes, &bindposes));
        if taken.body.is_empty() || (known.is_some() && !has_new_body) {
            continue;
        }
        let body = bodies.read(child.parent(), &taken.body, (&meshes, &bindposes));
        let skinned = body.and_then(|body| Ok((skin_mesh(mesh, transform, &body)?, body.bones)));
        let Some((mesh, bones)) = faults.check(entity, skinned) else {
            taken.meshes = Some((source.clone(), source));
            continue;
        };
        let inverse_bindposes = Vec::from_iter(
            bones
                .iter()
                .map(|bone| Mat4::from(bone.offset * transform.compute_affine())),
        );
        let skin = SkinnedMesh {
            inverse_bindposes: bindposes.add(inverse_bindposes),
            joints: bones.iter().map(|bone| bone.entity).collect(),
        };
        let mesh = meshes.add(mesh);
        commands
            .entity(entity)
            .try_insert((Mesh3d(mesh.clone()), skin))
            .try_insert_if(NoFrustumCulling, || !is_cloth);
        taken.meshes = Some((source, mesh));
    }
}

fn skin_mesh(mesh: &Mesh, transform: &Transform, body: &Body) -> Result<Mesh, ClothFault> {
    let mut surface = surface_of(mesh, transform.compute_affine().matrix3.into())?;
    surface
        .positions
        .iter_mut()
        .for_each(|position| *position += transform.translation);
    let skin = Skin::transfer(
        &body.skin()?,
        &body.triangles,
        &surface.positions,
        &[],
        &surface.triangles,
    )?;
    let mut mesh = mesh.clone();
    mesh_data::set_influences(&mut mesh, (skin.joints().to_vec(), skin.weights().to_vec()));
    Ok(mesh)
}
