//! Rest data: all that cloths from one mesh, at one scale, share.

use std::sync::Arc;

use bevy::{math::VectorSpace, prelude::*};
use tailor_solver::{
    ClothMesh, Drawing, MeshSource, Pose, Skin, Surface, VertexError, nearest_on_mesh,
};

use super::{Sewn, subdivide::subdivide};
use crate::{ClothFault, VertexSelection, mesh_data, morph::Morphs};

const AUTOMATIC_PARTICLES: f32 = 1500.0;

pub(crate) enum ProxySource {
    None,
    /// Of this edge length, or automatic.
    Generated(Option<f32>),
    Given(Box<Mesh>),
}

pub(crate) struct RestInput {
    /// One or more meshes, which make one cloth.
    pub primitives: Vec<Mesh>,
    pub morph_weights: Vec<f32>,
    pub proxy: ProxySource,
    /// Rest data that came with the mesh, as a garment's does.
    pub sewn: Option<Sewn>,
    /// From the mesh's coordinates to the simulation's.
    pub stretch: Mat3,
    pub weld: bool,
    /// Zero unless skinned.
    pub joint_count: usize,
}

impl RestInput {
    pub fn vertex_count(&self) -> usize {
        let positions = self.primitives.iter().flat_map(mesh_data::positions);
        positions.map(<[_]>::len).sum()
    }
}

/// "Drawn" vertices are those of `mesh`, and "simulated" ones those of `simulated`. They are the same
/// unless there is a proxy.
pub(crate) struct RestData {
    /// The user's mesh, morphed, with normals, and subdivided if need be.
    pub mesh: Mesh,
    /// For each vertex that subdividing appended, the two that it lies between.
    middles: Vec<[u32; 2]>,
    pub stretch: Mat3,
    pub simulated: Arc<ClothMesh>,
    pub drawing: Drawing,
    proxy: Option<ProxyMap>,
    /// Moves the simulated vertices as the mesh is animated. Unskinned cloth has one joint.
    pub skin: Skin,
    /// Of the simulated vertices.
    pub morphs: Morphs,
    /// Drawn vertices that stay near their animated place, and how near.
    pub held: Vec<(u32, f32)>,
}

struct ProxyMap {
    /// For each simulated vertex, the nearest place on the drawn mesh.
    on_drawn: Vec<([u32; 3], [f32; 3])>,
    /// For each drawn vertex, the nearest simulated one.
    nearest: Vec<u32>,
}

impl ProxyMap {
    /// A value for each simulated vertex, from one for each drawn vertex.
    fn sample<T: VectorSpace<Scalar = f32>>(&self, values: &[T]) -> Vec<T> {
        let mix = |(corners, weights): &([u32; 3], [f32; 3])| {
            (0..3).fold(T::ZERO, |sum, k| {
                sum + values[corners[k] as usize] * weights[k]
            })
        };
        self.on_drawn.iter().map(mix).collect()
    }
}

/// Appends the value midway between each pair of vertices.
fn with_middles<T: VectorSpace<Scalar = f32>>(mut values: Vec<T>, middles: &[[u32; 2]]) -> Vec<T> {
    for &[a, b] in middles {
        values.push((values[a as usize] + values[b as usize]) * 0.5);
    }
    values
}

fn heaviest((corners, weights): ([u32; 3], [f32; 3])) -> u32 {
    corners[Vec3::from(weights).max_position()]
}

fn stretched(stretch: Mat3, vectors: &[Vec3]) -> Vec<Vec3> {
    vectors.iter().map(|&vector| stretch * vector).collect()
}

/// Triangles that face the same way after a `stretch` that may mirror. It is its own inverse.
pub(crate) fn facing_out(stretch: Mat3, triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
    triangles
        .iter()
        .map(|&[a, b, c]| {
            if stretch.determinant() < 0.0 {
                [a, c, b]
            } else {
                [a, b, c]
            }
        })
        .collect()
}

/// A mesh's positions and triangles in the simulation's coordinates.
pub(crate) fn surface_of(mesh: &Mesh, stretch: Mat3) -> Result<Surface, ClothFault> {
    Ok(Surface {
        positions: stretched(stretch, mesh_data::positions(mesh)?),
        triangles: facing_out(stretch, &mesh_data::triangles(mesh)?),
    })
}

/// A mesh's normals and tangents in the simulation's coordinates.
pub(crate) fn directions_of(mesh: &Mesh, stretch: Mat3) -> (Vec<Vec3>, Vec<Vec3>) {
    let tangents = mesh_data::floats::<[f32; 4]>(mesh, Mesh::ATTRIBUTE_TANGENT)
        .iter()
        .map(|tangent| stretch * Vec3::from_slice(tangent));
    (
        stretched(
            stretch.inverse().transpose(),
            mesh_data::floats(mesh, Mesh::ATTRIBUTE_NORMAL),
        ),
        tangents.collect(),
    )
}

