//! Finds the pairs of features of two patches that may touch while their particles keep to their paths.

use glam::{Mat3, Vec3};

use super::{
    bundles::bundle,
    exposure::Exposure,
    gap::{Corners, Kind},
    overlap::{Hits, Pairs},
    track::Track,
};
use crate::{
    patch::{Codes, Patch, Slots, Table},
    simd::*,
};

/// Features of one piece of cloth keep no more than this share of their distance at rest.
const REST_SHARE: f32 = 0.6;
/// Nor more than this share of their present size, so that thickness does not keep cloth from
/// shrinking.
const SIZE_SHARE: f32 = 0.5;
/// Whatever those say, they keep this share of their thickness.
const THINNEST: f32 = 0.1;
/// The pairs whose points of view are found together.
const STAGED: usize = 8;

/// Two patches now, and when the first of their paths run out.
struct Pair<'a, S: Simd> {
    tracks: [&'a Track; 2],
    start: Table<S, 2>,
    end: Table<S, 2>,
}

/// The candidates of a run of pairs, and room to find them in.
#[derive(Debug, Default)]
pub(super) struct Candidates {
    exposure: Box<Exposure>,
    hits: Hits,
    /// For each [`Kind`].
    overlapping: [Pairs; 2],
    close: [Pairs; 2],
    bundles: Vec<Codes>,
    /// For each pair that comes close, its number of bundles of each [`Kind`].
    counts: Vec<Option<[u32; 2]>>,
}

impl Candidates {
    pub fn search(&mut self, pairs: &[[u32; 2]], tracks: &[Track]) {
        self.bundles.clear();
        self.counts.clear();
        let both = |&[a, b]: &[u32; 2]| [&tracks[a as usize], &tracks[b as usize]];
        kernel!(simd => for pairs in pairs.chunks(STAGED) {
            // A point of view is a long chain of waits, and those of several pairs overlap.
            let mut views = [(Mat3::ZERO, Vec3::ZERO); STAGED];
            for (view, pair) in views.iter_mut().zip(pairs) {
                *view = point_of_view(both(pair));
            }
            for (view, pair) in views.iter().zip(pairs) {
                let counts = self.find(simd, both(pair), view);
                self.counts.push(counts);
            }
        });
    }

    /// For each pair that was searched, its bundles of each [`Kind`], unless the patches do not
    /// even come close.
    pub fn found(&self) -> impl Iterator<Item = Option<[&[Codes]; 2]>> {
        let mut left = &self.bundles[..];
        self.counts.iter().map(move |&counts| {
            let [first, second] = counts?;
            Some([
                left.split_off(..first as usize)?,
                left.split_off(..second as usize)?,
            ])
        })
    }

    #[inline(always)]
    fn find<S: Simd>(
        &mut self,
        simd: S,
        tracks: [&Track; 2],
        (axes, drift): &(Mat3, Vec3),
    ) -> Option<[u32; 2]> {
        let duration = tracks[0].paths.remaining().min(tracks[1].paths.remaining());
        let gone = Vectors::splat(simd, drift * duration);
        let [mut start, mut end] = [[[gone; 2]; 2]; 2];
        for (side, Track { paths, .. }) in tracks.into_iter().enumerate() {
            let (now, then) = (
                paths.at(simd, paths.age),
                paths.at(simd, paths.age + duration),
            );
            for half in 0..2 {
                start[side][half] = now[half].transformed(axes);
                end[side][half] = (then[half] - gone).transformed(axes);
            }
        }
        let reach = |kind| tracks[0].reach(kind) + tracks[1].reach(kind);
        let reaches = [reach(Kind::VertexTriangle), reach(Kind::EdgeEdge)];
        if !self.exposure.find(simd, tracks, [start, end], reaches) {
            return None;
        }
        // Each stage ends in a long wait for its result, which the other kind's work fills.
        self.overlapping[0].find::<S, 1, 3>(simd, tracks, &self.exposure, &mut self.hits);
        self.overlapping[1].find::<S, 2, 2>(simd, tracks, &self.exposure, &mut self.hits);
        if self.overlapping.iter().all(|pairs| pairs.all().is_empty()) {
            return Some([0; 2]);
        }
        let pair = Pair {
            tracks,
            start: Table::new(start),
            end: Table::new(end),
        };
        self.keep_close(simd, &pair, Kind::VertexTriangle);
        self.keep_close(simd, &pair, Kind::EdgeEdge);
        Some([
            self.bundle(simd, &pair, Kind::VertexTriangle),
            self.bundle(simd, &pair, Kind::EdgeEdge),
        ])
    }

