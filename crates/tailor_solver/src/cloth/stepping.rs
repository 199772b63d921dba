//! A cloth's part in its island's step.

use std::ops::Range;

use glam::DVec3;

use super::{Cloth, SPEED_LIMIT};
use crate::{
    Bounds, Environment,
    air::{Air, Exposure, inflate},
    constraints::{
        bending::Hold,
        damping::damp,
        link::Links,
        stretch::Softness,
        tether::{Slack, Tethers},
    },
    island::Step,
    particles::{Particles, Slice},
    simd::*,
};

/// What stays the same for one cloth through a step.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// The cloth's place among the island's particles.
    pub blocks: Range<usize>,
    softness: Softness,
    slack: Slack,
}

impl Cloth {
    /// Does the set-up that the first step would otherwise do, for large cloths that are made on
    /// another thread. Call it after setting the pins.
    pub fn prepare(&mut self) {
        self.update_tethers();
        self.links();
        if self.options.self_collision {
            self.mesh.patches();
        }
    }

    /// Cloth that tears has none: they would spread the strain that should gather at a tear's tip.
    fn links(&self) -> Option<&[Links]> {
        self.options
            .tear_strain
            .is_none()
            .then(|| self.mesh.links())
    }

    fn update_tethers(&mut self) {
        if std::mem::take(&mut self.tethers_are_stale) {
            // Shortened edges may be unable to contract, so they must not shorten the tethers.
            let lengths = self
                .mesh
                .lengths
                .iter()
                .zip(&*self.lengths.target)
                .map(|(own, &set)| own.max(set));
            let pins = Vec::from_iter(self.pins.iter().map(|pin| pin.particle));
            self.tethers = Tethers::new(
                &self.mesh,
                &Vec::from_iter(lengths),
                &pins,
                &mut self.routes,
            );
            self.forget_unused_routes();
        }
    }

    /// Measures positions from `origin` from now on.
    pub(crate) fn set_origin(&mut self, origin: DVec3) {
        let shift = (self.origin - origin).as_vec3();
        if std::mem::replace(&mut self.origin, origin) != origin {
            each_mut(&mut self.position)
                .iter_mut()
                .for_each(|point| *point += shift.extend(0.0));
            self.bounds = self.bounds.moved(shift);
            self.leashes.shift(shift);
        }
    }

    /// Readies the cloth for a frame of `duration`. If that would throw it apart, it restarts now,
    /// before it can harm its island.
    pub(crate) fn begin_frame(&mut self, air: &Air, duration: f32) {
        self.tear();
        self.follow_spared_motion();
        let pulls = self
            .pins
            .iter()
            .map(|pin| pin.target.distance(self.world_position(pin.particle)) as f32);
        let mut speeds =
            pulls
                .map(|pull| pull / duration)
                .chain([air.environment.gravity.length() * duration]);
        let sound =
            speeds.all(|speed| speed < SPEED_LIMIT) && air.environment.wind.length() < SPEED_LIMIT;
        self.blow_up_unless(sound);
    }

    /// A box from the origin that holds the cloth and its margin for the next `duration`.
    pub(crate) fn reach(&self, environment: &Environment, duration: f32) -> Bounds {
        let pulled = self.pins.iter().map(|pin| {
            pin.target
                .distance_squared(self.world_position(pin.particle))
        });
        let pulled = pulled.fold(0.0, f64::max).sqrt() as f32;
        // Cloth can whip well past its present speed, and a stitch can start to pull.
        let speed = 2.0 * self.top_speed
            + environment.gravity.length() * duration
            + environment.wind.length()
            + 1.0;
        self.bounds.grown(self.margin() + pulled + speed * duration)
    }

    pub(crate) fn longest_hold(&self) -> f32 {
        let (density, spacing) = (self.fabric.density, self.mesh.spacing());
        // Pressure turns with the surface, at a rate of about √(p / wd).
        let for_pressure = 0.3 * (density * spacing / self.options.pressure.abs()).sqrt();
        let rigidity = self.fabric.warp_bending.max(self.fabric.weft_bending);
        self.mesh
            .hinges
            .longest_hold(rigidity, density)
            .min(for_pressure)
    }

    /// Hands the cloth's particles to its island, at `blocks`.
    pub(crate) fn begin_step(
        &mut self,
        step: &Step,
        air: &Air,
        particles: &mut Particles,
        blocks: Range<usize>,
    ) -> Plan {
        self.update_tethers();
        if self.lengths.advance(step.duration) {
            self.stretch
                .set_lengths(&self.mesh, |edge| self.lengths.current(edge));
        }
        for pin in &mut self.pins {
            let position = each(&self.position)[pin.particle as usize].truncate();
            pin.velocity = ((pin.target - self.origin).as_vec3() - position) / step.frame_left;
            each_mut(&mut self.velocity)[pin.particle as usize] = pin.velocity.extend(0.0);
        }
        let exposure = Exposure {
            mesh: &self.mesh,
            density: self.fabric.density,
            options: &self.options,
            origin: self.origin,
            bounds: self.bounds,
            spared: self.spared[0],
            positions: &self.position,
            velocities: &self.velocity,
        };
        air.accelerate(
            &exposure,
            step,
            &mut particles.previous[blocks.clone()],
            &mut particles.acceleration[blocks.clone()],
        );
        self.ballast.apply(
            &mut self.position,
            &mut particles.acceleration[blocks.clone()],
        );

        let at_end = |pin: u32| {
            each(&self.position)[pin as usize] + each(&self.velocity)[pin as usize] * step.duration
        };
        let gravity = air.environment.gravity.length();
        let plan = Plan {
            blocks: blocks.clone(),
            softness: Softness::new(
                &self.fabric,
                self.mesh.spacing(),
                step.planned_substep(),
                step.substep(),
            ),
            slack: self
                .tethers
                .slack(&self.mesh, &self.fabric, gravity, |[a, b]| {
                    at_end(a).distance(at_end(b))
                }),
        };
        particles.take(self.buffers(), blocks.clone());
        let now = air.is_there().then_some(air.environment.gravity);
        if std::mem::replace(&mut self.held_gravity, now).is_some_and(|held| Some(held) == now) {
            particles.slice(blocks).smooth_external(step.duration);
        }
        plan
    }

