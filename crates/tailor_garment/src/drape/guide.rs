//! Keeps closing stitches from passing through the body.
//!
//! A seam drawn straight together would shrink back from the body's outline and snag on it. So each
//! stitch is kept outside the outline, on the side that its panels' edges face.

use std::sync::Arc;

use glam::Vec3;
use parry3d::{query::Ray, shape::TriMesh};

use crate::{GarmentMesh, rays};

/// The body is searched in steps of this many metres.
const STEP: f32 = 0.008;
/// So many steps inwards, which is further than a stitch moves in a frame.
const INWARDS: i32 = 3;
/// A stitch with no way round the body within so many steps is left alone.
const OUTWARDS: i32 = 12;

#[derive(Debug)]
pub struct Guide {
    pub ends: [u32; 2],
    pub outwards: Vec3,
    body: Arc<TriMesh>,
}

impl Guide {
    /// For each stitch whose ends face the same way, as those of a front and a back do.
    pub fn all(mesh: &GarmentMesh, body_at: impl Fn(u32) -> Arc<TriMesh>) -> Vec<Self> {
        let mut facing = vec![Vec3::ZERO; mesh.positions.len()];
        for [start, end, inner] in mesh.rim(|vertex| vertex) {
            let [a, b, c] = mesh.corners([start, end, inner]);
            let outwards = (a - c).reject_from(b - a).normalize_or_zero();
            facing[start as usize] += outwards;
            facing[end as usize] += outwards;
        }
        let guides = mesh.stitches.iter().filter_map(|&ends| {
            let [a, b] = ends.map(|end| facing[end as usize].normalize_or_zero());
            let [from, to] = ends.map(|end| mesh.positions[end as usize]);
            let outwards = a.midpoint(b).reject_from(to - from);
            (outwards.length() > 0.7).then(|| Self {
                ends,
                outwards: outwards.normalize(),
                body: body_at(ends[0]),
            })
        });
        guides.collect()
    }

    /// How far outwards the stitch has to be in the next frame. Negative if it has room.
    pub fn limit(&self, positions: &[Vec3]) -> f32 {
        let [from, to] = self.ends.map(|end| positions[end as usize]);
        let is_blocked = |steps: i32| {
            let ray = Ray::new(from + self.outwards * STEP * steps as f32, to - from);
            rays::meets(&self.body, &ray, 1.0)
        };
        let steps = if from.distance(to) < STEP {
            None
        } else if is_blocked(0) {
            (1..OUTWARDS).any(|steps| !is_blocked(steps)).then_some(1)
        } else {
            (1..=INWARDS)
                .find(|&steps| is_blocked(-steps))
                .map(|steps| 1 - steps)
        };
        steps.unwrap_or(-2 * INWARDS) as f32 * STEP
    }
}
