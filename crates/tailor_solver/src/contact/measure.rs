//! Turns the candidates that are about to touch into constraints.

use glam::{Vec3A, Vec4};
use rustc_hash::FxHashMap;

use super::{
    bundles::Bundles,
    gap::Kind,
    near::{Gaps, Near},
    overlap::particle,
    response::Constraint,
    schedule::{Place, Schedule},
    search::Meeting,
    sides::{Sides, Verdict},
    status::Status,
    track::Track,
};
use crate::{
    patch::{SLOTS, StoredSlots, Table, slot},
    simd::*,
};

/// The most constraints for each patch, on average.
const MOST_CONSTRAINTS: usize = 512;
/// Under load, cloth gives by up to this share of its thickness and springs back. That lets a stack
/// come to rest in one sweep for each substep.
const GIVE: f32 = 0.3;
/// The fastest that it springs back, in m/s.
const REBOUND: f32 = 0.6;
/// Closer than this share of the thickness, a pair is checked for crossings.
const SUSPICIOUS: f32 = 0.15;
/// Below this distance, in metres, rounding hides which side a feature is on.
const UNRESOLVED: f32 = 1e-6;

/// All that a refresh reads.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub h: f32,
    /// How many substeps the constraints are to last.
    pub substeps: u32,
    /// Whether this is the first round of its substep.
    pub is_first: bool,
    pub tracks: &'a [Track],
    pub sides: &'a Sides,
    pub previous: &'a [Vec4],
    pub positions: &'a [Vec4],
}

#[derive(Debug, Default)]
pub(super) struct Measurer {
    /// Each patch as the substep starts and ends, if the refresh has needed it.
    shapes: Vec<[StoredSlots; 2]>,
    has_shape: Vec<bool>,
    near: Near,
    /// The normals of one meeting's pairs that were forced through each other, to push them back by.
    inverted: FxHashMap<[u32; 4], Vec3A>,
}

/// How far a pair may sink into its thickness and still spring back.
pub(super) fn give(h: f32, statuses: &[Status], tracks: [u32; 2], thickness: f32) -> f32 {
    let easing = tracks
        .iter()
        .any(|&track| statuses[track as usize].easing > 0.0);
    if easing {
        0.0
    } else {
        (GIVE * thickness).min(REBOUND * h)
    }
}

impl Measurer {
    /// Begins a refresh of so many `tracks`.
    pub fn begin(&mut self, tracks: usize) {
        self.shapes.resize(tracks, Default::default());
        self.has_shape.clear();
        self.has_shape.resize(tracks, false);
    }

    /// Replaces a meeting's `old` constraints, and appends the `places` of the new ones. Returns whether any overlaps.
    pub fn measure(
        &mut self,
        (meeting, bundles): (&mut Meeting, &Bundles),
        scene: &Scene,
        statuses: &mut [Status],
        old: &[Place],
        (schedule, places): (&mut Schedule, &mut Vec<Place>),
    ) -> bool {
        let numbers = meeting.tracks;
        let tracks = numbers.map(|number| &scene.tracks[number as usize]);
        self.inverted.clear();
        kernel!(simd => {
            let motion = self.motion(simd, numbers, scene);
            let has_room = schedule.len() - old.len() < MOST_CONSTRAINTS * scene.tracks.len();
            let lists = if has_room { meeting.lists } else { Default::default() };
            meeting.restless = self.near.measure(simd, (lists, bundles), tracks, &motion, scene.substeps);
            for &place in old {
                let constraint = schedule.remove(place);
                if constraint.distance(scene.previous) < 0.0 {
                    self.inverted.insert(constraint.particles, constraint.normal);
                }
            }
            self.near.thin_out(simd, tracks, &motion[1]);
            let mut overlaps = false;
            for gaps in self.near.all() {
                for lane in Bits(gaps.near) {
                    let Some((mut constraint, distance)) = self.constraint(gaps, lane, tracks, scene) else {
                        continue;
                    };
                    let give = give(scene.h, statuses, numbers, constraint.thickness);
                    if distance + give < constraint.thickness {
                        constraint.hold(give, scene.previous);
                        overlaps = true;
                        statuses[numbers[0] as usize].suspect |= distance < SUSPICIOUS * constraint.thickness;
                    }
                    // Pinned cloth cannot give way, so it wins as a collider does.
                    let [first, .., last] = constraint.particles;
                    let is_pinned = scene.positions[first as usize].w.min(scene.positions[last as usize].w) == 0.0;
                    places.push(schedule.add(&constraint, is_pinned));
                }
            }
            overlaps
        })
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
                    *shape = StoredSlots::of(scene.tracks[number].gather(simd, points));
                }
            }
        }
        let (a, b) = (&self.shapes[a], &self.shapes[b]);
        [
            Table::new([a[0].load(simd), b[0].load(simd)]),
            Table::new([a[1].load(simd), b[1].load(simd)]),
        ]
    }

    /// The constraint for one of the `gaps`, if it is to have one, and its distance.
    #[inline(always)]
    fn constraint(
        &self,
        gaps: &Gaps,
        lane: usize,
        [a, b]: [&Track; 2],
        scene: &Scene,
    ) -> Option<(Constraint, f32)> {
        let (thickness, mut distance) = (gaps.thickness.0[lane], gaps.distances.0[lane]);
        let corner = |corner| particle([a, b], slot(gaps.codes.0[lane], corner));
        let mut constraint = Constraint {
            particles: [corner(0), corner(1), corner(2), corner(3)],
            weights: gaps.weights.get(lane).into(),
            normal: gaps.normals.get(lane).into(),
            anchor: Vec3A::ZERO,
            thickness,
            held: thickness,
            friction: a.settings.friction.midpoint(b.settings.friction),
        };
        if distance < UNRESOLVED {
            constraint.normal = break_tie(&constraint, gaps.kind, [a, b], scene.previous)?;
        }
        if !self.inverted.is_empty() || scene.sides.has_rules() {
            if !self.orient(
                &mut constraint,
                gaps.kind,
                gaps.inner >> lane & 1 == 1,
                scene.sides,
            ) {
                return None;
            }
            distance = constraint.distance(scene.previous);
        }
        Some((constraint, distance))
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
    let sign = if (0..SLOTS).any(|slot| leader.particle(slot) == pair.particles[0]) == up {
        1.0
    } else {
        -1.0
    };
    (normal.length() > 0.1).then(|| normal.normalize() * sign)
}
