//! Morph targets, on cloth and on what it meets.

use bevy::mesh::morph::{MeshMorphWeights, MorphAttributes, MorphWeights};

use bevy::core_pipeline::prepass::MotionVectorPrepass;

use crate::support::*;

/// `mesh` with one target, and the node that holds its weight.
fn morphed(game: &mut Game, mesh: Mesh, weight: f32, offset: fn(Vec3) -> Vec3) -> (Mesh, Entity) {
    let target = |at| MorphAttributes::new(offset(at), Vec3::ZERO, Vec3::ZERO);
    let target = positions(&mesh).into_iter().map(target).collect();
    let node = game.spawn(MorphWeights::new(vec![weight], None).unwrap());
    (mesh.with_morph_targets(target), node)
}

fn set_weight(game: &mut Game, node: Entity, weight: f32) {
    game.world_mut()
        .get_mut::<MorphWeights>(node)
        .unwrap()
        .weights_mut()[0] = weight;
}

#[test]
fn cloth_has_the_size_of_its_morph_and_is_not_morphed_twice() {
    let mut game = Game::new();
    let (mesh, node) = morphed(&mut game, upright(11), 0.5, |at| at.with_y(0.0));
    let banner = game.spawn_cloth(mesh, (Pins::top(0.0), MeshMorphWeights::Reference(node)));
    for (weight, width) in [(0.5, 1.5), (0.0, 1.0)] {
        set_weight(&mut game, node, weight);
        game.run(1.0);
        assert_near(game.cloth(banner).mass(), 0.125 * width, 1e-4);
        assert_near(game.drawn(banner)[10].x, width / 2.0, 1e-4);
        assert!(!game.mesh(banner).has_morph_targets());
        assert!(game.world().get::<MeshMorphWeights>(banner).is_none());
    }
    game.world_mut().entity_mut(banner).remove::<Cloth>();
    assert!(game.mesh(banner).has_morph_targets());
    assert!(game.world().get::<MeshMorphWeights>(banner).is_some());
}

#[test]
fn pins_follow_an_animated_morph_as_the_joint_turns_it() {
    for proxy in [None, Some(ClothProxy::EdgeLength(0.08))] {
        let mut game = Game::new();
        let turn = Quat::from_rotation_y(90f32.to_radians());
        let joint = game.spawn(Transform::from_rotation(turn));
        let (mesh, node) = morphed(&mut game, weighted(upright(5), |_| 0), 0.0, |_| Vec3::Z);
        let skin = game.skin(&[joint]);
        let cape = game.spawn_cloth(
            mesh,
            (Pins::top(0.0), skin, MeshMorphWeights::Reference(node)),
        );
        proxy.into_iter().for_each(|proxy| game.insert(cape, proxy));
        game.start(cape);
        for frame in 0..20 {
            let weight = frame as f32 / 100.0;
            set_weight(&mut game, node, weight);
            game.update();
            assert_below(
                game.drawn(cape)[0].distance(turn * Vec3::new(-0.5, 0.5, weight)),
                1e-3,
            );
        }
    }
}

#[test]
fn a_body_or_a_mesh_collider_that_swells_lifts_cloth() {
    for is_body in [true, false] {
        let mut game = Game::new();
        let block = weighted(Cuboid::from_length(1.0).into(), |_| 0);
        let (mesh, node) = morphed(&mut game, block, 0.2, |at| at);
        let solid = game.spawn_mesh(
            mesh,
            (Transform::default(), MeshMorphWeights::Reference(node)),
        );
        if is_body {
            let skin = game.skin(&[solid]);
            game.insert(solid, (skin, BodyCollider::Mesh));
        } else {
            game.insert(solid, ClothCollider::mesh());
        }
        let sheet = level(7).scaled_by(Vec3::splat(0.3));
        let sheet = game.spawn_cloth(sheet, Transform::from_xyz(0.0, 0.65, 0.0));
        game.run(1.0);
        assert_near(game.drawn(sheet)[24].y, 0.605, 0.003);
        for frame in 0..=40 {
            set_weight(&mut game, node, 0.2 + frame as f32 / 100.0);
            game.update();
        }
        game.run(1.0);
        assert_near(game.drawn(sheet)[24].y, 0.805, 0.003);
    }
}

/// The drawn vertices under `weights`, as Bevy's shaders find them.
fn shaded(game: &Game, entity: Entity, weights: &[f32]) -> Vec<Vec3> {
    let mut points = game.local(entity);
    let targets = game.mesh(entity).morph_targets().unwrap();
    for (target, weight) in targets.chunks_exact(points.len()).zip(weights) {
        (points.iter_mut().zip(target)).for_each(|(at, by)| *at += by.position * weight);
    }
    points
}

#[test]
fn with_motion_vectors_the_last_frames_weights_give_the_last_frames_shape() {
    let mut game = Game::new();
    game.watch::<ClothReady>();
    let sheet = game.spawn_cloth(level(7), (Pins::vertices(0..7), ClothMotionVectors));
    let weights = |game: &Game| match game.world().get(sheet) {
        Some(MeshMorphWeights::Value { weights }) => weights.clone(),
        _ => Vec::new(),
    };
    game.update();
    for frame in 0..30 {
        let (before, then) = (weights(&game), game.local(sheet));
        game.simulation().running = !(10..13).contains(&frame);
        if frame == 20 {
            game.edit(sheet, |cloth| cloth.cut(Vec3::ZERO, Vec3::X, 2.0))
                .unwrap();
        }
        game.update();
        assert_below(furthest_apart(&shaded(&game, sheet, &before), &then), 1e-6);
        assert_eq!(shaded(&game, sheet, &weights(&game)), game.local(sheet));
    }
    game.world_mut()
        .entity_mut(sheet)
        .remove::<ClothMotionVectors>();
    game.run(0.1);
    assert!(weights(&game).is_empty() && !game.mesh(sheet).has_morph_targets());
    assert_eq!(game.seen::<ClothReady>().len(), 1);
}

#[test]
fn cloth_has_motion_vectors_while_a_camera_draws_them() {
    let mut game = Game::new();
    let sheet = game.spawn_cloth(level(7), Pins::vertices(0..7));
    let camera = game.spawn(Camera::default());
    let has_them = |game: &mut Game| {
        game.run(0.1);
        game.mesh(sheet).has_morph_targets()
    };
    assert!(!has_them(&mut game));
    game.insert(camera, MotionVectorPrepass);
    assert!(has_them(&mut game));
    game.world_mut().despawn(camera);
    assert!(!has_them(&mut game));
}
