//! Gives a garment the joint weights of the body under it.
//!
//! As in Abdrashitov et al. 2023, close matches are trusted and the rest is filled in smoothly. Here
//! trust falls off gradually: weights blur over a length that grows with the distance to the body.

use glam::Vec3;

use super::{Skin, SkinError};
use crate::{
    ClothMesh, mesh,
    proxy::{
        nearest::{Hit, TriangleTree},
        vertex_normals,
    },
    simd::*,
};

/// The blur on the skin, and the depth that cloth may be under it, as a share of the body's size.
const CLOSE: f32 = 0.012;
/// How much the blur grows with the distance to the body.
const SPREAD: f32 = 2.0;
/// The least cosine between normals that agree.
const AGREEMENT: f32 = 0.3;
const SWEEPS: usize = 80;
const OVER_RELAXATION: f32 = 1.7;

impl Skin {
    /// Skins a garment, given in the bind space of `body`, to the same joints.
    ///
    /// Each vertex looks to the nearest surface that is under it and faces the same way, so a skirt
    /// ignores the hands. Loose cloth then blends smoothly, so it does not split between the legs.
    /// The garment may be wound either way. Its normals are only stored, and may be empty.
    pub fn transfer(
        body: &Skin,
        body_triangles: &[[u32; 3]],
        garment_positions: &[Vec3],
        garment_normals: &[Vec3],
        garment_triangles: &[[u32; 3]],
    ) -> Result<Self, SkinError> {
        let close = CLOSE
            * mesh::check(&body.positions, body_triangles)?
                .size()
                .max_element();
        let garment = ClothMesh::new(garment_positions, garment_triangles)?;
        let tree = TriangleTree::new(&body.positions, body_triangles);
        let nearest = |point| {
            let hit = tree.nearest(point, f32::MAX, |triangle, _| {
                tree.normal(triangle) != Vec3::ZERO
            });
            hit.ok_or(crate::MeshError::NoArea)
        };
        let hits = garment.rest.iter().map(|&point| nearest(point));
        let mut hits = hits.collect::<Result<Vec<Hit>, _>>()?;
        prefer_surfaces_underneath(&garment, &tree, close, &mut hits);

        let count = usize::from(*body.joints.as_flattened().iter().max().unwrap_or(&0)) + 1;
        let add_weights = |hit: &Hit, row: &mut [f32]| {
            for (joint, weight) in body.influences(body_triangles[hit.triangle], hit.weights) {
                row[usize::from(joint)] += weight;
            }
        };
        let mut rows = vec![0.0; hits.len() * count];
        for (hit, row) in hits.iter().zip(rows.chunks_mut(count)) {
            add_weights(hit, row);
        }
        let distances = hits
            .iter()
            .zip(&garment.rest)
            .map(|(hit, &p)| hit.point.distance(p));
        let blurs = Vec::from_iter(distances.map(|distance| close + SPREAD * distance));
        smooth(&garment, &blurs, &mut rows);

        let (mut joints, mut weights) = (Vec::new(), Vec::new());
        for (vertex, &point) in garment_positions.iter().enumerate() {
            let (heaviest, shares) = match garment.particle(vertex as u32) {
                Ok(particle) => heaviest_four(&rows[particle as usize * count..][..count]),
                Err(_) => {
                    let mut row = vec![0.0; count];
                    add_weights(&nearest(point)?, &mut row);
                    heaviest_four(&row)
                }
            };
            joints.push(heaviest);
            weights.push(shares);
        }
        Self::new(
            garment_positions,
            garment_normals,
            &joints,
            &weights,
            body.joint_count,
        )
    }
}

/// Moves each hit to the nearest surface that is under the cloth and faces its way, if any is.
fn prefer_surfaces_underneath(
    garment: &ClothMesh,
    body: &TriangleTree,
    close: f32,
    hits: &mut [Hit],
) {
    let normals = vertex_normals(&garment.rest, &garment.triangles);
    let facing = |triangle| body.normal(triangle).normalize_or_zero();
    let votes = hits
        .iter()
        .zip(&normals)
        .map(|(hit, normal)| facing(hit.triangle).dot(*normal));
    let outward = votes.sum::<f32>().signum();
    for ((hit, &point), normal) in hits.iter_mut().zip(&garment.rest).zip(normals) {
        let reach = hit.point.distance(point) + 15.0 * close;
        let is_under = |triangle, on_body: Vec3| {
            outward * facing(triangle).dot(normal) > AGREEMENT
                && outward * normal.dot(point - on_body) > -close
        };
        if !is_under(hit.triangle, hit.point) {
            *hit = body.nearest(point, reach, is_under).unwrap_or(*hit);
        }
    }
}

/// Solves `w − blur² ∇²w = given` for one row of weights a particle, by over-relaxation.
fn smooth(garment: &ClothMesh, blurs: &[f32], rows: &mut [f32]) {
    let count = rows.len() / blurs.len();
    let mut neighbours = vec![Vec::new(); blurs.len()];
    for &[a, b] in garment.edges() {
        neighbours[a as usize].push(b as usize);
        neighbours[b as usize].push(a as usize);
    }
    // An even mesh has the cotangent weight 1/√3 on each edge.
    let trusts = garment.areas.iter().zip(blurs);
    let trusts = Vec::from_iter(trusts.map(|(area, blur)| 3f32.sqrt() * area / blur.powi(2)));
    let is_used = |&joint: &usize| {
        rows[joint..]
            .iter()
            .step_by(count)
            .any(|&weight| weight > 0.0)
    };
    for joints in Vec::from_iter((0..count).filter(is_used)).chunks(LANES) {
        let pick = |row: &[f32]| {
            Lanes(std::array::from_fn(|lane| {
                joints.get(lane).map_or(0.0, |&joint| row[joint])
            }))
        };
        let given = Vec::from_iter(rows.chunks(count).map(pick));
        let mut weights = given.clone();
        kernel!(simd => for _ in 0..SWEEPS {
            for (particle, (neighbours, &trust)) in neighbours.iter().zip(&trusts).enumerate() {
                let mut sum = given[particle].load(simd) * trust;
                for &other in neighbours {
                    sum += weights[other].load(simd);
                }
                let (weight, scale) = (weights[particle].load(simd), (trust + neighbours.len() as f32).recip());
                let next = (sum * scale - weight).mul_add(OVER_RELAXATION, weight);
                // Subnormal numbers would slow the sweeps.
                weights[particle].store(next.abs().simd_lt(1e-12).select(Floats::splat(simd, 0.0), next));
            }
        });
        for (row, weights) in rows.chunks_mut(count).zip(&weights) {
            joints
                .iter()
                .zip(weights.0)
                .for_each(|(&joint, weight)| row[joint] = weight);
        }
    }
}

/// The four largest weights less the fifth, so that none jumps where a joint drops out.
fn heaviest_four(row: &[f32]) -> ([u16; 4], [f32; 4]) {
    let mut ranked = Vec::from_iter(row.iter().copied().enumerate().filter(|&(_, w)| w > 0.0));
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked.resize(5, (0, 0.0));
    let floor = 0.999 * ranked[4].1;
    (
        std::array::from_fn(|k| ranked[k].0 as u16),
        std::array::from_fn(|k| ranked[k].1 - floor),
    )
}
