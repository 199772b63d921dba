//! glTF and GLB. Each test edits the JSON of one square.

use std::fs;

use glam::{Mat4, Vec2, Vec3};
use proptest::{
    prelude::*,
    sample::{Index, select},
};
use tailor_garment::{ReadError, TriangleMesh, read_mesh};

use crate::{areas, assert_fails, assert_sound, read, seeded};

const SQUARE: &str = r#"{
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
    "buffers": [{"byteLength": 160}],
    "bufferViews": [{"buffer": 0, "byteOffset": 0, "byteLength": 160}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0,0,0], "max": [1,1,0]},
        {"bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 6, "type": "SCALAR"},
        {"bufferView": 0, "byteOffset": 56, "componentType": 5121, "count": 4, "type": "VEC2", "normalized": true},
        {"bufferView": 0, "byteOffset": 64, "componentType": 5121, "count": 4, "type": "VEC4"},
        {"bufferView": 0, "byteOffset": 80, "componentType": 5121, "count": 4, "type": "VEC4", "normalized": true},
        {"bufferView": 0, "byteOffset": 96, "componentType": 5126, "count": 1, "type": "MAT4"}
    ]
}"#;

const CORNERS: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::new(1.0, 1.0, 0.0)];

/// A piece of [`SQUARE`], and what replaces it.
type Edit = (&'static str, &'static str);

const SCENES: &str = r#""scenes": [{"nodes": [0]}],"#;
const NODE: &str = r#"{"mesh": 0}"#;
const POSITION: &str = r#""POSITION": 0"#;
const INDICES: &str = r#""indices": 1"#;
const BUFFER: &str = r#"{"byteLength": 160}"#;

const SKINNED: [Edit; 3] = [
    (POSITION, r#""POSITION": 0, "JOINTS_0": 3, "WEIGHTS_0": 4"#),
    (
        NODE,
        r#"{"mesh": 0, "skin": 0, "translation": [9,9,9]}, {"translation": [0,0,3]}"#,
    ),
    (
        SCENES,
        r#""scenes": [{"nodes": [0,1]}], "skins": [{"joints": [1], "inverseBindMatrices": 5}],"#,
    ),
];

/// Replaces vertex 1 with the data of vertex 3.
const SPARSE: Edit = (
    r#""type": "VEC3""#,
    r#""type": "VEC3", "sparse": {"count": 1,
        "indices": {"bufferView": 0, "byteOffset": 49, "componentType": 5121},
        "values": {"bufferView": 0, "byteOffset": 36}}"#,
);

fn buffer() -> Vec<u8> {
    let floats = |values: &[f32]| {
        values
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect()
    };
    [
        floats(CORNERS.map(Into::<[f32; 3]>::into).as_flattened()),
        vec![0, 1, 2, 2, 1, 3, 0, 0],
        vec![0, 0, 255, 0, 0, 255, 255, 255],
        vec![0; 16],
        [255, 0, 0, 0].repeat(4),
        floats(&Mat4::from_translation(Vec3::NEG_Z).to_cols_array()),
    ]
    .concat()
}

fn json(edits: &[Edit]) -> String {
    edits.iter().fold(SQUARE.to_owned(), |json, (old, new)| {
        assert!(json.contains(old), "{old}");
        json.replacen(old, new, 1)
    })
}

fn glb(json: &str) -> Vec<u8> {
    let json = format!("{json:width$}", width = json.len().next_multiple_of(4));
    let word = |value: usize| (value as u32).to_le_bytes();
    let buffer = buffer();
    let length = 28 + json.len() + buffer.len();
    let header = [*b"glTF", word(2), word(length), word(json.len()), *b"JSON"];
    [
        header.as_flattened(),
        json.as_bytes(),
        &word(buffer.len()),
        b"BIN\0",
        &buffer,
    ]
    .concat()
}

fn square(edits: &[Edit]) -> Result<TriangleMesh, ReadError> {
    read("mesh.glb", glb(&json(edits)))
}

