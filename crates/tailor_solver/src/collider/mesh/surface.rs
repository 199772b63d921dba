//! Where a mesh's triangles are during a frame. Times are fractions of that frame.

use glam::{Vec3, Vec3A, Vec4};

use super::{ColliderMesh, Crease, tree::Tree};
use crate::{
    Bounds, ColliderError, MeshError,
    batch::Batch,
    boxes::{Boxes, Columns, StoredBoxes},
    simd::*,
};

/// A mesh's vertices at one moment, and the boxes round them.
#[derive(Clone, Debug)]
pub(super) struct Geometry {
    pub points: Vec<Vec4>,
    /// The corners of each leaf's triangles. Several searches come to a leaf in each frame.
    leaves: Vec<[Columns; 3]>,
    nodes: Vec<StoredBoxes>,
    pub bounds: Bounds,
}

impl Geometry {
    pub fn new(positions: &[Vec3], leaves: &[Batch<3>], tree: Tree) -> Self {
        let mut geometry = Self {
            points: vec![Vec4::ZERO; positions.len()],
            leaves: vec![Default::default(); leaves.len()],
            nodes: vec![StoredBoxes::EMPTY; tree.node_count()],
            bounds: Bounds::EMPTY,
        };
        geometry.refit(positions, leaves, tree);
        geometry
    }

    fn refit(&mut self, positions: &[Vec3], leaves: &[Batch<3>], tree: Tree) {
        for (point, position) in self.points.iter_mut().zip(positions) {
            *point = position.extend(0.0);
        }
        self.bounds = kernel!(simd => {
            for (leaf, batch) in leaves.iter().enumerate() {
                let (node, lane) = tree.leaf_slot(leaf);
                let corners @ [a, b, c] = self.corners(simd, batch);
                self.leaves[leaf] = [Columns::of(a), Columns::of(b), Columns::of(c)];
                self.nodes[node].set(lane, Boxes::of_triangles(corners).union());
            }
            for child in (1..self.nodes.len()).rev() {
                let (node, lane) = Tree::node_slot(child);
                let bounds = self.nodes[child].load(simd).union();
                self.nodes[node].set(lane, bounds);
            }
            self.nodes[0].load(simd).union()
        });
    }

    #[inline(always)]
    fn leaf<S: Simd>(&self, simd: S, leaf: usize) -> [Vectors<S>; 3] {
        let [a, b, c] = &self.leaves[leaf];
        [a.load(simd), b.load(simd), c.load(simd)]
    }

    #[inline(always)]
    fn corners<S: Simd>(&self, simd: S, batch: &Batch<3>) -> [Vectors<S>; 3] {
        [
            batch.gather(simd, &self.points, 0).xyz,
            batch.gather(simd, &self.points, 1).xyz,
            batch.gather(simd, &self.points, 2).xyz,
        ]
    }
}

/// One collider's own vertices, as the next frame begins and as it ends.
#[derive(Clone, Debug)]
pub(in crate::collider) struct Deformation {
    start: Geometry,
    /// Out of date unless the deformation is under way.
    end: Geometry,
    pub is_under_way: bool,
    /// The furthest that a vertex goes in the next frame.
    pub travel: f32,
    /// Counts the deformations.
    pub count: u32,
}

impl Deformation {
    pub fn new(mesh: &ColliderMesh) -> Self {
        Self {
            start: mesh.rest.clone(),
            end: mesh.rest.clone(),
            is_under_way: false,
            travel: 0.0,
            count: 0,
        }
    }

    pub fn aim(&mut self, mesh: &ColliderMesh, positions: &[Vec3]) -> Result<(), ColliderError> {
        let (given, expected) = (positions.len(), mesh.vertex_count());
        if given != expected {
            return Err(ColliderError::VertexCount { given, expected });
        }
        let mut furthest = 0.0;
        for (vertex, (position, start)) in positions.iter().zip(&self.start.points).enumerate() {
            let position = position.extend(0.0);
            if !position.abs().cmple(Vec4::splat(1e6)).all() {
                return Err(MeshError::NotFinite(vertex).into());
            }
            let squared = position.distance_squared(*start);
            if squared > furthest {
                furthest = squared;
            }
        }
        (self.travel, self.is_under_way) = (f32::sqrt(furthest), furthest > 0.0);
        if self.is_under_way {
            self.end.refit(positions, &mesh.leaves, mesh.tree);
            self.count = self.count.wrapping_add(1);
        }
        Ok(())
    }

    pub fn arrive(&mut self) {
        if std::mem::take(&mut self.is_under_way) {
            std::mem::swap(&mut self.start, &mut self.end);
            self.travel = 0.0;
        }
    }
}

/// A mesh through one frame, in its collider's frame.
#[derive(Clone, Copy)]
pub(in crate::collider) struct Surface<'a> {
    pub mesh: &'a ColliderMesh,
    start: &'a Geometry,
    end: &'a Geometry,
    pub deforms: bool,
}

