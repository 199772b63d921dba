//! Lets go of cloth that is caught on a deforming mesh.
//!
//! A limb that passes through the body takes the cloth between them along, and comes out with that
//! threaded on it. Contacts would hold it there for ever. An edge that runs right through the
//! mesh while it is being pulled long gives this away, and the cloth round it is left to slip off.
//!
//! An edge that only dips into the mesh is caught if that is a passing limb. Tight cloth sinks in
//! where it is let go of, so each gap is ringed with edges that dip into the body, and freeing
//! those would run it right round.

use glam::Vec3;

use super::{
    mesh::{ParticlePlanes, Passage, Scratch, Surface},
    sweep::Sweep,
};
use crate::Cloth;

/// An edge through the surface is caught at this many times its usual length. While cloth is
/// slipping off, less will do, so that the limb does not pick it up again.
const CAUGHT: f32 = 1.5;
const CAUGHT_AGAIN: f32 = 1.1;
/// A part of the mesh that passes the cloth's pins at over this many m/s is a limb.
const LIMB_SPEED: f32 = 0.5;
/// The share of an edge's usual length that is forgotten in a second.
const DECAY: f32 = 1.0;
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
    /// In this frame, its nearness to a snag, which is one less with each edge from there.
    nearness: u8,
}

/// The particles of one cloth that one collider has let go of.
#[derive(Debug, Default)]
pub(super) struct Snags {
    /// For each edge, the square of a length that it has lately had while clear of the surface,
    /// since cloth can be stretched without being caught.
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

    /// Begins a frame of `duration`, with the pins moving at `drift` against the collider. Returns
    /// whether any particle is loose, or was until now.
    pub fn update(
        &mut self,
        cloth: &Cloth,
        placed: (&Surface, &Sweep),
        (duration, drift): (f32, Vec3),
        planes: &mut ParticlePlanes,
        scratch: &mut Scratch,
    ) -> bool {
        let pins_travel = placed.1.inverse * drift * duration;
        let is_limb = |travel: Vec3| travel.distance(pins_travel) > LIMB_SPEED * duration;
        let duration = duration * cloth.time_scale();
        let is_caught = self.find(cloth, placed, duration, is_limb, planes, scratch);
        if is_caught {
            self.widen(cloth.mesh().edges());
        }
        let was_loose = std::mem::take(&mut self.any_loose);
        let has_strays =
            placed.0.has_shells() && self.free_strays(cloth, placed, duration, scratch);
        if !(is_caught || was_loose || has_strays) {
            return false;
        }
        for (index, particle) in self.particles.iter_mut().enumerate() {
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

    /// Marks the ends of edges that are caught, and returns whether there are any.
    fn find(
        &mut self,
        cloth: &Cloth,
        (surface, sweep): (&Surface, &Sweep),
        duration: f32,
        is_limb: impl Fn(Vec3) -> bool,
        planes: &mut ParticlePlanes,
        scratch: &mut Scratch,
    ) -> bool {
        let (mesh, points, particles) = (cloth.mesh(), cloth.points(), &mut self.particles);
        self.usual.resize(mesh.edges().len(), 0.0);
        particles.resize(points.len(), Particle::default());
        let limit = if self.any_loose { CAUGHT_AGAIN } else { CAUGHT };
        // Each new snag beside a gap widens it, and tight cloth would be let go of half way round.
        let nearness = RINGS + u8::from(!self.any_loose);
        let (kept, mut found) = ((-2.0 * DECAY * duration).exp(), false);
        for ((edge, &rest), usual) in mesh.edges().iter().zip(&*mesh.lengths).zip(&mut self.usual) {
            let [a, b] = edge.map(|end| end as usize);
            let squared = (points[a] - points[b]).truncate().length_squared();
            *usual = squared.max(*usual * kept).min(*usual).max(rest * rest);
            if squared <= limit * limit * *usual || points[a].w + points[b].w == 0.0 {
                continue;
            }
            let local = |end: usize| sweep.inverse * (points[end].truncate() - sweep.center);
            match surface.passage(local(a), local(b), scratch) {
                Passage::Clear => *usual = squared,
                // A limb can press a particle into the body unnoticed.
                Passage::Dips(travel) if !is_limb(travel) => {
                    planes.doubt(a);
                    planes.doubt(b);
                }
                Passage::Dips(_) | Passage::Pierces => {
                    (particles[a].nearness, particles[b].nearness) = (nearness, nearness);
                    found = true;
                }
            }
        }
        found
    }

    /// An open piece has no inside to be eased out of, so a particle that is pinched through one would
    /// stay there. It gives itself away by being parted from most of its neighbours. Returns whether
    /// there are any.
    fn free_strays(
        &mut self,
        cloth: &Cloth,
        (surface, sweep): (&Surface, &Sweep),
        duration: f32,
        scratch: &mut Scratch,
    ) -> bool {
        let (edges, points) = (cloth.mesh().edges(), cloth.points());
        let local = |end: u32| sweep.inverse * (points[end as usize].truncate() - sweep.center);
        let mut is_parted = |&[a, b]: &[u32; 2]| surface.shells_part(local(a), local(b), scratch);
        self.turn = (self.turn + 1) % TURNS;
        let mut found = false;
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
                    found = true;
                }
            }
        }
        found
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
