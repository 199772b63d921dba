//! Our solver.

use anyhow::{Result, bail};
use glam::Vec3;

use crate::{run::Simulator, scene::Scene};

enum Tailor {}

impl Simulator for Tailor {
    fn step(&mut self, _time: f32) {}

    fn read_positions(&self, _out: &mut Vec<Vec3>) {}
}

/// Loads the scene.
pub fn new(_scene: &Scene, _threads: usize) -> Result<impl Simulator> {
    let Some(tailor) = None::<Tailor> else {
        bail!("this solver is not connected yet; use --solver rapier");
    };
    Ok(tailor)
}
