//! Cloth on moving and skinned wearers.

use bevy::mesh::skinning::SkinnedMesh;

use crate::support::*;

fn strain_at_pins(game: &Game, cape: Entity, count: u32) -> f32 {
    highest(
        game.strains(cape, &upright(count))
            .iter()
            .filter(|(ends, _)| ends.iter().any(|&end| end < count as usize))
            .map(|edge| edge.1),
    )
}

#[test]
fn c1_pins_are_drawn_on_a_fast_bone_in_the_same_frame() {
    let mut game = Game::with(144.0, |_| ());
    let bone = game.spawn(Transform::default());
    let cape = game.spawn_banner(Pins::top(0.0).to(bone));
    game.update();
    for _ in 0..288 {
        game.transform(bone).translation.z += 10.0 / 144.0;
        game.update();
        let targets = positions(&upright(21).transformed_by(*game.transform(bone)));
        assert_below(furthest_apart(&game.drawn(cape)[..21], &targets), 0.001);
        assert_below(strain_at_pins(&game, cape, 21), 0.05);
    }
}

#[test]
fn c2_a_hard_landing_does_not_stretch_a_cape() {
    let mut game = Game::new();
    let bone = game.spawn(Transform::default());
    let cape = game.spawn_cloth(upright(7), (Pins::top(0.0), ChildOf(bone)));
    game.update();
    let falling = (1..=120).map(|frame| frame as f32 / 6.0);
    for speed in falling
        .chain((0..6).rev().map(|frame| frame as f32 * 20.0 / 6.0))
        .chain([0.0; 120])
    {
        game.transform(bone).translation.y -= speed / 60.0;
        game.update();
        assert_below(strain_at_pins(&game, cape, 7), 0.05);
        assert_below(
            furthest_apart(&game.drawn(cape)[..7], &game.drawn(cape)[42..]),
            1.03,
        );
    }
}

#[test]
fn c3_the_parts_that_are_not_cloth_are_skinned_once() {
    let mut game = Game::new();
    let root = game.spawn(Transform::default());
    let arm = game.spawn((Transform::default(), ChildOf(root)));
    let rest = positions(&level(21));
    let pins = Vec::from_iter(rest.iter().map(|point| f32::from(point.z < 0.0)));
    let mesh = weighted(level(21), |point| u16::from(point.x > 0.0))
        .with_inserted_attribute(ATTRIBUTE_PIN, pins.clone());
    let skin = game.skin(&[root, arm]);
    // A skinned mesh's own transform plays no part.
    let figure = game.spawn_cloth(
        mesh,
        (
            skin,
            ClothWeights::default(),
            Transform::from_xyz(3.0, 2.0, 1.0),
        ),
    );
    game.run(0.5);
    *game.transform(root) =
        Transform::from_xyz(1.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(90f32.to_radians()));
    game.transform(arm).translation.y = 0.02;
    game.update();
    assert!(
        game.world().get::<SkinnedMesh>(figure).is_none()
            && !game
                .mesh(figure)
                .contains_attribute(Mesh::ATTRIBUTE_JOINT_INDEX)
    );
    let (drawn, root) = (game.drawn(figure), *game.transform(root));
    for vertex in (0..441).filter(|&vertex| pins[vertex] == 1.0) {
        assert_below(
            drawn[vertex]
                .distance(root * (rest[vertex] + Vec3::Y * 0.02 * f32::from(rest[vertex].x > 0.0))),
            0.001,
        );
    }
    game.run(3.0);
    assert_below(game.drawn(figure)[HEM].y, -0.4);
    game.world_mut().entity_mut(figure).remove::<Cloth>();
    game.update();
    assert!(
        game.world().get::<SkinnedMesh>(figure).is_some()
            && game
                .mesh(figure)
                .contains_attribute(Mesh::ATTRIBUTE_JOINT_INDEX)
    );
}

#[test]
fn t3_a_teleport_keeps_the_shape_or_resets_it() {
    for reset in [false, true] {
        let [(mut game, wearer, cape), (mut still, _, twin)] = [(); 2].map(|()| {
            let mut game = Game::new();
            let wearer = game.spawn(Transform::default());
            game.spawn((
                ClothCollider::sphere(0.2),
                Transform::from_xyz(0.0, -0.7, -0.55),
                ChildOf(wearer),
            ));
            let cape = game.spawn_cloth(
                level(21),
                (
                    Pins::vertices(0..21),
                    ClothTeleports { reset, ..default() },
                    ChildOf(wearer),
                ),
            );
            game.run(10.0);
            (game, wearer, cape)
        });
        *game.transform(wearer) = Transform::from_xyz(100.0, 0.0, 0.0)
            .with_rotation(Quat::from_rotation_y(180f32.to_radians()));
        for _ in 0..if reset { 1 } else { 60 } {
            game.update();
            still.update();
            assert_below(
                furthest_apart(
                    &game.local(cape),
                    &if reset {
                        positions(&level(21))
                    } else {
                        still.local(twin)
                    },
                ),
                0.001,
            );
        }
    }
}

