//! Garments that hang from the shoulders.

use glam::{Vec2, vec2};

use super::{
    depths,
    table::{SIDES, Shape, Table},
};
use crate::{
    Curve::{Arc, Cubic, Line, Quadratic},
    Mannequin,
};

/// From the underarm: the armhole, the shoulder seam and the neckline, `drop` deep.
fn yoke(underarm: Vec2, shoulder: Vec2, neck: Vec2, drop: f32) -> Shape {
    let middle = vec2(0.0, neck.y - drop);
    let (chord, corner) = (middle - neck, vec2(-0.05 * neck.x, -drop));
    let scoop = vec2(chord.dot(corner), chord.perp_dot(corner)) / chord.length_squared();
    vec![
        (underarm, Cubic(vec2(0.1, 0.25), vec2(0.55, 0.12))),
        (shoulder, Line),
        (neck, Quadratic(scoop)),
        (middle, Line),
    ]
}

pub fn t_shirt(table: &mut Table, mannequin: &Mannequin) {
    let (size, at) = (mannequin.measurements, mannequin.landmarks);
    let (chest, hem) = (
        size.bust / 4.0 + 0.025,
        (size.hips / 4.0 + 0.015).max(size.waist / 4.0 + 0.02),
    );
    let armhole = 0.07 * size.height + 0.08 * size.bust;
    let shoulder = vec2(size.shoulder_width / 2.0, at.shoulder + 0.015);
    let neck = vec2(0.05 * size.height, at.neck + 0.005);
    let depths = depths(mannequin);
    let bodies = [(0.095, depths[0]), (0.025, depths[1])].map(|(drop, depth)| {
        let lower = [0.0, hem].map(|x| (vec2(x, at.hips + 0.03), Line));
        let yoke = yoke(vec2(chest, shoulder.y - armhole), shoulder, neck, drop);
        table.cut_on_fold("body", &[&lower[..], &yoke].concat(), depth)
    });
    table.join(bodies, 1);
    table.join(bodies, 3);

    let along = vec2(1.0, -1.0).normalize();
    let place =
        |down: f32, across: f32| shoulder + along * (down + 0.02) - along.perp() * (across - 0.02);
    let length = 0.125 * size.height;
    let sleeve = vec![
        (place(0.52 * armhole, 0.88 * armhole), Line),
        (place(length, 0.8 * armhole), Line),
        (place(length, 0.0), Line),
        (place(0.0, 0.0), Cubic(vec2(0.3, -0.16), vec2(0.75, 0.06))),
    ];
    for side in SIDES {
        let halves = depths.map(|depth| table.cut("sleeve", &sleeve, side, 0.8 * depth));
        for edge in [0, 2] {
            table.sew([halves[0].edge(edge)], [halves[1].edge(edge)]);
        }
        for (half, body) in halves.into_iter().zip(bodies) {
            table.sew([half.edge(3).reversed()], [body.on(side, 2)]);
        }
    }
}

pub fn dress(table: &mut Table, mannequin: &Mannequin) {
    let (size, at) = (mannequin.measurements, mannequin.landmarks);
    let (chest, waist) = (size.bust / 4.0 + 0.012, size.waist / 4.0 + 0.012);
    let dart = (0.6 * (chest - waist)).max(0.01);
    let shoulder = vec2(0.4 * size.shoulder_width, at.shoulder + 0.035);
    let neck = vec2(0.24 * size.shoulder_width, at.neck);
    let underarm = vec2(chest, at.shoulder - 0.07 * size.height - 0.07 * size.bust);
    let (depths, bottom, apex) = (depths(mannequin), at.waist - 0.015, 0.095 * size.bust);
    // The front is longer at its middle, to pass over the bust.
    let bodices = [(0.12, 0.02, depths[0]), (0.05, 0.0, depths[1])].map(|(drop, extra, depth)| {
        let lower = [
            vec2(0.0, bottom - extra),
            vec2(apex - dart / 2.0, bottom - extra),
            vec2(apex, at.bust - 0.025),
            vec2(apex + dart / 2.0, bottom - extra),
            vec2(waist + dart, bottom),
        ];
        // A narrower neck in front keeps it from gaping.
        let [shoulder, neck] = [shoulder, neck].map(|it| it - Vec2::X * 0.6 * extra);
        let half = [
            &lower.map(|it| (it, Line))[..],
            &yoke(underarm, shoulder, neck, drop),
        ]
        .concat();
        table.cut_on_fold("bodice", &half, depth)
    });
    table.join(bodices, 4);
    table.join(bodices, 6);

    // Each quarter of the skirt is this many radians of a ring.
    let flare = 0.75f32;
    let (inner, length) = (waist / flare, at.waist - at.knee - 0.03);
    let centre = vec2(0.0, bottom - 0.04 + inner * flare.cos());
    let (slant, bulge) = (vec2(flare.sin(), -flare.cos()), (flare / 4.0).tan() / 2.0);
    let half = vec![
        (centre - Vec2::Y * (inner + length), Arc(-bulge)),
        (centre + slant * (inner + length), Line),
        (centre + slant * inner, Arc(bulge)),
        (centre - Vec2::Y * inner, Line),
    ];
    let skirts = depths.map(|depth| table.cut_on_fold("skirt", &half, depth));
    table.join(skirts, 1);
    for (bodice, skirt) in bodices.into_iter().zip(skirts) {
        for side in SIDES {
            table.sew([bodice.on(side, 1)], [bodice.on(side, 2).reversed()]);
            table.sew(
                [0, 3].map(|edge| bodice.on(side, edge)),
                [skirt.on(side, 2).reversed()],
            );
        }
    }
}
