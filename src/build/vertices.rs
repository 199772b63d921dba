//! Between the user's vertices, the drawn ones and the simulated ones.

use bevy::{math::VectorSpace, prelude::*};
use tailor_solver::{MeshError, Surface, VertexError, nearest_on_mesh};

use super::rest::RestData;
use crate::{ClothFault, VertexSelection, mesh_data};

pub(super) struct ProxyMap {
    /// For each simulated vertex, the nearest place on the drawn mesh.
    pub on_drawn: Vec<([u32; 3], [f32; 3])>,
    /// For each drawn vertex, the nearest simulated one.
    nearest: Vec<u32>,
}

impl ProxyMap {
    pub fn new(drawn: &Surface, proxy: &Surface) -> Result<Self, MeshError> {
        let on_drawn = nearest_on_mesh(&drawn.positions, &drawn.triangles, &proxy.positions);
        if on_drawn.is_empty() {
            return Err(MeshError::NoArea);
        }
        let on_proxy = nearest_on_mesh(&proxy.positions, &proxy.triangles, &drawn.positions);
        let nearest = on_proxy.into_iter().map(heaviest).collect();
        Ok(Self { on_drawn, nearest })
    }

    /// A value for each simulated vertex, from one for each drawn vertex.
    pub fn sample<T: VectorSpace<Scalar = f32>>(&self, values: &[T]) -> Vec<T> {
        let mix = |(corners, weights): &([u32; 3], [f32; 3])| {
            (0..3).fold(T::ZERO, |sum, k| {
                sum + values[corners[k] as usize] * weights[k]
            })
        };
        self.on_drawn.iter().map(mix).collect()
    }
}

/// Appends the value midway between each pair of vertices.
pub(super) fn with_middles<T: VectorSpace<Scalar = f32>>(
    mut values: Vec<T>,
    middles: &[[u32; 2]],
) -> Vec<T> {
    for &[a, b] in middles {
        values.push((values[a as usize] + values[b as usize]) * 0.5);
    }
    values
}

fn heaviest((corners, weights): ([u32; 3], [f32; 3])) -> u32 {
    corners[Vec3::from(weights).max_position()]
}

impl RestData {
    pub fn has_proxy(&self) -> bool {
        self.proxy.is_some()
    }

    /// The simulated vertex that stands for a drawn one.
    pub fn simulated_vertex(&self, vertex: u32) -> Result<u32, VertexError> {
        let Some(ProxyMap { nearest, .. }) = &self.proxy else {
            return Ok(vertex);
        };
        nearest
            .get(vertex as usize)
            .copied()
            .ok_or(VertexError::OutOfRange {
                vertex,
                count: nearest.len(),
            })
    }

    /// The drawn vertex that stands for a simulated one.
    pub fn drawn_vertex(&self, vertex: u32) -> u32 {
        self.proxy
            .as_ref()
            .map_or(vertex, |map| heaviest(map.on_drawn[vertex as usize]))
    }

    /// The number of vertices in the user's own mesh.
    pub fn source_vertex_count(&self) -> usize {
        self.mesh.count_vertices() - self.middles.len()
    }

    /// Carries values from 0 to 1 from the user's vertices, or all drawn ones, to the simulated ones.
    /// Each 1 reaches one, however coarse the proxy.
    pub fn carry(&self, values: Vec<f32>) -> Vec<f32> {
        let lacking = &self.middles[values.len() - self.source_vertex_count()..];
        let values = with_middles(values, lacking);
        let Some(map) = &self.proxy else {
            return values;
        };
        let mut carried = map.sample(&values);
        map.nearest
            .iter()
            .zip(&values)
            .filter(|(_, value)| **value >= 1.0)
            .for_each(|(&vertex, _)| carried[vertex as usize] = 1.0);
        carried
    }

    /// The simulated vertices that a selection stands for, and what is wrong with it, if anything.
    pub fn select(&self, selection: &VertexSelection) -> (Vec<u32>, Option<ClothFault>) {
        let positions = mesh_data::positions(&self.mesh).unwrap_or_default();
        let (count, mut chosen) = (self.source_vertex_count(), selection.resolve(positions));
        let fault = match selection {
            VertexSelection::Vertices(vertices) => {
                // What lies between two chosen vertices of the user's mesh is chosen too.
                for (middle, &[a, b]) in (count..).zip(&self.middles) {
                    chosen[middle] |= chosen[a as usize] && chosen[b as usize];
                }
                let count = positions.len();
                vertices
                    .iter()
                    .find(|&&vertex| vertex as usize >= count)
                    .map(|&vertex| VertexError::OutOfRange { vertex, count }.into())
            }
            _ => (!chosen.contains(&true)).then(|| ClothFault::EmptyRegion {
                min: positions.iter().copied().fold(Vec3::INFINITY, Vec3::min),
                max: positions
                    .iter()
                    .copied()
                    .fold(Vec3::NEG_INFINITY, Vec3::max),
            }),
        };
        let carried = self.carry(chosen.into_iter().map(f32::from).collect());
        (
            (0..)
                .zip(carried)
                .filter(|(_, value)| *value > 0.99)
                .map(|(vertex, _)| vertex)
                .collect(),
            fault,
        )
    }
}
