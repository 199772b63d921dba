//! Draws the body, the floor and the other colliders.

use bevy::{light::NotShadowCaster, prelude::*};
use tailor_garment::{Prop, PropShape};

use super::mesh_of;
use crate::{
    common::{Props, character::SKIN, props::WOOD},
    session::{Playback, Session, Watch},
};

#[derive(Component)]
pub struct DrawnProp;

pub fn show_props(
    session: Res<Session>,
    mut shown: Local<Watch<(u32, Vec<Prop>, bool)>>,
    old: Query<Entity, With<DrawnProp>>,
    mut props: Props,
    mut commands: Commands,
) {
    let (all, is_walking) = (
        &session.bench.garment().studio.props,
        session.playback == Playback::Walking,
    );
    if !shown.sees_change((session.opened, all.clone(), is_walking)) {
        return;
    }
    old.iter()
        .for_each(|entity| commands.entity(entity).despawn());
    for prop in all.iter().filter(|prop| !prop.hidden) {
        match prop.shape {
            PropShape::Floor => {
                let floor = props.solid(
                    Plane3d::new(Vec3::Y, Vec2::splat(50.0)),
                    Color::srgb(0.66, 0.66, 0.66),
                );
                commands.spawn((DrawnProp, floor, NotShadowCaster));
            }
            _ if is_walking => {}
            PropShape::Body(_) => {
                let Some(body) = session.bench.model().map(|model| &model.mesh) else {
                    continue;
                };
                let mesh = mesh_of(&body.positions, body.triangles.iter().flatten().copied());
                commands.spawn((
                    DrawnProp,
                    props.solid(
                        mesh.with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, body.normals()),
                        SKIN,
                    ),
                ));
            }
            PropShape::Capsule {
                center,
                radius,
                length,
            } => {
                commands.spawn((
                    DrawnProp,
                    props.solid(Capsule3d::new(radius, length), WOOD),
                    Transform::from_translation(center),
                ));
            }
        }
    }
}