#[test]
fn a_declared_teleport_is_not_felt_however_short() {
    let mut game = Game::new();
    let wearer = game.spawn(Transform::default());
    game.spawn((
        ClothCollider::sphere(0.2),
        Transform::from_xyz(0.0, 0.0, 0.25),
        ChildOf(wearer),
    ));
    let cape = game.spawn_banner(ChildOf(wearer));
    game.run(1.0);
    let before = game.local(cape);
    game.transform(wearer).translation.z -= 0.5;
    game.world_mut().trigger(Teleported { entity: wearer });
    game.run(0.2);
    assert_below(furthest_apart(&game.local(cape), &before), 0.001);
}

#[test]
fn a_sudden_jump_is_not_felt_but_a_fast_ride_is() {
    let worn = || {
        let mut game = Game::new();
        let wearer = game.spawn(Transform::default());
        let behind = Transform::from_xyz(0.0, 0.0, 0.25);
        game.spawn((ClothCollider::sphere(0.2), behind, ChildOf(wearer)));
        let cape = game.spawn_banner(ChildOf(wearer));
        game.run(1.0);
        (game.local(cape), game, wearer, cape)
    };
    for jump in [0.4, 0.9, 2.5] {
        let (before, mut game, wearer, cape) = worn();
        game.transform(wearer).translation.z -= jump;
        game.run(0.2);
        assert_below(furthest_apart(&game.local(cape), &before), 0.001);
    }
    // In steps that come with every other frame.
    let (before, mut game, wearer, cape) = worn();
    for frame in 0..12 {
        game.transform(wearer).translation.z += 0.4 * (frame % 2) as f32;
        game.update();
    }
    assert!(furthest_apart(&game.local(cape), &before) > 0.3);
}

#[test]
fn inertia_sets_how_much_motion_is_felt() {
    let [spared, half, felt] = [0.0, 0.5, 1.0].map(|share| {
        let mut game = Game::new();
        let cape = game.spawn_banner(ClothInertia {
            linear: share,
            angular: share,
        });
        for _ in 0..90 {
            game.update();
            game.transform(cape).translation.z += 1.0 / 60.0;
            game.transform(cape).rotate_y(0.01);
        }
        game.local(cape)[440].distance(Vec3::new(0.5, -0.5, 0.0))
    });
    assert!(
        spared < 0.02 && half > 0.05 && felt > half + 0.05,
        "{spared} {half} {felt}"
    );
}

#[test]
fn weights_limit_the_distance_and_a_blend_mixes_in_the_animation() {
    let mut game = Game::new();
    let painted =
        level(21).with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, vec![Vec4::X * 0.5; 441]);
    let sheet = game.spawn_cloth(painted, ClothWeights::from_red().with_max_distance(0.4));
    let height = |game: &mut Game| (game.run(1.5), game.drawn(sheet)[MIDDLE].y).1;
    assert_near(height(&mut game), -0.2, 0.002);
    assert!(!game.mesh(sheet).contains_attribute(Mesh::ATTRIBUTE_COLOR));
    game.insert(sheet, ClothBlend(0.25));
    assert_near(height(&mut game), -0.05, 0.002);
    game.insert(
        sheet,
        (
            ClothBlend(1.0),
            ClothWeights::from_red().with_backstop(0.03),
        ),
    );
    game.simulation().reset();
    game.run(0.5);
    assert_near(game.drawn(sheet)[MIDDLE].y, -0.03, 0.002);
}

#[test]
fn a_missing_weight_attribute_lists_those_that_are_there() {
    let mut game = Game::new();
    let sheet = game.spawn_cloth(level(3), ClothWeights::default());
    game.run(0.1);
    assert_one_error(
        &game,
        sheet,
        "no attribute named \"PIN\"; there are: Vertex_Normal, Vertex_Position, Vertex_Uv",
    );
}

/// An upright capsule on one joint, under a root.
fn spawn_character(game: &mut Game, collider: BodyCollider) -> [Entity; 2] {
    let root = game.spawn(collider);
    let joint = game.spawn((Transform::default(), ChildOf(root)));
    let skin = game.skin(&[joint]);
    game.spawn_mesh(
        weighted(Capsule3d::new(0.15, 1.0).mesh().rings(8).build(), |_| 0),
        (skin, ChildOf(root)),
    );
    [root, joint]
}

