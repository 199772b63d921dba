//! The mannequin, as a skinned and animated character.

use std::sync::{Arc, LazyLock};

use bevy::{
    camera::visibility::NoFrustumCulling,
    ecs::system::SystemParam,
    mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    prelude::*,
};
pub use tailor_garment::Motion;
use tailor_garment::{Mannequin, Measurements};

use super::{
    mannequin_mesh::skinned_mesh,
    props::{Drawn, Props},
};

pub const SKIN: Color = Color::srgb(0.85, 0.8, 0.73);

pub static MANNEQUIN: LazyLock<Arc<Mannequin>> = LazyLock::new(|| {
    Mannequin::new(&Measurements::default())
        .expect("the default is in range")
        .into()
});

#[derive(Component)]
pub struct Character {
    pub motion: Motion,
    /// The radius of the circle that it goes round, or zero to stay on the spot.
    pub circle: f32,
    time: f32,
    joints: Vec<Entity>,
    mannequin: Arc<Mannequin>,
}

#[derive(SystemParam)]
pub struct Characters<'w, 's> {
    pub commands: Commands<'w, 's>,
    pub props: Props<'w>,
    bindposes: ResMut<'w, Assets<SkinnedMeshInverseBindposes>>,
    /// What the last one was made of, which the next shares if it is of the same size.
    shared: Local<'s, Option<(Measurements, Drawn, Handle<SkinnedMeshInverseBindposes>)>>,
}

impl Characters<'_, '_> {
    /// Spawns a mannequin. Its joints are named "hips", "chest", "neck" and so on.
    pub fn spawn(&mut self, motion: Motion, circle: f32, bundle: impl Bundle) -> Entity {
        self.spawn_as(MANNEQUIN.clone(), motion, circle, bundle)
    }

    pub fn spawn_as(
        &mut self,
        mannequin: Arc<Mannequin>,
        motion: Motion,
        circle: f32,
        bundle: impl Bundle,
    ) -> Entity {
        self.shared
            .take_if(|shared| shared.0 != mannequin.measurements);
        let (_, drawn, inverse_bindposes) = self
            .shared
            .get_or_insert_with(|| {
                let matrices = Vec::from_iter(
                    mannequin
                        .joints
                        .iter()
                        .map(|joint| Mat4::from_translation(-joint.position)),
                );
                (
                    mannequin.measurements,
                    self.props.solid(skinned_mesh(&mannequin), SKIN),
                    self.bindposes.add(matrices),
                )
            })
            .clone();
        let root = self
            .commands
            .spawn((Transform::default(), Visibility::default()))
            .insert(bundle)
            .id();
        let mut joints = Vec::new();
        for joint in &mannequin.joints {
            let (parent, from) = joint.parent.map_or((root, Vec3::ZERO), |parent| {
                (joints[parent], mannequin.joints[parent].position)
            });
            let place = Transform::from_translation(joint.position - from);
            joints.push(
                self.commands
                    .spawn((
                        Name::new(joint.name),
                        place,
                        Visibility::default(),
                        ChildOf(parent),
                    ))
                    .id(),
            );
        }
        self.commands.spawn((
            drawn,
            SkinnedMesh {
                inverse_bindposes,
                joints: joints.clone(),
            },
            NoFrustumCulling,
            ChildOf(root),
        ));
        self.commands
            .entity(root)
            .insert(Character {
                motion,
                circle,
                time: 0.0,
                joints,
                mannequin,
            })
            .id()
    }
}

pub fn animate(
    time: Res<Time>,
    mut characters: Query<(Entity, &mut Character)>,
    mut transforms: Query<&mut Transform>,
) {
    for (root, mut character) in &mut characters {
        character.time += time.delta_secs();
        // It sets off from the bind pose, which is what clothes are modelled round.
        let share = character.time.smoothstep(0.0, 1.0);
        let pose = character.mannequin.pose(character.motion, character.time);
        for (index, &joint) in character.joints.iter().enumerate() {
            let Ok(mut transform) = transforms.get_mut(joint) else {
                continue;
            };
            transform.rotation = Quat::IDENTITY.slerp(pose.rotations[index], share);
            if index == 0 {
                transform.translation =
                    character.mannequin.joints[0].position + pose.root_offset * share;
            }
        }
        if let Ok(mut transform) = transforms.get_mut(root)
            && character.circle > 0.0
        {
            let stride = character.motion.speed() * share * time.delta_secs();
            transform.rotate_y(stride / character.circle);
            let ahead = transform.back();
            transform.translation += ahead * stride;
        }
    }
}
