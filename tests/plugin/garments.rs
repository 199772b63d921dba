//! Patterns as assets, worn by a walking mannequin.

use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use tailor_garment::{JOINT_COUNT, Mannequin, Measurements, Motion};

use crate::support::*;

/// The character's root, its joints, and the entity that wears `file`.
fn dress(
    game: &mut Game,
    mannequin: &Mannequin,
    file: &'static str,
) -> (Entity, [Entity; JOINT_COUNT], Entity) {
    let root = game.spawn(BodyCollider::Mesh);
    let joints = [(); JOINT_COUNT].map(|()| game.spawn((Transform::default(), ChildOf(root))));
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mannequin.positions.clone())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_INDEX,
            VertexAttributeValues::Uint16x4(mannequin.joint_indices.clone()),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_WEIGHT,
            mannequin.joint_weights.clone(),
        )
        .with_inserted_indices(Indices::U32(mannequin.triangles.as_flattened().to_vec()));
    let skin = game.skin(&joints);
    game.spawn_mesh(mesh, (skin, ChildOf(root)));
    let garment = game.world().resource::<AssetServer>().load(file);
    (root, joints, game.spawn((Wear(garment), ChildOf(root))))
}

#[test]
fn our_dress_walks_with_no_edge_through_the_body_and_follows_its_asset() {
    let (mut game, mannequin) = (
        Game::new(),
        Mannequin::new(&Measurements::default()).unwrap(),
    );
    game.watch::<ClothReady>();
    let (root, joints, dress) = dress(&mut game, &mannequin, "dress.garment.ron");
    game.start(dress);
    let top = |game: &Game| highest(game.drawn(dress).iter().map(|point| point.y));
    let (start, mut crossed_frames) = (top(&game), 0);
    for frame in 0..300 {
        let (time, mut pose) = (
            frame as f32 / 60.0,
            mannequin.pose(Motion::Walk, frame as f32 / 60.0),
        );
        pose.root_offset *= time.min(1.0);
        pose.rotations = pose
            .rotations
            .map(|rotation| Quat::IDENTITY.slerp(rotation, time.min(1.0)));
        for (joint, matrix) in joints.into_iter().zip(mannequin.skinning_matrices(&pose)) {
            *game.transform(joint) = Transform::from_matrix(matrix.into());
        }
        game.transform(root).translation.z += Motion::Walk.speed() * time.min(1.0) / 60.0;
        game.update();
        crossed_frames += u32::from(
            game.cloths()
                .crossings()
                .iter()
                .any(|crossing| crossing.through == root),
        );
    }
    assert!(crossed_frames <= 3, "{crossed_frames} of 300 frames");
    assert_near(top(&game), start, 0.05);

    let handle = game.world().get::<Wear>(dress).unwrap().0.clone();
    let mut garments = game.world_mut().resource_mut::<Assets<GarmentAsset>>();
    std::sync::Arc::make_mut(&mut garments.get_mut(&handle).unwrap().0)
        .pieces
        .iter_mut()
        .for_each(|piece| piece.color = [0, 255, 0]);
    game.run_until(|game| game.seen::<ClothReady>().len() == 2);
    assert_eq!(
        attribute::<[f32; 4]>(game.mesh(dress), Mesh::ATTRIBUTE_COLOR)[0],
        [0.0, 1.0, 0.0, 1.0]
    );
}

#[test]
fn a_file_that_does_not_load_gets_one_error() {
    let mut game = Game::new();
    let root = game.spawn(Transform::default());
    let garment = game
        .world()
        .resource::<AssetServer>()
        .load("missing.garment.ron");
    let worn = game.spawn((Wear(garment), ChildOf(root)));
    game.run_until(|game| !game.errors().is_empty());
    game.run(0.1);
    assert_one_error(&game, worn, "missing.garment.ron");
}
