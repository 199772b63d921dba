//! The search of a patch against the creases of a mesh.

use glam::Vec3;

use super::{Contact, Elements, Feature, LEAN, Search};
use crate::{
    Bounds,
    boxes::{Boxes, FAR},
    collider::{
        mesh::{Crease, Scratch, Surface, tree::Visit},
        plane::Plane,
    },
    patch::{TRIANGLES, Table},
    simd::*,
};

/// Large boxes say little about how far off their creases are, and a patch that seems near one is
/// checked in every substep. So those within this many edges are opened too.
const LOOKOUT: f32 = 3.0;

impl Search<'_> {
    pub(super) fn against_mesh(
        &mut self,
        surface: &Surface,
        contacts: &mut Vec<Contact>,
        scratch: &mut Scratch,
    ) {
        let (time, reach, creases) = (self.encounter.time, self.reach(), &surface.mesh.creases);
        kernel!(simd => {
            let far = Floats::splat(simd, FAR);
            let (points, groups) = (Table::new([self.points.load(simd)]), &self.patch.groups[TRIANGLES]);
            let low = Boxes::of_triangles(points.triangles(groups[0].load(simd)));
            let high = Boxes::of_triangles(points.triangles(groups[1].load(simd)));
            let (mut clearance, mut walk, mut elements) = (far, surface.tree().walk(()), None);
            while let Some((visit, ())) = walk.pop() {
                match visit {
                    Visit::Node(node) => {
                        let boxes = surface.swept_boxes(simd, node, time, self.velocity);
                        let squared = boxes.distance_squared(self.bounds);
                        let squared = creases.under(simd, node, self.bluntest).select(squared, far);
                        let lookout = if surface.tree().holds_leaves(node) { 0.0 } else { LOOKOUT * self.patch.spacing };
                        let near = squared.simd_lt((reach + lookout).powi(2));
                        clearance = clearance.min(near.select(far, squared));
                        walk.descend(node, Bits::of(near), |_| ());
                    }
                    Visit::Leaf(leaf) => for crease in creases.in_leaf(leaf) {
                        if crease.size < self.encounter.margin || !crease.sharpness.exceeds(self.bluntest) {
                            continue;
                        }
                        let [a, da] = surface.vertex(crease.ends[0], time);
                        let [b, db] = surface.vertex(crease.ends[usize::from(!crease.is_tip)], time);
                        let bounds = Bounds { min: a.min(b), max: a.max(b) };
                        let squared = low.distance_squared(bounds).min(high.distance_squared(bounds));
                        let mut closing = 0.0;
                        if surface.deforms {
                            let [da, db] = [da - self.velocity, db - self.velocity];
                            let speed = (da.length_squared().max(db.length_squared()) + TINY).sqrt();
                            let room = (squared.reduce_min().sqrt() - reach).max(self.skin);
                            self.lifetime = self.lifetime.min(room / speed);
                            self.clearance = self.clearance.min(reach);
                            closing = speed * self.encounter.interval;
                        }
                        if squared.simd_lt((reach + closing).powi(2)).any_true() {
                            let feature = Feature {
                                ends: [a, b],
                                velocities: [da, db],
                                radius: closing,
                                is_tip: crease.is_tip,
                                wings: surface.wings(crease, time),
                            };
                            self.against_crease(surface, (crease, &feature), &mut elements, contacts, scratch);
                        } else {
                            clearance = clearance.min(squared);
                        }
                    },
                }
            }
            self.clearance = self.clearance.min(clearance.reduce_min().sqrt());
        });
    }

    fn against_crease(
        &mut self,
        surface: &Surface,
        (crease, feature): (&Crease, &Feature),
        elements: &mut Option<Elements>,
        contacts: &mut Vec<Contact>,
        scratch: &mut Scratch,
    ) {
        let time = self.encounter.time;
        self.approaches(feature, elements, &mut |search, approach| {
            let (point, offset) = (approach.on(&search.points), approach.offset);
            let (Some(mut normal), face) = (offset.try_normalize(), approach.face) else {
                return;
            };
            // Pins are often under the skin, and then the cloth at them can never be clear of it.
            let pinned = approach
                .slots
                .map(|slot| (search.pinned >> slot & 1) as f32);
            if Vec3::from(pinned).dot(approach.weights) > 0.0 {
                return;
            }
            let [near, far, ridge] = feature.wings.map(|wing| wing.dot(normal));
            if near.max(far).max(ridge) > LEAN || surface.is_behind(crease, offset, time) {
                // The cloth has crossed the crease, or is on the other side of something thin.
                let crossed = search.crossed.get();
                if !crease.is_solid
                    || crossed >> face & 1 == 1
                    || !surface.is_inside(point, time, scratch)
                {
                    return;
                }
                search.crossed.set(crossed | 1 << face);
                normal = -normal;
            }
            let velocity = feature.velocities[0].lerp(feature.velocities[1], approach.along);
            search.keep(
                approach,
                Plane::new(normal, point - offset, velocity, time),
                contacts,
            );
        });
    }
}
