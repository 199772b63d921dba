//! Reads files, within a size limit.

use std::{
    borrow::Cow,
    fs::{self, File},
    io::Read,
    path::Path,
};

use super::Cause;

/// Hundreds of times the size of a detailed garment.
pub const MAX_MESH_BYTES: u64 = 1 << 30;

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Cause> {
    check_size(length(path)?, limit)?;
    Ok(fs::read(path)?)
}

/// The first `count` bytes, or all that there are.
pub fn read_start(path: &Path, count: u64) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::with_capacity(length(path)?.min(count) as usize);
    File::open(path)?.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn length(path: &Path) -> Result<u64, Cause> {
    let metadata = fs::metadata(path)?;
    // A pipe or a device has no length to hold to the limit.
    (metadata.is_file().then_some(metadata.len())).ok_or(Cause::NotAFile)
}

pub fn check_size(bytes: u64, limit: u64) -> Result<(), Cause> {
    match bytes {
        0 => Err(Cause::Empty),
        _ if bytes > limit => Err(Cause::FileTooLarge { bytes, limit }),
        _ => Ok(()),
    }
}

/// Decodes UTF-8, or what a byte order mark says. Invalid bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub fn read_text(path: &Path) -> Result<String, Cause> {
    Ok(decode(&read_bytes(path, MAX_MESH_BYTES)?).into_owned())
}
