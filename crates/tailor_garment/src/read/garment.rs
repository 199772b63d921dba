//! Picks a reader for a pattern and checks what it returns.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Cause, ReadError, file, garmentcode, svg};
use crate::Garment;

/// The version of `.garment.ron` that is written, and the newest that is read.
pub(crate) const VERSION: u32 = 2;

/// A reader, and the most bytes that it is given.
type Format = (fn(&str) -> Result<Garment, Cause>, u64);

/// A `.garment.ron` file.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GarmentFile<G> {
    pub version: u32,
    pub garment: G,
}

#[derive(Deserialize)]
#[serde(rename = "GarmentFile")]
struct Header {
    version: u32,
}

impl Garment {
    /// Reads a file. See [`parse`](Self::parse) for the formats.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let bytes = format_of(path).and_then(|(_, limit)| file::read_bytes(path, limit));
        Self::parse(&bytes.map_err(|cause| ReadError::new(path, cause))?, path)
    }

    /// Parses the contents of a `.garment.ron`, a GarmentCode `.json` or an `.svg`. The extension
    /// of `name`, in any case, says which; no file is opened. Text is UTF-8, or UTF-16 with a byte
    /// order mark.
    pub fn parse(bytes: &[u8], name: impl AsRef<Path>) -> Result<Self, ReadError> {
        let name = name.as_ref();
        parse_by_extension(bytes, name).map_err(|cause| ReadError::new(name, cause))
    }
}

fn format_of(name: &Path) -> Result<Format, Cause> {
    let extension = name.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        // Several times the size of the largest garment that can be meshed.
        Some("ron") => Ok((parse_ron, 256 << 20)),
        // A hundred times a complex pattern. Parsed, it can take forty times its size.
        Some("json") => Ok((garmentcode::parse, 8 << 20)),
        Some("svg") => Ok((svg::parse, svg::MAX_BYTES)),
        _ => Err(Cause::UnknownFormat(".garment.ron, .json or .svg")),
    }
}

fn parse_by_extension(bytes: &[u8], name: &Path) -> Result<Garment, Cause> {
    let (parse, limit) = format_of(name)?;
    file::check_size(bytes.len() as u64, limit)?;
    let garment = parse(&file::decode(bytes))?;
    garment.check()?;
    Ok(garment)
}

fn parse_ron(text: &str) -> Result<Garment, Cause> {
    let file = ron::from_str::<GarmentFile<Garment>>(text);
    // A file from a newer version should be refused as that, whatever else is new in it.
    let version = match &file {
        Ok(file) => file.version,
        Err(_) => ron::from_str(text).map_or(VERSION, |header: Header| header.version),
    };
    // Each version so far has only added optional fields.
    if !(1..=VERSION).contains(&version) {
        return Err(Cause::Version(version));
    }
    Ok(file?.garment)
}
