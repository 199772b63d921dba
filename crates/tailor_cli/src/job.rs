//! A pattern to drape, and the files that its results go in.

use std::{
    collections::HashMap,
    ffi::OsString,
    fmt, fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use serde_json::Value;
use tailor_garment::Draft;

use crate::options::Options;

const ALWAYS: [&str; 3] = ["obj", "glb", "png"];
const GARMENT: &str = "garment.ron";
const SVG: &str = "pattern.svg";
pub const REPORT: &str = "json";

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
            // GarmentCode patterns are named like our reports.
            let report = job.output(options, REPORT);
            if report.exists() && job.report(options).is_none() && !options.force {
                bail!(
                    "{} is not a report of ours; choose another --out, or --force",
                    report.display()
                );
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

    pub fn output(&self, options: &Options, extension: &str) -> PathBuf {
        let mut name = self.stem();
        name.extend([".", extension].map(std::ffi::OsStr::new));
        options.out.join(name)
    }

    /// From an earlier run.
    pub fn report(&self, options: &Options) -> Option<Value> {
        let report = fs::read(self.output(options, REPORT)).ok()?;
        (serde_json::from_slice::<Value>(&report).ok()).filter(|it| it["inputs"].is_string())
    }

    /// All but the report.
    pub fn outputs(&self, options: &Options) -> impl Iterator<Item = PathBuf> {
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
