//! Turns the candidates that are about to touch into constraints, and solves them.

use glam::{Vec3A, Vec4};
use rustc_hash::FxHashMap;

use super::{
    boxes::{Columns, ones},
    gap::{Corners, Kind},
    response::Constraint,
    search::Bundle,
    sides::{Sides, Verdict},
    track::{STIR, Status, Track},
};
use crate::simd::*;

/// The most constraints for each patch, on average.
const MOST_CONSTRAINTS: usize = 512;
/// Under load, cloth gives by up to this share of its thickness and springs back. That lets a stack
/// come to rest in one sweep for each substep.
const GIVE: f32 = 0.3;
/// The fastest that it springs back, in m/s.
const REBOUND: f32 = 0.4;
/// Closer than this share of the thickness, a pair is checked for crossings.
const SUSPICIOUS: f32 = 0.15;
/// Below this distance, in metres, rounding hides which side a feature is on.
const UNRESOLVED: f32 = 1e-6;
/// Sweeps take turns from this many parts of the list, so that constraints rarely wait for each other.
const STREAMS: usize = 8;

/// A constraint that was already broken as its substep began.
#[derive(Clone, Copy, Debug)]
struct Overlap {
    constraint: Constraint,
    give: f32,
}

#[derive(Debug, Default)]
pub(super) struct Touching {
    constraints: Vec<Constraint>,
    overlaps: Vec<Overlap>,
    /// Where the constraints of the last refresh start.
    fresh: usize,
    /// The normals of pairs that were forced through each other, to push them back by.
    inverted: FxHashMap<[u32; 4], Vec3A>,
}

impl Touching {
    pub fn clear(&mut self) {
        self.constraints.clear();
        self.overlaps.clear();
    }

    pub fn all(&self) -> impl Iterator<Item = &Constraint> {
        let overlaps = self.overlaps.iter().map(|overlap| &overlap.constraint);
        self.constraints.iter().chain(overlaps)
    }

    /// Measures the pairs of the patches that have stirred, where the substep begins.
    pub fn refresh(
        &mut self,
        h: f32,
        bundles: &[Bundle],
        (tracks, statuses): (&[Track], &mut [Status]),
        sides: &Sides,
        [previous, positions]: [&[Vec4]; 2],
    ) {
        self.retire(statuses, previous);
        let limit = MOST_CONSTRAINTS * tracks.len();
        kernel!(simd => for bundle in bundles {
            let [a, b] = bundle.tracks.map(|track| track as usize);
            if !(statuses[a].stirred | statuses[b].stirred) {
                continue;
            }
            let gap = Corners::gather(simd, &bundle.corners, previous).gap(bundle.kind);
            let distance = gap.offset.length();
            let normal = gap.offset * distance.recip();
            let end = Corners::gather(simd, &bundle.corners, positions).weighted(gap.weights);
            let mut thickness = bundle.thickness.load(simd);
            if bundle.kind == Kind::EdgeEdge {
                // The end of an edge is held as a vertex. This only catches what slides in fast.
                thickness = gap.inner.select(thickness, thickness * 0.5);
            }
            let slack = STIR * (tracks[a].thickness + tracks[b].thickness);
            let near = distance.min(end.dot(normal)).simd_lt(thickness + slack);
            let near = near.to_bitmask() & u64::from(bundle.used);
            if near == 0 || self.constraints.len() + self.overlaps.len() >= limit {
                continue;
            }

            let (normals, inner) = (Columns::of(normal), gap.inner.to_bitmask());
            let friction = tracks[a].settings.friction.midpoint(tracks[b].settings.friction);
            let easing = statuses[a].easing.max(statuses[b].easing) > 0.0;
            let rebound = if easing { 0.0 } else { REBOUND * h };
            let ruled = !self.inverted.is_empty() || sides.has_rules();
            for lane in ones(near) {
                let lane = lane % LANES;
                let mut constraint = Constraint {
                    particles: std::array::from_fn(|corner| bundle.corners.particle(corner, lane)),
                    weights: std::array::from_fn(|corner| gap.weights[corner][lane]),
                    normal: normals.get(lane).into(),
                    anchor: Vec3A::ZERO,
                    thickness: thickness[lane],
                    friction,
                    tracks: bundle.tracks,
                };
                let mut distance = distance[lane];
                if distance < UNRESOLVED {
                    let Some(normal) = break_tie(&constraint, bundle.kind, [&tracks[a], &tracks[b]], previous) else {
                        continue;
                    };
                    constraint.normal = normal;
                }
                if ruled {
                    if !self.orient(&mut constraint, bundle.kind, inner >> lane & 1 == 1, sides) {
                        continue;
                    }
                    let offset = constraint.offset(previous);
                    distance = offset.dot(constraint.normal);
                    constraint.anchor = offset - constraint.normal * distance;
                }
                let give = rebound.min(GIVE * constraint.thickness);
                if distance >= constraint.thickness - give {
                    self.constraints.push(constraint);
                } else {
                    self.overlaps.push(Overlap { constraint, give });
                    statuses[a].suspect |= distance < SUSPICIOUS * constraint.thickness;
                }
            }
        });
    }

