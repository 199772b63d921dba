//! Skinning, weight transfer and fitted capsules.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3, vec3};
use proptest::prelude::*;
use tailor_solver::*;

use crate::support::*;

/// An upright tube from y = 0 to 1 that faces out, with its radii at the bottom and top.
fn tube(x: f32, rows: u32, [bottom, top]: [f32; 2]) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    grid(49, rows, |u, v| {
        let radius = bottom + (top - bottom) * v;
        vec3(x + radius * (u * TAU).cos(), v, radius * (u * TAU).sin())
    })
}

/// Tubes of two rings each, on a joint each.
fn limbs(tubes: &[(f32, [f32; 2])]) -> (Skin, Vec<[u32; 3]>) {
    let (mut positions, mut triangles, mut joints) = (Vec::new(), Vec::new(), Vec::new());
    for (joint, &(x, radii)) in tubes.iter().enumerate() {
        let (points, faces) = tube(x, 2, radii);
        triangles.extend(faces.iter().map(|t| t.map(|v| v + positions.len() as u32)));
        positions.extend(points);
        joints.resize(positions.len(), [joint as u16; 4]);
    }
    let weights = vec![[1.0; 4]; positions.len()];
    (
        Skin::new(&positions, &[], &joints, &weights, tubes.len() + 1).unwrap(),
        triangles,
    )
}

fn weight(skin: &Skin, vertex: usize, joint: u16) -> f32 {
    let influences = skin.joints()[vertex]
        .into_iter()
        .zip(skin.weights()[vertex]);
    influences.filter(|i| i.0 == joint).map(|i| i.1).sum()
}

#[test]
fn bad_attributes_are_named() {
    let skin = |joints, weights| {
        let (joints, weights) = ([[0; 4], joints], [[1.0; 4], weights]);
        Skin::new(&[Vec3::ZERO; 2], &[], &joints, &weights, 3)
    };
    assert_eq!(
        skin([0, 7, 0, 0], [1.0; 4]).unwrap_err().to_string(),
        "vertex 1 uses joint 7, but the skin has 3 joints"
    );
    assert!(skin([0, 7, 0, 0], [1.0, 0.0, 0.0, 0.0]).is_ok());
    for weights in [[0.0; 4], [f32::NAN; 4], [2.0, -1.0, 0.0, 0.0]] {
        assert_eq!(skin([0; 4], weights).unwrap_err(), SkinError::Weights(1));
    }
    let short = Skin::new(&[Vec3::ZERO], &[], &[[0; 4]], &[], 1).unwrap_err();
    assert_eq!(
        short.to_string(),
        "the mesh has 0 sets of weights, but needs 1"
    );
}

#[test]
fn a_skirt_blends_between_the_legs_and_ignores_a_hand() {
    let (body, body_triangles) = limbs(&[(0.1, [0.07; 2]), (-0.1, [0.07; 2]), (0.3, [0.04; 2])]);
    let (skirt, outward) = tube(0.0, 20, [0.25; 2]);
    let inward = Vec::from_iter(outward.iter().map(|&[a, b, c]| [a, c, b]));
    for triangles in [outward, inward] {
        let skin = Skin::transfer(&body, &body_triangles, &skirt, &[], &triangles).unwrap();
        assert_below(highest((0..skirt.len()).map(|v| weight(&skin, v, 2))), 0.01);
        let left = |vertex: u32| weight(&skin, vertex as usize, 0);
        assert_below(
            highest(triangles.iter().map(|t| (left(t[0]) - left(t[1])).abs())),
            0.1,
        );
        assert!(left(0) > 0.8 && left(24) < 0.2);
    }
}

#[test]
fn a_tight_trouser_leg_follows_its_own_leg() {
    let (body, body_triangles) = limbs(&[(0.08, [0.07; 2]), (-0.08, [0.07; 2])]);
    let (leg, triangles) = tube(0.08, 20, [0.085; 2]);
    let skin = Skin::transfer(&body, &body_triangles, &leg, &[], &triangles).unwrap();
    assert_near(
        lowest((0..leg.len()).map(|v| weight(&skin, v, 0))),
        1.0,
        1e-3,
    );
    assert!(Skin::transfer(&body, &[[0, 1, 9999]], &leg, &[], &triangles).is_err());
}

#[test]
fn a_tapered_limb_gets_one_capsule_and_an_idle_joint_none() {
    let (skin, triangles) = limbs(&[(0.5, [0.05, 0.1]), (-0.5, [0.08; 2])]);
    let capsules = skin.fit_capsules(&triangles);
    assert_eq!(Vec::from_iter(capsules.iter().map(|c| c.joint)), [0, 1]);
    let FittedCapsule { ends, radii, .. } = capsules[0];
    assert!((ends[0].y - ends[1].y).abs() > 0.85);
    for (end, radius) in ends.into_iter().zip(radii) {
        assert_below(end.with_y(0.0).distance(Vec3::X * 0.5), 0.003);
        assert_near(radius - 0.05 * end.y, 0.05, 0.003);
    }
    assert!(skin.fit_capsules(&[]).is_empty());
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_vertex_goes_to_the_weighted_mean_of_its_joints(
        point in prop::array::uniform3(-1f32..1.0),
        turns in prop::array::uniform4(prop::array::uniform3(-0.7f32..0.7)),
        weights in prop::array::uniform4(0.01f32..5.0),
    ) {
        let matrices = turns.map(Vec3::from).map(|turn| {
            Affine3A::from_rotation_translation(Quat::from_scaled_axis(turn), turn)
        });
        let skin = Skin::new(&[point.into()], &[Vec3::Y], &[[3, 2, 1, 0]], &[weights], 4).unwrap();
        let (mut position, mut normal) = ([Vec3::ZERO], [Vec3::ZERO]);
        skin.apply(&matrices, &mut position, &mut normal);
        let mean = |of: &dyn Fn(Affine3A) -> Vec3| {
            (0..4).map(|k| of(matrices[3 - k]) * weights[k]).sum::<Vec3>() / weights.iter().sum::<f32>()
        };
        assert_below(position[0].distance(mean(&|m| m.transform_point3(point.into()))), 1e-5);
        assert_below(normal[0].distance(mean(&|m| m.transform_vector3(Vec3::Y)).normalize()), 1e-5);
    }
}
