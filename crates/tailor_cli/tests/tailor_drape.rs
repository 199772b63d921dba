//! Runs `tailor-drape` as a user would.

use std::{fs, io::BufReader, path::Path, process::Command};

use serde_json::Value;
use tailor_garment::*;

/// The exit code and the messages.
fn drape(folder: &Path, arguments: &str) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_tailor-drape"))
        .current_dir(folder)
        .args(arguments.split(' '))
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn a_bad_pattern_fails_alone_and_a_rerun_skips_what_is_finished() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, out) = (folder.path(), folder.path().join("out"));
    fs::write(folder.join("bad.json"), "{}").unwrap();
    let batch = "--draft skirt --edge 35 --garment --svg 10 --out out";
    let (code, messages) = drape(folder, &format!("bad.json {batch}"));
    assert_eq!(code, 1);
    assert!(messages.contains("cannot read bad.json") && messages.contains("1 good, 1 failed"));
    let report =
        |name| serde_json::from_slice::<Value>(&fs::read(out.join(name)).unwrap()).unwrap();
    assert_eq!(report("bad.json")["ok"], false);
    assert_eq!(report("skirt.json")["settled"], true);
    let picture = fs::read(out.join("skirt.png")).unwrap();
    assert!(picture.starts_with(b"\x89PNG"));
    assert_eq!(fs::read_dir(&out).unwrap().count(), 7);

    let is_skipped = |arguments: &str| {
        let (code, messages) = drape(folder, arguments);
        assert_eq!(code, 0, "{messages}");
        messages.contains("skipped")
    };
    assert!(is_skipped(batch));
    fs::remove_file(out.join("skirt.png")).unwrap();
    assert!(!is_skipped(batch));
    assert_eq!(fs::read(out.join("skirt.png")).unwrap(), picture);
    assert!(!is_skipped(&format!("{batch} --fabric wool")));
}

#[test]
fn nothing_is_overwritten_by_mistake() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.json"), "{}").unwrap();
    for (arguments, words) in [
        ("a.json --out .", "would overwrite a.json"),
        ("a.garment.ron --out .", "a.json is not a report"),
        ("a.json b/a.svg --out out", "would write the same files"),
        ("a.json --edge 0.015 --out out", "in millimetres"),
        ("a.json --body none.obj --out out", "cannot read none.obj"),
    ] {
        let (code, messages) = drape(folder.path(), arguments);
        assert!(code == 2 && messages.contains(words), "{messages}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn an_svg_is_told_what_it_lacks() {
    let folder = tempfile::tempdir().unwrap();
    let svg = "<svg xmlns='http://www.w3.org/2000/svg'><rect width='9cm' height='9cm'/></svg>";
    fs::write(folder.path().join("выкройка.SVG"), svg).unwrap();
    let (code, messages) = drape(folder.path(), "выкройка.SVG --out out");
    assert!(
        code == 1 && messages.contains("neither placed nor sewn"),
        "{messages}"
    );
}

#[test]
fn a_saved_garment_keeps_its_edge_length_and_is_pictured() {
    let folder = tempfile::tempdir().unwrap();
    let mut skirt = Draft::Skirt
        .draft(&Mannequin::new(&Measurements::default()).unwrap())
        .unwrap();
    skirt.studio.edge = 0.04;
    (skirt.pieces.iter_mut()).for_each(|piece| piece.color = [255, 0, 0]);
    skirt.save(folder.path().join("a.garment.ron")).unwrap();
    assert_eq!(drape(folder.path(), "a.garment.ron --out out").0, 0);
    let mesh = read_mesh(folder.path().join("out/a.obj")).unwrap();
    assert_eq!(
        mesh.triangles.len(),
        skirt.mesh(0.04).unwrap().triangles.len()
    );

    let file = BufReader::new(fs::File::open(folder.path().join("out/a.png")).unwrap());
    let mut pixels = vec![0; 1200 * 900 * 3];
    png::Decoder::new(file)
        .read_info()
        .unwrap()
        .next_frame(&mut pixels)
        .unwrap();
    for view in [0, 600] {
        let pixel = |x: usize, y: usize| pixels.as_chunks::<3>().0[1200 * y + view + x];
        let [sky, chest, cloth] = [pixel(20, 20), pixel(300, 260), pixel(300, 480)];
        assert_eq!(sky, [243; 3]);
        assert!(
            chest[2] > 60 && chest[0] < 230 && chest[0] - chest[2] < 20,
            "{chest:?}"
        );
        assert!(cloth[0] > 60 && cloth[1..] == [0, 0], "{cloth:?}");
    }
}
