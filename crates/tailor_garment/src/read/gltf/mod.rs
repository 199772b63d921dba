//! glTF 2.0, as JSON or GLB: merges the primitives of a scene.

mod accessors;
mod document;
mod nodes;
mod skin;

use std::path::Path;

use glam::{Mat4, Vec2, Vec3};
use gltf::{Mesh, Node, Primitive, Semantic, mesh::Mode};

use self::accessors::Buffers;
use super::{Cause, MAX_ELEMENTS};
use crate::TriangleMesh;

/// External buffers are looked up in `folder`.
pub fn parse(bytes: &[u8], folder: &Path) -> Result<TriangleMesh, Cause> {
    let (document, blob) = document::parse(bytes)?;
    let buffers = Buffers::load(&document, blob, folder)?;
    let world = nodes::world_transforms(&document)?;
    let shown = nodes::shown_meshes(&document);
    check_size(&shown)?;

    let mut merged = TriangleMesh::default();
    for (mesh, node) in shown {
        let node = node.as_ref();
        let morph_weights = node.and_then(|node| node.weights()).or(mesh.weights());
        for primitive in mesh.primitives() {
            let mut part = read_primitive(&primitive, morph_weights.unwrap_or_default(), &buffers)?;
            let count = part.positions.len();
            // The joints alone place a skinned mesh: its own node's transform is ignored.
            if let Some(skin) = node.and_then(|node| node.skin())
                && primitive.get(&Semantic::Joints(0)).is_some()
            {
                let transforms =
                    skin::vertex_transforms(&skin, &primitive, count, &world, &buffers)?;
                place(&mut part, |vertex| transforms[vertex]);
            } else if let Some(node) = node {
                place(&mut part, |_| world[node.index()]);
            }
            append(&mut merged, part);
        }
    }
    Ok(merged)
}

/// Instances and sparse accessors let a small file describe more than memory or time allows.
fn check_size(shown: &[(Mesh, Option<Node>)]) -> Result<(), Cause> {
    /// So many attributes or morph targets count as one more copy of their vertices.
    const LAYERS: usize = 32;
    let mut left = MAX_ELEMENTS;
    for (mesh, node) in shown {
        let skin = node.as_ref().and_then(Node::skin);
        let joints = skin.map_or(0, |skin| skin.joints().count());
        for primitive in mesh.primitives() {
            let vertices = primitive
                .get(&Semantic::Positions)
                .map_or(0, |it| it.count());
            let corners = primitive.indices().map_or(0, |it| it.count());
            let is_list = primitive.mode() == Mode::Triangles;
            let triangles = corners / if is_list { 3 } else { 1 };
            let layers = primitive.morph_targets().len() + primitive.attributes().len();
            let size = vertices.max(triangles).max(joints).max(1);
            left = (left.checked_sub(size.saturating_mul(1 + layers / LAYERS)))
                .ok_or(Cause::TooManyElements)?;
        }
    }
    Ok(())
}

fn read_primitive(
    primitive: &Primitive,
    morph_weights: &[f32],
    buffers: &Buffers,
) -> Result<TriangleMesh, Cause> {
    let (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan, Some(accessor)) =
        (primitive.mode(), primitive.get(&Semantic::Positions))
    else {
        return Ok(TriangleMesh::default());
    };
    let count = accessor.count();
    let mut positions: Vec<Vec3> = buffers.attribute::<3, _>(&accessor, count)?;
    for (target, &weight) in primitive.morph_targets().zip(morph_weights) {
        if let Some(offsets) = target.positions().filter(|_| weight != 0.0) {
            let offsets = buffers.attribute::<3, Vec3>(&offsets, count)?;
            for (position, offset) in positions.iter_mut().zip(offsets) {
                *position += weight * offset;
            }
        }
    }
    let uvs = primitive
        .get(&Semantic::TexCoords(0))
        .map(|uvs| buffers.attribute::<2, Vec2>(&uvs, count))
        .transpose()?;
    let indices = match primitive.indices() {
        Some(indices) => buffers.indices(&indices, count)?,
        None => (0..count as u32).collect(),
    };
    Ok(TriangleMesh {
        positions,
        uvs,
        triangles: assemble(primitive.mode(), &indices)?,
    })
}

fn assemble(mode: Mode, indices: &[u32]) -> Result<Vec<[u32; 3]>, Cause> {
    match mode {
        Mode::TriangleStrip => Ok(indices
            .windows(3)
            .enumerate()
            .map(|(i, window)| [window[0], window[1 + i % 2], window[2 - i % 2]])
            // Repeated indices only join one strip to the next.
            .filter(|[a, b, c]| a != b && b != c && c != a)
            .collect()),
        Mode::TriangleFan => Ok(indices
            .windows(3)
            .map(|window| [window[1], window[2], indices[0]])
            .collect()),
        _ => match indices.as_chunks() {
            (triangles, []) => Ok(triangles.to_vec()),
            _ => Err(Cause::InvalidGltf(format!(
                "a list of triangles has {} corners, which is not a multiple of 3",
                indices.len()
            ))),
        },
    }
}

/// Moves each vertex by its transform, and turns mirrored triangles to face outward again.
fn place(part: &mut TriangleMesh, transform_of: impl Fn(usize) -> Mat4) {
    for (vertex, position) in part.positions.iter_mut().enumerate() {
        *position = (transform_of(vertex) * position.extend(1.0)).truncate();
    }
    for triangle in &mut part.triangles {
        if transform_of(triangle[0] as usize).determinant() < 0.0 {
            triangle.swap(1, 2);
        }
    }
}

fn append(merged: &mut TriangleMesh, part: TriangleMesh) {
    let first = merged.positions.len();
    let end = first + part.positions.len();
    if merged.uvs.is_some() || part.uvs.is_some() {
        let uvs = merged.uvs.get_or_insert_default();
        uvs.resize(first, Vec2::ZERO);
        uvs.extend(part.uvs.unwrap_or_default());
        uvs.resize(end, Vec2::ZERO);
    }
    merged.positions.extend(part.positions);
    let shifted = part
        .triangles
        .iter()
        .map(|triangle| triangle.map(|vertex| vertex + first as u32));
    merged.triangles.extend(shifted);
}
