//! A second sweep over the few triangles that are strained most.
//!
//! Tension gathers at pins, straps and the places that a collider pushes on. Pulling those in once
//! more costs far less than the substeps that would do as much. The sweep takes out only the strain
//! past a limit, so a triangle feels no jolt as it joins. One sweep leaves an error that depends on
//! the order, so cloth only comes to rest if those that have joined keep their places.

use glam::Vec4;

use super::{
    Softness,
    sweep::{Faces, Sides},
};
use crate::{batch::Batch, batches::Run, constraints::weave::Threads, simd::*};

/// The least limit, as a share of the strain that few edges may be over.
const LIMIT: f32 = 0.65;
/// Triangles join at this share of the limit, so those that are held to it stay.
const JOINING: f32 = 0.85;
/// A run has room for one in this many of its batches, and for a few more.
const ONE_IN: usize = 4;
const FEW: usize = 4;
/// The limit sinks while the strained triangles fill less of the room than this, and rises above
/// that, by this factor in a step.
const FULLNESS: [f32; 2] = [0.3, 0.75];
const STRIDE: f32 = 1.1;
/// A run starts afresh once it holds this many times as many as are still strained, or fills this
/// share of its room.
const STALE: f32 = 2.0;
const FULL: f32 = 0.9;
/// Particles whose indices are this far apart are taken for one, which wastes a few lanes.
const APART: usize = 512;

#[derive(Clone, Debug, Default)]
pub(super) struct Strained {
    /// For each of the cloth's batches, a bit for each triangle that is strained, and for each that
    /// has joined.
    marks: Vec<u16>,
    joined: Vec<u16>,
    /// For each of the cloth's runs.
    copies: Vec<Copies>,
    limit: f32,
    least_limit: f32,
}

impl Strained {
    pub fn clear(&mut self) {
        self.joined.fill(0);
        self.copies.iter_mut().for_each(Copies::clear);
    }

    /// Has no triangle strained, and so none swept again.
    pub fn forget(&mut self) {
        self.marks.fill(0);
        self.clear();
    }

    /// The strain at which a triangle joins, and the marks of so many `batches` to say that it does.
    pub fn marks(&mut self, threshold: f32, batches: usize) -> (f32, &mut [u16]) {
        self.least_limit = LIMIT * threshold;
        self.set_limit(self.limit);
        self.marks.resize(batches, 0);
        (JOINING * self.limit, &mut self.marks)
    }

    /// The lanes of a batch that are strained.
    pub fn marked(&self, batch: usize) -> Bits {
        Bits(self.marks[batch].into())
    }

    fn set_limit(&mut self, limit: f32) {
        let limit = limit.max(self.least_limit);
        if std::mem::replace(&mut self.limit, limit) != limit {
            self.clear();
        }
    }

    /// Has the marked triangles of `faces` join.
    pub fn update(&mut self, faces: Faces, runs: &[Run]) {
        self.joined.resize(self.marks.len(), 0);
        self.copies.resize_with(runs.len(), Copies::default);
        self.make_room(runs);
        for (copies, run) in self.copies.iter_mut().zip(runs) {
            let range = run.batches.clone();
            let (marks, joined) = (&self.marks[range.clone()], &mut self.joined[range.clone()]);
            if (marks.iter().zip(&*joined)).any(|(marks, joined)| marks & !joined != 0) {
                copies.add(faces.run(range), (marks, joined), room(run), self.limit);
            }
        }
    }

    /// Empties the runs that are stale, and moves the limit so that the strained triangles fit.
    fn make_room(&mut self, runs: &[Run]) {
        let (mut fullest, mut has_eased) = (0f32, false);
        for (copies, run) in self.copies.iter_mut().zip(runs) {
            let (marks, joined) = (
                &self.marks[run.batches.clone()],
                &mut self.joined[run.batches.clone()],
            );
            let (wanted, lanes) = (count(marks), (room(run) * LANES) as f32);
            fullest = fullest.max(wanted / lanes);
            if count(joined) > (STALE * wanted + LANES as f32).min(FULL * lanes) {
                joined.fill(0);
                copies.clear();
                has_eased = true;
            }
        }
        // Cloth at rest keeps its limit, or it would twitch each time that a lower one was tried.
        if fullest > FULLNESS[1] {
            self.set_limit(self.limit * STRIDE);
        } else if fullest < FULLNESS[0] && (has_eased || fullest == 0.0) {
            self.set_limit(self.limit / STRIDE);
        }
    }

