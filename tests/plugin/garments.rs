//! Patterns as assets, worn by a walking mannequin.

use tailor_garment::{Mannequin, Measurements};

use crate::{support::*, walker::Walker};

#[test]
fn our_dress_walks_with_no_edge_through_the_body_and_follows_its_asset() {
    let (mut game, mannequin) = (
        Game::new(),
        Mannequin::new(&Measurements::default()).unwrap(),
    );
    game.watch::<ClothReady>();
    let walker = Walker::spawn(&mut game, &mannequin);
    let garment = game
        .world()
        .resource::<AssetServer>()
        .load("dress.garment.ron");
    let (root, dress) = (
        walker.root,
        game.spawn((Wear(garment), ChildOf(walker.root))),
    );
    game.start(dress);
    let top = |game: &Game| highest(game.drawn(dress).iter().map(|point| point.y));
    let (start, mut crossed_frames) = (top(&game), 0);
    for frame in 0..300 {
        walker.walk(&mut game, frame);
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
