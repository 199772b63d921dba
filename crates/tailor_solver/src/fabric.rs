//! What cloth is made of.

use crate::ValueError;

/// A fabric, in physical units. It is the same in every direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fabric {
    /// Mass of a square metre, in kg/m².
    pub density: f32,
    /// Bending rigidity, in N·m. Higher gives fewer, wider folds.
    pub bending: f32,
    /// The pull on a metre's width that would double its length, in N/m. Infinity is allowed.
    pub stretch: f32,
    /// In metres. Cloth keeps this far from things if it is more than the contact margin.
    pub thickness: f32,
    /// Coulomb coefficient: cloth holds on a slope whose tangent is below it.
    pub friction: f32,
    /// How quickly ripples die away, from 0 to 1. It never slows the cloth as a whole.
    pub damping: f32,
}

impl Fabric {
    /// Light and limp, with many fine folds.
    pub const SILK: Self = Self::preset(145.0, 1.5, 400.0, 0.37, 0.3);
    /// Crisp shirt cotton. The default.
    pub const POPLIN: Self = Self::preset(125.0, 6.1, 5750.0, 0.61, 0.3);
    /// Trouser cotton.
    pub const TWILL: Self = Self::preset(196.0, 26.0, 5750.0, 0.99, 0.3);
    /// Heavy and stiff.
    pub const DENIM: Self = Self::preset(398.0, 106.0, 11_500.0, 1.1, 0.2);
    /// Suiting, with soft, full folds.
    pub const WOOL: Self = Self::preset(244.0, 14.8, 2350.0, 1.01, 0.3);
    /// A stretchy T-shirt knit.
    pub const JERSEY: Self = Self::preset(176.0, 2.4, 45.0, 1.29, 0.3);
    /// The heaviest and stiffest.
    pub const LEATHER: Self = Self::preset(650.0, 300.0, 20_000.0, 0.9, 0.5);

    /// From textile units: g/m², µN·m, N/m and mm.
    const fn preset(
        weight: f32,
        bending: f32,
        stretch: f32,
        thickness: f32,
        friction: f32,
    ) -> Self {
        Self {
            density: weight / 1e3,
            bending: bending / 1e6,
            stretch,
            thickness: thickness / 1e3,
            friction,
            damping: 0.1,
        }
    }

    pub(crate) fn check(&self) -> Result<(), ValueError> {
        ValueError::check("the fabric's density", self.density, 1e-4..=1e3)?;
        ValueError::check("the fabric's bending", self.bending, 0.0..=1e3)?;
        ValueError::check("the fabric's stretch", self.stretch, 0.01..=f32::INFINITY)?;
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
