//! Steps a group of cloths that are sewn together or may touch.

use std::{ops::Range, sync::Arc};

use glam::DVec3;

use crate::{
    BendingModel, Cloth, ClothContact, ClothId, ClothMesh, Environment,
    air::Air,
    cloth::Plan,
    collider::{BodyMotions, BroadPhase, NearbyColliders, Substep},
    constraints::{bending::Hold, stitch::Seams},
    contact::Contacts,
    job::{Task, Work, share_out},
    particles::Particles,
    simd::*,
    solver::Colliders,
    substeps::NOMINAL_STEP,
    threads::Threads,
};

/// Longer frames are split into equal steps.
const LONGEST_STEP: f32 = 1.0 / 50.0;
/// The origin is moved to the cloth once that is this many metres away, or its own size.
const ORIGIN_DRIFT: f32 = 1.0;
/// The particles that it takes to keep one thread busy.
const PARTICLES_FOR_A_THREAD: usize = 1500;

/// One step of a frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub duration: f32,
    /// Substeps in a nominal step.
    pub rate: u32,
    /// The time to the end of the frame, as the step begins.
    pub frame_left: f32,
    pub is_last: bool,
}

impl Step {
    pub fn planned_substep(&self) -> f32 {
        NOMINAL_STEP / self.rate as f32
    }

    /// A little leeway keeps the count steady when frame times waver round the nominal one.
    fn substeps(&self) -> u32 {
        ((0.97 * self.duration / self.planned_substep()).ceil() as u32).max(1)
    }

    pub fn substep(&self) -> f32 {
        self.duration / self.substeps() as f32
    }
}

/// A cloth in an island.
#[derive(Debug)]
pub(crate) struct Member {
    pub id: ClothId,
    pub cloth: Cloth,
    first_block: usize,
    /// The cloth's count of restarts when its stitches were last checked.
    restarts: u32,
    /// The mesh that the island was laid out for.
    mesh: Arc<ClothMesh>,
    /// The colliders that it can touch in this frame.
    pub colliders: NearbyColliders,
}

impl Member {
    pub fn new(id: ClothId, cloth: Cloth) -> Self {
        Self {
            id,
            restarts: cloth.restarts,
            mesh: cloth.mesh().clone(),
            cloth,
            first_block: 0,
            colliders: NearbyColliders::default(),
        }
    }

    /// Its place among the island's particles.
    pub fn blocks(&self) -> Range<usize> {
        self.first_block..self.first_block + self.cloth.mesh().block_count()
    }

    pub fn first_particle(&self) -> u32 {
        (self.first_block * LANES) as u32
    }

    pub fn end_particle(&self) -> u32 {
        (self.blocks().end * LANES) as u32
    }

    /// The member that one of the island's particles belongs to.
    pub fn holding(members: &[Self], particle: u32) -> &Self {
        &members[members.partition_point(|member| member.first_particle() <= particle) - 1]
    }
}

#[derive(Debug, Default)]
pub(crate) struct Island {
    /// Sorted by id.
    pub members: Vec<Member>,
    pub seams: Seams,
    pub bodies: BodyMotions,
    origin: DVec3,
    particles: Particles,
    plans: Vec<Plan>,
    tasks: Vec<Task>,
    contacts: Contacts,
}

impl Island {
    /// To be called when the members or the stitches have changed.
    pub fn rebuild(&mut self) {
        let mut blocks = 0;
        for member in &mut self.members {
            member.cloth.wake();
            member.cloth.held_gravity = None;
            member.first_block = blocks;
            blocks = member.blocks().end;
        }
        self.particles.resize(blocks);
        self.seams.rebuild(&self.members);
        self.contacts.invalidate();
    }

    pub fn contacts(&self) -> impl Iterator<Item = ClothContact> {
        let (origin, points) = match &self.members[..] {
            [Member { cloth, .. }] => (cloth.origin(), cloth.points()),
            _ => (self.origin, each(&self.particles.position)),
        };
        // A cut renumbers the particles.
        let is_current = |member: &Member| Arc::ptr_eq(&member.mesh, member.cloth.mesh());
        let current = self.members.iter().all(is_current);
        current
            .then(|| self.contacts.current(&self.members, origin, points))
            .into_iter()
            .flatten()
    }

