//! Reads files, within a size limit.

use std::{borrow::Cow, fs, path::Path};

use super::Cause;

/// Hundreds of times the size of a detailed garment.
pub const MAX_MESH_BYTES: u64 = 1 << 30;

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Cause> {
    let metadata = fs::metadata(path)?;
    // A pipe or a device has no length to hold to the limit.
    if !metadata.is_file() {
        return Err(Cause::NotAFile);
    }
    check_size(metadata.len(), limit)?;
    Ok(fs::read(path)?)
}

pub fn check_size(bytes: u64, limit: u64) -> Result<(), Cause> {
    if bytes > limit {
        return Err(Cause::FileTooLarge { bytes, limit });
    }
    Ok(())
}

/// Decodes UTF-8, or what a byte order mark says. Invalid bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub fn read_text(path: &Path) -> Result<String, Cause> {
    Ok(decode(&read_bytes(path, MAX_MESH_BYTES)?).into_owned())
}
