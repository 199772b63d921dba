//! Whether a collider is fine enough to come between the corners of a cloth's faces.

use glam::Vec3;

use crate::{ClothMesh, Collider, Shape, collider::mesh::Sharpness};

/// The share of the margin that a collider may rise between particles without faces being tested.
const RISE: f32 = 0.7;
/// The most that the margin is raised in place of testing faces, as a share of itself.
const MOST_PADDING: f32 = 1.0;
/// The share of faces, the widest, that may be too wide for all this to hold.
const WIDEST: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::collider) struct FaceSize {
    /// The furthest that a point of a wide face is from its corners.
    half_chord: f32,
}

impl FaceSize {
    pub fn of(mesh: &ClothMesh) -> Self {
        let radius = |edges: &[u32; 3]| {
            enclosing_radius(edges.map(|edge| mesh.lengths[edge as usize]).into())
        };
        let mut radii = Vec::from_iter(mesh.topology.triangle_edges.iter().map(radius));
        let wider = (WIDEST * radii.len() as f32) as usize;
        Self {
            half_chord: *radii.select_nth_unstable_by(wider, |a, b| b.total_cmp(a)).1,
        }
    }

    /// Creases that are no sharper than this stay clear of faces whose corners keep `margin`.
    pub(super) fn bluntest(&self, margin: f32) -> Sharpness {
        Sharpness::to_rise(RISE * margin, self.half_chord)
    }

    /// What to add to `margin` for the particles alone to keep faces off `collider`, if they can.
    pub fn padding(&self, collider: &Collider, margin: f32) -> Option<f32> {
        let radius = match collider.shape {
            Shape::Plane => return Some(0.0),
            Shape::Cuboid { .. } => return None,
            Shape::Mesh(ref mesh) => {
                return (!mesh.creases.any(self.bluntest(margin))).then_some(0.0);
            }
            Shape::Sphere { radius } | Shape::Capsule { radius, .. } => radius,
            Shape::TaperedCapsule { radii, .. } => radii[0].min(radii[1]),
        };
        let padding = (radius + (1.0 - RISE) * margin).hypot(self.half_chord) - radius - margin;
        (padding <= MOST_PADDING * margin && radius > 2.0 * self.half_chord || padding <= 0.0)
            .then_some(padding.max(0.0))
    }
}

/// Of the smallest circle round a triangle with these `sides`.
fn enclosing_radius(sides: Vec3) -> f32 {
    if 2.0 * sides.max_element().powi(2) >= sides.length_squared() {
        sides.max_element() / 2.0
    } else {
        let half = sides.element_sum() / 2.0;
        sides.element_product() / (4.0 * (half * (half - sides).element_product()).sqrt())
    }
}
