//! The fabric of a piece.

use serde::{Deserialize, Serialize};
use tailor_solver::Fabric;

/// One of the solver's fabrics, or a fabric of your own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is the `Fabric` constant of its name")]
pub enum FabricChoice {
    Silk,
    #[default]
    Poplin,
    Twill,
    Denim,
    Wool,
    Jersey,
    Leather,
    Custom(#[serde(with = "FabricFields")] Fabric),
}

impl FabricChoice {
    /// The presets, by name.
    pub const PRESETS: [(&str, Self); 7] = [
        ("silk", Self::Silk),
        ("poplin", Self::Poplin),
        ("twill", Self::Twill),
        ("denim", Self::Denim),
        ("wool", Self::Wool),
        ("jersey", Self::Jersey),
        ("leather", Self::Leather),
    ];

    /// Its physical values.
    pub fn fabric(self) -> Fabric {
        match self {
            Self::Silk => Fabric::SILK,
            Self::Poplin => Fabric::POPLIN,
            Self::Twill => Fabric::TWILL,
            Self::Denim => Fabric::DENIM,
            Self::Wool => Fabric::WOOL,
            Self::Jersey => Fabric::JERSEY,
            Self::Leather => Fabric::LEATHER,
            Self::Custom(fabric) => fabric,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Fabric", deny_unknown_fields)]
struct FabricFields {
    density: f32,
    warp_bending: f32,
    weft_bending: f32,
    warp_stretch: f32,
    weft_stretch: f32,
    shear: f32,
    thickness: f32,
    friction: f32,
    damping: f32,
}
