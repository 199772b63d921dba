//! Memory. It counts the whole process's allocations, so it is one test in a binary of its own.

#[path = "plugin/support.rs"]
mod support;

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use support::*;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn memory() {
    l3_spawning_and_despawning_leaves_nothing_behind();
    a_steady_frame_allocates_nothing();
}

fn l3_spawning_and_despawning_leaves_nothing_behind() {
    let heap =
        || ALLOCATOR.stats().bytes_allocated as f32 - ALLOCATOR.stats().bytes_deallocated as f32;
    let counts = |game: &mut Game| (game.world().entities().count_spawned(), game.meshes().len());
    let mut game = Game::new();
    let (start, mut early) = (counts(&mut game), 0.0);
    for round in 1..=1000 {
        let banner = game.spawn_banner(());
        (0..5).for_each(|_| game.update());
        game.world_mut().despawn(banner);
        if round == 100 {
            early = heap();
        }
    }
    (0..3).for_each(|_| game.update());
    assert_eq!(counts(&mut game), start);
    assert_below(heap() - early, 1e6);
}

/// Counts from before the plugin's first system to after its last, on one thread.
fn a_steady_frame_allocates_nothing() {
    let count = |mut seen: ResMut<Seen<usize>>| {
        seen.push(ALLOCATOR.stats().allocations + ALLOCATOR.stats().reallocations)
    };
    let mut game = Game::with(60.0, |app| {
        let first = count
            .after(TransformSystems::Propagate)
            .before(ClothSystems::Build);
        let last = count
            .after(ClothSystems::WriteBack)
            .before(bevy::asset::AssetEventSystems);
        app.insert_resource(Seen::<usize>(Vec::with_capacity(10_000)))
            .insert_resource(Wind::steady(Vec3::Z))
            .add_systems(PostUpdate, (first, last))
            .edit_schedule(PostUpdate, |schedule| {
                _ = schedule.set_executor(bevy::ecs::schedule::SingleThreadedExecutor::new())
            });
    });
    let root = game.spawn(BodyCollider::Mesh);
    let joint = game.spawn((Transform::default(), ChildOf(root)));
    let skin = game.skin(&[joint]);
    game.spawn_mesh(
        weighted(Capsule3d::new(0.15, 0.6).into(), |_| 0),
        (skin, ChildOf(root)),
    );
    let weights = ClothWeights::new(WeightSource::Values(vec![0.2; 441]));
    game.spawn_banner((
        SkinFromBody,
        weights,
        ClothBlend(0.9),
        Transform::from_xyz(0.0, 0.0, -0.16),
        ChildOf(root),
    ));
    for frame in 0..900 {
        // Buffers grow to the most contacts that they have seen, so the roughest part comes first.
        let sway = if frame < 300 { 0.6 } else { 0.2 };
        game.transform(joint).translation.x =
            sway * ((frame % 60) as f32 / 60.0 * std::f32::consts::TAU).sin();
        game.update();
    }
    let allocations = game
        .seen::<usize>()
        .rchunks(2)
        .take(120)
        .map(|frame| frame[1] - frame[0]);
    assert_eq!(allocations.sum::<usize>(), 0);
}
