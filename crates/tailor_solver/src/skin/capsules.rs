//! Fits tapered capsules to each joint's share of a skin.

use glam::{IVec3, Mat3, Vec3, Vec4};

use super::Skin;
use crate::{
    Bounds,
    proxy::{area_normal, blend, corners},
};

/// The points that stand for the whole surface. A joint that leads too few gets no capsule.
const POINTS: usize = 8000;
const FEWEST_POINTS: usize = 24;
/// The most points that one fit looks at.
const SAMPLES: usize = 300;
const STEPS: usize = 60;
const MOST_CAPSULES: usize = 3;
/// A mean error of this share of the body's size needs no further capsule.
const GOOD_ENOUGH: f32 = 0.004;
/// A further capsule must bring the error down to this share.
const WORTHWHILE: f32 = 0.8;

/// A capsule that moves with one joint, in the skin's bind space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FittedCapsule {
    /// The joint's index.
    pub joint: usize,
    /// The centres of the two caps.
    pub ends: [Vec3; 2],
    /// The radius at each end.
    pub radii: [f32; 2],
}

/// The centre and radius of each end.
type Spheres = [Vec4; 2];

impl Skin {
    /// Capsules that follow the surface of `triangles`, in order of joint: up to three for a wide
    /// part such as a torso, and none for a joint that leads next to none of it. Triangles with an
    /// index out of range are passed over.
    ///
    /// They are a least-squares fit, so the surface lies a little inside and outside of them.
    pub fn fit_capsules(&self, triangles: &[[u32; 3]]) -> Vec<FittedCapsule> {
        let mut points = self.scatter_points(triangles);
        points.sort_by_key(|&(joint, _)| joint);
        let body_size = Bounds::of(points.iter().map(|point| point.1))
            .size()
            .max_element();

        let mut capsules = Vec::new();
        for led in points
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|led| led.len() >= FEWEST_POINTS)
        {
            let (joint, bounds) = (led[0].0, Bounds::of(led.iter().map(|point| point.1)));
            let size = bounds.size().max_element();
            let is_near = |p: Vec3| p.clamp(bounds.min, bounds.max).distance(p) < 0.25 * size;
            let others = points.iter().filter(|p| p.0 != joint && is_near(p.1));
            let part = Part::new(sample(led), sample(&Vec::from_iter(others.copied())), size);
            capsules.extend(
                part.fit(GOOD_ENOUGH * body_size)
                    .iter()
                    .map(|ends| FittedCapsule {
                        joint: joint.into(),
                        ends: ends.map(Vec4::truncate),
                        radii: ends.map(|end| end.w),
                    }),
            );
        }
        capsules
    }

    /// Points spread evenly by area, each with the joint that weighs most there. Vertices would
    /// not do: they crowd on details, and a low-poly limb has them only at its ends.
    fn scatter_points(&self, triangles: &[[u32; 3]]) -> Vec<(u16, Vec3)> {
        let exists = |t: &&[u32; 3]| t.iter().all(|&v| (v as usize) < self.positions.len());
        let triangles = triangles.iter().filter(exists).copied();
        let area = |triangle| f64::from(area_normal(corners(&self.positions, triangle)).length());
        let total: f64 = triangles.clone().map(area).sum();
        let (mut points, mut covered) = (Vec::with_capacity(POINTS), 0.0);
        for triangle in triangles {
            covered += area(triangle);
            while points.len() < (covered / total * POINTS as f64) as usize {
                // The R2 low-discrepancy sequence, folded into the triangle.
                let [u, v] =
                    [0.754_877_7, 0.569_840_3].map(|step| (step * points.len() as f32).fract());
                let shares = [u.min(v), (u - v).abs(), 1.0 - u.max(v)];
                let point = blend(corners(&self.positions, triangle), shares);
                let influences = self.influences(triangle, shares);
                let weight = |joint| {
                    influences
                        .clone()
                        .filter(|i| i.0 == joint)
                        .map(|i| i.1)
                        .sum::<f32>()
                };
                let joints = influences.clone().map(|(joint, _)| joint);
                let leader = joints.max_by(|&a, &b| weight(a).total_cmp(&weight(b)));
                points.push((leader.unwrap_or_default(), point));
            }
        }
        points
    }
}

fn sample(points: &[(u16, Vec3)]) -> Vec<Vec3> {
    let count = points.len().min(SAMPLES);
    (0..count)
        .map(|i| points[i * points.len() / count].1)
        .collect()
}

struct Part {
    /// Points that the capsules should pass through.
    surface: Vec<Vec3>,
    /// Points of other joints, which they should not swallow.
    outside: Vec<Vec3>,
    size: f32,
    /// Directions, with how far the surface and how far all points reach along each.
    hull: Vec<(Vec3, f32, f32)>,
}

impl Part {
    fn new(surface: Vec<Vec3>, outside: Vec<Vec3>, size: f32) -> Self {
        let reach =
            |points: &[Vec3], way: Vec3| points.iter().map(|p| p.dot(way)).fold(f32::MIN, f32::max);
        let lattice = (0..27).map(|i| IVec3::new(i % 3, i / 3 % 3, i / 9) - 1);
        let hull = lattice
            .filter_map(|way| way.as_vec3().try_normalize())
            .map(|way| {
                let own = reach(&surface, way);
                (way, own, own.max(reach(&outside, way)))
            });
        Self {
            hull: hull.collect(),
            surface,
            outside,
            size,
        }
    }

