//! One piece of cloth: its settings and its live state.

mod ballast;
mod cutting;
mod motion;
mod normals;
mod pin_force;
mod raycast;
mod rest_lengths;
mod sleep;
mod stepping;
mod tearing;

use std::sync::Arc;

use ballast::Ballast;
pub use cutting::Blade;
use glam::{DVec3, Vec3, Vec4};
pub use motion::RigidVelocity;
pub use raycast::RayHit;
use rest_lengths::RestLengths;
pub use rest_lengths::{LengthChange, RestLengthRule};
pub(crate) use stepping::Plan;

use crate::{
    Bounds, ClothMesh, ClothOptions, Fabric, Pose, ValueError, VertexError,
    constraints::{
        geodesic::Routes,
        leash::{Leash, Leashes},
        stretch::Stretch,
        tether::Tethers,
    },
    simd::*,
    substeps::Substeps,
};

/// Cloth that moves faster than this, in m/s, has blown up.
const SPEED_LIMIT: f32 = 1000.0;

#[derive(Clone, Copy, Debug)]
struct Pin {
    particle: u32,
    target: DVec3,
    /// In the present step, or else the last.
    velocity: Vec3,
}

/// A piece of cloth. Add it to a [`Solver`](crate::Solver) to make it move.
#[derive(Clone, Debug)]
pub struct Cloth {
    mesh: Arc<ClothMesh>,
    /// The mesh before any cut.
    intact: Arc<ClothMesh>,
    pose: Pose,
    fabric: Fabric,
    options: ClothOptions,
    origin: DVec3,
    bounds: Bounds,
    top_speed: f32,
    position: Vec<Block>,
    velocity: Vec<Block>,
    tension: Vec<Block>,
    /// Empty until they are asked for.
    normals: Vec<Block>,
    normals_are_current: bool,
    revision: u64,
    /// Sorted by particle.
    pins: Vec<Pin>,
    tethers: Tethers,
    tethers_are_stale: bool,
    routes: Routes,
    lengths: RestLengths,
    stretch: Stretch,
    ballast: Ballast,
    leashes: Leashes,
    /// The motion that the cloth is spared, now and as it was in the last frame.
    spared: [RigidVelocity; 2],
    /// The gravity among the forces that its island held in the last step, if they had air and
    /// still apply.
    pub(crate) held_gravity: Option<Vec3>,
    time_scale: f32,
    sleep: sleep::Sleep,
    substeps: Substeps,
    pin_force: Vec3,
    blew_up: bool,
    /// Counts the times that particles were placed rather than moved, which voids what has been
    /// learnt about their stitches and contacts.
    pub(crate) restarts: u32,
}

impl Cloth {
    /// Still cloth in its rest shape, placed at `pose`, in the default fabric.
    pub fn new(mesh: Arc<ClothMesh>, pose: Pose) -> Self {
        let blocks = vec![Block::default(); mesh.block_count()];
        let mut cloth = Self {
            pose: Pose::IDENTITY,
            fabric: Fabric::default(),
            options: ClothOptions::default(),
            origin: DVec3::ZERO,
            bounds: mesh.bounds,
            top_speed: 0.0,
            position: blocks.clone(),
            velocity: blocks.clone(),
            tension: blocks,
            normals: Vec::new(),
            normals_are_current: false,
            revision: 0,
            pins: Vec::new(),
            tethers: Tethers::default(),
            tethers_are_stale: false,
            routes: Routes::default(),
            lengths: RestLengths::default(),
            stretch: Stretch::default(),
            ballast: Ballast::default(),
            substeps: Substeps::default(),
            pin_force: Vec3::ZERO,
            blew_up: false,
            restarts: 0,
            leashes: Leashes::default(),
            spared: Default::default(),
            held_gravity: None,
            time_scale: 1.0,
            sleep: Default::default(),
            intact: mesh.clone(),
            mesh,
        };
        cloth.set_pose(pose);
        cloth.reset();
        cloth
    }

    /// The rest data.
    pub fn mesh(&self) -> &Arc<ClothMesh> {
        &self.mesh
    }

    /// Sets where a reset puts the cloth, without moving it. A pose that is not finite is ignored.
    pub fn set_pose(&mut self, pose: Pose) {
        if pose.is_finite() {
            self.pose = pose;
        }
    }

    /// Puts the cloth back in its rest shape at its pose: whole, still, and with its pins where they
    /// land.
    pub fn reset(&mut self) {
        if !Arc::ptr_eq(&self.mesh, &self.intact) {
            self.set_mesh(self.intact.clone());
            self.forget_tethers();
        }
        self.restart();
    }

