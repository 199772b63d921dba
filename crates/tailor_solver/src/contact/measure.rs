//! Turns the candidates that are about to touch into constraints.

use glam::{Vec3A, Vec4};
use rustc_hash::FxHashMap;

use super::{
    bundles::Bundles,
    gap::Kind,
    near::{Gaps, Near},
    response::Constraint,
    schedule::{Place, Schedule},
    search::Meeting,
    sides::{Sides, Verdict},
    status::Status,
    track::Track,
};
use crate::{
    patch::{SLOTS, Slots, StoredSlots, Table},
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
    /// Whether any cloth has pins.
    pub has_pins: bool,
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

/// How far a meeting's pairs may sink into their thickness and still spring back.
#[derive(Clone, Copy)]
pub(super) struct Give {
    most: f32,
}

impl Give {
    #[inline(always)]
    pub fn new(h: f32, statuses: &[Status], [a, b]: [u32; 2]) -> Self {
        let easing = statuses[a as usize].easing.max(statuses[b as usize].easing);
        Self {
            most: if easing > 0.0 { 0.0 } else { REBOUND * h },
        }
    }

    #[inline(always)]
    pub fn of(self, thickness: f32) -> f32 {
        (GIVE * thickness).min(self.most)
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
            let first = self.constraints.len();
            let [overlaps, suspect] = self.constrain(simd, tracks, Give::new(scene.h, statuses, numbers), scene);
            self.outcomes.push(Outcome { constraints: self.constraints.len() - first, overlaps, suspect, restless });
        });
    }

    /// Makes a constraint of each near pair. Returns whether any overlaps, and whether any is suspect.
    #[inline(always)]
    fn constrain<S: Simd>(
        &mut self,
        simd: S,
        [a, b]: [&Track; 2],
        give: Give,
        scene: &Scene,
    ) -> [bool; 2] {
        let particles = [a.particles(simd), b.particles(simd)];
        let particles = particles.as_flattened().as_flattened();
        let friction = a.settings.friction.midpoint(b.settings.friction);
        let may_turn = !self.inverted.is_empty() || scene.sides.has_rules();
        let (mut overlaps, mut suspect) = (false, false);
        for gaps in self.near.all() {
            for lane in Bits(gaps.near) {
                let mut constraint = gaps.constraint(lane, particles, friction);
                let (thickness, mut distance) = (constraint.thickness, gaps.distances.0[lane]);
                if may_turn || distance < UNRESOLVED {
                    let Some(turned) = self.turn(constraint, (gaps, lane), [a, b], scene) else {
                        continue;
                    };
                    (constraint, distance) = (turned, turned.distance(scene.previous));
                    constraint.hold(give.of(thickness), scene.previous);
                } else {
                    constraint.held = thickness.min(distance + give.of(thickness));
                }
                overlaps |= constraint.held < thickness;
                suspect |= distance < SUSPICIOUS * thickness;
                // Pinned cloth cannot give way, so it wins as a collider does.
                let weight =
                    |corner: usize| scene.positions[constraint.particles[corner] as usize].w;
                let wins = scene.has_pins && weight(0).min(weight(3)) == 0.0;
                self.constraints.push((constraint, wins));
            }
        }
        [overlaps, suspect]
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

    /// Settles the normal of a constraint whose gap may not tell it. Returns nothing if it is to go.
    #[inline(never)]
    fn turn(
        &self,
        mut constraint: Constraint,
        (gaps, lane): (&Gaps, usize),
        tracks: [&Track; 2],
        scene: &Scene,
    ) -> Option<Constraint> {
        if gaps.distances.0[lane] < UNRESOLVED {
            constraint.normal = break_tie(&constraint, gaps.kind, tracks, scene.previous)?;
        }
        self.orient(
            &mut constraint,
            gaps.kind,
            gaps.inner >> lane & 1 == 1,
            scene.sides,
        )
        .then_some(constraint)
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