    /// Keeps an end from jutting out into the air, where no point would pull it back.
    fn confined(&self, end: Vec4) -> Vec4 {
        let radius = end.w.clamp(0.02 * self.size, self.size);
        let center = self
            .hull
            .iter()
            .fold(end.truncate(), |center, &(way, own, all)| {
                center - way * (center.dot(way) - own.min(all - 0.7 * radius)).max(0.0)
            });
        center.extend(radius)
    }

    fn fit(&self, good_enough: f32) -> Vec<Spheres> {
        let (center, axes) = principal_axes(&self.surface);
        let mut best = (f32::INFINITY, Vec::new());
        for count in 1..=MOST_CAPSULES.min(self.surface.len() / FEWEST_POINTS) {
            let limit = WORTHWHILE * best.0;
            for (along, across) in [(0, 1), (1, 0), (2, 0)] {
                let fit = self.refine(self.side_by_side(count, center, axes[along], axes[across]));
                if fit.0 < limit.min(best.0) {
                    best = fit;
                }
            }
            if best.0 < good_enough {
                break;
            }
        }
        best.1
    }

    /// A first guess: parallel capsules in a row.
    fn side_by_side(&self, count: usize, center: Vec3, along: Vec3, across: Vec3) -> Vec<Spheres> {
        let reach = |axis: Vec3| {
            let reaches = self.surface.iter().map(|&p| (p - center).dot(axis).abs());
            reaches.fold(0.0, f32::max)
        };
        let radius = 0.8 * reach(along.cross(across)).min(reach(across));
        let half = along * (reach(along) - radius).max(0.3 * reach(along));
        let pitch = across * (reach(across) - radius) / (count - 1).max(1) as f32;
        let middles = (0..count).map(|i| center + pitch * ((2 * i + 1) as f32 - count as f32));
        middles
            .map(|m| [m - half, m + half].map(|end| end.extend(radius)))
            .collect()
    }

    /// Gradient descent with momentum. Returns the root-mean-square error, and the capsules.
    fn refine(&self, mut capsules: Vec<Spheres>) -> (f32, Vec<Spheres>) {
        let mut velocities = [[Vec4::ZERO; 2]; MOST_CAPSULES];
        let mut squares = 0.0;
        for _ in 0..STEPS {
            let mut pulls = [[(Vec4::ZERO, 1.0); 2]; MOST_CAPSULES];
            let mut spans = [[0.5f32; 2]; MOST_CAPSULES];
            squares = 0.0;
            for (index, &point) in self.surface.iter().chain(&self.outside).enumerate() {
                let gaps = capsules.iter().map(|&ends| gap(ends, point)).enumerate();
                let Some((capsule, (distance, t, away))) =
                    gaps.min_by(|a, b| a.1.0.total_cmp(&b.1.0))
                else {
                    continue;
                };
                if index < self.surface.len() || distance < 0.0 {
                    squares += distance * distance;
                    for (pull, share) in pulls[capsule].iter_mut().zip([1.0 - t, t]) {
                        pull.0 += away.extend(1.0) * distance * share;
                        pull.1 += share;
                    }
                    if index < self.surface.len() {
                        spans[capsule] = [spans[capsule][0].min(t), spans[capsule][1].max(t)];
                    }
                }
            }
            // A stretch that is nearest to no point covers nothing.
            for (ends, span) in capsules.iter_mut().zip(spans) {
                *ends = span.map(|t| ends[0].lerp(ends[1], t));
            }
            let ends = capsules.as_flattened_mut().iter_mut();
            let motions = velocities
                .as_flattened_mut()
                .iter_mut()
                .zip(pulls.as_flattened());
            for (end, (velocity, (pull, share))) in ends.zip(motions) {
                *velocity = 0.7 * *velocity + 0.8 * *pull / *share;
                *end = self.confined(*end + *velocity);
            }
        }
        ((squares / self.surface.len() as f32).sqrt(), capsules)
    }
}

/// A point's signed distance from a capsule, how far along the axis it is, and the way out.
fn gap([a, b]: Spheres, point: Vec3) -> (f32, f32, Vec3) {
    let axis = (b - a).truncate();
    let t = (point - a.truncate()).dot(axis) / axis.length_squared().max(f32::MIN_POSITIVE);
    let t = t.clamp(0.0, 1.0);
    let sphere = a.lerp(b, t);
    let (away, distance) = (point - sphere.truncate()).normalize_and_length();
    (distance - sphere.w, t, away)
}

/// The mean of some points, and their axes from the longest to the shortest.
fn principal_axes(points: &[Vec3]) -> (Vec3, [Vec3; 3]) {
    let center = points.iter().sum::<Vec3>() / points.len() as f32;
    let outer = |v: Vec3| Mat3::from_cols(v * v.x, v * v.y, v * v.z);
    let covariance: Mat3 = points.iter().map(|&point| outer(point - center)).sum();
    // Power iteration, from a direction that is no axis of a symmetric part.
    let strongest = |start: Vec3, without: Vec3| {
        (0..24).fold(start, |axis, _| {
            let next = covariance * axis;
            (next - without * next.dot(without)).normalize_or(axis)
        })
    };
    let first = strongest(Vec3::new(0.48, 0.64, 0.6), Vec3::ZERO);
    let (u, v) = first.any_orthonormal_pair();
    let second = strongest(0.6 * u + 0.8 * v, first);
    (center, [first, second, first.cross(second)])
}
