//! The planes that keep each particle of a cloth from one mesh. They are looked for again only when
//! the particle has moved against the surface, so settled and distant cloth searches nothing.

use glam::Vec3;

use super::{
    Scratch, Surface,
    survey::{Fence, PLANES, Probe},
};
use crate::{
    collider::{
        boxes::{FAR, Stored},
        plane::Plane,
        response::{Touch, respond},
        sweep::Encounter,
    },
    simd::*,
};

/// One [`Plane`] for each lane.
#[derive(Clone, Copy, Debug)]
struct Planes {
    normal: Stored,
    offset: Lanes,
    velocity: Stored,
}

const NO_PLANE: Plane = Plane {
    normal: Vec3::ZERO,
    offset: -FAR,
    velocity: Vec3::ZERO,
};

/// The [`Fence`]s of a block of particles.
#[derive(Clone, Debug)]
struct Fences {
    /// Each particle's expected course: where it is as the frame begins, and how far it goes in it.
    origin: Stored,
    velocity: Stored,
    allowance: Lanes,
    expiry: Lanes,
    counts: [u8; LANES],
    planes: [Planes; PLANES],
}

impl Fences {
    const UNKNOWN: Self = Self {
        origin: Stored::splat(FAR),
        velocity: Stored::splat(0.0),
        allowance: Lanes([0.0; LANES]),
        expiry: Lanes([0.0; LANES]),
        counts: [0; LANES],
        planes: [Planes {
            normal: Stored::splat(0.0),
            offset: Lanes([NO_PLANE.offset; LANES]),
            velocity: Stored::splat(0.0),
        }; PLANES],
    };

    fn plane(&self, slot: usize, lane: usize) -> Plane {
        let planes = &self.planes[slot];
        Plane {
            normal: planes.normal.get(lane),
            offset: planes.offset.0[lane],
            velocity: planes.velocity.get(lane),
        }
    }

    /// Surveys anew for the particle that is at `point` and about to take `step`.
    fn renew(
        &mut self,
        lane: usize,
        [point, step]: [Vec3; 2],
        surface: &Surface,
        encounter: &Encounter,
        scratch: &mut Scratch,
    ) {
        let expected = self.origin.get(lane) + self.velocity.get(lane) * encounter.time;
        // Only against a deforming surface does it pay to follow the particle's own course.
        let (velocity, stray) = match surface.deforms {
            true => (step / encounter.interval, 0.0),
            false => (Vec3::ZERO, step.length()),
        };
        let watched = self.allowance.0[lane] + encounter.skin + step.length();
        let probe = Probe {
            point,
            velocity,
            slack: encounter.skin.max(stray),
            is_lost: point.distance(expected) > watched,
        };
        let old: [_; PLANES] = std::array::from_fn(|slot| self.plane(slot, lane));
        let is_near = point.distance(expected) < 4.0 * watched;
        let old = &old[..usize::from(self.counts[lane]) * usize::from(is_near)];
        self.set(lane, surface.survey(probe, old, encounter, scratch));
        self.origin.set(lane, point - velocity * encounter.time);
        self.velocity.set(lane, velocity);
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, fence: Fence) {
        let Fence {
            planes,
            count,
            allowance,
            expiry,
        } = fence;
        (self.allowance.0[lane], self.expiry.0[lane]) = (allowance, expiry);
        for slot in 0..count.max(self.counts[lane].into()) {
            let (plane, stored) = (
                planes[..count].get(slot).unwrap_or(&NO_PLANE),
                &mut self.planes[slot],
            );
            stored.normal.set(lane, plane.normal);
            stored.offset.0[lane] = plane.offset;
            stored.velocity.set(lane, plane.velocity);
        }
        self.counts[lane] = count as u8;
    }
}

#[derive(Debug, Default)]
pub(in crate::collider) struct ParticlePlanes(Vec<Fences>);

impl ParticlePlanes {
    /// Forgets everything.
    pub fn restart(&mut self, blocks: usize) {
        self.0.clear();
        self.0.resize(blocks, Fences::UNKNOWN);
    }

