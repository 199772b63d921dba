//! What the pointer and the keys do.

use bevy::{color::palettes::tailwind, picking::pointer::PointerInteraction, prelude::*};
use bevy_egui::input::{EguiWantsInput, egui_wants_any_keyboard_input};
use bevy_panorbit_camera::PanOrbitCamera;
use bevy_tailor::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<Hovered>()
        .insert_resource(AttachTool {
            enabled: true,
            first: None,
        })
        .add_observer(toggle_pin)
        .add_observer(grab)
        .add_observer(drag)
        .add_observer(release)
        .add_systems(
            Update,
            (
                keys.run_if(not(egui_wants_any_keyboard_input)),
                hover,
                share_the_pointer,
            ),
        )
        .add_systems(PostUpdate, mark.after(ClothSystems::WriteBack));
}

/// The vertex under the pointer.
#[derive(Resource, Default)]
pub struct Hovered(pub Option<ClothVertex>);

/// Holds the vertex that is being dragged.
#[derive(Component)]
struct Hand;

fn keys(
    keys: Res<ButtonInput<KeyCode>>,
    mut simulation: ResMut<ClothSimulation>,
    mut attach: ResMut<AttachTool>,
) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::Space => simulation.running ^= true,
            KeyCode::Period => simulation.step(),
            KeyCode::KeyR => reset(&mut simulation),
            KeyCode::KeyA => attach.enabled = true,
            KeyCode::KeyP => *attach = AttachTool::default(),
            KeyCode::Escape => attach.first = None,
            _ => {}
        }
    }
}

pub fn reset(simulation: &mut ClothSimulation) {
    simulation.running = false;
    simulation.reset();
}

fn hover(pointers: Query<&PointerInteraction>, mut hovered: ResMut<Hovered>) {
    hovered.0 = pointers
        .iter()
        .find_map(|pointer| pointer.get_nearest_hit()?.1.extra_as().copied());
}

/// A click pins whenever it does not attach.
fn toggle_pin(
    clicked: On<VertexClicked>,
    attach: Res<AttachTool>,
    cloths: Res<Cloths>,
    mut pins: Query<&mut Pins>,
) {
    let ClothVertex { entity, index } = clicked.0;
    let (Some(cloth), Ok(mut pins), false) =
        (cloths.get(entity), pins.get_mut(entity), attach.enabled)
    else {
        return;
    };
    let mut vertices = Vec::from_iter(cloth.pinned_vertices());
    if cloth.is_pinned(index) {
        // The pin may be on a copy of the vertex, across a UV seam.
        vertices.retain(|&pinned| cloth.position(pinned) != cloth.position(index));
    } else {
        vertices.push(index);
    }
    *pins = Pins::vertices(vertices);
}

fn grab(
    start: On<Pointer<DragStart>>,
    simulation: Res<ClothSimulation>,
    cloths: Res<Cloths>,
    mut commands: Commands,
) {
    if let Some(&vertex) = start.hit.extra_as::<ClothVertex>()
        && let Some(Ok(position)) = cloths
            .get(vertex.entity)
            .map(|cloth| cloth.position(vertex.index))
        && start.entity == vertex.entity
        && start.button == PointerButton::Primary
        && simulation.running
    {
        commands.spawn((
            Hand,
            ClothGrab(vertex),
            Transform::from_translation(position),
        ));
    }
}

fn drag(
    drag: On<Pointer<Drag>>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut hand: Single<&mut Transform, With<Hand>>,
) {
    let (camera, view) = *camera;
    let ray = camera.viewport_to_world(view, drag.pointer_location.position);
    if let Some(point) = ray.ok().and_then(|ray| {
        ray.plane_intersection_point(hand.translation, InfinitePlane3d::new(view.forward()))
    }) {
        hand.translation = point.with_y(point.y.max(0.01));
    }
}

fn release(_: On<Pointer<DragEnd>>, hands: Query<Entity, With<Hand>>, mut commands: Commands) {
    hands
        .iter()
        .for_each(|hand| commands.entity(hand).try_despawn());
}

fn share_the_pointer(
    egui: Res<EguiWantsInput>,
    hands: Query<(), With<Hand>>,
    mut camera: Single<&mut PanOrbitCamera>,
) {
    camera.enabled = hands.is_empty() && !egui.wants_any_pointer_input();
}

fn mark(
    hovered: Res<Hovered>,
    attach: Res<AttachTool>,
    cloths: Res<Cloths>,
    mut gizmos: Gizmos<ClothGizmos>,
) {
    let place =
        |vertex: Option<ClothVertex>| cloths.get(vertex?.entity)?.position(vertex?.index).ok();
    let (first, hovered) = (place(attach.first), place(hovered.0));
    for (position, color) in [(first, tailwind::YELLOW_300), (hovered, Srgba::WHITE)] {
        if let Some(position) = position {
            gizmos.sphere(position, 0.012, color).resolution(12);
        }
    }
    if let Some((first, hovered)) = first.zip(hovered) {
        gizmos.line(first, hovered, tailwind::YELLOW_100);
    }
}
