//! Rest lengths that differ from the mesh's.

use std::sync::Arc;

use crate::{ClothMesh, ValueError, VertexError};

/// Seconds over which a change takes effect. At once, it would fling the cloth.
const EASING_TIME: f32 = 1.0;

/// What becomes of an edge's rest length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LengthChange {
    /// Multiplies it.
    Scale(f32),
    /// Sets it, in metres. Zero is allowed.
    Fixed(f32),
}

/// A change to the rest lengths of some or all edges.
#[derive(Clone, Debug, PartialEq)]
pub struct RestLengthRule {
    change: LengthChange,
    /// Particles.
    region: Option<Vec<u32>>,
}

impl RestLengthRule {
    /// Changes every edge.
    pub fn new(change: LengthChange) -> Result<Self, ValueError> {
        match change {
            LengthChange::Scale(scale) => {
                ValueError::check("the rest length's scale", scale, 0.0..=100.0)?
            }
            LengthChange::Fixed(length) => {
                ValueError::check("the rest length", length, 0.0..=1000.0)?
            }
        }
        Ok(Self {
            change,
            region: None,
        })
    }

    /// Changes only the edges of `mesh` that have both ends among `vertices`.
    pub fn within(self, mesh: &ClothMesh, vertices: &[u32]) -> Result<Self, VertexError> {
        Ok(Self {
            region: Some(mesh.particles(vertices)?),
            ..self
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RestLengths {
    pub rules: Vec<RestLengthRule>,
    /// Edges whose ends are stitched together.
    pub sewn: Vec<u32>,
    /// The mesh's own, unless any differs.
    pub target: Arc<[f32]>,
    /// Empty once the target is reached.
    start: Vec<f32>,
    progress: f32,
}

impl RestLengths {
    pub fn current(&self, edge: usize) -> f32 {
        let eased = self.progress * self.progress * (3.0 - 2.0 * self.progress);
        self.start.get(edge).map_or(self.target[edge], |start| {
            start + (self.target[edge] - start) * eased
        })
    }

    /// Goes back to the mesh's lengths, and sets out from there.
    pub fn restart(&mut self, mesh: &ClothMesh) {
        self.start.clear();
        self.target = mesh.lengths.clone();
        if !self.rules.is_empty() || !self.sewn.is_empty() {
            self.retarget(mesh);
        }
    }

    /// Sets out from the current lengths to those that `rules` and `sewn` ask for.
    pub fn retarget(&mut self, mesh: &ClothMesh) {
        self.start = (0..self.target.len())
            .map(|edge| self.current(edge))
            .collect();
        self.progress = 0.0;
        self.target = mesh.lengths.clone();
        for rule in &self.rules {
            let inside = |particle: &u32| {
                rule.region
                    .as_ref()
                    .is_none_or(|region| region.binary_search(particle).is_ok())
            };
            for (length, _) in Arc::make_mut(&mut self.target)
                .iter_mut()
                .zip(mesh.edges())
                .filter(|(_, ends)| ends.iter().all(inside))
            {
                *length = match rule.change {
                    LengthChange::Scale(scale) => *length * scale,
                    LengthChange::Fixed(fixed) => fixed,
                };
            }
        }
        self.sewn
            .iter()
            .for_each(|&edge| Arc::make_mut(&mut self.target)[edge as usize] = 0.0);
    }

    pub fn is_easing(&self) -> bool {
        !self.start.is_empty()
    }

    /// Carries over to a mesh whose particles each come from one of `parents` in the old one.
    pub fn remap(&mut self, old: &ClothMesh, new: &ClothMesh, parents: &[u32]) {
        for region in self
            .rules
            .iter_mut()
            .filter_map(|rule| rule.region.as_mut())
        {
            *region = (0..)
                .zip(parents)
                .filter(|(_, parent)| region.binary_search(parent).is_ok())
                .map(|(particle, _)| particle)
                .collect();
        }
        if self.rules.is_empty() && !self.is_easing() && self.target == old.lengths {
            self.sewn.clear();
            return self.restart(new);
        }
        let old_edge = |&[a, b]: &[u32; 2]| {
            old.topology
                .find_edge(parents[a as usize], parents[b as usize])
        };
        let current = new
            .edges()
            .iter()
            .zip(&*new.lengths)
            .map(|(ends, &own)| old_edge(ends).map_or(own, |edge| self.current(edge)));
        self.target = current.collect();
        self.start.clear();
        self.sewn.clear();
        if !self.rules.is_empty() || self.target != new.lengths {
            self.retarget(new);
        }
    }

    /// Returns whether the lengths changed.
    pub fn advance(&mut self, duration: f32) -> bool {
        let easing = self.is_easing();
        self.progress = (self.progress + duration / EASING_TIME).min(1.0);
        if self.progress == 1.0 {
            self.start.clear();
        }
        easing
    }
}
