//! The running cloths, and how game code reaches them.

mod access;
mod live;
mod queries;

pub use access::{ClothMut, ClothRef};
use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
pub(crate) use live::{Live, Slot};
pub use queries::{ClothContact, ClothCrossing, ClothHit};
use tailor_solver::{ClothId, ColliderId, Solver};

/// The running cloths: read them, push them, cut them, and cast rays at them.
///
/// Positions and directions are in world space, and vertices are indices into each cloth's own mesh.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tailor::prelude::*;
/// fn shoot(mut cloths: ResMut<Cloths>) {
///     let ray = Ray3d::new(Vec3::Z * 5.0, Dir3::NEG_Z);
///     if let Some(hit) = cloths.raycast(ray)
///         && let Some(mut cloth) = cloths.get_mut(hit.vertex.entity)
///     {
///         cloth.push(hit.point, 0.2, ray.direction * 5.0);
///     }
/// }
/// ```
#[derive(Resource, Default)]
pub struct Cloths {
    pub(crate) solver: Solver,
    pub(crate) live: EntityHashMap<Live>,
    /// Those of `live` that are not in the solver yet, in the order that they came.
    pub(crate) waiting: Vec<Entity>,
    pub(crate) entities: HashMap<ClothId, Entity>,
    pub(crate) collider_entities: HashMap<ColliderId, Entity>,
    pub(crate) stitches_are_stale: bool,
}

impl Cloths {
    /// The cloth on an entity, once it has started.
    pub fn get(&self, entity: Entity) -> Option<ClothRef<'_>> {
        let live = self.live.get(&entity)?;
        Some(ClothRef {
            cloth: &self.solver[live.slot.id()?],
            live,
        })
    }

    /// The cloth on an entity, once it has started, to be changed.
    pub fn get_mut(&mut self, entity: Entity) -> Option<ClothMut<'_>> {
        let live = self.live.get_mut(&entity)?;
        Some(ClothMut {
            cloth: &mut self.solver[live.slot.id()?],
            live,
        })
    }

    /// Every cloth that has started, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (Entity, ClothRef<'_>)> {
        self.live
            .keys()
            .filter_map(|&entity| Some((entity, self.get(entity)?)))
    }

    /// If the new cloth `carries_on` from the old one, it takes over its shape and motion.
    pub(crate) fn insert(&mut self, entity: Entity, mut live: Live, carries_on: bool) {
        if let (Some(old), Slot::New(cloth)) =
            (self.get(entity).filter(|_| carries_on), &mut live.slot)
        {
            for &vertex in live.rest.simulated.vertices() {
                let drawn = live.rest.drawn_vertex(vertex);
                if let Ok((position, velocity)) = old.state(drawn) {
                    cloth
                        .set_position(vertex, position)
                        .and(cloth.set_velocity(vertex, velocity))
                        .expect("the vertex has a particle");
                }
            }
            (live.carries_on, live.wants_reset) = (true, false);
        }
        // Until the new mesh is drawn, the old one stands for the same source.
        live.drawn = self.remove(entity).map(|old| old.drawn).unwrap_or_default();
        self.live.insert(entity, live);
        self.waiting.push(entity);
    }

    pub(crate) fn remove(&mut self, entity: Entity) -> Option<Live> {
        let live = self.live.remove(&entity)?;
        if let Some(id) = live.slot.id() {
            self.solver.remove_cloth(id);
            self.entities.remove(&id);
        }
        self.waiting.retain(|&waiting| waiting != entity);
        Some(live)
    }
}
