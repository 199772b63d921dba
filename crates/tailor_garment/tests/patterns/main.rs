//! Tests of patterns: meshing, sewing, files and draping.

mod draping;
mod editing;
mod export;
mod import;
mod meshing;
mod reports;
mod sewing;
mod support;
