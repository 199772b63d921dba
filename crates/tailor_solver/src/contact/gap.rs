//! The gap between a vertex and a triangle, or between two edges.

use fearless_simd::u32x16;

use crate::{closest, patch::Table, simd::*};

/// What a pair's four corners are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    VertexTriangle,
    EdgeEdge,
}

impl Kind {
    /// The share of the cloth's thickness that such a pair keeps. Edges keep less, so that where
    /// cloth lies flat on cloth the vertices bear the load alone, with a quarter of the constraints.
    #[inline(always)]
    pub fn share(self) -> f32 {
        match self {
            Self::VertexTriangle => 1.0,
            Self::EdgeEdge => 0.5,
        }
    }

    /// How many of the corners are the first feature's.
    #[inline(always)]
    pub fn split(self) -> usize {
        match self {
            Self::VertexTriangle => 1,
            Self::EdgeEdge => 2,
        }
    }
}

/// The corners of sixteen pairs.
#[derive(Clone, Copy)]
pub(super) struct Corners<S: Simd>(pub [Vectors<S>; 4]);

#[derive(Clone, Copy)]
pub(super) struct Gap<S: Simd> {
    /// The corners, so weighted, sum to `offset`.
    pub weights: [Floats<S>; 4],
    /// From the second feature to the first.
    pub offset: Vectors<S>,
    /// Whether the closest points are away from the features' rims.
    pub inner: Mask<S>,
}

impl<S: Simd> Corners<S> {
    #[inline(always)]
    pub fn pick(table: &Table<S, 2>, codes: u32x16<S>, kind: Kind) -> Self {
        // The first edge is always the first patch's, but a vertex may be from either.
        Self(match kind {
            Kind::VertexTriangle => [
                table.pick(codes, 0, [0, 1]),
                table.pick(codes, 1, [0, 1]),
                table.pick(codes, 2, [0, 1]),
                table.pick(codes, 3, [0, 1]),
            ],
            Kind::EdgeEdge => [
                table.pick(codes, 0, [0, 0]),
                table.pick(codes, 1, [0, 0]),
                table.pick(codes, 2, [1, 1]),
                table.pick(codes, 3, [1, 1]),
            ],
        })
    }

    #[inline(always)]
    pub fn gap(self, kind: Kind) -> Gap<S> {
        let [a, b, c, d] = self.0;
        let (weights, offset) = match kind {
            Kind::VertexTriangle => {
                let found = closest::on_triangle(a, [b, c, d]);
                let [u, v, w] = found.weights;
                ([Floats::splat(u.simd, 1.0), -u, -v, -w], found.offset)
            }
            Kind::EdgeEdge => {
                let found = closest::on_segments([a, b], [c, d]);
                let [s, t] = found.along;
                ([-s + 1.0, s, t - 1.0, -t], found.offset)
            }
        };
        Gap {
            inner: (weights[0] * weights[1] * weights[2] * weights[3])
                .abs()
                .simd_gt(0.0),
            weights,
            offset,
        }
    }

    /// `weights` sum to zero.
    #[inline(always)]
    pub fn weighted(self, weights: [Floats<S>; 4]) -> Vectors<S> {
        let [a, b, c, d] = self.0;
        ((b - a) * weights[1])
            .add_scaled(c - a, weights[2])
            .add_scaled(d - a, weights[3])
    }

    /// How far the whole first feature is beyond the whole second one, times the length of `axis`.
    #[inline(always)]
    pub fn clearance(self, kind: Kind, axis: Vectors<S>) -> Floats<S> {
        let [a, b, c, d] = self.0;
        let (b, rest) = ((a - b).dot(axis), (a - c).dot(axis).min((a - d).dot(axis)));
        match kind {
            Kind::VertexTriangle => rest.min(b),
            Kind::EdgeEdge => rest - b.max(0.0),
        }
    }

    /// The length of the longest edge, nearly.
    #[inline(always)]
    pub fn size(self, kind: Kind) -> Floats<S> {
        let [a, b, c, d] = self.0;
        let other = if kind == Kind::EdgeEdge { a } else { c };
        let longest = (b - other).length_squared().max((c - d).length_squared());
        longest.sqrt()
    }
}
