//! What the whole plugin costs in a headless app. An argument picks the cases whose names have it.
//!
//! For figures on one thread, hold the process to one core, as with `taskset -c 0`.

#[path = "../tests/plugin/support.rs"]
mod support;
#[path = "../tests/plugin/walker.rs"]
mod walker;

use std::{f32::consts::TAU, hint::black_box, sync::Arc, time::Instant};

use bevy::{ecs::schedule::SingleThreadedExecutor, tasks::available_parallelism};
use support::*;
use tailor_garment::{Body, Draft, Draping, Garment, Mannequin, Measurements};
use tailor_solver as solver;
use walker::Walker;

const FRAMES: u32 = 240;
const RUNS: u32 = 5;

const CAPES: u32 = 64;
/// Height, sideways offset, radius and length of a body and two legs.
const LIMBS: [[f32; 4]; 3] = [
    [1.15, 0.0, 0.15, 0.4],
    [0.475, -0.1, 0.08, 0.75],
    [0.475, 0.1, 0.08, 0.75],
];

fn main() {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let is_wanted = |name: &&str| filter.as_ref().is_none_or(|filter| name.contains(filter));
    let report = |name: &str, run: &dyn Fn() -> f64| {
        let least = (0..RUNS).map(|_| run()).fold(f64::INFINITY, f64::min);
        println!("{name:<40} {least:>7.3} ms");
    };
    let mannequin = Mannequin::new(&Measurements::default()).unwrap();
    let dresses = [("walking dress", 0.0165), ("fine dress", 0.0084)];
    for (name, edge) in dresses.into_iter().filter(|case| is_wanted(&case.0)) {
        let (dress, vertices) = draped_dress(&mannequin, edge);
        report(&format!("{name} of {vertices} vertices"), &|| {
            walking_dress(&mannequin, &dress)
        });
    }
    let cases: [(&str, &dyn Fn() -> f64); _] = [
        ("64 capes in the bare solver", &bare_capes),
        ("64 capes", &plugin_capes),
        ("1,000 sleeping cloths", &sleeping_banners),
        ("waking sheet of 4,096 vertices", &|| waking_sheet(64)),
        ("waking sheet of 16,384 vertices", &|| waking_sheet(128)),
        ("tearing sheet of 4,096 vertices", &tearing_sheet),
    ];
    for (name, run) in cases.into_iter().filter(|case| is_wanted(&case.0)) {
        report(name, run);
    }
}

/// On one core, Bevy's threads would only take turns.
fn headless() -> Game {
    Game::with(60.0, |app| {
        if available_parallelism() == 1 {
            for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
                schedule.set_executor(SingleThreadedExecutor::new());
            }
        }
    })
}

/// Mean milliseconds a frame.
fn time(frame: impl FnMut(u32)) -> f64 {
    let start = Instant::now();
    (1..=FRAMES).for_each(frame);
    start.elapsed().as_secs_f64() * 1e3 / f64::from(FRAMES)
}

/// With its number of vertices.
fn draped_dress(mannequin: &Mannequin, edge: f32) -> (Arc<Garment>, usize) {
    let body = Body::new(&mannequin.into()).unwrap();
    let mut dress = Draft::Dress.draft(mannequin).unwrap();
    let draped = Draping::new(&dress, &body, edge)
        .and_then(Draping::finish)
        .unwrap();
    dress.keep_drape(&draped.mesh, &body);
    (dress.into(), draped.mesh.positions.len())
}

/// With the skinned body as its collider, and with self-collision.
fn walking_dress(mannequin: &Mannequin, dress: &Arc<Garment>) -> f64 {
    let mut game = headless();
    let walker = Walker::spawn(&mut game, mannequin);
    let dress = game
        .world_mut()
        .resource_mut::<Assets<GarmentAsset>>()
        .add(GarmentAsset(dress.clone()));
    let worn = game.spawn((Wear(dress), ChildOf(walker.root)));
    game.start(worn);
    let mut step = |frame| {
        walker.walk(&mut game, frame);
        game.update();
    };
    // It takes a second to get up to speed.
    (0..=60).for_each(&mut step);
    time(|frame| step(60 + frame))
}

fn cape() -> Mesh {
    let sheet = Plane3d::new(Vec3::Z, Vec2::new(0.3, 0.5))
        .mesh()
        .subdivisions_x(15)
        .subdivisions_z(29)
        .build();
    sheet
        .with_removed_attribute(Mesh::ATTRIBUTE_UV_0)
        .transformed_by(
            Transform::from_xyz(0.0, 1.02, -0.33).with_rotation(Quat::from_rotation_x(0.3)),
        )
}

