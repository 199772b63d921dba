//! The substeps that a cloth needs for what colliders are about to do to it. Its own count follows
//! the stretch that it measures, which comes a frame too late for a blow.

use super::{Collider, sweep::Sweep};
use crate::{Cloth, Quality, backoff::Backoff, simd::*, substeps::NOMINAL_STEP};

/// The share of its spacing that cloth may be struck aside in one substep.
const STRIDE: f32 = 0.15;
/// The same for cloth that falls into a heap. With longer strides its folds are driven deep into
/// each other, and parting them costs more than the substeps would.
const LANDING_STRIDE: f32 = 0.2;
/// Under a force F, the worst edges stretch by about this much of F·h² / (particle mass · spacing).
const YIELD: f32 = 0.17;
const LOADED_STRAIN: f32 = 0.03;
/// About how long taut cloth takes to stop a body, in seconds.
const STOPPING_TIME: f32 = 0.1;
/// With fewer, the limbs of a deforming mesh snag the cloth that they strike.
const FEWEST_FOR_LIMBS: f32 = 6.0;
const MOST_FOR_LANDINGS: f32 = 12.0;
const MOST_FOR_BLOWS: f32 = 48.0;
const MOST_FOR_LOADS: f32 = 160.0;
/// The count drops only with this much to spare, since each change is one of stiffness too.
const RELAXED: f32 = 0.8;
/// The share of the count that is dropped in a second.
const DECAY: f32 = 2.0;

/// Substeps in a nominal step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Demand {
    wanted: f32,
    backoff: Backoff,
}

impl Demand {
    pub fn count(self) -> u32 {
        self.wanted as u32
    }

    /// Looks ahead to a frame of `duration` with these `colliders`.
    pub fn update<'a>(
        &mut self,
        cloth: &Cloth,
        colliders: impl Iterator<Item = &'a Collider>,
        duration: f32,
    ) {
        if let Quality::Substeps(_) = cloth.options().quality {
            self.wanted = 0.0;
            return;
        }
        let (before, mut has_bodies) = (self.count(), false);
        let needed = colliders
            .map(|collider| {
                has_bodies |= collider.coupling.is_some();
                let deforms = collider
                    .deformation
                    .as_ref()
                    .is_some_and(|it| it.is_under_way);
                needed(cloth, collider, duration).max(FEWEST_FOR_LIMBS * f32::from(deforms))
            })
            .fold(0.0, f32::max);
        if needed > self.wanted {
            self.wanted = needed;
        } else if needed < RELAXED * self.wanted && self.backoff.may_drop() {
            self.wanted *= 1.0 - DECAY * duration;
        }
        // Only a body bounces with the cloth, and so can be pumped.
        match has_bodies {
            true => self
                .backoff
                .follow([before, self.count()], cloth.top_speed(), duration),
            false => self.backoff = Backoff::default(),
        }
    }
}

fn needed(cloth: &Cloth, collider: &Collider, duration: f32) -> f32 {
    let spacing = cloth.mesh().spacing();
    let per_speed = NOMINAL_STEP / (STRIDE * spacing);
    let is_slow = collider.travel_velocity().length() * per_speed <= cloth.substeps() as f32;
    if is_slow && collider.coupling.is_none() {
        return for_landing(cloth, collider, duration);
    }
    let speed = closing_speed(cloth, collider, duration);
    let load = collider.coupling.as_ref().map_or(0.0, |coupling| {
        // Only cloth that is held can stop a body.
        let can_stop = cloth.has_pins() && coupling.body.inverse_mass > 0.0;
        let stopping = if can_stop {
            speed / (coupling.body.inverse_mass * STOPPING_TIME)
        } else {
            0.0
        };
        coupling.load.max(stopping)
    });
    let particle = cloth.mass() / cloth.mesh().particle_count() as f32;
    let for_load = NOMINAL_STEP * (YIELD * load / (LOADED_STRAIN * particle * spacing)).sqrt();
    (speed * per_speed)
        .min(MOST_FOR_BLOWS)
        .max(for_load.min(MOST_FOR_LOADS))
}

/// For cloth that collides with itself and is about to run into a solid. Only a search could tell
/// that of a mesh.
fn for_landing(cloth: &Cloth, collider: &Collider, duration: f32) -> f32 {
    let per_speed = NOMINAL_STEP / (LANDING_STRIDE * cloth.mesh().spacing());
    let is_slow = cloth.top_speed() * per_speed <= cloth.substeps() as f32;
    if is_slow || !cloth.options().self_collision || collider.surface().is_some() {
        return 0.0;
    }
    let sweep = Sweep::new(cloth.origin(), [collider.end; 2]);
    let [points, velocities] = cloth.blocks();
    let speed = kernel!(simd => {
        let (none, time) = (Floats::splat(simd, 0.0), Floats::splat(simd, duration));
        let (mut fastest, drift) = (none, Vectors::splat(simd, collider.travel_velocity()));
        for (point, velocity) in points.iter().zip(velocities) {
            let velocity = velocity.load(simd).xyz;
            let end = sweep.local(point.load(simd).xyz.add_scaled(velocity, time));
            let (distance, normal) = collider.shape.distance(simd, end);
            let closing = (drift - velocity).dot(normal.transformed(&sweep.rotation));
            fastest = fastest.max(distance.simd_lt(0.0).select(closing, none));
        }
        fastest.reduce_max()
    });
    (speed * per_speed).min(MOST_FOR_LANDINGS)
}

/// The collider's top speed against the cloth in its way.
fn closing_speed(cloth: &Cloth, collider: &Collider, duration: f32) -> f32 {
    let velocity = collider.travel_velocity();
    // One particle stands for each block, which is about four of them across.
    let near = collider.swept_bounds().grown(3.0 * cloth.mesh().spacing());
    let near = near.moved((collider.end.translation - cloth.origin()).as_vec3());
    let [points, velocities] = cloth.blocks().map(each);
    let samples = points.iter().zip(velocities).step_by(LANES);
    let speeds = samples.map(|(point, own)| {
        let own = own.truncate();
        let point = point.truncate() + own * duration;
        f32::from(point.clamp(near.min, near.max) == point) * own.distance(velocity)
    });
    speeds.fold(0.0, f32::max)
}
