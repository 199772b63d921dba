//! What holds cloth in shape and in place.

pub(crate) mod bending;
pub(crate) mod damping;
mod fold;
pub(crate) mod geodesic;
pub(crate) mod hinge;
pub(crate) mod leash;
pub(crate) mod link;
pub(crate) mod stitch;
pub(crate) mod stretch;
pub(crate) mod tether;
pub(crate) mod weave;
