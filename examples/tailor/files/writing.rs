//! Saves and exports.

use std::path::{Path, PathBuf};

use tailor_garment::{PatternError, write_atomically};

use super::{
    Outcome,
    reading::{has_extension, name_of},
};
use crate::session::Session;

/// A name that is not an export's ends in `.garment.ron`, which is what Bevy loads.
pub fn with_extension(path: PathBuf) -> PathBuf {
    if has_extension(&path, &["obj", "glb", "svg"])
        || path.to_string_lossy().ends_with(".garment.ron")
    {
        path
    } else if has_extension(&path, &["ron", "garment"]) {
        path.with_file_name(name_of(&path) + ".garment.ron")
    } else {
        path.with_added_extension("garment.ron")
    }
}

pub fn write(session: &mut Session, path: &Path, allowance: f32) -> Outcome {
    let bench = &session.bench;
    if has_extension(path, &["ron"]) {
        bench.to_garment().save(path)?;
        session.name = name_of(path);
        session.keep_in(path)?;
        session.tell(format!("Saved {}", path.display()));
        return Ok(());
    } else if bench.garment().pieces.is_empty() {
        return Err(format!("cannot export {}: {}", path.display(), PatternError::Empty).into());
    } else if has_extension(path, &["svg"]) {
        if bench.garment().pieces.iter().all(|it| it.panel().is_none()) {
            return Err(format!(
                "cannot export {}: a modelled piece has no flat pattern",
                path.display()
            )
            .into());
        }
        write_atomically(path, bench.garment().to_svg(allowance)?)?;
    } else if has_extension(path, &["obj"]) {
        write_atomically(path, bench.shaped_mesh().to_obj())?;
    } else {
        write_atomically(path, bench.shaped_mesh().to_glb())?;
    }
    session.tell(format!("Exported {}", path.display()));
    Ok(())
}
