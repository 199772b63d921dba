//! Tests of patterns: meshing, sewing, files and draping.

mod bodies;
mod draping;
mod editing;
mod export;
mod import;
mod meshing;
mod random_edits;
mod saved;
mod sewing;
mod support;
mod svg;
