//! What a user puts on a cloth entity. All of it can change while the cloth runs.

mod cloth;
mod fabric;
mod forces;
mod motion;
mod pins;
mod proxy;
mod rest_length;
mod selection;
mod weights;

pub use cloth::{BendingModel, Cloth, ClothGroups, ClothQuality, ClothTearing};
pub use fabric::Fabric;
pub use forces::{Aerodynamics, ClothPressure, Wind, WindZone};
pub use motion::{ClothBlend, ClothInertia, ClothSettle, ClothTeleports, ClothTimeScale};
pub use pins::{ClothGrab, PinGroup, Pins};
pub use proxy::ClothProxy;
pub use rest_length::{LengthChange, RestLength};
pub use selection::VertexSelection;
pub use weights::{ATTRIBUTE_PIN, ClothWeights, WeightSource};