    /// A reset that keeps cuts, and so can happen in the middle of a frame.
    fn restart(&mut self) {
        self.wake();
        self.spared = Default::default();
        self.leashes.forget_targets();
        let center = self.mesh.bounds.center();
        self.origin = self.pose.transform(center);
        for buffer in self.buffers() {
            buffer.fill(Block::default());
        }
        for (position, &rest) in each_mut(&mut self.position).iter_mut().zip(&self.mesh.rest) {
            *position = (self.pose.rotation * (rest - center)).extend(0.0);
        }
        for index in 0..self.pins.len() {
            self.pins[index].target = self.world_position(self.pins[index].particle);
        }
        self.ballast = Ballast::default();
        self.weigh();
        self.lengths.restart(&self.mesh);
        self.stretch
            .set_lengths(&self.mesh, |edge| self.lengths.current(edge));
        self.substeps = Substeps::new(self);
        self.restarts = self.restarts.wrapping_add(1);
        self.measure();
    }

    /// Whether the cloth has blown up since this was last asked. It then went back to its rest shape.
    pub fn take_blow_up(&mut self) -> bool {
        std::mem::take(&mut self.blew_up)
    }

    /// What the cloth is made of.
    pub fn fabric(&self) -> &Fabric {
        &self.fabric
    }

    /// Changes the fabric, keeping the motion.
    pub fn set_fabric(&mut self, fabric: Fabric) -> Result<(), ValueError> {
        fabric.check()?;
        if std::mem::replace(&mut self.fabric, fabric) != fabric {
            self.weigh();
            self.wake();
            self.substeps = self.substeps.ease_into(Substeps::new(self));
        }
        Ok(())
    }

    /// How the cloth is simulated.
    pub fn options(&self) -> &ClothOptions {
        &self.options
    }

    /// Changes how the cloth is simulated, keeping the motion.
    pub fn set_options(&mut self, options: ClothOptions) -> Result<(), ValueError> {
        options.check()?;
        let old = std::mem::replace(&mut self.options, options);
        if old != options {
            self.substeps = self.substeps.ease_into(Substeps::new(self));
        }
        // Levels of detail change these two, and must not disturb cloth at rest.
        if old
            != (ClothOptions {
                quality: old.quality,
                self_collision: old.self_collision,
                ..options
            })
        {
            self.wake();
        }
        Ok(())
    }

    /// Pins exactly these vertices. New pins hold where they are until they are moved.
    pub fn set_pins(&mut self, vertices: &[u32]) -> Result<(), VertexError> {
        let particles = self.mesh.particles(vertices)?;
        if !self.pins.iter().map(|pin| &pin.particle).eq(&particles) {
            let target = |particle| {
                self.find_pin(particle)
                    .map_or(self.world_position(particle), |pin| self.pins[pin].target)
            };
            self.pins = particles
                .into_iter()
                .map(|particle| Pin {
                    particle,
                    target: target(particle),
                    velocity: Vec3::ZERO,
                })
                .collect();
            self.forget_tethers();
            self.weigh();
            self.wake();
        }
        Ok(())
    }

    /// Has a pinned vertex travel to `target` over the next step. Others are left alone.
    pub fn move_pin(&mut self, vertex: u32, target: DVec3) -> Result<(), VertexError> {
        if let Some(pin) = self.find_pin(self.mesh.particle(vertex)?)
            && std::mem::replace(&mut self.pins[pin].target, target) != target
        {
            self.wake();
        }
        Ok(())
    }

    /// Whether a vertex is pinned.
    pub fn is_pinned(&self, vertex: u32) -> bool {
        self.mesh
            .particle(vertex)
            .is_ok_and(|particle| self.find_pin(particle).is_some())
    }

    /// Replaces the leashes. They take hold once [`move_leashes`](Self::move_leashes) has placed them.
    pub fn set_leashes(&mut self, leashes: &[Leash]) -> Result<(), VertexError> {
        self.leashes = Leashes::new(&self.mesh, leashes)?;
        self.wake();
        Ok(())
    }

    /// Has each leash's target travel to `origin + positions[vertex]` over the next step. Backstops
    /// lie behind `normals[vertex]`. A leash with no finite entry in `positions` holds nothing.
    pub fn move_leashes(&mut self, origin: DVec3, positions: &[Vec3], normals: &[Vec3]) {
        if self
            .leashes
            .move_to((origin - self.origin).as_vec3(), positions, normals)
        {
            self.wake();
        }
    }

    /// Replaces the rules that change the mesh's rest lengths. They apply in order, and take a second
    /// to come into full effect.
    pub fn set_rest_lengths(&mut self, rules: Vec<RestLengthRule>) {
        if self.lengths.rules != rules {
            self.lengths.rules = rules;
            self.lengths.retarget(&self.mesh);
            self.wake();
            self.forget_tethers();
        }
    }

