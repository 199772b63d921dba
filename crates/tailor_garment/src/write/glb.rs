//! Binary glTF.

use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

use crate::{Bounds, GarmentMesh};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Returns the index of the accessor, which gets a view of its own.
    fn add(&mut self, words: impl Iterator<Item = u32>, target: u32, mut accessor: Value) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(words.flat_map(u32::to_le_bytes));
        accessor["bufferView"] = self.views.len().into();
        self.views.push(json!({
            "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start,
            "target": target,
        }));
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn add_vectors<const N: usize>(&mut self, vectors: &[impl Into<[f32; N]> + Copy]) -> usize {
        let words = vectors.iter().flat_map(|&it| it.into().map(f32::to_bits));
        let kind = format!("VEC{N}");
        let accessor = json!({"componentType": FLOAT, "count": vectors.len(), "type": kind});
        self.add(words, ARRAY_BUFFER, accessor)
    }
}

impl GarmentMesh {
    /// A GLB file with normals and [UVs](Self::uvs), and a primitive and a two-sided material for
    /// each piece.
    pub fn to_glb(&self) -> Vec<u8> {
        let (normals, uvs) = (self.normals(), self.uvs());
        let (mut buffer, mut primitives, mut materials) = (Buffer::default(), vec![], vec![]);
        for part in &self.parts {
            let positions = &self.positions[part.vertices.clone()];
            let position = buffer.add_vectors(positions);
            let Bounds { min, max } = Bounds::of(positions.iter().copied());
            buffer.accessors[position]["min"] = json!(min);
            buffer.accessors[position]["max"] = json!(max);
            let corners = self.triangles[part.triangles.clone()].as_flattened();
            let indices = buffer.add(
                corners.iter().map(|&at| at - part.vertices.start as u32),
                ELEMENT_ARRAY_BUFFER,
                json!({"componentType": UNSIGNED_INT, "count": corners.len(), "type": "SCALAR"}),
            );
            let normal = buffer.add_vectors(&normals[part.vertices.clone()]);
            let uv = buffer.add_vectors(&uvs[part.vertices.clone()]);
            primitives.push(json!({
                "attributes": {"POSITION": position, "NORMAL": normal, "TEXCOORD_0": uv},
                "indices": indices, "material": materials.len(),
            }));
            let [red, green, blue] = part.color.map(linear);
            materials.push(json!({
                "name": part.name, "doubleSided": true,
                "pbrMetallicRoughness": {
                    "baseColorFactor": [red, green, blue, 1.0],
                    "metallicFactor": 0.0, "roughnessFactor": 0.9,
                },
            }));
        }
        let document = json!({
            "asset": {"version": "2.0", "generator": "bevy_tailor"},
            "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "name": "garment"}],
            "meshes": [{"primitives": primitives}], "materials": materials,
            "accessors": buffer.accessors, "bufferViews": buffer.views,
            "buffers": [{"byteLength": buffer.bytes.len()}],
        });
        let file = Glb {
            // The writer works out the length.
            header: Header {
                magic: *b"glTF",
                version: 2,
                length: 0,
            },
            json: document.to_string().into_bytes().into(),
            bin: Some(buffer.bytes.into()),
        };
        file.to_vec().expect("writing to memory cannot fail")
    }
}

fn linear(srgb: u8) -> f32 {
    match f32::from(srgb) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    }
}
