//! Reduces a thick or lined cloth to one sheet.

use glam::Vec3;

use super::{area_normal, blend, corners, nearest::TriangleTree};
use crate::{ClothMesh, disjoint_sets::DisjointSets};

/// The least cosine between directions that count as parallel.
const PARALLEL: f32 = 0.8;
/// The share of a piece's area that must be doubled. Below it, layers are folds that touch.
const MOSTLY: f32 = 0.6;

/// The triangles that are left without linings, and without the backs and rims of shells.
pub(super) fn single_layer(mesh: &ClothMesh, gap: f32) -> Vec<[u32; 3]> {
    let faces = Faces::new(mesh, gap);
    let all = 0..mesh.triangles.len();
    let pieces = faces.regions(|_, _| true);

    let lined = pieces.areas_where(&faces, |face| {
        let larger = |other| pieces.outranks(other, face);
        faces.twin(face, larger).is_some()
    });
    let twins = Vec::from_iter(all.clone().map(|face| {
        let same_piece = |other| pieces.of[other] == pieces.of[face];
        faces.twin(face, same_piece)
    }));
    let doubled = pieces.areas_where(&faces, |face| twins[face].is_some());
    let is_mostly =
        |areas: &[f32], face: usize| areas[pieces.of[face]] > MOSTLY * pieces.area(face);

    let layers = faces.regions(|a, b| {
        twins[a].is_some() && twins[b].is_some() && faces.normals[a].dot(faces.normals[b]) > 0.0
    });
    let is_rim = |face: usize| {
        let beside = faces
            .tree
            .nearest(faces.centers[face], gap, |other, _| twins[other].is_some());
        beside.is_some_and(|hit| faces.normals[hit.triangle].dot(faces.normals[face]) < 0.95)
    };
    let in_front = Vec::from_iter(all.clone().map(|face| {
        !is_mostly(&doubled, face)
            || match twins[face] {
                Some(twin) => !layers.outranks(twin, face),
                None => !is_rim(face),
            }
    }));

    // A shell leaves one large front and some crumbs. Flat pleats would fall apart, so they stay.
    let fronts = faces.regions(|a, b| in_front[a] && in_front[b]);
    let front_areas = pieces.areas_where(&faces, |face| in_front[face]);
    let is_main =
        |face: usize| in_front[face] && fronts.area(face) > MOSTLY * front_areas[pieces.of[face]];
    let main_areas = pieces.areas_where(&faces, is_main);
    all.filter(|&face| !is_mostly(&lined, face))
        .filter(|&face| is_main(face) || main_areas[pieces.of[face]] == 0.0)
        .map(|face| mesh.triangles[face])
        .collect()
}

struct Faces<'a> {
    mesh: &'a ClothMesh,
    tree: TriangleTree<'a>,
    gap: f32,
    centers: Vec<Vec3>,
    normals: Vec<Vec3>,
    areas: Vec<f32>,
}

impl<'a> Faces<'a> {
    fn new(mesh: &'a ClothMesh, gap: f32) -> Self {
        let shapes = || mesh.triangles.iter().map(|&t| corners(&mesh.rest, t));
        Self {
            mesh,
            tree: TriangleTree::new(&mesh.rest, &mesh.triangles),
            gap,
            centers: shapes().map(|t| blend(t, [1.0 / 3.0; 3])).collect(),
            normals: shapes().map(|t| area_normal(t).normalize()).collect(),
            areas: shapes().map(|t| 0.5 * area_normal(t).length()).collect(),
        }
    }

    /// The nearest parallel face straight over or under `face`, of those that `accept` takes.
    fn twin(&self, face: usize, accept: impl Fn(usize) -> bool) -> Option<usize> {
        let (center, normal) = (self.centers[face], self.normals[face]);
        self.tree.along(center, normal, self.gap, |other| {
            other != face && self.normals[other].dot(normal).abs() > PARALLEL && accept(other)
        })
    }

    /// The regions of faces that meet at edges, where `joined` holds.
    fn regions(&self, joined: impl Fn(usize, usize) -> bool) -> Regions {
        let (topology, count) = (&self.mesh.topology, self.areas.len());
        let mut sets = DisjointSets::default();
        sets.reset(count);
        for edge in 0..topology.edges.len() {
            for pair in topology.sides(edge).windows(2) {
                let (a, b) = (pair[0] / 3, pair[1] / 3);
                if joined(a as usize, b as usize) {
                    sets.join(a, b);
                }
            }
        }
        let mut regions = Regions {
            of: (0..count as u32).map(|f| sets.find(f) as usize).collect(),
            areas: Vec::new(),
        };
        regions.areas = regions.areas_where(self, |_| true);
        regions
    }
}

struct Regions {
    /// For each face, the lowest face of its region.
    of: Vec<usize>,
    areas: Vec<f32>,
}

impl Regions {
    fn area(&self, face: usize) -> f32 {
        self.areas[self.of[face]]
    }

    /// Whether the region of face `a` is kept before that of face `b`.
    fn outranks(&self, a: usize, b: usize) -> bool {
        (self.area(a), self.of[b]) > (self.area(b), self.of[a])
    }

    /// For each region, the area of the faces that count.
    fn areas_where(&self, faces: &Faces, counts: impl Fn(usize) -> bool) -> Vec<f32> {
        let mut areas = vec![0.0; self.of.len()];
        for face in (0..self.of.len()).filter(|&face| counts(face)) {
            areas[self.of[face]] += faces.areas[face];
        }
        areas
    }
}
