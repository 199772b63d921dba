//! The solver against physics and known values.

mod snags;
mod solids;
mod support;

mod air;
mod ballast;
mod bending;
mod bodies;
mod colliders;
mod cutting;
mod input;
mod mesh_colliders;
mod motion;
mod proxy;
mod self_collision;
mod settling;
mod sewing;
mod skin;
mod sleep;
mod stretch;
mod wearing;
