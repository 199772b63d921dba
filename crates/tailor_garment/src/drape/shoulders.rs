//! Finds the cloth that rests on the shoulders.

use glam::Vec3;

use crate::{Figure, GarmentMesh};

/// Cloth further than this to the side, as a share of the stature, is not on a shoulder.
const SPAN: f32 = 0.17;
/// How far an armhole reaches below the shoulder joint, as a share of the stature.
const ARMPIT: f32 = 0.11;

/// The vertices where cloth, laid out at `layout` and now at `positions`, passes from front to back
/// on the shoulders, or up to `lower` statures below them.
pub fn over_shoulders(
    mesh: &GarmentMesh,
    [layout, positions]: [&[Vec3]; 2],
    figure: &Figure,
    lower: f32,
) -> Vec<u32> {
    let passes_over = |ends: &[u32; 2]| {
        let [a, b] = ends.map(|end| (positions[end as usize] - figure.shoulders) / figure.stature);
        a.y.min(b.y) > -0.03 - lower && a.z * b.z <= 0.0 && a.x.abs() < SPAN
    };
    let is_skirt = full_skirts(mesh, layout, figure);
    let ends = mesh.links().filter(passes_over).flatten();
    let ends = ends.filter(|&end| !is_skirt[mesh.part_of(end)]);
    ends.map(|end| mesh.sewn[end as usize]).collect()
}

/// For each part, whether it is a skirt so full that its side seams are laid out above its waist.
fn full_skirts(mesh: &GarmentMesh, layout: &[Vec3], figure: &Figure) -> Vec<bool> {
    Vec::from_iter(mesh.parts.iter().map(|part| {
        let points = layout[part.vertices.clone()].iter();
        let mut points = points.map(|at| (at - figure.shoulders) / figure.stature);
        let reaches = |side: f32| points.clone().any(|at| side * at.x > 1.5 * SPAN);
        reaches(1.0) && reaches(-1.0) && !points.any(|at| at.x.abs() < 0.05 && at.y > -0.15)
    }))
}

/// The sign of X on each side where cloth passes over the shoulder and there is no sleeve.
pub fn sides_with_straps(mesh: &GarmentMesh, layout: &[Vec3], figure: &Figure) -> Vec<f32> {
    let (sleeves, over) = (
        mesh.sleeves(layout, figure),
        over_shoulders(mesh, [layout; 2], figure, 0.0),
    );
    let has_strap = |&side: &f32| {
        let is_on_side =
            |&vertex: &u32| side * (layout[vertex as usize] - figure.shoulders).x > 0.0;
        figure.shoulder_width > 0.0 && !sleeves.contains(&Some(side)) && over.iter().any(is_on_side)
    };
    [1.0, -1.0].into_iter().filter(has_strap).collect()
}

/// The vertices above the armpit on each shoulder that has no sleeve, and the box to keep each in.
/// Until straps meet the arms, they would slip down beside the trunk.
pub fn strap_pens(mesh: &GarmentMesh, layout: &[Vec3], figure: &Figure) -> Vec<(u32, [Vec3; 2])> {
    let offset = |vertex: u32| layout[vertex as usize] - figure.shoulders;
    let side = |vertex: u32| offset(vertex).x.signum();
    let sides = sides_with_straps(mesh, layout, figure);
    let is_skirt = full_skirts(mesh, layout, figure);
    let is_strap = |&vertex: &u32| {
        let at = offset(vertex) / figure.stature;
        at.y.abs() < ARMPIT
            && at.x.abs() < SPAN
            && sides.contains(&side(vertex))
            && !is_skirt[mesh.part_of(vertex)]
    };
    let pen = |vertex: u32| {
        let floor = offset(vertex).y.min(0.0) - 0.02 * figure.stature;
        let wall = 0.5 * figure.shoulder_width;
        let corners = [Vec3::new(-wall, floor, f32::MIN), Vec3::MAX.with_x(wall)];
        (vertex, corners.map(|corner| figure.shoulders + corner))
    };
    (0..layout.len() as u32).filter(is_strap).map(pen).collect()
}
