//! Draws each piece, in its present shape.

use bevy::prelude::*;

use super::{Fabrics, FitMap, Shades, Shown, mesh_of};
use crate::session::{Playback, Session, Stamp, Watch};

#[derive(Component)]
pub struct DrawnPiece(usize);

pub fn spawn_pieces(
    mut session: ResMut<Session>,
    shown: Res<Shown>,
    mut drawn: Local<Watch<(Stamp, Option<FitMap>, bool)>>,
    old: Query<Entity, With<DrawnPiece>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut fabrics: Fabrics,
    mut commands: Commands,
) {
    let is_walking = session.playback == Playback::Walking;
    if !drawn.sees_change((session.stamp(|it| it.document), shown.fit_map, is_walking)) {
        return;
    }
    old.iter()
        .for_each(|entity| commands.entity(entity).despawn());
    let (mesh, mut fault) = (session.bench.mesh(), None);
    let (pieces, uvs) = (
        session.bench.garment().pieces.iter().zip(&mesh.parts),
        mesh.uvs(),
    );
    for (index, (piece, part)) in pieces
        .enumerate()
        .filter(|(_, it)| !it.0.hidden && !is_walking)
    {
        let corners = mesh.triangles[part.triangles.clone()].iter().flatten();
        let own = mesh_of(
            &mesh.positions[part.vertices.clone()],
            corners.map(|it| it - part.vertices.start as u32),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs[part.vertices.clone()].to_vec());
        let (material, error) = match shown.fit_map {
            Some(_) => (fabrics.blank(), None),
            None => fabrics.material(piece, Srgba::from_u8_array_no_alpha(piece.color).into()),
        };
        fault = fault.or(error);
        commands.spawn((
            DrawnPiece(index),
            Mesh3d(meshes.add(own)),
            MeshMaterial3d(material),
        ));
    }
    fault.into_iter().for_each(|fault| session.complain(fault));
}

pub fn shape_pieces(
    session: Res<Session>,
    shades: Res<Shades>,
    mut shaped: Local<Watch<Stamp>>,
    pieces: Query<(Ref<DrawnPiece>, &Mesh3d)>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    if !shaped.sees_change(session.stamp(|it| it.shape)) && !pieces.iter().any(|it| it.0.is_added())
    {
        return;
    }
    let positions = session.bench.positions();
    let normals = session.bench.mesh().normals_at(positions);
    for (piece, handle) in &pieces {
        let Some(mut mesh) = meshes.get_mut(handle) else {
            continue;
        };
        let own = session.bench.mesh().parts[piece.0].vertices.clone();
        mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, positions[own.clone()].to_vec());
        mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, normals[own.clone()].to_vec());
        if let Some(shades) = shades.0.get(own) {
            let colors = shades
                .iter()
                .map(|&shade| LinearRgba::from(shade).to_vec4());
            mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, Vec::from_iter(colors));
        }
    }
}
