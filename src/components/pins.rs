//! Holding vertices in place.

use bevy::{ecs::entity::MapEntities, prelude::*};

use crate::{ClothVertex, VertexSelection};

/// Holds some of a cloth's vertices: to its own entity, to its skin if it is skinned, or to another
/// entity. A pin that is added while the cloth runs holds its vertex where it then is.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tailor::prelude::*;
/// # let (left_hand, right_hand) = (Entity::PLACEHOLDER, Entity::PLACEHOLDER);
/// let curtain = Pins::top(0.0);
/// let scarf = Pins::vertices([0]).to(left_hand).and(Pins::vertices([39]).to(right_hand).at(Vec3::ZERO));
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct Pins {
    /// Where two groups name one vertex, the later one holds it.
    #[entities]
    pub groups: Vec<PinGroup>,
}

/// Vertices that are held in the same way.
#[derive(MapEntities, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Default, Clone, PartialEq)]
pub struct PinGroup {
    /// The vertices held.
    pub vertices: VertexSelection,
    /// The entity that they move with, if not the cloth's own.
    #[entities]
    pub anchor: Option<Entity>,
    /// A place in the anchor's coordinates to draw them to. Without one, they stay where they are.
    pub offset: Option<Vec3>,
}

impl Pins {
    /// Pins a selection.
    pub fn new(vertices: VertexSelection) -> Self {
        Self {
            groups: vec![PinGroup {
                vertices,
                ..default()
            }],
        }
    }

    /// Pins vertices by their index in the mesh.
    pub fn vertices(vertices: impl IntoIterator<Item = u32>) -> Self {
        Self::new(VertexSelection::Vertices(vertices.into_iter().collect()))
    }

    /// Pins the vertices in a box, in the mesh's coordinates.
    pub fn within(min: Vec3, max: Vec3) -> Self {
        Self::new(VertexSelection::Within { min, max })
    }

    /// Pins the side of the mesh that faces `direction`, and all within `depth` of it.
    pub fn side(direction: Vec3, depth: f32) -> Self {
        Self::new(VertexSelection::Side { direction, depth })
    }

    /// Pins the top of the mesh, and all within `depth` of it.
    pub fn top(depth: f32) -> Self {
        Self::side(Vec3::Y, depth)
    }

    /// Has these pins move with another entity.
    pub fn to(mut self, anchor: Entity) -> Self {
        self.groups
            .iter_mut()
            .for_each(|group| group.anchor = Some(anchor));
        self
    }

    /// Draws these pins to a place in their anchor's coordinates.
    pub fn at(mut self, offset: Vec3) -> Self {
        self.groups
            .iter_mut()
            .for_each(|group| group.offset = Some(offset));
        self
    }

    /// These pins and those too.
    pub fn and(mut self, other: Self) -> Self {
        self.groups.extend(other.groups);
        self
    }
}

/// Draws a vertex to this entity and holds it there, until the component or the entity goes.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, PartialEq)]
#[require(Transform)]
pub struct ClothGrab(#[entities] pub ClothVertex);
