//! Finds what is under a pointer, and what it can see.

use glam::{Vec2, Vec3, Vec3A};
use parry3d::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace},
    query::{Ray, RayCast},
    shape::{Capsule, Triangle},
};

use tailor_solver::bvh_point;

use super::Workbench;
use crate::{PropShape, rays};

/// Triangles to a leaf. The tree follows the cloth in every frame, so it has few.
const CLUSTER: usize = 16;
/// Cloth this little behind something, in metres, counts as seen.
const SKIN: f32 = 0.002;

/// A place on the cloth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The piece's index.
    pub piece: usize,
    /// The nearest vertex.
    pub vertex: u32,
    /// In the world.
    pub point: Vec3,
    /// In the panel's coordinates, if the piece is one.
    pub flat: Vec2,
}

/// The drawn triangles, in clusters.
#[derive(Debug)]
pub(super) struct Picker {
    triangles: Vec<[u32; 3]>,
    tree: Bvh,
}

impl Picker {
    fn new(bench: &Workbench) -> Self {
        let (mesh, positions) = (bench.mesh(), bench.positions());
        let parts = mesh.parts.iter().zip(&bench.garment().pieces);
        let drawn = parts.filter(|(_, piece)| !piece.hidden);
        let triangles = drawn.flat_map(|(part, _)| &mesh.triangles[part.triangles.clone()]);
        let bounds = Aabb::from_points(positions.iter().copied().chain([Vec3::ZERO]));
        let scale = 1023.0 / bounds.extents().max_element().max(1e-6);
        let keys = Vec::from_iter(
            positions
                .iter()
                .map(|&at| z_order((at - bounds.mins) * scale)),
        );
        let mut sorted =
            Vec::from_iter(triangles.map(|corners| (keys[corners[0] as usize], *corners)));
        sorted.sort_unstable_by_key(|it| it.0);
        let triangles = Vec::from_iter(sorted.into_iter().map(|it| it.1));
        let tree = Bvh::from_leaves(
            BvhBuildStrategy::Binned,
            &Vec::from_iter(leaves(&triangles, positions)),
        );
        Self { triangles, tree }
    }

    pub fn follow(&mut self, positions: &[Vec3]) {
        for (bounds, leaf) in leaves(&self.triangles, positions).zip(0..) {
            self.tree.insert_or_update_partially(bounds, leaf, 0.0);
        }
        self.tree.refit(&mut BvhWorkspace::default());
    }

    fn cast(&self, positions: &[Vec3], ray: &Ray, reach: f32) -> Option<(f32, [u32; 3])> {
        let clusters = tailor_solver::leaves_along(&self.tree, ray, reach)
            .filter_map(|cluster| self.triangles.chunks(CLUSTER).nth(cluster as usize));
        let hits = clusters.flatten().filter_map(|&corners| {
            let triangle = Triangle::from(corners.map(|it| positions[it as usize]));
            Some((triangle.cast_local_ray(ray, reach, false)?, corners))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

fn leaves(triangles: &[[u32; 3]], positions: &[Vec3]) -> impl Iterator<Item = Aabb> {
    triangles.chunks(CLUSTER).map(|cluster| {
        let corners = cluster
            .as_flattened()
            .iter()
            .map(|&it| Vec3A::from(positions[it as usize]));
        let (low, high) = corners.fold((Vec3A::MAX, Vec3A::MIN), |it, at| {
            (it.0.min(at), it.1.max(at))
        });
        Aabb::new(bvh_point(low.into()), bvh_point(high.into()))
    })
}

/// Interleaves the bits of coordinates below 1024, so that near places sort together.
fn z_order(place: Vec3) -> u32 {
    let steps = [
        (16, 0x0300_00ff),
        (8, 0x0300_f00f),
        (4, 0x030c_30c3),
        (2, 0x0924_9249),
    ];
    let bits = (steps.iter()).fold(place.as_uvec3(), |bits, &(shift, mask): &(u32, u32)| {
        (bits | bits << shift) & mask
    });
    bits.x | bits.y << 1 | bits.z << 2
}

impl Workbench {
    /// The first cloth along a ray, from either side, unless a prop is before it. Hidden pieces and
    /// props are passed through.
    pub fn raycast(&self, origin: Vec3, direction: Vec3) -> Option<Hit> {
        let ray = Ray::new(origin, direction.try_normalize()?);
        let (distance, corners) = self.picker().cast(self.positions(), &ray, f32::MAX)?;
        if self.meets_prop(&ray, distance - SKIN) {
            return None;
        }
        let point = ray.point_at(distance);
        let [a, b, c] = corners.map(|corner| self.positions()[corner as usize] - point);
        let areas = Vec3::from([b.cross(c), c.cross(a), a.cross(b)].map(Vec3::length)) + 1e-20;
        let flat = (0..3).map(|corner| self.mesh.flat[corners[corner] as usize] * areas[corner]);
        let vertex = corners[Vec3::from([a, b, c].map(Vec3::length)).min_position()];
        Some(Hit {
            piece: self.mesh.part_of(vertex),
            vertex,
            point,
            flat: flat.sum::<Vec2>() / areas.element_sum(),
        })
    }

    /// The place on a panel with these coordinates, if they are inside it or within `reach` of it.
    pub fn hit_on_panel(&self, piece: usize, flat: Vec2, reach: f32) -> Option<Hit> {
        let panel = self.garment.pieces.get(piece)?.panel()?;
        let vertices = self.mesh.parts[piece].vertices.clone();
        let gaps = vertices.map(|vertex| (self.mesh.flat[vertex].distance(flat), vertex));
        let (gap, vertex) = gaps.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (gap < reach || panel.contains(flat)).then(|| Hit {
            piece,
            vertex: vertex as u32,
            point: self.positions()[vertex],
            flat,
        })
    }

    /// Whether a vertex is drawn, with no cloth or prop between it and the `eye`.
    pub fn is_visible(&self, eye: Vec3, vertex: u32) -> bool {
        let Some(&position) = self.positions().get(vertex as usize) else {
            return false;
        };
        let (direction, distance) = (position - eye).normalize_and_length();
        let (ray, reach) = (Ray::new(eye, direction), distance - SKIN);
        !self.garment.pieces[self.mesh.part_of(vertex)].hidden
            && self.picker().cast(self.positions(), &ray, reach).is_none()
            && !self.meets_prop(&ray, reach)
    }

    fn picker(&self) -> &Picker {
        self.picker.get_or_init(|| Picker::new(self))
    }

    fn meets_prop(&self, ray: &Ray, reach: f32) -> bool {
        let mut drawn = self.garment.studio.props.iter().filter(|prop| !prop.hidden);
        drawn.any(|prop| match prop.shape {
            PropShape::Floor => false,
            PropShape::Body(_) => {
                (self.model.iter()).any(|model| rays::meets(model.body.surface(), ray, reach))
            }
            PropShape::Capsule {
                center,
                radius,
                length,
            } => {
                let half = Vec3::Y * length / 2.0;
                Capsule::new(center - half, center + half, radius).intersects_local_ray(ray, reach)
            }
        })
    }
}
