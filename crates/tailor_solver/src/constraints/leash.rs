//! Leashes: particles that may stray only so far from a moving target, such as their skinned place.

use glam::{Vec3, Vec4};

use crate::{ClothMesh, VertexError, simd::*};

/// How fast a leash draws in a particle that starts beyond it, in m/s.
const REEL_SPEED: f32 = 1.0;
/// A backstop is a ball of this radius, in metres, so that cloth can still swing round a limb.
const BACKSTOP_RADIUS: f32 = 0.15;
const FREE: f32 = 1e9;
const NONE: u32 = u32::MAX;
const NO_LEASH: Leash = Leash {
    vertex: NONE,
    reach: FREE,
    backstop: FREE,
};

/// Limits how far a vertex strays from a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leash {
    /// The vertex held.
    pub vertex: u32,
    /// The furthest it may be from its target, in metres. Infinity is allowed.
    pub reach: f32,
    /// How far it may sink behind its target, in metres. Infinity is allowed.
    pub backstop: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Leashes {
    /// The blocks that have a leash, in order.
    blocks: Vec<u32>,
    /// For each of their particles. The vertex is [`NONE`] where there is no leash.
    leashes: Vec<[Leash; LANES]>,
    /// As the frame begins and as it ends. Empty until they are known.
    start: Targets,
    end: Targets,
}

#[derive(Clone, Debug, Default)]
struct Targets {
    /// With the reach as `w`.
    places: Vec<Block>,
    /// The centres of the backstops, with their radius as `w`. Empty if there is none.
    stops: Vec<Block>,
}