    /// Drops the stitches of cloths whose mesh has been cut or mended, and returns whether any was.
    pub fn follow_cuts(&mut self) -> bool {
        let mut changed = false;
        for member in self
            .members
            .iter_mut()
            .filter(|member| !Arc::ptr_eq(&member.mesh, member.cloth.mesh()))
        {
            member.mesh = member.cloth.mesh().clone();
            self.seams
                .threads
                .retain(|thread| thread.ends.iter().all(|end| end.0 != member.id));
            changed = true;
        }
        if changed {
            self.rebuild();
        }
        changed
    }

    /// Puts the island to sleep or wakes it, for a frame of `duration`, and finds the colliders that
    /// each cloth can reach.
    pub fn begin_frame(
        &mut self,
        environment: &Environment,
        colliders: (&Colliders, &BroadPhase),
        duration: f32,
    ) {
        for Member {
            cloth,
            colliders: near,
            ..
        } in self
            .members
            .iter_mut()
            .filter(|member| member.cloth.is_still())
        {
            if near.are_stirred(cloth, environment, colliders, duration) {
                cloth.wake();
            }
        }
        let sleeps = self.members.iter().all(|member| member.cloth.is_still());
        for Member {
            cloth,
            colliders: near,
            ..
        } in &mut self.members
        {
            cloth.set_asleep(sleeps);
            if !sleeps {
                near.find(cloth, environment, colliders, duration);
            }
        }
    }

    pub fn is_awake(&self) -> bool {
        self.members.iter().any(|member| !member.cloth.is_asleep())
    }

    pub fn useful_threads(&self) -> usize {
        let particles = self.members.last().map_or(0, Member::end_particle);
        (particles as usize / PARTICLES_FOR_A_THREAD).max(1)
    }

    pub fn solve(&mut self, air: &Air, colliders: &Colliders, frame: f32, threads: Threads) {
        let time_scale = self
            .members
            .iter()
            .fold(0f32, |most, member| most.max(member.cloth.time_scale()));
        let frame = frame * time_scale;
        let steps = (frame / LONGEST_STEP).ceil() as u32;
        for index in 0..steps {
            self.refresh();
            let duration = frame / steps as f32;
            let step = Step {
                duration,
                rate: self
                    .members
                    .iter()
                    .map(|member| member.cloth.substeps().max(member.colliders.substeps()))
                    .fold(self.contacts.substeps(), u32::max),
                frame_left: (steps - index) as f32 * duration,
                is_last: index + 1 == steps,
            };
            self.begin(&step, air);
            let substeps = step.substeps();
            let longest = self.members.iter().fold(NOMINAL_STEP, |longest, member| {
                longest.min(member.cloth.longest_hold())
            });
            let hold = Hold::new(longest * 1.001, step.rate);
            let h = step.substep();
            self.in_parts(threads, &|_, particles| {
                if hold.substeps < substeps || air.is_there() {
                    particles.remember_external();
                }
                particles.look_ahead(hold.look_ahead());
            });
            for substep in 0..substeps {
                let bends =
                    |substep: u32| substep < substeps && substep.is_multiple_of(hold.substeps);
                let fraction =
                    |substep: u32| (index * substeps + substep) as f32 / (steps * substeps) as f32;
                let span = [fraction(substep), fraction(substep + 1)];
                let bends_next = bends(substep + 1);
                self.move_cloths(
                    (h, span),
                    (bends(substep).then_some(hold), bends_next),
                    threads,
                );
                self.restrain(h, colliders, span, threads);
                if bends_next || substep + 1 == substeps {
                    self.in_parts(threads, &|_, particles| {
                        particles.update_velocities(h);
                        if bends_next {
                            particles.look_ahead(hold.look_ahead());
                        }
                    });
                }
            }
            for (member, plan) in self.members.iter_mut().zip(&self.plans) {
                let contacts = self.contacts.of_particles(member.first_particle());
                let carried = &mut member.colliders.carried;
                member
                    .cloth
                    .end_step(&step, plan, &mut self.particles, contacts, carried);
                carried.clear();
                member.cloth.watch_for_rest(air, duration);
            }
        }
    }