fn simulate(surface: &Surface, uvs: &[Vec2], weld: bool) -> Result<Arc<ClothMesh>, ClothFault> {
    Ok(ClothMesh::from_source(MeshSource {
        positions: &surface.positions,
        triangles: &surface.triangles,
        uvs,
        weld,
    })?
    .into())
}

impl RestData {
    pub fn build(
        RestInput {
            primitives,
            morph_weights,
            proxy,
            sewn,
            stretch,
            weld,
            joint_count,
        }: RestInput,
    ) -> Result<Self, ClothFault> {
        let (mut mesh, mut morphs) = Morphs::bake(&Vec::from_iter(&primitives), &morph_weights)?;
        let mut drawn = surface_of(&mesh, stretch)?;
        let sewn = sewn.filter(|sewn| sewn.mesh.vertex_count() == drawn.positions.len());
        let mut middles = Vec::new();
        let (proxy, uvs) = match proxy {
            ProxySource::None => (
                None,
                mesh_data::floats(&mesh, Mesh::ATTRIBUTE_UV_0).to_vec(),
            ),
            ProxySource::Given(proxy) => (
                Some(surface_of(&proxy, stretch)?),
                mesh_data::floats(&proxy, Mesh::ATTRIBUTE_UV_0).to_vec(),
            ),
            ProxySource::Generated(length) => {
                let length = match length {
                    Some(length) => length,
                    None => {
                        (simulate(&drawn, &[], weld)?.area() / AUTOMATIC_PARTICLES / 0.866).sqrt()
                    }
                };
                let proxy = Surface::remeshed(&drawn.positions, &drawn.triangles, length)?;
                let (finer, added) = subdivide(&mesh, stretch, 1.3 * length)?;
                if !added.is_empty() {
                    (drawn, mesh, middles) = (surface_of(&finer, stretch)?, finer, added);
                }
                (Some(proxy), Vec::new())
            }
        };
        let surface = proxy.as_ref().unwrap_or(&drawn);
        let simulated = match sewn.as_ref().filter(|_| proxy.is_none()) {
            Some(sewn) => sewn.mesh.clone(),
            None => simulate(surface, &uvs, weld)?,
        };

        let (normals, tangents) = directions_of(&mesh, stretch);
        let (drawing, map) = match &proxy {
            None => (Drawing::direct(&simulated, &normals, &tangents), None),
            Some(proxy) => {
                let map = ProxyMap {
                    on_drawn: nearest_on_mesh(&drawn.positions, &drawn.triangles, &proxy.positions),
                    nearest: nearest_on_mesh(&proxy.positions, &proxy.triangles, &drawn.positions)
                        .into_iter()
                        .map(heaviest)
                        .collect(),
                };
                if map.on_drawn.is_empty() {
                    return Err(tailor_solver::MeshError::NoArea.into());
                }
                (
                    Drawing::through_proxy(&simulated, &drawn.positions, &normals, &tangents),
                    Some(map),
                )
            }
        };
        if normals.is_empty() {
            mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y; drawn.positions.len()]);
        }
        let skin = skin(
            &mesh,
            surface,
            &simulated,
            map.as_ref(),
            stretch,
            joint_count,
        )?;
        morphs.remap(drawn.positions.len() - middles.len(), |offsets| {
            let offsets = with_middles(offsets, &middles);
            map.as_ref()
                .map_or(offsets.clone(), |map| map.sample(&offsets))
        });
        Ok(Self {
            mesh,
            middles,
            stretch,
            simulated,
            drawing,
            proxy: map,
            skin,
            morphs,
            held: sewn.map(|sewn| sewn.held).unwrap_or_default(),
        })
    }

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

fn skin(
    mesh: &Mesh,
    surface: &Surface,
    simulated: &Arc<ClothMesh>,
    map: Option<&ProxyMap>,
    stretch: Mat3,
    joint_count: usize,
) -> Result<Skin, ClothFault> {
    let count = surface.positions.len();
    let (joints, weights): (Vec<_>, Vec<_>) = match (joint_count, map) {
        (0, _) => std::iter::repeat_n(mesh_data::RIGID, count).unzip(),
        (_, None) => mesh_data::influences(mesh)?.into_iter().unzip(),
        (_, Some(map)) => {
            let drawn = mesh_data::influences(mesh)?;
            let mix = |(corners, weights): &([u32; 3], [f32; 3])| {
                mesh_data::mix_influences((0..3).map(|k| (drawn[corners[k] as usize], weights[k])))
            };
            map.on_drawn.iter().map(mix).unzip()
        }
    };
    let mut at_rest = tailor_solver::Cloth::new(simulated.clone(), Pose::IDENTITY);
    let normals = at_rest.normals();
    let normal = |vertex| {
        simulated.particle(vertex).map_or(Vec3::Y, |particle| {
            stretch.transpose() * normals[particle as usize].truncate()
        })
    };
    let normals = Vec::from_iter(
        (0..count as u32)
            .map(normal)
            .map(|normal| normal.normalize_or(Vec3::Y)),
    );
    Ok(Skin::new(
        &stretched(stretch.inverse(), &surface.positions),
        &normals,
        &joints,
        &weights,
        joint_count.max(1),
    )?)
}
