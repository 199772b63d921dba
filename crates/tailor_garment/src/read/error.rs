//! What can go wrong in reading a mesh.

use std::{
    io,
    path::{Path, PathBuf},
};

use thiserror::Error;

use super::{file::MAX_FILE_BYTES, gltf::MAX_ELEMENTS};

/// A mesh file could not be read. The message names the file and the cause.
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
    #[error("the name must end in .obj, .gltf or .glb")]
    UnknownFormat,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it has {0} bytes, and the limit is {limit} GiB", limit = MAX_FILE_BYTES >> 30)]
    FileTooLarge(u64),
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

    #[error(transparent)]
    Gltf(#[from] gltf::Error),
    #[error("invalid glTF: {0}")]
    InvalidGltf(String),
    #[error("it requires the extension {0}, which is not supported; export it without that")]
    RequiredExtension(String),
    #[error("its buffer {}: {cause}", path.display())]
    Buffer { path: PathBuf, cause: Box<Cause> },
    #[error("it expands to more than {MAX_ELEMENTS} vertices or triangles")]
    TooManyElements,
}
