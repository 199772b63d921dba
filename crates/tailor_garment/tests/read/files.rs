//! What holds for every format.

use std::fs::File;

use glam::Vec3;
use tailor_garment::read_mesh;

use crate::{assert_fails, read};

const TRIANGLE: &str = "v 1 1 1\nv 5 1 1\nv 1 3 1\nf 1 2 3\n";

#[test]
fn the_extension_picks_the_format_in_any_case() {
    assert!(read("a.OBJ", TRIANGLE).is_ok());
    assert_fails(
        read("a.fbx", TRIANGLE),
        "a.fbx: the name must end in .obj, .gltf or .glb",
    );
}

#[test]
fn missing_and_oversized_files_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.obj");
    assert_fails(read_mesh(&path), "huge.obj");
    File::create(&path).unwrap().set_len((1 << 30) + 1).unwrap();
    assert_fails(read_mesh(&path), "the limit is 1024 MiB");
}

#[test]
fn fitting_ignores_unused_vertices() {
    let mut mesh = read("a.obj", format!("{TRIANGLE}v 100 100 100")).unwrap();
    mesh.fit(2.0);
    assert_eq!(
        mesh.bounds(),
        (Vec3::new(-1.0, -0.5, 0.0), Vec3::new(1.0, 0.5, 0.0))
    );
}

#[test]
fn fitting_a_point_only_centres_it() {
    let mut mesh = read("a.obj", "v 1 2 3\nf 1 1 1").unwrap();
    mesh.fit(2.0);
    assert_eq!(mesh.positions, [Vec3::ZERO]);
}
