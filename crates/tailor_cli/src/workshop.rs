//! Drapes a job's pattern, and writes its results.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io::ErrorKind,
    path::Path,
    time::Instant,
};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use tailor_garment::{
    Body, Draping, Garment, Mannequin, Measurements, Placement, TriangleMesh, read_mesh,
    write_atomically,
};

use crate::{
    job::{Job, REPORT},
    options::Options,
    picture,
};

pub struct Outcome {
    pub is_good: bool,
    pub summary: String,
}

/// What all jobs share.
pub struct Workshop<'a> {
    options: &'a Options,
    mesh: TriangleMesh,
    body: Body,
    /// Has taken in the program's version, the options and the body.
    hasher: DefaultHasher,
}

fn mannequin() -> Result<Mannequin> {
    Ok(Mannequin::new(&Measurements::default())?)
}

impl<'a> Workshop<'a> {
    pub fn new(options: &'a Options) -> Result<Self> {
        let mut mesh = match &options.body {
            Some(path) => read_mesh(path)?,
            None => (&mannequin()?).into(),
        };
        let name = options
            .body
            .as_deref()
            .unwrap_or(Path::new("the mannequin"));
        let body = Body::new(&mesh).with_context(|| format!("cannot use {}", name.display()))?;
        if let Some(doubt) = body.doubt() {
            eprintln!("warning: {}: {doubt}", name.display());
        }
        mesh.wind_alike();
        let mut hasher = DefaultHasher::new();
        let fabric = options.fabric.map(|fabric| fabric.0);
        let lengths = [options.edge, options.svg].map(|it| it.map(f32::to_bits));
        let switches = (options.keep_size, options.garment);
        (
            env!("CARGO_PKG_VERSION"),
            fabric,
            lengths,
            switches,
            &mesh.triangles,
        )
            .hash(&mut hasher);
        for position in &mesh.positions {
            position.to_array().map(f32::to_bits).hash(&mut hasher);
        }
        Ok(Self {
            options,
            mesh,
            body,
            hasher,
        })
    }

    /// A pattern that fails leaves a report, and no results from earlier inputs. A write that fails
    /// leaves the older file, and no report.
    pub fn run(&self, job: &Job) -> Result<Outcome> {
        let garment = match job {
            Job::File(path) => Garment::read(path).map_err(anyhow::Error::from),
            Job::Draft(_, draft) => mannequin().and_then(|it| Ok(draft.draft(&it)?)),
        };
        let mut hasher = self.hasher.clone();
        garment.as_ref().ok().map(Garment::to_ron).hash(&mut hasher);
        let inputs = format!("{:016x}", hasher.finish());
        if let Some(report) = self.finished(job, &inputs) {
            return Ok(outcome(&report, "skipped, already "));
        }
        let report_path = job.output(self.options, REPORT);
        remove(&report_path)?;
        let result = garment.and_then(|garment| self.drape(garment));
        let mut files = result.iter().flat_map(|(_, files)| files);
        for path in job.outputs(self.options) {
            match files.next() {
                Some(contents) => write_atomically(path, contents)?,
                None => remove(&path)?,
            }
        }
        let mut report = match &result {
            Ok((report, _)) => report.clone(),
            Err(error) => json!({"ok": false, "error": format!("{error:#}")}),
        };
        report["pattern"] = job.to_string().into();
        report["inputs"] = inputs.into();
        // Last, so that a report means that the rest is there.
        write_atomically(report_path, format!("{report:#}\n"))?;
        result.map(|_| outcome(&report, ""))
    }

    /// The report of an earlier run with the same inputs, if all its files are there.
    fn finished(&self, job: &Job, inputs: &str) -> Option<Value> {
        let report = job.report(self.options)?;
        let is_whole = job.outputs(self.options).all(|path| path.is_file());
        (report["inputs"] == inputs && is_whole && !self.options.force).then_some(report)
    }

    /// The report, and the contents of each of the job's [outputs](Job::outputs).
    fn drape(&self, mut garment: Garment) -> Result<(Value, Vec<Vec<u8>>)> {
        let (options, start) = (self.options, Instant::now());
        let has_pins = garment.pieces.iter().any(|piece| !piece.pins.is_empty());
        let has_places = garment
            .pieces
            .iter()
            .any(|piece| piece.placement != Placement::default());
        let is_flat = garment.pieces.iter().all(|piece| piece.panel().is_some());
        if is_flat && garment.seams.is_empty() && !has_pins && !has_places {
            bail!(
                "its panels are neither placed nor sewn, as in any SVG; do that in the tailor first"
            );
        }
        if let Some((_, fabric)) = options.fabric {
            garment.set_fabric(fabric);
        }
        if !options.keep_size {
            garment = garment.resized(self.body.figure())?;
        }
        let flat = options
            .svg
            .map(|allowance| garment.to_svg(allowance / 1e3))
            .transpose()?;
        let edge = options.edge.map_or(garment.studio.edge, |it| it / 1e3);
        let draped = Draping::new(&garment, &self.body, edge)?.finish()?;
        // Through text, which keeps the numbers as short as they are in single precision.
        let mut report: Value = serde_json::from_str(&serde_json::to_string(&draped.report)?)?;
        report["seconds"] = (start.elapsed().as_millis() as f64 / 1e3).into();
        report["ok"] = draped.report.is_good().into();

        let mesh = draped.mesh;
        let picture = picture::front_and_back(&self.mesh, &mesh)?;
        let mut files = vec![mesh.to_obj().into(), mesh.to_glb(), picture];
        if options.garment {
            garment.keep_drape(&mesh, &self.body);
            files.push(garment.to_ron().into());
        }
        files.extend(flat.map(String::into_bytes));
        Ok((report, files))
    }
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            bail!("cannot replace {}: {error}", path.display())
        }
        _ => Ok(()),
    }
}

fn outcome(report: &Value, prefix: &str) -> Outcome {
    let is_good = report["ok"] == true;
    let faults = report["faults"].as_array().into_iter().flatten();
    let faults = Vec::from_iter(faults.filter_map(Value::as_str)).join("; ");
    let summary = if is_good {
        format!("{prefix}draped in {} s", report["seconds"])
    } else {
        format!("{prefix}FAILED: {faults}")
    };
    Outcome { is_good, summary }
}
