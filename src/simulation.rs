//! Starts, pauses and steps the simulation.

use std::sync::Mutex;

use bevy::{
    ecs::system::NonSendMarker,
    prelude::*,
    tasks::{ComputeTaskPool, available_parallelism},
};
use tailor_solver::{Environment, IslandJob, Solver};

use crate::{Cloths, crew::Crew, gather::Jumped};

/// Whether cloth runs, and the world that it runs in.
///
/// Cloth follows Bevy's [`Time`], so `Time<Virtual>` slows and pauses it too. One frame simulates at
/// most 0.1 s.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Default, Clone, PartialEq)]
pub struct ClothSimulation {
    /// While this is off, cloth keeps its shape and moves as one with its entity.
    pub running: bool,
    /// In m/s².
    pub gravity: Vec3,
    /// Whether `gravity` follows Avian's, for as long as it has no other value of its own.
    pub shares_gravity: bool,
    /// In kg/m³. Zero turns off drag and wind.
    pub air_density: f32,
    #[reflect(ignore)]
    wants_step: bool,
    #[reflect(ignore)]
    wants_reset: bool,
}

impl Default for ClothSimulation {
    fn default() -> Self {
        let Environment {
            gravity,
            air_density,
            ..
        } = Environment::EARTH;
        Self {
            running: true,
            gravity,
            shares_gravity: true,
            air_density,
            wants_step: false,
            wants_reset: false,
        }
    }
}

impl ClothSimulation {
    /// Pauses, after one more step of 1/60 s.
    pub fn step(&mut self) {
        (self.running, self.wants_step) = (false, true);
    }

    /// Puts all cloth back in its start shape, whole and still. Attach pairs open, and close again.
    pub fn reset(&mut self) {
        self.wants_reset = true;
    }
}

/// What the simulation does in this frame.
#[derive(Resource, Default)]
pub(crate) struct Frame {
    pub is_running: bool,
    /// The seconds to simulate, which may be none even while running.
    pub duration: f32,
    pub resets: bool,
    /// Time from frames too short to simulate.
    owed: f32,
}

pub(crate) fn plan_frame(
    time: Res<Time>,
    mut simulation: ResMut<ClothSimulation>,
    mut frame: ResMut<Frame>,
) {
    let simulation = simulation.bypass_change_detection();
    let steps = std::mem::take(&mut simulation.wants_step);
    let elapsed = match (steps, simulation.running) {
        (true, _) => 1.0 / 60.0,
        (false, true) => frame.owed + time.delta_secs(),
        (false, false) => 0.0,
    };
    let is_enough = elapsed >= Solver::SHORTEST_FRAME;
    *frame = Frame {
        is_running: elapsed > 0.0,
        duration: if is_enough {
            elapsed.min(Solver::LONGEST_FRAME)
        } else {
            0.0
        },
        resets: std::mem::take(&mut simulation.wants_reset),
        owed: if is_enough { 0.0 } else { elapsed },
    };
}

pub(crate) fn predict(frame: Res<Frame>, mut cloths: ResMut<Cloths>, mut jumped: ResMut<Jumped>) {
    jumped.clear();
    cloths.solver.predict(frame.duration);
}

/// Runs on the main thread, which would otherwise only wait for the pool.
pub(crate) fn solve(mut cloths: ResMut<Cloths>, mut cores: Local<Option<usize>>, _: NonSendMarker) {
    let pool = ComputeTaskPool::get();
    let cores = *cores.get_or_insert_with(available_parallelism);
    let threads = cloths
        .solver
        .useful_threads()
        .min(pool.thread_num() + 1)
        .min(cores);
    cloths.solver.solve_with(|jobs| {
        if threads < 2 {
            return jobs.for_each(IslandJob::solve);
        }
        // Islands differ in size, so each worker takes the next as it is free.
        let (jobs, crew) = (Mutex::new(jobs), Crew::default());
        let next = || {
            let mut jobs = jobs.lock().ok()?;
            let job = jobs.next()?;
            // With enough islands left for every thread, none would come to help.
            let is_shared = job.useful_threads() > 1 && jobs.len() < 2 * threads;
            Some((job, is_shared.then(|| crew.lead())))
        };
        let work = || {
            for (job, lead) in std::iter::from_fn(next) {
                match lead {
                    Some(_lead) => job.solve_with(&|first, second| crew.join(first, second)),
                    None => job.solve(),
                }
            }
            crew.help();
        };
        pool.scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(async { work() }));
            work();
        });
    });
}
