//! Finds which of a meeting's candidates are about to touch.

use glam::{Vec3A, Vec4};

use super::{
    bundles::{Bundles, List, shares},
    gap::{Corners, Kind},
    response::Constraint,
    track::{STIR, Track},
};
use crate::{
    batch::Batch,
    boxes::Columns,
    patch::{Codes, SLOTS, Table, slot},
    simd::*,
};

/// Gaps that move against each other by less than this share of the thickness in a substep are calm.
const CALM: f32 = 0.5;
/// A vertex's constraint with a face stands in for those with rims whose normals have at least this
/// cosine with its own.
const COVERED: f32 = 0.75;

/// A bundle of candidates, as a substep begins.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gaps {
    pub codes: Codes,
    /// Of the last three corners.
    pub weights: Columns,
    pub normals: Columns,
    pub distances: Lanes,
    pub thickness: Lanes,
    /// Along the normal, as the substep ends.
    ends: Lanes,
    pub kind: Kind,
    /// A bit for each pair that needs a constraint, for each whose closest points are away from the
    /// features' rims, and for each that can do without one if another is nearer.
    pub near: u32,
    pub inner: u32,
    spare: u32,
}

impl Gaps {
    /// `particles` has those of the meeting's slots.
    #[inline(always)]
    pub fn constraint(&self, lane: usize, particles: &[u32], friction: f32) -> Constraint {
        let corner = |corner| particles[slot(self.codes.0[lane], corner)];
        Constraint {
            particles: [corner(0), corner(1), corner(2), corner(3)],
            weights: self.weights.get(lane).into(),
            normal: self.normals.get(lane).into(),
            anchor: Vec3A::ZERO,
            thickness: self.thickness.0[lane],
            held: self.thickness.0[lane],
            friction,
        }
    }
}

/// The bundles of one meeting that have a near pair.
#[derive(Debug, Default)]
pub(super) struct Near {
    /// They are the first `count`.
    room: Vec<Gaps>,
    count: usize,
}

impl Near {
    pub fn all(&self) -> &[Gaps] {
        &self.room[..self.count]
    }

    /// Measures the candidates in `lists`, whose `tracks` have this `motion` in the first of so many
    /// `substeps`. Returns whether any is too fast for that to hold through the others.
    #[inline(always)]
    pub fn measure<S: Simd>(
        &mut self,
        simd: S,
        ([mut vertices, mut edges], bundles): ([List; 2], &Bundles),
        tracks: [&Track; 2],
        motion: &[Table<S, 2>; 2],
        substeps: u32,
    ) -> bool {
        let mut restless = false;
        self.count = 0;
        while let Some(codes) = bundles.next(&mut vertices) {
            restless |= self.add(
                simd,
                (codes, Kind::VertexTriangle),
                tracks,
                motion,
                substeps as f32,
            );
        }
        while let Some(codes) = bundles.next(&mut edges) {
            restless |= self.add(
                simd,
                (codes, Kind::EdgeEdge),
                tracks,
                motion,
                substeps as f32,
            );
        }
        restless
    }

    /// Has no branch on what it measures, so that the CPU can work on several bundles at once.
    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        simd: S,
        (bundle, kind): (&Codes, Kind),
        [a, b]: [&Track; 2],
        motion: &[Table<S, 2>; 2],
        substeps: f32,
    ) -> bool {
        // A call any later would have every register put aside for it.
        if self.room.len() == self.count {
            self.grow();
        }
        let codes = bundle.load(simd);
        let gap = Corners::pick(&motion[0], codes, kind).gap(kind);
        let distance = gap.offset.length();
        let per_distance = distance.recip();
        let step = Corners::pick(&motion[1], codes, kind).weighted(gap.weights) - gap.offset;
        let (rise, stride) = (step.dot(gap.offset) * per_distance, step.length_squared());
        let thickness = shares(codes) * (kind.share() * a.thickness.midpoint(b.thickness));
        let room = distance - thickness - STIR * (a.thickness + b.thickness);
        let is_real = thickness.simd_gt(0.0);
        let near = rise.min(0.0).simd_lt(-room) & is_real;
        let near_later = (rise * substeps).min(0.0).simd_lt(-room) & is_real;
        let calm = (thickness * CALM) * (thickness * CALM);
        let stays_calm = (stride * (substeps * substeps)).simd_lt(calm);
        // Most pairs meet at a rim, beside another pair that is nearer. Only fast ones need their own.
        let spare = Bits::of(stride.simd_lt(calm) & !gap.inner).0;
        let near = Bits::of(near | (near_later & stays_calm)).0
            & if kind == Kind::EdgeEdge { !spare } else { !0 };
        let ([_, x, y, z], gaps) = (gap.weights, &mut self.room[self.count]);
        (gaps.codes, gaps.kind) = (*bundle, kind);
        gaps.weights = Columns::of(Vectors { x, y, z });
        gaps.normals = Columns::of(gap.offset * per_distance);
        gaps.distances.store(distance);
        gaps.thickness.store(thickness);
        gaps.ends.store(distance + rise);
        (gaps.near, gaps.inner, gaps.spare) = (near, Bits::of(gap.inner).0, spare);
        self.count += usize::from(near != 0);
        (near_later & !stays_calm).any_true() & (substeps > 1.0)
    }

    #[cold]
    fn grow(&mut self) {
        self.room.resize(self.count + 8, Gaps::default());
    }

    /// Drops the pairs of a vertex with a rim that the face under it stands in for, and eases the
    /// others. The `tracks` end the substep in this `shape`.
    #[inline(always)]
    pub fn thin_out<S: Simd>(&mut self, simd: S, [a, b]: [&Track; 2], shape: &Table<S, 2>) {
        let count = self
            .all()
            .iter()
            .take_while(|gaps| gaps.kind == Kind::VertexTriangle)
            .count();
        if count == 0 {
            return;
        }
        // For each slot whose vertex is right over a face, the normal and the distance there.
        let mut covers = [Vec4::ZERO; 2 * SLOTS];
        for gaps in &self.room[..count] {
            for lane in Bits(gaps.near & gaps.inner) {
                covers[slot(gaps.codes.0[lane], 0)] =
                    gaps.normals.get(lane).extend(gaps.distances.0[lane]);
            }
        }
        for gaps in &mut self.room[..count] {
            let (codes, distance) = (gaps.codes.load(simd), gaps.distances.load(simd));
            let cover = Batch::of(codes & (2 * SLOTS as u32 - 1)).gather(simd, &covers, 0);
            let is_covered =
                cover.w.simd_le(distance) & cover.xyz.dot(gaps.normals.load(simd)).simd_gt(COVERED);
            gaps.near &= !(gaps.spare & Bits::of(is_covered).0);

            // The rim of a triangle is round, so its tangent plane would trip a vertex that skims past.
            let (end, thickness) = (gaps.ends.load(simd), gaps.thickness.load(simd));
            let closing = (distance - end).simd_gt(0.1 * STIR * (a.thickness + b.thickness));
            let skimming =
                Bits::of(closing & end.simd_gt(thickness * 0.5)).0 & !gaps.inner & gaps.near;
            if skimming != 0 {
                let last =
                    Corners::pick(shape, codes, Kind::VertexTriangle).gap(Kind::VertexTriangle);
                let eased = thickness - (last.offset.length() - end).max(0.0).min(thickness * 0.5);
                gaps.thickness
                    .store(Mask::from_bitmask(simd, skimming.into()).select(eased, thickness));
            }
        }
    }
}
