//! `tailor-drape`: sews patterns and drapes them on a body.

mod job;
mod options;
mod picture;
mod raster;
mod workshop;

use std::{fs, process::ExitCode};

use anyhow::{Context, Result};
use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::{ThreadPoolBuilder, prelude::*};

use crate::{
    job::Job,
    options::Options,
    workshop::{Outcome, Workshop},
};

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Returns whether every drape is good.
fn run(options: &Options) -> Result<bool> {
    let jobs = Job::all(options)?;
    let workshop = Workshop::new(options)?;
    let out = &options.out;
    fs::create_dir_all(out).with_context(|| format!("cannot create {}", out.display()))?;
    let threads = options.jobs.map_or(0, usize::from);
    let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?;
    let bar = ProgressBar::new(jobs.len() as u64).with_style(style);
    bar.tick();

    let failed = |job: &Job| {
        let outcome = workshop.run(job);
        bar.suspend(|| match &outcome {
            Ok(Outcome { summary, .. }) => eprintln!("{job}: {summary}"),
            Err(error) => eprintln!("{job}: error: {error:#}"),
        });
        bar.inc(1);
        !outcome.is_ok_and(|outcome| outcome.is_good)
    };
    let failures = pool.install(|| jobs.iter().par_bridge().filter(|job| failed(job)).count());
    bar.finish_and_clear();
    if jobs.len() > 1 {
        eprintln!("{} good, {failures} failed", jobs.len() - failures);
    }
    Ok(failures == 0)
}
