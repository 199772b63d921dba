//! Turns a part of your own glTF character into cloth, and plays one of its animations.
//!
//! `cargo run --example gltf_character -- FILE NODE [ANIMATION]`

mod common;

use bevy::{asset::UnapprovedPathMode, prelude::*};
use bevy_tailor::prelude::*;
use common::Stage;

#[derive(Resource)]
struct Choice {
    file: Handle<Gltf>,
    node: String,
    animation: Option<String>,
}

fn main() -> AppExit {
    let mut arguments = std::env::args().skip(1);
    let (Some(Ok(path)), Some(node)) =
        (arguments.next().map(std::path::absolute), arguments.next())
    else {
        eprintln!("usage: gltf_character FILE NODE [ANIMATION]");
        return AppExit::error();
    };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(AssetPlugin {
        unapproved_path_mode: UnapprovedPathMode::Allow,
        ..default()
    }))
    .add_plugins((
        Stage::seen_from([3.0, 1.8, -3.0], [0.0, 1.0, 0.0]),
        ClothPlugin::default(),
    ))
    .add_systems(Update, (spawn, play));
    let file = app.world().resource::<AssetServer>().load(path);
    app.insert_resource(Choice {
        file,
        node,
        animation: arguments.next(),
    })
    .run()
}

fn spawn(
    choice: Res<Choice>,
    files: Res<Assets<Gltf>>,
    mut is_done: Local<bool>,
    mut commands: Commands,
) {
    if let Some(scene) = files.get(&choice.file).and_then(|file| file.scenes.first())
        && !std::mem::replace(&mut is_done, true)
    {
        let cloth = (
            InScene::node(&choice.node),
            Cloth::default(),
            ClothProxy::Automatic,
            Fabric::WOOL,
            Pins::top(0.2),
        );
        commands.spawn((
            WorldAssetRoot(scene.clone()),
            BodyCollider::Mesh,
            children![cloth],
        ));
    }
}

fn play(
    choice: Res<Choice>,
    files: Res<Assets<Gltf>>,
    mut players: Query<(Entity, &mut AnimationPlayer), Added<AnimationPlayer>>,
    mut graphs: ResMut<Assets<AnimationGraph>>,
    mut commands: Commands,
) {
    let Some(file) = files.get(&choice.file) else {
        return;
    };
    for (entity, mut player) in &mut players {
        let named = choice
            .animation
            .as_deref()
            .and_then(|name| file.named_animations.get(name));
        let Some(clip) = named.or(file.animations.first()) else {
            continue;
        };
        let (graph, clip) = AnimationGraph::from_clip(clip.clone());
        player.play(clip).repeat();
        commands
            .entity(entity)
            .insert(AnimationGraphHandle(graphs.add(graph)));
    }
}