impl<'a> Surface<'a> {
    pub fn new(mesh: &'a ColliderMesh, deformation: Option<&'a Deformation>) -> Self {
        let start = deformation.map_or(&mesh.rest, |deformation| &deformation.start);
        let under_way = deformation.filter(|deformation| deformation.is_under_way);
        Self {
            mesh,
            start,
            end: under_way.map_or(start, |deformation| &deformation.end),
            deforms: under_way.is_some(),
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.start.bounds.union(self.end.bounds)
    }

    pub fn final_triangles(self) -> impl Iterator<Item = [Vec3; 3]> {
        let place = move |vertex: u32| self.end.points[vertex as usize].truncate();
        self.mesh
            .triangles
            .iter()
            .map(move |corners| corners.map(place))
    }

    #[inline(always)]
    pub fn tree(&self) -> Tree {
        self.mesh.tree
    }

    /// A vertex's position at `time`, and how far it goes in the whole frame.
    #[inline(always)]
    pub fn vertex(&self, vertex: u32, time: f32) -> [Vec3; 2] {
        self.course(vertex, time).map(Vec3::from)
    }

    #[inline(always)]
    fn course(&self, vertex: u32, time: f32) -> [Vec3A; 2] {
        let start = Vec3A::from_vec4(self.start.points[vertex as usize]);
        let velocity = Vec3A::from_vec4(self.end.points[vertex as usize]) - start;
        [start + velocity * time, velocity]
    }

    /// From the start of a crease at `time` to its two wings and to its end.
    #[inline(always)]
    fn spokes(&self, Crease { ends, wings, .. }: &Crease, time: f32) -> [Vec3A; 3] {
        let place = |vertex: u32| self.course(vertex, time)[0];
        let start = place(ends[0]);
        [
            place(wings[0]) - start,
            place(wings[1]) - start,
            place(ends[1]) - start,
        ]
    }

    /// The unit directions in which the surface goes on from a crease at `time`: into its two
    /// triangles, and for a tip along its edge.
    #[inline(always)]
    pub fn wings(&self, crease: &Crease, time: f32) -> [Vec3; 3] {
        let [near, far, end] = self.spokes(crease, time);
        let unit = |vector: Vec3A| Vec3::from(vector.normalize_or_zero());
        if crease.is_tip {
            return [unit(near), unit(far), unit(end)];
        }
        let along = end.normalize_or_zero();
        let across = |wing: Vec3A| unit(wing.reject_from_normalized(along));
        [across(near), across(far), Vec3::ZERO]
    }

    /// Whether `offset` from a crease points between its two triangles.
    pub fn is_behind(&self, crease: &Crease, offset: Vec3, time: f32) -> bool {
        let [near, far, along] = self.spokes(crease, time);
        let normal = |wing| along.cross(wing).normalize_or_zero();
        crease.wings[0] != crease.wings[1]
            && along.cross(offset.into()).dot(normal(near) + normal(far)) > 0.0
    }

    /// How far the point of a triangle with these `weights` goes in the whole frame.
    #[inline(always)]
    pub(super) fn velocity(&self, triangle: usize, weights: Vec3) -> Vec3 {
        let [a, b, c] = self.mesh.triangles[triangle].map(|vertex| self.vertex(vertex, 0.0)[1]);
        a * weights.x + b * weights.y + c * weights.z
    }

    /// The corners of a leaf's triangles at `time`, and how far they go in the whole frame.
    #[inline(always)]
    pub(super) fn leaf<S: Simd>(&self, simd: S, leaf: usize, time: f32) -> [[Vectors<S>; 3]; 2] {
        between(
            [self.start.leaf(simd, leaf), self.end.leaf(simd, leaf)],
            time,
        )
    }

    /// The same for any sixteen triangles.
    #[inline(always)]
    pub(super) fn triangles<S: Simd>(
        &self,
        simd: S,
        batch: &Batch<3>,
        time: f32,
    ) -> [[Vectors<S>; 3]; 2] {
        let starts = self.start.corners(simd, batch);
        let ends = if self.deforms {
            self.end.corners(simd, batch)
        } else {
            starts
        };
        between([starts, ends], time)
    }

    /// Boxes that hold a node's children at `time`.
    #[inline(always)]
    pub(super) fn boxes<S: Simd>(&self, simd: S, node: usize, time: f32) -> Boxes<S> {
        let start = self.start.nodes[node].load(simd);
        if !self.deforms {
            return start;
        }
        let (end, time) = (self.end.nodes[node].load(simd), Floats::splat(simd, time));
        Boxes {
            min: start.min.add_scaled(end.min - start.min, time),
            max: start.max.add_scaled(end.max - start.max, time),
        }
    }

    /// Boxes that hold a node's children as the frame ends.
    #[inline(always)]
    pub(super) fn final_boxes<S: Simd>(&self, simd: S, node: usize) -> Boxes<S> {
        self.end.nodes[node].load(simd)
    }

    /// Boxes that hold a node's children from `time` on, as seen by something that goes at
    /// `velocity` from then. On a surface that does not deform, that must be zero.
    #[inline(always)]
    pub fn swept_boxes<S: Simd>(
        &self,
        simd: S,
        node: usize,
        time: f32,
        velocity: Vec3,
    ) -> Boxes<S> {
        let now = self.boxes(simd, node, time);
        if !self.deforms {
            return now;
        }
        let (end, gone) = (
            self.final_boxes(simd, node),
            Vectors::splat(simd, velocity * (1.0 - time)),
        );
        Boxes {
            min: now.min.min(end.min - gone),
            max: now.max.max(end.max - gone),
        }
    }
}

/// Corners at `time` on their way from the start of the frame to its end, and how far that is.
#[inline(always)]
fn between<S: Simd>([starts, ends]: [[Vectors<S>; 3]; 2], time: f32) -> [[Vectors<S>; 3]; 2] {
    let (mut corners, mut velocities) = (starts, ends);
    for k in 0..3 {
        velocities[k] = ends[k] - starts[k];
        corners[k] = starts[k].add_scaled(velocities[k], Floats::splat(starts[k].x.simd, time));
    }
    [corners, velocities]
}
