//! Parses a glTF document and validates the parts that shape its geometry.

use gltf::{
    Document, Gltf, Semantic,
    json::{Root, validation::Checked},
};

use crate::read::Cause;

/// Name prefixes of the extensions that we read, or that leave the geometry alone.
const ACCEPTED_EXTENSIONS: [&str; 6] = [
    "KHR_mesh_quantization",
    "KHR_materials_",
    "KHR_lights_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
];

const GLB_HEADER_BYTES: u32 = 12;

/// The document, and the binary chunk if it is a GLB.
pub fn parse(bytes: &[u8]) -> Result<(Document, Option<Vec<u8>>), Cause> {
    // The gltf crate subtracts the header from the declared length unchecked.
    if let ([magic, _version, length, ..], _) = bytes.as_chunks()
        && magic == b"glTF"
        && u32::from_le_bytes(*length) < GLB_HEADER_BYTES
    {
        return Err(Cause::InvalidGltf(
            "the GLB header declares an impossible length".into(),
        ));
    }
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes)?;
    let mut root = document.into_json();
    if !root.asset.version.starts_with("2.") {
        let version = root.asset.version;
        return Err(Cause::InvalidGltf(format!(
            "it is version {version}, not 2"
        )));
    }

    for extension in root.extensions_required.drain(..) {
        if !ACCEPTED_EXTENSIONS
            .iter()
            .any(|prefix| extension.starts_with(prefix))
        {
            return Err(Cause::RequiredExtension(extension));
        }
    }
    keep_geometry_only(&mut root);

    // The validator follows this one index before it checks it.
    for primitive in root.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        let positions = primitive.attributes[&Checked::Valid(Semantic::Positions)];
        if root.get(positions).is_none() {
            return Err(Cause::InvalidGltf(format!(
                "there is no accessor {positions}"
            )));
        }
    }
    Ok((Document::from_json(root)?, blob))
}

/// Drops what we never read, since the validator rejects some of it in sound files: textures that
/// come from an extension, custom attributes, and primitives without positions.
fn keep_geometry_only(root: &mut Root) {
    root.animations.clear();
    root.images.clear();
    root.materials.clear();
    root.textures.clear();
    for mesh in &mut root.meshes {
        mesh.primitives.retain_mut(|primitive| {
            primitive.material = None;
            primitive.extensions = None;
            primitive
                .attributes
                .retain(|semantic, _| *semantic != Checked::Invalid);
            primitive
                .attributes
                .contains_key(&Checked::Valid(Semantic::Positions))
        });
    }
}
