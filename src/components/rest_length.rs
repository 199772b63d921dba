//! Rest lengths that differ from the mesh's.

use bevy::prelude::*;

use crate::VertexSelection;

/// Changes the lengths that a cloth's edges rest at. A change eases in over a second.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tailor::prelude::*;
/// let band = VertexSelection::Side { direction: Vec3::Y, depth: 0.05 };
/// let elastic = RestLength::scale(0.6).within(band);
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct RestLength {
    /// Applied in order, each to the edges that have both ends in its selection.
    pub changes: Vec<(LengthChange, VertexSelection)>,
}

/// What becomes of an edge's rest length.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, PartialEq)]
pub enum LengthChange {
    /// Multiplies it.
    Scale(f32),
    /// Sets it, in metres. Zero is allowed.
    Fixed(f32),
}

impl RestLength {
    /// Multiplies every rest length.
    pub fn scale(scale: f32) -> Self {
        Self {
            changes: vec![(LengthChange::Scale(scale), VertexSelection::All)],
        }
    }

    /// Gives every edge one rest length, in metres.
    pub fn fixed(length: f32) -> Self {
        Self {
            changes: vec![(LengthChange::Fixed(length), VertexSelection::All)],
        }
    }

    /// Confines these changes to a region.
    pub fn within(mut self, region: VertexSelection) -> Self {
        self.changes
            .iter_mut()
            .for_each(|change| change.1 = region.clone());
        self
    }

    /// These changes, then those.
    pub fn and(mut self, other: Self) -> Self {
        self.changes.extend(other.changes);
        self
    }
}

impl From<LengthChange> for tailor_solver::LengthChange {
    fn from(change: LengthChange) -> Self {
        match change {
            LengthChange::Scale(scale) => Self::Scale(scale),
            LengthChange::Fixed(length) => Self::Fixed(length),
        }
    }
}
