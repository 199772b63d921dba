//! The closest point on a mesh.

use glam::Vec3;
use parry3d::{
    partitioning::Bvh,
    query::{PointQuery, PointQueryWithLocation, Ray, RayCast},
    shape::Triangle,
};

use super::{area_normal, blend, corners};
use crate::bvh::{leaves_along, tree_of};

/// For each query, the corners of the nearest triangle and the barycentric weights of its closest
/// point. Use it to carry pins and painted values from one mesh to another.
///
/// Triangles without a finite area, or with an index out of range, are passed over. If that leaves
/// none, the result is empty. A query that is not finite gets the first corner of the mesh.
pub fn nearest_on_mesh(
    positions: &[Vec3],
    triangles: &[[u32; 3]],
    queries: &[Vec3],
) -> Vec<([u32; 3], [f32; 3])> {
    let usable = Vec::from_iter(triangles.iter().copied().filter(|&triangle| {
        let exists = |&v: &u32| positions.get(v as usize).is_some_and(|p| p.is_finite());
        triangle.iter().all(exists)
            && area_normal(corners(positions, triangle))
                .length()
                .is_normal()
    }));
    let Some(&first) = usable.first() else {
        return Vec::new();
    };
    let tree = TriangleTree::new(positions, &usable);
    let nearest = |&query: &Vec3| match tree.nearest(query, f32::MAX, |_, _| true) {
        Some(hit) => (usable[hit.triangle], hit.weights),
        None => (first, [1.0, 0.0, 0.0]),
    };
    queries.iter().map(nearest).collect()
}

/// A point on a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub triangle: usize,
    pub weights: [f32; 3],
    pub point: Vec3,
}

/// Triangles, indexed by place.
pub(crate) struct TriangleTree<'a> {
    positions: &'a [Vec3],
    triangles: &'a [[u32; 3]],
    bvh: Bvh,
}

impl<'a> TriangleTree<'a> {
    pub fn new(positions: &'a [Vec3], triangles: &'a [[u32; 3]]) -> Self {
        Self {
            positions,
            triangles,
            bvh: tree_of(triangles.iter().map(|&t| corners(positions, t))),
        }
    }

    /// As long as twice the triangle's area.
    pub fn normal(&self, triangle: usize) -> Vec3 {
        area_normal(corners(self.positions, self.triangles[triangle]))
    }

    /// The closest point within `reach` of the triangles that `accept` takes. It is given each
    /// one's index and closest point.
    pub fn nearest(
        &self,
        query: Vec3,
        reach: f32,
        accept: impl Fn(usize, Vec3) -> bool,
    ) -> Option<Hit> {
        let (triangle, _) = self.bvh.find_best(
            reach,
            |node, _| node.aabb().distance_to_local_point(query, true),
            |triangle, best| {
                let hit = self.project(query, triangle as usize)?;
                let distance = hit.point.distance(query);
                (distance < best && accept(hit.triangle, hit.point)).then_some(distance)
            },
        )?;
        self.project(query, triangle as usize)
    }

    /// The nearest triangle that `accept` takes and that a line through `origin` meets within
    /// `reach`, either way.
    pub fn along(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        accept: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let ray = Ray::new(origin - direction * reach, direction);
        let distance = |triangle: usize| {
            let [a, b, c] = corners(self.positions, self.triangles[triangle]);
            let travel = Triangle::new(a, b, c).cast_local_ray(&ray, 2.0 * reach, false)?;
            Some((triangle, (travel - reach).abs()))
        };
        leaves_along(&self.bvh, &ray, 2.0 * reach)
            .map(|triangle| triangle as usize)
            .filter(|&triangle| accept(triangle))
            .filter_map(distance)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(triangle, _)| triangle)
    }

    fn project(&self, query: Vec3, triangle: usize) -> Option<Hit> {
        let [a, b, c] = corners(self.positions, self.triangles[triangle]);
        let (_, location) =
            Triangle::new(a, b, c).project_local_point_and_get_location(query, false);
        let weights = location.barycentric_coordinates()?;
        Some(Hit {
            triangle,
            weights,
            point: blend([a, b, c], weights),
        })
    }
}
