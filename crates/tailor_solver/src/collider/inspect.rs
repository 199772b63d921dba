//! Where cloth touches colliders and where it passes through them, for tools and tests.

use glam::{DVec3, Vec3};

use super::{mesh::Scratch, sweep::Sweep};
use crate::{ClothId, ColliderId, boxes::Columns, island::Member, simd::*, solver::Colliders};

/// Cloth within this many margins of a surface is shown as touching it.
const TOUCHING: f32 = 1.1;

/// A place where cloth rests on a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColliderContact {
    /// The cloth.
    pub cloth: ClothId,
    /// The collider.
    pub collider: ColliderId,
    /// On the cloth, in the world.
    pub point: DVec3,
    /// From the collider towards the cloth.
    pub normal: Vec3,
}

/// A cloth edge that passes through a triangle of a mesh collider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColliderCrossing {
    /// The cloth.
    pub cloth: ClothId,
    /// The vertices at the ends of the edge.
    pub edge: [u32; 2],
    /// The collider.
    pub collider: ColliderId,
    /// Where the edge first passes through it, in the world.
    pub point: DVec3,
}

impl Member {
    pub(crate) fn collider_contacts(
        &self,
        colliders: &Colliders,
        found: &mut Vec<ColliderContact>,
    ) {
        let (cloth, points) = (&self.cloth, self.cloth.points());
        for pair in self
            .colliders
            .pairs
            .iter()
            .filter(|_| self.colliders.is_for(cloth))
        {
            let Some(collider) = colliders.get(pair.id) else {
                continue;
            };
            let sweep = Sweep::new(cloth.origin(), [collider.start; 2]);
            let local = |point: Vec3| sweep.inverse * (point - sweep.center);
            let reach = TOUCHING * (cloth.margin() + pair.padding);
            let mut note = |point: Vec3, normal: Vec3| {
                found.push(ColliderContact {
                    cloth: self.id,
                    collider: pair.id,
                    point: cloth.origin() + point.as_dvec3(),
                    normal: sweep.rotation * normal,
                });
            };
            for (block, points) in points.chunks(LANES).enumerate() {
                let mut stored = Columns::splat(0.0);
                for (lane, point) in points.iter().map(|point| point.truncate()).enumerate() {
                    stored.set(lane, local(point));
                    pair.planes
                        .of(block * LANES + lane, local(point))
                        .filter(|plane| plane.height(local(point), 1.0) < reach)
                        .for_each(|plane| note(point, plane.normal));
                }
                let (lanes, normals) = kernel!(simd => {
                    let (distance, normals) = collider.shape.distance(simd, stored.load(simd));
                    (Bits::of(distance.simd_lt(reach)), Columns::of(normals))
                });
                lanes
                    .filter(|&lane| lane < points.len())
                    .for_each(|lane| note(points[lane].truncate(), normals.get(lane)));
            }
            for contact in pair.faces.contacts() {
                let point = contact.on(points);
                if contact.plane.height(local(point), 1.0) < TOUCHING * contact.margin {
                    note(point, contact.plane.normal);
                }
            }
        }
    }

    pub(crate) fn collider_crossings(
        &self,
        colliders: &Colliders,
        found: &mut Vec<ColliderCrossing>,
    ) {
        let (cloth, scratch) = (&self.cloth, &mut Scratch::default());
        for (id, collider) in colliders {
            let near = collider.may_touch(cloth.options().groups, cloth.origin(), cloth.bounds());
            let Some(surface) = collider.surface().filter(|_| near) else {
                continue;
            };
            let sweep = Sweep::new(cloth.origin(), [collider.start; 2]);
            for edge in cloth.mesh().edges() {
                let ends = edge.map(|end| cloth.points()[end as usize].truncate());
                let [from, to] = ends.map(|end| sweep.inverse * (end - sweep.center));
                if let Some(along) = surface.first_crossing(from, to, scratch) {
                    found.push(ColliderCrossing {
                        cloth: self.id,
                        edge: edge.map(|end| cloth.mesh().vertices()[end as usize]),
                        collider: id,
                        point: cloth.origin() + ends[0].lerp(ends[1], along).as_dvec3(),
                    });
                }
            }
        }
    }
}
