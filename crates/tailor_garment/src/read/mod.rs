//! Readers of meshes and patterns.

mod error;
mod file;
mod garment;
mod garmentcode;
mod gltf;
mod obj;
mod polygon;
mod svg;

use std::path::Path;

use tailor_solver::ClothMesh;

use self::error::Cause;
pub use self::error::ReadError;
pub(crate) use self::garment::{GarmentFile, VERSION};
use crate::TriangleMesh;

/// No larger mesh can be simulated or collided with.
const MAX_ELEMENTS: usize = ClothMesh::LIMIT;

/// Reads an `.obj`, `.gltf` or `.glb` file, chosen by its extension in any case, as one mesh.
///
/// Lines, points, normals and materials are left out. Where only a part of the file has UVs, the
/// vertices without any get zero.
///
/// - **OBJ.** Vertex `i` is the file's `i`-th `v` line, counted from 0. The copies that UV seams
///   need come after those. Faces may be concave. Text is UTF-8, or UTF-16 with a byte order mark.
/// - **glTF.** The default scene, or else the first, or else every mesh, as a viewer shows it
///   before any animation: with node transforms, morph weights and skins applied.
///
/// # Errors
///
/// If the file is unreadable or malformed, has no triangles, has a coordinate that is not finite
/// or needs a geometry extension such as Draco. Also if it, or its buffers together, are larger
/// than 1 GiB, or if it expands to more than 10 million vertices or triangles.
pub fn read_mesh(path: impl AsRef<Path>) -> Result<TriangleMesh, ReadError> {
    let path = path.as_ref();
    read_by_extension(path)
        .and_then(check)
        .map_err(|cause| ReadError::new(path, cause))
}

fn read_by_extension(path: &Path) -> Result<TriangleMesh, Cause> {
    let folder = path.parent().unwrap_or(Path::new(""));
    match path
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase()
        .to_str()
    {
        Some("obj") => obj::parse(&file::read_text(path)?),
        Some("gltf") => gltf::parse(file::read_text(path)?.as_bytes(), folder),
        Some("glb") => gltf::parse(&file::read_bytes(path, file::MAX_MESH_BYTES)?, folder),
        _ => Err(Cause::UnknownFormat(".obj, .gltf or .glb")),
    }
}

fn check(mesh: TriangleMesh) -> Result<TriangleMesh, Cause> {
    if mesh.triangles.is_empty() {
        return Err(Cause::NoTriangles);
    }
    if let Some(vertex) = mesh
        .positions
        .iter()
        .position(|position| !position.is_finite())
    {
        return Err(Cause::NotFinite {
            what: "position",
            vertex,
        });
    }
    if let Some(vertex) = mesh.uvs.iter().flatten().position(|uv| !uv.is_finite()) {
        return Err(Cause::NotFinite { what: "UV", vertex });
    }
    Ok(mesh)
}
