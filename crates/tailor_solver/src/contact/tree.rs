//! A sixteen-way tree over moving boxes, which come in an order that keeps neighbours together.

use super::moving::Moving;
use crate::{
    Bounds,
    boxes::{Boxes, StoredBoxes},
    simd::*,
};

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    boxes: Moving<StoredBoxes>,
    /// How long each box holds.
    durations: Lanes,
    /// A bit for each box that is in use, and for each that holds however much time passes.
    used: u16,
    still: u16,
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    /// Level by level, from the leaves up.
    nodes: Vec<Node>,
    /// Where each level starts.
    levels: Vec<usize>,
    /// Levels, and places in them.
    stack: Vec<(usize, usize)>,
}

impl Tree {
    pub fn resize(&mut self, mut leaves: usize) {
        self.nodes.clear();
        self.levels.clear();
        while self.levels.is_empty() || leaves > 1 {
            leaves = leaves.div_ceil(LANES);
            self.levels.push(self.nodes.len());
            let mut empty = Node::default();
            (0..LANES).for_each(|lane| empty.boxes.start.set(lane, Bounds::EMPTY));
            self.nodes.resize(self.nodes.len() + leaves, empty);
        }
    }

    /// Moves the leaves on by `time`.
    pub fn advance(&mut self, time: f32) {
        let leaves = self.levels.get(1).copied().unwrap_or(1);
        kernel!(simd => for node in &mut self.nodes[..leaves] {
            let (start, rate, time) = (node.boxes.start.load(simd), node.boxes.rate.load(simd), Floats::splat(simd, time));
            node.boxes.start = StoredBoxes::of(Boxes { min: start.min.add_scaled(rate.min, time), max: start.max.add_scaled(rate.max, time) });
            let durations = node.durations.load(simd);
            node.durations.store(Mask::from_bitmask(simd, node.still.into()).select(durations, durations - time));
        });
    }

    /// Places a leaf. Call [`refit`](Self::refit) after the last.
    #[inline(always)]
    pub fn set_leaf(&mut self, leaf: usize, bounds: Moving<Bounds>, duration: f32, is_still: bool) {
        self.set(leaf, bounds, duration);
        let (still, lane) = (&mut self.nodes[leaf / LANES].still, leaf % LANES);
        *still = *still & !(1 << lane) | u16::from(is_still) << lane;
    }

    #[inline(always)]
    fn set(&mut self, leaf: usize, bounds: Moving<Bounds>, duration: f32) {
        let (node, lane) = (&mut self.nodes[leaf / LANES], leaf % LANES);
        node.boxes.start.set(lane, bounds.start);
        node.boxes.rate.set(lane, bounds.rate);
        node.durations.0[lane] = duration;
        node.used |= 1 << lane;
    }

    #[inline(always)]
    pub fn refit<S: Simd>(&mut self, simd: S) {
        for level in 1..self.levels.len() {
            let (children, parents) = (self.levels[level - 1], self.levels[level]);
            for child in 0..parents - children {
                let node = &self.nodes[children + child];
                let bounds = Moving {
                    start: node.boxes.start.load(simd).union(),
                    rate: node.boxes.rate.load(simd).union(),
                };
                let duration = node.durations.load(simd).reduce_max();
                self.set(parents * LANES + child, bounds, duration);
            }
        }
    }

    /// Lists the leaves that `bounds` may meet within `duration`, up to about `limit` of them.
    #[inline(always)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        bounds: Moving<Bounds>,
        duration: f32,
        limit: usize,
        found: &mut Vec<u32>,
    ) {
        found.clear();
        self.stack.clear();
        self.stack.push((self.levels.len() - 1, 0));
        while let Some((level, place)) = self.stack.pop().filter(|_| found.len() < limit) {
            let node = &self.nodes[self.levels[level] + place];
            let durations = node.durations.load(simd).min(duration);
            let met = node.boxes.meet(simd, bounds, durations).to_bitmask();
            for child in Bits(met as u32 & u32::from(node.used)).map(|lane| place * LANES + lane) {
                match level {
                    0 => found.push(child as u32),
                    _ => self.stack.push((level - 1, child)),
                }
            }
        }
    }
}
