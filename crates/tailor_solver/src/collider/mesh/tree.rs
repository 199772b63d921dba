//! A tree of boxes with sixteen children to a node and sixteen triangles to a leaf.
//!
//! It is laid out as a heap: the children of node `n` are `16n + 1` to `16n + 16`, and the leaves
//! come last. So it needs no links, and a refit is one pass from the back.

use glam::Vec3;

use crate::{
    Bounds,
    simd::{Bits, LANES},
};

/// Enough for 16⁷ triangles.
const DEEPEST: usize = 6;

/// The shape of a tree.
#[derive(Clone, Copy, Debug)]
pub(in crate::collider) struct Tree {
    first_leaf: usize,
    leaves: usize,
}

impl Tree {
    pub fn new(leaves: usize) -> Self {
        let (mut first_leaf, mut width) = (1, LANES);
        while width < leaves {
            (first_leaf, width) = (first_leaf + width, width * LANES);
        }
        Self { first_leaf, leaves }
    }

    pub fn node_count(self) -> usize {
        self.leaf_slot(self.leaves - 1).0 + 1
    }

    /// The node and lane that describe a leaf.
    #[inline(always)]
    pub fn leaf_slot(self, leaf: usize) -> (usize, usize) {
        Self::node_slot(self.first_leaf + leaf)
    }

    /// The node and lane that describe a node other than the root.
    #[inline(always)]
    pub fn node_slot(node: usize) -> (usize, usize) {
        ((node - 1) / LANES, (node - 1) % LANES)
    }

    #[inline(always)]
    pub fn walk(self) -> Walk {
        Walk {
            first_leaf: self.first_leaf,
            stack: [0; DEEPEST * LANES],
            height: 1,
        }
    }
}

pub(in crate::collider) enum Visit {
    Node(usize),
    Leaf(usize),
}

/// A depth-first walk that its caller steers.
pub(in crate::collider) struct Walk {
    first_leaf: usize,
    stack: [u32; DEEPEST * LANES],
    height: usize,
}

impl Walk {
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Visit> {
        self.height = self.height.checked_sub(1)?;
        let index = self.stack[self.height] as usize;
        Some(match index.checked_sub(self.first_leaf) {
            Some(leaf) => Visit::Leaf(leaf),
            None => Visit::Node(index),
        })
    }

    #[inline(always)]
    pub fn descend(&mut self, node: usize, children: Bits) {
        for lane in children {
            self.stack[self.height] = (node * LANES + 1 + lane) as u32;
            self.height += 1;
        }
    }
}

/// The indices of `triangles`, ordered so that each aligned run of 16, 256, ... is compact.
pub(in crate::collider) fn spatial_order(triangles: &[[u32; 3]], positions: &[Vec3]) -> Vec<u32> {
    let center = |corners: &[u32; 3]| corners.iter().map(|&v| positions[v as usize]).sum();
    let mut items = Vec::from_iter(triangles.iter().map(center).zip(0..));
    halve(&mut items);
    items.into_iter().map(|(_, index)| index).collect()
}

fn halve(items: &mut [(Vec3, u32)]) {
    if items.len() <= LANES {
        return;
    }
    let run = LANES.pow((items.len() - 1).ilog(LANES));
    let middle = items.len().div_ceil(run) / 2 * run;
    let axis = Bounds::of(items.iter().map(|item| item.0))
        .size()
        .max_position();
    items.select_nth_unstable_by(middle, |a, b| {
        a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1))
    });
    let (low, high) = items.split_at_mut(middle);
    halve(low);
    halve(high);
}
