//! Turns a motion's targets into joint rotations.

use glam::{EulerRot, Mat3, Quat, Vec3, vec3};

use super::{
    BodyPose, Mannequin,
    motion::{Arm, Foot, Targets},
    skeleton::*,
};

/// The room for a skirt between the hip and the middle of the wrist, in metres.
const SKIRT_ROOM: f32 = 0.15;
/// How far the heel touches the floor behind the ankle, on the reference figure.
const HEEL: f32 = 0.025;

pub(super) fn solve(figure: &Mannequin, targets: &Targets) -> BodyPose {
    let scale = figure.measurements.scale();
    let (hips, chest) = (attitude(targets.hips), attitude(targets.chest));
    let half_bend = Quat::IDENTITY.slerp(hips.inverse() * chest, 0.5);
    let look_ahead = Quat::IDENTITY.slerp(chest.inverse(), 0.4);
    let mut pose = BodyPose {
        root_offset: targets.root_offset * scale,
        rotations: [Quat::IDENTITY; JOINT_COUNT],
    };
    pose.rotations[..SHOULDER]
        .copy_from_slice(&[hips, half_bend, half_bend, look_ahead, look_ahead]);

    let legs = [0, 1].map(|side| Leg::new(figure, side * RIGHT, targets.feet[side]));
    let root = figure.joints[HIPS].position;
    let socket = |leg: &Leg, offset: Vec3| root + offset + hips * (leg.bind[0] - root);
    // Short legs cannot reach as far, so the hips sink until both feet do.
    for leg in &legs {
        let span = socket(leg, pose.root_offset) - leg.ankle;
        let highest = (leg.length().powi(2) - span.with_y(0.0).length_squared())
            .max(0.0)
            .sqrt();
        pose.root_offset.y -= (span.y - highest).max(0.0);
    }
    for (side, leg) in legs.iter().enumerate() {
        let [thigh, shin] = leg.reach_from(socket(leg, pose.root_offset));
        let local = [
            hips.inverse() * thigh,
            thigh.inverse() * shin,
            shin.inverse() * leg.foot,
            leg.toe,
        ];
        pose.rotations[THIGH + side * RIGHT..][..4].copy_from_slice(&local);
    }

    let [left, right] = targets.arms.map(|arm| left_arm(figure, arm));
    pose.rotations[SHOULDER..=HAND].copy_from_slice(&left);
    let right = right.map(|q| Quat::from_xyzw(q.x, -q.y, -q.z, q.w));
    pose.rotations[SHOULDER + RIGHT..=HAND + RIGHT].copy_from_slice(&right);
    pose
}

/// From a forward lean, a twist and a roll in degrees.
fn attitude(angles: Vec3) -> Quat {
    let Vec3 { x, y, z } = angles.map(f32::to_radians);
    Quat::from_euler(EulerRot::XYZ, x, y, z)
}

/// The rotations of the shoulder, upper arm, forearm and hand.
fn left_arm(figure: &Mannequin, arm: Arm) -> [Quat; 4] {
    let [root, wrist] = [UPPER_ARM, HAND].map(|joint| figure.joints[joint].position);
    let size = &figure.measurements;
    // A girth is about 5.4 half widths.
    let clear_of_hips = (size.hips / 5.4 + SKIRT_ROOM - root.x) / root.distance(wrist);
    let clear_of_ribs =
        (size.bust.max(size.waist) / 5.4 + 0.075 - root.x) / (0.4 * root.distance(wrist));
    let outward = clear_of_hips.max(clear_of_ribs).clamp(0.2, 0.7).asin();
    let shoulder = Quat::from_rotation_z(-0.07 + 0.002 * arm.swing.max(0.0));
    let hanging = Quat::from_rotation_z(outward - ARM_AXIS.x.asin());
    // A bent arm reaches less far out, so it turns outward to keep its room.
    let turned = Quat::from_axis_angle(ARM_AXIS, -0.16 * arm.elbow.to_radians());
    let upper_arm = Quat::from_rotation_x(-arm.swing.to_radians()) * hanging * turned;
    let hinge = ARM_AXIS.cross(Vec3::Z);
    [
        shoulder,
        shoulder.inverse() * upper_arm,
        Quat::from_axis_angle(hinge, arm.elbow.to_radians()),
        Quat::from_rotation_z(-0.1),
    ]
}

struct Leg {
    /// The hip, knee and ankle in the bind pose.
    bind: [Vec3; 3],
    ankle: Vec3,
    /// Against the floor.
    foot: Quat,
    toe: Quat,
}

impl Leg {
    fn new(figure: &Mannequin, side: usize, target: Foot) -> Self {
        let [hip, knee, ankle, toe] =
            [THIGH, SHIN, FOOT, TOE].map(|j| figure.joints[j + side].position);
        let scale = figure.measurements.scale();
        let pitch = target.pitch.to_radians();
        let foot = Quat::from_rotation_x(pitch);
        // The foot rolls over its heel, and then over its ball while the toes lie flat.
        let pivot = if pitch > 0.0 {
            toe
        } else {
            ankle.with_y(0.0) - Vec3::Z * HEEL * scale
        };
        let shift = vec3(
            hip.x * target.spread - ankle.x,
            target.lift * scale,
            target.forward * scale,
        );
        Self {
            bind: [hip, knee, ankle],
            ankle: pivot + foot * (ankle - pivot) + shift,
            foot,
            toe: Quat::from_rotation_x(-pitch.max(0.0) * (-12.0 * target.lift).exp()),
        }
    }

    fn length(&self) -> f32 {
        0.999 * (self.bind[0].distance(self.bind[1]) + self.bind[1].distance(self.bind[2]))
    }

    /// The rotations of the thigh and shin against the floor, with the knee to the front.
    fn reach_from(&self, hip: Vec3) -> [Quat; 2] {
        let (thigh, shin) = (self.bind[1] - self.bind[0], self.bind[2] - self.bind[1]);
        let (axis, span) = (self.ankle - hip).normalize_and_length();
        let along = (span * span + thigh.length_squared() - shin.length_squared()) / (2.0 * span);
        let out = (thigh.length_squared() - along * along).max(0.0).sqrt();
        let knee = hip + axis * along + axis.cross(Vec3::X).normalize() * out;
        let frame = |bone: Vec3| {
            let (down, front) = (bone.normalize(), bone.cross(Vec3::X).normalize());
            Quat::from_mat3(&Mat3::from_cols(down, front, down.cross(front)))
        };
        [(thigh, knee - hip), (shin, self.ankle - knee)]
            .map(|(from, to)| frame(to) * frame(from).inverse())
    }
}
