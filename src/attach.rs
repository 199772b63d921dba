//! Sewing vertices together.

use std::fmt;

use bevy::{ecs::entity::MapEntities, prelude::*};
use tailor_solver::{StitchEnd, StitchError};

use crate::{Cloth, ClothFault, Cloths, error::Faults};

/// A vertex of one cloth.
#[derive(MapEntities, Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[reflect(Clone, PartialEq, Hash)]
pub struct ClothVertex {
    /// The entity with the [`Cloth`].
    #[entities]
    pub entity: Entity,
    /// The vertex's index in its mesh.
    pub index: u32,
}

impl ClothVertex {
    /// Vertex `index` of the cloth on `entity`.
    pub const fn new(entity: Entity, index: u32) -> Self {
        Self { entity, index }
    }
}

impl fmt::Display for ClothVertex {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "vertex {} of {}", self.index, self.entity)
    }
}

/// Pairs of vertices to sew together, within one cloth or across two.
///
/// They can change at any time. A new pair closes smoothly and stays closed, and a removed one lets
/// go. A pair that is an edge of the mesh gets a rest length of 0. Order within a pair does not
/// matter, a repeat counts once, and the pairs of a despawned cloth are dropped.
#[derive(Resource, MapEntities, Reflect, Clone, Debug, Default, PartialEq)]
#[component(map_entities)]
#[reflect(Resource, Default, Clone, PartialEq)]
pub struct AttachPairs {
    #[entities]
    pairs: Vec<AttachPair>,
}

#[derive(MapEntities, Reflect, Clone, Copy, Debug, PartialEq)]
struct AttachPair(#[entities] ClothVertex, #[entities] ClothVertex);

impl AttachPairs {
    /// Adds a pair.
    pub fn add(&mut self, a: ClothVertex, b: ClothVertex) {
        self.pairs.push(AttachPair(a, b));
    }

    /// Removes a pair, in either order and however often it was added.
    pub fn remove(&mut self, a: ClothVertex, b: ClothVertex) {
        self.retain(|pair| pair != [a, b] && pair != [b, a]);
    }

    /// Whether a pair is there, in either order.
    pub fn contains(&self, a: ClothVertex, b: ClothVertex) -> bool {
        self.iter().any(|pair| pair == [a, b] || pair == [b, a])
    }

    /// Keeps only the pairs that `keep` accepts.
    pub fn retain(&mut self, mut keep: impl FnMut([ClothVertex; 2]) -> bool) {
        self.pairs.retain(|pair| keep([pair.0, pair.1]));
    }

    /// Removes every pair.
    pub fn clear(&mut self) {
        self.pairs.clear();
    }

    /// The pairs, in the order added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = [ClothVertex; 2]> {
        self.pairs.iter().map(|pair| [pair.0, pair.1])
    }
}

pub(crate) fn drop_pairs_of_despawned(
    despawned: On<Despawn<Cloth>>,
    mut pairs: ResMut<AttachPairs>,
) {
    let is_on_it = |pair: [ClothVertex; 2]| pair.iter().any(|end| end.entity == despawned.entity);
    if pairs.iter().any(is_on_it) {
        pairs.retain(|pair| !is_on_it(pair));
    }
}

pub(crate) fn sew(
    pairs: Res<AttachPairs>,
    is_cloth: Query<(), With<Cloth>>,
    mut cloths: ResMut<Cloths>,
    mut faults: Faults,
) {
    let has_new_cloth = std::mem::take(&mut cloths.stitches_are_stale) && !pairs.pairs.is_empty();
    if !has_new_cloth && !pairs.is_changed() {
        return;
    }
    let mut report = |pair: [ClothVertex; 2], cause| {
        faults.report(pair[0].entity, ClothFault::Pair { pair, cause })
    };
    // `None` is a cloth that has not started yet. Its pairs are read again when it does.
    let end = |vertex: ClothVertex| match cloths
        .live
        .get(&vertex.entity)
        .and_then(|live| Some((live.slot.id()?, &live.rest)))
    {
        Some((cloth, rest)) => Ok(Some(StitchEnd {
            cloth,
            vertex: rest.simulated_vertex(vertex.index)?,
        })),
        None if is_cloth.contains(vertex.entity) => Ok(None),
        None => Err(StitchError::NoCloth),
    };
    let (mut sewn, mut stitches) = (Vec::new(), Vec::new());
    for pair in pairs.iter() {
        match pair.map(end) {
            [Err(cause), _] | [_, Err(cause)] => report(pair, cause),
            // Through a proxy, two vertices can be one particle already.
            [Ok(Some(a)), Ok(Some(b))] if a != b || pair[0] == pair[1] => {
                sewn.push(pair);
                stitches.push([a, b]);
            }
            _ => {}
        }
    }
    for (index, cause) in cloths.solver.set_stitches(&stitches) {
        report(sewn[index], cause);
    }
}
