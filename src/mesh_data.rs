//! Reads Bevy meshes, joins them, and appends vertices to them.

use bevy::{
    math::Affine3A,
    mesh::{
        Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
};

use tailor_solver::MeshError;

use crate::{ClothFault, placement::Bone};

/// Four joints and their weights.
pub(crate) type Influence = ([u16; 4], [f32; 4]);

/// Wholly on the first joint.
pub(crate) const RIGID: Influence = ([0; 4], [1.0, 0.0, 0.0, 0.0]);

/// Which of the meshes that were [`joined`] a vertex came from.
const ATTRIBUTE_PRIMITIVE: MeshVertexAttribute =
    MeshVertexAttribute::new("Primitive", 0x7a11_0c11, VertexFormat::Uint32);

fn unreadable(why: impl Into<String>) -> ClothFault {
    ClothFault::Unreadable(why.into())
}

fn compressed(attribute: MeshVertexAttribute) -> ClothFault {
    unreadable(format!(
        "has its {} compressed: load it with `MeshCompressionArgs::none()`",
        attribute.name
    ))
}

/// Cloth reads or writes each of these as floats, and would pass over any that are not.
pub(crate) fn check_floats(mesh: &Mesh) -> Result<(), ClothFault> {
    positions(mesh)?;
    let attributes = [
        Mesh::ATTRIBUTE_NORMAL,
        Mesh::ATTRIBUTE_TANGENT,
        Mesh::ATTRIBUTE_UV_0,
        Mesh::ATTRIBUTE_UV_1,
        Mesh::ATTRIBUTE_COLOR,
        Mesh::ATTRIBUTE_JOINT_WEIGHT,
    ];
    attributes
        .into_iter()
        .try_for_each(|attribute| check_format(mesh, attribute))
}

fn check_format(mesh: &Mesh, attribute: MeshVertexAttribute) -> Result<(), ClothFault> {
    match mesh.attribute(attribute) {
        Some(values) if VertexFormat::from(values) != attribute.format => {
            Err(compressed(attribute))
        }
        _ => Ok(()),
    }
}

pub(crate) fn positions(mesh: &Mesh) -> Result<&[Vec3], ClothFault> {
    match mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION) {
        Ok(Some(VertexAttributeValues::Float32x3(positions))) => {
            Ok(bytemuck::cast_slice(positions))
        }
        Ok(Some(_)) => Err(compressed(Mesh::ATTRIBUTE_POSITION)),
        Ok(None) => Err(unreadable("has no positions")),
        Err(_) => Err(unreadable(
            "is only on the GPU: add RenderAssetUsages::MAIN_WORLD to it",
        )),
    }
}

/// The triangles of a mesh whose attributes all have one length, and whose indices are in range.
pub(crate) fn triangles(mesh: &Mesh) -> Result<Vec<[u32; 3]>, ClothFault> {
    let count = positions(mesh)?.len();
    if let Some((attribute, values)) = mesh.attributes().find(|(_, values)| values.len() != count) {
        return Err(unreadable(format!(
            "has {count} positions, but {} of {}",
            values.len(),
            attribute.name
        )));
    }
    let indices = match mesh.indices() {
        Some(indices) => Vec::from_iter(indices.iter().map(|index| index as u32)),
        None => Vec::from_iter(0..count as u32),
    };
    let triangles: Vec<[u32; 3]> = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices.as_chunks().0.to_vec(),
        PrimitiveTopology::TriangleStrip => {
            let restart = if matches!(mesh.indices(), Some(Indices::U16(_))) {
                u16::MAX.into()
            } else {
                u32::MAX
            };
            let strips = indices
                .split(|&index| index == restart)
                .flat_map(|strip| strip.windows(3).enumerate());
            strips
                .map(|(turn, corners)| [corners[turn % 2], corners[1 - turn % 2], corners[2]])
                .collect()
        }
        other => return Err(unreadable(format!("is a {other:?}, not triangles"))),
    };
    let mut corners = triangles.as_flattened().iter().enumerate();
    match corners.find(|(_, vertex)| **vertex as usize >= count) {
        Some((corner, &vertex)) => Err(MeshError::IndexOutOfRange {
            triangle: corner / 3,
            vertex,
            count,
        }
        .into()),
        None => Ok(triangles),
    }
}

/// An attribute of floats, as `T`, or nothing if it is missing or of another size.
pub(crate) fn floats<T: bytemuck::Pod>(mesh: &Mesh, attribute: MeshVertexAttribute) -> &[T] {
    let values = mesh
        .attribute(attribute)
        .filter(|_| attribute.format.size() as usize == size_of::<T>());
    values
        .and_then(|values| bytemuck::try_cast_slice(values.get_bytes()).ok())
        .unwrap_or_default()
}

/// An attribute's floats, end to end, or nothing if it holds something else.
pub(crate) fn floats_mut(values: &mut VertexAttributeValues) -> &mut [f32] {
    match values {
        VertexAttributeValues::Float32(values) => values,
        VertexAttributeValues::Float32x2(values) => values.as_flattened_mut(),
        VertexAttributeValues::Float32x3(values) => values.as_flattened_mut(),
        VertexAttributeValues::Float32x4(values) => values.as_flattened_mut(),
        _ => &mut [],
    }
}

