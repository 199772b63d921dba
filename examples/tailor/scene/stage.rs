//! The camera, the light and the sky.

use bevy::{
    light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, NotShadowCaster},
    mesh::VertexAttributeValues,
    prelude::*,
};
use bevy_panorbit_camera::{PanOrbitCamera, PanOrbitCameraPlugin};
use tailor_garment::{Bounds, Workbench};

const HORIZON: Color = Color::linear_rgb(1.5, 1.55, 1.6);
const ZENITH: Color = Color::linear_rgb(0.3, 0.6, 1.3);

pub fn plugin(app: &mut App) {
    app.add_plugins(PanOrbitCameraPlugin)
        .insert_resource(GlobalAmbientLight {
            brightness: 750.0,
            ..default()
        })
        // With Bevy's Gaussian filter, a small map is what makes shadows soft.
        .insert_resource(DirectionalLightShadowMap { size: 1024 })
        .add_systems(Startup, set_stage);
}

/// The camera of the 3D view.
#[derive(Component)]
pub struct Eye;

/// Has the camera glide to where it sees the body and all the cloth.
pub fn frame_view(camera: &mut PanOrbitCamera, bench: &Workbench, aspect: f32) {
    let (soles, crown) = match bench.model() {
        Some(model) => model.mesh.bounds(),
        None => bench
            .positions()
            .first()
            .map_or((Vec3::ZERO, Vec3::Y * 1.7), |&at| (at, at)),
    };
    let bounds = Bounds::of(bench.positions().iter().copied().chain([soles, crown]));
    let size = bounds.size();
    camera.target_focus = bounds.center();
    camera.target_radius = (1.35 * size.y.max(size.x / aspect) + size.z / 2.0).max(0.5);
}

fn set_stage(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        Eye,
        TransformGizmoCamera,
        Transform::from_xyz(1.3, 1.25, 2.6),
        PanOrbitCamera {
            focus: Vec3::Y * 0.9,
            // The view moves it, since only that knows which drags are the tools'.
            enabled: false,
            zoom_lower_limit: 0.2,
            zoom_upper_limit: Some(30.0),
            ..default()
        },
        DistanceFog {
            color: HORIZON,
            falloff: FogFalloff::Linear {
                start: 5.0,
                end: 30.0,
            },
            ..default()
        },
    ));
    commands.spawn((
        DirectionalLight {
            illuminance: 5200.0,
            color: Color::srgb(1.0, 0.97, 0.92),
            shadow_maps_enabled: true,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 1,
            maximum_distance: 7.0,
            ..default()
        }
        .build(),
        Transform::from_xyz(-2.0, 3.5, 2.5).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((
        DirectionalLight {
            illuminance: 1500.0,
            color: Color::srgb(0.85, 0.9, 1.0),
            ..default()
        },
        Transform::from_xyz(3.0, 1.0, -2.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let sky = StandardMaterial {
        unlit: true,
        fog_enabled: false,
        cull_mode: None,
        ..default()
    };
    commands.spawn((
        Mesh3d(meshes.add(dome())),
        MeshMaterial3d(materials.add(sky)),
        NotShadowCaster,
    ));
}

fn dome() -> Mesh {
    const RADIUS: f32 = 80.0;
    let mesh = Sphere::new(RADIUS)
        .mesh()
        .ico(7)
        .expect("it is not too fine");
    let positions = mesh
        .attribute(Mesh::ATTRIBUTE_POSITION)
        .and_then(VertexAttributeValues::as_float3);
    let color = |&[_, y, _]: &[f32; 3]| {
        HORIZON
            .mix(&ZENITH, (2.5 * y / RADIUS).tanh().max(0.0))
            .to_linear()
            .to_vec4()
    };
    let colors = Vec::from_iter(positions.unwrap_or_default().iter().map(color));
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
}