    /// Catches up with stitches that closed, cloths that were reset and cloth that travelled.
    fn refresh(&mut self) {
        let mut stale = self.seams.is_stale();
        for member in &mut self.members {
            if std::mem::replace(&mut member.restarts, member.cloth.restarts)
                != member.cloth.restarts
            {
                self.seams.reopen(member.id);
                stale = true;
            }
        }
        if stale {
            self.seams.rebuild(&self.members);
        }
        let Some(Member { cloth: leader, .. }) = self.members.first() else {
            return;
        };
        let (center, size) = (leader.bounds().center(), leader.bounds().size());
        self.origin = leader.origin();
        if center.abs().max_element() > size.max_element().max(ORIGIN_DRIFT) {
            self.origin += center.round().as_dvec3();
        }
        self.members
            .iter_mut()
            .for_each(|member| member.cloth.set_origin(self.origin));
    }

    fn begin(&mut self, step: &Step, air: &Air) {
        self.contacts
            .begin_step(step, &mut self.members, &self.seams);
        self.particles
            .want_free_flight(self.contacts.are_possible());
        self.plans.clear();
        self.tasks.clear();
        for member in &mut self.members {
            self.tasks.extend(Task::all(self.plans.len(), member));
            let blocks = member.blocks();
            self.plans.push(
                member
                    .cloth
                    .begin_step(step, air, &mut self.particles, blocks),
            );
        }
    }

    fn in_parts(&mut self, threads: Threads, work: &Work) {
        let particles = self.particles.slice(0..self.particles.position.len());
        share_out(
            &self.tasks,
            (&self.members, &self.plans),
            particles,
            threads,
            work,
        );
    }

    /// Begins a substep with what each cloth does by itself. It bends anew if there is a `hold`,
    /// and makes ready for that if it `bends_next`.
    fn move_cloths(
        &mut self,
        (h, span): (f32, [f32; 2]),
        (hold, bends_next): (Option<Hold>, bool),
        threads: Threads,
    ) {
        self.particles.begin_substep();
        if let Some(hold) = hold {
            for member in &self.members {
                let whole = member.cloth.mesh().parts.whole();
                let particles = &mut self.particles.slice(member.blocks());
                member.cloth.bend(whole, hold, particles);
            }
            let (ahead, accelerations) = (
                each(&self.particles.position),
                each_mut(&mut self.particles.acceleration),
            );
            self.seams.hinges.accelerate(
                0,
                BendingModel::Isometric,
                [1.0; 2],
                hold,
                ahead,
                accelerations,
            );
        }
        self.in_parts(threads, &|(cloth, plan, part), particles| {
            if let Some(hold) = hold {
                cloth.bend(part, hold, particles);
            }
            particles.advance(h, hold.is_none());
            if bends_next {
                particles.forget_bending();
            }
            cloth.solve_stretch(plan, part, particles.position);
        });
        for (member, plan) in self.members.iter_mut().zip(&self.plans) {
            member.cloth.join_parts(plan, &mut self.particles);
        }
        self.in_parts(threads, &|(cloth, plan, part), particles| {
            particles.remember_tension(h);
            cloth.hold(plan, part, (h, span), particles);
        });
    }

    /// Later constraints win over earlier ones. `span` is the substep as fractions of the frame.
    fn restrain(&mut self, h: f32, colliders: &Colliders, span: [f32; 2], threads: Threads) {
        let particles = &mut self.particles;

        if span[1] == 1.0 {
            for (member, plan) in self.members.iter_mut().zip(&self.plans) {
                member.cloth.measure_pin_force(plan, h, particles);
            }
        }
        // Stitches close only once in a substep.
        let mut sewing = h;
        loop {
            self.contacts
                .solve(h, &self.members, &mut self.particles, threads);
            let positions = each_mut(&mut self.particles.position);
            self.seams.solve(std::mem::take(&mut sewing), positions);
            self.collide(h, colliders, span, threads);
            if !self
                .contacts
                .needs_another_round(h, &self.particles, threads)
            {
                break;
            }
        }
    }

    fn collide(&mut self, h: f32, colliders: &Colliders, span: [f32; 2], threads: Threads) {
        let particles = &mut self.particles;
        for member in &mut self.members {
            let blocks = member.blocks();
            let (previous, positions) = (
                &mut particles.previous[blocks.clone()],
                &mut particles.position[blocks.clone()],
            );
            member.colliders.solve(
                &member.cloth,
                (colliders, &mut self.bodies),
                Substep {
                    h,
                    span,
                    origin: self.origin,
                    eased: self.contacts.eased,
                },
                [previous, positions],
                &particles.velocity[blocks],
                threads,
            );
        }
    }
}
