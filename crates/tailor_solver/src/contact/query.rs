//! What users can ask about cloth against cloth.

use glam::{DVec3, Vec3};
use parry3d::bounding_volume::Aabb;

use super::crossing::pierce;
use crate::{
    ClothId,
    bvh::{bvh_point, tree_of},
    island::Island,
};

/// A place where cloth presses on cloth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClothContact {
    /// The two cloths, which may be the same.
    pub cloths: [ClothId; 2],
    /// Midway between the two surfaces, in the world.
    pub point: DVec3,
    /// The unit direction in which the first cloth is pushed.
    pub normal: Vec3,
}

/// An edge that passes through a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClothCrossing {
    /// The cloth that the edge is in.
    pub edge_cloth: ClothId,
    /// The edge's vertices.
    pub edge: [u32; 2],
    /// The cloth that the triangle is in, which may be the same.
    pub triangle_cloth: ClothId,
    /// The triangle's vertices.
    pub triangle: [u32; 3],
    /// Where they cross, in the world.
    pub point: DVec3,
}

#[derive(Clone, Copy)]
struct Corner {
    cloth: ClothId,
    vertex: u32,
    /// Shared by the ends of a stitch.
    knot: usize,
    point: DVec3,
}

pub(crate) fn crossings(islands: &[Island]) -> Vec<ClothCrossing> {
    let (mut corners, mut edges, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
    for island in islands {
        let (mut knots, first_knot) = (island.seams.all_knots(&island.members), corners.len());
        for member in &island.members {
            let (cloth, mesh) = (&member.cloth, member.cloth.mesh());
            let first = first_knot + member.first_particle() as usize;
            let index = |particle: u32| first + particle as usize;
            edges.extend(mesh.edges().iter().map(|edge| edge.map(index)));
            triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(index)));
            for particle in member.first_particle()..member.end_particle() {
                // Spare particles are in no edge or triangle.
                let own = ((particle - member.first_particle()) as usize).min(mesh.rest.len() - 1);
                corners.push(Corner {
                    cloth: member.id,
                    vertex: mesh.vertices()[own],
                    knot: first_knot + knots.find(particle) as usize,
                    point: cloth.origin() + cloth.points()[own].truncate().as_dvec3(),
                });
            }
        }
    }
    // Rounding keeps order, so boxes that overlap still do as `f32`.
    let point = |index: usize| bvh_point((corners[index].point - corners[0].point).as_vec3());
    let tree = tree_of(triangles.iter().map(|triangle| triangle.map(point)));
    let mut found = Vec::new();
    for edge in &edges {
        let ends = edge.map(|end| corners[end]);
        let local = |corner: Corner| (corner.point - ends[0].point).as_vec3a();
        for leaf in tree.intersect_aabb(&Aabb::from_points(edge.map(point))) {
            let triangle = triangles[leaf as usize].map(|corner| corners[corner]);
            if triangle
                .iter()
                .all(|a| ends.iter().all(|b| a.knot != b.knot))
                && let Some(at) = pierce(ends.map(local), triangle.map(local))
            {
                found.push(ClothCrossing {
                    edge_cloth: ends[0].cloth,
                    edge: ends.map(|end| end.vertex),
                    triangle_cloth: triangle[0].cloth,
                    triangle: triangle.map(|corner| corner.vertex),
                    point: ends[0].point.lerp(ends[1].point, at.along.into()),
                });
            }
        }
    }
    found
}
