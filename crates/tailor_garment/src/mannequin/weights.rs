//! Paints joint weights on the reference figure.

use glam::Vec3;
use tailor_solver::Surface;

use super::{curve::ease, sculpt, skeleton::*};

/// Smoothing runs along edges, so weights cannot leap a gap as they would through space.
const SMOOTHING_PASSES: usize = 3;

type Row = [f32; JOINT_COUNT];

pub(super) fn paint(surface: &Surface) -> Vec<([u16; 4], [f32; 4])> {
    let mut rows = Vec::from_iter(surface.positions.iter().map(|&point| weights_at(point)));
    for _ in 0..SMOOTHING_PASSES {
        let mut sums = vec![[0.0; JOINT_COUNT]; rows.len()];
        for &[a, b, c] in &surface.triangles {
            for (to, from) in [(a, b), (b, c), (c, a)] {
                for (joint, sum) in sums[to as usize].iter_mut().enumerate() {
                    *sum += rows[to as usize][joint] + 2.0 * rows[from as usize][joint];
                }
            }
        }
        rows = sums.into_iter().map(normalized).collect();
    }
    let painted = rows.into_iter().zip(&surface.positions);
    painted
        .map(|(row, point)| heaviest_four(row, point.x))
        .collect()
}

fn weights_at(point: Vec3) -> Row {
    let mut row = [0.0; JOINT_COUNT];
    // Shares a weight along a chain of joints, each of which takes over a part from the one before.
    let mut chain = |mut weight: f32, first: usize, handovers: &[f32]| {
        for (link, handover) in handovers.iter().chain(&[0.0]).enumerate() {
            let joint = if point.x < 0.0 {
                mirrored(first + link)
            } else {
                first + link
            };
            row[joint] += weight * (1.0 - handover);
            weight *= handover;
        }
    };
    let Vec3 { x, y, z } = point.with_x(point.x.abs());
    let [trunk, arm, leg] = sculpt::parts(point);
    let along_arm = (Vec3::new(x, y, z) - ARM_ROOT).dot(ARM_AXIS);
    let on_arm = ease(0.03, -0.02, arm - trunk.min(leg)) * ease(-0.055, 0.035, along_arm);
    // The groin rises from the crotch to the side of the hip, and the seat lies lower.
    let groin = 0.81 + 0.7 * x.min(0.14) + 0.2 * z.min(0.0);
    let from_crotch = x.hypot((y - 0.8).min(0.0));
    let on_leg =
        (1.0 - on_arm) * ease(groin + 0.07, groin - 0.07, y) * ease(0.015, 0.09, from_crotch);
    let on_shoulder =
        (1.0 - on_arm) * ease(0.05, 0.15, x) * ease(1.28, 1.38, y) * ease(1.5, 1.46, y);

    let arm_joints = [ELBOW, WRIST].map(|at| ease(at - 0.03, at + 0.03, along_arm));
    chain(on_arm, UPPER_ARM, &arm_joints);
    chain(
        on_leg,
        THIGH,
        &[
            ease(0.53, 0.44, y),
            ease(0.11, 0.06, y),
            ease(0.095, 0.125, z),
        ],
    );
    chain(on_shoulder, SHOULDER, &[]);
    let spine = [
        ease(0.98, 1.11, y),
        ease(1.11, 1.24, y),
        ease(1.43, 1.48, y + 0.3 * z),
        ease(1.51, 1.555, y + 0.6 * z),
    ];
    chain((1.0 - on_arm - on_leg - on_shoulder).max(0.0), HIPS, &spine);
    row
}

fn heaviest_four(mut row: Row, x: f32) -> ([u16; 4], [f32; 4]) {
    // The hips take over at the middle, so that neither leg pulls on the other.
    for (thigh, outward) in [(THIGH, x), (THIGH + RIGHT, -x)] {
        let lost = row[thigh] * ease(0.012, 0.0, outward);
        row[thigh] -= lost;
        row[HIPS] += lost;
    }
    let mut ranked: [usize; JOINT_COUNT] = std::array::from_fn(|joint| joint);
    ranked.sort_by(|&a, &b| row[b].total_cmp(&row[a]));
    let weights = normalized(std::array::from_fn(|k| row[ranked[k]] - row[ranked[4]]));
    // glTF asks for joint 0 in unused slots.
    let joints = std::array::from_fn(|k| {
        if weights[k] > 0.0 {
            ranked[k] as u16
        } else {
            0
        }
    });
    (joints, weights)
}

fn normalized<const N: usize>(weights: [f32; N]) -> [f32; N] {
    let sum: f32 = weights.iter().sum();
    weights.map(|weight| weight / sum)
}
