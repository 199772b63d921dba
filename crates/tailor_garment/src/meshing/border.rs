//! Spaces vertices round the outlines, so that both sides of a seam get the same number.

use std::ops::Range;

use glam::DVec2;
use tailor_solver::lowest_joined;

use super::{
    MAX_VERTICES,
    rings::{Chain, Ring, Rings},
};
use crate::{Garment, PatternError};

/// An interval shorter than this share of an edge becomes a single vertex.
pub const SHORTEST: f64 = 0.3;
/// Curves get a vertex at least each time that they turn by this, in radians.
const TURN: f64 = 0.3;
/// How often the spacing is halved where an outline's chords cross, before the outline is blamed.
const REFINEMENTS: usize = 5;

/// The vertices round one ring.
#[derive(Default)]
pub struct Border {
    pub points: Vec<DVec2>,
    /// Distances round the ring, each with its index in `points`. Several may share a point.
    pub stations: Vec<(f64, usize)>,
    /// For the side that leaves each point, the interval that it is in.
    intervals: Vec<usize>,
}

impl Border {
    pub fn point_at(&self, distance: f64) -> usize {
        nearest(&self.stations, distance)
    }
}

/// The value whose key is nearest, of some that are sorted by key.
pub fn nearest<T: Copy>(sorted: &[(f64, T)], key: f64) -> T {
    let after = sorted.partition_point(|entry| entry.0 < key);
    let (low, high) = (after.saturating_sub(1), after.min(sorted.len() - 1));
    let is_low = key - sorted[low].0 < sorted[high].0 - key;
    sorted[if is_low { low } else { high }].1
}

/// How many sides each interval is divided into. Intervals that are sewn together agree.
struct Spacing {
    /// Each ring's intervals, in one numbering.
    ranges: Vec<Range<usize>>,
    /// The lowest interval that each is sewn to, which keeps the count for all of them.
    leaders: Vec<u32>,
    counts: Vec<usize>,
}

impl Spacing {
    fn new(Rings { rings, seams }: &Rings, edge: f64) -> Self {
        let mut total = 0;
        let ranges = Vec::from_iter(rings.iter().map(|ring| {
            total += ring.marks.len() - 1;
            total + 1 - ring.marks.len()..total
        }));
        let mut sewn = Vec::new();
        for sides in seams {
            let mut shares = [sides[0].marks(rings), sides[1].marks(rings)].concat();
            shares.sort_by(f64::total_cmp);
            for ends in shares.windows(2).filter(|ends| ends[1] - ends[0] > 1e-3) {
                let interval = |side: &Chain| {
                    let (ring, distance) = side.at(ends[0].midpoint(ends[1]));
                    (ranges[ring].start + rings[ring].interval_at(distance)) as u32
                };
                sewn.push(sides.each_ref().map(interval));
            }
        }
        let mut spacing = Self {
            leaders: lowest_joined(total, sewn),
            counts: vec![0; total],
            ranges,
        };
        for (index, ring) in rings.iter().enumerate() {
            // A string of short intervals must not vanish as a whole.
            let mut skipped = 0.0;
            let at_least = if ring.marks.len() < 4 { 2 } else { 0 };
            for (interval, ends) in ring.marks.windows(2).enumerate() {
                skipped += ends[1] - ends[0];
                let count = spacing.count(index, interval);
                if skipped >= SHORTEST * edge {
                    *count = sides_needed(ring, [ends[0], ends[1]], edge).max(*count);
                    skipped = 0.0;
                }
                *count = at_least.max(*count);
            }
        }
        spacing
    }

    fn count(&mut self, ring: usize, interval: usize) -> &mut usize {
        &mut self.counts[self.leaders[self.ranges[ring].start + interval] as usize]
    }

    fn border(&mut self, index: usize, ring: &Ring) -> Border {
        let mut border = Border::default();
        // The stations that intervals of no sides have brought to the next point.
        let mut waiting = Vec::new();
        for (interval, ends) in ring.marks.windows(2).enumerate() {
            let count = *self.count(index, interval);
            if count == 0 {
                waiting.push(ends[0]);
            }
            for step in 0..count {
                waiting.push(ends[0] + (ends[1] - ends[0]) * step as f64 / count as f64);
                let middle = waiting.iter().sum::<f64>() / waiting.len() as f64;
                let point = border.points.len();
                (border.stations).extend(waiting.drain(..).map(|distance| (distance, point)));
                // Chords cut inside a curve. Two thirds of their sag outwards gives the area back.
                let half = if step == 0 {
                    0.0
                } else {
                    (ends[1] - ends[0]) / (2 * count) as f64
                };
                let [before, here, after] = [-half, 0.0, half].map(|it| ring.trace.at(middle + it));
                border
                    .points
                    .push(here + (here - before.midpoint(after)) * 2.0 / 3.0);
                border.intervals.push(interval);
            }
        }
        waiting.push(ring.trace.length());
        (border.stations).extend(waiting.into_iter().map(|distance| (distance, 0)));
        border
    }
}

