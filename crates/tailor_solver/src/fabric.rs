//! What cloth is made of.

use crate::ValueError;

/// A fabric, in physical units.
///
/// The warp runs along the grain and the weft across it. Cloth whose mesh has no grain takes the mean
/// of the two, and barely shears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fabric {
    /// Mass of a square metre, in kg/m².
    pub density: f32,
    /// Rigidity against folds that bend the warp, in N·m. Higher gives fewer, wider folds.
    pub warp_bending: f32,
    /// Rigidity against folds that bend the weft, in N·m.
    pub weft_bending: f32,
    /// Tension over strain along the warp, in N/m. Infinity is allowed.
    pub warp_stretch: f32,
    /// Tension over strain along the weft, in N/m. Infinity is allowed.
    pub weft_stretch: f32,
    /// Stiffness against skewing the weave, in N/m. Lower gives more stretch on the bias.
    pub shear: f32,
    /// In metres. Cloth keeps this far from things if it is more than the contact margin.
    pub thickness: f32,
    /// Coulomb coefficient: cloth holds on a slope whose tangent is below it.
    pub friction: f32,
    /// How quickly ripples die away, from 0 to 1. It never slows the cloth as a whole.
    pub damping: f32,
}

impl Fabric {
    /// Light and limp, with many fine folds.
    pub const SILK: Self = Self::preset(145.0, [1.5, 1.5], [500.0, 300.0, 4.0], 0.37, 0.3);
    /// Crisp shirt cotton. The default.
    pub const POPLIN: Self = Self::preset(125.0, [6.7, 5.5], [7400.0, 4100.0, 29.0], 0.61, 0.3);
    /// Trouser cotton.
    pub const TWILL: Self = Self::preset(196.0, [28.7, 23.4], [7400.0, 4100.0, 62.0], 0.99, 0.3);
    /// Heavy and stiff.
    pub const DENIM: Self = Self::preset(398.0, [98.0, 115.0], [15e3, 8e3, 210.0], 1.1, 0.2);
    /// Suiting, with soft, full folds.
    pub const WOOL: Self = Self::preset(244.0, [17.9, 11.6], [3000.0, 1700.0, 25.0], 1.01, 0.3);
    /// A stretchy T-shirt knit.
    pub const JERSEY: Self = Self::preset(176.0, [1.5, 3.2], [60.0, 30.0, 25.0], 1.29, 0.3);
    /// The heaviest and stiffest.
    pub const LEATHER: Self = Self::preset(650.0, [300.0, 300.0], [20e3, 20e3, 1500.0], 0.9, 0.5);

    /// From textile units: g/m², µN·m, N/m and mm.
    const fn preset(
        weight: f32,
        bending: [f32; 2],
        [warp_stretch, weft_stretch, shear]: [f32; 3],
        thickness: f32,
        friction: f32,
    ) -> Self {
        Self {
            density: weight / 1e3,
            warp_bending: bending[0] / 1e6,
            weft_bending: bending[1] / 1e6,
            warp_stretch,
            weft_stretch,
            shear,
            thickness: thickness / 1e3,
            friction,
            damping: 0.1,
        }
    }

    /// The fabric with one bending rigidity in all directions.
    pub const fn with_bending(self, rigidity: f32) -> Self {
        Self {
            warp_bending: rigidity,
            weft_bending: rigidity,
            ..self
        }
    }

    /// The fabric with one stiffness in all directions, the bias included.
    pub const fn with_stretch(self, stiffness: f32) -> Self {
        Self {
            warp_stretch: stiffness,
            weft_stretch: stiffness,
            shear: stiffness / 2.0,
            ..self
        }
    }

    pub(crate) fn mean_bending(&self) -> f32 {
        self.warp_bending.midpoint(self.weft_bending)
    }

    pub(crate) fn mean_stretch(&self) -> f32 {
        self.warp_stretch.midpoint(self.weft_stretch)
    }

    /// Checks that every value is in range.
    pub fn check(&self) -> Result<(), ValueError> {
        ValueError::check("the fabric's density", self.density, 1e-4..=1e3)?;
        ValueError::check("the fabric's warp_bending", self.warp_bending, 0.0..=1e3)?;
        ValueError::check("the fabric's weft_bending", self.weft_bending, 0.0..=1e3)?;
        ValueError::check(
            "the fabric's warp_stretch",
            self.warp_stretch,
            0.01..=f32::INFINITY,
        )?;
        ValueError::check(
            "the fabric's weft_stretch",
            self.weft_stretch,
            0.01..=f32::INFINITY,
        )?;
        ValueError::check("the fabric's shear", self.shear, 0.01..=f32::INFINITY)?;
        ValueError::check("the fabric's thickness", self.thickness, 0.0..=1.0)?;
        ValueError::check("the fabric's friction", self.friction, 0.0..=100.0)?;
        ValueError::check("the fabric's damping", self.damping, 0.0..=1.0)
    }
}

impl Default for Fabric {
    fn default() -> Self {
        Self::POPLIN
    }
}
