//! A skirt takes its skin from the body under it. Painted weights hold its waist, and let its hem swing.

mod common;

use bevy::prelude::*;
use bevy_tailor::prelude::*;
use common::{Stage, character::*, props::*};

fn main() -> AppExit {
    App::new()
        .add_plugins((
            Stage::seen_from([1.0, 1.5, 3.8], [1.0, 0.85, 0.0]),
            ClothPlugin::default(),
        ))
        .add_systems(Startup, setup)
        .run()
}

fn setup(mut characters: Characters) {
    let waist = MANNEQUIN.landmarks.waist;
    let mesh = skirt(Vec2::new(0.14, 0.115), waist, 0.6, 0.025);
    // An artist would paint these. Red is 1 at the waist, and fades to 0 at the hem.
    let heights = mesh
        .attribute(Mesh::ATTRIBUTE_POSITION)
        .and_then(|positions| positions.as_float3())
        .unwrap_or_default();
    let colors = Vec::from_iter(
        heights
            .iter()
            .map(|&[_, y, _]| Vec4::X * (1.0 - (waist - y) / 0.52)),
    );
    let skirt = characters.props.fabric(
        mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors),
        GREEN,
    );

    let weights = ClothWeights::from_red().with_max_distance(0.5);
    characters.spawn(
        Motion::Walk,
        1.0,
        (
            BodyCollider::Mesh,
            children![(SkinFromBody, Cloth::default(), weights, skirt)],
        ),
    );
}
