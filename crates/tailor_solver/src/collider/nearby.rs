//! The colliders within one cloth's reach, and what the cloth has learnt about each.

use std::sync::{Arc, Weak};

use glam::Vec3;

use super::{
    BodyMotions, BroadPhase, Collider, Shape, Substep,
    balls::Balls,
    demand::Demand,
    faces::{FaceContacts, FaceSize},
    mesh::{ParticlePlanes, Scratch},
    response::RECOVERY_SPEED,
    runs::{Paths, Run},
    snags::Snags,
    sweep::{Encounter, Sweep},
};
use crate::{
    Cloth, ClothMesh, ColliderId, Environment,
    simd::Block,
    solver::Colliders,
    threads::{Benches, Threads},
};

/// Cloth may slide by this share of its spacing before planes are taken anew, or by its margin.
const SKIN: f32 = 0.125;

/// The least margin on a deforming mesh, as a share of the spacing. Long edges over a bending limb
/// need the room.
const DEFORMING_MARGIN: f32 = 0.09;

/// Cloth that slides more slowly than this, in m/s, is as good as carried.
const CREEP: f32 = 0.02;

/// One cloth's contacts with one collider, kept in the collider's frame.
#[derive(Debug, Default)]
pub(super) struct Pair {
    pub id: ColliderId,
    /// The collider's counts of restarts and of deformations, in the last frame.
    restarts: u32,
    deformations: u32,
    deformed: bool,
    /// Added to the margin, so that a round shape need not be tested against faces.
    pub padding: f32,
    pub planes: ParticlePlanes,
    pub faces: FaceContacts,
    snags: Snags,
}

#[derive(Debug, Default)]
pub(crate) struct NearbyColliders {
    /// Sorted by id.
    pub(super) pairs: Vec<Pair>,
    /// Pairs that have parted, kept for their buffers.
    spare: Vec<Pair>,
    /// What the pairs were made for: the cloth's mesh, its count of restarts and its margin.
    mesh: Weak<ClothMesh>,
    state: (u32, f32),
    face_size: FaceSize,
    balls: Balls,
    demand: Demand,
    /// For each block, a bit for each particle that they have carried since this was cleared.
    pub carried: Vec<u16>,
    ids: Vec<ColliderId>,
    blocks: Vec<u32>,
    scratches: Benches<Scratch>,
}

impl NearbyColliders {
    /// Finds the colliders that `cloth` can reach in a frame of `duration`.
    pub fn find(
        &mut self,
        cloth: &Cloth,
        environment: &Environment,
        (colliders, broad_phase): (&Colliders, &BroadPhase),
        duration: f32,
    ) {
        self.list(cloth, environment, (colliders, broad_phase), duration);
        let state = (cloth.restarts, cloth.margin());
        let mut void = std::mem::replace(&mut self.state, state) != state;
        if !self.ids.is_empty() && !self.is_for(cloth) {
            self.mesh = Arc::downgrade(cloth.mesh());
            (self.face_size, self.balls) = (FaceSize::of(cloth.mesh()), Balls::default());
            void = true;
        }
        let parted = |pair: &mut Pair| {
            void || self.ids.binary_search(&pair.id).is_err()
                || pair.restarts != colliders[pair.id].restarts
        };
        self.spare.extend(self.pairs.extract_if(.., parted));
        for (index, &id) in self.ids.iter().enumerate() {
            if self.pairs.get(index).is_none_or(|pair| pair.id != id) {
                let mut pair = self.spare.pop().unwrap_or_default();
                pair.restart(id, &colliders[id], cloth, self.face_size);
                self.pairs.insert(index, pair);
            }
            self.pairs[index].begin_frame(&colliders[id], cloth);
            self.pairs[index].let_go(&colliders[id], cloth, duration, self.scratches.first());
        }
        let nearby = self.ids.iter().map(|&id| &colliders[id]);
        self.demand.update(cloth, nearby, duration);
    }

    /// The substeps in each 1/60 s that the colliders call for.
    pub fn substeps(&self) -> u32 {
        self.demand.count()
    }

    /// Whether a collider that the cloth was or will be near has moved or changed.
    pub fn are_stirred(
        &mut self,
        cloth: &Cloth,
        environment: &Environment,
        colliders: (&Colliders, &BroadPhase),
        duration: f32,
    ) -> bool {
        let stirred = &colliders.1.stirred;
        if stirred.is_empty() {
            return false;
        }
        self.list(cloth, environment, colliders, duration);
        let mut near = self
            .ids
            .iter()
            .chain(self.pairs.iter().map(|pair| &pair.id));
        near.any(|id| stirred.binary_search(id).is_ok())
    }

    pub fn include(&self, id: ColliderId) -> bool {
        self.pairs.iter().any(|pair| pair.id == id)
    }

    fn list(
        &mut self,
        cloth: &Cloth,
        environment: &Environment,
        (colliders, broad_phase): (&Colliders, &BroadPhase),
        duration: f32,
    ) {
        let (origin, reach) = (cloth.origin(), cloth.reach(environment, duration));
        self.ids.clear();
        broad_phase.find(origin, reach, &mut self.ids);
        self.ids
            .retain(|&id| colliders[id].may_touch(cloth.options().groups, origin, reach));
        self.ids.sort_unstable();
    }

