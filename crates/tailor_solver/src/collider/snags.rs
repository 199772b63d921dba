//! Lets go of cloth that is caught on a deforming mesh.
//!
//! A limb that passes through the body takes the cloth between them along, and comes out with that
//! threaded on it. Contacts would hold it there for ever. An edge that runs through the surface
//! while it is being pulled long gives this away, and the cloth round it is left to slip off.

use super::{
    mesh::{ParticlePlanes, Scratch, Surface},
    sweep::Sweep,
};
use crate::Cloth;

/// An edge through the surface is caught at this many times its usual length. While cloth is
/// slipping off, less will do, so that the limb does not pick it up again.
const CAUGHT: f32 = 1.5;
const CAUGHT_AGAIN: f32 = 1.1;
/// The share of an edge's usual length that is forgotten in a second.
const DECAY: f32 = 1.0;
/// Cloth is tight where an edge stays at this many times its rest length for this many seconds.
const TIGHT: f32 = 1.15;
const TIGHT_TIME: f32 = 0.3;
/// Particles within this many edges of a snag are let go of, for this many seconds. With more,
/// the body shows through for longer.
const RINGS: u8 = 2;
const LOOSE_TIME: f32 = 0.13;
/// Each edge is checked against open pieces once in this many frames.
const TURNS: usize = 4;
/// A stray particle is let go of for this many seconds, which its edges need to draw it back.
const STRAY_TIME: f32 = 0.01;

#[derive(Clone, Copy, Debug, Default)]
struct Particle {
    /// The seconds until it collides again.
    loose: f32,
    /// About how long it has been stretched, in seconds, before anything was let go of.
    tight: f32,
    /// In this frame: whether one of its edges is stretched, and its nearness to a snag, which is
    /// one less with each edge from there.
    is_stretched: bool,
    nearness: u8,
}

/// The particles of one cloth that one collider has let go of.
#[derive(Debug, Default)]
pub(super) struct Snags {
    /// For each edge, a length that it has lately had while clear of the surface, since cloth can
    /// be stretched without being caught.
    usual: Vec<f32>,
    particles: Vec<Particle>,
    any_loose: bool,
    turn: usize,
}

impl Snags {
    /// Forgets everything.
    pub fn restart(&mut self) {
        self.usual.clear();
        self.particles.clear();
        self.any_loose = false;
    }

    /// Whether a face with these `corners` passes through the collider in this frame.
    pub fn frees(&self, corners: [u32; 3]) -> bool {
        let is_loose = |&corner: &u32| self.particles[corner as usize].loose > 0.0;
        self.any_loose && corners.iter().any(is_loose)
    }

    /// Begins a frame of `duration`. Returns whether any particle is loose, or was until now.
    pub fn update(
        &mut self,
        cloth: &Cloth,
        placed: (&Surface, &Sweep),
        duration: f32,
        planes: &mut ParticlePlanes,
        scratch: &mut Scratch,
    ) -> bool {
        let duration = duration * cloth.time_scale();
        if self.find(cloth, placed, duration, scratch) {
            self.widen(cloth.mesh().edges());
        }
        let was_loose = std::mem::take(&mut self.any_loose);
        if placed.0.has_shells() {
            self.free_strays(cloth, placed, duration, scratch);
        }
        for (index, particle) in self.particles.iter_mut().enumerate() {
            let is_stretched = std::mem::take(&mut particle.is_stretched);
            if !was_loose {
                let change = if is_stretched { duration } else { -duration };
                particle.tight = (particle.tight + change).clamp(0.0, 2.0 * TIGHT_TIME);
            }
            if std::mem::take(&mut particle.nearness) > 0 {
                particle.loose = LOOSE_TIME;
            } else if particle.loose > 0.0 {
                particle.loose -= duration;
            } else {
                continue;
            }
            planes.forget(index, particle.loose > 0.0);
            self.any_loose |= particle.loose > 0.0;
        }
        was_loose || self.any_loose
    }

    /// Marks the ends of edges that are stretched or caught, and returns whether any is caught.
    fn find(
        &mut self,
        cloth: &Cloth,
        (surface, sweep): (&Surface, &Sweep),
        duration: f32,
        scratch: &mut Scratch,
    ) -> bool {
        let (mesh, points, particles) = (cloth.mesh(), cloth.points(), &mut self.particles);
        self.usual.resize(mesh.edges().len(), 0.0);
        particles.resize(points.len(), Particle::default());
        let limit = if self.any_loose { CAUGHT_AGAIN } else { CAUGHT };
        let (kept, mut found) = (1.0 - DECAY * duration, false);
        for ((edge, &rest), usual) in mesh.edges().iter().zip(&mesh.lengths).zip(&mut self.usual) {
            let [a, b] = edge.map(|end| end as usize);
            let length = (points[a] - points[b]).truncate().length();
            if length > TIGHT * rest {
                (particles[a].is_stretched, particles[b].is_stretched) = (true, true);
            }
            *usual = length.max(*usual * kept).min(*usual).max(rest);
            if length <= limit * *usual || points[a].w + points[b].w == 0.0 {
                continue;
            }
            // Tight cloth sinks in when it is let go of, and the gap would run right round the body.
            let is_tight = particles[a].tight.max(particles[b].tight) > TIGHT_TIME;
            if is_tight && particles[a].loose.max(particles[b].loose) > 0.0 {
                continue;
            }
            let local = |end: usize| sweep.inverse * (points[end].truncate() - sweep.center);
            if surface
                .first_crossing(local(a), local(b), scratch)
                .is_some()
            {
                (particles[a].nearness, particles[b].nearness) = (RINGS + 1, RINGS + 1);
                found = true;
            } else {
                *usual = length;
            }
        }
        found
    }

    /// An open piece has no inside to be eased out of, so a particle that is pinched through one would
    /// stay there. It gives itself away by being parted from most of its neighbours.
    fn free_strays(
        &mut self,
        cloth: &Cloth,
        (surface, sweep): (&Surface, &Sweep),
        duration: f32,
        scratch: &mut Scratch,
    ) {
        let (edges, points) = (cloth.mesh().edges(), cloth.points());
        let local = |end: u32| sweep.inverse * (points[end as usize].truncate() - sweep.center);
        let mut is_parted = |&[a, b]: &[u32; 2]| surface.shells_part(local(a), local(b), scratch);
        self.turn = (self.turn + 1) % TURNS;
        for edge in edges.iter().skip(self.turn).step_by(TURNS) {
            if !is_parted(edge) {
                continue;
            }
            for end in edge.iter().filter(|&&end| points[end as usize].w > 0.0) {
                let own = edges.iter().filter(|other| other.contains(end));
                if own
                    .map(|other| if is_parted(other) { 1 } else { -1 })
                    .sum::<i32>()
                    > 0
                {
                    let loose = &mut self.particles[*end as usize].loose;
                    *loose = loose.max(duration + STRAY_TIME);
                }
            }
        }
    }

    /// Hands nearness on from the snags to the rings round them.
    fn widen(&mut self, edges: &[[u32; 2]]) {
        for nearness in (1..=RINGS).rev() {
            for &[a, b] in edges {
                for [from, to] in [[a, b], [b, a]] {
                    if self.particles[from as usize].nearness > nearness {
                        let own = &mut self.particles[to as usize].nearness;
                        *own = nearness.max(*own);
                    }
                }
            }
        }
    }
}