pub(crate) fn influences(mesh: &Mesh) -> Result<Vec<Influence>, ClothFault> {
    check_format(mesh, Mesh::ATTRIBUTE_JOINT_WEIGHT)?;
    let (joints, weights) = (
        floats(mesh, Mesh::ATTRIBUTE_JOINT_INDEX),
        floats(mesh, Mesh::ATTRIBUTE_JOINT_WEIGHT),
    );
    if joints.is_empty() || weights.is_empty() {
        return Err(unreadable(
            "is skinned, but has no joint indices and weights",
        ));
    }
    Ok(joints
        .iter()
        .copied()
        .zip(weights.iter().copied())
        .collect())
}

pub(crate) fn set_influences(mesh: &mut Mesh, (joints, weights): (Vec<[u16; 4]>, Vec<[f32; 4]>)) {
    mesh.insert_attribute(
        Mesh::ATTRIBUTE_JOINT_INDEX,
        VertexAttributeValues::Uint16x4(joints),
    );
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights);
}

/// The four strongest joints of a weighted mix of vertices.
pub(crate) fn mix_influences(parts: impl IntoIterator<Item = (Influence, f32)>) -> Influence {
    let mut mixed: Vec<(u16, f32)> = Vec::new();
    for ((joints, weights), share) in parts {
        for (joint, weight) in joints.into_iter().zip(weights) {
            match mixed.iter_mut().find(|known| known.0 == joint) {
                Some(known) => known.1 += weight * share,
                None => mixed.push((joint, weight * share)),
            }
        }
    }
    mixed.sort_by(|a, b| b.1.total_cmp(&a.1));
    mixed.resize(4, (0, 0.0));
    (
        std::array::from_fn(|k| mixed[k].0),
        std::array::from_fn(|k| mixed[k].1),
    )
}

/// A skin's joints, or `None` while its bind poses load.
pub(crate) fn bones(
    skin: &SkinnedMesh,
    bindposes: &Assets<SkinnedMeshInverseBindposes>,
) -> Option<Vec<Bone>> {
    let bone = |(&entity, &matrix)| Bone {
        entity,
        offset: Affine3A::from_mat4(matrix),
    };
    Some(
        skin.joints
            .iter()
            .zip(bindposes.get(&skin.inverse_bindposes)?.iter())
            .map(bone)
            .collect(),
    )
}

/// A triangle list with these `triangles`, and a copy of each of `parents` appended. A parent may be
/// an earlier copy.
pub(crate) fn with_copies(
    source: &Mesh,
    parents: impl IntoIterator<Item = u32>,
    triangles: &[[u32; 3]],
) -> Mesh {
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, source.asset_usage);
    source
        .attributes()
        .for_each(|(attribute, values)| mesh.insert_attribute(*attribute, values.clone()));
    let mut originals = Vec::from_iter(0..source.count_vertices() as u32);
    parents
        .into_iter()
        .for_each(|parent| originals.push(originals[parent as usize]));
    // Unsharing by these indices copies attributes of every format.
    mesh.with_inserted_indices(Indices::U32(originals))
        .with_duplicated_vertices()
        .with_inserted_indices(Indices::U32(triangles.as_flattened().to_vec()))
}

/// The primitives as one triangle list, in order and without morph targets.
pub(crate) fn joined(primitives: &[&Mesh]) -> Result<Mesh, ClothFault> {
    let list = |mesh: &&Mesh| Ok(with_copies(mesh, [], &triangles(mesh)?));
    let mut lists = (primitives.iter().map(list)).collect::<Result<Vec<_>, ClothFault>>()?;
    if lists.len() > 1 {
        for (index, list) in (0u32..).zip(&mut lists) {
            // Bevy gives tangents only to the primitives whose material has a normal map.
            for (&attribute, _) in primitives.iter().flat_map(|mesh| mesh.attributes()) {
                fill(list, attribute);
            }
            list.insert_attribute(ATTRIBUTE_PRIMITIVE, vec![index; list.count_vertices()]);
        }
    }
    let mut whole = lists.remove(0);
    for list in lists {
        (whole.merge(&list))
            .map_err(|error| unreadable(format!("has unlike primitives: {error}")))?;
    }
    triangles(&whole).map(|_| whole)
}

/// Adds an attribute of floats that changes nothing, if it is missing.
fn fill(mesh: &mut Mesh, attribute: MeshVertexAttribute) {
    let count = mesh.count_vertices();
    let values: VertexAttributeValues = match attribute.format {
        _ if mesh.contains_attribute(attribute) => return,
        VertexFormat::Float32 => vec![0f32; count].into(),
        VertexFormat::Float32x2 => vec![Vec2::ZERO; count].into(),
        VertexFormat::Float32x3 => vec![Vec3::ZERO; count].into(),
        VertexFormat::Float32x4 => vec![Vec4::ONE; count].into(),
        _ => return,
    };
    mesh.insert_attribute(attribute, values);
}

/// Undoes [`joined`], but each primitive keeps all the vertices, so that they are numbered alike.
pub(crate) fn parted(mut whole: Mesh, count: usize) -> Vec<Mesh> {
    let Some(VertexAttributeValues::Uint32(owners)) = whole.remove_attribute(ATTRIBUTE_PRIMITIVE)
    else {
        return vec![whole];
    };
    let mut indices = vec![Vec::new(); count];
    for vertex in whole.remove_indices().iter().flat_map(Indices::iter) {
        indices[owners[vertex] as usize].push(vertex as u32);
    }
    let part = |indices| whole.clone().with_inserted_indices(Indices::U32(indices));
    indices.into_iter().map(part).collect()
}
