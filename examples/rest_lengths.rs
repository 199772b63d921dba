//! Rest lengths that differ from the mesh's: bunched, crumpled, puckered, and an edge that an attach
//! pair has given a length of 0. Click two vertices to attach them too.

mod common;

use bevy::prelude::*;
use bevy_tailor::prelude::*;
use common::{Stage, props::*};

/// Vertices along each side of a panel.
const SIDE: u32 = 41;

fn main() -> AppExit {
    App::new()
        .add_plugins((
            Stage::seen_from([0.0, 1.3, 3.6], [0.0, 1.0, 0.0]),
            ClothPlugin::default(),
            ClothPickingPlugin,
            ClothGizmosPlugin(ClothGizmos {
                colliders: false,
                contacts: false,
                ..default()
            }),
        ))
        .insert_resource(AttachTool {
            enabled: true,
            first: None,
        })
        .add_systems(Startup, hang_panels)
        .run()
}

fn hang_panels(mut commands: Commands, mut props: Props, mut pairs: ResMut<AttachPairs>) {
    let band = VertexSelection::Vertices((19 * SIDE..22 * SIDE).collect());
    let lengths = [
        RestLength::fixed(0.0),
        RestLength::fixed(0.025),
        RestLength::scale(0.5).within(band),
    ];
    let place = |column: usize| Transform::from_xyz(1.05 * (column as f32 - 1.5), 1.1, 0.0);
    for (column, lengths) in lengths.into_iter().enumerate() {
        // Real cloth is never quite flat, and a flat sheet could not tell which way to fold.
        let ripple = |u: f32, v: f32| 0.004 * (17.0 * u + 3.0 * v).sin() * (11.0 * u * u).cos();
        let mesh = shaped(1.0, 1.0, 1.0 / (SIDE - 1) as f32, |u, v| {
            (0.9 * Vec2::new(u - 0.5, 0.5 - v)).extend(ripple(u, v))
        });
        let drawn = props.fabric(uneven(mesh), DYES[column]);
        commands.spawn((
            Cloth::default(),
            Pins::vertices([0, SIDE - 1]),
            lengths,
            drawn,
            place(column),
        ));
    }

    let drawn = props.fabric(panel(0.9, 0.9, 0.15), GREEN);
    let coarse = commands
        .spawn((Cloth::default(), Pins::vertices([0, 6]), drawn, place(3)))
        .id();
    pairs.add(ClothVertex::new(coarse, 47), ClothVertex::new(coarse, 48));
}
