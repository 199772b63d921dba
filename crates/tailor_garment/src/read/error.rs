//! What can go wrong in reading a file.

use std::{
    io,
    path::{Path, PathBuf},
};

use thiserror::Error;

use super::{MAX_ELEMENTS, VERSION};
use crate::PatternError;

/// A file could not be read. The message names the file and the cause.
#[derive(Debug, Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct ReadError {
    path: PathBuf,
    cause: Box<Cause>,
}

impl ReadError {
    pub(super) fn new(path: &Path, cause: Cause) -> Self {
        Self {
            path: path.to_owned(),
            cause: Box::new(cause),
        }
    }
}

#[derive(Debug, Error)]
pub(super) enum Cause {
    #[error("the name must end in {0}")]
    UnknownFormat(&'static str),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it is empty")]
    Empty,
    #[error("it has {bytes} bytes, and the limit is {} MiB", limit >> 20)]
    FileTooLarge { bytes: u64, limit: u64 },
    #[error("it has no triangles")]
    NoTriangles,
    #[error("the {what} of vertex {vertex} (counted from 0) is not finite")]
    NotFinite { what: &'static str, vertex: usize },

    #[error(transparent)]
    Obj(tobj::LoadError),
    #[error("line {line}: {error} in `{text:.80}`")]
    ObjLine {
        line: usize,
        text: String,
        error: tobj::LoadError,
    },

    #[error("invalid glTF: {0}")]
    Gltf(#[from] gltf::Error),
    #[error("invalid glTF: {0}")]
    InvalidGltf(String),
    #[error("it requires the extension {0}, which is not supported; export it without that")]
    RequiredExtension(String),
    #[error("its buffer {}: {cause}", path.display())]
    Buffer { path: PathBuf, cause: Box<Cause> },
    #[error("it expands to more than {MAX_ELEMENTS} vertices or triangles")]
    TooManyElements,

    #[error(transparent)]
    Pattern(#[from] PatternError),
    #[error("it is not a GarmentCode specification: {0}")]
    Json(#[from] serde_json::Error),
    #[error("it is not a garment file: {0}")]
    Ron(#[from] ron::error::SpannedError),
    #[error("it is in version {0} of the format, and this program reads up to version {VERSION}")]
    Version(u32),
    #[error(transparent)]
    Svg(#[from] usvg::Error),
    #[error("its <use> elements expand it past {} MiB", .0 >> 20)]
    SvgExpands(u64),
    #[error(
        "it has no closed, undashed outline of 2 cm² or more; join each panel's lines into one path"
    )]
    NoOutlines,
}
