//! A cloth's faces in compact groups, and whether a collider is fine enough to need them.

use glam::Vec3;

use crate::{
    ClothMesh, Collider, Shape,
    batch::Batch,
    collider::mesh::{Sharpness, tree::spatial_order},
    simd::LANES,
};

/// The share of the margin that a collider may rise between particles without faces being tested.
const RISE: f32 = 0.7;
/// The most that the margin is raised in place of testing faces, as a share of itself.
const MOST_PADDING: f32 = 1.0;
/// The share of faces, the widest, that may be too wide for all this to hold.
const WIDEST: f32 = 0.02;

/// Sixteen faces that lie together.
#[derive(Debug)]
pub(super) struct Patch {
    /// Spare lanes repeat the last face.
    pub faces: [[u32; 3]; LANES],
    pub batch: Batch<3>,
    /// A bit for each lane that is not spare.
    pub lanes: u32,
    /// For each side, a bit for each face that stands for the edge there.
    pub edges: [u32; 3],
}

#[derive(Debug, Default)]
pub(in crate::collider) struct Patches {
    /// Empty until a collider needs them.
    pub(super) all: Vec<Patch>,
    /// The furthest that a point of a wide face is from its corners.
    half_chord: f32,
}

impl Patches {
    pub fn new(mesh: &ClothMesh) -> Self {
        let radius = |edges: &[u32; 3]| {
            enclosing_radius(edges.map(|edge| mesh.lengths[edge as usize]).into())
        };
        let mut radii = Vec::from_iter(mesh.topology.triangle_edges.iter().map(radius));
        let wider = (WIDEST * radii.len() as f32) as usize;
        Self {
            all: Vec::new(),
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

    /// Makes the patches unless that is done, and returns their number.
    pub fn build(&mut self, mesh: &ClothMesh) -> usize {
        if self.all.is_empty() {
            let order = spatial_order(&mesh.triangles, &mesh.rest);
            self.all
                .extend(order.chunks(LANES).map(|group| Patch::new(mesh, group)));
        }
        self.all.len()
    }
}

impl Patch {
    fn new(mesh: &ClothMesh, group: &[u32]) -> Self {
        let faces =
            std::array::from_fn(|lane| mesh.triangles[group[lane.min(group.len() - 1)] as usize]);
        let is_first = |face: u32, side: usize| {
            let edge = mesh.topology.triangle_edges[face as usize][side];
            mesh.topology.sides(edge as usize)[0] / 3 == face
        };
        Self {
            faces,
            batch: Batch::new(faces),
            lanes: (1 << group.len()) - 1,
            edges: [0, 1, 2].map(|side| {
                group
                    .iter()
                    .rfold(0, |bits, &face| bits << 1 | u32::from(is_first(face, side)))
            }),
        }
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
