use std::{f32::consts::PI, fs};

use glam::{Vec3, vec2};
use tailor_garment::*;

use crate::support::*;

const AWKWARD: &str = "a <\"b\"> & #c\\\nv 1 2 3";

fn sample() -> Garment {
    let mut garment = garment([-0.2, 0.2].map(|x| (rectangle(0.3, 0.5), Vec3::X * x)));
    garment.sew([Run::new(0, 1)], [Run::new(1, 3)]).unwrap();
    garment.pieces[0].name = AWKWARD.into();
    panel(&mut garment).holes.push(circle(vec2(0.0, 0.2), 0.05));
    garment
}

#[test]
fn obj_shares_sewn_vertices_and_keeps_names_on_their_line() {
    let mesh = sample().mesh(0.025).unwrap();
    let obj = mesh.to_obj();
    let count = |word| obj.lines().filter(|line| line.starts_with(word)).count();
    assert_eq!(count("v "), mesh.positions.len() - 21);
    assert_eq!(
        [count("vt "), count("f "), count("g ")],
        [mesh.flat.len(), mesh.triangles.len(), 2]
    );
}

#[test]
fn glb_reads_back() {
    let (mesh, folder) = (sample().mesh(0.025).unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("a.glb");
    write_atomically(&path, mesh.to_glb()).unwrap();
    let read = read_mesh(&path).unwrap();
    assert_eq!(read.uvs, Some(mesh.uvs()));
    assert_eq!(
        (read.positions, read.triangles),
        (mesh.positions, mesh.triangles)
    );
    let file = gltf::Gltf::open(path).unwrap();
    assert_eq!(file.materials().next().unwrap().name(), Some(AWKWARD));
}

#[test]
fn svg_reads_back_at_true_size_with_its_allowance() {
    let svg = sample().to_svg(0.01).unwrap();
    let mut read = Garment::parse(svg.as_bytes(), "a.svg").unwrap();
    assert_eq!(
        (read.pieces.len(), read.pieces[0].name.as_str()),
        (2, AWKWARD)
    );
    assert_near(panel(&mut read).outline.area(), 0.15, 1e-5);
    assert_near(panel(&mut read).holes[0].area(), PI * 0.0025, 1e-5);
    let undashed = svg.replace("stroke-dasharray", "class");
    let mut cut = Garment::parse(undashed.as_bytes(), "a.svg").unwrap();
    assert_near(
        panel(&mut cut).outline.area(),
        0.15 + 1.6 * 0.01 + PI * 1e-4,
        2e-5,
    );
    assert_near(panel(&mut cut).holes[0].area(), PI * 0.0016, 2e-5);
}

#[test]
fn saving_replaces_the_file_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("мой файл.garment.ron");
    Garment::default().save(&path).unwrap();
    sample().save(&path).unwrap();
    assert_eq!(Garment::read(&path).unwrap(), sample());
    fs::create_dir(folder.path().join("taken")).unwrap();
    assert_fails(sample().save(folder.path().join("taken")), "cannot write");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_garment_that_could_not_be_read_back_does_not_replace_a_good_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("long name ".repeat(24) + ".garment.ron");
    let mut garment = sample();
    garment.save(&path).unwrap();
    garment.pieces.pop();
    assert_fails(garment.save(&path), "seam 0: there is no piece 1");
    assert_eq!(Garment::read(&path).unwrap(), sample());
}

#[cfg(unix)]
#[test]
fn saving_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
    let set_mode = |mode| fs::set_permissions(&file, PermissionsExt::from_mode(mode)).unwrap();
    fs::write(&file, "old").unwrap();
    symlink(&file, &link).unwrap();
    set_mode(0o600);
    write_atomically(&link, "new").unwrap();
    assert_eq!(
        fs::metadata(&file).unwrap().permissions().mode() & 0o777,
        0o600
    );
    set_mode(0o400);
    assert_fails(write_atomically(&link, "newer"), "read-only");
    assert_eq!(fs::read(&file).unwrap(), b"new");
}
