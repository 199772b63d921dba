//! Finds where the tips and ridges of a collider come near one patch of cloth.

mod mesh;

use std::cell::Cell;

use glam::{Vec3, Vec4};

use super::{
    Contact, Patches, Watch,
    feature::{Feature, features},
    patches::Patch,
};
use crate::{
    Bounds, Collider,
    closest::{on_segments, on_triangle},
    collider::{
        boxes::{Boxes, FAR, Stored},
        mesh::{Scratch, Sharpness},
        plane::Plane,
        sweep::Encounter,
    },
    simd::*,
};

/// The share of the margin that faces keep. Being less than the particles', it leaves them to carry
/// the cloth wherever they can.
const FACE_MARGIN: f32 = 0.5;
/// The share of the particles' skin that a patch may slide before it is searched again.
const FACE_SKIN: f32 = 0.6;
/// The sine of the angle by which cloth may lie towards a wing, and still turn onto the feature.
const LEAN: f32 = 0.3;
/// A patch with more contacts than this keeps the nearest.
const MOST_CONTACTS: usize = 96;

/// A point of the patch that is near a feature.
#[derive(Clone, Copy, Debug)]
struct Approach {
    lane: usize,
    weights: Vec3,
    /// From the feature.
    offset: Vec3,
    along: f32,
}

pub(super) struct Search<'a> {
    collider: &'a Collider,
    patch: &'a Patch,
    encounter: &'a Encounter,
    bluntest: Sharpness,
    /// Where the faces' corners are in the collider's frame, and their steps in this substep.
    corners: [Stored; 3],
    steps: [Stored; 3],
    bounds: Bounds,
    /// How far the patch is expected to go in a whole frame.
    velocity: Vec3,
    /// How far a corner strays from that in this substep.
    stray: f32,
    /// For each corner, 1 if it is pinned and 0 if not.
    pinned: Stored,
    /// A bit for each face that is being brought back out of a solid.
    crossed: Cell<u32>,
    margin: f32,
    skin: f32,
    /// No feature that has been passed over is nearer than this.
    clearance: f32,
    lifetime: f32,
}

impl<'a> Search<'a> {
    pub fn new(
        collider: &'a Collider,
        patches: &'a Patches,
        index: usize,
        encounter: &'a Encounter,
        [previous, positions]: [&[Vec4]; 2],
    ) -> Self {
        let patch = &patches.all[index];
        let deforms = collider.surface().is_some_and(|surface| surface.deforms);
        kernel!(simd => {
            let [mut corners, mut steps] = [[Vectors::splat(simd, Vec3::ZERO); 3]; 2];
            let mut pinned = [Floats::splat(simd, 0.0); 3];
            for k in 0..3 {
                let start = patch.batch.gather(simd, previous, k);
                let end = patch.batch.gather(simd, positions, k);
                [corners[k], steps[k]] = encounter.sweep.path(start.xyz, end.xyz);
                pinned[k] = end.w.simd_gt(0.0).select(pinned[k], pinned[k] + 1.0);
            }
            let common = if deforms { Boxes::of_triangles(steps).union().center() } else { Vec3::ZERO };
            let mut stray = Floats::splat(simd, 0.0);
            for step in steps {
                stray = stray.max((step - Vectors::splat(simd, common)).length_squared());
            }
            Self {
                collider,
                patch,
                encounter,
                bluntest: patches.bluntest(encounter.margin),
                corners: [Stored::new(corners[0]), Stored::new(corners[1]), Stored::new(corners[2])],
                steps: [Stored::new(steps[0]), Stored::new(steps[1]), Stored::new(steps[2])],
                bounds: Boxes::of_triangles(corners).union(),
                velocity: common / encounter.interval,
                stray: stray.reduce_max().sqrt(),
                pinned: Stored::new(Vectors { x: pinned[0], y: pinned[1], z: pinned[2] }),
                crossed: Cell::new(0),
                margin: FACE_MARGIN * encounter.margin,
                skin: FACE_SKIN * encounter.skin,
                clearance: FAR,
                lifetime: if deforms { 1.0 - encounter.time } else { FAR },
            }
        })
    }

    /// Fills `watch` anew, and returns when that expires.
    pub fn run(mut self, watch: &mut Watch, scratch: &mut Scratch) -> f32 {
        watch.contacts.clear();
        match self.collider.surface() {
            Some(surface) => self.against_mesh(&surface, &mut watch.contacts, scratch),
            None => self.against_primitive(&mut watch.contacts),
        }
        (watch.origins, watch.velocity) = (self.corners, self.velocity);
        for origins in &mut watch.origins {
            (0..LANES).for_each(|lane| {
                origins.set(
                    lane,
                    origins.get(lane) - self.velocity * self.encounter.time,
                )
            });
        }
        watch.allowance = (self.clearance - self.margin).max(self.skin);
        self.encounter.time + self.lifetime
    }

    /// How near a still feature must be to matter.
    #[inline(always)]
    fn reach(&self) -> f32 {
        self.margin + self.skin.max(self.stray)
    }

