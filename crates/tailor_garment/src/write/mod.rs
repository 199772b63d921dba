//! Saving and exporting.

mod glb;
mod obj;
mod svg;

use std::{
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, ErrorKind, Write},
    path::Path,
    process,
    sync::atomic::{AtomicU32, Ordering},
};

use ron::ser::PrettyConfig;

use crate::{
    Garment,
    read::{GarmentFile, VERSION},
};

impl Garment {
    /// The contents of a `.garment.ron` file.
    pub fn to_ron(&self) -> String {
        self.to_ron_as(VERSION)
    }

    pub(crate) fn to_ron_as(&self, version: u32) -> String {
        let file = GarmentFile {
            version,
            garment: self,
        };
        let style = PrettyConfig::new().indentor("  ").new_line("\n");
        // An edge or a run to a line.
        let style = style.compact_structs(true);
        ron::ser::to_string_pretty(&file, style).expect("RON can hold every field") + "\n"
    }

    /// Writes a `.garment.ron` file, [atomically](write_atomically). A garment that fails its
    /// [`check`](Self::check) could not be read back, so it is refused.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let checked =
            (self.check()).map_err(|error| io::Error::new(ErrorKind::InvalidInput, error));
        checked.map_err(|error| blame(path.as_ref(), error))?;
        write_atomically(path, self.to_ron())
    }
}

/// Replaces a file in one step: after a crash or on a full disk, it is whole, either old or new.
///
/// The file keeps its permissions, a link to it stays a link, and one that is read-only is refused.
pub fn write_atomically(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> io::Result<()> {
    static WRITES: AtomicU32 = AtomicU32::new(0);
    let path = path.as_ref();
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    // Machines that share a folder can have processes of one id, but not on one file.
    let mut hasher = DefaultHasher::new();
    (
        &target,
        process::id(),
        WRITES.fetch_add(1, Ordering::Relaxed),
    )
        .hash(&mut hasher);
    let temporary = target.with_file_name(format!(".{:016x}.tmp", hasher.finish()));
    replace(&target, &temporary, contents.as_ref()).map_err(|error| {
        let _ = fs::remove_file(&temporary);
        blame(path, error)
    })
}

fn replace(target: &Path, temporary: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = File::create(temporary)?;
    if let Ok(old) = fs::metadata(target) {
        if !old.is_file() || old.permissions().readonly() {
            return Err(io::Error::other("it is read-only, or not a regular file"));
        }
        file.set_permissions(old.permissions())?;
    }
    file.write_all(contents)?;
    file.sync_all()?;
    fs::rename(temporary, target)
}

fn blame(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(
        error.kind(),
        format!("cannot write {}: {error}", path.display()),
    )
}
