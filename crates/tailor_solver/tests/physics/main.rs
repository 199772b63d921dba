//! The solver against physics and known values.

mod support;

mod bending;
mod input;
mod motion;
mod sewing;
mod stretch;
