//! The tips and ridges of a collider.

use glam::Vec3;

use crate::Shape;

/// A point or a segment of the collider, with everything within `radius` of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Feature {
    pub ends: [Vec3; 2],
    /// How far the ends go in the whole frame.
    pub velocities: [Vec3; 2],
    pub radius: f32,
    pub is_tip: bool,
    /// Unit directions in which the surface goes on from it, or zeros. Cloth that lies that way
    /// touches something else first.
    pub wings: [Vec3; 3],
}

/// A primitive is a box, which may be flat in any direction, grown by a radius. Its features are
/// that box's corners and edges.
pub(super) fn features(shape: &Shape) -> impl Iterator<Item = Feature> {
    let (half, radius) = match *shape {
        Shape::Sphere { radius } => (Vec3::ZERO, radius),
        Shape::Capsule {
            radius,
            half_length,
        } => (Vec3::Y * half_length, radius),
        Shape::TaperedCapsule { radii, half_length } => {
            (Vec3::Y * half_length, radii[0].max(radii[1]))
        }
        Shape::Cuboid { half_size } => (half_size, 0.0),
        Shape::Plane | Shape::Mesh(_) => (Vec3::ZERO, 0.0),
    };
    let axes = half.cmpgt(Vec3::ZERO).bitmask();
    let corner = move |bits: u32| {
        half * Vec3::from([1, 2, 4].map(|axis| if bits & axis == 0 { -1.0 } else { 1.0 }))
    };
    (0..8)
        .filter(move |bits| bits & !axes == 0)
        .flat_map(move |bits| {
            let ways = [0, 1, 2, 4]
                .into_iter()
                .filter(move |axis| axis & (bits | !axes) == 0);
            ways.map(move |axis| Feature {
                ends: [corner(bits), corner(bits | axis)],
                velocities: [Vec3::ZERO; 2],
                radius,
                is_tip: axis == 0,
                wings: [Vec3::ZERO; 3],
            })
        })
}
