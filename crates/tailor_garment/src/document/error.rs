//! What can be wrong with a pattern.

use thiserror::Error;

/// A garment cannot be made. Edges, seams and the like are counted from 0.
#[derive(Clone, Debug, Error, PartialEq)]
#[non_exhaustive]
pub enum PatternError {
    /// There is nothing to cut.
    #[error("it has no pieces")]
    Empty,
    /// A value is out of range, or refers to something that is not there.
    #[error("{place}: {fault}")]
    Invalid {
        /// The panel and edge, or the seam.
        place: String,
        /// What is wrong there.
        fault: String,
    },
    /// An outline crosses or touches itself or a hole.
    #[error("panel {panel:?}: edge {} crosses edge {}", edges[0], edges[1])]
    Crossing {
        /// The panel's name.
        panel: String,
        /// The two edges.
        edges: [usize; 2],
    },
    /// It is past one of the limits on size.
    #[error("it has {count} {what}, and the limit is {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
}

impl PatternError {
    pub(crate) fn invalid(place: impl ToString, fault: impl ToString) -> Self {
        Self::Invalid {
            place: place.to_string(),
            fault: fault.to_string(),
        }
    }

    pub(crate) fn limit(what: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count > limit {
            return Err(Self::TooLarge { what, count, limit });
        }
        Ok(())
    }
}
