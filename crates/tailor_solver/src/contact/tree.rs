//! A sixteen-way tree over moving boxes, which come in an order that keeps neighbours together.

use super::boxes::{Boxes, Moving, ones};
use crate::{Bounds, simd::*};

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    boxes: Moving<Boxes>,
    /// How long each box holds.
    durations: Lanes,
    used: u16,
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

    /// Places a leaf. Call [`refit`](Self::refit) after the last.
    #[inline(always)]
    pub fn set(&mut self, leaf: usize, bounds: Moving<Bounds>, duration: f32) {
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
                    start: node.boxes.start.union(simd),
                    rate: node.boxes.rate.union(simd),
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
            for child in ones(met & u64::from(node.used)).map(|lane| place * LANES + lane) {
                match level {
                    0 => found.push(child as u32),
                    _ => self.stack.push((level - 1, child)),
                }
            }
        }
    }
}
