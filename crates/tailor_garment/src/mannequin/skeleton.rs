//! The joints of the reference figure.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec3, vec3};

/// The number of joints in a [`Mannequin`](super::Mannequin).
pub const JOINT_COUNT: usize = 21;

/// A joint in the bind pose, where it has no rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    /// `hips`, `spine`, `chest`, `neck` or `head`; or `shoulder`, `upper_arm`, `forearm`, `hand`,
    /// `thigh`, `shin`, `foot` or `toe`, followed by `.l` or `.r`.
    pub name: &'static str,
    /// The index of its parent.
    pub parent: Option<usize>,
    /// In the mannequin's space, not its parent's.
    pub position: Vec3,
}

pub(super) const HIPS: usize = 0;
pub(super) const SPINE: usize = 1;
pub(super) const CHEST: usize = 2;
pub(super) const NECK: usize = 3;
pub(super) const SHOULDER: usize = 5;
pub(super) const UPPER_ARM: usize = 6;
pub(super) const FOREARM: usize = 7;
pub(super) const HAND: usize = 8;
pub(super) const THIGH: usize = 9;
pub(super) const SHIN: usize = 10;
pub(super) const FOOT: usize = 11;
pub(super) const TOE: usize = 12;
/// What to add to a left joint's index for the right one.
pub(super) const RIGHT: usize = 8;

/// Where the left arm starts, and the way that it points.
pub(super) const ARM_ROOT: Vec3 = vec3(0.158, 1.372, -0.026);
pub(super) const ARM_AXIS: Vec3 = vec3(FRAC_1_SQRT_2, -FRAC_1_SQRT_2, 0.0);
/// Distances along the arm.
pub(super) const ELBOW: f32 = 0.28;
pub(super) const WRIST: f32 = 0.515;

pub(super) fn reference_joints() -> Vec<Joint> {
    let trunk = [
        ("hips", None, vec3(0.0, 0.95, 0.0)),
        ("spine", Some(HIPS), vec3(0.0, 1.06, 0.0)),
        ("chest", Some(SPINE), vec3(0.0, 1.19, -0.005)),
        ("neck", Some(CHEST), vec3(0.0, 1.45, -0.03)),
        ("head", Some(NECK), vec3(0.0, 1.55, -0.012)),
    ];
    let limbs = [
        (["shoulder.l", "shoulder.r"], CHEST, vec3(0.03, 1.39, -0.02)),
        (["upper_arm.l", "upper_arm.r"], SHOULDER, ARM_ROOT),
        (
            ["forearm.l", "forearm.r"],
            UPPER_ARM,
            ARM_ROOT + ARM_AXIS * ELBOW,
        ),
        (["hand.l", "hand.r"], FOREARM, ARM_ROOT + ARM_AXIS * WRIST),
        (["thigh.l", "thigh.r"], HIPS, vec3(0.088, 0.9, 0.0)),
        (["shin.l", "shin.r"], THIGH, vec3(0.107, 0.485, 0.004)),
        (["foot.l", "foot.r"], SHIN, vec3(0.125, 0.075, -0.02)),
        (["toe.l", "toe.r"], FOOT, vec3(0.133, 0.015, 0.11)),
    ];
    let left = limbs.map(|(names, parent, position)| (names[0], Some(parent), position));
    let right = limbs.map(|(names, parent, position)| {
        (
            names[1],
            Some(mirrored(parent)),
            position.with_x(-position.x),
        )
    });
    let all = trunk.into_iter().chain(left).chain(right);
    all.map(|(name, parent, position)| Joint {
        name,
        parent,
        position,
    })
    .collect()
}

/// The right counterpart of a left or middle joint.
pub(super) fn mirrored(joint: usize) -> usize {
    if joint < SHOULDER {
        joint
    } else {
        joint + RIGHT
    }
}
