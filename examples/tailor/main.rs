//! The tailor: pin cloth, pick pairs of vertices, press Space, and watch it sew itself.
//!
//! `cargo run --example tailor [-- MESH]`, where `MESH` is an OBJ or glTF file.

#[path = "../common/mod.rs"]
mod common;
mod panel;
mod pieces;
mod tools;

use bevy::prelude::*;
use bevy_tailor::prelude::*;

fn main() -> AppExit {
    let window = Window {
        title: "Tailor".into(),
        ..default()
    };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin {
            primary_window: Some(window),
            ..default()
        }))
        .add_plugins((
            common::Stage::seen_from([0.6, 1.35, 2.6], [-0.2, 0.82, 0.0]),
            ClothPlugin { paused: true },
            ClothPickingPlugin,
            ClothGizmosPlugin(ClothGizmos {
                colliders: false,
                contacts: false,
                ..default()
            }),
        ))
        .add_plugins((pieces::plugin, tools::plugin, panel::plugin))
        .run()
}
