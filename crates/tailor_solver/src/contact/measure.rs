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
    patch::{SLOTS, Slots, StoredSlots, Table, slot},
    simd::*,
};

/// The patches whose shapes are remembered from one meeting to the next.
const REMEMBERED: usize = 32;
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

/// What a meeting has come to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    pub constraints: usize,
    /// Whether any of them holds less than its thickness.
    pub overlaps: bool,
    /// Whether any pair is so close that it may have crossed.
    pub suspect: bool,
    pub restless: bool,
}

/// The constraints of a run of meetings, and room to find them in.
#[derive(Debug, Default)]
pub(super) struct Measurer {
    outcomes: Vec<Outcome>,
    /// Each with whether it is to win over the others.
    constraints: Vec<(Constraint, bool)>,
    /// Patches as the substep starts and ends, and the number of each.
    shapes: Box<[[StoredSlots; 2]; REMEMBERED]>,
    shaped: [Option<u32>; REMEMBERED],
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
    /// To be called when particles have moved.
    pub fn forget_shapes(&mut self) {
        self.shaped.fill(None);
    }

    /// Measures `meetings`, each of which has its old constraints at some places in the `schedule`.
    pub fn measure<'a>(
        &mut self,
        meetings: impl Iterator<Item = (&'a Meeting, &'a [Place])>,
        (bundles, schedule): (&Bundles, &Schedule),
        scene: &Scene,
        statuses: &[Status],
    ) {
        self.outcomes.clear();
        self.constraints.clear();

        let mut meetings = meetings.peekable();
        kernel!(simd => while let Some((meeting, old)) = meetings.next() {
            if let Some((next, _)) = meetings.peek() {
                next.lists.into_iter().for_each(|list| bundles.prefetch(list));
            }
            let numbers = meeting.tracks;
            let tracks = [&scene.tracks[numbers[0] as usize], &scene.tracks[numbers[1] as usize]];
            let ([a, b], [c, d]) = (self.shape(simd, numbers[0], scene), self.shape(simd, numbers[1], scene));
            let motion = [Table::new([a, c]), Table::new([b, d])];
            let restless = self.near.measure(simd, (meeting.lists, bundles), tracks, &motion, scene.substeps);
            self.inverted.clear();
            for &place in old {
                let constraint = schedule.get(place);
                if constraint.distance(scene.previous) < 0.0 {
                    self.inverted.insert(constraint.particles, constraint.normal);
                }
            }
            self.near.thin_out(simd, tracks, &motion[1]);
            let (first, mut overlaps, mut suspect) = (self.constraints.len(), false, false);
            for gaps in self.near.all() {
                for lane in Bits(gaps.near) {
                    let Some((mut constraint, distance)) = self.constraint(gaps, lane, tracks, scene) else {
                        continue;
                    };
                    let give = give(scene.h, statuses, numbers, constraint.thickness);
                    if distance + give < constraint.thickness {
                        constraint.hold(give, scene.previous);
                        overlaps = true;
                        suspect |= distance < SUSPICIOUS * constraint.thickness;
                    }
                    // Pinned cloth cannot give way, so it wins as a collider does.
                    let [first, .., last] = constraint.particles;
                    let is_pinned = scene.positions[first as usize].w.min(scene.positions[last as usize].w) == 0.0;
                    self.constraints.push((constraint, is_pinned));
                }
            }
            self.outcomes.push(Outcome { constraints: self.constraints.len() - first, overlaps, suspect, restless });
        });
    }

    /// For each meeting that was measured, its outcome and its constraints.
    pub fn found(&self) -> impl Iterator<Item = (Outcome, &[(Constraint, bool)])> {
        let mut left = &self.constraints[..];
        self.outcomes
            .iter()
            .map_while(move |&outcome| Some((outcome, left.split_off(..outcome.constraints)?)))
    }

    /// A patch as the substep starts and ends.
    #[inline(always)]
    fn shape<S: Simd>(&mut self, simd: S, number: u32, scene: &Scene) -> [Slots<S>; 2] {
        let slot = number as usize % REMEMBERED;
        let shapes = &mut self.shapes[slot];
        if self.shaped[slot].replace(number) != Some(number) {
            for (shape, points) in shapes.iter_mut().zip([scene.previous, scene.positions]) {
                *shape = StoredSlots::of(scene.tracks[number as usize].gather(simd, points));
            }
        }
        [shapes[0].load(simd), shapes[1].load(simd)]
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
