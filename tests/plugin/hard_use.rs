//! Random meshes and changes, at random frame times, never panic, and never put anything not finite in a mesh.

use bevy::{
    ecs::entity_disabling::Disabled,
    mesh::{
        Indices, PrimitiveTopology,
        morph::{MeshMorphWeights, MorphAttributes},
    },
};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::support::*;

/// Mostly sensible, and sometimes absurd.
fn value() -> impl Strategy<Value = f32> {
    prop_oneof![8 => 0f32..1.0, 1 => prop::sample::select(vec![0.0, -1.0, 1e9, f32::NAN, f32::INFINITY])]
}

fn change(
    game: &mut Game,
    [cloth, other, ball]: [Entity; 3],
    (kind, value, vertex): (u8, f32, u32),
) {
    let at = |entity| ClothVertex::new(entity, vertex);
    match kind {
        0 => game.insert(
            cloth,
            Fabric {
                density: value,
                ..Fabric::PRESETS[vertex as usize % 7].1
            },
        ),
        1 => game.insert(cloth, Pins::vertices([0, vertex])),
        2 => game.insert(cloth, Pins::top(value).to(ball)),
        3 => game.insert(cloth, RestLength::scale(value)),
        4 => game.insert(cloth, ClothPressure(value * 50.0)),
        5 => game.insert(cloth, ClothTearing { strain: value }),
        6 => game.insert(cloth, (ClothBlend(value), ClothTimeScale(value))),
        7 => game.insert(
            cloth,
            ClothWeights::new(WeightSource::Values(vec![value; 49])),
        ),
        8 => game.insert(
            cloth,
            (
                ClothInertia {
                    linear: value,
                    angular: value,
                },
                Cloth {
                    margin: value / 20.0,
                    weld: vertex % 2 == 0,
                    ..default()
                },
            ),
        ),
        9 => game.insert(ball, (ClothGrab(at(cloth)), ClothCollider::sphere(value))),
        10 => game.transform(cloth).translation.x = value * 5.0,
        11 => game.transform(cloth).scale = Vec3::splat(value * 2.0),
        12 => game.transform(ball).translation = Vec3::splat(value),
        13 => game.pairs().add(
            at(cloth),
            ClothVertex::new(if value < 0.5 { cloth } else { other }, 3),
        ),
        14 => _ = game.insert_resource(Wind::gusty(Vec3::Z * value * 20.0)),
        15 => game.simulation().reset(),
        16 => game.simulation().running ^= true,
        17 => {
            _ = game
                .world_mut()
                .entity_mut(cloth)
                .remove::<(Cloth, Pins, ClothWeights)>()
        }
        18 => {
            let mesh = game.meshes().add(level(3 + vertex % 5));
            game.insert(cloth, (Mesh3d(mesh), Cloth::default()));
        }
        19 => {
            let proxy = game.meshes().add(upright(2 + vertex % 5));
            game.insert(cloth, ClothProxy::Mesh(proxy));
        }
        20 => {
            _ = game
                .world_mut()
                .entity_mut(cloth)
                .remove::<(ClothProxy, Disabled)>()
        }
        21 => game.insert(cloth, Disabled),
        22 => {
            game.transform(cloth).rotate_y(value * 6.0);
            game.world_mut().trigger(Teleported { entity: cloth });
        }
        23 => game.insert(
            cloth,
            MeshMorphWeights::Value {
                weights: vec![value],
            },
        ),
        24 => {
            let zone = WindZone {
                radius: value,
                outward: value * 10.0,
                ..default()
            };
            game.insert(ball, (zone, FollowVertex(at(other))));
        }
        25 => game.insert(
            cloth,
            Fabric {
                warp_bending: value * 1e-3,
                weft_stretch: value * 1e4,
                shear: value * 100.0,
                thickness: value * 0.02,
                friction: value,
                damping: value,
                ..default()
            },
        ),
        26 => game.pairs().retain(|[end, _]| end.index % 2 == vertex % 2),
        27 => game.insert(
            other,
            [ClothCollider::mesh(), ClothCollider::convex_hull()][vertex as usize % 2].clone(),
        ),
        28 => game.insert(cloth, ClothMotionVectors),
        _ => {
            if let Some(mut cloth) = game.world_mut().resource_mut::<Cloths>().get_mut(cloth) {
                let cut = cloth.cut(Vec3::ZERO, Vec3::new(value, 1.0, 0.0), value);
                assert!(matches!(cut, Ok(()) | Err(ClothFault::CutProxy)));
                cloth.push(Vec3::ZERO, 1.0, Vec3::Z * value);
            }
        }
    }
}

