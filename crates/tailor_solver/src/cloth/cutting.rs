//! Cutting while the cloth runs.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::Cloth;
use crate::{ClothMesh, simd::*};

/// A flat, round blade.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blade {
    /// In the world.
    pub center: DVec3,
    /// At right angles to the blade.
    pub normal: Vec3,
    /// In metres.
    pub radius: f32,
}

impl Cloth {
    /// Cuts along the edges between these pairs of vertices, passing over pairs that are not edges.
    ///
    /// The cloth keeps its motion and gets a [`mesh`](Self::mesh) of its own, with vertices appended.
    /// One edge alone opens only at a border.
    pub fn cut_edges(&mut self, edges: &[[u32; 2]]) {
        self.cut(&Vec::from_iter(
            edges
                .iter()
                .filter_map(|&[a, b]| self.mesh.edge_between(a, b)),
        ));
    }

    /// Cuts along the edges nearest to where a blade passes through the cloth.
    pub fn cut_with(&mut self, blade: Blade) {
        let center = (blade.center - self.origin).as_vec3();
        let within = |edge: &usize| {
            let [a, b] = self.ends(*edge);
            a.midpoint(b).distance(center) <= blade.radius
        };
        self.cut(&Vec::from_iter(
            (0..self.mesh.edges().len())
                .filter(within)
                .filter(|&edge| self.parts(edge, center, blade.normal)),
        ));
    }

    pub(super) fn ends(&self, edge: usize) -> [Vec3; 2] {
        self.mesh.edges()[edge].map(|end| self.points()[end as usize].truncate())
    }

    /// Whether an edge has triangles on both sides of a plane.
    pub(super) fn parts(&self, edge: usize, point: Vec3, normal: Vec3) -> bool {
        let is_ahead = |&side: &u32| {
            let corners = self.mesh.triangles[side as usize / 3];
            corners
                .iter()
                .map(|&corner| (self.points()[corner as usize].truncate() - point).dot(normal))
                .sum::<f32>()
                > 0.0
        };
        let sides = self.mesh.topology.sides(edge);
        sides.iter().any(is_ahead) && !sides.iter().all(is_ahead)
    }

    pub(super) fn cut(&mut self, edges: &[usize]) {
        if edges.is_empty() {
            return;
        }
        let before = self.mesh.clone();
        let (mesh, cut) = before.cut(edges);
        let pins = Vec::from_iter(self.pins.iter().map(|pin| pin.particle));
        self.set_mesh(Arc::new(mesh));
        match cut.filter(|_| self.pins.iter().map(|pin| pin.particle).eq(pins)) {
            Some(cut) => self.routes.follow(&cut),
            None => self.forget_tethers(),
        }
    }

    /// The routes of tethers are worth their memory only where another cut is likely.
    pub(super) fn forget_unused_routes(&mut self) {
        if self.options.tear_strain.is_none() && Arc::ptr_eq(&self.mesh, &self.intact) {
            self.routes = Default::default();
        }
    }

    /// Moves to a mesh that has been cut from the present one, or back to the intact one.
    pub(super) fn set_mesh(&mut self, mesh: Arc<ClothMesh>) {
        let old = std::mem::replace(&mut self.mesh, mesh.clone());
        let original_count = mesh.vertex_count() - mesh.copied_vertices().len();
        let parent = |&vertex: &u32| {
            let is_new = vertex as usize >= old.vertex_count();
            old.particle(if is_new {
                mesh.copied_vertices()[vertex as usize - original_count]
            } else {
                vertex
            })
            .unwrap_or(0)
        };
        let parents = Vec::from_iter(mesh.vertices().iter().map(parent));
        for buffer in self.buffers() {
            *buffer = inherited(buffer, &parents);
        }
        // A pin stays with its vertex, and the copies of that vertex go free.
        self.pins.retain_mut(|pin| {
            mesh.particle(old.vertices()[pin.particle as usize])
                .map(|particle| pin.particle = particle)
                .is_ok()
        });
        self.pins.sort_unstable_by_key(|pin| pin.particle);
        self.pins.dedup_by_key(|pin| pin.particle);
        self.tethers_are_stale = true;
        self.leashes.remap(&parents);
        self.lengths.remap(&old, &mesh, &parents);
        self.stretch
            .set_lengths(&mesh, |edge| self.lengths.current(edge));
        self.ballast = Default::default();
        self.weigh();
        self.measure();
        self.wake();
    }
}
