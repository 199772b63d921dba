//! Painted weights.

use bevy::{
    mesh::{MeshVertexAttribute, VertexFormat},
    prelude::*,
};

/// The attribute for a glTF file's `_PIN` weights. Register it, without the underscore:
/// `GltfPlugin::default().add_custom_vertex_attribute("PIN", ATTRIBUTE_PIN)`.
pub const ATTRIBUTE_PIN: MeshVertexAttribute =
    MeshVertexAttribute::new("PIN", 0x7a11_0c10, VertexFormat::Float32);

/// Says how far each vertex may leave its animated place. A weight of 1 pins it, so a mesh that is
/// only partly cloth has 1 everywhere else. A weight of 0 lets it go [`max_distance`](Self::max_distance).
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct ClothWeights {
    /// Where the weights are.
    pub source: WeightSource,
    /// In metres. The default is 1.
    pub max_distance: f32,
    /// How far, in metres, a vertex may sink behind its animated place, against its normal. This keeps
    /// close-fitting cloth out of a body that has no collider.
    pub backstop: Option<f32>,
}

/// Where a mesh keeps its weights.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(Clone, PartialEq)]
pub enum WeightSource {
    /// A float attribute with this name.
    Attribute(String),
    /// This channel of the vertex colours, from 0 for red to 3 for alpha. The colours are then not
    /// drawn.
    Color(u8),
    /// One value for each vertex.
    Values(Vec<f32>),
}

impl ClothWeights {
    /// Weights from `source`, with the default reach and no backstop.
    pub const fn new(source: WeightSource) -> Self {
        Self {
            source,
            max_distance: 1.0,
            backstop: None,
        }
    }

    /// Weights from the red channel of the vertex colours.
    pub const fn from_red() -> Self {
        Self::new(WeightSource::Color(0))
    }

    /// Sets how far a vertex of weight 0 may go, in metres.
    pub const fn with_max_distance(mut self, distance: f32) -> Self {
        self.max_distance = distance;
        self
    }

    /// Sets how far a vertex may sink behind its animated place, in metres.
    pub const fn with_backstop(mut self, distance: f32) -> Self {
        self.backstop = Some(distance);
        self
    }
}

/// Weights from [`ATTRIBUTE_PIN`].
impl Default for ClothWeights {
    fn default() -> Self {
        Self::new(WeightSource::Attribute(ATTRIBUTE_PIN.name.into()))
    }
}