type Step = ((u8, f32, u32), f32);

/// Changes, each with the length of the frame after it.
fn steps(count: usize) -> impl Strategy<Value = Vec<Step>> {
    let frame_time = prop_oneof![12 => 0f32..0.05, 1 => prop::sample::select(vec![0.0, 1e-6, 5.0])];
    prop::collection::vec(((0u8..31, value(), 0u32..55), frame_time), count)
}

/// Triangles at random between points of a coarse lattice, so that many are flat, repeated, flipped,
/// crossed or on one edge. Each mesh has a morph target, and joints.
fn soup() -> impl Strategy<Value = Mesh> {
    let point = [0u8..4, 0..4, 0..2].prop_map(|at| Vec3::from(at.map(f32::from)) / 4.0);
    let parts = (
        prop::collection::vec(point, 12),
        prop::collection::vec(0u32..12, 3..60),
        any::<bool>(),
    );
    parts.prop_map(|(points, indices, is_strip)| {
        let topology = [
            PrimitiveTopology::TriangleList,
            PrimitiveTopology::TriangleStrip,
        ];
        let swell = |&at: &Vec3| MorphAttributes::new(at, Vec3::ZERO, Vec3::ZERO);
        let mesh = Mesh::new(topology[usize::from(is_strip)], default())
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_UV_0,
                Vec::from_iter(points.iter().map(|at| at.xz())),
            )
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, points.clone())
            .with_morph_targets(points.iter().map(swell).collect())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, points)
            .with_inserted_indices(Indices::U32(indices));
        weighted(mesh, |at| u16::from(at.x > 0.4))
    })
}

fn play(game: &mut Game, [cloth, other]: [Entity; 2], steps: Vec<Step>) {
    let ball = game.spawn(Transform::default());
    for (step, frame_time) in steps {
        change(game, [cloth, other, ball], step);
        game.set_frame_time(frame_time);
        game.update();
        for entity in [cloth, other] {
            let normals = attribute(game.mesh(entity), Mesh::ATTRIBUTE_NORMAL);
            assert!(
                game.local(entity)
                    .iter()
                    .chain(&normals)
                    .all(|value| value.is_finite())
            );
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..default() })]

    #[test]
    fn any_changes_leave_finite_meshes(steps in steps(20)) {
        let mut game = Game::new();
        let cloths = [0.0, 0.2].map(|z| game.spawn_cloth(upright(7), (Pins::top(0.0), Transform::from_xyz(0.0, 0.0, z))));
        play(&mut game, cloths, steps);
    }

    #[test]
    fn any_meshes_stay_finite_as_cloth_and_as_bodies(meshes in [soup(), soup(), soup()], role in 0..4usize, steps in steps(8)) {
        let (mut game, [body, first, second]) = (Game::new(), meshes);
        let root = game.spawn([BodyCollider::Mesh, BodyCollider::Capsules][role % 2]);
        let joints = [0.0, 0.1].map(|y| game.spawn((Transform::from_xyz(0.0, y, 0.0), ChildOf(root))));
        let skin = game.skin(&joints);
        game.spawn_mesh(body, (skin.clone(), Transform::default(), ChildOf(root)));
        let cloths = [first, second].map(|mesh| game.spawn_cloth(mesh, (Pins::top(0.0), ChildOf(root))));
        match role / 2 {
            0 => game.insert(cloths[0], skin),
            _ => game.insert(cloths[0], SkinFromBody),
        }
        play(&mut game, cloths, steps);
    }
}
