//! What the whole plugin costs in a headless app: for a dress on a walking character, against the
//! bare solver on a crowd of capes, and for sleeping cloth against one that is awake.
//!
//! The bare solver uses one thread, so hold the process to one core, as with `taskset -c 0`.

#[path = "../tests/plugin/support.rs"]
mod support;
#[path = "../tests/plugin/walker.rs"]
mod walker;

use std::{f32::consts::TAU, hint::black_box, sync::Arc, time::Instant};

use support::*;
use tailor_garment::{Body, Draft, Draping, Garment, Mannequin, Measurements};
use tailor_solver as solver;
use walker::Walker;

const FRAMES: u32 = 240;
const RUNS: u32 = 5;
/// Gives our dress 5,000 vertices.
const DRESS_EDGE: f32 = 0.0165;
const CAPES: u32 = 64;
/// Height, sideways offset, radius and length of a body and two legs.
const LIMBS: [[f32; 4]; 3] = [
    [1.15, 0.0, 0.15, 0.4],
    [0.475, -0.1, 0.08, 0.75],
    [0.475, 0.1, 0.08, 0.75],
];

fn main() {
    let mannequin = Mannequin::new(&Measurements::default()).unwrap();
    let (dress, vertices) = draped_dress(&mannequin);
    let walking = least(|| walking_dress(&mannequin, &dress));
    println!("A dress of {vertices} vertices on a walking character {walking:.3} ms");
    let [bare, plugin, asleep, awake] =
        [bare_capes, plugin_capes, sleeping_banners, waking_sheet].map(least);
    println!(
        "{CAPES} capes: solver {bare:.3} ms, plugin {plugin:.3} ms, ratio {:.2}",
        plugin / bare
    );
    println!(
        "1,000 sleeping cloths {asleep:.3} ms, one waking sheet of 4,096 vertices {awake:.3} ms"
    );
}

fn least(run: impl Fn() -> f64) -> f64 {
    (0..RUNS).map(|_| run()).fold(f64::INFINITY, f64::min)
}

/// Mean milliseconds a frame.
fn time(frame: impl FnMut(u32)) -> f64 {
    let start = Instant::now();
    (1..=FRAMES).for_each(frame);
    start.elapsed().as_secs_f64() * 1e3 / f64::from(FRAMES)
}

/// With its number of vertices.
fn draped_dress(mannequin: &Mannequin) -> (Arc<Garment>, usize) {
    let body = Body::new(&mannequin.into()).unwrap();
    let mut dress = Draft::Dress.draft(mannequin).unwrap();
    let draped = Draping::new(&dress, &body, DRESS_EDGE)
        .and_then(Draping::finish)
        .unwrap();
    dress.keep_drape(&draped.mesh, &body);
    (dress.into(), draped.mesh.positions.len())
}

/// With the skinned body as its collider, and with self-collision.
fn walking_dress(mannequin: &Mannequin, dress: &Arc<Garment>) -> f64 {
    let mut game = Game::new();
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
    let mut game = Game::new();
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
    let mut game = Game::new();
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

fn waking_sheet() -> f64 {
    let mut game = Game::new();
    let sheet = game.spawn_cloth(level(64), Pins::vertices([0, 63]));
    game.start(sheet);
    time(|_| game.update())
}
