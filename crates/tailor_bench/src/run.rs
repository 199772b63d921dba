//! The timing loop, shared by every solver.

use std::time::{Duration, Instant};

use anyhow::Result;
use glam::Vec3;

use crate::scene::Scene;

/// Positions are kept after every frame whose number is a multiple of this.
const FRAMES_PER_SNAPSHOT: u32 = 10;

/// A solver loaded with a scene.
pub trait Simulator {
    /// Advances one frame, which ends at `time` seconds. Moves the pins and colliders too.
    fn step(&mut self, time: f32);

    /// Appends every vertex of every cloth, in the scene's order, to `out`, which comes empty.
    fn read_positions(&self, out: &mut Vec<Vec3>);
}

/// What a run measured.
pub struct Run {
    /// Mean milliseconds to step a frame and read its positions back.
    pub frame_ms: f64,
    /// Milliseconds to build the simulator.
    pub setup_ms: f64,
    /// Every vertex after frames 10, 20, ...
    pub snapshots: Vec<Vec<Vec3>>,
}

/// Builds a simulator and runs it through all the scene's frames.
pub fn run<S: Simulator>(scene: &Scene, build: impl FnOnce() -> Result<S>) -> Result<Run> {
    let start = Instant::now();
    let mut simulator = build()?;
    let setup = start.elapsed();

    let mut positions = Vec::with_capacity(scene.vertex_count());
    let mut snapshots = Vec::new();
    let mut stepping = Duration::ZERO;
    for frame in 1..=scene.frames {
        positions.clear();
        let start = Instant::now();
        simulator.step(frame as f32 * scene.dt);
        simulator.read_positions(&mut positions);
        stepping += start.elapsed();
        if frame.is_multiple_of(FRAMES_PER_SNAPSHOT) {
            snapshots.push(positions.clone());
        }
    }
    Ok(Run {
        frame_ms: stepping.as_secs_f64() * 1e3 / f64::from(scene.frames),
        setup_ms: setup.as_secs_f64() * 1e3,
        snapshots,
    })
}