    pub(super) fn buffers(&mut self) -> [&mut Vec<Block>; 3] {
        [&mut self.position, &mut self.velocity, &mut self.tension]
    }

    /// `particles` are those of the part, and stand where the forces are to be taken.
    pub(crate) fn bend(&self, part: usize, hold: Hold, particles: &mut Slice) {
        let (ahead, accelerations) = (each(particles.position), each_mut(particles.acceleration));
        let rigidities = [self.fabric.warp_bending, self.fabric.weft_bending];
        self.mesh.hinges.accelerate(
            part,
            self.options.bending,
            rigidities,
            hold,
            ahead,
            accelerations,
        );
        if part == self.mesh.parts.whole() && self.options.pressure != 0.0 {
            inflate(&self.mesh, self.options.pressure, ahead, accelerations);
        }
    }

    pub(crate) fn solve_stretch(&self, plan: &Plan, part: usize, positions: &mut [Block]) {
        if let Some(links) = self.links() {
            links[part].solve(&plan.softness, self.stretch.growth, positions);
        }
        self.stretch
            .solve(&self.mesh, part, &plan.softness, positions);
    }

    /// What is left once each part has solved its stretch.
    pub(crate) fn join_parts(&mut self, plan: &Plan, particles: &mut Particles) {
        let positions = &mut particles.position[plan.blocks.clone()];
        self.solve_stretch(plan, self.mesh.parts.whole(), positions);
        self.tethers.follow_pins(each(positions));
    }

    /// Tethers and then leashes, in a substep that is this `span` of the frame.
    pub(crate) fn hold(
        &self,
        plan: &Plan,
        part: usize,
        (h, span): (f32, [f32; 2]),
        particles: &mut Slice,
    ) {
        let first = self.mesh.parts.blocks(part).start;
        self.tethers.solve(plan.slack, first, particles.position);
        self.leashes
            .solve(h, span, first, particles.previous, particles.position);
    }

    /// Takes the particles back from the island. `contacts` is not zero for those that touch cloth,
    /// and `carried` has a bit for each that a collider has carried.
    pub(crate) fn end_step(
        &mut self,
        step: &Step,
        plan: &Plan,
        particles: &mut Particles,
        contacts: &[u64],
        carried: &[u16],
    ) {
        particles.give_back(self.buffers(), plan.blocks.clone());
        if step.is_last {
            self.leashes.arrive();
            for pin in &self.pins {
                each_mut(&mut self.position)[pin.particle as usize] =
                    (pin.target - self.origin).as_vec3().extend(0.0);
            }
        }
        let strain = self.stretch.measure(
            &self.mesh,
            &plan.softness,
            each(&self.position),
            (
                self.substeps.threshold(),
                self.options.tear_strain.is_none(),
            ),
        );
        self.ballast.lift(&mut self.position, &self.velocity);
        let strained = self.stretch.strained_particles(&self.mesh);
        self.ballast
            .follow(strained, carried, self.top_speed, step.duration);
        self.substeps
            .adapt(strain, self.top_speed, step.rate, step.duration);
        if self.fabric.damping > 0.0 {
            damp(
                &self.mesh,
                self.fabric.damping,
                step.duration,
                contacts,
                each_mut(&mut self.velocity),
            );
        }
        let sound = self.measure();
        self.blow_up_unless(sound);
    }

    /// Takes note of new positions and velocities, and returns whether they are sound.
    pub(super) fn measure(&mut self) -> bool {
        // Spare particles wait at the last one, so that they cannot widen any bounds.
        let (real, spare) = each_mut(&mut self.position).split_at_mut(self.mesh.particle_count());
        spare.fill(real[real.len() - 1].with_w(0.0));
        let (fastest, sum) = kernel!(simd => {
            let mut low = self.position[0].load(simd).xyz;
            let mut high = low;
            let (mut fastest, mut sum) = (Floats::splat(simd, 0.0), Floats::splat(simd, 0.0));
            for (point, velocity) in self.position.iter().zip(&self.velocity) {
                let (point, speed) = (point.load(simd).xyz, velocity.load(simd).xyz.length_squared());
                (low, high, fastest, sum) = (low.min(point), high.max(point), fastest.max(speed), sum + speed);
            }
            self.bounds = Bounds { min: low.reduce_min(), max: high.reduce_max() };
            (fastest.reduce_max(), sum.reduce_sum())
        });
        self.top_speed = fastest.sqrt();
        self.note_motion();
        // A maximum can pass over NaN, but a sum cannot.
        sum.is_finite() && self.top_speed < SPEED_LIMIT
    }
}
