//! Wavefront OBJ.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use proptest::{collection::vec, prelude::*, sample::select};
use tailor_garment::TriangleMesh;

use crate::{areas, assert_fails, assert_sound, read, seeded};

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

fn obj(text: impl AsRef<[u8]>) -> TriangleMesh {
    read("mesh.obj", text).unwrap()
}

fn one_face(outline: &[(f32, f32)]) -> TriangleMesh {
    let vertices: String = outline
        .iter()
        .map(|(x, y)| format!("v {x} {y} 0\n"))
        .collect();
    let corners: String = (1..=outline.len())
        .map(|corner| format!(" {corner}"))
        .collect();
    obj(format!("{vertices}f{corners}"))
}

#[test]
fn vertices_keep_the_files_order_across_groups() {
    let mesh = obj(format!("v 9 9 9\n{CORNERS}g a\nf 4 5 2\no b\nf 3 4 2\n"));
    assert_eq!(mesh.positions.len(), 5);
    assert_eq!(mesh.positions[0], Vec3::splat(9.0));
    assert_eq!(mesh.triangles, [[3, 4, 1], [2, 3, 1]]);
    assert_eq!(mesh.uvs, None);
}

#[test]
fn seams_append_copies_only_where_uv_values_differ() {
    let mesh = obj(format!(
        "{CORNERS}vt 0 0\nvt 1 0.25\nvt 0 0\nf 1/1 2/1 3/1\nf 1/3 3/2 4/2\n"
    ));
    assert_eq!(mesh.triangles, [[0, 1, 2], [0, 4, 3]]);
    assert_eq!(mesh.positions[4..], [mesh.positions[2]]);
    let lower_right = Vec2::new(1.0, 0.75);
    assert_eq!(
        mesh.uvs.unwrap(),
        [Vec2::Y, Vec2::Y, Vec2::Y, lower_right, lower_right]
    );
}

#[test]
fn faces_without_uvs_open_no_seam() {
    let mesh = obj(format!(
        "{CORNERS}vt 0.5\nvt 1 0\nf 1 2 3\nf 1/2 3/1 4/-1\n"
    ));
    assert_eq!(
        mesh.uvs.unwrap(),
        [Vec2::ONE, Vec2::ZERO, Vec2::new(0.5, 1.0), Vec2::ONE]
    );
}

#[test]
fn spellings_of_one_square_read_alike() {
    let plain = format!("{CORNERS}f 1 2 3 4\n");
    let utf16 = format!("\u{feff}{plain}");
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(obj(utf16), obj(&plain));
    assert_eq!(
        obj([b"# caf\xe9\n", plain.as_bytes()].concat()),
        obj(&plain)
    );
    for text in [
        format!("\u{feff}{plain}"),
        plain.replace('\n', "\r\n"),
        plain.replace('\n', " # note\n"),
        plain.replace(" 0\n", " 0 0.2 0.4 0.6\n"),
        plain.replace(" 0\n", " 0 0.2 0.4 0.6 1\n"),
        plain.replace("2 3", "2 \\\n3"),
        format!("mtllib gone.mtl\nusemtl\nstray text\n# C:\\art\\\n{plain}l 1 2 3\np 1\nf 1 2\n"),
        format!("{CORNERS}vn 0 0 1\nf -4//1 -3//1 -2//1 -1//1"),
    ] {
        assert_eq!(obj(&text), obj(&plain), "{text}");
    }
}

#[test]
fn concave_faces_are_covered_exactly_from_any_start_and_side() {
    let dart = vec![(0, 0), (2, 1), (4, 0), (2, 3)];
    let u = vec![
        (0, 0),
        (1, 0),
        (3, 0),
        (3, 2),
        (2, 2),
        (2, 1),
        (1, 1),
        (1, 2),
        (0, 2),
    ];
    let frame = vec![
        (0, 0),
        (3, 0),
        (3, 3),
        (0, 3),
        (0, 0),
        (1, 1),
        (1, 2),
        (2, 2),
        (2, 1),
        (1, 1),
    ];
    for (outline, area) in [(dart, 4.0), (u, 5.0), (frame, 8.0)] {
        let mut outline: Vec<_> = outline.iter().map(|&(x, y)| (x as f32, y as f32)).collect();
        for side in [1.0, -1.0] {
            for _ in 0..outline.len() {
                let areas = areas(&one_face(&outline));
                assert!(areas.iter().all(|area| area * side > 0.0), "{outline:?}");
                assert_eq!(areas.iter().sum::<f32>(), area * side);
                outline.rotate_left(1);
            }
            outline.reverse();
        }
    }
}

#[test]
fn faults_are_explained() {
    for (lines, cause) in [
        ("", "no triangles"),
        (
            "v 0,5 0 0\nf 1 2 3",
            "line 5: position parse error in `v 0,5 0 0`",
        ),
        ("\nf 1 2 x", "line 6"),
        ("f 1 2 5", "vertex index out of bounds"),
        ("f 0 1 2", "vertex index out of bounds"),
        ("f -9 1 2", "vertex index out of bounds"),
        ("vt 0 0\nf 1/2 2/1 3/1", "texcoord index out of bounds"),
        (
            "vt 0 0\nf 1/-5 2/1 3/1",
            "line 6: face texcoord index out of bounds",
        ),
        (
            "v nan 0 0\nf 1 2 5",
            "vertex 4 (counted from 0) is not finite",
        ),
    ] {
        assert_fails(read("mesh.obj", format!("{CORNERS}{lines}")), cause);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_triangle_of_a_star_is_flipped(radii in vec(0.1f32..1.0, 4..24)) {
        let step = TAU / radii.len() as f32;
        let corner = |(i, radius): (usize, &f32)| (Vec2::from_angle(i as f32 * step) * radius).into();
        let outline: Vec<_> = radii.iter().enumerate().map(corner).collect();
        let areas = areas(&one_face(&outline));
        prop_assert_eq!(areas.len(), radii.len() - 2);
        prop_assert!(areas.iter().all(|&area| area > -1e-6));
    }

    #[test]
    fn tangled_faces_still_read(outline in vec((0u8..4, 0u8..4), 3..12)) {
        let outline: Vec<_> = outline.iter().map(|&(x, y)| (x.into(), y.into())).collect();
        assert_sound(&one_face(&outline));
    }

    #[test]
    fn jumbled_statements_never_panic(
        words in vec(select(&["\nv", "\nvt", "\nf", "\nf 1 2", "1", "2", "-1", "0", "3/1", "1/-2", "2//7", "/", "\\"]), 0..12)
    ) {
        if let Ok(mesh) = read("mesh.obj", format!("{CORNERS}vt 0 0\nf 1 2 3 {}", words.join(" "))) {
            assert_sound(&mesh);
        }
    }
}
