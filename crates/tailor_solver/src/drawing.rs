//! Turns particles into the vertices of a render mesh.

use glam::{Affine3A, Mat3, Vec3, Vec4};

use crate::{
    Binding, Bounds, ClothMesh,
    batch::Batch,
    boxes::{Columns, StoredBoxes},
    proxy::vertex_normals,
    simd::*,
};

/// A render mesh's attributes, to be written. Normals and tangents may be empty.
#[derive(Debug)]
pub struct Vertices<'a> {
    /// One for each vertex.
    pub positions: &'a mut [[f32; 3]],
    /// Unit vectors.
    pub normals: &'a mut [[f32; 3]],
    /// Unit vectors at right angles to the normals. The fourth value is left alone.
    pub tangents: &'a mut [[f32; 4]],
}

/// How a render mesh follows a cloth. Its own normals and tangents turn with the surface, so hard
/// edges, back faces and normal maps stay right.
#[derive(Debug)]
pub struct Drawing(Kind);

#[derive(Debug)]
enum Kind {
    Direct(Vec<Ties>),
    Proxy(Binding),
}

/// A vertex on a particle, with its normal and tangent in the particle's frame.
#[derive(Debug)]
struct Tie {
    vertex: u32,
    particle: u32,
    /// A neighbour, which sets the frame's turn about the normal.
    guide: u32,
    normal: Vec3,
    tangent: Vec3,
}

/// Up to sixteen [`Tie`]s.
#[derive(Debug)]
struct Ties {
    /// Each particle and its guide. Spare lanes repeat the last tie.
    particles: Batch<2>,
    vertices: [u32; LANES],
    normals: Columns,
    tangents: Columns,
}

impl Ties {
    fn new(ties: &[Tie]) -> Self {
        let ties: [_; LANES] = std::array::from_fn(|lane| &ties[lane.min(ties.len() - 1)]);
        let [mut normals, mut tangents] = [Columns::default(); 2];
        for (lane, tie) in ties.iter().enumerate() {
            normals.set(lane, tie.normal);
            tangents.set(lane, tie.tangent);
        }
        Self {
            particles: Batch::new(ties.map(|tie| [tie.particle, tie.guide])),
            vertices: ties.map(|tie| tie.vertex),
            normals,
            tangents,
        }
    }

    /// Writes the first three values of each vertex.
    #[inline(always)]
    fn write<S: Simd, const N: usize>(&self, xyz: Vectors<S>, out: &mut [[f32; N]]) {
        let stored = Columns::of(xyz);
        for (lane, &vertex) in self.vertices.iter().enumerate() {
            if let Some(out) = out.get_mut(vertex as usize) {
                stored.get(lane).write_to_slice(out);
            }
        }
    }
}

impl Drawing {
    /// For the mesh that the cloth was built from. `normals` and `tangents` are by vertex, at rest.
    /// Where a normal is missing or zero, the cloth's own is used.
    pub fn direct(mesh: &ClothMesh, normals: &[Vec3], tangents: &[Vec3]) -> Self {
        let rest_normals = vertex_normals(&mesh.rest, &mesh.triangles);
        // The longest edge is the least likely to collapse.
        let mut guides = vec![(0.0, 0); mesh.particle_count()];
        for (&[a, b], &length) in mesh.edges().iter().zip(&*mesh.lengths) {
            for (from, to) in [(a, b), (b, a)] {
                if length > guides[from as usize].0 {
                    guides[from as usize] = (length, to);
                }
            }
        }
        let tie = |vertex: u32| {
            let particle = mesh.particle(vertex).ok()?;
            let guide = guides[particle as usize].1;
            let toward = mesh.rest[guide as usize] - mesh.rest[particle as usize];
            let to_frame = frame(rest_normals[particle as usize], toward).transpose();
            let local =
                |vectors: &[Vec3]| (to_frame * *vectors.get(vertex as usize)?).try_normalize();
            let normal = local(normals).unwrap_or(Vec3::Z);
            // Snapping keeps a smooth mesh's normals clear of its guides.
            let normal = if normal.z.abs() > 0.9999 {
                Vec3::Z * normal.z.signum()
            } else {
                normal
            };
            Some(Tie {
                vertex,
                particle,
                guide,
                normal,
                tangent: local(tangents).unwrap_or(Vec3::X),
            })
        };
        let ties = Vec::from_iter((0..mesh.vertex_count() as u32).filter_map(tie));
        Self(Kind::Direct(ties.chunks(LANES).map(Ties::new).collect()))
    }

