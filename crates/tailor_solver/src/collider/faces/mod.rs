//! Keeps the edges and faces of cloth off the sharp parts of a collider.
//!
//! Each patch of the cloth keeps its contacts, as planes against points
//! on its faces, until it has moved against the collider.

mod feature;
mod search;
mod size;

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4};
use search::Search;
pub(super) use size::FaceSize;

use super::{Collider, mesh::Scratch, plane::Plane, runs::Paths, snags::Snags, sweep::Encounter};
use crate::{
    patch::{Patch, SLOTS, StoredSlots, furthest_squared},
    simd::*,
    threads::{Benches, Threads},
};

/// Round a sharp part, contacts push each other in. They are swept again, up to this many times, while
/// one has sunk by this share of its margin.
const MOST_SWEEPS: u32 = 4;
const HARD_PUSH: f32 = 0.3;
/// The patches whose alarms are worth handing to another thread.
const FEWEST_ALARMS: usize = 8;

/// A point on a face of the cloth, and the plane that it must stay in front of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    /// The face, in its patch and as particles.
    face: usize,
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
    origins: StoredSlots,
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

    pub fn are_needed(&self) -> bool {
        !self.alarms.is_empty()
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
        (patches, size, snags): (&[Arc<Patch>], FaceSize, &Snags),
        encounter: &Encounter,
        scratches: &mut Benches<Scratch>,
        [previous, positions]: Paths,
        threads: Threads,
    ) {
        let (previous, positions) = (each_mut(previous), each_mut(positions));
        let (to_local, odometer) = (encounter.sweep.final_inverse(), self.odometer);
        let end_time = encounter.time + 0.99 * encounter.interval;
        let rings = |alarm: &Alarm| alarm.expiry < end_time || alarm.distance <= odometer;
        let ringing = self.alarms.iter().filter(|alarm| rings(alarm)).count();
        let look_again = |(patch, watch, alarm): (&Patch, &mut Watch, &mut Alarm),
                          scratch: &mut Scratch| {
            let left = |watch: &Watch| {
                watch.allowance - watch.stray(patch, &to_local, encounter, positions)
            };
            let still_left = (alarm.expiry >= end_time)
                .then(|| left(watch))
                .filter(|&left| left >= 0.0);
            let left = still_left.unwrap_or_else(|| {
                let search = Search::new(collider, patch, size, encounter, [previous, positions]);
                alarm.expiry = search.run(watch, scratch);
                watch
                    .contacts
                    .retain(|contact| !snags.frees(contact.corners));
                left(watch)
            });
            // The patch and a course that moves may part in opposite directions.
            let parting = if watch.velocity == Vec3::ZERO {
                1.0
            } else {
                2.0
            };
            alarm.distance = odometer + f64::from(left / parting);
            alarm.touches = !watch.contacts.is_empty();
        };
        if let Some(fewest) = (FEWEST_ALARMS * patches.len()).checked_div(ringing) {
            let share = threads.share(patches.len(), fewest);
            let shares = patches
                .chunks(share)
                .zip(self.watches.chunks_mut(share))
                .zip(self.alarms.chunks_mut(share));
            let scratches = scratches.take(shares.len());
            threads.for_each(shares.zip(scratches), &|(
                ((patches, watches), alarms),
                scratch,
            )| {
                for ((patch, watch), alarm) in patches.iter().zip(watches).zip(alarms) {
                    if rings(alarm) {
                        look_again((patch, watch, alarm), scratch);
                    }
                }
            });
        }
        for (watch, alarm) in self.watches.iter().zip(&self.alarms) {
            if alarm.touches {
                watch.solve(&to_local, encounter, previous, positions);
            }
        }
    }
}

impl Watch {
    fn solve(
        &self,
        to_local: &Affine3A,
        encounter: &Encounter,
        previous: &mut [Vec4],
        positions: &mut [Vec4],
    ) {
        let mut spare = [encounter.recovery; SLOTS];
        for _ in 0..MOST_SWEEPS {
            let mut pushed_hard = false;
            for contact in &self.contacts {
                let local = to_local.transform_point3a(contact.on(positions).into());
                let height = contact
                    .plane
                    .height(local.into(), encounter.time + encounter.interval);
                if height < contact.margin {
                    contact.solve(encounter, &mut spare[contact.face], previous, positions);
                    pushed_hard |= height < (1.0 - HARD_PUSH) * contact.margin;
                }
            }
            if !pushed_hard {
                break;
            }
        }
    }

    /// How far the patch is from its expected course, as the substep ends.
    fn stray(
        &self,
        patch: &Patch,
        to_local: &Affine3A,
        encounter: &Encounter,
        positions: &[Vec4],
    ) -> f32 {
        let (matrix3, translation) = (to_local.matrix3, to_local.translation);
        kernel!(simd => {
            let gone = Vectors::splat(simd, self.velocity * (encounter.time + encounter.interval) - Vec3::from(translation));
            let ([low, high], rotation) = (patch.gather(simd, positions), matrix3.into());
            let local = [low.xyz.transformed(&rotation) - gone, high.xyz.transformed(&rotation) - gone];
            furthest_squared(local, self.origins.load(simd)).reduce_max().sqrt()
        })
    }
}
