//! Saving and exporting.

mod glb;
mod obj;
mod svg;

use std::{
    fs::{self, File},
    io::{self, Write},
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

    /// Writes a `.garment.ron` file, [atomically](write_atomically).
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        write_atomically(path, self.to_ron())
    }
}

/// Replaces a file in one step: after a crash or on a full disk, it is whole, either old or new.
pub fn write_atomically(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> io::Result<()> {
    static WRITES: AtomicU32 = AtomicU32::new(0);
    let path = path.as_ref();
    let number = WRITES.fetch_add(1, Ordering::Relaxed);
    let temporary = path.with_added_extension(format!("{}-{number}.tmp", process::id()));
    let write = || {
        let mut file = File::create(&temporary)?;
        file.write_all(contents.as_ref())?;
        file.sync_all()?;
        fs::rename(&temporary, path)
    };
    write().map_err(|error| {
        let _ = fs::remove_file(&temporary);
        let message = format!("cannot write {}: {error}", path.display());
        io::Error::new(error.kind(), message)
    })
}
