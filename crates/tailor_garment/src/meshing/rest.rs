//! The rest shape of each triangle: as cut, then shrunk by dabs, elastic and gathers.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use super::{GarmentMesh, cutting::Cutting, sides, unordered};
use crate::{Form, Garment, Piece, sets::lowest_joined};

impl GarmentMesh {
    /// For the part added last, whose vertices are at `local` before it is placed.
    pub(super) fn add_rest_shape(&mut self, piece: &Piece, local: &[Vec3]) {
        let index = self.parts.len() - 1;
        let part = self.parts[index].clone();
        let first = part.vertices.start as u32;
        let at = |vertex: u32| local[(vertex - first) as usize];
        let dabs = Vec::from_iter(
            (piece.dabs.iter()).map(|dab| (local[self.find(index, dab.at) as usize], dab)),
        );
        for &triangle in &self.triangles[part.triangles.clone()] {
            let corners = triangle.map(at);
            let flat = triangle.map(|vertex| self.flat[vertex as usize]);
            let rest = match part.grain {
                Some(grain) => flat.map(|point| Vec2::from_angle(-grain).rotate(point)),
                None => laid_flat(corners, flat),
            };
            let middle = corners.iter().sum::<Vec3>() / 3.0;
            let scales = dabs.iter().map(|(centre, dab)| {
                let weight = (1.0 - (middle.distance(*centre) / dab.radius).powi(2)).max(0.0);
                1.0 + (dab.scale - 1.0) * weight
            });
            let scale = scales.product::<f32>().clamp(0.1, 10.0);
            self.rest.push(rest.map(|corner| corner * scale));
            self.stiffening.push(1.0);
        }
        if let Form::Mesh(mesh) = &piece.form {
            let welded = lowest_joined(local.len(), mesh.welds.iter().copied());
            let mut normals = HashMap::new();
            for &triangle in &mesh.triangles {
                let [a, b, c] = triangle.map(|vertex| local[vertex as usize]);
                let normal = (b - a).cross(c - a).normalize_or_zero();
                for [from, to] in sides(triangle.map(|vertex| welded[vertex as usize])) {
                    normals.insert([from, to], normal);
                    if let Some(&other) = normals.get(&[to, from]) {
                        let along = (local[to as usize] - local[from as usize]).normalize_or_zero();
                        let angle = normal.cross(other).dot(along).atan2(normal.dot(other));
                        self.creases.push(([first + from, first + to], angle));
                    }
                }
            }
        }
    }

    pub(super) fn apply_bands(&mut self, garment: &Garment, cutting: &Cutting) {
        for band in &garment.bands {
            // The direction of the band at each triangle that it covers.
            let mut covered = HashMap::new();
            for run in &band.along {
                let line = cutting.along(&cutting.rings.chain(&[*run]));
                let line =
                    Vec::from_iter(line.iter().map(|it| self.flat[self.index(it.1) as usize]));
                let part = &self.parts[run.piece];
                let turn = Vec2::from_angle(-part.grain.unwrap_or(0.0));
                for triangle in part.triangles.clone() {
                    let corners = self.triangles[triangle].map(|at| self.flat[at as usize]);
                    let middle = corners.iter().sum::<Vec2>() / 3.0;
                    let gap = |ends: &[Vec2]| ends[0].midpoint(ends[1]).distance(middle);
                    let nearest = (line.windows(2).filter(|ends| ends[0] != ends[1]))
                        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
                        .filter(|ends| gap(ends) < band.width.max(0.9 * self.edge));
                    if let Some(ends) = nearest {
                        covered.insert(triangle, turn.rotate(ends[1] - ends[0]).normalize());
                    }
                }
            }
            for (triangle, along) in covered {
                let shrink = |point: Vec2| point + along * point.dot(along) * (band.length - 1.0);
                self.rest[triangle] = self.rest[triangle].map(shrink);
                self.stiffening[triangle] *= band.stiffening;
            }
        }
    }

    /// Presses seams, and gives each sewn edge the length of its shorter side.
    pub(super) fn apply_seams(&mut self, garment: &Garment, cutting: &Cutting) {
        for (seam, [side, _]) in garment.seams.iter().zip(&cutting.rings.seams) {
            if seam.angle != 0.0 {
                let line = Vec::from_iter(cutting.along(side).iter().map(|it| self.index(it.1)));
                let crease = |ends: &[u32]| ([ends[0], ends[1]], seam.angle.to_radians());
                self.creases.extend(line.windows(2).map(crease));
            }
        }
        let mut is_sewn = vec![false; self.sewn.len()];
        (self.stitches.as_flattened().iter()).for_each(|&end| is_sewn[end as usize] = true);
        let mut seam_sides = Vec::new();
        let mut shortest = HashMap::new();
        for (triangle, (&corners, rest)) in self.triangles.iter().zip(&self.rest).enumerate() {
            for (side, ends) in sides(corners).into_iter().enumerate() {
                if ends.iter().all(|&end| is_sewn[end as usize]) {
                    let edge = unordered(ends.map(|end| self.sewn[end as usize]));
                    let length = rest[side].distance(rest[(side + 1) % 3]);
                    let least = shortest.entry(edge).or_insert(length);
                    *least = length.min(*least);
                    seam_sides.push((triangle, side, edge));
                }
            }
        }
        for (triangle, side, edge) in seam_sides {
            let rest = &mut self.rest[triangle];
            rest.rotate_left(side);
            *rest = with_base(*rest, shortest[&edge]);
            rest.rotate_right(side);
        }
    }
}

/// A triangle with its first side shortened towards `length`, and the other two as they were.
fn with_base([a, b, c]: [Vec2; 3], length: f32) -> [Vec2; 3] {
    let (along, base) = (b - a).normalize_and_length();
    let (left, right) = (a.distance(c), b.distance(c));
    // Any shorter, and the triangle would have next to no area.
    let length = length.max(1.3 * (left - right).abs());
    if length >= base || length == 0.0 {
        return [a, b, c];
    }
    let x = (length * length + left * left - right * right) / (2.0 * length);
    let y = (left * left - x * x).max(0.0).sqrt();
    let y = y.copysign(along.perp_dot(c - a));
    [a, a + along * length, a + along.rotate(Vec2::new(x, y))]
}

/// A modelled triangle in a plane, with Y along its V, or upright if it has no UVs.
fn laid_flat([a, b, c]: [Vec3; 3], [uv_a, uv_b, uv_c]: [Vec2; 3]) -> [Vec2; 3] {
    let normal = (b - a).cross(c - a).normalize_or(Vec3::Z);
    let along_v = (c - a) * (uv_b - uv_a).x - (b - a) * (uv_c - uv_a).x;
    let warp = (along_v.try_normalize())
        .or(Vec3::Y.reject_from_normalized(normal).try_normalize())
        .unwrap_or(normal.any_orthonormal_vector());
    [a, b, c].map(|corner| Vec2::new((corner - a).dot(warp.cross(normal)), (corner - a).dot(warp)))
}