    /// Drops the constraints of the patches that have stirred, and notes those that failed.
    fn retire(&mut self, statuses: &[Status], previous: &[Vec4]) {
        self.inverted.clear();
        let mut holds = |constraint: &Constraint| {
            let [a, b] = constraint
                .tracks
                .map(|track| statuses[track as usize].stirred);
            if (a | b) && constraint.distance(previous) < 0.0 {
                self.inverted
                    .insert(constraint.particles, constraint.normal);
            }
            !(a | b)
        };
        self.constraints.retain(&mut holds);
        self.overlaps.retain(|overlap| holds(&overlap.constraint));
        self.fresh = self.constraints.len();
    }

    /// Turns a constraint to the side that its first feature belongs on. Returns whether to keep it.
    fn orient(&self, constraint: &mut Constraint, kind: Kind, inner: bool, sides: &Sides) -> bool {
        match sides.judge(constraint, kind.split()) {
            Verdict::Keep => {}
            Verdict::Reverse if inner => constraint.normal = -constraint.normal,
            Verdict::Reverse | Verdict::Suspend => return false,
            Verdict::Unknown => {
                if let Some(&former) = self.inverted.get(&constraint.particles)
                    && former.dot(constraint.normal) < 0.0
                {
                    constraint.normal = if inner { -constraint.normal } else { former };
                }
            }
        }
        true
    }

    /// One sweep over everything, easing overlaps through `h`. Returns the largest push, as a share
    /// of its thickness.
    pub fn solve(&mut self, h: f32, previous: &mut [Vec4], positions: &mut [Vec4]) -> f32 {
        let deepest = sweep(&mut self.constraints, positions);
        self.hold_overlaps(h, previous, positions);
        deepest
    }

    /// Like [`solve`](Self::solve), for a further sweep over what has just moved.
    pub fn solve_fresh(&mut self, previous: &mut [Vec4], positions: &mut [Vec4]) -> f32 {
        let deepest = sweep(&mut self.constraints[self.fresh..], positions);
        self.hold_overlaps(0.0, previous, positions);
        deepest
    }

    /// Marks all constraints as old, for a round that needs no refresh.
    pub fn skip_refresh(&mut self) {
        self.fresh = self.constraints.len();
    }

    fn hold_overlaps(&mut self, h: f32, previous: &mut [Vec4], positions: &mut [Vec4]) {
        for Overlap { constraint, give } in &mut self.overlaps {
            let held = constraint.recover(h, previous, positions) + *give;
            constraint.solve(held.min(constraint.thickness), positions);
        }
    }
}

/// A normal for features that lie in each other. The same piece of cloth always goes the same way,
/// so that sheets in one plane part instead of hooking together.
#[cold]
fn break_tie(pair: &Constraint, kind: Kind, tracks: [&Track; 2], points: &[Vec4]) -> Option<Vec3A> {
    let [a, b, c, d] = pair.particles.map(|p| Vec3A::from_vec4(points[p as usize]));
    let side = if kind == Kind::EdgeEdge { a - b } else { c - b };
    let normal = side.normalize_or_zero().cross((d - c).normalize_or_zero());
    let rank = |track: &Track| (track.first, track.patch.piece);
    let leader = tracks[usize::from(rank(tracks[0]) <= rank(tracks[1]))];
    let up = Vec3A::new(0.3, 0.9, 0.2).dot(normal) > 0.0;
    let sign = if leader.particles.contains(&pair.particles[0]) == up {
        1.0
    } else {
        -1.0
    };
    (normal.length() > 0.1).then(|| normal.normalize() * sign)
}

fn sweep(constraints: &mut [Constraint], positions: &mut [Vec4]) -> f32 {
    let stride = constraints.len().div_ceil(STREAMS);
    let mut deepest = 0f32;
    kernel!(_ => for first in 0..stride {
        for constraint in constraints[first..].iter_mut().step_by(stride) {
            let push = constraint.solve(constraint.thickness, positions);
            deepest = deepest.max(push / constraint.thickness);
        }
    });
    deepest
}