    fn against_primitive(&mut self, contacts: &mut Vec<Contact>) {
        let shape = &self.collider.shape;
        for feature in features(shape) {
            let (from, to) = (
                feature.ends[0].min(feature.ends[1]),
                feature.ends[0].max(feature.ends[1]),
            );
            let apart = (from - self.bounds.max)
                .max(self.bounds.min - to)
                .max(Vec3::ZERO)
                .length()
                - feature.radius;
            if apart > self.reach() {
                self.clearance = self.clearance.min(apart);
                continue;
            }
            self.approaches(&feature, &mut |search, approach| {
                let point = search.at(&search.corners, approach);
                let (distance, normal) = kernel!(simd => {
                    let (distance, normal) = shape.distance(simd, Vectors::splat(simd, point));
                    (distance[0], Vec3::new(normal.x[0], normal.y[0], normal.z[0]))
                });
                let plane = Plane::new(normal, point - normal * distance, Vec3::ZERO, 0.0);
                search.keep(approach, plane, contacts);
            });
        }
    }

    /// Reports each face that is within reach of a tip, or each edge within reach of a ridge.
    fn approaches(&mut self, feature: &Feature, report: &mut dyn FnMut(&Self, Approach)) {
        let reach = self.reach() + feature.radius;
        // Particles are looked after already, unless the cloth moves fast enough to swing past them.
        let at_corner = if self.stray > self.skin { 2.0 } else { 0.999 };
        let nearest = kernel!(simd => {
            let corners = self.load_corners(simd);
            let ends = [Vectors::splat(simd, feature.ends[0]), Vectors::splat(simd, feature.ends[1])];
            let (zero, mut nearest) = (Floats::splat(simd, 0.0), Floats::splat(simd, FAR));
            for side in 0..if feature.is_tip { 1 } else { 3 } {
                let (weights, offset, along, lanes) = if feature.is_tip {
                    let found = on_triangle(ends[0], corners);
                    (found.weights, -found.offset, zero, self.patch.lanes)
                } else {
                    let found = on_segments([corners[side], corners[(side + 1) % 3]], ends);
                    let (mut weights, [own, along]) = ([zero; 3], found.along);
                    (weights[side], weights[(side + 1) % 3]) = (-own + 1.0, own);
                    // The ends of a ridge are tips.
                    let within = Bits::of(along.simd_gt(0.0) & along.simd_lt(1.0)).0;
                    (weights, found.offset, along, self.patch.edges[side] & within)
                };
                let ([x, y, z], squared) = (weights, offset.length_squared());
                nearest = nearest.min(squared);
                let (mut most, mut least) = (zero, zero);
                for wing in feature.wings {
                    let towards = offset.dot(Vectors::splat(simd, wing));
                    (most, least) = (most.max(towards), least.min(towards));
                }
                // Before the feature, or else right behind it.
                let lean = most.min(-least);
                let is_square = (lean * lean).simd_le(squared * (LEAN * LEAN));
                let off_corners = x.max(y).max(z).simd_lt(at_corner);
                let near = Bits::of(squared.simd_lt(reach * reach) & off_corners & is_square).0 & lanes;
                if near != 0 {
                    let (weights, offsets) = (Stored::new(Vectors { x, y, z }), Stored::new(offset));
                    for lane in Bits(near) {
                        let (weights, offset) = (weights.get(lane), offsets.get(lane));
                        report(self, Approach { lane, weights, offset, along: along[lane] });
                    }
                }
            }
            nearest.reduce_min().sqrt()
        });
        self.clearance = self.clearance.min(nearest - feature.radius);
    }

    /// Adds a contact, if the point can reach `plane` before the next search.
    fn keep(&self, approach: Approach, plane: Plane, contacts: &mut Vec<Contact>) {
        let gap = plane.height(self.at(&self.corners, approach), self.encounter.time) - self.margin;
        let closing = plane
            .normal
            .dot(plane.velocity * self.encounter.interval - self.at(&self.steps, approach));
        if gap > self.skin + closing.max(0.0) {
            return;
        }
        let contact = Contact {
            lane: approach.lane,
            corners: self.patch.faces[approach.lane],
            weights: approach.weights,
            plane,
            // The further a plane was taken from, the more it stands in the way of cloth that only
            // slides past.
            margin: self.margin - gap.clamp(0.0, self.margin / 2.0),
        };
        if contacts.len() < MOST_CONTACTS {
            contacts.reserve_exact(MOST_CONTACTS - contacts.len());
            contacts.push(contact);
        } else if let Some(furthest) = contacts
            .iter_mut()
            .min_by(|a, b| a.margin.total_cmp(&b.margin))
            && furthest.margin < contact.margin
        {
            *furthest = contact;
        }
    }

    fn at(&self, [a, b, c]: &[Stored; 3], Approach { lane, weights, .. }: Approach) -> Vec3 {
        a.get(lane) * weights.x + b.get(lane) * weights.y + c.get(lane) * weights.z
    }

    #[inline(always)]
    fn load_corners<S: Simd>(&self, simd: S) -> [Vectors<S>; 3] {
        let [a, b, c] = &self.corners;
        [a.load(simd), b.load(simd), c.load(simd)]
    }
}
