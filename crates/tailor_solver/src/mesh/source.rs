//! What a mesh is built from, kept so that it can be built again after a cut.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3A};

use crate::{Bounds, ClothMesh, MeshError, simd::TINY};

/// A mesh as it is drawn.
#[derive(Clone, Copy, Debug)]
pub struct MeshSource<'a> {
    /// In metres.
    pub positions: &'a [Vec3],
    /// Indices into `positions`.
    pub triangles: &'a [[u32; 3]],
    /// One for each position, or none. They give the fabric a grain, with the warp along V.
    pub uvs: &'a [Vec2],
    /// Whether vertices in one place, as along a UV seam, are one particle. If not, a slit stays open.
    pub weld: bool,
}

/// How one triangle differs from its cloth's [`Fabric`](crate::Fabric), as factors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FaceScale {
    /// On its weight.
    pub density: f32,
    /// On its bending rigidity.
    pub bending: f32,
    /// On its stiffness in stretch and shear.
    pub stretch: f32,
}

impl Default for FaceScale {
    fn default() -> Self {
        Self {
            density: 1.0,
            bending: 1.0,
            stretch: 1.0,
        }
    }
}

/// Where the triangles' rest shapes and grain come from.
#[derive(Clone, Debug)]
pub(super) enum Layout {
    /// The positions, with no grain.
    Plain,
    /// The positions, with the grain of these U coordinates, by vertex.
    Textured(Vec<f32>),
    /// These corners in flat panels, by triangle.
    Panels(Arc<[[Vec2; 3]]>),
}

#[derive(Clone, Debug)]
pub(super) struct Source {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For each vertex, the lowest that is the same particle.
    pub first_copies: Vec<u32>,
    pub layout: Layout,
    /// By triangle, or empty.
    pub scales: Vec<FaceScale>,
    /// The rest angle at a side, `triangle * 3 + k`.
    pub creases: Vec<(u32, f32)>,
    /// Sides that have been cut, whether or not that has opened them yet.
    pub cuts: Vec<u32>,
    /// For each vertex that a cut appended, the one that it was copied from.
    pub parents: Vec<u32>,
    /// Whether it is to move as cloth, rather than only be welded.
    pub is_simulated: bool,
}

impl Source {
    pub fn new(positions: &[Vec3], triangles: &[[u32; 3]], layout: Layout) -> Self {
        Self {
            positions: positions.to_vec(),
            triangles: triangles.to_vec(),
            first_copies: (0..positions.len() as u32).collect(),
            layout,
            scales: Vec::new(),
            creases: Vec::new(),
            cuts: Vec::new(),
            parents: Vec::new(),
            is_simulated: true,
        }
    }

    /// Appends a copy of a vertex, and returns it.
    pub fn copy(&mut self, vertex: u32) -> u32 {
        self.positions.push(self.positions[vertex as usize]);
        if let Layout::Textured(us) = &mut self.layout {
            us.push(us[vertex as usize]);
        }
        self.parents.push(vertex);
        self.first_copies.push(vertex);
        self.positions.len() as u32 - 1
    }

    /// The first copies at the corners of a triangle.
    #[inline(always)]
    pub fn corners(&self, triangle: u32) -> [u32; 3] {
        self.triangles[triangle as usize].map(|vertex| self.first_copies[vertex as usize])
    }

    /// The first copies at the two ends of a side.
    pub fn ends(&self, side: u32) -> [u32; 2] {
        let corners = self.triangles[side as usize / 3];
        [side, side + 1].map(|k| self.first_copies[corners[k as usize % 3] as usize])
    }

    /// A triangle's corners laid flat at rest, with the warp along Y.
    #[inline(always)]
    pub fn flatten(&self, triangle: usize) -> [Vec2; 3] {
        if let Layout::Panels(flat) = &self.layout {
            return flat[triangle];
        }
        let place = |k: usize| {
            Vec3A::from(
                self.positions[self.first_copies[self.triangles[triangle][k] as usize] as usize],
            )
        };
        let (first, second) = (place(1) - place(0), place(2) - place(0));
        let length = first.length();
        let second = Vec2::new(first.dot(second), first.cross(second).length()) / (length + TINY);
        let first = Vec2::X * length;
        let warp = match &self.layout {
            // Along the warp, U does not change.
            Layout::Textured(us) => {
                let [u0, u1, u2] = self.triangles[triangle].map(|vertex| us[vertex as usize]);
                (second * (u1 - u0) - first * (u2 - u0)).normalize_or(Vec2::X)
            }
            _ => Vec2::X,
        };
        let turned = |corner: Vec2| Vec2::new(corner.perp_dot(warp), corner.dot(warp));
        [Vec2::ZERO, turned(first), turned(second)]
    }
}

/// The bounds of a valid mesh's triangles.
pub(crate) fn check(positions: &[Vec3], triangles: &[[u32; 3]]) -> Result<Bounds, MeshError> {
    let (count, size) = (positions.len(), positions.len().max(triangles.len()));
    if size > ClothMesh::LIMIT {
        return Err(MeshError::TooLarge(size));
    }
    if let Some(vertex) = positions
        .iter()
        .position(|point| !point.abs().cmple(Vec3::splat(1e6)).all())
    {
        return Err(MeshError::NotFinite(vertex));
    }
    let corners = triangles.as_flattened();
    if let Some(corner) = corners.iter().position(|&vertex| vertex as usize >= count) {
        return Err(MeshError::IndexOutOfRange {
            triangle: corner / 3,
            vertex: corners[corner],
            count,
        });
    }
    if corners.is_empty() {
        return Err(MeshError::NoArea);
    }
    Ok(Bounds::of(
        corners.iter().map(|&vertex| positions[vertex as usize]),
    ))
}

pub(super) fn check_count(
    name: &'static str,
    found: usize,
    expected: usize,
) -> Result<(), MeshError> {
    if found == expected {
        Ok(())
    } else {
        Err(MeshError::WrongCount {
            name,
            found,
            expected,
        })
    }
}
