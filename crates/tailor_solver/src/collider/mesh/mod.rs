//! Colliders made of triangles.

mod candidates;
mod creases;
mod fences;
mod pieces;
mod planes;
mod rays;
mod surface;
mod survey;
pub(super) mod tree;

use glam::Vec3;

use creases::Creases;
pub(super) use creases::{Crease, Sharpness};
use pieces::Pieces;
pub(super) use planes::ParticlePlanes;
pub(super) use rays::Passage;
use surface::Geometry;
pub(super) use surface::{Deformation, Surface};
use tree::Tree;

use crate::{
    Bounds, ColliderError, MeshError,
    batch::Batch,
    boxes::spatial_order,
    mesh::{check, first_copies},
    simd::LANES,
};

/// Triangles that cloth cannot pass through. Colliders can share one.
///
/// A piece that is closed is solid, however it is wound: cloth inside it is eased out. Any other
/// piece is a shell with two sides, and cloth stays on the side where it is. Pieces may overlap.
///
/// Where a deforming mesh passes through itself and catches cloth, as a hand does that swings
/// through a hip, that cloth stops colliding with it for a moment and slips off.
#[derive(Debug)]
pub struct ColliderMesh {
    /// Of the caller's vertices, in the order of the tree's leaves. Solids are wound outward.
    triangles: Vec<[u32; 3]>,
    /// The last leaf's spare lanes repeat the last triangle.
    leaves: Vec<Batch<3>>,
    /// For each leaf, a bit for each triangle of a solid.
    solid: Vec<u16>,
    tree: Tree,
    rest: Geometry,
    pub(super) creases: Creases,
}

/// A mesh is equal only to itself.
impl PartialEq for ColliderMesh {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl ColliderMesh {
    /// Builds a collider from positions in metres. Vertices in one place, as along a UV seam, join
    /// their triangles into one piece.
    pub fn new(positions: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, ColliderError> {
        let bounds = check(positions, triangles)?;
        let copies = first_copies(positions, bounds);
        let kept = Vec::from_iter(triangles.iter().copied().filter(|corners| {
            let [a, b, c] = corners.map(|vertex| copies[vertex as usize]);
            a != b && b != c && c != a
        }));
        let has_area = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|vertex| positions[vertex as usize]);
            (b - a).cross(c - a).length() > 1e-6 * a.distance(b) * a.distance(c)
        };
        if !kept.iter().any(has_area) {
            return Err(MeshError::NoArea.into());
        }
        let center = |corners: &[u32; 3]| corners.iter().map(|&v| positions[v as usize]).sum();
        let order = spatial_order(kept.iter().map(center));
        let mut triangles = Vec::from_iter(order.into_iter().map(|index| kept[index as usize]));
        let pieces = Pieces::orient(&mut triangles, positions, &copies);

        let leaves =
            Vec::from_iter(triangles.chunks(LANES).map(|leaf| {
                Batch::new(std::array::from_fn(|lane| leaf[lane.min(leaf.len() - 1)]))
            }));
        let bits = |leaf: &[bool]| {
            leaf.iter()
                .rfold(0, |bits, &bit| bits << 1 | u16::from(bit))
        };
        let tree = Tree::new(leaves.len());
        Ok(Self {
            solid: pieces.solid.chunks(LANES).map(bits).collect(),
            rest: Geometry::new(positions, &leaves, tree),
            creases: Creases::new(&triangles, positions, &copies, &pieces, tree),
            triangles,
            leaves,
            tree,
        })
    }

    /// The smallest convex solid that holds `points`.
    pub fn convex_hull(points: &[Vec3]) -> Result<Self, ColliderError> {
        if points.len() < 3 {
            return Err(ColliderError::NoHull);
        }
        check(points, &[[0, 1, 2]])?;
        let (corners, triangles) =
            parry3d::transformation::try_convex_hull(points).map_err(|_| ColliderError::NoHull)?;
        Self::new(&corners, &triangles).map_err(|_| ColliderError::NoHull)
    }

    /// The number of vertices that the mesh was built from.
    pub fn vertex_count(&self) -> usize {
        self.rest.points.len()
    }

    /// A box round the undeformed triangles.
    pub fn bounds(&self) -> Bounds {
        self.rest.bounds
    }

    #[inline(always)]
    fn is_solid(&self, triangle: usize) -> bool {
        self.solid[triangle / LANES] >> (triangle % LANES) & 1 == 1
    }
}

/// Buffers for queries.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    candidates: Vec<candidates::Candidate>,
    hits: Vec<rays::Hit>,
}
