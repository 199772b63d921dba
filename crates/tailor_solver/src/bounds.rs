//! Axis-aligned boxes.

use glam::{Vec3, Vec3A};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self {
        min: Vec3::INFINITY,
        max: Vec3::NEG_INFINITY,
    };

    /// The smallest box round some points. With none, `min` is infinite and above `max`.
    #[inline]
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        for point in points {
            (min, max) = (min.min(point.into()), max.max(point.into()));
        }
        Self {
            min: min.into(),
            max: max.into(),
        }
    }

    /// The middle of the box.
    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The lengths of the box's sides.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub(crate) fn grown(self, margin: f32) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    pub(crate) fn moved(self, offset: Vec3) -> Self {
        Self {
            min: self.min + offset,
            max: self.max + offset,
        }
    }

    #[inline]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}
