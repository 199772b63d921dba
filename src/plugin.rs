//! The plugin, and the order of its systems.

use bevy::{asset::AssetEventSystems, camera::visibility::VisibilitySystems, prelude::*};

use crate::*;

/// Simulates every entity with a [`Cloth`]. It needs Bevy's time, transform, asset and mesh plugins,
/// and no window or renderer.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClothPlugin {
    /// Whether to wait until [`ClothSimulation::running`] is set.
    pub paused: bool,
}

/// The stages of a frame, in order. They run in [`PostUpdate`] after transforms have propagated, so
/// pins never lag behind an animation.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClothSystems {
    /// Turns new or changed meshes into cloth, and reads [`AttachPairs`].
    Build,
    /// Reads settings, pins, joints, colliders and wind.
    Gather,
    /// Finds what can touch what in this frame.
    Predict,
    /// Moves the cloth.
    Solve,
    /// Writes positions, normals, tangents and bounds into the meshes, and triggers events.
    WriteBack,
}

impl Plugin for ClothPlugin {
    fn build(&self, app: &mut App) {
        use ClothSystems::*;

        register_types(app);
        app.init_resource::<ClothSimulation>()
            .init_resource::<Wind>()
            .init_resource::<AttachPairs>()
            .init_resource::<Cloths>()
            .init_resource::<build::ModifiedMeshes>()
            .init_resource::<build::RestCache>()
            .init_resource::<collider::Colliders>()
            .init_resource::<error::Reported>()
            .init_resource::<gather::Jumped>()
            .init_resource::<simulation::Frame>()
            .add_message::<ClothError>()
            .add_observer(attach::drop_pairs_of_despawned)
            .add_observer(build::end_cloth)
            .add_observer(build::end_disabled_cloth)
            .add_observer(collider::remove_collider)
            .add_observer(collider::remove_disabled_colliders)
            .add_observer(collider::remove_body_collider)
            .add_observer(gather::note_teleport)
            .configure_sets(
                PostUpdate,
                (Build, Gather, Predict, Solve, WriteBack)
                    .chain()
                    .after(TransformSystems::Propagate)
                    .before(AssetEventSystems),
            )
            .configure_sets(
                PostUpdate,
                Gather
                    .after(VisibilitySystems::UpdateFrusta)
                    .before(VisibilitySystems::VisibilityPropagate),
            )
            .add_systems(
                PostUpdate,
                (
                    (
                        simulation::plan_frame,
                        build::note_modified_meshes,
                        build::release_meshes,
                        character::take_skins,
                        build::start_cloths,
                        attach::sew,
                    )
                        .chain()
                        .in_set(Build),
                    (
                        gather::choose_detail,
                        gather::gather_air,
                        gather::gather_grabs,
                        gather::gather_settings,
                        gather::gather_motion,
                        collider::gather_colliders,
                    )
                        .chain()
                        .in_set(Gather),
                    simulation::predict.in_set(Predict),
                    (simulation::solve, collider::return_impulses)
                        .chain()
                        .in_set(Solve),
                    (
                        build::admit,
                        write_back::write_back,
                        motion_vectors::write_motion,
                        follow::follow_vertices,
                    )
                        .chain()
                        .in_set(WriteBack),
                ),
            );
        if self.paused {
            app.world_mut().resource_mut::<ClothSimulation>().running = false;
        }

        #[cfg(feature = "gltf")]
        app.register_type::<InScene>()
            .register_type::<UnderJoint>()
            .add_systems(
                PostUpdate,
                (
                    character::scene::move_under_joints,
                    character::scene::find_targets,
                    character::scene::copy_to_targets,
                )
                    .chain()
                    .before(TransformSystems::Propagate),
            );
        #[cfg(feature = "garment")]
        app.add_plugins(garment::plugin);
        #[cfg(feature = "avian")]
        app.add_plugins(avian::plugin);
    }
}

/// Apps can turn automatic registration off.
fn register_types(app: &mut App) {
    app.register_type::<(
        Cloth,
        Fabric,
        Pins,
        RestLength,
        ClothWeights,
        ClothProxy,
        ClothTearing,
        ClothGroups,
    )>()
    .register_type::<(
        ClothInertia,
        ClothTeleports,
        ClothSettle,
        ClothBlend,
        ClothTimeScale,
    )>()
    .register_type::<(
        Aerodynamics,
        ClothPressure,
        WindZone,
        ClothGrab,
        FollowVertex,
    )>()
    .register_type::<(
        ClothCollider,
        BodyCollider,
        ClothBody,
        SkinFromBody,
        build::ClothSource,
    )>()
    .register_type::<(ClothMotionVectors, motion_vectors::Trail)>()
    .register_type::<(ClothSimulation, Wind, AttachPairs)>();
}
