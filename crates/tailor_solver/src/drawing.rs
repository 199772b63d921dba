//! Turns particles into the vertices of a render mesh.

use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};

use crate::{Binding, Bounds, ClothMesh, proxy::vertex_normals};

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
    Direct(Vec<Tie>),
    Proxy {
        normals: Binding,
        tangents: Option<Binding>,
    },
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

impl Drawing {
    /// For the mesh that the cloth was built from. `normals` and `tangents` are by vertex, at rest.
    /// Where a normal is missing or zero, the cloth's own is used.
    pub fn direct(mesh: &ClothMesh, normals: &[Vec3], tangents: &[Vec3]) -> Self {
        let rest_normals = vertex_normals(&mesh.rest, &mesh.triangles);
        // The longest edge is the least likely to collapse.
        let mut guides = vec![(0.0, 0); mesh.particle_count()];
        for (&[a, b], &length) in mesh.edges().iter().zip(&mesh.lengths) {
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
            let to_frame = frame(rest_normals[particle as usize].into(), toward.into()).transpose();
            let local =
                |vectors: &[Vec3]| (to_frame * *vectors.get(vertex as usize)?).try_normalize();
            let normal = local(normals).unwrap_or(Vec3::Z);
            // Snapping lets smooth meshes skip the frame.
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
        Self(Kind::Direct(
            (0..mesh.vertex_count() as u32).filter_map(tie).collect(),
        ))
    }

    /// For another mesh, given in the space of the `proxy` at rest.
    pub fn through_proxy(
        proxy: &ClothMesh,
        positions: &[Vec3],
        normals: &[Vec3],
        tangents: &[Vec3],
    ) -> Self {
        Self(Kind::Proxy {
            normals: Binding::new(proxy, positions, normals),
            tangents: (!tangents.is_empty()).then(|| Binding::new(proxy, positions, tangents)),
        })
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
            Kind::Proxy {
                normals: binding,
                tangents,
            } => {
                if let Some(tangents) = tangents {
                    tangents.apply(points, normals, to_local, out.positions, out.normals);
                    out.tangents
                        .iter_mut()
                        .zip(&*out.normals)
                        .for_each(|(tangent, found)| tangent[..3].copy_from_slice(found));
                }
                binding.apply(points, normals, to_local, out.positions, out.normals);
                for (tangent, &normal) in out.tangents.iter_mut().zip(&*out.normals) {
                    write_tangent(Vec3A::from_slice(tangent), normal.into(), tangent);
                }
                return Bounds::of(out.positions.iter().map(|&position| position.into()));
            }
        };
        let for_normals = to_local.matrix3.inverse().transpose();
        let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        for tie in ties {
            let (point, up) = (
                Vec3A::from_vec4(points[tie.particle as usize]),
                Vec3A::from_vec4(normals[tie.particle as usize]),
            );
            let position = to_local.transform_point3a(point);
            (min, max) = (min.min(position), max.max(position));
            out.positions[tie.vertex as usize] = position.into();
            let Some(out_normal) = out.normals.get_mut(tie.vertex as usize) else {
                continue;
            };
            let out_tangent = out.tangents.get_mut(tie.vertex as usize);
            if out_tangent.is_none() && tie.normal.z.abs() == 1.0 {
                *out_normal = (for_normals * (up * tie.normal.z))
                    .normalize_or(Vec3A::Y)
                    .into();
                continue;
            }
            let frame = frame(up, Vec3A::from_vec4(points[tie.guide as usize]) - point);
            let normal = (for_normals * (frame * Vec3A::from(tie.normal))).normalize_or(Vec3A::Y);
            *out_normal = normal.into();
            if let Some(out_tangent) = out_tangent {
                write_tangent(
                    to_local.matrix3 * (frame * Vec3A::from(tie.tangent)),
                    normal,
                    out_tangent,
                );
            }
        }
        Bounds {
            min: min.into(),
            max: max.into(),
        }
    }
}

/// Z is `up`, and X points along the surface `toward` a neighbour.
fn frame(up: Vec3A, toward: Vec3A) -> Mat3A {
    let across = up.cross(toward).normalize_or_zero();
    Mat3A::from_cols(across.cross(up), across, up)
}

fn write_tangent(tangent: Vec3A, normal: Vec3A, out: &mut [f32; 4]) {
    let square = (tangent - normal * tangent.dot(normal)).try_normalize();
    square
        .unwrap_or_else(|| normal.normalize_or(Vec3A::Y).any_orthonormal_vector())
        .write_to_slice(out);
}
