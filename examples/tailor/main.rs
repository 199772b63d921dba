//! The tailor: draw panels, sew them, press Space, and watch the garment put itself on.
//!
//! `cargo run --example tailor [-- FILE... --body MESH]`

mod canvas;
#[path = "../common/mod.rs"]
mod common;
mod files;
mod panels;
mod running;
mod scene;
mod session;
mod sheet;
mod tools;
mod waking;
mod walk;

use bevy::prelude::*;
use bevy_tailor::prelude::*;

fn main() -> AppExit {
    let window = WindowPlugin {
        primary_window: Some(Window {
            title: "Tailor".into(),
            // Any smaller, and the panels would be squeezed shut.
            resize_constraints: WindowResizeConstraints {
                min_width: 800.0,
                min_height: 450.0,
                ..default()
            },
            ..default()
        }),
        // Closing asks about unsaved work first.
        close_when_requested: false,
        ..default()
    };
    // It loads nothing from an asset folder, so there is none to watch.
    let assets = AssetPlugin {
        watch_for_changes_override: Some(false),
        ..default()
    };
    let files = files::plugin(clap::Parser::parse());
    App::new()
        .add_plugins((
            DefaultPlugins.set(window).set(assets),
            ClothPlugin::default(),
        ))
        .init_resource::<session::Session>()
        .add_plugins((
            files,
            panels::plugin,
            running::plugin,
            scene::plugin,
            tools::plugin,
            waking::plugin,
            walk::plugin,
        ))
        .run()
}
