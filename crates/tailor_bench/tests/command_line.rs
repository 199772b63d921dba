//! Runs the binary on tiny scenes.

use std::{
    fs,
    path::Path,
    process::{Command, Output},
};

const TRIANGLE: &str = "cloth\nv 0 1 0\nv 1 1 0\nv 0 1 1\nt 0 1 2\n";

/// The process's output, and the coordinates that it wrote.
fn bench(name: &str, scene: &str) -> (Output, Vec<f32>) {
    let scene_path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let positions_path = scene_path.with_extension("bin");
    fs::write(&scene_path, scene).unwrap();
    fs::write(&positions_path, []).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_tailor_bench"))
        .args(["--solver", "rapier", "--positions"])
        .args([&positions_path, &scene_path])
        .output()
        .unwrap();
    let bytes = fs::read(positions_path).unwrap();
    let coordinates = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f32::from_le_bytes(bytes));
    (output, coordinates.collect())
}

#[test]
fn writes_every_tenth_frame_in_the_files_order() {
    let scene =
        format!("clothscene 1\nframes 25\ndt 0.01\n{TRIANGLE}{TRIANGLE}p 0\nsway 0.1 0 0 2.5\n");
    let (output, coordinates) = bench("two_cloths", &scene);
    assert!(output.stdout.starts_with(br#"{"ms": "#), "{output:?}");
    assert_eq!(coordinates.len(), 2 * 6 * 3);

    let frame_20 = &coordinates[6 * 3..];
    let (loose_y, pin_x) = (frame_20[1], frame_20[3 * 3]);
    assert!(
        (1.0 - loose_y - 9.81 * 0.2 * 0.2 / 2.0).abs() < 0.01,
        "{loose_y}"
    );
    assert!((pin_x - 0.2).abs() < 1e-3, "{pin_x}");
}

#[test]
fn errors_name_the_line() {
    for (line, cause) in [
        ("v 1 2", "has 2 numbers, but takes 3"),
        ("v 1 2 x", "`x`"),
        ("v 1 2 nan", "finite"),
        ("p 3", "no vertex 3"),
        ("t 0 1 1", "twice"),
        ("sphere 0 0 0 -1", "not above zero"),
        ("frames 10", "before the first `cloth`"),
        ("cloth", "no triangles"),
    ] {
        let (output, _) = bench("faulty", &format!("clothscene 1\n{TRIANGLE}{line}\n"));
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1));
        assert!(
            message.contains("line 7") && message.contains(cause),
            "{message}"
        );
    }
}
