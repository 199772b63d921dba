//! Finds edges that pass through triangles.

use glam::{Vec3A, Vec4};

use super::{
    exposure::Exposure,
    overlap::{Hits, Pairs, particle},
    search::Search,
    status::Status,
    track::Track,
};
use crate::{patch::slot, simd::*};

/// The most crossings that are worked on at once, for each patch on average.
const MOST_CROSSINGS: usize = 64;
/// Patches that give no cause for suspicion are checked once in this many steps.
const PATROL: u32 = 16;
/// A volume below this share of its longest side cubed may be rounding error.
const FLAT: f32 = 1e-6;

/// Where an edge passes through a triangle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piercing {
    /// How far along the edge, from 0 to 1.
    pub along: f32,
    /// Of the triangle's corners.
    pub weights: [f32; 3],
}

/// Features that only touch, or that lie in one plane, do not cross.
#[inline(always)]
pub(super) fn pierce([start, end]: [Vec3A; 2], triangle: [Vec3A; 3]) -> Option<Piercing> {
    let ([a, b, c], edge) = (triangle.map(|corner| corner - start), end - start);
    let normal = (b - a).cross(c - a);
    let (height, rise) = (a.dot(normal), edge.dot(normal));
    if height * (rise - height) <= 0.0 {
        return None;
    }
    let weights = [b.cross(c), c.cross(a), a.cross(b)].map(|side| side.dot(edge) / rise);
    let size = edge.length().max(normal.length().sqrt());
    let crosses = weights.iter().all(|&weight| weight >= 0.0)
        && height.abs().min((rise - height).abs()) > FLAT * size.powi(3);
    crosses.then_some(Piercing {
        along: height / rise,
        weights,
    })
}

/// A crossing, in the island's particles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Snag {
    pub edge: [u32; 2],
    pub triangle: [u32; 3],
    pub at: Piercing,
    pub tracks: [u32; 2],
}

#[derive(Debug, Default)]
pub(super) struct Snags {
    pub found: Vec<Snag>,
    steps: u32,
    exposure: Box<Exposure>,
    hits: Hits,
    pairs: Pairs,
}

impl Snags {
    /// Checks round suspect patches, and a few of the others in turn.
    pub fn find(
        &mut self,
        search: &Search,
        (tracks, statuses): (&[Track], &mut [Status]),
        points: &[Vec4],
    ) {
        self.found.clear();
        self.steps = (self.steps + 1) % PATROL;
        for status in statuses
            .iter_mut()
            .skip(self.steps as usize)
            .step_by(PATROL as usize)
        {
            status.suspect |= std::mem::take(&mut status.moved);
        }
        kernel!(simd => for [a, b] in search.pairs() {
            if (statuses[a as usize].suspect | statuses[b as usize].suspect)
                && self.found.len() < MOST_CROSSINGS * tracks.len()
            {
                self.check(simd, [a, b], [&tracks[a as usize], &tracks[b as usize]], points);
            }
        });
        statuses
            .iter_mut()
            .for_each(|status| status.suspect = false);
        for track in self.found.iter().flat_map(|snag| snag.tracks) {
            statuses[track as usize].suspect = true;
        }
    }

    #[inline(always)]
    fn check<S: Simd>(&mut self, simd: S, numbers: [u32; 2], tracks: [&Track; 2], points: &[Vec4]) {
        let shape = [
            tracks[0].gather(simd, points),
            tracks[1].gather(simd, points),
        ];
        if !self.exposure.find(simd, tracks, [shape], [0.0; 2]) {
            return;
        }
        self.pairs
            .find::<S, 2, 3>(simd, tracks, &self.exposure, &mut self.hits);
        for &code in self.pairs.all() {
            let particle = |corner| particle(tracks, slot(code, corner));
            let point = |corner| Vec3A::from_vec4(points[particle(corner) as usize]);
            if let Some(at) = pierce([0, 1].map(point), [2, 3, 4].map(point)) {
                self.found.push(Snag {
                    edge: [0, 1].map(particle),
                    triangle: [2, 3, 4].map(particle),
                    at,
                    tracks: numbers,
                });
            }
        }
    }
}
