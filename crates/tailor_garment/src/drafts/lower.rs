//! Garments that hang from the waist.

use glam::vec2;

use super::{
    depths,
    table::{Cut, SIDES, Shape, Table},
};
use crate::{
    Band,
    Curve::{Line, Quadratic},
    Mannequin,
};

const BAND: f32 = 0.035;
/// Between pieces that lie one above the other.
const GAP: f32 = 0.02;

/// Half of a rectangle: its lower edge, its side and its upper edge.
fn rectangle(half_width: f32, bottom: f32, top: f32) -> Shape {
    let corners = [
        (0.0, bottom),
        (half_width, bottom),
        (half_width, top),
        (0.0, top),
    ];
    corners.map(|corner| (corner.into(), Line)).into()
}

fn waistband(table: &mut Table, mannequin: &Mannequin) -> [Cut; 2] {
    let (quarter, level) = (
        mannequin.measurements.waist / 4.0 + 0.008,
        mannequin.landmarks.waist,
    );
    let half = rectangle(quarter, level - BAND / 2.0, level + BAND / 2.0);
    let bands = depths(mannequin).map(|depth| table.cut_on_fold("waistband", &half, depth));
    table.join(bands, 1);
    let upper_edges = bands
        .iter()
        .flat_map(|band| SIDES.map(|side| band.on(side, 2)));
    table.garment.bands.push(Band {
        along: upper_edges.collect(),
        width: BAND,
        length: 1.0,
        stiffening: 10.0,
    });
    bands
}

pub fn skirt(table: &mut Table, mannequin: &Mannequin) {
    let (size, at) = (mannequin.measurements, mannequin.landmarks);
    let bands = waistband(table, mannequin);
    let quarter = (size.waist / 2.0).max(size.hips / 3.0);
    let half = rectangle(quarter, at.knee - GAP, at.waist - BAND / 2.0 - GAP);
    let skirts = depths(mannequin).map(|depth| table.cut_on_fold("skirt", &half, depth));
    table.join(skirts, 1);
    for (band, skirt) in bands.into_iter().zip(skirts) {
        for side in SIDES {
            table.sew([band.on(side, 0)], [skirt.on(side, 2).reversed()]);
        }
    }
}

pub fn trousers(table: &mut Table, mannequin: &Mannequin) {
    let (size, at) = (mannequin.measurements, mannequin.landmarks);
    let bands = waistband(table, mannequin);
    let (waist, hip) = (
        size.waist / 4.0 + 0.012,
        size.hips.max(size.waist) / 4.0 + 0.015,
    );
    let (top, crotch, hem) = (at.waist - BAND / 2.0, at.crotch - 0.04, 0.05 * size.height);
    let dart = (0.35 * (hip - waist)).max(0.008);
    let depths = depths(mannequin);
    // The back has the longer fork and the higher waist, for the seat.
    let faces = [(0.05, 0.0, depths[0]), (0.095, 0.015, depths[1])];
    let legs = SIDES.map(|side| {
        faces.map(|(fork, rise, depth)| {
            let (fork, middle) = (fork * size.hips, 0.05);
            let (crease, half_hem) = (middle + 0.4 * hip, 0.105 * size.hips);
            let dart_at = middle + 0.01 + waist / 2.0;
            let shape = vec![
                (vec2(crease - half_hem, hem), Line),
                (vec2(crease + half_hem, hem), Line),
                (vec2(middle + hip, at.hips), Quadratic(vec2(0.5, -0.08))),
                (vec2(middle + 0.01 + waist + dart, top), Line),
                (vec2(dart_at + dart, top + rise / 2.0), Line),
                (vec2(dart_at + dart / 2.0, top - 0.1), Line),
                (vec2(dart_at, top + rise / 2.0), Line),
                (vec2(middle + 0.01, top + rise), Line),
                (vec2(middle, at.hips), Quadratic(vec2(0.7, 0.3))),
                (vec2(middle - fork, crotch), Quadratic(vec2(0.25, 0.04))),
            ];
            table.cut("leg", &shape, side, depth)
        })
    });
    for (side, [front, back]) in SIDES.into_iter().zip(legs) {
        for edge in [1, 2, 9] {
            table.sew([front.edge(edge)], [back.edge(edge)]);
        }
        for (leg, band) in [front, back].into_iter().zip(bands) {
            table.sew([leg.edge(4)], [leg.edge(5).reversed()]);
            table.sew([leg.edge(3), leg.edge(6)], [band.on(side, 0).reversed()]);
        }
    }
    for (left, right) in legs[0].into_iter().zip(legs[1]) {
        table.sew(
            [7, 8].map(|it| left.edge(it)),
            [7, 8].map(|it| right.edge(it)),
        );
    }
}
