//! Ways to choose some of a mesh's vertices.

use bevy::prelude::*;

/// Some of a mesh's vertices. Regions are in the mesh's own coordinates, at rest.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Default, Clone, PartialEq)]
pub enum VertexSelection {
    /// Every vertex.
    #[default]
    All,
    /// These indices into the mesh.
    Vertices(Vec<u32>),
    /// Those in a box.
    Within {
        /// The lowest corner.
        min: Vec3,
        /// The highest corner.
        max: Vec3,
    },
    /// Those on one side of the mesh.
    Side {
        /// The way that the side faces: [`Vec3::Y`] for the top.
        direction: Vec3,
        /// How far in from the outermost vertex to go.
        depth: f32,
    },
}

impl VertexSelection {
    /// For each of `positions`, whether it is chosen. Indices out of range are passed over.
    pub(crate) fn resolve(&self, positions: &[Vec3]) -> Vec<bool> {
        // Modelled edges are straight only to rounding.
        let tolerance = 1e-5
            * positions.iter().fold(0f32, |most, position| {
                most.max(position.abs().max_element())
            });
        match self {
            Self::All => vec![true; positions.len()],
            Self::Vertices(vertices) => {
                let mut chosen = vec![false; positions.len()];
                for &vertex in vertices {
                    if let Some(chosen) = chosen.get_mut(vertex as usize) {
                        *chosen = true;
                    }
                }
                chosen
            }
            Self::Within { min, max } => positions
                .iter()
                .map(|point| {
                    point.cmpge(min - tolerance).all() && point.cmple(max + tolerance).all()
                })
                .collect(),
            Self::Side { direction, depth } => {
                let heights = positions
                    .iter()
                    .map(|position| position.dot(direction.normalize()));
                let outermost = heights.clone().fold(f32::NEG_INFINITY, f32::max);
                heights
                    .map(|height| height >= outermost - depth - tolerance)
                    .collect()
            }
        }
    }
}
