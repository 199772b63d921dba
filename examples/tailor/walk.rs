//! Tries the garment on the walking mannequin, just as a game would wear it.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use bevy_tailor::prelude::*;
use tailor_garment::{Mannequin, Studio, Wearer};

use crate::{
    common::{character::*, props::Gingham},
    scene::Fabrics,
    session::{Playback, Session, Stamp, Watch},
};

pub fn plugin(app: &mut App) {
    // On a slow machine the walk then slows down, and keeps its stride.
    app.insert_resource(Time::<Virtual>::from_max_delta(Duration::from_millis(50)))
        .init_resource::<Gingham>()
        .add_systems(
            Update,
            (dress, take_up_studio, animate, report_faults).chain(),
        )
        .add_observer(
            |_: On<ClothReady>,
             mut walker: Single<&mut Character>,
             mut session: ResMut<Session>| {
                (walker.motion, session.notice) = (Motion::Walk, None);
            },
        );
}

fn dress(
    mut session: ResMut<Session>,
    mut walked: Local<Watch<Option<Stamp>>>,
    walkers: Query<Entity, With<Character>>,
    mut garments: ResMut<Assets<GarmentAsset>>,
    mut parts: ParamSet<(Characters, Fabrics)>,
) -> Result {
    let is_walking = session.playback == Playback::Walking;
    if !walked.sees_change(is_walking.then(|| session.stamp(|it| it.cloth))) {
        return Ok(());
    }
    walkers
        .iter()
        .for_each(|walker| parts.p0().commands.entity(walker).despawn());
    if !is_walking {
        return Ok(());
    }
    let mut garment = session.bench.to_garment();
    // It is graded from the body that it was made on, if that is another.
    garment.figure = session
        .bench
        .model()
        .map(|model| model.body.figure())
        .or(garment.figure);
    let mannequin = match garment.studio.wearer() {
        Some(Wearer::Mannequin(size)) => Arc::new(Mannequin::new(size)?),
        _ => MANNEQUIN.clone(),
    };
    // The pieces' colours come with the mesh.
    let material = garment
        .pieces
        .first()
        .map(|piece| parts.p1().material(piece, Color::WHITE).0);
    let worn = material.map(|material| {
        (
            Wear(garments.add(GarmentAsset(garment.into()))),
            MeshMaterial3d(material),
        )
    });
    let bundle = (
        BodyCollider::Mesh,
        Children::spawn((SpawnIter(worn.into_iter()), Spawn(ClothCollider::plane()))),
    );
    parts.p0().spawn_as(mannequin, Motion::Stand, 0.0, bundle);
    session.tell("Dressing the mannequin…".into());
    Ok(())
}

fn take_up_studio(session: Res<Session>, mut cloths: Query<&mut Cloth>, mut wind: ResMut<Wind>) {
    let &Studio {
        quality,
        bending,
        self_collision,
        wind: velocity,
        ..
    } = &session.bench.garment().studio;
    wind.set_if_neq(Wind::gusty(velocity));
    for mut cloth in &mut cloths {
        cloth.set_if_neq(Cloth {
            quality: quality.into(),
            bending: bending.into(),
            self_collision,
            ..default()
        });
    }
}

fn report_faults(mut errors: MessageReader<ClothError>, mut session: ResMut<Session>) {
    errors
        .read()
        .for_each(|error| session.complain(&error.fault));
}
