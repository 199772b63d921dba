//! Garments to start from.

use bevy::prelude::*;
use tailor_garment::*;

use super::Outcome;
use crate::common::character::MANNEQUIN;

#[derive(Clone, Copy, PartialEq)]
pub enum Sample {
    Draft(Draft),
    TwoPanels,
    Tube,
}

impl Sample {
    pub const ALL: [Self; 6] = [
        Self::Draft(Draft::Dress),
        Self::Draft(Draft::TShirt),
        Self::Draft(Draft::Skirt),
        Self::Draft(Draft::Trousers),
        Self::TwoPanels,
        Self::Tube,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Draft(Draft::Dress) => "Dress",
            Self::Draft(Draft::TShirt) => "T-shirt",
            Self::Draft(Draft::Skirt) => "Skirt",
            Self::Draft(Draft::Trousers) => "Trousers",
            Self::TwoPanels => "Two panels",
            Self::Tube => "Sewn tube",
        }
    }

    pub(super) fn garment(self) -> Outcome<Garment> {
        let mut garment = Garment::default();
        garment
            .studio
            .props
            .retain(|prop| prop.shape == PropShape::Floor);
        garment.studio.edge = 0.025;
        match self {
            Self::Draft(draft) => garment = draft.draft(&MANNEQUIN)?,
            Self::TwoPanels => {
                let places = [("Left", -0.4, RED), ("Right", 0.4, BLUE)];
                garment.pieces.extend(
                    places.map(|(name, x, color)| hanging(name, Vec3::X * x, color, &[-0.3, 0.3])),
                );
            }
            Self::Tube => {
                let places = [("Front", 0.19, RED), ("Back", -0.19, BLUE)];
                garment.pieces.extend(
                    places.map(|(name, z, color)| hanging(name, Vec3::Z * z, color, &[0.0])),
                );
                garment.pieces[1].placement.rotation.y = 180.0;
                garment.sew([Run::new(0, 1)], [Run::new(1, 3)])?;
                garment.sew([Run::new(0, 3)], [Run::new(1, 1)])?;
                let form = PropShape::Capsule {
                    center: Vec3::Y * 0.87,
                    radius: 0.17,
                    length: 1.4,
                };
                garment.studio.props.push(Prop::new("Form", form));
            }
        }
        Ok(garment)
    }
}

const RED: [u8; 3] = [196, 62, 54];
const BLUE: [u8; 3] = [62, 108, 186];

/// A rectangle that is pinned at these places along its top.
fn hanging(name: &str, offset: Vec3, color: [u8; 3], pins: &[f32]) -> Piece {
    let corners = [(-0.3, -0.9), (0.3, -0.9), (0.3, 0.0), (-0.3, 0.0)].map(Vec2::from);
    let pin = |&x: &f32| Pin {
        at: Spot::Flat(Vec2::X * x),
        radius: 0.0,
        to: Anchor::World,
        slack: 0.0,
    };
    Piece {
        placement: Placement::at(Vec3::Y * 1.55 + offset),
        color,
        print: Print::Gingham,
        pins: pins.iter().map(pin).collect(),
        ..Piece::panel_of(name, Outline::polygon(corners))
    }
}
