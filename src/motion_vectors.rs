//! Tells the renderer where each vertex was a frame ago.
//!
//! Bevy finds that from last frame's morph weights, on this frame's targets. So the drawn mesh gets
//! two targets, which take turns to be on: the one that is on now moves nothing, and the other moves
//! each vertex back.

use bevy::{
    ecs::{archetype::Archetype, component::Components, system::SystemParam},
    prelude::*,
};
use bevy_mesh::morph::{MeshMorphWeights, MorphAttributes};

use crate::{
    build::{ClothSource, DrawnBy},
    mesh_data,
};

/// Gives cloth motion vectors, so that it is sharp under TAA and blurs under motion blur. Without
/// them, the renderer sees only the motion of the entity.
///
/// All cloth has them while a camera has a `MotionVectorPrepass`, as those effects give it. That is
/// found by reflection, so this is for apps that do not register the type.
///
/// They add 96 bytes for each vertex to what is uploaded in each frame that the cloth moves.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct ClothMotionVectors;

/// The entity's morph weights are ours. It holds the vertices as they were last drawn.
#[derive(Component, Reflect, Clone, Default)]
#[reflect(Component, Default, Clone)]
pub(crate) struct Trail(#[reflect(ignore, clone)] Vec<Vec3>);

type Drawn<'a> = (
    Entity,
    &'a Mesh3d,
    &'a ClothSource,
    Option<&'a DrawnBy>,
    Option<(&'a mut Trail, &'a mut MeshMorphWeights)>,
);

/// Whether a camera draws motion vectors. Naming the component's type would need the renderer.
#[derive(SystemParam)]
pub(crate) struct Prepass<'w, 's> {
    cameras: Query<'w, 's, (&'static Camera, &'static Archetype)>,
    components: &'w Components,
    registry: Res<'w, AppTypeRegistry>,
}

impl Prepass<'_, '_> {
    fn is_drawn(&self) -> bool {
        let registry = self.registry.read();
        let prepass =
            registry.get_with_type_path("bevy_core_pipeline::prepass::MotionVectorPrepass");
        let id = prepass.and_then(|prepass| self.components.get_id(prepass.type_id()));
        id.is_some_and(|id| {
            self.cameras
                .iter()
                .any(|(camera, has)| camera.is_active && has.contains(id))
        })
    }
}

pub(crate) fn write_motion(
    mut drawn: Query<Drawn>,
    prepass: Prepass,
    wanted: Query<(), With<ClothMotionVectors>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    let is_for_all = prepass.is_drawn();
    for (entity, shown, source, drawn_by, trail) in &mut drawn {
        let is_wanted = is_for_all || wanted.contains(drawn_by.map_or(entity, |it| it.0));
        if !is_wanted && trail.is_none() {
            continue;
        }
        let Some(mut mesh) = meshes.get_mut(shown).filter(|_| source.is_behind(shown)) else {
            continue;
        };
        match (trail, is_wanted) {
            (Some((mut trail, mut weights)), true) => {
                if !mesh.has_morph_targets() || mesh_data::positions(&mesh) != Ok(&trail.0) {
                    trail.advance(&mut mesh, &mut weights);
                }
            }
            (None, true) => {
                let mut trail = Trail::default();
                let mut weights = MeshMorphWeights::Value {
                    weights: vec![1.0, 0.0],
                };
                trail.advance(&mut mesh, &mut weights);
                commands.entity(entity).try_insert((trail, weights));
            }
            (Some(_), false) => {
                if let Ok(plain) = mesh_data::joined(&[&mesh]) {
                    *mesh = plain;
                }
                (commands.entity(entity)).try_remove::<(Trail, MeshMorphWeights)>();
            }
            (None, false) => {}
        }
    }
}

impl Trail {
    fn advance(&mut self, mesh: &mut Mesh, weights: &mut MeshMorphWeights) {
        let (MeshMorphWeights::Value { weights }, Ok(now)) = (weights, mesh_data::positions(mesh))
        else {
            return;
        };
        let mut targets = vec![MorphAttributes::default(); 2 * now.len()];
        let was_on = usize::from(weights.first() != Some(&1.0));
        // Vertices that a cut has just appended have no past.
        for ((target, then), now) in targets[was_on * now.len()..]
            .iter_mut()
            .zip(&self.0)
            .zip(now)
        {
            target.position = then - now;
        }
        weights.reverse();
        now.clone_into(&mut self.0);
        mesh.set_morph_targets(targets);
    }
}