    /// The rest length that the edge between two vertices has or is easing to, if there is one.
    pub fn rest_length(&self, a: u32, b: u32) -> Option<f32> {
        self.mesh
            .edge_between(a, b)
            .map(|edge| self.lengths.target[edge])
    }

    /// A vertex's position in the world.
    pub fn position(&self, vertex: u32) -> Result<DVec3, VertexError> {
        Ok(self.world_position(self.mesh.particle(vertex)?))
    }

    /// Places a vertex, keeping its velocity. A position that is not finite is a blow-up.
    pub fn set_position(&mut self, vertex: u32, position: DVec3) -> Result<(), VertexError> {
        let local = (position - self.origin).as_vec3();
        let stored = &mut each_mut(&mut self.position)[self.mesh.particle(vertex)? as usize];
        *stored = local.extend(stored.w);
        self.bounds = self.bounds.union(Bounds::of([local]));
        self.note_motion();
        self.wake();
        self.blow_up_unless(local.length() < 1e6);
        Ok(())
    }

    /// A vertex's velocity, in m/s.
    pub fn velocity(&self, vertex: u32) -> Result<Vec3, VertexError> {
        Ok(each(&self.velocity)[self.mesh.particle(vertex)? as usize].truncate())
    }

    /// Sets a vertex's velocity. One that is not finite, or over 1,000 m/s, is a blow-up.
    pub fn set_velocity(&mut self, vertex: u32, velocity: Vec3) -> Result<(), VertexError> {
        let stored = &mut each_mut(&mut self.velocity)[self.mesh.particle(vertex)? as usize];
        *stored = velocity.extend(stored.w);
        self.top_speed = self.top_speed.max(velocity.length());
        self.wake();
        self.blow_up_unless(velocity.length() < SPEED_LIMIT);
        Ok(())
    }

    /// The place in the world that [`points`](Self::points) and [`bounds`](Self::bounds) are
    /// measured from. It follows the cloth, to keep precision.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// Each particle's position from [`origin`](Self::origin), with its inverse mass as `w`.
    pub fn points(&self) -> &[Vec4] {
        &each(&self.position)[..self.mesh.particle_count()]
    }

    /// A number that changes whenever the particles move, so that still cloth need not be drawn again.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// A box round the particles, from [`origin`](Self::origin).
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The whole cloth's mass, in kg.
    pub fn mass(&self) -> f32 {
        self.fabric.density * self.mesh.weighted_area
    }

    /// The substeps in each 1/60 s that the cloth needs at present.
    pub fn substeps(&self) -> u32 {
        self.substeps.count()
    }

    /// Positions and velocities.
    pub(crate) fn blocks(&self) -> [&[Block]; 2] {
        [&self.position, &self.velocity]
    }

    pub(crate) fn top_speed(&self) -> f32 {
        self.top_speed
    }

    pub(crate) fn has_pins(&self) -> bool {
        !self.pins.is_empty()
    }

    /// The distance that the cloth keeps from what it touches.
    pub(crate) fn margin(&self) -> f32 {
        self.options.margin.max(self.fabric.thickness)
    }

    /// Gives these edges a rest length of zero, and frees all others.
    pub(crate) fn set_sewn_edges(&mut self, edges: Vec<u32>) {
        if self.lengths.sewn != edges {
            self.lengths.sewn = edges;
            self.lengths.retarget(&self.mesh);
            self.wake();
        }
    }

    pub(crate) fn world_position(&self, particle: u32) -> DVec3 {
        self.origin + self.points()[particle as usize].truncate().as_dvec3()
    }

    fn forget_tethers(&mut self) {
        (self.tethers_are_stale, self.routes) = (true, Routes::default());
    }

    fn note_motion(&mut self) {
        self.normals_are_current = false;
        self.revision += 1;
    }

    fn find_pin(&self, particle: u32) -> Option<usize> {
        self.pins
            .binary_search_by_key(&particle, |pin| pin.particle)
            .ok()
    }

    fn weigh(&mut self) {
        self.held_gravity = None;
        for buffer in [&mut self.position, &mut self.velocity] {
            let particles = each_mut(buffer);
            for (particle, area) in particles.iter_mut().zip(&self.mesh.areas) {
                particle.w = (self.fabric.density * area).recip();
            }
            self.pins
                .iter()
                .for_each(|pin| particles[pin.particle as usize].w = 0.0);
        }
        self.pins
            .iter()
            .for_each(|pin| each_mut(&mut self.tension)[pin.particle as usize] = Vec4::ZERO);
    }

    fn blow_up_unless(&mut self, sound: bool) {
        if !sound {
            self.blew_up = true;
            self.restart();
        }
    }
}
