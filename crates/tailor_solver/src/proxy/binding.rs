//! Rebuilds a render mesh from the particles of a proxy.
//!
//! Each particle has a frame: its normal, and the direction to one neighbour. A render vertex is a
//! point on a proxy triangle, lifted on to a curved patch (Phong tessellation, Boubekeur and Alexa
//! 2008, with the factor ½ that reproduces a parabola), plus an offset in each corner's frame.
//! Frames belong to particles and not to triangles, so nothing jumps at an edge.

use glam::{Affine3A, Mat3, Vec3, Vec4};

use super::{blend, corners, nearest_on_mesh, vertex_normals};
use crate::{
    Bounds, ClothMesh, Vertices,
    batch::Batch,
    boxes::{Columns, StoredBoxes},
    drawing::{from_frame, square_to},
    simd::*,
};

/// Ties the vertices of a render mesh to a simulated proxy. Cloths can share one.
#[derive(Clone, Debug)]
pub struct Binding {
    groups: Vec<Group>,
    /// For each group and corner, like its normal. Empty if the mesh has no tangents.
    tangents: Vec<[Columns; 3]>,
}

/// Sixteen render vertices in a row.
#[derive(Clone, Debug)]
struct Group {
    /// The three corners, then the neighbour of each.
    particles: Batch<6>,
    corners: [Corner; 3],
}

/// Vectors are in the corner's frame, and multiplied by its weight.
#[derive(Clone, Copy, Debug, Default)]
struct Corner {
    weight: Lanes,
    offset: Columns,
    normal: Columns,
}

impl Binding {
    /// Ties each of `positions`, which are in the space of the proxy at rest, to the nearest
    /// triangle. Vertices past the end of `normals` take the proxy's normal.
    pub fn new(proxy: &ClothMesh, positions: &[Vec3], normals: &[Vec3]) -> Self {
        Self::with_tangents(proxy, positions, normals, &[])
    }

    pub(crate) fn with_tangents(
        proxy: &ClothMesh,
        positions: &[Vec3],
        normals: &[Vec3],
        tangents: &[Vec3],
    ) -> Self {
        let rest = proxy.rest_positions();
        let rest_normals = vertex_normals(rest, proxy.triangles());
        let guides = guides(proxy, &rest_normals);
        let nearest = nearest_on_mesh(rest, proxy.triangles(), positions);
        let mut turned =
            vec![[Columns::default(); 3]; tangents.len().min(positions.len()).div_ceil(LANES)];
        let mut group = |index: usize, ties: &[([u32; 3], [f32; 3])]| {
            let mut particles = [[0; 6]; LANES];
            let mut stored = [Corner::default(); 3];
            for (lane, &(triangle, weights)) in ties.iter().enumerate() {
                let vertex = index * LANES + lane;
                let foot = blend(corners(rest, triangle), weights);
                for (k, corner) in stored.iter_mut().enumerate() {
                    let particle = triangle[k] as usize;
                    (particles[lane][k], particles[lane][k + 3]) = (triangle[k], guides[particle]);
                    let (point, up) = (rest[particle], rest_normals[particle]);
                    let across = up.cross(rest[guides[particle] as usize] - point);
                    let across = across.normalize_or_zero();
                    let into_frame = Mat3::from_cols(across.cross(up), across, up).transpose();
                    let lift = up * 0.5 * up.dot(point - foot);
                    let offset = into_frame * (positions[vertex] - foot - lift);
                    let normal = into_frame * normals.get(vertex).copied().unwrap_or(up);
                    corner.weight.0[lane] = weights[k];
                    corner.offset.set(lane, offset * weights[k]);
                    corner.normal.set(lane, normal * weights[k]);
                    if let Some(&tangent) = tangents.get(vertex) {
                        turned[index][k].set(lane, into_frame * tangent * weights[k]);
                    }
                }
            }
            Group {
                particles: Batch::new(particles),
                corners: stored,
            }
        };
        Self {
            groups: nearest
                .chunks(LANES)
                .enumerate()
                .map(|(index, ties)| group(index, ties))
                .collect(),
            tangents: turned,
        }
    }

    /// Writes the render mesh for the proxy's [`points`](crate::Cloth::points) and
    /// [`normals`](crate::Cloth::normals), transformed by `to_local`. Each output has one entry for
    /// each bound vertex, but `out_normals` may be empty.
    ///
    /// # Panics
    ///
    /// If `points` or `normals` are of a cloth with fewer particles than the proxy.
    pub fn apply(
        &self,
        points: &[Vec4],
        normals: &[Vec4],
        to_local: &Affine3A,
        out_positions: &mut [[f32; 3]],
        out_normals: &mut [[f32; 3]],
    ) {
        let out = Vertices {
            positions: out_positions,
            normals: out_normals,
            tangents: &mut [],
        };
        self.draw(points, normals, to_local, out);
    }

