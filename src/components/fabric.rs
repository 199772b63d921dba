//! What cloth is made of.

use bevy::prelude::*;
use tailor_solver as solver;

/// A fabric, in physical units. Start from a preset: `Fabric { friction: 0.8, ..Fabric::WOOL }`.
///
/// The warp runs along the V axis of the mesh's UVs, and the weft across it. A mesh with no UVs takes
/// the mean of the two, and barely shears.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct Fabric {
    /// Mass of a square metre, in kg/m².
    pub density: f32,
    /// Rigidity against folds that bend the warp, in N·m. Higher gives fewer, wider folds.
    pub warp_bending: f32,
    /// Rigidity against folds that bend the weft, in N·m.
    pub weft_bending: f32,
    /// Tension over strain along the warp, in N/m.
    pub warp_stretch: f32,
    /// Tension over strain along the weft, in N/m.
    pub weft_stretch: f32,
    /// Stiffness against skewing the weave, in N/m. Lower gives more stretch on the bias.
    pub shear: f32,
    /// In metres. It takes the place of [`Cloth::margin`](crate::Cloth::margin) if it is more.
    pub thickness: f32,
    /// Coulomb coefficient: cloth holds on a slope whose tangent is below it.
    pub friction: f32,
    /// How quickly ripples die away, from 0 to 1. It never slows the cloth as a whole.
    pub damping: f32,
}

/// The solver has no Bevy in it, so its fabric cannot be the component. The fields are the same.
macro_rules! convert {
    ($fabric:expr => $($to:ident)::+) => {
        convert!($fabric => $($to)::+, density warp_bending weft_bending warp_stretch weft_stretch shear thickness friction damping)
    };
    ($fabric:expr => $($to:ident)::+, $($field:ident)*) => {
        $($to)::+ { $($field: $fabric.$field),* }
    };
}

impl Fabric {
    /// Light and limp, with many fine folds.
    pub const SILK: Self = Self::of(solver::Fabric::SILK);
    /// Crisp shirt cotton. The default.
    pub const POPLIN: Self = Self::of(solver::Fabric::POPLIN);
    /// Trouser cotton.
    pub const TWILL: Self = Self::of(solver::Fabric::TWILL);
    /// Heavy and stiff.
    pub const DENIM: Self = Self::of(solver::Fabric::DENIM);
    /// Suiting, with soft, full folds.
    pub const WOOL: Self = Self::of(solver::Fabric::WOOL);
    /// A stretchy T-shirt knit.
    pub const JERSEY: Self = Self::of(solver::Fabric::JERSEY);
    /// The heaviest and stiffest.
    pub const LEATHER: Self = Self::of(solver::Fabric::LEATHER);

    /// Every preset, with its name.
    pub const PRESETS: [(&'static str, Self); 7] = [
        ("Silk", Self::SILK),
        ("Poplin", Self::POPLIN),
        ("Twill", Self::TWILL),
        ("Denim", Self::DENIM),
        ("Wool", Self::WOOL),
        ("Jersey", Self::JERSEY),
        ("Leather", Self::LEATHER),
    ];

    pub(crate) const fn of(fabric: solver::Fabric) -> Self {
        convert!(fabric => Fabric)
    }
}

impl Default for Fabric {
    fn default() -> Self {
        Self::POPLIN
    }
}

impl From<Fabric> for solver::Fabric {
    fn from(fabric: Fabric) -> Self {
        convert!(fabric => solver::Fabric)
    }
}