impl Leashes {
    pub fn new(mesh: &ClothMesh, leashes: &[Leash]) -> Result<Self, VertexError> {
        let mut by_particle = vec![
            NO_LEASH;
            if leashes.is_empty() {
                0
            } else {
                mesh.particle_count()
            }
        ];
        for leash in leashes {
            match mesh.particle(leash.vertex) {
                Ok(particle)
                    if leash.reach <= by_particle[particle as usize].reach
                        || by_particle[particle as usize].vertex == NONE =>
                {
                    by_particle[particle as usize] = *leash;
                }
                Ok(_) | Err(VertexError::Loose(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(Self::of_particles(&by_particle))
    }

    fn of_particles(leashes: &[Leash]) -> Self {
        let mut held = Self::default();
        for (block, leashes) in (0..).zip(leashes.chunks(LANES)) {
            if leashes.iter().any(|leash| leash.vertex != NONE) {
                held.blocks.push(block);
                held.leashes.push(std::array::from_fn(|lane| {
                    *leashes.get(lane).unwrap_or(&NO_LEASH)
                }));
            }
        }
        held
    }

    /// Carries over to a mesh whose particles each come from one of `parents` in the old one.
    pub fn remap(&mut self, parents: &[u32]) {
        if self.blocks.is_empty() {
            return;
        }
        let slot = |&parent: &u32| {
            let index = self.blocks.binary_search(&(parent / LANES as u32)).ok()?;
            Some(index * LANES + parent as usize % LANES)
        };
        let slots = Vec::from_iter(parents.iter().map(slot));
        let leash =
            |slot: &Option<usize>| slot.map_or(NO_LEASH, |slot| self.leashes.as_flattened()[slot]);
        let mut new = Self::of_particles(&Vec::from_iter(slots.iter().map(leash)));
        let carried = |old: &[Block], none: Vec4| {
            let count = if old.is_empty() { 0 } else { new.blocks.len() };
            let mut blocks = vec![Block::default(); count];
            for (index, point) in each_mut(&mut blocks).iter_mut().enumerate() {
                let slot = slots.get(new.blocks[index / LANES] as usize * LANES + index % LANES);
                *point = slot.copied().flatten().map_or(none, |slot| each(old)[slot]);
            }
            blocks
        };
        [new.start, new.end] = [&self.start, &self.end].map(|targets| Targets {
            places: carried(&targets.places, Vec4::W * FREE),
            stops: carried(&targets.stops, Vec4::ZERO),
        });
        *self = new;
    }

    pub fn forget_targets(&mut self) {
        self.start.places.clear();
        self.end.places.clear();
    }

    pub fn shift(&mut self, shift: Vec3) {
        for blocks in [
            &mut self.start.places,
            &mut self.start.stops,
            &mut self.end.places,
            &mut self.end.stops,
        ] {
            each_mut(blocks)
                .iter_mut()
                .for_each(|point| *point += shift.extend(0.0));
        }
    }

    /// Returns whether any target moves.
    pub fn move_to(&mut self, offset: Vec3, positions: &[Vec3], normals: &[Vec3]) -> bool {
        if self.leashes.is_empty() {
            return false;
        }
        let Targets { places, stops } = &mut self.end;
        places.resize(self.leashes.len(), Block::default());
        let leashes = self.leashes.as_flattened();
        let target = |leash: &Leash| {
            let position = positions.get(leash.vertex as usize)?;
            Some(position + offset).filter(|target| target.is_finite())
        };
        for (leash, place) in leashes.iter().zip(each_mut(places)) {
            let reach = if leash.reach < FREE {
                leash.reach.max(0.0)
            } else {
                FREE
            };
            *place = target(leash).map_or(Vec4::W * FREE, |target| target.extend(reach));
        }
        if leashes.iter().any(|leash| leash.backstop < FREE) {
            stops.resize(places.len(), Block::default());
        }
        for (leash, stop) in leashes.iter().zip(each_mut(stops)) {
            let normal = normals
                .get(leash.vertex as usize)
                .filter(|normal| leash.backstop < FREE && normal.is_finite());
            let behind = |(target, normal): (Vec3, &Vec3)| {
                (target - normal * (leash.backstop + BACKSTOP_RADIUS)).extend(BACKSTOP_RADIUS)
            };
            *stop = target(leash).zip(normal).map(behind).unwrap_or_default();
        }
        let is_new = self.start.places.is_empty();
        if is_new {
            self.arrive();
        }
        is_new || each(&self.start.places) != each(&self.end.places)
    }

    pub fn arrive(&mut self) {
        self.start.places.clone_from(&self.end.places);
        self.start.stops.clone_from(&self.end.stops);
    }

    /// `span` is the substep as fractions of the frame. The particles are the cloth's from block
    /// `first` on.
    pub fn solve(
        &self,
        h: f32,
        [from, to]: [f32; 2],
        first: usize,
        previous: &[Block],
        positions: &mut [Block],
    ) {
        let skipped = self
            .blocks
            .partition_point(|&block| (block as usize) < first);
        kernel!(simd => for (index, &block) in self.blocks.iter().enumerate().take(self.end.places.len()).skip(skipped) {
            let Some(position) = positions.get_mut(block as usize - first) else {
                break;
            };
            let (before, mut points) = (previous[block as usize - first].load(simd).xyz, position.load(simd));
            let (from, to) = (Floats::splat(simd, from), Floats::splat(simd, to));
            // A backstop is a leash turned inside out.
            for (start, end, inward) in [(&self.start.places, &self.end.places, 1.0), (&self.start.stops, &self.end.stops, -1.0)] {
                let Some((start, end)) = start.get(index).zip(end.get(index)) else {
                    break;
                };
                let (start, Points { xyz: end, w: radius }) = (start.load(simd).xyz, end.load(simd));
                let offset = points.xyz - start.add_scaled(end - start, to);
                let distance = offset.length();
                let was_past = ((before - start.add_scaled(end - start, from)).length() - radius) * inward;
                let excess = ((distance - radius) * inward - (was_past - REEL_SPEED * h).max(0.0)).max(0.0);
                let moved = points.xyz.add_scaled(offset, excess * -inward / distance);
                points.xyz = Vectors::select(points.w.simd_gt(0.0), moved, points.xyz);
            }
            position.store(points);
        });
    }
}
