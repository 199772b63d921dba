//! Reads files, within a size limit.

use std::{fs, path::Path};

use super::Cause;

/// Hundreds of times the size of a detailed garment.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Cause> {
    let metadata = fs::metadata(path)?;
    // A pipe or a device has no length to hold to the limit.
    if !metadata.is_file() {
        return Err(Cause::NotAFile);
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(Cause::FileTooLarge(metadata.len()));
    }
    Ok(fs::read(path)?)
}

/// Decodes UTF-8, or what a byte order mark says. Invalid bytes become U+FFFD.
pub fn read_text(path: &Path) -> Result<String, Cause> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path)?).0.into_owned())
}
