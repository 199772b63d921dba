//! Passes gravity, wind and wind zones to the solver.

use bevy::prelude::*;
use tailor_solver::Environment;

use crate::{ClothSimulation, Cloths, Wind, WindZone, error::Faults, placement::IsInPlace};

pub(crate) fn gather_air(
    simulation: Res<ClothSimulation>,
    wind: Res<Wind>,
    zones: Query<(Entity, &WindZone, &GlobalTransform), IsInPlace>,
    mut cloths: ResMut<Cloths>,
    mut faults: Faults,
) {
    let environment = Environment {
        gravity: simulation.gravity,
        wind: wind.velocity,
        gusts: wind.gusts,
        air_density: simulation.air_density,
    };
    faults.check(None, cloths.solver.set_environment(environment));
    let placed = zones.iter().map(|(_, zone, transform)| {
        let (scale, rotation, translation) = transform.to_scale_rotation_translation();
        tailor_solver::WindZone {
            center: translation.as_dvec3(),
            radius: zone.radius * scale.abs().max_element(),
            velocity: rotation * zone.velocity,
            outward: zone.outward,
        }
    });
    for (index, error) in cloths.solver.set_wind_zones(placed) {
        faults.report(zones.iter().nth(index).map(|zone| zone.0), error);
    }
}
