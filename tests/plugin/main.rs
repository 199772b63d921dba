//! The plugin in a headless app, through its public API.

mod support;

#[cfg(feature = "avian")]
mod avian;
mod characters;
mod colliders;
mod detail;
#[cfg(feature = "garment")]
mod garments;
#[cfg(feature = "gltf")]
mod gltf_files;
mod hard_use;
mod lifecycle;
mod meshes;
mod morphs;
#[cfg(feature = "picking")]
mod picking;
mod pins;
mod proxies;
#[cfg(feature = "gltf")]
mod scenes;
mod sewing;
mod tearing;
mod transforms_and_time;
#[cfg(feature = "garment")]
mod walker;
