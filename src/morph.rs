//! Morph targets, which Bevy applies on the GPU, where cloth cannot meet them.
//!
//! The weights of the moment are baked into the mesh that is read. Later changes are added to its
//! vertices as they are skinned.

use bevy::{math::Affine3A, prelude::*};
use bevy_mesh::morph::MorphAttributes;
use tailor_solver::Skin;

use crate::{ClothFault, mesh_data};

#[derive(Default)]
pub(crate) struct Morphs(Vec<Target>);

struct Target {
    /// The weight that is in the mesh already.
    baked: f32,
    /// The vertices that it moves, and how far at a weight of 1.
    offsets: Vec<(u32, Vec3)>,
    /// How much that changes the lengths of the edges, as a share of their sum.
    strain: f32,
}

/// Each of a mesh's targets, with an entry for every vertex.
fn targets(mesh: &Mesh) -> impl Iterator<Item = &[MorphAttributes]> {
    let count = mesh_data::positions(mesh).map_or(0, <[_]>::len).max(1);
    let all = mesh
        .try_morph_targets()
        .ok()
        .filter(|all| all.len() % count == 0);
    all.into_iter().flat_map(move |all| all.chunks_exact(count))
}

fn weight(weights: &[f32], target: usize) -> f32 {
    let given = weights.get(target).filter(|weight| weight.is_finite());
    given.copied().unwrap_or(0.0)
}

fn sparse(offsets: Vec<Vec3>) -> Vec<(u32, Vec3)> {
    let moves = |(_, offset): &(u32, Vec3)| *offset != Vec3::ZERO;
    (0..).zip(offsets).filter(moves).collect()
}

impl Morphs {
    /// The primitives as one mesh, with `weights` applied and no targets left.
    pub fn bake(primitives: &[&Mesh], weights: &[f32]) -> Result<(Mesh, Self), ClothFault> {
        let count = primitives.iter().map(|mesh| targets(mesh).count()).max();
        let mut mesh = match (primitives, primitives[0].try_morph_targets()) {
            (&[only], Err(_)) => return Ok((only.clone(), Self::default())),
            _ => mesh_data::joined(primitives)?,
        };
        let (positions, triangles) = (
            mesh_data::positions(&mesh)?.to_vec(),
            mesh_data::triangles(&mesh)?,
        );
        let bake = |index| {
            let mut target = Vec::new();
            for primitive in primitives {
                let end = target.len() + primitive.count_vertices();
                target.extend(targets(primitive).nth(index).unwrap_or_default());
                target.resize(end, MorphAttributes::default());
            }
            let baked = weight(weights, index);
            add(&mut mesh, &target, baked);
            let offsets = Vec::from_iter(target.iter().map(|vertex| vertex.position));
            Target {
                baked,
                strain: strain(&positions, &triangles, &offsets),
                offsets: sparse(offsets),
            }
        };
        let morphs = Self((0..count.unwrap_or(0)).map(bake).collect());
        Ok((mesh, morphs))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Carries the offsets of a mesh of `count` vertices over to another.
    pub fn remap(&mut self, count: usize, carry: impl Fn(Vec<Vec3>) -> Vec<Vec3>) {
        for target in &mut self.0 {
            let mut dense = vec![Vec3::ZERO; count];
            (target.offsets.iter()).for_each(|&(vertex, offset)| dense[vertex as usize] = offset);
            target.offsets = sparse(carry(dense));
        }
    }

    /// About how much `weights` stretch the baked mesh.
    pub fn strain(&self, weights: &[f32]) -> f32 {
        let strains = self.changes(weights);
        strains.map(|(target, by)| target.strain * by.abs()).sum()
    }

    /// Moves `positions`, which `skin` has posed with `matrices`, from the baked weights to these.
    pub fn apply(
        &self,
        weights: &[f32],
        skin: &Skin,
        matrices: &[Affine3A],
        positions: &mut [Vec3],
    ) {
        for (target, by) in self.changes(weights) {
            for &(vertex, offset) in &target.offsets {
                let vertex = vertex as usize;
                for (joint, share) in skin.joints()[vertex]
                    .into_iter()
                    .zip(skin.weights()[vertex])
                {
                    positions[vertex] +=
                        matrices[usize::from(joint)].matrix3 * offset * (by * share);
                }
            }
        }
    }

    fn changes(&self, weights: &[f32]) -> impl Iterator<Item = (&Target, f32)> {
        let targets = self.0.iter().enumerate();
        targets
            .map(|(index, target)| (target, weight(weights, index) - target.baked))
            .filter(|(_, by)| *by != 0.0)
    }
}

fn add(mesh: &mut Mesh, target: &[MorphAttributes], weight: f32) {
    let mut add = |attribute, part: fn(&MorphAttributes) -> Vec3| {
        let Some(values) = mesh.attribute_mut(attribute) else {
            return;
        };
        let floats = mesh_data::floats_mut(values);
        let width = (floats.len() / target.len().max(1)).max(3);
        for (value, offset) in floats.chunks_exact_mut(width).zip(target) {
            (Vec3::from_slice(value) + part(offset) * weight).write_to_slice(value);
        }
    };
    if weight != 0.0 {
        add(Mesh::ATTRIBUTE_POSITION, |offset| offset.position);
        add(Mesh::ATTRIBUTE_NORMAL, |offset| offset.normal);
        add(Mesh::ATTRIBUTE_TANGENT, |offset| offset.tangent);
    }
}

fn strain(positions: &[Vec3], triangles: &[[u32; 3]], offsets: &[Vec3]) -> f32 {
    let (mut change, mut length) = (0.0, f32::MIN_POSITIVE);
    for &[a, b, c] in triangles {
        for [from, to] in [[a, b], [b, c], [c, a]].map(|side| side.map(|end| end as usize)) {
            let edge = positions[to] - positions[from];
            change += ((edge + offsets[to] - offsets[from]).length() - edge.length()).abs();
            length += edge.length();
        }
    }
    change / length
}