    /// Whether the pairs hold particles of this cloth's present mesh.
    pub(super) fn is_for(&self, cloth: &Cloth) -> bool {
        self.mesh.as_ptr() == Arc::as_ptr(cloth.mesh())
    }

    /// `previous`, `positions` and `velocities` are the cloth's own.
    pub fn solve(
        &mut self,
        cloth: &Cloth,
        (colliders, bodies): (&Colliders, &mut BodyMotions),
        substep: Substep,
        [previous, positions]: Paths,
        velocities: &[Block],
        threads: Threads,
    ) {
        // A cloth that blows up in mid-frame may be reset to another mesh.
        if self.pairs.is_empty() || !self.is_for(cloth) {
            return;
        }
        self.carried.resize(positions.len(), 0);
        // Cloth mostly travels with the sharp colliders near it, as on a body.
        let sharp = self.pairs.iter().find(|pair| pair.faces.are_needed());
        let drift = sharp
            .and_then(|pair| colliders.get(pair.id))
            .map_or(Vec3::ZERO, |collider| {
                (collider.end.translation - collider.start.translation).as_vec3()
            });
        let drift = drift * (substep.span[1] - substep.span[0]);
        self.balls.fit(
            [previous, positions],
            cloth.mesh().particle_count(),
            drift,
            threads,
        );
        let skin = cloth.margin().max(SKIN * cloth.mesh().spacing());
        for pair in &mut self.pairs {
            let Some(collider) = colliders.get(pair.id) else {
                continue;
            };
            let poses = bodies.watch(pair.id, collider, substep, previous, positions);
            let encounter = &Encounter {
                sweep: Sweep::new(substep.origin, poses),
                recovery: RECOVERY_SPEED * substep.h + substep.eased,
                h: substep.h,
                time: substep.span[0],
                interval: substep.span[1] - substep.span[0],
                margin: cloth.margin() + pair.padding,
                skin,
                friction: collider.friction.unwrap_or(cloth.fabric().friction),
                // A body would feel the ballast of cloth that it carried.
                creep: match collider.coupling {
                    Some(_) => f32::NEG_INFINITY,
                    None => CREEP * substep.h,
                },
            };
            let (blocks, scratches) = (&mut self.blocks, &mut self.scratches);
            let surface = collider.surface();
            let travel = match surface.map(|surface| surface.bounds()) {
                Some(bounds) => {
                    let hull = Shape::Cuboid {
                        half_size: bounds.size() / 2.0,
                    };
                    self.balls.near(&hull, bounds.center(), encounter, blocks)
                }
                None => self
                    .balls
                    .near(&collider.shape, Vec3::ZERO, encounter, blocks),
            };
            let run = Run::new(blocks, [previous, positions], velocities, &mut self.carried);
            match surface {
                Some(surface) => pair
                    .planes
                    .solve(&surface, encounter, scratches, run, threads),
                None => collider.shape.solve(encounter, run, threads),
            }
            pair.faces.travel(travel);
            pair.faces.solve(
                collider,
                (cloth.mesh().patches(), self.face_size, &pair.snags),
                encounter,
                scratches,
                [previous, positions],
                threads,
            );
            bodies.react(pair.id, collider, cloth, substep, previous, positions);
        }
    }
}

impl Pair {
    /// Frees the cloth where a deforming mesh has caught it.
    fn let_go(&mut self, collider: &Collider, cloth: &Cloth, duration: f32, scratch: &mut Scratch) {
        let (Some(surface), Some(_)) = (collider.surface(), &collider.deformation) else {
            return;
        };
        let placed = (&surface, &Sweep::new(cloth.origin(), [collider.start; 2]));
        let drift = cloth.pin_velocity().unwrap_or(Vec3::ZERO) - collider.travel_velocity();
        if self
            .snags
            .update(cloth, placed, (duration, drift), &mut self.planes, scratch)
        {
            self.faces.expire();
        }
    }

    fn restart(&mut self, id: ColliderId, collider: &Collider, cloth: &Cloth, face_size: FaceSize) {
        (self.id, self.restarts) = (id, collider.restarts);
        self.snags.restart();
        let is_mesh = collider.surface().is_some();
        self.planes
            .restart(usize::from(is_mesh) * cloth.mesh().block_count());
        let padding = face_size.padding(collider, cloth.margin());
        self.padding = padding.unwrap_or(0.0);
        self.faces.restart(match padding {
            Some(_) => 0,
            None => cloth.mesh().patches().len(),
        });
    }

    fn begin_frame(&mut self, collider: &Collider, cloth: &Cloth) {
        let Some(deformation) = &collider.deformation else {
            return;
        };
        self.padding = (DEFORMING_MARGIN * cloth.mesh().spacing() - cloth.margin()).max(0.0);
        if self.deformed || self.deformations != deformation.count {
            self.planes.expire();
            self.faces.expire();
        }
        (self.deformed, self.deformations) = (deformation.is_under_way, deformation.count);
    }
}
