//! Our own patterns, drafted to a mannequin's measurements.

mod lower;
mod table;
mod upper;

use self::table::Table;
use crate::{Body, DrapeError, FabricChoice, Garment, Mannequin, TriangleMesh};

/// A pattern that can be drafted to measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draft {
    /// In jersey, with short sleeves.
    TShirt,
    /// Gathered to twice its stiffened waistband.
    Skirt,
    /// A sleeveless bodice with darts, on a flared skirt.
    Dress,
    /// In twill, with straight legs.
    Trousers,
}

impl Draft {
    /// All of them, by name.
    pub const ALL: [(&str, Self); 4] = [
        ("tshirt", Self::TShirt),
        ("skirt", Self::Skirt),
        ("dress", Self::Dress),
        ("trousers", Self::Trousers),
    ];

    /// The pattern, to the mannequin's measurements and laid out round it.
    pub fn draft(self, mannequin: &Mannequin) -> Result<Garment, DrapeError> {
        let (draw, fabric, color): (fn(&mut Table, &Mannequin), _, _) = match self {
            Self::TShirt => (upper::t_shirt, FabricChoice::Jersey, [232, 226, 212]),
            Self::Skirt => (lower::skirt, FabricChoice::Poplin, [214, 164, 62]),
            Self::Dress => (upper::dress, FabricChoice::Poplin, [178, 44, 58]),
            Self::Trousers => (lower::trousers, FabricChoice::Twill, [62, 82, 120]),
        };
        let mut table = Table {
            color,
            ..Table::default()
        };
        draw(&mut table, mannequin);
        table.garment.set_fabric(fabric);
        table.garment.figure = Some(Body::new(&mannequin.into())?.figure());
        Ok(table.garment)
    }
}

impl From<&Mannequin> for TriangleMesh {
    fn from(mannequin: &Mannequin) -> Self {
        Self {
            positions: mannequin.positions.clone(),
            uvs: None,
            triangles: mannequin.triangles.clone(),
        }
    }
}

/// Where pieces lie, before and behind the body and clear of it.
fn depths(mannequin: &Mannequin) -> [f32; 2] {
    let depths = mannequin.positions.iter().map(|at| at.z);
    [
        depths.clone().fold(0.0, f32::max) + 0.03,
        depths.fold(0.0, f32::min) - 0.03,
    ]
}
