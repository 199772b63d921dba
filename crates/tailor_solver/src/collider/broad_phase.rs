//! Finds the colliders near a cloth without looking at each of them.

use glam::DVec3;

use crate::{
    Bounds, ColliderId,
    boxes::{FAR, StoredBoxes},
    simd::*,
    solver::Colliders,
};

/// The boxes in the world that the colliders sweep in one frame.
#[derive(Debug, Default)]
pub(crate) struct BroadPhase {
    ids: Vec<ColliderId>,
    boxes: Vec<StoredBoxes>,
    /// The colliders that keep cloth awake in this frame, sorted.
    pub(super) stirred: Vec<ColliderId>,
}

impl BroadPhase {
    /// Readies the colliders for a frame of `duration`.
    pub fn begin_frame(&mut self, colliders: &mut Colliders, duration: f32) {
        self.ids.clear();
        self.stirred.clear();
        self.boxes.clear();
        self.boxes
            .resize(colliders.len().div_ceil(LANES), StoredBoxes::EMPTY);
        for (index, (id, collider)) in colliders.iter_mut().enumerate() {
            collider.begin_frame(duration);
            self.ids.push(id);
            if collider.take_stir() {
                self.stirred.push(id);
            }
            let bounds = in_world(collider.end.translation, collider.swept_bounds());
            self.boxes[index / LANES].set(index % LANES, bounds);
        }
    }

    /// Appends the colliders that may come within `reach` of `origin`, in a fixed order.
    pub(super) fn find(&self, origin: DVec3, reach: Bounds, found: &mut Vec<ColliderId>) {
        let reach = in_world(origin, reach);
        kernel!(simd => for (boxes, ids) in self.boxes.iter().zip(self.ids.chunks(LANES)) {
            for lane in Bits::of(boxes.load(simd).distance_squared(reach).simd_le(0.0)) {
                found.push(ids[lane]);
            }
        });
    }
}

/// Grown by what rounding to `f32` can lose.
fn in_world(origin: DVec3, bounds: Bounds) -> Bounds {
    let origin = origin.as_vec3();
    let Bounds { min, max } = bounds
        .moved(origin)
        .grown(origin.abs().max_element() * 4.0 * f32::EPSILON);
    Bounds {
        min: min.max(glam::Vec3::splat(-FAR)),
        max: max.min(glam::Vec3::splat(FAR)),
    }
}