    /// The same with tangents. Returns the bounds of what it wrote.
    pub(crate) fn draw(
        &self,
        points: &[Vec4],
        normals: &[Vec4],
        to_local: &Affine3A,
        out: Vertices,
    ) -> Bounds {
        let linear = Mat3::from(to_local.matrix3);
        let for_normals = linear.inverse().transpose();
        let mut out_normals = out.normals.chunks_mut(LANES);
        let mut tangents = self.tangents.iter().zip(out.tangents.chunks_mut(LANES));
        kernel!(simd => {
            let translation = Vectors::splat(simd, to_local.translation.into());
            let mut bounds = StoredBoxes::EMPTY.load(simd);
            for (group, out) in self.groups.iter().zip(out.positions.chunks_mut(LANES)) {
                let (position, frames) = group.evaluate(simd, points, normals);
                let position = position.transformed(&linear) + translation;
                let is_real = Mask::from_bitmask(simd, (1 << out.len()) - 1);
                bounds.min = Vectors::select(is_real, bounds.min.min(position), bounds.min);
                bounds.max = Vectors::select(is_real, bounds.max.max(position), bounds.max);
                write(position, out);
                let Some(out) = out_normals.next() else {
                    continue;
                };
                let [a, b, c] = &group.corners;
                let normal = frames.sum([&a.normal, &b.normal, &c.normal]).transformed(&for_normals);
                let normal = normal * normal.length().recip();
                write(normal, out);
                if let Some(([a, b, c], out)) = tangents.next() {
                    let tangents = Columns::of(square_to(normal, frames.sum([a, b, c]).transformed(&linear)));
                    for (lane, out) in out.iter_mut().enumerate() {
                        tangents.get(lane).write_to_slice(out);
                    }
                }
            }
            bounds.union()
        })
    }
}

/// The three axes at each of three corners.
struct Frames<S: Simd>([[Vectors<S>; 3]; 3]);

impl<S: Simd> Frames<S> {
    /// Adds up one vector in each corner's frame.
    #[inline(always)]
    fn sum(&self, [a, b, c]: [&Columns; 3]) -> Vectors<S> {
        from_frame(self.0[0], a) + from_frame(self.0[1], b) + from_frame(self.0[2], c)
    }
}

impl Group {
    #[inline(always)]
    fn evaluate<S: Simd>(
        &self,
        simd: S,
        points: &[Vec4],
        normals: &[Vec4],
    ) -> (Vectors<S>, Frames<S>) {
        let zero = Vectors::splat(simd, Vec3::ZERO);
        let (mut triangle, mut foot) = ([zero; 3], zero);
        for (k, corner) in self.corners.iter().enumerate() {
            triangle[k] = self.particles.gather(simd, points, k).xyz;
            foot = foot.add_scaled(triangle[k], corner.weight.load(simd));
        }
        let (mut position, mut frames) = (foot, Frames([[zero; 3]; 3]));
        for (k, corner) in self.corners.iter().enumerate() {
            let up = self.particles.gather(simd, normals, k).xyz;
            let across = up.cross(self.particles.gather(simd, points, k + 3).xyz - triangle[k]);
            let across = across * across.length().recip();
            let lift = up.dot(triangle[k] - foot) * corner.weight.load(simd) * 0.5;
            position = position.add_scaled(up, lift);
            frames.0[k] = [across.cross(up), across, up];
        }
        let [a, b, c] = &self.corners;
        (
            position + frames.sum([&a.offset, &b.offset, &c.offset]),
            frames,
        )
    }
}

#[inline(always)]
fn write<S: Simd>(xyz: Vectors<S>, out: &mut [[f32; 3]]) {
    let stored = Columns::of(xyz);
    // With a fixed length, this compiles to shuffles.
    let mut packed = [[0.0; 3]; LANES];
    for (lane, vector) in packed.iter_mut().enumerate() {
        *vector = stored.get(lane).into();
    }
    match out.first_chunk_mut() {
        Some(whole) => *whole = packed,
        None => out.copy_from_slice(&packed[..out.len()]),
    }
}

/// For each particle, the neighbour that lies furthest out in its tangent plane.
fn guides(proxy: &ClothMesh, normals: &[Vec3]) -> Vec<u32> {
    let mut best = vec![(0.0, 0); normals.len()];
    for &[a, b] in proxy.edges() {
        let edge = proxy.rest[a as usize] - proxy.rest[b as usize];
        for (particle, other) in [(a as usize, b), (b as usize, a)] {
            let reach = normals[particle].cross(edge).length_squared();
            if reach >= best[particle].0 {
                best[particle] = (reach, other);
            }
        }
    }
    best.into_iter().map(|(_, guide)| guide).collect()
}