    /// `positions` are those of the part.
    pub fn solve(&self, part: usize, softness: &Softness, positions: &mut [Vec4]) {
        if let Some(copies) = self
            .copies
            .get(part)
            .filter(|copies| !copies.batches.is_empty())
        {
            copies.faces().solve(softness.again(), positions);
        }
    }
}

fn count(bits: &[u16]) -> f32 {
    bits.iter().map(|bits| bits.count_ones()).sum::<u32>() as f32
}

/// The most batches of copies for a run.
fn room(run: &Run) -> usize {
    (run.batches.len() / ONE_IN + FEW).min(u128::BITS as usize)
}

/// Triangles with the limit as their shape at rest. The spare lanes of a batch repeat its first,
/// and come to the same result.
#[derive(Clone, Debug, Default)]
struct Copies {
    batches: Vec<Batch<3>>,
    sides: Vec<Sides>,
    by_edges: Vec<u16>,
    threads: Vec<Threads>,
    /// The lanes in use in each batch.
    lengths: Vec<usize>,
}

impl Copies {
    fn clear(&mut self) {
        self.batches.clear();
        self.sides.clear();
        self.by_edges.clear();
        self.threads.clear();
        self.lengths.clear();
    }

    fn faces(&self) -> Faces<'_> {
        Faces {
            batches: &self.batches,
            sides: &self.sides,
            by_edges: &self.by_edges,
            threads: &self.threads,
        }
    }

    /// Gives each triangle that is marked and has not joined the first batch that it can be in.
    fn add(
        &mut self,
        faces: Faces,
        (marks, joined): (&[u16], &mut [u16]),
        room: usize,
        limit: f32,
    ) {
        let keys = |batch: &Batch<3>, lane| {
            [0, 1, 2].map(|corner| batch.particle(corner, lane) as usize % APART)
        };
        // Bit sets over the batches.
        let (mut uses, mut full) = ([0u128; APART], u128::MAX.unbounded_shl(room as u32));
        for (slot, (batch, &length)) in self.batches.iter().zip(&self.lengths).enumerate() {
            (0..length)
                .flat_map(|lane| keys(batch, lane))
                .for_each(|key| uses[key] |= 1 << slot);
            full |= u128::from(length == LANES) << slot;
        }
        for (batch, (&marks, joined)) in marks.iter().zip(joined).enumerate() {
            for lane in Bits((marks & !*joined).into()) {
                let keys = keys(&faces.batches[batch], lane);
                let slot = keys
                    .iter()
                    .fold(full, |bits, &key| bits | uses[key])
                    .trailing_ones() as usize;
                if slot < room {
                    self.put(slot, faces.run(batch..batch + 1), lane, 1.0 + limit);
                    keys.iter().for_each(|&key| uses[key] |= 1 << slot);
                    full |= u128::from(self.lengths[slot] == LANES) << slot;
                    *joined |= 1 << lane;
                }
            }
        }
    }

    /// Copies the `own` lane of a lone batch into a `slot`, which may be the first that is unused,
    /// and makes it so many times as large.
    #[inline(always)]
    fn put(&mut self, slot: usize, from: Faces, own: usize, scale: f32) {
        let corners = [0, 1, 2].map(|corner| from.batches[0].particle(corner, own));
        let by_edges = from.by_edges[0] >> own & 1;
        if slot == self.batches.len() {
            self.batches.push(Batch::new([corners; LANES]));
            self.sides.push(Sides::default());
            self.by_edges.push(by_edges * u16::MAX);
            self.threads.extend_from_slice(from.threads);
            self.lengths.push(0);
        }
        let lane = self.lengths[slot];
        self.lengths[slot] += 1;
        let copy = |to: &mut Lanes, from: &Lanes, scale: f32| match lane {
            0 => to.0 = [from.0[own] * scale; LANES],
            _ => to.0[lane] = from.0[own] * scale,
        };
        self.batches[slot].set(lane, corners);
        self.by_edges[slot] = self.by_edges[slot] & !(1 << lane) | by_edges << lane;
        for (to, from) in self.sides[slot].iter_mut().zip(&from.sides[0]) {
            copy(&mut to[0], &from[0], scale * scale);
            copy(&mut to[1], &from[1], 1.0);
        }
        if let [[weights @ .., compliance]] = from.threads {
            let [to_weights @ .., to_compliance] = &mut self.threads[slot];
            for (to, from) in to_weights.iter_mut().zip(weights) {
                copy(to, from, scale.recip());
            }
            copy(to_compliance, compliance, 1.0);
        }
    }
}
