//! Turns the candidates that are about to touch into constraints, and solves them.

use std::ops::Range;

use fearless_simd::u32x16;
use glam::{Vec3A, Vec4};
use rustc_hash::FxHashMap;

use super::{
    boxes::{Columns, ones},
    gap::{Corners, Kind},
    overlap::particle,
    patch::slot,
    recovery::Recovery,
    response::Constraint,
    search::{Bundle, Search},
    sides::{Sides, Verdict},
    status::Status,
    table::{Stored, Table},
    track::{STIR, Track},
};
use crate::simd::*;

/// The most constraints for each patch, on average.
const MOST_CONSTRAINTS: usize = 512;
/// Under load, cloth gives by up to this share of its thickness and springs back. That lets a stack
/// come to rest in one sweep for each substep.
const GIVE: f32 = 0.3;
/// The fastest that it springs back, in m/s.
const REBOUND: f32 = 0.6;
/// A constraint that ends a round broken by this share of its thickness needs another.
const FAILING: f32 = 0.3;
/// Closer than this share of the thickness, a pair is checked for crossings.
const SUSPICIOUS: f32 = 0.15;
/// Below this distance, in metres, rounding hides which side a feature is on.
const UNRESOLVED: f32 = 1e-6;

/// All that a refresh reads.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub h: f32,
    pub tracks: &'a [Track],
    pub sides: &'a Sides,
    pub previous: &'a [Vec4],
    pub positions: &'a [Vec4],
}

#[derive(Debug, Default)]
pub(super) struct Touching {
    /// In the order of their meetings. One sweep leaves an error that depends on the order, so cloth
    /// only comes to rest if that never changes.
    pub constraints: Vec<Constraint>,
    former: Vec<Constraint>,
    /// The constraints that the last refresh made.
    fresh: Vec<Range<usize>>,
    /// Each patch as the substep starts and ends, if the refresh has needed it.
    shapes: Vec<[Stored; 2]>,
    has_shape: Vec<bool>,
    /// The normals of one meeting's pairs that were forced through each other, to push them back by.
    inverted: FxHashMap<[u32; 4], Vec3A>,
    /// Whether any constraint holds less than its thickness.
    overlaps: bool,
}

/// How far a pair may sink into its thickness and still spring back.
fn give(h: f32, statuses: &[Status], tracks: [u32; 2], thickness: f32) -> f32 {
    let easing = tracks
        .iter()
        .any(|&track| statuses[track as usize].easing > 0.0);
    if easing {
        0.0
    } else {
        (GIVE * thickness).min(REBOUND * h)
    }
}

impl Touching {
    /// Measures the pairs of the patches that have stirred, where the substep begins.
    pub fn refresh(&mut self, search: &Search, scene: Scene, statuses: &mut [Status]) {
        self.fresh.clear();
        if !statuses.iter().any(|status| status.stirred) {
            return;
        }
        let stirred = |statuses: &[Status], [a, b]: [u32; 2]| {
            statuses[a as usize].stirred | statuses[b as usize].stirred
        };
        let former = std::mem::replace(&mut self.constraints, std::mem::take(&mut self.former));
        self.constraints.clear();
        self.shapes.resize(scene.tracks.len(), Default::default());
        self.has_shape.clear();
        self.has_shape.resize(scene.tracks.len(), false);
        let mut runs = former.chunk_by(|a, b| a.tracks == b.tracks).peekable();
        kernel!(simd => for meeting in search.meetings.iter().filter(|meeting| !meeting.bundles.is_empty()) {
            while runs.next_if(|run| run[0].tracks < meeting.tracks).is_some() {}
            let run = runs.next_if(|run| run[0].tracks == meeting.tracks).unwrap_or_default();
            if !stirred(statuses, meeting.tracks) {
                self.constraints.extend_from_slice(run);
            } else if self.constraints.len() < MOST_CONSTRAINTS * scene.tracks.len() {
                self.inverted.clear();
                for constraint in run {
                    if constraint.distance(scene.previous) < 0.0 {
                        self.inverted.insert(constraint.particles, constraint.normal);
                    }
                }
                let first = self.constraints.len();
                let motion = self.motion(simd, meeting.tracks, &scene);
                for bundle in &search.bundles[meeting.bundles.clone()] {
                    self.measure(simd, bundle, (meeting.tracks, &motion), &scene, statuses);
                }
                if self.constraints.len() > first {
                    self.fresh.push(first..self.constraints.len());
                }
            }
        });
        self.former = former;
        statuses
            .iter_mut()
            .for_each(|status| status.stirred = false);
    }

    /// Two patches as the substep starts and ends.
    #[inline(always)]
    fn motion<S: Simd>(&mut self, simd: S, numbers: [u32; 2], scene: &Scene) -> [Table<S, 2>; 2] {
        let [a, b] = [numbers[0] as usize, numbers[1] as usize];
        for number in [a, b] {
            if !std::mem::replace(&mut self.has_shape[number], true) {
                for (shape, points) in self.shapes[number]
                    .iter_mut()
                    .zip([scene.previous, scene.positions])
                {
                    *shape = Stored::of(scene.tracks[number].gather(simd, points));
                }
            }
        }
        let (a, b) = (&self.shapes[a], &self.shapes[b]);
        [
            Table::new([a[0].load(simd), b[0].load(simd)]),
            Table::new([a[1].load(simd), b[1].load(simd)]),
        ]
    }

