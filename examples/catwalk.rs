//! The mannequin walks in a dress that is sewn from a pattern. Change the file while it runs, and the
//! dress is fitted again.
//!
//! `cargo run --example catwalk [-- FILE.garment.ron]`

mod common;

use bevy::prelude::*;
use bevy_tailor::prelude::*;
use common::{Stage, character::*};

fn main() -> AppExit {
    let mut assets = AssetPlugin::default();
    let mut name = "dress.garment.ron".into();
    // Bevy watches the asset folder for changes, so that becomes the file's own.
    if let Some(Ok(path)) = std::env::args_os().nth(1).map(std::path::absolute) {
        assets.file_path = path.with_file_name("").to_string_lossy().into();
        name = std::path::PathBuf::from(path.file_name().unwrap_or_default());
    }
    App::new()
        .add_plugins(DefaultPlugins.set(assets))
        .add_plugins((
            Stage::seen_from([1.0, 1.4, 3.8], [1.0, 0.9, 0.0]),
            ClothPlugin::default(),
        ))
        .add_systems(
            Startup,
            move |mut characters: Characters, assets: Res<AssetServer>| {
                let dress = (
                    Wear(assets.load(name.clone())),
                    characters.props.dye(Color::WHITE),
                );
                characters.spawn(Motion::Stand, 1.0, (BodyCollider::Mesh, children![dress]));
            },
        )
        .add_observer(|_: On<ClothReady>, mut character: Single<&mut Character>| {
            character.motion = Motion::Walk
        })
        .run()
}
