//! Linear blend skinning on the CPU.

mod capsules;
mod transfer;

use glam::{Affine3A, Vec3, Vec3A, Vec4};
use thiserror::Error;

use crate::{MeshError, simd::*};
pub use capsules::FittedCapsule;

/// Vertices in their bind pose, and the joints that move them.
#[derive(Clone, Debug)]
pub struct Skin {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    joints: Vec<[u16; 4]>,
    weights: Vec<[f32; 4]>,
    joint_count: usize,
}

/// Attributes that do not make a [`Skin`].
#[derive(Clone, Debug, Error, PartialEq)]
pub enum SkinError {
    /// A vertex has weight on a joint that does not exist.
    #[error("vertex {vertex} uses joint {joint}, but the skin has {count} joints")]
    JointOutOfRange {
        /// The vertex's index.
        vertex: usize,
        /// The joint that it uses.
        joint: u16,
        /// The number of joints.
        count: usize,
    },
    /// A vertex's weights cannot be normalised.
    #[error("the joint weights of vertex {0} are negative, not finite or all zero")]
    Weights(usize),
    /// The lists differ in length, or are not a usable mesh.
    #[error(transparent)]
    Mesh(#[from] MeshError),
}

impl Skin {
    /// Takes a mesh's attributes, and scales each vertex's weights to sum to one. `normals` may be
    /// empty. A joint index whose weight is zero may be anything.
    pub fn new(
        positions: &[Vec3],
        normals: &[Vec3],
        joints: &[[u16; 4]],
        weights: &[[f32; 4]],
        joint_count: usize,
    ) -> Result<Self, SkinError> {
        let check_length = |name, found| match positions.len() {
            expected if expected == found => Ok(()),
            expected => Err(MeshError::WrongCount {
                name,
                found,
                expected,
            }),
        };
        check_length("sets of joints", joints.len())?;
        check_length("sets of weights", weights.len())?;
        if !normals.is_empty() {
            check_length("normals", normals.len())?;
        }
        if let Some(vertex) = positions.iter().position(|point| !point.is_finite()) {
            return Err(MeshError::NotFinite(vertex).into());
        }
        let (mut joints, mut weights) = (joints.to_vec(), weights.to_vec());
        for (vertex, (joints, weights)) in joints.iter_mut().zip(&mut weights).enumerate() {
            let given = Vec4::from(*weights);
            if !given.element_sum().is_normal() || given.min_element() < 0.0 {
                return Err(SkinError::Weights(vertex));
            }
            *weights = (given / given.element_sum()).into();
            // Unused slots repeat a joint in use, so that the kernel needs no branch.
            let heaviest = joints[given.max_position()];
            *joints = std::array::from_fn(|k| if given[k] > 0.0 { joints[k] } else { heaviest });
            if let Some(&joint) = joints.iter().find(|&&j| usize::from(j) >= joint_count) {
                return Err(SkinError::JointOutOfRange {
                    vertex,
                    joint,
                    count: joint_count,
                });
            }
        }
        Ok(Self {
            positions: positions.to_vec(),
            normals: normals.to_vec(),
            joints,
            weights,
            joint_count,
        })
    }

    /// The number of matrices that [`apply`](Self::apply) needs.
    pub fn joint_count(&self) -> usize {
        self.joint_count
    }

    /// The joint that carries the most weight.
    pub fn main_joint(&self) -> usize {
        let mut shares = vec![0f32; self.joint_count];
        for (&joint, weight) in self
            .joints
            .as_flattened()
            .iter()
            .zip(self.weights.as_flattened())
        {
            shares[usize::from(joint)] += weight;
        }
        (0..shares.len())
            .max_by(|&a, &b| shares[a].total_cmp(&shares[b]))
            .unwrap_or(0)
    }

    /// For each vertex, the joints that move it.
    pub fn joints(&self) -> &[[u16; 4]] {
        &self.joints
    }

    /// For each vertex, the shares of its [`joints`](Self::joints). They sum to one.
    pub fn weights(&self) -> &[[f32; 4]] {
        &self.weights
    }

    /// The joints and weights at a point of a triangle. A joint may come more than once.
    fn influences(
        &self,
        triangle: [u32; 3],
        shares: [f32; 3],
    ) -> impl Iterator<Item = (u16, f32)> + Clone {
        triangle
            .into_iter()
            .zip(shares)
            .flat_map(|(corner, share)| {
                let weights = self.weights[corner as usize].map(|weight| weight * share);
                self.joints[corner as usize].into_iter().zip(weights)
            })
    }

    /// Poses the vertices. Each matrix is a joint's transform times its inverse bind matrix.
    ///
    /// `out_normals` may be empty, and is left alone if the skin has no normals. They come out with
    /// unit length, and are exact for joints that scale evenly.
    ///
    /// # Panics
    ///
    /// If there are fewer matrices than [`joint_count`](Self::joint_count).
    pub fn apply(
        &self,
        matrices: &[Affine3A],
        out_positions: &mut [Vec3],
        out_normals: &mut [Vec3],
    ) {
        assert!(matrices.len() >= self.joint_count, "a joint has no matrix");
        let influences = self.joints.iter().zip(&self.weights);
        let vertices = influences.zip(self.positions.iter().zip(out_positions));
        let mut normals = self.normals.iter().zip(out_normals);
        // A column is one four-lane vector. The kernel is for its loads that broadcast.
        kernel!(_ => {
            for ((joints, weights), (position, out)) in vertices {
                let influence = |k: usize| (&matrices[usize::from(joints[k])], weights[k]);
                let (matrix, weight) = influence(0);
                let (mut linear, mut shift) = (matrix.matrix3 * weight, matrix.translation * weight);
                for (matrix, weight) in [influence(1), influence(2), influence(3)] {
                    linear += matrix.matrix3 * weight;
                    shift += matrix.translation * weight;
                }
                *out = (linear * Vec3A::from(*position) + shift).into();
                if let Some((&normal, out)) = normals.next() {
                    let turned = linear * Vec3A::from(normal);
                    *out = (turned / (turned.length_squared() + TINY).sqrt()).into();
                }
            }
        });
    }
}
