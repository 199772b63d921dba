//! Rest data: all that cloths from one mesh, at one scale, share.

use std::sync::Arc;

use bevy::prelude::*;
use tailor_solver::{ClothMesh, Drawing, MeshSource, Pose, Skin, Surface};

use super::{
    Sewn,
    subdivide::subdivide,
    vertices::{ProxyMap, with_middles},
};
use crate::{ClothFault, mesh_data, morph::Morphs};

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
    pub(super) middles: Vec<[u32; 2]>,
    pub stretch: Mat3,
    pub simulated: Arc<ClothMesh>,
    pub drawing: Drawing,
    pub(super) proxy: Option<ProxyMap>,
    /// Moves the simulated vertices as the mesh is animated. Unskinned cloth has one joint.
    pub skin: Skin,
    /// Of the simulated vertices.
    pub morphs: Morphs,
    /// Drawn vertices that stay near their animated place, and how near.
    pub held: Vec<(u32, f32)>,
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
        primitives.iter().try_for_each(mesh_data::check_floats)?;
        let (mut mesh, mut morphs) = Morphs::bake(&Vec::from_iter(&primitives), &morph_weights)?;
        let mut drawn = surface_of(&mesh, stretch)?;
        let sewn = sewn.filter(|sewn| sewn.mesh.vertex_count() == drawn.positions.len());
        let mut middles = Vec::new();
        let (proxy, uvs) = match proxy {
            ProxySource::None => (
                None,
                mesh_data::floats(&mesh, Mesh::ATTRIBUTE_UV_0).to_vec(),
            ),
            ProxySource::Given(proxy) => {
                mesh_data::check_floats(&proxy)?;
                (
                    Some(surface_of(&proxy, stretch)?),
                    mesh_data::floats(&proxy, Mesh::ATTRIBUTE_UV_0).to_vec(),
                )
            }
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
                let map = ProxyMap::new(&drawn, proxy)?;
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
