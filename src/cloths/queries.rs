//! Rays, contacts and crossings.

use bevy::prelude::*;
use tailor_solver::ClothId;

use crate::{ClothVertex, Cloths};

/// Where a ray meets cloth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClothHit {
    /// The cloth, and its vertex nearest to the hit.
    pub vertex: ClothVertex,
    /// In the world.
    pub point: Vec3,
    /// The cloth's normal, on the side that the ray came from.
    pub normal: Vec3,
    /// From the ray's origin, in metres.
    pub distance: f32,
}

/// An edge of a cloth that passes through a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClothCrossing {
    /// The edge's ends.
    pub edge: [ClothVertex; 2],
    /// The cloth, which may be the same one, or the mesh collider that it passes through.
    pub through: Entity,
    /// In the world.
    pub point: Vec3,
}

/// A place where cloth presses on cloth or on a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClothContact {
    /// The cloth.
    pub cloth: Entity,
    /// The cloth, which may be the same one, or the collider that it presses on.
    pub other: Entity,
    /// In the world.
    pub point: Vec3,
    /// The way that the cloth is pushed.
    pub normal: Vec3,
}

impl Cloths {
    /// The first cloth along a ray, as it is deformed and from either side.
    pub fn raycast(&self, ray: Ray3d) -> Option<ClothHit> {
        self.raycast_all(ray)
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The first hit on each cloth along a ray, in no particular order.
    pub fn raycast_all(&self, ray: Ray3d) -> impl Iterator<Item = ClothHit> {
        self.iter().filter_map(move |(entity, cloth)| {
            let hit = cloth.cloth.raycast(ray.origin.as_dvec3(), *ray.direction)?;
            let vertex = ClothVertex::new(entity, cloth.live.rest.drawn_vertex(hit.vertex));
            Some(ClothHit {
                vertex,
                point: ray.get_point(hit.distance),
                normal: hit.normal,
                distance: hit.distance,
            })
        })
    }

    /// Every cloth edge that passes through cloth or through a mesh collider. This searches afresh,
    /// so it is for tools and tests rather than for every frame of a game.
    pub fn crossings(&self) -> Vec<ClothCrossing> {
        let through_cloth = self
            .solver
            .cloth_crossings()
            .into_iter()
            .map(|found| ClothCrossing {
                edge: self.edge(found.edge_cloth, found.edge),
                through: self.entities[&found.triangle_cloth],
                point: found.point.as_vec3(),
            });
        let through_colliders =
            self.solver
                .collider_crossings()
                .into_iter()
                .map(|found| ClothCrossing {
                    edge: self.edge(found.cloth, found.edge),
                    through: self.collider_entities[&found.collider],
                    point: found.point.as_vec3(),
                });
        through_cloth.chain(through_colliders).collect()
    }

    /// The contacts as the last frame ended.
    pub fn contacts(&self) -> impl Iterator<Item = ClothContact> {
        let on_cloth = self.solver.cloth_contacts().map(|found| {
            (
                found.cloths[0],
                self.entities.get(&found.cloths[1]),
                found.point,
                found.normal,
            )
        });
        let on_colliders = self.solver.collider_contacts().into_iter().map(|found| {
            (
                found.cloth,
                self.collider_entities.get(&found.collider),
                found.point,
                found.normal,
            )
        });
        on_cloth
            .chain(on_colliders)
            .filter_map(|(cloth, other, point, normal)| {
                Some(ClothContact {
                    cloth: *self.entities.get(&cloth)?,
                    other: *other?,
                    point: point.as_vec3(),
                    normal,
                })
            })
    }

    fn edge(&self, cloth: ClothId, vertices: [u32; 2]) -> [ClothVertex; 2] {
        let entity = self.entities[&cloth];
        vertices
            .map(|vertex| ClothVertex::new(entity, self.live[&entity].rest.drawn_vertex(vertex)))
    }
}
