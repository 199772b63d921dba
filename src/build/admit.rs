//! Lets new cloths into the solver, at the end of their first frame, so that they are first drawn
//! just as they were placed.

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, futures::check_ready},
};
use tailor_solver::{Cloth, Solver};

use super::{Primitives, cache::LARGE, source::show_copy};
use crate::{ClothReady, ClothSettle, Cloths, cloths::Slot};

const STEP: f32 = 1.0 / 60.0;
const LONGEST_SETTLE: f32 = 60.0;

pub(crate) fn admit(
    mut cloths: ResMut<Cloths>,
    settles: Query<&ClothSettle>,
    primitives: Query<&Primitives>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    let Cloths {
        solver,
        live,
        waiting,
        entities,
        stitches_are_stale,
        ..
    } = &mut *cloths;
    waiting.retain(|entity| {
        let Some(live) = live.get_mut(entity) else {
            return false;
        };
        let cloth = match &mut live.slot {
            Slot::Running(_) => return false,
            Slot::New(_) if live.is_fresh => return true,
            Slot::New(cloth) if live.is_warm => (**cloth).clone(),
            Slot::New(cloth) => {
                let settle = settles
                    .get(*entity)
                    .ok()
                    .filter(|_| !live.carries_on)
                    .map_or(0.0, |settle| settle.0.clamp(0.0, LONGEST_SETTLE));
                let is_large = cloth.mesh().vertex_count() > LARGE && !live.carries_on;
                let warm_up = warm_up((**cloth).clone(), solver, settle, is_large);
                if is_large {
                    live.slot =
                        Slot::WarmingUp(AsyncComputeTaskPool::get().spawn(async { warm_up() }));
                    return true;
                }
                warm_up()
            }
            Slot::WarmingUp(task) => {
                let Some(cloth) = check_ready(task) else {
                    return true;
                };
                // Its components and its wearer have moved on, so it takes a frame to catch up.
                (live.is_fresh, live.has_teleported, live.is_warm) = (true, true, true);
                live.slot = Slot::New(cloth.into());
                return true;
            }
        };
        let id = solver.add_cloth(cloth);
        entities.insert(id, *entity);
        live.slot = Slot::Running(id);
        *stitches_are_stale = true;

        let others = primitives.get(*entity).into_iter();
        let owners = [entity]
            .into_iter()
            .chain(others.flat_map(|it| &it.entities));
        let copies = live.blank_meshes(live.rest.mesh.clone()).into_iter();
        live.drawn = (owners.copied().zip(copies.map(|copy| meshes.add(copy)))).collect();
        for (owner, drawn) in &live.drawn {
            commands
                .entity(*owner)
                .queue_silenced(show_copy(drawn.clone()));
        }
        live.needs_drawing = true;
        if !live.carries_on {
            commands.trigger(ClothReady { entity: *entity });
        }
        false
    });
}

/// The work of settling a cloth, by itself among the colliders as they stand.
fn warm_up(
    cloth: Cloth,
    world: &Solver,
    seconds: f32,
    is_large: bool,
) -> impl FnOnce() -> Cloth + use<> {
    let mut solver = Solver::default();
    solver
        .set_environment(*world.environment())
        .expect("the world's environment is valid");
    if seconds > 0.0 {
        world.colliders().for_each(|(_, collider)| {
            solver.add_collider(collider.clone());
        });
    }
    move || {
        let id = solver.add_cloth(cloth);
        solver[id].set_time_scale(1.0).expect("it is in range");
        if is_large {
            solver[id].prepare();
        }
        (0..(seconds / STEP).ceil() as u32).for_each(|_| solver.step(STEP));
        solver.remove_cloth(id).expect("the cloth was just added")
    }
}
