//! Reads small files through the public API.

mod files;
mod gltf;
mod obj;

use std::fs;

use glam::Vec3;
use proptest::test_runner::{Config, RngSeed};
use tailor_garment::{ReadError, TriangleMesh, read_mesh};

fn read(name: &str, contents: impl AsRef<[u8]>) -> Result<TriangleMesh, ReadError> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), contents).unwrap();
    read_mesh(folder.path().join(name))
}

#[track_caller]
fn assert_fails(result: Result<TriangleMesh, ReadError>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "`{cause}` is not in `{message}`");
}

/// The area of each triangle seen from +Z, negative where it faces away.
fn areas(mesh: &TriangleMesh) -> Vec<f32> {
    let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).z / 2.0;
    let corners = |triangle: &[u32; 3]| triangle.map(|vertex| mesh.positions[vertex as usize]);
    mesh.triangles.iter().map(corners).map(area).collect()
}

#[track_caller]
fn assert_sound(mesh: &TriangleMesh) {
    let count = mesh.positions.len();
    assert!(mesh.positions.iter().all(|position| position.is_finite()));
    assert!(mesh.uvs.as_ref().is_none_or(|uvs| uvs.len() == count));
    assert!(
        mesh.triangles
            .as_flattened()
            .iter()
            .all(|&vertex| (vertex as usize) < count)
    );
}

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