#[test]
fn an_animated_body_pushes_cloth_as_a_mesh_or_as_capsules() {
    for collider in [BodyCollider::Mesh, BodyCollider::Capsules] {
        let mut game = Game::new();
        let [_, joint] = spawn_character(&mut game, collider);
        let banner = game.spawn_banner(Transform::from_xyz(0.0, 0.6, 0.3));
        for _ in 0..60 {
            game.transform(joint).translation.z += 0.005;
            game.update();
        }
        game.run(0.5);
        assert_near(game.drawn(banner)[HEM - 42].z, 0.455, 0.02);
        assert_eq!(game.cloths().crossings(), []);
    }
}

#[test]
fn a_garment_with_no_weights_takes_those_of_the_body() {
    let mut game = Game::new();
    let [root, joint] = spawn_character(&mut game, BodyCollider::Mesh);
    let place = Transform::from_xyz(0.0, 0.0, 0.2);
    let apron = game.spawn_banner((SkinFromBody, place, ChildOf(root)));
    game.run(0.2);
    game.transform(joint).rotate_y(0.3);
    game.update();
    assert_below(
        game.drawn(apron)[0].distance(*game.transform(joint) * Vec3::new(-0.5, 0.5, 0.2)),
        0.001,
    );
    assert_eq!(game.errors(), []);
}

#[test]
fn a_body_is_found_in_whichever_coordinates_it_was_exported() {
    let armature = Transform::from_rotation(Quat::from_rotation_x(90f32.to_radians()));
    for scale in [0.01, 1.0] {
        let armature = armature.with_scale(Vec3::splat(scale));
        let in_node = Transform::from_matrix(armature.to_matrix().inverse());
        // Blender writes vertices in the scene's coordinates, and others in the node's.
        for exported in [Transform::IDENTITY, in_node] {
            let mut game = Game::new();
            let root = game.spawn(Transform::from_xyz(2.0, 0.0, 0.0));
            let node = game.spawn((armature, ChildOf(root)));
            let bind = Transform::from_matrix(exported.to_matrix().inverse());
            let joints = [(); 2].map(|()| game.spawn((bind, ChildOf(root))));
            let body = Capsule3d::new(0.15, 1.4).mesh().rings(8).build();
            let body = weighted(body, |at| u16::from(at.y > 0.0)).transformed_by(exported);
            let skin = game.skin(&joints);
            game.spawn_mesh(body, (skin, Transform::default(), ChildOf(node)));
            let place = Transform::from_xyz(0.0, 0.0, 0.2);
            let apron = game.spawn_banner((SkinFromBody, place, ChildOf(root)));
            game.run(0.1);
            game.transform(joints[1]).translation.z += 0.1;
            game.update();
            assert_below(
                game.drawn(apron)[10].distance(Vec3::new(2.0, 0.5, 0.3)),
                0.01,
            );
        }
    }
}

#[test]
fn a_mesh_that_is_swapped_in_keeps_the_skin_if_it_has_joints() {
    let mut game = Game::new();
    let joint = game.spawn(Transform::from_xyz(0.0, 2.0, 0.0));
    let skin = game.skin(&[joint]);
    let cape = game.spawn_cloth(weighted(upright(5), |_| 0), (skin, Pins::top(0.0)));
    for (mesh, top) in [(weighted(upright(7), |_| 0), 2.5), (upright(3), 0.5)] {
        game.run(0.1);
        let mesh = game.meshes().add(mesh);
        game.insert(cape, Mesh3d(mesh));
        game.run(0.1);
        assert_near(game.drawn(cape)[0].y, top, 1e-4);
    }
    assert_eq!(game.errors(), []);
}

/// A large cloth is prepared in the background, while the animation goes on.
#[test]
fn cloth_starts_and_teleports_in_the_pose_that_its_limbs_then_have() {
    for side in [21, 75] {
        let mut game = Game::new();
        let joints = [(); 2].map(|()| game.spawn(Transform::default()));
        let mesh = weighted(upright(side), |point| u16::from(point.x > 0.3));
        let (rest, skin) = (positions(&mesh), game.skin(&joints));
        let cloth = game.spawn_cloth(mesh, skin);
        let assert_posed = |game: &mut Game, tolerance| {
            let shift = game.transform(joints[1]).translation;
            let posed = rest
                .iter()
                .map(|&at| if at.x > 0.3 { at + shift } else { at });
            assert_below(
                furthest_apart(&game.drawn(cloth), &Vec::from_iter(posed)),
                tolerance,
            );
        };
        game.simulation().running = false;
        while game.cloths().get(cloth).is_none() {
            let limb = &mut game.transform(joints[1]).translation;
            limb.z = (limb.z + 0.013) % 0.3;
            game.update();
        }
        assert_posed(&mut game, 0.001);

        game.transform(joints[1]).translation.z = -0.2;
        game.world_mut().trigger(Teleported { entity: cloth });
        game.update();
        assert_posed(&mut game, 0.001);
    }
}
