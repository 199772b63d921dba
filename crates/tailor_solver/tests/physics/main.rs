//! The solver against physics and known values.

mod support;

mod air;
mod bending;
mod cutting;
mod input;
mod motion;
mod proxy;
mod sewing;
mod skin;
mod sleep;
mod stretch;
mod wearing;
