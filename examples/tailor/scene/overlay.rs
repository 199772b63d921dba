//! Threads, pins, hems and slits, the wireframe and vertex markers. Cloth and the body hide them.

use bevy::prelude::*;
use bevy_egui::egui::Color32;

use super::Shown;
use crate::{
    panels::theme,
    session::{Item, Playback, Session, Stamp, Watch},
};

/// Of a seam's threads, about so many are drawn.
const THREADS: usize = 9;
/// Gizmos have no dots, so a marker is a cross of wide lines this long, in metres.
const MARK: f32 = 0.003;

#[derive(Default, Reflect, GizmoConfigGroup)]
struct Fine;

#[derive(Default, Reflect, GizmoConfigGroup)]
struct Bold;

pub fn plugin(app: &mut App) {
    let config = |width| GizmoConfig {
        line: GizmoLineConfig { width, ..default() },
        depth_bias: -0.001,
        ..default()
    };
    app.insert_gizmo_config(Fine, config(1.2))
        .insert_gizmo_config(Bold, config(3.0))
        .init_resource::<Twists>()
        .add_systems(
            Update,
            (
                find_twists,
                (draw_marks, draw_borders, draw_mesh).run_if(is_on_the_bench),
            )
                .chain(),
        );
}

/// The seams whose threads cross.
#[derive(Resource, Default)]
pub struct Twists(pub Vec<usize>);

impl Twists {
    pub fn color(&self, seam: usize) -> Color32 {
        if self.0.contains(&seam) {
            theme::ERROR
        } else {
            theme::THREADS[seam % theme::THREADS.len()]
        }
    }
}

fn is_on_the_bench(session: Res<Session>) -> bool {
    session.playback != Playback::Walking
}

fn find_twists(session: Res<Session>, mut seen: Local<Watch<Stamp>>, mut twists: ResMut<Twists>) {
    if seen.sees_change(session.stamp(|it| it.document)) {
        twists.0 = session.bench.garment().twisted_seams().unwrap_or_default();
    }
}

fn srgba(color: Color32) -> Srgba {
    Srgba::from_u8_array(color.to_array())
}

fn mark(gizmos: &mut Gizmos<Bold>, at: Vec3, size: f32, color: Color32) {
    for axis in Vec3::AXES {
        gizmos.line(at - axis * size, at + axis * size, srgba(color));
    }
}

fn draw_marks(
    session: Res<Session>,
    twists: Res<Twists>,
    mut fine: Gizmos<Fine>,
    mut bold: Gizmos<Bold>,
) {
    let (garment, mesh) = (session.bench.garment(), session.bench.mesh());
    let place = |vertex: u32| session.bench.positions()[vertex as usize];
    let is_drawn = |vertex: &u32| !garment.pieces[mesh.part_of(*vertex)].hidden;
    for (index, threads) in mesh
        .seams
        .iter()
        .enumerate()
        .filter(|it| !garment.seams[it.0].hidden)
    {
        let threads = threads.iter().filter(|ends| ends.iter().all(is_drawn));
        if session.selection == Some(Item::Seam(index)) {
            threads
                .clone()
                .flatten()
                .for_each(|&end| mark(&mut bold, place(end), MARK, theme::ACCENT));
        }
        for &[a, b] in threads.step_by(mesh.seams[index].len().div_ceil(THREADS).max(2)) {
            fine.line(place(a), place(b), srgba(twists.color(index)));
        }
    }
    for &[a, b] in mesh.pairs.iter().filter(|ends| ends.iter().all(is_drawn)) {
        fine.line(place(a), place(b), srgba(theme::PICKED));
        [a, b]
            .into_iter()
            .for_each(|end| mark(&mut bold, place(end), 1.5 * MARK, theme::PICKED));
    }
    for pin in mesh.pins.iter().filter(|pin| is_drawn(&pin.vertex)) {
        mark(
            &mut bold,
            place(pin.vertex),
            1.5 * MARK,
            theme::pin_color(pin),
        );
    }
}

/// Open edges are drawn, since a slit that hangs shut could not be seen otherwise.
fn draw_borders(
    session: Res<Session>,
    mut found: Local<Watch<Stamp>>,
    mut borders: Local<Vec<([u32; 2], bool)>>,
    mut fine: Gizmos<Fine>,
) {
    let (garment, mesh) = (session.bench.garment(), session.bench.mesh());
    if found.sees_change(session.stamp(|it| it.cloth)) {
        *borders = mesh.borders();
    }
    for &(ends, is_sewn) in borders.iter() {
        let (piece, [a, b]) = (
            mesh.part_of(ends[0]),
            ends.map(|end| session.bench.positions()[end as usize]),
        );
        match garment.pieces[piece].hidden {
            false if session.selected_piece() == Some(piece) => fine.line(a, b, Color::WHITE),
            false if !is_sewn => fine.line(
                a,
                b,
                Srgba::from_u8_array_no_alpha(garment.pieces[piece].color).mix(&Srgba::BLACK, 0.55),
            ),
            _ => {}
        }
    }
}

fn draw_mesh(
    session: Res<Session>,
    shown: Res<Shown>,
    mut fine: Gizmos<Fine>,
    mut bold: Gizmos<Bold>,
) {
    let (mesh, positions) = (session.bench.mesh(), session.bench.positions());
    let pieces = session.bench.garment().pieces.iter().zip(&mesh.parts);
    for (_, part) in pieces.filter(|(piece, _)| !piece.hidden) {
        for &[a, b, c] in mesh.triangles[part.triangles.clone()]
            .iter()
            .filter(|_| shown.wireframe)
        {
            fine.linestrip(
                [a, b, c, a].map(|corner| positions[corner as usize]),
                srgba(theme::INK),
            );
        }
        for &at in positions[part.vertices.clone()]
            .iter()
            .filter(|_| shown.vertices)
        {
            mark(&mut bold, at, MARK / 2.0, Color32::WHITE);
        }
    }
}