    /// For another mesh, given in the space of the `proxy` at rest.
    pub fn through_proxy(
        proxy: &ClothMesh,
        positions: &[Vec3],
        normals: &[Vec3],
        tangents: &[Vec3],
    ) -> Self {
        Self(Kind::Proxy(Binding::with_tangents(
            proxy, positions, normals, tangents,
        )))
    }

    /// Writes the render mesh for a cloth's `points` and `normals`, transformed by `to_local`, and
    /// returns the bounds of what it wrote.
    ///
    /// # Panics
    ///
    /// If the cloth or `out` is smaller than the meshes that this was made for.
    pub fn apply(
        &self,
        points: &[Vec4],
        normals: &[Vec4],
        to_local: &Affine3A,
        out: Vertices,
    ) -> Bounds {
        let ties = match &self.0 {
            Kind::Direct(ties) => ties,
            Kind::Proxy(binding) => return binding.draw(points, normals, to_local, out),
        };
        let last = ties
            .last()
            .map_or(0, |ties| ties.vertices[LANES - 1] as usize);
        assert!(last < out.positions.len(), "the mesh has too few vertices");
        let linear = Mat3::from(to_local.matrix3);
        let for_normals = linear.inverse().transpose();
        kernel!(simd => {
            let translation = Vectors::splat(simd, to_local.translation.into());
            let mut bounds = StoredBoxes::EMPTY.load(simd);
            for ties in ties {
                let point = ties.particles.gather(simd, points, 0).xyz;
                let position = point.transformed(&linear) + translation;
                bounds = bounds.with(position);
                ties.write(position, out.positions);
                if out.normals.is_empty() {
                    continue;
                }
                let up = ties.particles.gather(simd, normals, 0).xyz;
                let across = up.cross(ties.particles.gather(simd, points, 1).xyz - point);
                let across = across * across.length().recip();
                let frame = [across.cross(up), across, up];
                let normal = from_frame(frame, &ties.normals).transformed(&for_normals);
                let normal = unit_or(normal, Vectors::splat(simd, Vec3::Y));
                ties.write(normal, out.normals);
                if !out.tangents.is_empty() {
                    let tangent = from_frame(frame, &ties.tangents).transformed(&linear);
                    ties.write(square_to(normal, tangent), out.tangents);
                }
            }
            bounds.union()
        })
    }
}

/// Z is `up`, and X points along the surface `toward` a neighbour.
fn frame(up: Vec3, toward: Vec3) -> Mat3 {
    let across = up.cross(toward).normalize_or_zero();
    Mat3::from_cols(across.cross(up), across, up)
}

/// `vectors` that are given along the axes of a frame.
#[inline(always)]
pub(crate) fn from_frame<S: Simd>(
    [along, across, up]: [Vectors<S>; 3],
    vectors: &Columns,
) -> Vectors<S> {
    let Vectors { x, y, z } = vectors.load(up.x.simd);
    (along * x).add_scaled(across, y).add_scaled(up, z)
}

#[inline(always)]
fn unit_or<S: Simd>(vectors: Vectors<S>, fallback: Vectors<S>) -> Vectors<S> {
    let squared = vectors.length_squared();
    Vectors::select(
        squared.simd_gt(1e4 * TINY),
        vectors * squared.sqrt().recip(),
        fallback,
    )
}

/// The unit vectors nearest to `tangents` that are at right angles to `normals`, or any that are.
#[inline(always)]
pub(crate) fn square_to<S: Simd>(normals: Vectors<S>, tangents: Vectors<S>) -> Vectors<S> {
    let (x, z) = (
        Vectors::splat(normals.x.simd, Vec3::X),
        Vectors::splat(normals.x.simd, Vec3::Z),
    );
    let square = tangents.add_scaled(normals, -tangents.dot(normals));
    let any = normals.cross(Vectors::select(normals.z.abs().simd_lt(0.7), z, x));
    unit_or(
        Vectors::select(square.length_squared().simd_gt(1e4 * TINY), square, any),
        x,
    )
}
