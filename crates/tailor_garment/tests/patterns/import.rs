mod bodies;
mod saved;
mod svg;

use glam::{vec2, vec3};
use serde_json::{Value, json};
use tailor_garment::*;

use crate::support::*;

fn specification(curvature: Value) -> Value {
    let panel = json!({
        "translation": [10, 20, 30], "rotation": [10, 20, 30],
        "vertices": [[0, 0], [8, 0], [4, 30]],
        "edges": [{"endpoints": [0, 1], "curvature": curvature}, {"endpoints": [1, 2]}, {"endpoints": [2, 0]}],
    });
    let side = |panel, edge| json!({"panel": panel, "edge": edge});
    json!({
        "pattern": {
            "panels": {"a": panel, "b": panel},
            "stitches": [[side("a", 1), side("b", 2)], [side("a", 2), side("b", 1), "right_wrong"]],
        },
        "properties": {"units_in_meter": 100, "curvature_coords": "relative"},
    })
}

fn parse(specification: &Value) -> Result<Garment, ReadError> {
    Garment::parse(specification.to_string().as_bytes(), "shirt.JSON")
}

#[test]
fn garmentcode_curves_bulge_the_right_way() {
    let circle = |params: [u32; 3]| json!({"type": "circle", "params": params});
    for (curvature, height) in [
        (circle([5, 0, 0]), 2.0),
        (circle([5, 0, 1]), -2.0),
        (circle([5, 1, 0]), 8.0),
        (circle([5, 1, 1]), -8.0),
        (circle([1, 0, 0]), 4.0),
        (json!([0.5, 0.25]), 1.0),
        (json!({"type": "quadratic", "params": [[0.5, -0.25]]}), -1.0),
        (
            json!({"type": "cubic", "params": [[0.25, 0.5], [0.75, 0.5]]}),
            3.0,
        ),
    ] {
        let middle = panel(&mut parse(&specification(curvature)).unwrap())
            .outline
            .point(0, 0.5);
        assert!(
            middle.abs_diff_eq(vec2(4.0, height) / 100.0, 3e-5),
            "{middle} for {height}"
        );
    }
}

#[test]
fn garmentcode_placement_and_stitch_directions() {
    let garment = parse(&specification(Value::Null)).unwrap();
    let placed = garment.pieces[0].placement.transform(vec3(1.0, 2.0, 0.0));
    assert!(placed.abs_diff_eq(vec3(0.031858, 2.434975, 0.284332), 1e-5));
    assert_eq!(garment.seams[0].b, [Run::new(1, 2).reversed()]);
    assert_eq!(garment.seams[1].b, [Run::new(1, 1)]);
}

#[test]
fn garmentcode_errors_name_the_file_panel_and_edge() {
    for (place, value, words) in [
        (
            "panels/b/edges/1/endpoints/1",
            json!(7),
            "shirt.JSON: panel \"b\": edge 1: there is no vertex 7",
        ),
        (
            "panels/b/edges/1/endpoints/1",
            json!(0),
            "panel \"b\": edge 1 does not end where edge 2",
        ),
        (
            "panels/a/edges/0/curvature",
            json!({"type": "spiral"}),
            "edge 0: unknown variant `spiral`",
        ),
        (
            "panels/a/vertices/1/0",
            json!(1e30),
            "panel \"a\": edge 1: a coordinate",
        ),
        (
            "stitches/1/0/edge",
            json!(9),
            "seam 1: panel \"a\" has no edge 9",
        ),
        (
            "stitches/1/0/edge",
            json!(1),
            "panel \"a\", edge 1 is already in seam 0",
        ),
        (
            "stitches/0/0/panel",
            json!("c"),
            "seam 0: there is no panel \"c\"",
        ),
    ] {
        let mut broken = specification(Value::Null);
        *broken.pointer_mut(&format!("/pattern/{place}")).unwrap() = value;
        assert_fails(parse(&broken), words);
    }
}

#[test]
fn version_1_files_are_read_and_newer_ones_refused() {
    let text = include_str!("version_1.garment.ron");
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let garment = Garment::parse(windows.as_bytes(), "a.garment.ron").unwrap();
    assert_eq!(garment.mesh(0.02).unwrap().parts.len(), 3);
    assert_eq!(
        Garment::parse(garment.to_ron().as_bytes(), "a.ron").unwrap(),
        garment
    );
    let newer = text
        .replace("version: 1", "version: 99")
        .replace("seams", "zips");
    assert_fails(Garment::parse(newer.as_bytes(), "a.ron"), "version 99");
    assert_fails(
        Garment::parse(text.replace("seams", "zips").as_bytes(), "a.ron"),
        "zips",
    );
}

#[test]
fn empty_and_oversized_patterns_are_refused() {
    assert_fails(Garment::parse(b"", "a.svg"), "a.svg: it is empty");
    assert_fails(
        Garment::parse(&vec![b' '; 9 << 20], "a.json"),
        "the limit is 8 MiB",
    );
}
