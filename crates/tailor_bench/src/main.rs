//! Times cloth scenes, in our solver or in Rapier.

mod boulder;
mod builtin;
mod contacts;
mod rapier;
mod run;
mod scene;
mod stretch;
mod tailor;

use std::{
    fs,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use tailor_solver::Quality;

use crate::{
    run::{Run, run},
    scene::Scene,
    stretch::Stretch,
};

/// Times cloth scenes, in our solver or in Rapier.
#[derive(Parser)]
struct Options {
    /// A `clothscene 1` file. Without one, the built-in scenes run
    scene: Option<PathBuf>,
    /// Write every vertex after frames 10, 20, ... as little-endian f32 x y z
    #[arg(long, value_name = "FILE", requires = "scene")]
    positions: Option<PathBuf>,
    /// Time self-collision alone, at 4,000 and at 40,000 vertices
    #[arg(long, conflicts_with_all = ["scene", "solver", "threads"])]
    contacts: bool,
    /// The solver to time
    #[arg(long, value_enum, default_value_t = Solver::Tailor)]
    solver: Solver,
    /// The threads that the solver may use
    #[arg(long, value_name = "N", default_value = "1")]
    threads: NonZeroUsize,
    #[command(flatten)]
    rapier: rapier::Settings,
}

#[derive(Clone, Copy, ValueEnum)]
enum Solver {
    Tailor,
    Rapier,
}

fn main() -> Result<()> {
    let options = Options::parse();
    match &options.scene {
        Some(path) => run_file(path, &options),
        None if options.contacts => contacts::compare(),
        None => run_builtin(&options),
    }
}

fn simulate(scene: &Scene, options: &Options) -> Result<Run> {
    let threads = options.threads.get();
    match options.solver {
        Solver::Tailor => run(scene, || tailor::new(scene, threads, Quality::default())),
        Solver::Rapier => run(scene, || rapier::new(scene, threads, options.rapier)),
    }
}

fn run_file(path: &Path, options: &Options) -> Result<()> {
    let cannot_read = || format!("cannot read {}", path.display());
    let text = fs::read_to_string(path).with_context(cannot_read)?;
    let scene = Scene::parse(&text).with_context(cannot_read)?;
    let run = simulate(&scene, options)?;
    if let Some(path) = &options.positions {
        let positions = run.snapshots.iter().flatten();
        let bytes: Vec<u8> = positions
            .flat_map(|position| position.to_array())
            .flat_map(f32::to_le_bytes)
            .collect();
        fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    }
    println!(
        r#"{{"ms": {:.5}, "setup_ms": {:.3}}}"#,
        run.frame_ms, run.setup_ms
    );
    Ok(())
}

fn run_builtin(options: &Options) -> Result<()> {
    println!("scene       vertices  setup ms  ms/frame  stretch %: mean     p99");
    for (name, scene) in builtin::scenes() {
        let run = simulate(&scene, options)?;
        let Stretch { mean, p99 } =
            Stretch::measure(&scene, &run.snapshots).context("too few frames to measure")?;
        println!(
            "{name:<10} {:>9} {:>9.1} {:>9.3} {mean:>16.2} {p99:>7.2}",
            scene.vertex_count(),
            run.setup_ms,
            run.frame_ms,
        );
    }
    Ok(())
}