#[test]
fn buffers_may_be_external_or_inline() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mesh.gltf");
    fs::write(
        &path,
        json(&[(BUFFER, r#"{"byteLength": 160, "uri": "my%20data.bin"}"#)]),
    )
    .unwrap();
    assert_fails(read_mesh(&path), "my data.bin");
    fs::write(folder.path().join("my data.bin"), buffer()).unwrap();
    assert_eq!(read_mesh(&path).unwrap(), square(&[]).unwrap());

    let inline = json(&[
        (
            BUFFER,
            r#"{"byteLength": 48, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8AAAAA"}"#,
        ),
        ("160", "48"),
        (INDICES, r#""mode": 5"#),
    ]);
    assert_eq!(read("mesh.gltf", inline).unwrap().positions, CORNERS);
}

#[test]
fn nested_and_mirrored_nodes_keep_faces_outward() {
    let nodes = r#"{"translation": [0,0,2], "children": [1]}, {"mesh": 0, "scale": [-2,1,1]}"#;
    let mesh = square(&[(NODE, nodes)]).unwrap();
    assert_eq!(mesh.positions[3], Vec3::new(-2.0, 1.0, 2.0));
    assert_eq!(areas(&mesh), [1.0, 1.0]);
}

#[test]
fn the_default_scene_wins_then_the_first_then_all_meshes() {
    let nodes = (
        NODE,
        r#"{"mesh": 0, "scale": [2,2,2]}, {"mesh": 0, "scale": [3,3,3]}"#,
    );
    for (scenes, size) in [
        (
            r#""scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1]}],"#,
            3.0,
        ),
        (r#""scenes": [{"nodes": [0]}, {"nodes": [1]}],"#, 2.0),
        ("", 1.0),
    ] {
        let mesh = square(&[nodes, (SCENES, scenes)]).unwrap();
        assert_eq!(mesh.positions, CORNERS.map(|corner| corner * size));
    }
}

#[test]
fn strips_and_fans_become_triangles() {
    let triangles = |mode| square(&[(INDICES, mode)]).unwrap().triangles;
    assert_eq!(triangles(r#""mode": 5"#), [[0, 1, 2], [1, 3, 2]]);
    assert_eq!(triangles(r#""mode": 6"#), [[1, 2, 0], [2, 3, 0]]);
}

#[test]
fn primitives_merge_with_or_without_uvs() {
    let second = r#""indices": 1}, {"attributes": {"POSITION": 0, "TEXCOORD_0": 2, "_PIN": 2}, "indices": 1"#;
    let mesh = square(&[(INDICES, second)]).unwrap();
    assert_eq!(mesh.triangles[2..], [[4, 5, 6], [6, 5, 7]]);
    assert_eq!(
        mesh.uvs.unwrap(),
        [[Vec2::ZERO; 4], CORNERS.map(Vec3::truncate)].concat()
    );
}

#[test]
fn sparse_values_and_morph_weights_apply() {
    assert_eq!(square(&[SPARSE]).unwrap().positions[1], CORNERS[3]);
    let morphed = square(&[
        (INDICES, r#""indices": 1, "targets": [{"POSITION": 0}]"#),
        (NODE, r#"{"mesh": 0, "weights": [0.5]}"#),
    ]);
    assert_eq!(
        morphed.unwrap().positions,
        CORNERS.map(|corner| corner * 1.5)
    );
}

#[test]
fn joints_place_a_skinned_mesh_and_its_node_does_not() {
    assert_eq!(
        square(&SKINNED).unwrap().positions,
        CORNERS.map(|corner| corner + 2.0 * Vec3::Z)
    );
}

#[test]
fn a_node_that_the_scene_lists_twice_is_shown_once() {
    let twice = (SCENES, r#""scenes": [{"nodes": [0, 0]}],"#);
    assert_eq!(square(&[twice]).unwrap().positions, CORNERS);
}

#[test]
fn other_versions_and_vast_meshes_are_refused_before_they_are_read() {
    assert_fails(square(&[("2.0", "3.0")]), "version 3.0");
    let vast = (r#""count": 4"#, r#""count": 10000001"#);
    assert_fails(square(&[vast]), "more than 10000000 vertices");
    let buffers = r#"{"byteLength": 160}, {"byteLength": 1073741824, "uri": "a.bin"}"#;
    assert_fails(square(&[(BUFFER, buffers)]), "the limit is 1024 MiB");
}

#[test]
fn textures_are_never_opened() {
    let textured = r#""extensionsRequired": ["EXT_texture_webp"], "images": [{"uri": "gone.webp"}],
        "textures": [{"extensions": {"EXT_texture_webp": {"source": 0}}}],"#;
    assert_eq!(square(&[(SCENES, textured)]).unwrap().positions, CORNERS);
}

#[test]
fn faults_are_explained() {
    for (edit, cause) in [
        (
            (
                SCENES,
                r#""extensionsRequired": ["KHR_draco_mesh_compression"],"#,
            ),
            "KHR_draco_mesh_compression",
        ),
        ((NODE, r#"{"mesh": 0, "children": [0]}"#), "cycle"),
        (
            (
                NODE,
                r#"{"children": [1]}, {"children": [2]}, {"children": [1]}"#,
            ),
            "cycle",
        ),
        ((NODE, r#"{"mesh": 0, "scale": [1e39,1,1]}"#), "not finite"),
        ((POSITION, r#""POSITION": 9"#), "no accessor 9"),
        ((INDICES, r#""indices": 0"#), "wrong type"),
        ((INDICES, r#""mode": 1"#), "no triangles"),
        ((INDICES, r#""mode": 4"#), "not a multiple of 3"),
        (
            (r#""count": 4"#, r#""count": 3"#),
            "index 3, but there are 3 vertices",
        ),
        (
            (r#""count": 4"#, r#""count": 400"#),
            "does not fit its buffer",
        ),
        ((r#""count": 4"#, r#""count": 4000000000"#), "more than"),
        (
            (BUFFER, r#"{"byteLength": 160, "uri": "%FF.bin"}"#),
            "not UTF-8",
        ),
    ] {
        assert_fails(square(&[edit]), cause);
    }
    assert_fails(
        read("mesh.glb", b"glTF\x02\0\0\0\0\0\0\0"),
        "impossible length",
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_wrong_number_never_panics(
        place: Index,
        number in select(&["0", "1", "2", "3", "7", "5120", "5125", "18446744073709551615"]),
    ) {
        let mut json = json(&[&SKINNED[..], &[SPARSE]].concat());
        let is_digit = |at: usize| json.as_bytes()[at].is_ascii_digit();
        let starts: Vec<_> = (1..json.len()).filter(|&at| is_digit(at) && !is_digit(at - 1)).collect();
        let start = *place.get(&starts);
        let end = (start..).find(|&at| !is_digit(at)).unwrap();
        json.replace_range(start..end, number);
        if let Ok(mesh) = read("mesh.glb", glb(&json)) {
            assert_sound(&mesh);
        }
    }
}
