//! Finds where the tips and ridges of a collider come near one patch of cloth.

mod elements;
mod mesh;

use std::cell::Cell;

use elements::Elements;
use glam::{Vec3, Vec4};

use super::{
    Contact, FaceSize, Watch,
    feature::{Feature, features},
};
use crate::{
    Bounds, Collider,
    boxes::{Columns, FAR},
    closest::on_segments,
    collider::{
        mesh::{Scratch, Sharpness},
        plane::Plane,
        sweep::Encounter,
    },
    patch::{EDGES, Patch, StoredSlots, TRIANGLES, bounds_of, furthest_squared, slot, slot_bits},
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
const MOST_CONTACTS: usize = 192;

/// A point of the patch that is near a feature.
#[derive(Clone, Copy, Debug)]
struct Approach {
    /// One of the patch's faces that it is on.
    face: usize,
    slots: [usize; 3],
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
    /// Where its particles are in the collider's frame, and their steps in this substep.
    points: StoredSlots,
    steps: StoredSlots,
    bounds: Bounds,
    /// How far the patch is expected to go in a whole frame.
    velocity: Vec3,
    /// How far a particle strays from that in this substep.
    stray: f32,
    /// A bit for each slot that is pinned.
    pinned: u32,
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
        patch: &'a Patch,
        size: FaceSize,
        encounter: &'a Encounter,
        [previous, positions]: [&[Vec4]; 2],
    ) -> Self {
        let deforms = collider.surface().is_some_and(|surface| surface.deforms);
        kernel!(simd => {
            let (start, end) = (patch.gather(simd, previous), patch.gather(simd, positions));
            let low = encounter.sweep.path(start[0].xyz, end[0].xyz);
            let high = encounter.sweep.path(start[1].xyz, end[1].xyz);
            let (points, steps) = ([low[0], high[0]], [low[1], high[1]]);
            let common = if deforms { bounds_of(steps).center() } else { Vec3::ZERO };
            let stray = furthest_squared(steps, [Vectors::splat(simd, common); 2]);
            Self {
                collider,
                patch,
                encounter,
                bluntest: size.bluntest(encounter.margin),
                points: StoredSlots::of(points),
                steps: StoredSlots::of(steps),
                bounds: bounds_of(points),
                velocity: common / encounter.interval,
                stray: stray.reduce_max().sqrt(),
                pinned: Bits::of(end[0].w.simd_le(0.0)).0 | Bits::of(end[1].w.simd_le(0.0)).0 << LANES,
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
        watch.velocity = self.velocity;
        watch.origins = kernel!(simd => {
            let ([low, high], gone) = (self.points.load(simd), Vectors::splat(simd, self.velocity * self.encounter.time));
            StoredSlots::of([low - gone, high - gone])
        });
        watch.allowance = (self.clearance - self.margin).max(self.skin);
        self.encounter.time + self.lifetime
    }

    /// How near a still feature must be to matter.
    #[inline(always)]
    fn reach(&self) -> f32 {
        self.margin + self.skin.max(self.stray)
    }

    fn against_primitive(&mut self, contacts: &mut Vec<Contact>) {
        let (shape, mut elements) = (&self.collider.shape, None);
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
            self.approaches(&feature, &mut elements, &mut |search, approach| {
                let point = approach.on(&search.points);
                let (distance, normal) = kernel!(simd => {
                    let (distance, normal) = shape.distance(simd, Vectors::splat(simd, point));
                    (distance[0], Vec3::new(normal.x[0], normal.y[0], normal.z[0]))
                });
                let plane = Plane::new(normal, point - normal * distance, Vec3::ZERO, 0.0);
                search.keep(approach, plane, contacts);
            });
        }
    }

    /// Reports each face that is within reach of a tip, or each edge within reach of a ridge. Most
    /// searches meet neither, and so never need the patch's `elements`.
    fn approaches(
        &mut self,
        feature: &Feature,
        elements: &mut Option<Elements>,
        report: &mut dyn FnMut(&Self, Approach),
    ) {
        let elements = elements.get_or_insert_with(|| Elements::new(self.patch, &self.points));
        let reach = self.reach() + feature.radius;
        // Particles are looked after already, unless the cloth moves fast enough to swing past them.
        let at_corner = if self.stray > self.skin { 2.0 } else { 0.999 };
        let nearest = kernel!(simd => {
            let ends = [Vectors::splat(simd, feature.ends[0]), Vectors::splat(simd, feature.ends[1])];
            let (zero, mut nearest) = (Floats::splat(simd, 0.0), Floats::splat(simd, FAR));
            for group in if feature.is_tip { TRIANGLES } else { EDGES } {
                let used = u32::from(self.patch.used[group]);
                if used == 0 {
                    break;
                }
                let (weights, offset, along, lanes) = if feature.is_tip {
                    let found = elements.faces[group - TRIANGLES.start].load(simd).closest(ends[0]);
                    (found.weights, -found.offset, zero, used)
                } else {
                    let [a, b] = &elements.edges[group - EDGES.start];
                    let found = on_segments([a.load(simd), b.load(simd)], ends);
                    let [own, along] = found.along;
                    // The ends of a ridge are tips.
                    let within = Bits::of(along.simd_gt(0.0) & along.simd_lt(1.0)).0;
                    ([-own + 1.0, own, zero], found.offset, along, used & within)
                };
                let ([x, y, z], squared) = (weights, offset.length_squared());
                nearest = nearest.min(squared);
                let lanes = lanes & Bits::of(squared.simd_lt(reach * reach)).0;
                if lanes == 0 {
                    continue;
                }
                let (mut most, mut least) = (zero, zero);
                for wing in feature.wings {
                    let towards = offset.dot(Vectors::splat(simd, wing));
                    (most, least) = (most.max(towards), least.min(towards));
                }
                // Before the feature, or else right behind it.
                let lean = most.min(-least);
                let is_square = (lean * lean).simd_le(squared * (LEAN * LEAN));
                let off_corners = x.max(y).max(z).simd_lt(at_corner);
                let near = Bits::of(off_corners & is_square).0 & lanes;
                if near != 0 {
                    let (weights, offsets) = (Columns::of(Vectors { x, y, z }), Columns::of(offset));
                    for lane in Bits(near) {
                        let (weights, offset) = (weights.get(lane), offsets.get(lane));
                        let code = self.patch.groups[group].0[lane];
                        let slots = [slot(code, 0), slot(code, 1), slot(code, 1 + usize::from(feature.is_tip))];
                        let face = self.face_with(simd, slots);
                        report(self, Approach { face, slots, weights, offset, along: along[lane] });
                    }
                }
            }
            nearest.reduce_min().sqrt()
        });
        self.clearance = self.clearance.min(nearest - feature.radius);
    }

    /// Adds a contact, if the point can reach `plane` before the next search.
    fn keep(&self, approach: Approach, plane: Plane, contacts: &mut Vec<Contact>) {
        let gap = plane.height(approach.on(&self.points), self.encounter.time) - self.margin;
        let closing = plane
            .normal
            .dot(plane.velocity * self.encounter.interval - approach.on(&self.steps));
        if gap > self.skin + closing.max(0.0) {
            return;
        }
        let contact = Contact {
            face: approach.face,
            corners: approach.slots.map(|slot| self.patch.particle(slot)),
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

    /// The first of the patch's faces that has these `slots` among its corners.
    #[inline(always)]
    fn face_with<S: Simd>(&self, simd: S, [a, b, c]: [usize; 3]) -> usize {
        let (wanted, mut faces) = (1u32 << a | 1 << b | 1 << c, 0);
        for (half, group) in TRIANGLES.enumerate() {
            let slots = slot_bits(self.patch.groups[group].load(simd), 3);
            faces |= Bits::of((slots & wanted).simd_eq(wanted)).0 << (half * LANES);
        }
        faces.trailing_zeros() as usize
    }
}

impl Approach {
    /// The point, among the `vectors` of its patch's slots.
    fn on(self, vectors: &StoredSlots) -> Vec3 {
        let [a, b, c] = self.slots.map(|slot| vectors.get(slot));
        a * self.weights.x + b * self.weights.y + c * self.weights.z
    }
}
