//! The workbench. This file has the garments and measures that its tests share.

mod cutting;
mod history;
mod outlines;
mod picking;
mod pieces;
mod random;
mod saving;
mod seams;
mod trials;
mod vertices;

use glam::{Vec2, Vec3, vec2, vec3};
use tailor_garment::*;

use crate::support::*;

/// Two 40 × 50 cm panels, one before the other and sewn down both sides, with no body.
fn tube() -> Workbench {
    let outline = rectangle(0.4, 0.5);
    let mut garment = garment([
        (outline.clone(), vec3(0.0, 0.5, 0.1)),
        (outline.mirrored(), vec3(0.0, 0.5, -0.1)),
    ]);
    garment.sew([Run::new(0, 1)], [Run::new(1, 3)]).unwrap();
    garment.sew([Run::new(0, 3)], [Run::new(1, 1)]).unwrap();
    (garment.studio.props, garment.studio.edge) = (Vec::new(), 0.025);
    Workbench::new(garment).unwrap()
}

/// A 40 cm square of 9 × 9 vertices that is split down its middle, as along a UV seam.
fn modelled_square() -> TriangleMesh {
    let columns = [0, 1, 2, 3, 4, 4, 5, 6, 7, 8];
    let place = |index: u32| {
        vec3(
            columns[index as usize % 10] as f32 - 4.0,
            (index / 10) as f32,
            0.0,
        ) * 0.05
    };
    let cells = (0..80).filter(|cell| ![4, 9].contains(&(cell % 10)));
    TriangleMesh {
        positions: (0..90).map(place).collect(),
        uvs: Some(
            (0..90)
                .map(|index| vec2((index % 10) as f32, (index / 10) as f32) / 10.0)
                .collect(),
        ),
        triangles: cells
            .flat_map(|at| [[at, at + 1, at + 11], [at, at + 11, at + 10]])
            .collect(),
    }
}

/// With the modelled square as its only piece, in the place of the tube's front.
fn modelled() -> Workbench {
    let mut garment = tube().garment().clone();
    let form = Form::Mesh(modelled_square().into());
    garment.pieces = vec![Piece {
        placement: Placement::at(vec3(0.0, 0.5, 0.1)),
        ..Piece::new("square", form)
    }];
    garment.seams.clear();
    Workbench::new(garment).unwrap()
}

/// Seen from the front if `z` is positive, and else from behind. Y is from the hem.
fn hit(bench: &Workbench, x: f32, y: f32, z: f32) -> Hit {
    bench.raycast(vec3(x, y + 0.5, z), Vec3::NEG_Z * z).unwrap()
}

fn front(bench: &Workbench, x: f32, y: f32) -> u32 {
    hit(bench, x, y, 1.0).vertex
}

fn stroke(bench: &Workbench, from: Vec2, to: Vec2) -> Vec<Vec<Hit>> {
    let places = (0..=40).map(|step| from.lerp(to, step as f32 / 40.0));
    vec![
        places
            .filter_map(|at| bench.raycast(at.extend(1.0) + Vec3::Y * 0.5, Vec3::NEG_Z))
            .collect(),
    ]
}

fn area(bench: &Workbench) -> f32 {
    let areas = bench.mesh().triangles.iter().map(|corners| {
        let [a, b, c] = corners.map(|vertex| bench.mesh().positions[vertex as usize]);
        (b - a).cross(c - a).length() / 2.0
    });
    areas.sum()
}

/// The length of the laid-out edges that have a face on one side only.
fn border(bench: &Workbench) -> f32 {
    let mesh = bench.mesh();
    let mut unsewn = bench.shaped_mesh();
    unsewn.flat = mesh.positions.iter().map(|at| at.truncate()).collect();
    open_length(&unsewn)
}

fn place(bench: &Workbench, vertex: u32) -> Vec3 {
    bench.positions()[vertex as usize]
}

fn run(bench: &mut Workbench, frames: usize) -> Trial {
    let mut trial = bench.trial().start().unwrap();
    (0..frames).for_each(|_| trial.step().unwrap());
    bench.follow(&trial);
    trial
}

fn pin_the_top(bench: &mut Workbench) {
    let top = bench
        .positions()
        .iter()
        .fold(0.0, |top: f32, at| top.max(at.y));
    let pins = Vec::from_iter(
        (0..)
            .zip(bench.positions())
            .filter(|it| it.1.y == top && it.1.z > 0.0)
            .map(|it| (it.0, 0.0)),
    );
    bench
        .edit("Pin", |edit| edit.pin(&pins, Anchor::World))
        .unwrap();
}

fn widest(bench: &Workbench, stitches: &[[u32; 2]]) -> f32 {
    stitches
        .iter()
        .map(|&[a, b]| place(bench, a).distance(place(bench, b)))
        .fold(0.0, f32::max)
}

/// An edit of plain values.
fn set(bench: &mut Workbench, change: impl FnOnce(&mut Garment)) {
    let edit = |edit: &mut Edit| {
        change(edit.garment);
        Ok(())
    };
    bench.edit("Set", edit).unwrap();
}

fn reopened(bench: &Workbench) -> Workbench {
    let text = bench.to_garment().to_ron();
    Workbench::new(Garment::parse(text.as_bytes(), "a.garment.ron").unwrap()).unwrap()
}
