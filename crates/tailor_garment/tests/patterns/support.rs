use std::{collections::HashMap, sync::LazyLock};

use glam::{Vec2, Vec3, vec2};
use tailor_garment::*;

pub static MANNEQUIN: LazyLock<Mannequin> =
    LazyLock::new(|| Mannequin::new(&Measurements::default()).unwrap());
pub static BODY: LazyLock<Body> = LazyLock::new(|| Body::new(&(&*MANNEQUIN).into()).unwrap());

/// Counter-clockwise, with the middle of its lower edge, edge 0, at the origin.
pub fn rectangle(width: f32, height: f32) -> Outline {
    let corners = [(-0.5, 0.0), (0.5, 0.0), (0.5, 1.0), (-0.5, 1.0)];
    Outline::polygon(corners.map(|(x, y)| vec2(x * width, y * height)))
}

pub fn circle(centre: Vec2, radius: f32) -> Outline {
    let edges = [radius, -radius].map(|x| Edge {
        start: centre + Vec2::X * x,
        curve: Curve::Arc(-0.5),
    });
    Outline {
        edges: edges.into(),
    }
}

pub fn garment(panels: impl IntoIterator<Item = (Outline, Vec3)>) -> Garment {
    let pieces = panels
        .into_iter()
        .enumerate()
        .map(|(index, (outline, at))| Piece {
            placement: Placement::at(at),
            ..Piece::panel_of(format!("p{index}"), outline)
        });
    Garment {
        pieces: pieces.collect(),
        ..Garment::default()
    }
}

pub fn panel(garment: &mut Garment) -> &mut Panel {
    match &mut garment.pieces[0].form {
        Form::Panel(panel) => panel,
        Form::Mesh(_) => unreachable!(),
    }
}

pub fn flat_area(mesh: &GarmentMesh) -> f32 {
    let areas = mesh.triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|vertex| mesh.flat[vertex as usize]);
        (b - a).perp_dot(c - a).abs() / 2.0
    });
    areas.sum()
}

/// The flat lengths of the sides that each sewn edge is made of.
pub fn sewn_edges(mesh: &GarmentMesh) -> Vec<Vec<f32>> {
    let mut edges = HashMap::<_, Vec<f32>>::new();
    for &[a, b, c] in &mesh.triangles {
        for [a, b] in [[a, b], [b, c], [c, a]].map(|side| side.map(|end| end as usize)) {
            let key = (
                mesh.sewn[a].min(mesh.sewn[b]),
                mesh.sewn[a].max(mesh.sewn[b]),
            );
            edges
                .entry(key)
                .or_default()
                .push(mesh.flat[a].distance(mesh.flat[b]));
        }
    }
    edges.into_values().collect()
}

/// The length of the edges that are left open.
pub fn open_length(mesh: &GarmentMesh) -> f32 {
    let open = sewn_edges(mesh)
        .into_iter()
        .filter(|sides| sides.len() == 1);
    open.map(|sides| sides[0]).sum()
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected} ± {tolerance}"
    );
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T, impl ToString>, words: &str) {
    let message = result.err().expect("it should fail").to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}
