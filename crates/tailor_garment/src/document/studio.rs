//! The surroundings that a garment is made in.

use std::path::PathBuf;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tailor_solver::{BendingModel, Quality};

use crate::{DEFAULT_EDGE, Measurements};

/// How a garment is tried out. The default is our mannequin, on a floor, in still air.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Studio {
    /// What cloth collides with. Only the first body counts.
    pub props: Vec<Prop>,
    /// The edge length that panels are meshed at.
    pub edge: f32,
    /// In m/s.
    pub wind: Vec3,
    /// How much unwanted stretch is traded for speed.
    #[serde(with = "QualityFields")]
    pub quality: Quality,
    /// How cloth resists folding.
    #[serde(with = "BendingFields")]
    pub bending: BendingModel,
    /// Whether cloth collides with itself.
    pub self_collision: bool,
}

impl Default for Studio {
    fn default() -> Self {
        let mannequin = PropShape::Body(Wearer::Mannequin(Measurements::default()));
        Self {
            props: vec![
                Prop::new("Mannequin", mannequin),
                Prop::new("Floor", PropShape::Floor),
            ],
            edge: DEFAULT_EDGE,
            wind: Vec3::ZERO,
            quality: Quality::default(),
            bending: BendingModel::default(),
            self_collision: true,
        }
    }
}

impl Studio {
    /// The body, if there is one.
    pub fn wearer(&self) -> Option<&Wearer> {
        self.props.iter().find_map(|prop| match &prop.shape {
            PropShape::Body(wearer) => Some(wearer),
            _ => None,
        })
    }

    /// Puts a body in the place of the present one.
    pub fn set_wearer(&mut self, name: impl Into<String>, wearer: Wearer) {
        (self.props).retain(|prop| !matches!(prop.shape, PropShape::Body(_)));
        (self.props).insert(0, Prop::new(name, PropShape::Body(wearer)));
    }
}

/// Something that cloth collides with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prop {
    /// What the editor calls it.
    pub name: String,
    /// What it is.
    pub shape: PropShape,
    /// Whether the editor leaves it undrawn. Cloth still meets it.
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub hidden: bool,
}

impl Prop {
    /// One that is drawn.
    pub fn new(name: impl Into<String>, shape: PropShape) -> Self {
        Self {
            name: name.into(),
            shape,
            hidden: false,
        }
    }
}

/// The shape of a [`Prop`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum PropShape {
    /// What the garment is sewn on to.
    Body(Wearer),
    /// Everything below y = 0.
    Floor,
    /// An upright post with round ends, or a ball.
    Capsule {
        /// Its middle.
        center: Vec3,
        /// Of its ends.
        radius: f32,
        /// Between the centres of its ends.
        length: f32,
    },
}

/// Where a body comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Wearer {
    /// Our [`Mannequin`](crate::Mannequin).
    Mannequin(Measurements),
    /// A file that [`read_mesh`](crate::read_mesh) reads. It is stood on the floor.
    Model {
        /// The file, which is not copied into the garment.
        path: PathBuf,
        /// How many metres one of its units is.
        unit: f32,
        /// Whether its head is towards +Z, and not +Y.
        z_up: bool,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Quality")]
enum QualityFields {
    Low,
    Medium,
    High,
    Substeps(u32),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "BendingModel")]
enum BendingFields {
    Fast,
    Isometric,
}
