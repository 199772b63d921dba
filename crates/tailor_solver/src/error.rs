//! Why an input was refused.

use std::ops::RangeInclusive;

use thiserror::Error;

/// A mesh that cannot be cloth.
#[derive(Clone, Debug, Error, PartialEq)]
pub enum MeshError {
    /// A triangle names a vertex that does not exist.
    #[error("triangle {triangle} uses vertex {vertex}, but the mesh has {count} vertices")]
    IndexOutOfRange {
        /// The triangle's index.
        triangle: usize,
        /// The index that it uses.
        vertex: u32,
        /// The number of vertices.
        count: usize,
    },
    /// A position is NaN, infinite or absurdly far away.
    #[error("vertex {0} is not finite, or over 1,000 km from the mesh's origin")]
    NotFinite(usize),
    /// Nothing is left once triangles without area are dropped.
    #[error("the mesh has no triangle with an area")]
    NoArea,
    /// The mesh is past [`ClothMesh::LIMIT`](crate::ClothMesh::LIMIT).
    #[error("the mesh has {0} vertices or triangles, and the limit is {limit}", limit = crate::ClothMesh::LIMIT)]
    TooLarge(usize),
    /// A list is not as long as the one that it belongs to.
    #[error("the mesh has {found} {name}, but needs {expected}")]
    WrongCount {
        /// What the list holds.
        name: &'static str,
        /// Its length.
        found: usize,
        /// The length needed.
        expected: usize,
    },
    /// A number is out of range.
    #[error(transparent)]
    Value(#[from] ValueError),
}

/// A vertex index that names no particle.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum VertexError {
    /// The mesh has no such vertex.
    #[error("vertex {vertex} is out of range: the mesh has {count} vertices")]
    OutOfRange {
        /// The index asked for.
        vertex: u32,
        /// The number of vertices.
        count: usize,
    },
    /// The vertex is not part of the surface, so it is not simulated.
    #[error("vertex {0} is in no triangle with an area")]
    Loose(u32),
}

/// A stitch that cannot be sewn.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum StitchError {
    /// An end is on a cloth that is not in the solver.
    #[error("one end is not on a cloth")]
    NoCloth,
    /// An end names no particle.
    #[error(transparent)]
    Vertex(#[from] VertexError),
    /// Both ends are one vertex.
    #[error("both ends are the same vertex")]
    SameVertex,
}

/// A collider that cannot be used.
#[derive(Clone, Debug, Error, PartialEq)]
pub enum ColliderError {
    /// A size or coefficient is out of range.
    #[error(transparent)]
    Value(#[from] ValueError),
    /// A position or rotation is NaN or infinite.
    #[error("its position or rotation is not finite")]
    NotFinite,
    /// Its triangles cannot be used.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// There are too few points for a hull, or they lie on a line.
    #[error("its points have no convex hull: at least three must be off one line")]
    NoHull,
    /// A shape other than a mesh was asked to deform.
    #[error("only a mesh can deform")]
    NotAMesh,
    /// A deformation does not have one position for each vertex.
    #[error("it was given {given} positions, but its mesh has {expected} vertices")]
    VertexCount {
        /// The number of positions.
        given: usize,
        /// The number of vertices.
        expected: usize,
    },
    /// A value of its body is NaN or infinite, or a mass or inertia is negative.
    #[error("its body has a value that is not finite, or a negative mass or inertia")]
    BadBody,
}

/// A number outside its range.
#[derive(Clone, Debug, Error, PartialEq)]
#[error("{name} is {value}, but must be from {} to {}", range.start(), range.end())]
pub struct ValueError {
    /// What the number is.
    pub name: &'static str,
    /// The number given.
    pub value: f32,
    /// The numbers allowed.
    pub range: RangeInclusive<f32>,
}

impl ValueError {
    /// Passes a `value` that is in `range`. NaN never is.
    pub fn check(name: &'static str, value: f32, range: RangeInclusive<f32>) -> Result<(), Self> {
        if range.contains(&value) {
            Ok(())
        } else {
            Err(Self { name, value, range })
        }
    }
}
