//! Blow-ups, sleep, and cloth that comes and goes.

use bevy::{
    camera::visibility::NoAutoAabb,
    diagnostic::DiagnosticsStore,
    ecs::{
        entity_disabling::Disabled,
        schedule::{LogLevel, ScheduleBuildSettings},
    },
};

use crate::support::*;

#[test]
fn l1_a_blow_up_is_one_event_and_never_reaches_the_mesh() {
    let mut fresh = Game::new();
    let twin = fresh.spawn_banner(());
    fresh.run(2.0);
    let poisons: [fn(&mut Game, Entity); 2] = [
        |game, banner| {
            game.edit(banner, |cloth| cloth.set_position(MIDDLE as u32, Vec3::NAN))
                .unwrap()
        },
        |game, _| _ = game.insert_resource(Wind::steady(Vec3::Z * 1e6)),
    ];
    for poison in poisons {
        let mut game = Game::new();
        game.watch::<ClothBlewUp>();
        let banner = game.spawn_banner(());
        game.run(0.5);
        poison(&mut game, banner);
        for _ in 0..30 {
            game.update();
            game.insert_resource(Wind::default());
            assert!(
                game.local(banner)
                    .iter()
                    .chain(&attribute(game.mesh(banner), Mesh::ATTRIBUTE_NORMAL))
                    .all(|value| value.is_finite())
            );
        }
        assert_eq!(game.seen::<ClothBlewUp>().len(), 1);
        game.edit(banner, |cloth| cloth.reset());
        game.run(2.0);
        assert_below(
            furthest_apart(&game.drawn(banner), &fresh.drawn(twin)),
            0.001,
        );
    }
}

#[test]
fn l2_sleeping_cloth_is_not_written_and_each_change_wakes_it() {
    let mut game = Game::new();
    game.insert_resource(Seen::<()>(Vec::new())).add_systems(
        Last,
        |mut events: MessageReader<AssetEvent<Mesh>>, mut writes: ResMut<Seen<()>>| {
            writes.extend(events.read().map(|_| ()));
        },
    );
    let hook = game.spawn(Transform::default());
    let table = game.spawn((
        ClothCollider::cuboid(2.0, 1.0, 2.0),
        Transform::from_xyz(0.0, -0.505, 0.0),
    ));
    let sheet = game.spawn_cloth(level(21), Pins::vertices([0]).to(hook));
    let changes: [&dyn Fn(&mut Game); 3] = [
        &|game| game.transform(hook).translation.y += 0.01,
        &|game| game.insert(sheet, Fabric::DENIM),
        &|game| _ = game.world_mut().despawn(table),
    ];
    for change in changes {
        game.run(4.0);
        assert!(game.cloth(sheet).is_asleep());
        let writes = game.seen::<()>().len();
        game.run(1.0);
        assert_eq!(game.seen::<()>().len(), writes);
        change(&mut game);
        game.update();
        assert!(!game.cloth(sheet).is_asleep() && game.seen::<()>().len() > writes);
    }
}

#[test]
fn removing_cloth_gives_the_mesh_back_and_editing_the_mesh_starts_over() {
    let mut game = Game::new();
    game.watch::<ClothReady>();
    let source = game.meshes().add(level(5));
    let sheet = game.spawn((Cloth::default(), Mesh3d(source.clone())));
    game.run(0.2);
    *game.meshes().get_mut(&source).unwrap() = level(7);
    game.run(0.2);
    assert_eq!(
        (
            game.cloth(sheet).particle_count(),
            game.local(sheet).len(),
            game.seen::<ClothReady>().len()
        ),
        (49, 49, 2)
    );
    game.world_mut().entity_mut(sheet).remove::<Cloth>();
    game.update();
    assert_eq!(game.world().get::<Mesh3d>(sheet).unwrap().0, source);
    assert!(game.cloths().get(sheet).is_none() && game.world().get::<NoAutoAabb>(sheet).is_none());
}

#[test]
fn diagnostics_count_particles_and_contacts() {
    let mut game = Game::with(60.0, |app| _ = app.add_plugins(ClothDiagnosticsPlugin));
    game.spawn(ClothCollider::plane());
    game.spawn_cloth(level(5), Transform::from_xyz(0.0, 0.01, 0.0));
    game.run(0.3);
    let value = |path| {
        game.world()
            .resource::<DiagnosticsStore>()
            .get(&path)
            .unwrap()
            .value()
            .unwrap()
    };
    assert_eq!(
        [
            ClothDiagnosticsPlugin::PARTICLES,
            ClothDiagnosticsPlugin::AWAKE_PARTICLES,
            ClothDiagnosticsPlugin::CONTACTS
        ]
        .map(value),
        [25.0; 3]
    );
    assert!(value(ClothDiagnosticsPlugin::TIME) > 0.0);
}

#[test]
fn a_clone_of_running_cloth_starts_from_the_source_mesh() {
    let mut game = Game::new();
    game.watch::<ClothReady>();
    let sheet = game.spawn_cloth(level(5), Pins::vertices(0..5));
    game.run(0.5);
    let clone = game.world_mut().entity_mut(sheet).clone_and_spawn();
    game.transform(clone).translation.x = 2.0;
    game.update();
    assert_below(
        furthest_apart(&game.local(clone), &positions(&level(5))),
        1e-5,
    );
    game.run(0.5);
    assert_below(lowest_y(&game.drawn(clone)), -0.4);
    assert_eq!(game.seen::<ClothReady>().len(), 2);
}

#[test]
fn disabled_cloth_and_colliders_are_out_of_the_world_until_enabled() {
    let mut game = Game::new();
    let floor = game.spawn(ClothCollider::plane());
    let sheet = game.spawn_cloth(level(5), Transform::from_xyz(0.0, 0.01, 0.0));
    game.run(0.2);
    game.insert(floor, Disabled);
    game.run(0.5);
    assert_below(lowest_y(&game.drawn(sheet)), -0.3);
    game.insert(sheet, Disabled);
    game.update();
    assert!(game.cloths().get(sheet).is_none());
    for entity in [floor, sheet] {
        game.world_mut().entity_mut(entity).remove::<Disabled>();
    }
    game.run(0.5);
    assert_near(lowest_y(&game.drawn(sheet)), 0.005, 0.001);
}

#[test]
fn the_order_of_the_systems_is_never_left_to_chance() {
    let mut game = Game::with(60.0, |app| {
        app.add_plugins(ClothDiagnosticsPlugin)
            .edit_schedule(PostUpdate, |schedule| {
                schedule.set_build_settings(ScheduleBuildSettings {
                    ambiguity_detection: LogLevel::Error,
                    ..default()
                });
            });
    });
    let banner = game.spawn_banner(());
    game.start(banner);
}
