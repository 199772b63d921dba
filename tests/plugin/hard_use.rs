//! Random changes at random frame times never panic, and never put anything not finite in a mesh.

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
        _ => {
            if let Some(mut cloth) = game.world_mut().resource_mut::<Cloths>().get_mut(cloth) {
                cloth
                    .cut(Vec3::ZERO, Vec3::new(value, 1.0, 0.0), value)
                    .unwrap();
                cloth.push(Vec3::ZERO, 1.0, Vec3::Z * value);
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..default() })]

    #[test]
    fn any_changes_leave_finite_meshes(steps in prop::collection::vec(((0u8..21, value(), 0u32..55), 0f32..0.05), 30)) {
        let mut game = Game::new();
        let [cloth, other] = [0.0, 0.2].map(|z| game.spawn_cloth(upright(7), (Pins::top(0.0), Transform::from_xyz(0.0, 0.0, z))));
        let ball = game.spawn(Transform::default());
        for (step, frame_time) in steps {
            change(&mut game, [cloth, other, ball], step);
            game.set_frame_time(frame_time);
            game.update();
            for entity in [cloth, other] {
                let normals = attribute(game.mesh(entity), Mesh::ATTRIBUTE_NORMAL);
                prop_assert!(game.local(entity).iter().chain(&normals).all(|value| value.is_finite()));
            }
        }
    }
}
