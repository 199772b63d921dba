//! Collider shapes for tests, and measures of how far cloth is from them.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};
use tailor_solver::*;

use crate::support::*;

pub type Triangles = (Vec<Vec3>, Vec<[u32; 3]>);

pub const MARGIN: f32 = ClothOptions::DEFAULT.margin;

pub fn mesh((positions, triangles): &Triangles) -> Shape {
    Shape::Mesh(ColliderMesh::new(positions, triangles).unwrap().into())
}

/// With its seam and poles split, as for texturing.
pub fn ball(center: Vec3, radius: f32, rings: u32) -> Triangles {
    grid(2 * rings + 1, rings + 1, |u, v| {
        center + Quat::from_rotation_y(TAU * u) * Quat::from_rotation_x(PI * v) * Vec3::Y * radius
    })
}

/// Twelve triangles, with each face's corners its own, and half of them wound inward.
pub fn block(center: Vec3, half: Vec3) -> Triangles {
    joined((0..6).map(|face| {
        grid(2, 2, |u, v| {
            let mut corner = [(face / 3) as f32, u, v];
            corner.rotate_right(face % 3);
            center + (2.0 * Vec3::from(corner) - 1.0) * half
        })
    }))
}

pub fn joined(pieces: impl IntoIterator<Item = Triangles>) -> Triangles {
    let mut all = Triangles::default();
    for (positions, triangles) in pieces {
        let first = all.0.len() as u32;
        all.0.extend(positions);
        all.1
            .extend(triangles.iter().map(|corners| corners.map(|v| v + first)));
    }
    all
}

/// A shape, and a primitive of the same form to measure against.
#[derive(Clone, Debug)]
pub struct Solid {
    pub name: &'static str,
    pub shape: Shape,
    pub form: Shape,
}

impl Solid {
    pub fn primitive(name: &'static str, shape: Shape) -> Self {
        let form = shape.clone();
        Self { name, shape, form }
    }

    pub fn spheres(radius: f32) -> [Self; 2] {
        let sphere = Self::primitive("sphere", Shape::Sphere { radius });
        let (name, shape) = ("ball mesh", mesh(&ball(Vec3::ZERO, radius, 32)));
        [
            Self {
                name,
                shape,
                ..sphere.clone()
            },
            sphere,
        ]
    }

    pub fn cuboids(half_size: Vec3) -> [Self; 3] {
        let cuboid = Self::primitive("cuboid", Shape::Cuboid { half_size });
        let triangles = block(Vec3::ZERO, half_size);
        let hull = Shape::Mesh(ColliderMesh::convex_hull(&triangles.0).unwrap().into());
        [
            Self {
                name: "block mesh",
                shape: mesh(&triangles),
                ..cuboid.clone()
            },
            Self {
                name: "hull",
                shape: hull,
                ..cuboid.clone()
            },
            cuboid,
        ]
    }

    /// One of every kind, each about `size` from its middle to its top.
    pub fn all(size: f32) -> Vec<Self> {
        let half_length = size / 3.0;
        let radius = size - half_length;
        let radii = [0.6 * radius, radius];
        let mut all = vec![
            Self::primitive(
                "capsule",
                Shape::Capsule {
                    radius,
                    half_length,
                },
            ),
            Self::primitive("tapered", Shape::TaperedCapsule { radii, half_length }),
        ];
        all.extend(Self::spheres(size));
        all.extend(Self::cuboids(Vec3::splat(size)));
        all
    }

    /// Negative inside.
    pub fn distance(&self, pose: Pose, point: Vec3) -> f32 {
        let point = pose.rotation.inverse() * (point - pose.translation.as_vec3());
        match self.form {
            Shape::Plane => point.y,
            Shape::Sphere { radius } => point.length() - radius,
            Shape::Capsule {
                radius,
                half_length,
            } => point.distance(Vec3::Y * point.y.clamp(-half_length, half_length)) - radius,
            Shape::TaperedCapsule { radii, half_length } => lowest((0..=64).map(|step| {
                let share = step as f32 / 64.0;
                point.distance(Vec3::Y * half_length * (2.0 * share - 1.0))
                    - radii[0]
                    - (radii[1] - radii[0]) * share
            })),
            Shape::Cuboid { half_size } => {
                let past = point.abs() - half_size;
                past.max(Vec3::ZERO).length() + past.max_element().min(0.0)
            }
            Shape::Mesh(_) => unreachable!("a form is a primitive"),
        }
    }

    /// The distance of the nearest vertex.
    pub fn vertex_gap(&self, pose: Pose, cloth: &Cloth) -> f32 {
        lowest(
            positions(cloth)
                .into_iter()
                .map(|point| self.distance(pose, point)),
        )
    }

    /// The distance of the nearest point of any face, sampled at a sixteenth of its sides.
    pub fn face_gap(&self, pose: Pose, cloth: &Cloth) -> f32 {
        let near =
            |&[a, b, c]: &[Vec3; 3]| self.distance(pose, a) < a.distance(b).max(a.distance(c));
        let samples = faces(cloth).filter(near).flat_map(|[a, b, c]| {
            let steps = (0..=16).flat_map(|u| (0..=16 - u).map(move |v| (u as f32, v as f32)));
            steps.map(move |(u, v)| a + ((b - a) * u + (c - a) * v) / 16.0)
        });
        samples
            .map(|point| self.distance(pose, point))
            .fold(f32::INFINITY, f32::min)
    }
}

pub fn faces(cloth: &Cloth) -> impl Iterator<Item = [Vec3; 3]> {
    let place =
        |particle: u32| cloth.origin().as_vec3() + cloth.points()[particle as usize].truncate();
    cloth
        .mesh()
        .triangles()
        .iter()
        .map(move |corners| corners.map(place))
}

/// How many faces of the cloth the segment passes through.
pub fn faces_crossed(cloth: &Cloth, from: Vec3, to: Vec3) -> usize {
    let side = |o: Vec3, a: Vec3, b: Vec3, c: Vec3| (a - o).cross(b - o).dot(c - o) > 0.0;
    let is_crossed = |&[a, b, c]: &[Vec3; 3]| {
        side(a, b, c, from) != side(a, b, c, to)
            && side(from, to, a, b) == side(from, to, b, c)
            && side(from, to, b, c) == side(from, to, c, a)
    };
    faces(cloth).filter(is_crossed).count()
}

/// Cloth that meets colliders only, so that a test is of them alone.
pub fn alone(cloth: Cloth) -> Cloth {
    with_options(cloth, |options| options.self_collision = false)
}
