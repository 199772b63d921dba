//! The rest shape of each triangle: as cut, then shrunk by elastic and gathers.

use rustc_hash::FxHashMap;

use glam::{Vec2, Vec3};
use tailor_solver::lowest_joined;

use super::{GarmentMesh, Part, cutting::Cutting, nearby::Nearby, sides, unordered};
use crate::Garment;

impl GarmentMesh {
    /// For the part added last, whose vertices are at `local` before it is placed.
    pub(super) fn add_rest_shape(&mut self, local: &[Vec3]) {
        let part = &self.parts[self.parts.len() - 1];
        let first = part.vertices.start as u32;
        let at = |vertex: u32| local[(vertex - first) as usize];
        let turn = part.grain.map(|grain| Vec2::from_angle(-grain));
        for &triangle in &self.triangles[part.triangles.clone()] {
            let flat = triangle.map(|vertex| self.flat[vertex as usize]);
            let rest = match turn {
                Some(turn) => flat.map(|point| turn.rotate(point)),
                None => laid_flat(triangle.map(at), flat),
            };
            self.rest.push(rest);
            self.stiffening.push(1.0);
        }
    }

    /// The angle that a mesh piece was modelled with at each of its inner edges.
    pub(super) fn modelled_creases(&self, part: &Part) -> Vec<([u32; 2], f32)> {
        let (first, local) = (
            part.vertices.start as u32,
            &self.local[part.vertices.clone()],
        );
        let welded = lowest_joined(local.len(), part.welds.iter().copied());
        let (mut normals, mut creases) = (FxHashMap::default(), Vec::new());
        for triangle in &self.triangles[part.triangles.clone()] {
            let triangle = triangle.map(|vertex| welded[(vertex - first) as usize]);
            let [a, b, c] = triangle.map(|vertex| local[vertex as usize]);
            let normal = (b - a).cross(c - a).normalize_or_zero();
            for [from, to] in sides(triangle) {
                normals.insert([from, to], normal);
                if let Some(&other) = normals.get(&[to, from]) {
                    let along = (local[to as usize] - local[from as usize]).normalize_or_zero();
                    let angle = normal.cross(other).dot(along).atan2(normal.dot(other));
                    creases.push(([first + from, first + to], angle));
                }
            }
        }
        creases
    }

    pub(super) fn apply_bands(&mut self, garment: &Garment, cutting: &Cutting) {
        for band in &garment.bands {
            // The direction of the band at each triangle that it covers.
            let mut covered = FxHashMap::default();
            for run in &band.along {
                let part = &self.parts[run.piece];
                let line = self.along(garment, cutting, &[*run]);
                let line = Vec::from_iter(line.iter().map(|it| self.local[it.1 as usize]));
                let sides = Vec::from_iter(line.windows(2).filter(|ends| ends[0] != ends[1]));
                let middles = Nearby::new(sides.iter().map(|ends| ends[0].midpoint(ends[1])));
                let reach = band.width.max(0.9 * self.edge);
                for triangle in part.triangles.clone() {
                    let [a, b, c] = self.triangles[triangle].map(|at| self.local[at as usize]);
                    let near = middles.within((a + b + c) / 3.0, reach);
                    if let Some((side, _)) =
                        near.min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)))
                    {
                        let ends = sides[side as usize];
                        let along = match part.grain {
                            Some(grain) => {
                                Vec2::from_angle(-grain).rotate((ends[1] - ends[0]).truncate())
                            }
                            None => at_rest([a, b, c], self.rest[triangle], ends[1] - ends[0]),
                        };
                        covered.insert(triangle, along.normalize_or_zero());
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
        let mut gathers = vec![0.0f32; self.sewn.len()];
        for seam in &garment.seams {
            if seam.angle != 0.0 {
                let line = self.along(garment, cutting, &seam.a);
                let crease =
                    |ends: &[(f64, u32)]| ([ends[0].1, ends[1].1], seam.angle.to_radians());
                self.creases.extend(line.windows(2).map(crease));
            }
            for side in [&seam.a, &seam.b].into_iter().filter(|_| seam.gather > 0.0) {
                for (_, vertex) in self.along(garment, cutting, side) {
                    gathers[vertex as usize] = seam.gather;
                }
            }
        }
        let mut is_sewn = vec![false; self.sewn.len()];
        (self.stitches.as_flattened().iter()).for_each(|&end| is_sewn[end as usize] = true);
        let mut seam_sides = Vec::new();
        let mut shortest = FxHashMap::default();
        for (triangle, (&corners, rest)) in self.triangles.iter().zip(&self.rest).enumerate() {
            for (side, ends) in sides(corners).into_iter().enumerate() {
                let gather = gathers[ends[0] as usize].min(gathers[ends[1] as usize]);
                if gather > 0.0 || ends.iter().all(|&end| is_sewn[end as usize]) {
                    let edge = unordered(ends.map(|end| self.sewn[end as usize]));
                    let length = rest[side].distance(rest[(side + 1) % 3]) * (1.0 - gather);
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
pub fn laid_flat([a, b, c]: [Vec3; 3], [uv_a, uv_b, uv_c]: [Vec2; 3]) -> [Vec2; 3] {
    let normal = (b - a).cross(c - a).normalize_or(Vec3::Z);
    let along_v = (c - a) * (uv_b - uv_a).x - (b - a) * (uv_c - uv_a).x;
    let warp = (along_v.try_normalize())
        .or_else(|| Vec3::Y.reject_from_normalized(normal).try_normalize())
        .unwrap_or_else(|| normal.any_orthonormal_vector());
    [a, b, c].map(|corner| Vec2::new((corner - a).dot(warp.cross(normal)), (corner - a).dot(warp)))
}

/// A direction in the plane of a modelled triangle, as it lies in that triangle's rest shape.
fn at_rest([a, b, c]: [Vec3; 3], rest: [Vec2; 3], direction: Vec3) -> Vec2 {
    let normal = (b - a).cross(c - a);
    (rest[1] - rest[0]) * direction.cross(c - a).dot(normal)
        + (rest[2] - rest[0]) * (b - a).cross(direction).dot(normal)
}
