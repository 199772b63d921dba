//! Picking vertices of the deformed cloth, and attaching them with two clicks.

use bevy::{
    camera::visibility::RenderLayers,
    picking::{
        PickingSystems,
        backend::{HitData, PointerHits, ray::RayMap},
    },
    prelude::*,
};

use crate::{AttachPairs, ClothVertex, Cloths};

/// A press that moves further than this, in pixels, is a drag and not a click.
const CLICK_SLOP: f32 = 4.0;

/// A picking backend for cloth, from either side, and the [`AttachTool`].
///
/// Pointer events on a cloth entity carry the nearest vertex:
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tailor::prelude::*;
/// fn on_click(click: On<PointerClick>) {
///     if let Some(vertex) = click.hit.extra_as::<ClothVertex>() {
///         info!("clicked {vertex}");
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ClothPickingPlugin;

impl Plugin for ClothPickingPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<AttachTool>()
            .init_resource::<IsDragging>()
            .register_type::<AttachTool>()
            .add_systems(PreUpdate, update_hits.in_set(PickingSystems::Backend))
            .add_observer(|_: On<PointerPress>, mut dragging: ResMut<IsDragging>| {
                dragging.0 = false
            })
            .add_observer(|drag: On<PointerDrag>, mut dragging: ResMut<IsDragging>| {
                dragging.0 |= drag.distance.length() > CLICK_SLOP
            })
            .add_observer(report_click)
            .add_observer(attach);
    }
}

/// A vertex was clicked with the primary button. Unlike Bevy's click, the end of a drag is not one.
#[derive(Event, Clone, Copy, Debug)]
pub struct VertexClicked(pub ClothVertex);

/// Turns two clicks on cloth into an entry of [`AttachPairs`]. Clicking the first vertex again
/// cancels, and picking a pair that is already there removes it.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Resource, Default, Clone, PartialEq)]
pub struct AttachTool {
    /// Off by default, so that players do not sew by accident.
    pub enabled: bool,
    /// The vertex clicked first, which waits for its partner.
    pub first: Option<ClothVertex>,
}

#[derive(Resource, Default)]
struct IsDragging(bool);

type Target<'a> = (
    Option<&'a InheritedVisibility>,
    Option<&'a Pickable>,
    Option<&'a RenderLayers>,
);

fn update_hits(
    rays: Res<RayMap>,
    cameras: Query<(&Camera, Option<&RenderLayers>)>,
    targets: Query<Target>,
    cloths: Res<Cloths>,
    mut hits: MessageWriter<PointerHits>,
) {
    for (id, &ray) in rays.iter() {
        let Ok((camera, camera_layers)) = cameras.get(id.camera) else {
            continue;
        };
        let is_pickable = |(visibility, pickable, layers): Target| {
            visibility.is_none_or(|visibility| visibility.get())
                && pickable.is_none_or(|pickable| *pickable != Pickable::IGNORE)
                && camera_layers
                    .unwrap_or_default()
                    .intersects(layers.unwrap_or_default())
        };
        let found = cloths
            .raycast_all(ray)
            .filter(|hit| targets.get(hit.vertex.entity).is_ok_and(is_pickable));
        let picks = Vec::from_iter(found.map(|hit| {
            (
                hit.vertex.entity,
                HitData::new_with_extra(
                    id.camera,
                    hit.distance,
                    Some(hit.point),
                    Some(hit.normal),
                    hit.vertex,
                ),
            )
        }));
        if !picks.is_empty() {
            hits.write(PointerHits::new(id.pointer, picks, camera.order as f32));
        }
    }
}

fn report_click(click: On<PointerClick>, dragging: Res<IsDragging>, mut commands: Commands) {
    // The click also bubbles up to the cloth's ancestors.
    if let Some(&vertex) = click.hit.extra_as::<ClothVertex>()
        && click.entity == vertex.entity
        && click.button == PointerButton::Primary
        && !dragging.0
    {
        commands.trigger(VertexClicked(vertex));
    }
}

fn attach(
    clicked: On<VertexClicked>,
    cloths: Res<Cloths>,
    mut tool: ResMut<AttachTool>,
    mut pairs: ResMut<AttachPairs>,
) {
    if !tool.enabled {
        return;
    }
    let second = clicked.0;
    match tool
        .first
        .take()
        .filter(|first| cloths.get(first.entity).is_some())
    {
        None => tool.first = Some(second),
        Some(first) if first == second => {}
        Some(first) if pairs.contains(first, second) => pairs.remove(first, second),
        Some(first) => pairs.add(first, second),
    }
}
