//! Tests of patterns: meshing, sewing, files and draping.

mod draping;
mod export;
mod import;
mod meshing;
mod sewing;
mod support;