    #[inline(always)]
    fn measure<S: Simd>(
        &mut self,
        simd: S,
        bundle: &Bundle,
        (numbers, motion): ([u32; 2], &[Table<S, 2>; 2]),
        scene: &Scene,
        statuses: &mut [Status],
    ) {
        let [a, b] = numbers.map(|number| &scene.tracks[number as usize]);
        let codes = u32x16::load_array_ref(simd, &bundle.codes);
        let gap = Corners::pick(&motion[0], codes, bundle.kind).gap(bundle.kind);
        let distance = gap.offset.length();
        let normal = gap.offset * distance.recip();
        let ends = Corners::pick(&motion[1], codes, bundle.kind);
        let (end, mut thickness) = (
            ends.weighted(gap.weights).dot(normal),
            Floats::load_array_ref(simd, &bundle.thickness),
        );
        let slack = STIR * (a.thickness + b.thickness);
        let near = (distance.min(end) - slack).simd_lt(thickness);
        let near = near.to_bitmask() & u64::from(bundle.used);
        if near == 0 {
            return;
        }
        // The rim of a triangle is round, so its tangent plane would trip a vertex that skims past.
        let skimming =
            !gap.inner & (distance - end).simd_gt(0.1 * slack) & end.simd_gt(thickness * 0.5);
        if bundle.kind == Kind::VertexTriangle && skimming.to_bitmask() & near != 0 {
            let spare = (ends.gap(bundle.kind).offset.length() - end).max(0.0);
            thickness = skimming.select(thickness - spare.min(thickness * 0.5), thickness);
        }
        let (normals, inner) = (Columns::of(normal), gap.inner.to_bitmask());
        let ruled = !self.inverted.is_empty() || scene.sides.has_rules();
        for lane in ones(near).map(|lane| lane % LANES) {
            let (thickness, mut distance) = (thickness[lane], distance[lane]);
            let mut constraint = Constraint {
                particles: std::array::from_fn(|corner| {
                    particle([a, b], slot(bundle.codes[lane], corner))
                }),
                weights: std::array::from_fn(|corner| gap.weights[corner][lane]),
                normal: normals.get(lane).into(),
                anchor: Vec3A::ZERO,
                thickness,
                held: thickness,
                friction: a.settings.friction.midpoint(b.settings.friction),
                tracks: numbers,
            };
            if distance < UNRESOLVED {
                match break_tie(&constraint, bundle.kind, [a, b], scene.previous) {
                    Some(normal) => constraint.normal = normal,
                    None => continue,
                }
            }
            if ruled {
                if !self.orient(
                    &mut constraint,
                    bundle.kind,
                    inner >> lane & 1 == 1,
                    scene.sides,
                ) {
                    continue;
                }
                distance = constraint.distance(scene.previous);
            }
            let give = give(scene.h, statuses, numbers, thickness);
            if distance + give < thickness {
                constraint.hold(give, scene.previous);
                self.overlaps = true;
                statuses[numbers[0] as usize].suspect |= distance < SUSPICIOUS * thickness;
            }
            self.constraints.push(constraint);
        }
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

    pub fn recover(&self, recovery: &mut Recovery, previous: &[Vec4]) {
        if self.overlaps {
            let overlaps = self.constraints.iter().filter(|c| c.held < c.thickness);
            overlaps.for_each(|constraint| recovery.ask(constraint, previous));
        }
    }

    /// Has overlaps hold what they have recovered.
    pub fn hold(&mut self, h: f32, statuses: &[Status], previous: &[Vec4]) {
        if std::mem::take(&mut self.overlaps) {
            for constraint in self.constraints.iter_mut().filter(|c| c.held < c.thickness) {
                constraint.hold(
                    give(h, statuses, constraint.tracks, constraint.thickness),
                    previous,
                );
                self.overlaps = true;
            }
        }
    }

    /// Whether a fresh constraint has been pushed far in since it was solved.
    pub fn is_failing(&self, positions: &[Vec4]) -> bool {
        let mut fresh = self
            .fresh
            .iter()
            .flat_map(|range| &self.constraints[range.clone()]);
        fresh.any(|c| c.held - c.distance(positions) > FAILING * c.thickness)
    }

    /// Sweeps over all constraints, or only the `fresh` ones. Returns the hardest push, as a share of
    /// its thickness.
    pub fn solve(&mut self, fresh: bool, positions: &mut [Vec4]) -> f32 {
        let all = 0..self.constraints.len();
        let ranges = if fresh {
            &self.fresh
        } else {
            std::slice::from_ref(&all)
        };
        let mut hardest = 0.0;
        kernel!(_ => for range in ranges {
            for constraint in &mut self.constraints[range.clone()] {
                let push = constraint.solve(positions);
                if push > hardest * constraint.thickness {
                    hardest = push / constraint.thickness;
                }
            }
        });
        hardest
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
