//! Cloth on animated characters.

mod bind_pose;
mod body;
#[cfg(feature = "gltf")]
pub(crate) mod scene;
mod skin_from_body;

pub(crate) use body::{Bodies, Body, BodyKey, BodyMesh};
#[cfg(feature = "gltf")]
pub use scene::{InScene, UnderJoint};
pub use skin_from_body::SkinFromBody;
pub(crate) use skin_from_body::take_skins;
