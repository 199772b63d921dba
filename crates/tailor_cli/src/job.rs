//! One pattern's way from its file to its results.

use std::{
    collections::HashMap,
    ffi::OsString,
    fmt, fs,
    hash::{DefaultHasher, Hash, Hasher},
    io::ErrorKind,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use tailor_garment::{
    Body, Draft, Draping, Garment, Mannequin, Measurements, TriangleMesh, read_mesh,
    write_atomically,
};

use crate::{options::Options, picture};

const ALWAYS: [&str; 3] = ["obj", "glb", "png"];
const GARMENT: &str = "garment.ron";
const SVG: &str = "pattern.svg";
const REPORT: &str = "json";

pub enum Job<'a> {
    File(&'a Path),
    Draft(&'static str, Draft),
}

impl<'a> Job<'a> {
    /// Fails if results would overwrite each other or an input.
    pub fn all(options: &'a Options) -> Result<Vec<Self>> {
        let files = options.patterns.iter().map(|path| Self::File(path));
        let drafts = options.draft.iter().map(|it| Self::Draft(it.0, it.1));
        let jobs = Vec::from_iter(files.chain(drafts));
        let inputs = options.patterns.iter().chain(&options.body);
        let inputs =
            HashMap::<_, _>::from_iter(inputs.filter_map(|it| Some((it.canonicalize().ok()?, it))));
        let mut stems = HashMap::new();
        for job in &jobs {
            if let Some(other) = stems.insert(job.stem(), job) {
                bail!("{other} and {job} would write the same files; rename one");
            }
            for path in job.outputs(options).chain([job.output(options, REPORT)]) {
                if let Some(input) = path.canonicalize().ok().and_then(|it| inputs.get(&it)) {
                    bail!(
                        "a result would overwrite {}; choose another --out",
                        input.display()
                    );
                }
            }
        }
        Ok(jobs)
    }

    /// `dress` for `dress.json`, and for `dress.garment.ron` too.
    fn stem(&self) -> OsString {
        match self {
            Self::Draft(name, _) => name.into(),
            Self::File(path) => {
                let stem = Path::new(path.file_stem().unwrap_or_default());
                match stem.extension() {
                    Some(kind) if kind.eq_ignore_ascii_case("garment") => {
                        stem.with_extension("").into()
                    }
                    _ => stem.into(),
                }
            }
        }
    }

    fn output(&self, options: &Options, extension: &str) -> PathBuf {
        let mut name = self.stem();
        name.extend([".", extension].map(std::ffi::OsStr::new));
        options.out.join(name)
    }

    /// All but the report.
    fn outputs(&self, options: &Options) -> impl Iterator<Item = PathBuf> {
        let extras = [options.garment.then_some(GARMENT), options.svg.map(|_| SVG)];
        let extensions = ALWAYS.into_iter().chain(extras.into_iter().flatten());
        extensions.map(|extension| self.output(options, extension))
    }
}

impl fmt::Display for Job<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Draft(name, _) => name.fmt(f),
        }
    }
}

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
        let mesh = match &options.body {
            Some(path) => read_mesh(path)?,
            None => (&mannequin()?).into(),
        };
        let name = options
            .body
            .as_deref()
            .unwrap_or(Path::new("the mannequin"));
        let body = Body::new(&mesh).with_context(|| format!("cannot use {}", name.display()))?;
        let mut hasher = DefaultHasher::new();
        let fabric = options.fabric.map(|fabric| fabric.0);
        let lengths = (options.edge.to_bits(), options.svg.map(f32::to_bits));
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

    /// Leaves a report whatever happens, and no results from earlier inputs.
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
        for path in [report_path.clone()]
            .into_iter()
            .chain(job.outputs(self.options))
        {
            match fs::remove_file(&path) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    bail!("cannot replace {}: {error}", path.display());
                }
                _ => {}
            }
        }
        let result = garment.and_then(|garment| self.drape(job, garment));
        let mut report = match &result {
            Ok(report) => report.clone(),
            Err(error) => json!({"ok": false, "error": format!("{error:#}")}),
        };
        report["pattern"] = job.to_string().into();
        report["inputs"] = inputs.into();
        // Last, so that a report means that the rest is there.
        write_atomically(report_path, format!("{report:#}\n"))?;
        result.map(|report| outcome(&report, ""))
    }

    /// The report of an earlier run with the same inputs, if all its files are there.
    fn finished(&self, job: &Job, inputs: &str) -> Option<Value> {
        let report = fs::read(job.output(self.options, REPORT)).ok()?;
        let report: Value = serde_json::from_slice(&report).ok()?;
        let is_whole = job.outputs(self.options).all(|path| path.is_file());
        (report["inputs"] == inputs && is_whole && !self.options.force).then_some(report)
    }

    fn drape(&self, job: &Job, mut garment: Garment) -> Result<Value> {
        let (options, start) = (self.options, Instant::now());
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
        let draped = Draping::new(&garment, &self.body, options.edge / 1e3)?.finish()?;
        // Through text, which keeps the numbers as short as they are in single precision.
        let mut report: Value = serde_json::from_str(&serde_json::to_string(&draped.report)?)?;
        report["seconds"] = (start.elapsed().as_millis() as f64 / 1e3).into();
        report["ok"] = draped.report.is_good().into();

        let write =
            |extension, bytes: &[u8]| write_atomically(job.output(options, extension), bytes);
        write("obj", draped.mesh.to_obj().as_bytes())?;
        write("glb", &draped.mesh.to_glb())?;
        write("png", &picture::front_and_back(&self.mesh, &draped.mesh)?)?;
        if let Some(flat) = flat {
            write(SVG, flat.as_bytes())?;
        }
        if options.garment {
            garment.keep_drape(&draped.mesh, &self.body);
            write(GARMENT, garment.to_ron().as_bytes())?;
        }
        Ok(report)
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
