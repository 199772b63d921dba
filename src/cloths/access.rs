//! Reading and changing one cloth.

use bevy::{math::DVec3, prelude::*};
use tailor_solver::{Blade, Cloth, VertexError};

use super::Live;
use crate::ClothFault;

/// A running cloth. With a [`ClothProxy`](crate::ClothProxy), a vertex stands for the nearest particle.
#[derive(Clone, Copy)]
pub struct ClothRef<'a> {
    pub(crate) cloth: &'a Cloth,
    pub(crate) live: &'a Live,
}

impl ClothRef<'_> {
    /// Where a vertex is.
    pub fn position(&self, vertex: u32) -> Result<Vec3, VertexError> {
        Ok(self.state(vertex)?.0.as_vec3())
    }

    /// A vertex's velocity, in m/s.
    pub fn velocity(&self, vertex: u32) -> Result<Vec3, VertexError> {
        Ok(self.state(vertex)?.1)
    }

    /// Whether a pin, a weight or a grab holds a vertex.
    pub fn is_pinned(&self, vertex: u32) -> bool {
        self.live
            .rest
            .simulated_vertex(vertex)
            .is_ok_and(|vertex| self.cloth.is_pinned(vertex))
    }

    /// The vertices that are held.
    pub fn pinned_vertices(&self) -> impl Iterator<Item = u32> {
        self.live
            .holds
            .pinned()
            .map(|vertex| self.live.rest.drawn_vertex(vertex))
    }

    /// The rest length of the edge between two vertices, in metres, if there is one.
    pub fn rest_length(&self, a: u32, b: u32) -> Option<f32> {
        self.cloth.rest_length(
            self.live.rest.simulated_vertex(a).ok()?,
            self.live.rest.simulated_vertex(b).ok()?,
        )
    }

    /// The number of simulated points.
    pub fn particle_count(&self) -> usize {
        self.cloth.mesh().particle_count()
    }

    /// In kg.
    pub fn mass(&self) -> f32 {
        self.cloth.mass()
    }

    /// The force of the cloth on all its pins together, in N.
    pub fn pin_force(&self) -> Vec3 {
        self.cloth.pin_force()
    }

    /// The substeps in each 1/60 s that it needs at present.
    pub fn substeps(&self) -> u32 {
        self.cloth.substeps()
    }

    /// Whether it has come to rest, and costs no time.
    pub fn is_asleep(&self) -> bool {
        self.cloth.is_asleep()
    }

    pub(super) fn state(&self, vertex: u32) -> Result<(DVec3, Vec3), VertexError> {
        let vertex = self.live.rest.simulated_vertex(vertex)?;
        Ok((self.cloth.position(vertex)?, self.cloth.velocity(vertex)?))
    }
}

/// A running cloth that can be changed.
pub struct ClothMut<'a> {
    pub(super) cloth: &'a mut Cloth,
    pub(super) live: &'a mut Live,
}

impl ClothMut<'_> {
    /// The cloth, to be read.
    pub fn as_ref(&self) -> ClothRef<'_> {
        ClothRef {
            cloth: self.cloth,
            live: self.live,
        }
    }

    /// Places a vertex, keeping its velocity.
    pub fn set_position(&mut self, vertex: u32, position: Vec3) -> Result<(), VertexError> {
        self.cloth.set_position(
            self.live.rest.simulated_vertex(vertex)?,
            position.as_dvec3(),
        )
    }

    /// Sets a vertex's velocity, in m/s.
    pub fn set_velocity(&mut self, vertex: u32, velocity: Vec3) -> Result<(), VertexError> {
        self.cloth
            .set_velocity(self.live.rest.simulated_vertex(vertex)?, velocity)
    }

    /// Adds `velocity` to the cloth at `center`, fading to nothing at `radius` metres from it.
    pub fn push(&mut self, center: Vec3, radius: f32, velocity: Vec3) {
        self.cloth.push(center.as_dvec3(), radius, velocity);
    }

    /// Has the cloth go back to its start shape, whole and still, in this frame.
    pub fn reset(&mut self) {
        self.live.wants_reset = true;
    }

    /// Cuts along the edges between these pairs of vertices, passing over pairs that are not edges.
    /// One edge alone opens only at a border.
    pub fn cut_edges(&mut self, edges: &[[u32; 2]]) -> Result<(), ClothFault> {
        self.cuttable()?.cut_edges(edges);
        Ok(())
    }

    /// Cuts along the edges nearest to a round blade, which is at right angles to `normal`.
    pub fn cut(&mut self, center: Vec3, normal: Vec3, radius: f32) -> Result<(), ClothFault> {
        self.cuttable()?.cut_with(Blade {
            center: center.as_dvec3(),
            normal,
            radius,
        });
        Ok(())
    }

    fn cuttable(&mut self) -> Result<&mut Cloth, ClothFault> {
        if self.live.rest.has_proxy() {
            Err(ClothFault::CutProxy)
        } else {
            Ok(self.cloth)
        }
    }
}
