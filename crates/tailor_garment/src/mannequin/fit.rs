//! Warps the reference figure to a set of measurements.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use tailor_solver::{Surface, ValueError};

use super::{Reference, curve, sculpt::HEIGHT, skeleton::*};

/// A figure's size, in metres. Girths are those of a level tape, pulled taut at the
/// [landmark](Landmarks) of the same name.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measurements {
    /// From the floor to the crown.
    pub height: f32,
    /// The girth of the chest.
    pub bust: f32,
    /// The girth of the waist.
    pub waist: f32,
    /// The girth of the seat.
    pub hips: f32,
    /// Straight across, from one shoulder's tip to the other's.
    pub shoulder_width: f32,
}

impl Default for Measurements {
    fn default() -> Self {
        Self {
            height: HEIGHT,
            bust: 0.88,
            waist: 0.68,
            hips: 0.96,
            shoulder_width: 0.38,
        }
    }
}

impl Measurements {
    /// The least of each measurement.
    pub const MIN: Self = Self {
        height: 1.4,
        bust: 0.74,
        waist: 0.55,
        hips: 0.8,
        shoulder_width: 0.33,
    };
    /// The greatest of each measurement.
    pub const MAX: Self = Self {
        height: 2.1,
        bust: 1.25,
        waist: 1.15,
        hips: 1.3,
        shoulder_width: 0.5,
    };

    pub(super) fn check(&self) -> Result<(), ValueError> {
        let check = |name, field: fn(&Self) -> f32| {
            let range: RangeInclusive<f32> = field(&Self::MIN)..=field(&Self::MAX);
            let value = field(self);
            if range.contains(&value) {
                Ok(())
            } else {
                Err(ValueError { name, value, range })
            }
        };
        check("height", |m| m.height)?;
        check("bust", |m| m.bust)?;
        check("waist", |m| m.waist)?;
        check("hips", |m| m.hips)?;
        check("shoulder_width", |m| m.shoulder_width)
    }

    /// The size against that of the reference figure.
    pub(super) fn scale(&self) -> f32 {
        self.height / HEIGHT
    }
}

/// Heights above the floor, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landmarks {
    /// The side of the neck, where it meets the shoulder.
    pub neck: f32,
    /// The tip of the shoulder.
    pub shoulder: f32,
    /// The fullest part of the chest.
    pub bust: f32,
    /// The natural waist.
    pub waist: f32,
    /// The fullest part of the seat.
    pub hips: f32,
    /// Where the legs part.
    pub crotch: f32,
    /// The middle of the knee.
    pub knee: f32,
}

const REFERENCE: Landmarks = Landmarks {
    neck: 1.465,
    shoulder: 1.405,
    bust: 1.25,
    waist: 1.09,
    hips: 0.875,
    crotch: 0.785,
    knee: 0.485,
};
const SHOULDER_WIDTH: f32 = 0.37;

pub(super) fn to_measure(
    reference: &Reference,
    wanted: &Measurements,
) -> (Surface, Vec<Joint>, Landmarks) {
    let scale = wanted.scale();
    let is_arm = |joint: usize| {
        joint >= SHOULDER && (UPPER_ARM..=HAND).contains(&((joint - SHOULDER) % RIGHT + SHOULDER))
    };
    let influences = reference.joint_indices.iter().zip(&reference.joint_weights);
    let on_arm = Vec::from_iter(influences.map(|(joints, weights)| {
        (0..4)
            .filter(|&k| is_arm(joints[k].into()))
            .map(|k| weights[k])
            .sum::<f32>()
    }));
    let mut warp = Warp {
        girths: [1.0; 3],
        shoulders: wanted.shoulder_width / (SHOULDER_WIDTH * scale),
    };
    let mut surface = reference.surface.clone();
    let levels = [REFERENCE.hips, REFERENCE.waist, REFERENCE.bust];
    for _ in 0..5 {
        let points = reference.surface.positions.iter().zip(&on_arm);
        surface.positions = points
            .map(|(&p, &arm)| warp.apply(p, arm) * scale)
            .collect();
        for (k, girth) in [wanted.hips, wanted.waist, wanted.bust]
            .into_iter()
            .enumerate()
        {
            warp.girths[k] *= girth / tape(&surface, &on_arm, levels[k] * scale);
        }
    }
    let mut joints = reference_joints();
    for (index, joint) in joints.iter_mut().enumerate() {
        joint.position = warp.apply(joint.position, is_arm(index).into()) * scale;
    }
    let landmarks = Landmarks {
        neck: REFERENCE.neck * scale,
        shoulder: REFERENCE.shoulder * scale,
        bust: REFERENCE.bust * scale,
        waist: REFERENCE.waist * scale,
        hips: REFERENCE.hips * scale,
        crotch: REFERENCE.crotch * scale,
        knee: REFERENCE.knee * scale,
    };
    (surface, joints, landmarks)
}

/// Factors on the reference figure. Heights do not change.
struct Warp {
    /// At the hips, the waist and the bust.
    girths: [f32; 3],
    shoulders: f32,
}

impl Warp {
    fn apply(&self, point: Vec3, on_arm: f32) -> Vec3 {
        let [hips, waist, bust] = self.girths;
        // A fuller body grows deeper faster than it grows wider.
        let level = |height, girth: f32, depth: f32| {
            [height, girth.powf(1.0 - depth), girth.powf(1.0 + depth)]
        };
        let levels = [
            level(0.1, 1.0, 0.0),
            level(REFERENCE.knee, hips.sqrt(), 0.0),
            level(REFERENCE.hips, hips, 0.0),
            level(REFERENCE.waist, waist, 0.15),
            level(REFERENCE.bust, bust, 0.35),
            [1.39, self.shoulders, bust.sqrt()],
            level(1.52, 1.0, 0.0),
        ];
        let [_, wider, deeper] = curve::sample(&levels, point.y);
        let with_trunk = point * vec3(wider, 1.0, deeper);

        let side = vec3(point.x.signum(), 1.0, 1.0);
        let from_root = point * side - ARM_ROOT;
        let along = from_root.dot(ARM_AXIS);
        let thicker =
            bust.powf(0.6 * curve::ease(-0.02, 0.12, along) * curve::ease(WRIST, 0.1, along));
        let root = ARM_ROOT + Vec3::X * 0.5 * SHOULDER_WIDTH * (self.shoulders - 1.0);
        let with_arm = root + ARM_AXIS * along + (from_root - ARM_AXIS * along) * thicker;
        with_trunk.lerp(with_arm * side, on_arm)
    }
}

/// The girth of the trunk at a height. By Cauchy's formula, a convex hull's perimeter is 2π times
/// its mean reach.
fn tape(surface: &Surface, on_arm: &[f32], height: f32) -> f32 {
    const DIRECTIONS: usize = 48;
    let edges = surface
        .triangles
        .iter()
        .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let section = Vec::from_iter(edges.filter_map(|edge| {
        let [low, high] = edge.map(|vertex| surface.positions[vertex as usize]);
        (low.y <= height && height < high.y && on_arm[edge[0] as usize] < 0.5)
            .then(|| low.lerp(high, (height - low.y) / (high.y - low.y)).xz())
    }));
    let step = std::f32::consts::TAU / DIRECTIONS as f32;
    let reach = |direction: Vec2| section.iter().map(|p| p.dot(direction)).fold(0.0, f32::max);
    (0..DIRECTIONS)
        .map(|i| reach(Vec2::from_angle(i as f32 * step)) * step)
        .sum()
}