fn sides_needed(ring: &Ring, [from, to]: [f64; 2], edge: f64) -> usize {
    let steps = ((to - from) / (SHORTEST * edge)).max(1.0) as usize;
    let step = (to - from) / steps as f64;
    let turn = |index: usize| ring.trace.turn(from + index as f64 * step, step).abs();
    let for_curve = ((1..steps).map(turn).sum::<f64>() / TURN).ceil() as usize;
    (((to - from) / edge).round() as usize).max(for_curve.clamp(1, steps))
}

/// A border for each ring, none of which cross.
pub fn borders(garment: &Garment, rings: &Rings, edge: f64) -> Result<Vec<Border>, PatternError> {
    let mut spacing = Spacing::new(rings, edge);
    let mut refinements = 0;
    loop {
        let count = |&leader: &u32| spacing.counts[leader as usize];
        let count = spacing.leaders.iter().map(count).sum();
        PatternError::limit("vertices", count, MAX_VERTICES)?;
        let all = rings.rings.iter().enumerate();
        let borders = Vec::from_iter(all.map(|(index, ring)| spacing.border(index, ring)));
        let mut too_coarse = Vec::new();
        for (index, border) in borders.iter().enumerate() {
            if border.points.len() < 3 && refinements < REFINEMENTS {
                too_coarse.extend((0..spacing.ranges[index].len()).map(|part| (index, part)));
            }
        }
        for (index, piece) in garment.pieces.iter().enumerate() {
            for sides in crossings(&borders, rings.of(index)) {
                if refinements == REFINEMENTS {
                    let mut edges = sides.map(|side| edge_of(rings, &borders, side));
                    edges.sort_unstable();
                    let panel = piece.name.clone();
                    return Err(PatternError::Crossing { panel, edges });
                }
                for (ring, side) in sides {
                    // A short neighbour that became one vertex may be what moved this side.
                    let (own, count) = (borders[ring].intervals[side], spacing.ranges[ring].len());
                    let beside = [(own + 1) % count, (own + count - 1) % count];
                    let vanished = |&part: &usize| *spacing.count(ring, part) == 0;
                    let parts = beside.into_iter().filter(vanished).chain([own]);
                    too_coarse.extend(parts.map(|part| (ring, part)));
                }
            }
        }
        if too_coarse.is_empty() {
            return Ok(borders);
        }
        let before = spacing.counts.clone();
        for (ring, part) in too_coarse {
            let leader = spacing.leaders[spacing.ranges[ring].start + part] as usize;
            spacing.counts[leader] = (2 * before[leader]).max(1);
        }
        refinements += 1;
    }
}

/// A ring, and the point of its border that a side leaves.
type Side = (usize, usize);

fn edge_of(rings: &Rings, borders: &[Border], (ring, side): Side) -> usize {
    let (stations, ring) = (&borders[ring].stations, &rings.rings[ring]);
    let leaving = stations
        .windows(2)
        .find(|it| it[0].1 == side && it[1].1 != side);
    let middle = leaving.map_or(0.0, |ends| ends[0].0.midpoint(ends[1].0));
    ring.first_edge + ring.trace.edge_at(middle)
}

/// For each side that crosses or touches another of the same panel, one such pair.
fn crossings(borders: &[Border], rings: Range<usize>) -> Vec<[Side; 2]> {
    let next = |(ring, side): Side| (ring, (side + 1) % borders[ring].points.len());
    let ends = |side: Side| [side, next(side)].map(|(ring, point)| borders[ring].points[point]);
    let sides = rings.flat_map(|ring| (0..borders[ring].points.len()).map(move |at| (ring, at)));
    let mut sides = Vec::from_iter(sides.map(|side| {
        let [a, b] = ends(side);
        (a.min(b), a.max(b), side)
    }));
    sides.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0
    };
    let found = sides
        .iter()
        .enumerate()
        .filter_map(|(index, &(low, high, a))| {
            let beside = sides[index + 1..].iter().take_while(|it| it.0.x <= high.x);
            let near = beside.filter(|it| it.0.y <= high.y && it.1.y >= low.y);
            near.map(|it| it.2)
                .filter(|&b| next(a) != b && next(b) != a)
                .find(|&b| straddles(ends(a), ends(b)) && straddles(ends(b), ends(a)))
                .map(|b| [a, b])
        });
    found.collect()
}
