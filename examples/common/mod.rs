//! What the examples share: a lit stage, materials and a character.
#![allow(dead_code, reason = "each example uses a part")]

pub mod character;
mod mannequin_mesh;
pub mod props;

use bevy::{light::CascadeShadowConfigBuilder, prelude::*};
use bevy_panorbit_camera::{PanOrbitCamera, PanOrbitCameraPlugin};
use bevy_tailor::prelude::*;
pub use props::Props;

const SKY: Color = Color::srgb(0.72, 0.78, 0.85);

/// Bevy's default plugins, a sun, a floor that cloth can land on, and an orbiting camera.
pub struct Stage {
    pub eye: Vec3,
    pub focus: Vec3,
}

impl Stage {
    pub fn seen_from(eye: [f32; 3], focus: [f32; 3]) -> Self {
        Self {
            eye: eye.into(),
            focus: focus.into(),
        }
    }
}

impl Plugin for Stage {
    fn build(&self, app: &mut App) {
        let Self { eye, focus } = *self;
        if !app.is_plugin_added::<AssetPlugin>() {
            app.add_plugins(DefaultPlugins);
        }
        app.add_plugins(PanOrbitCameraPlugin)
            .insert_resource(ClearColor(SKY))
            .insert_resource(GlobalAmbientLight {
                brightness: 500.0,
                ..default()
            })
            // On a slow machine, animation then slows down together with the cloth.
            .insert_resource(Time::<Virtual>::from_max_delta(
                std::time::Duration::from_millis(100),
            ))
            .init_resource::<props::Gingham>()
            .add_systems(Update, character::animate)
            .add_systems(Startup, move |mut commands: Commands, mut props: Props| {
                commands.spawn((
                    Camera3d::default(),
                    Transform::from_translation(eye).looking_at(focus, Vec3::Y),
                    PanOrbitCamera { focus, ..default() },
                    DistanceFog {
                        color: SKY,
                        falloff: FogFalloff::Linear {
                            start: 12.0,
                            end: 40.0,
                        },
                        ..default()
                    },
                ));
                commands.spawn((
                    DirectionalLight {
                        illuminance: 5000.0,
                        shadow_maps_enabled: true,
                        ..default()
                    },
                    CascadeShadowConfigBuilder {
                        num_cascades: 1,
                        maximum_distance: 3.0 * eye.distance(focus),
                        ..default()
                    }
                    .build(),
                    Transform::from_xyz(-2.5, 3.0, 2.5).looking_at(Vec3::ZERO, Vec3::Y),
                ));
                let floor = props.solid(
                    Plane3d::new(Vec3::Y, Vec2::splat(50.0)),
                    Color::srgb(0.55, 0.55, 0.53),
                );
                commands.spawn((Name::new("Floor"), ClothCollider::plane(), floor));
            });
    }
}