fn wearer(index: u32, frame: u32) -> Vec3 {
    let swing = 1.0 - (TAU * (0.6 + 0.006 * index as f32) * frame as f32 / 60.0).cos();
    Vec3::new((index % 8) as f32, 0.0, (index / 8) as f32) * 4.0
        + Vec3::new(0.15, 0.03, 0.3) * swing
}

fn bare_capes() -> f64 {
    let (rest, corners) = (positions(&cape()), triangles(&cape()));
    let corners = Vec::from_iter(
        corners
            .iter()
            .map(|corners| corners.map(|corner| corner as u32)),
    );
    let mesh = Arc::new(solver::ClothMesh::new(&rest, &corners).unwrap());
    let mut world = solver::Solver::default();
    world
        .set_environment(solver::Environment {
            air_density: 0.0,
            ..default()
        })
        .unwrap();
    let pose = |index, frame, [y, x, ..]: [f32; 4]| {
        solver::Pose::at((wearer(index, frame) + Vec3::new(x, y, 0.0)).as_dvec3())
    };
    let capes = Vec::from_iter((0..CAPES).map(|index| {
        let mut cloth = solver::Cloth::new(mesh.clone(), pose(index, 0, [0.0; 4]));
        cloth.set_pins(&Vec::from_iter(0..17)).unwrap();
        cloth
            .set_options(solver::ClothOptions {
                self_collision: false,
                ..default()
            })
            .unwrap();
        let limbs = LIMBS.map(|limb @ [.., radius, length]| {
            world.add_collider(
                solver::Collider::new(
                    solver::Shape::Capsule {
                        radius,
                        half_length: length / 2.0,
                    },
                    pose(index, 0, limb),
                )
                .unwrap(),
            )
        });
        (index, world.add_cloth(cloth), limbs)
    }));
    let mut read = Vec::new();
    time(|frame| {
        for &(index, cloth, limbs) in &capes {
            (0..17).for_each(|pin| {
                world[cloth]
                    .move_pin(pin, (wearer(index, frame) + rest[pin as usize]).as_dvec3())
                    .unwrap()
            });
            limbs
                .into_iter()
                .zip(LIMBS)
                .for_each(|(id, limb)| world[id].move_to(pose(index, frame, limb)).unwrap());
        }
        world.step(1.0 / 60.0);
        read.clear();
        capes
            .iter()
            .for_each(|cape| read.extend_from_slice(world[cape.1].points()));
        black_box(&read);
    })
}

fn plugin_capes() -> f64 {
    let mut game = headless();
    game.simulation().air_density = 0.0;
    let mesh = Mesh3d(game.meshes().add(cape()));
    let wearers = Vec::from_iter((0..CAPES).map(|index| {
        let root = game.spawn((
            Cloth {
                self_collision: false,
                ..default()
            },
            Pins::vertices(0..17),
            mesh.clone(),
            Transform::from_translation(wearer(index, 0)),
        ));
        for [y, x, radius, length] in LIMBS {
            game.spawn((
                ClothCollider::capsule(radius, length),
                Transform::from_xyz(x, y, 0.0),
                ChildOf(root),
            ));
        }
        root
    }));
    game.update();
    time(|frame| {
        (0..)
            .zip(&wearers)
            .for_each(|(index, &root)| game.transform(root).translation = wearer(index, frame));
        game.update();
    })
}

fn sleeping_banners() -> f64 {
    let mut game = headless();
    let mesh = Mesh3d(game.meshes().add(upright(11)));
    for index in 0..1000 {
        game.spawn((
            Cloth::default(),
            Pins::top(0.0),
            mesh.clone(),
            Transform::from_xyz((index % 40) as f32 * 2.0, 0.0, (index / 40) as f32 * 2.0),
        ));
    }
    game.run(2.0);
    assert!(game.cloths().iter().all(|(_, cloth)| cloth.is_asleep()));
    time(|_| game.update())
}

fn waking_sheet(side: u32) -> f64 {
    let mut game = headless();
    let sheet = game.spawn_cloth(level(side), Pins::vertices([0, side - 1]));
    game.start(sheet);
    time(|_| game.update())
}

/// A ball bursts through it, slowly enough that it tears for most of the run.
fn tearing_sheet() -> f64 {
    let mut game = headless();
    let sides = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].map(|side| Pins::side(side, 0.0));
    let frame = sides.into_iter().fold(Pins::default(), Pins::and);
    let sheet = game.spawn_cloth(upright(64), (frame, ClothTearing { strain: 0.25 }));
    let ball = game.spawn((
        ClothCollider::sphere(0.2),
        Transform::from_xyz(0.1, 0.0, -0.25),
    ));
    game.start(sheet);
    time(|_| {
        game.transform(ball).translation.z += 0.003;
        game.update();
    })
}
