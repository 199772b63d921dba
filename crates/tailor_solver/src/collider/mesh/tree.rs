//! A tree of boxes with sixteen children to a node and sixteen triangles to a leaf.
//!
//! It is laid out as a heap: the children of node `n` are `16n + 1` to `16n + 16`, and the leaves
//! come last. So it needs no links, and a refit is one pass from the back.

use crate::simd::{Bits, LANES};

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

    /// Whether a node's children are leaves.
    #[inline(always)]
    pub fn holds_leaves(self, node: usize) -> bool {
        node >= self.leaf_slot(0).0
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

    /// Starts a walk. Each node and leaf on it comes with a `tag` from its parent.
    #[inline(always)]
    pub fn walk<T: Copy>(self, tag: T) -> Walk<T> {
        Walk {
            first_leaf: self.first_leaf,
            stack: [(0, tag); DEEPEST * LANES],
            height: 1,
        }
    }
}

pub(in crate::collider) enum Visit {
    Node(usize),
    Leaf(usize),
}

/// A depth-first walk that its caller steers.
pub(in crate::collider) struct Walk<T> {
    first_leaf: usize,
    stack: [(u32, T); DEEPEST * LANES],
    height: usize,
}

impl<T: Copy> Walk<T> {
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Visit, T)> {
        self.height = self.height.checked_sub(1)?;
        let (index, tag) = self.stack[self.height];
        Some(match (index as usize).checked_sub(self.first_leaf) {
            Some(leaf) => (Visit::Leaf(leaf), tag),
            None => (Visit::Node(index as usize), tag),
        })
    }

    #[inline(always)]
    pub fn descend(&mut self, node: usize, children: Bits, tag: impl Fn(usize) -> T) {
        for lane in children {
            self.stack[self.height] = ((node * LANES + 1 + lane) as u32, tag(lane));
            self.height += 1;
        }
    }
}
