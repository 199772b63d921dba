//! Tests of patterns: meshing, sewing, files and draping.

mod draping;
mod editing;
mod export;
mod import;
mod meshing;
mod random_edits;
mod reports;
mod sewing;
mod support;
