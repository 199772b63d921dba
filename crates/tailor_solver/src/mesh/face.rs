//! The rest shapes of triangles.

use glam::Vec2;

use super::FaceScale;
use crate::constraints::hinge::Flap;

/// A triangle lower than this share of its longest side has no area.
const FLATNESS: f32 = 1e-4;

/// A simulated triangle at rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    /// Its corners laid flat, with the warp along Y.
    pub flat: [Vec2; 3],
    pub scale: FaceScale,
}

impl Face {
    #[inline(always)]
    pub fn area(&self) -> f32 {
        let [a, b, c] = self.flat;
        0.5 * (b - a).perp_dot(c - a).abs()
    }

    /// The area of plain fabric that weighs as much.
    #[inline(always)]
    pub fn weighted_area(&self) -> f32 {
        self.area() * self.scale.density
    }

    /// The area of plain fabric that takes as much work to stretch.
    #[inline(always)]
    pub fn stiff_area(&self) -> f32 {
        self.area() * self.scale.stretch
    }

    /// From corner `k` to the next.
    #[inline(always)]
    pub fn side(&self, k: usize) -> Vec2 {
        self.flat[(k + 1) % 3] - self.flat[k]
    }

    /// A unit of warp and a unit of weft, each as a sum of the two sides from corner 0.
    #[inline(always)]
    pub fn threads(&self) -> [[f32; 2]; 2] {
        let (first, second) = (self.side(0), -self.side(2));
        [[-second.x, first.x], [second.y, -first.y]]
            .map(|thread| thread.map(|value| value / first.perp_dot(second)))
    }

    #[inline(always)]
    pub(super) fn has_area(&self) -> bool {
        let longest = (0..3).fold(0f32, |longest, k| {
            longest.max(self.side(k).length_squared())
        });
        2.0 * self.area() > (FLATNESS * longest).max(1e-14)
    }

    /// The face as one half of a hinge on its side `k`.
    #[inline(always)]
    pub fn flap(&self, k: usize, has_grain: bool) -> Flap {
        let side = self.side(k);
        Flap {
            length: side.length(),
            height: 2.0 * self.area() / side.length(),
            rigidity: self.scale.bending,
            warp_share: if has_grain {
                side.x * side.x / side.length_squared()
            } else {
                0.5
            },
        }
    }
}

/// The [`Face`]s of a mesh, in less than half of their room.
#[derive(Clone, Debug)]
pub(crate) struct Shapes {
    /// From corner 0 to the two others.
    sides: Vec<[Vec2; 2]>,
    /// Empty if none differs from the fabric.
    scales: Vec<FaceScale>,
}

impl Shapes {
    pub(super) fn new(faces: impl Iterator<Item = Face> + Clone, are_scaled: bool) -> Self {
        let sides = |Face {
                         flat: [a, b, c], ..
                     }| [b - a, c - a];
        Self {
            sides: faces.clone().map(sides).collect(),
            scales: if are_scaled {
                faces.map(|face| face.scale).collect()
            } else {
                Vec::new()
            },
        }
    }

    #[inline(always)]
    pub fn get(&self, triangle: usize) -> Face {
        let [b, c] = self.sides[triangle];
        Face {
            flat: [Vec2::ZERO, b, c],
            scale: self.scales.get(triangle).copied().unwrap_or_default(),
        }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Face> {
        (0..self.sides.len()).map(|triangle| self.get(triangle))
    }

    pub fn only(&self, triangles: &[u32]) -> Self {
        let faces = triangles
            .iter()
            .map(|&triangle| self.get(triangle as usize));
        Self::new(faces, !self.scales.is_empty())
    }

    /// Swaps the last two corners.
    pub(super) fn flip(&mut self, triangle: usize) {
        self.sides[triangle].reverse();
    }
}
