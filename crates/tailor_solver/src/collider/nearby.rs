//! The colliders within one cloth's reach.

use glam::DVec3;

use crate::{Cloth, ColliderId, Environment, simd::Block, solver::Colliders};

/// One substep, as colliders see it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Substep {
    pub h: f32,
    /// Its start and end, as fractions of the frame.
    pub span: [f32; 2],
    /// The island's origin.
    pub origin: DVec3,
}

#[derive(Debug, Default)]
pub(crate) struct NearbyColliders(Vec<ColliderId>);

impl NearbyColliders {
    /// Finds the colliders that `cloth` can reach in a frame of `duration`.
    pub fn find(
        &mut self,
        cloth: &Cloth,
        environment: &Environment,
        colliders: &Colliders,
        duration: f32,
    ) {
        let reach = cloth.reach(environment, duration);
        self.0.clear();
        let reached = colliders.iter().filter(|(_, collider)| {
            collider.may_touch(cloth.options().groups, cloth.origin(), reach)
        });
        self.0.extend(reached.map(|(id, _)| id));
    }

    /// `previous` and `positions` are the cloth's own particles.
    pub fn solve(
        &mut self,
        cloth: &Cloth,
        colliders: &Colliders,
        substep: Substep,
        previous: &mut [Block],
        positions: &mut [Block],
    ) {
        for collider in self.0.iter().filter_map(|&id| colliders.get(id)) {
            collider.solve(
                &collider.sweep(substep.origin, substep.span),
                cloth,
                substep.h,
                previous,
                positions,
            );
        }
    }
}
