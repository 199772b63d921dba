//! Loads the body that a studio names.

use glam::{Quat, Vec3};

use super::EditError;
use crate::{Body, DrapeError, Mannequin, TriangleMesh, Wearer, read_mesh};

/// The units that mesh files come in, each with its length in metres.
pub const UNITS: [(&str, f32); 5] = [
    ("metres", 1.0),
    ("decimetres", 0.1),
    ("inches", 0.0254),
    ("centimetres", 0.01),
    ("millimetres", 0.001),
];

/// Of the [`UNITS`], the one that brings a mesh's longest side nearest to `expected` metres. Inches
/// and decimetres are rare, so they have to come twice as near.
pub fn likely_unit(mesh: &TriangleMesh, expected: f32) -> f32 {
    let (low, high) = mesh.bounds();
    let error = |unit: &f32| {
        let halvings = ((high - low).max_element() * unit / expected).log2().abs();
        halvings + f32::from([0.1, 0.0254].contains(unit))
    };
    let units = UNITS.iter().map(|unit| unit.1);
    units
        .min_by(|a, b| error(a).total_cmp(&error(b)))
        .unwrap_or(1.0)
}

/// A [`Wearer`], ready to draw and to drape on.
#[derive(Debug)]
pub struct Model {
    /// In metres, standing on y = 0.
    pub mesh: TriangleMesh,
    /// The same, measured.
    pub body: Body,
}

impl Model {
    /// Builds the mannequin, or reads the file.
    pub fn load(wearer: &Wearer) -> Result<Self, EditError> {
        let mesh = match wearer {
            Wearer::Mannequin(size) => (&Mannequin::new(size).map_err(DrapeError::from)?).into(),
            Wearer::Model { path, unit, z_up } => {
                let mut mesh = read_mesh(path)?;
                let turn = Quat::from_rotation_x(if *z_up { -90f32.to_radians() } else { 0.0 });
                (mesh.positions.iter_mut()).for_each(|at| *at = turn * *at * *unit);
                let soles = Vec3::Y * mesh.bounds().0.y;
                (mesh.positions.iter_mut()).for_each(|at| *at -= soles);
                mesh
            }
        };
        Ok(Self {
            body: Body::new(&mesh)?,
            mesh,
        })
    }
}