    /// Begins a frame in which the surface deforms anew. The planes stay where the last frame left
    /// them, as a memory of sides.
    pub fn expire(&mut self) {
        kernel!(simd => for fences in &mut self.0 {
            fences.origin = Stored::new(fences.origin.load(simd) + fences.velocity.load(simd));
            (fences.velocity, fences.expiry) = (Stored::splat(0.0), Lanes::default());
            for Planes { normal, offset, velocity } in &mut fences.planes {
                offset.store(offset.load(simd) + normal.load(simd).dot(velocity.load(simd)));
                *velocity = Stored::splat(0.0);
            }
        });
    }

    /// Drops a particle's planes. If it `is_loose` it gets no others in this frame, and if not it is
    /// looked for as if it could be anywhere.
    pub fn forget(&mut self, particle: usize, is_loose: bool) {
        let (fences, lane) = (&mut self.0[particle / LANES], particle % LANES);
        let (origin, allowance) = if is_loose { (0.0, FAR) } else { (FAR, 0.0) };
        fences.set(
            lane,
            Fence {
                allowance,
                expiry: FAR,
                ..Fence::default()
            },
        );
        fences.origin.set(lane, Vec3::splat(origin));
    }

    /// The planes of a particle that is at `point` as the frame ends.
    pub fn of(&self, particle: usize, point: Vec3) -> impl Iterator<Item = Plane> {
        let lane = particle % LANES;
        let is_current = move |fences: &&Fences| {
            point.distance(fences.origin.get(lane) + fences.velocity.get(lane))
                < 2.0 * fences.allowance.0[lane]
        };
        let fences = self.0.get(particle / LANES).filter(is_current).into_iter();
        fences.flat_map(move |fences| {
            (0..fences.counts[lane].into()).map(move |slot| fences.plane(slot, lane))
        })
    }

    /// Keeps the listed `blocks` out of `surface`.
    pub fn solve(
        &mut self,
        surface: &Surface,
        encounter: &Encounter,
        scratch: &mut Scratch,
        blocks: &[u32],
        previous: &mut [Block],
        positions: &mut [Block],
    ) {
        let Encounter {
            sweep,
            time,
            interval,
            ..
        } = encounter;
        kernel!(simd => for &block in blocks {
            let Some(fences) = self.0.get_mut(block as usize) else {
                break;
            };
            let (previous, position) = (&mut previous[block as usize], &mut positions[block as usize]);
            let end = position.load(simd);
            let [local, step] = sweep.path(previous.load(simd).xyz, end.xyz);
            let gone = fences.velocity.load(simd) * Floats::splat(simd, time + interval);
            let expected = fences.origin.load(simd) + gone;
            let allowance = fences.allowance.load(simd);
            let strayed = (local + step - expected).length_squared().simd_gt(allowance * allowance);
            let expired = fences.expiry.load(simd).simd_lt(time + 0.99 * interval);
            let stale = (strayed | expired) & end.w.simd_gt(0.0);
            if stale.any_true() {
                let (local, step) = (Stored::new(local), Stored::new(step));
                for lane in Bits::of(stale) {
                    fences.renew(lane, [local.get(lane), step.get(lane)], surface, encounter, scratch);
                }
            }
            // The nearest plane comes last, and so wins.
            let count = fences.counts.iter().copied().fold(0, u8::max);
            for planes in fences.planes[..count.into()].iter().rev() {
                let (normal, velocity) = (planes.normal.load(simd), planes.velocity.load(simd));
                let start = sweep.local(previous.load(simd).xyz).add_scaled(velocity, Floats::splat(simd, -time));
                let deformed = velocity.transformed(&sweep.rotation);
                let touch = Touch {
                    gap: normal.dot(start) - planes.offset.load(simd) - encounter.margin,
                    normal: normal.transformed(&sweep.rotation),
                    motion: sweep.motion(local).add_scaled(deformed, Floats::splat(simd, *interval)),
                };
                respond(simd, touch, encounter.friction, encounter.h, previous, position);
            }
        });
    }
}