    /// Keeps the overlapping pairs, but for those that one axis separates both now and then.
    #[inline(always)]
    fn keep_close<S: Simd>(&mut self, simd: S, pair: &Pair<S>, kind: Kind) {
        let [a, b] = pair.tracks;
        let (overlapping, kept) = (
            &self.overlapping[kind as usize],
            &mut self.close[kind as usize],
        );
        let reach = a.reach(kind) + b.reach(kind);
        kept.clear(overlapping.all().len());
        for index in 0..overlapping.batch_count() {
            let (codes, used) = overlapping.batch(simd, index);
            let offset = Corners::pick(&pair.start, codes, kind).gap(kind).offset;
            let distance = offset.length();
            let mut close = distance.simd_lt(reach);
            if !(a.paths.still && b.paths.still) {
                let end = Corners::pick(&pair.end, codes, kind);
                close |= end.clearance(kind, offset).simd_lt(distance * reach);
            }
            kept.push(codes, close & used);
        }
    }

    /// Gives each close pair its thickness, and returns the number of bundles.
    #[inline(always)]
    fn bundle<S: Simd>(&mut self, simd: S, pair: &Pair<S>, kind: Kind) -> u32 {
        let ([a, b], close) = (pair.tracks, &self.close[kind as usize]);
        if close.batch_count() == 0 {
            return 0;
        }
        let full = kind.share() * a.thickness.midpoint(b.thickness);
        let rest_bounds = a.patch.rest_bounds.zip(b.patch.rest_bounds);
        let near_at_rest = (a.first, a.patch.piece) == (b.first, b.patch.piece)
            && rest_bounds.is_some_and(|(a, b)| a.grown(full / REST_SHARE).overlaps(b));
        // With no rest shape to measure in, features are no closer than the edges round their corners.
        let joined = (a.is_sewn() && b.is_sewn()) || (rest_bounds.is_none() && a.adjoins(b));
        let mut rest = None;
        if near_at_rest {
            rest = Some(Table::new([a.rest().load(simd), b.rest().load(simd)]));
        }

        for index in 0..close.batch_count() {
            let (codes, used) = close.batch(simd, index);
            let mut most = Floats::splat(simd, full);
            if near_at_rest || joined {
                most = most.min(Corners::pick(&pair.start, codes, kind).size(kind) * SIZE_SHARE);
            }
            if let Some(rest) = &rest {
                let at_rest = Corners::pick(rest, codes, kind).gap(kind);
                most = most.min(at_rest.offset.length() * REST_SHARE);
            }
            if joined {
                let clearances =
                    Table::new([clearances(simd, &a.patch), clearances(simd, &b.patch)]);
                for corner in Corners::pick(&clearances, codes, kind).0 {
                    most = most.min(corner.x * REST_SHARE);
                }
            }
            let shares = (most * full.recip()).max(THINNEST);
            let shares = used.select(shares, Floats::splat(simd, 0.0));
            self.bundles.push(bundle(codes, shares));
        }
        close.batch_count() as u32
    }
}

/// A rotation and a velocity in which boxes round the features of two patches are tight: the cloth
/// lies level, one patch is beside the other, and together they stand still.
#[inline(always)]
fn point_of_view([a, b]: [&Track; 2]) -> (Mat3, Vec3) {
    let (up, other) = (a.cone.axis, b.cone.axis);
    let up = (up + other * up.dot(other).signum()).normalize();
    let (a, b) = (a.bounds(), b.bounds());
    let across = up.cross(b.start.center() - a.start.center());
    let across = if across.length_squared() > 1e-10 {
        across.normalize()
    } else {
        up.any_orthonormal_vector()
    };
    (
        Mat3::from_cols(across, up.cross(across), up).transpose(),
        a.rate.center().midpoint(b.rate.center()),
    )
}

/// A patch's clearances, in every coordinate.
#[inline(always)]
fn clearances<S: Simd>(simd: S, patch: &Patch) -> Slots<S> {
    let (low, high) = (
        patch.clearances[0].load(simd),
        patch.clearances[1].load(simd),
    );
    [
        Vectors {
            x: low,
            y: low,
            z: low,
        },
        Vectors {
            x: high,
            y: high,
            z: high,
        },
    ]
}
