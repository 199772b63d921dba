//! Keeps the edges and faces of cloth off the sharp parts of a collider.
//!
//! The cloth is cut into patches of sixteen faces. Each keeps its contacts, as planes against points
//! on its faces, until it has moved against the collider.

mod feature;
mod patches;
mod search;

use glam::{Affine3A, Vec3, Vec4};

pub(super) use patches::Patches;
use search::Search;

use super::{
    Collider, boxes::Stored, mesh::Scratch, plane::Plane, response::RECOVERY_SPEED, snags::Snags,
    sweep::Encounter,
};
use crate::simd::*;

/// A point on a face of the cloth, and the plane that it must stay in front of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    /// The face, in its patch and as particles.
    lane: usize,
    corners: [u32; 3],
    weights: Vec3,
    pub plane: Plane,
    pub margin: f32,
}

impl Contact {
    /// The point, among the cloth's `particles`.
    #[inline(always)]
    pub fn on(&self, particles: &[Vec4]) -> Vec3 {
        let [a, b, c] = self.corners.map(|corner| particles[corner as usize]);
        (a * self.weights.x + b * self.weights.y + c * self.weights.z).truncate()
    }

    /// The response of a particle, shared out among the corners by their weights and masses.
    /// Contacts crowd on a few faces, so they are solved one after another, and take what they
    /// need to get out of an overlap from one `spare` distance.
    fn solve(
        &self,
        encounter: &Encounter,
        spare: &mut f32,
        previous: &mut [Vec4],
        positions: &mut [Vec4],
    ) {
        let (sweep, end) = (&encounter.sweep, self.on(positions));
        let start = self.on(previous);
        let normal = sweep.rotation * self.plane.normal;
        let local = sweep.inverse * (start - sweep.center);
        let gap = self.plane.height(local, encounter.time) - self.margin;
        let deformed = sweep.rotation * self.plane.velocity * encounter.interval;
        let relative = end - start - sweep.travel - sweep.turn * local - deformed;
        let approach = relative.dot(normal);
        let inverse_masses = Vec3::from(self.corners.map(|corner| positions[corner as usize].w));
        let shares = self.weights * inverse_masses;
        // Next to a pin, the free corners would have to move many times as far as the point.
        let lever = shares.dot(self.weights).max(0.25 * shares.max_element()) + TINY;
        let recovery = (-gap).clamp(0.0, *spare);
        *spare -= recovery;
        let recovery = normal * recovery;
        let (push, slip) = (
            (-gap.max(0.0) - approach).max(0.0),
            relative - normal * approach,
        );
        let held = (push * encounter.friction / (slip.length() + TINY)).min(1.0);
        let change = recovery + normal * push - slip * held;
        for (corner, share) in self.corners.into_iter().zip((shares / lever).to_array()) {
            previous[corner as usize] += (recovery * share).extend(0.0);
            positions[corner as usize] += (change * share).extend(0.0);
        }
    }
}

/// What one patch knows of a collider.
#[derive(Clone, Debug, Default)]
struct Watch {
    /// The expected course of its corners: where they are as the frame begins, and how far all go.
    origins: [Stored; 3],
    velocity: Vec3,
    /// The contacts hold while it stays this near that course.
    allowance: f32,
    contacts: Vec<Contact>,
}

/// When a patch is looked at next.
#[derive(Clone, Copy, Debug, Default)]
struct Alarm {
    /// It cannot have used up its allowance before the odometer reads this.
    distance: f64,
    expiry: f32,
    touches: bool,
}

/// One cloth's faces against one collider.
#[derive(Debug, Default)]
pub(super) struct FaceContacts {
    watches: Vec<Watch>,
    alarms: Vec<Alarm>,
    /// No particle has moved further than this against the collider.
    odometer: f64,
}

impl FaceContacts {
    /// Forgets everything.
    pub fn restart(&mut self, patches: usize) {
        self.watches
            .resize_with(patches.max(self.watches.len()), Watch::default);
        self.alarms.clear();
        self.alarms.resize(patches, Alarm::default());
    }

    /// Begins a frame in which the surface deforms anew.
    pub fn expire(&mut self) {
        self.alarms.fill(Alarm::default());
    }

    /// Notes the furthest that a particle moves in this substep.
    pub fn travel(&mut self, distance: f32) {
        self.odometer += f64::from(distance);
    }

    pub fn contacts(&self) -> impl Iterator<Item = &Contact> {
        let touching = self
            .watches
            .iter()
            .zip(&self.alarms)
            .filter(|(_, alarm)| alarm.touches);
        touching.flat_map(|(watch, _)| &watch.contacts)
    }

    pub fn solve(
        &mut self,
        collider: &Collider,
        (patches, snags): (&Patches, &Snags),
        encounter: &Encounter,
        scratch: &mut Scratch,
        previous: &mut [Block],
        positions: &mut [Block],
    ) {
        let (previous, positions) = (each_mut(previous), each_mut(positions));
        let to_local = encounter.sweep.final_inverse();
        let end_time = encounter.time + 0.99 * encounter.interval;
        for (index, alarm) in self.alarms.iter_mut().enumerate() {
            let (watch, expired) = (&mut self.watches[index], alarm.expiry < end_time);
            if expired || alarm.distance <= self.odometer {
                let patch = &patches.all[index];
                let mut left =
                    watch.allowance - watch.stray(patch, &to_local, encounter, positions);
                if expired || left < 0.0 {
                    let search =
                        Search::new(collider, patches, index, encounter, [previous, positions]);
                    alarm.expiry = search.run(watch, scratch);
                    watch
                        .contacts
                        .retain(|contact| !snags.frees(contact.corners));
                    left = watch.allowance - watch.stray(patch, &to_local, encounter, positions);
                }
                // The patch and a course that moves may part in opposite directions.
                let parting = if watch.velocity == Vec3::ZERO {
                    1.0
                } else {
                    2.0
                };
                alarm.distance = self.odometer + f64::from(left / parting);
                alarm.touches = !watch.contacts.is_empty();
            }
            if alarm.touches {
                let mut spare = [RECOVERY_SPEED * encounter.h; LANES];
                for contact in &watch.contacts {
                    let local = to_local.transform_point3a(contact.on(positions).into());
                    if contact
                        .plane
                        .height(local.into(), encounter.time + encounter.interval)
                        >= contact.margin
                    {
                        continue;
                    }
                    contact.solve(encounter, &mut spare[contact.lane], previous, positions);
                }
            }
        }
    }
}

impl Watch {
    /// How far the patch is from its expected course, as the substep ends.
    fn stray(
        &self,
        patch: &patches::Patch,
        to_local: &Affine3A,
        encounter: &Encounter,
        positions: &[Vec4],
    ) -> f32 {
        let (matrix3, translation) = (to_local.matrix3, to_local.translation);
        kernel!(simd => {
            let gone = Vectors::splat(simd, self.velocity * (encounter.time + encounter.interval) - Vec3::from(translation));
            let mut furthest = Floats::splat(simd, 0.0);
            for (corner, origin) in self.origins.iter().enumerate() {
                let local = patch.batch.gather(simd, positions, corner).xyz.transformed(&matrix3.into());
                furthest = furthest.max((local - gone - origin.load(simd)).length_squared());
            }
            furthest.reduce_max().sqrt()
        })
    }
}
