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

fn svg(size: &str, content: &str) -> Result<Garment, ReadError> {
    let text = format!("<svg xmlns='http://www.w3.org/2000/svg' {size}>{content}</svg>");
    Garment::parse(text.as_bytes(), "a.svg")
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
fn svg_is_read_at_true_size_in_any_unit() {
    for size in [
        "width='254mm' height='254mm' viewBox='0 0 96 96'",
        "width='10in' height='10in' viewBox='0 0 96 96'",
        "width='960' height='960' viewBox='0 0 96 96'",
    ] {
        let content = "<g id='front' transform='scale(2)'><path d='M0 0 H24 L0 12 z'/></g>";
        let mut garment = svg(size, content).unwrap();
        assert_eq!(garment.pieces[0].name, "front");
        let outline = &panel(&mut garment).outline;
        assert_near(outline.area(), 0.127 * 0.0635 / 2.0, 1e-7);
        assert!(outline.edges[0].start.abs_diff_eq(vec2(0.0, 0.254), 1e-6));
    }
}

#[test]
fn svg_keeps_holes_and_drops_markings() {
    let content = "<rect width='500' height='500' fill='white'/>
        <path d='M40 40 H260 V260 H40 Z' stroke='red' stroke-dasharray='2 1'/>
        <path d='M50 50 H250 V250 H50 Z M100 150 a50 50 0 0 0 100 0 a50 50 0 0 0 -100 0'/>
        <rect x='60' y='60' width='30' height='30'/><circle cx='300' cy='300' r='3'/>
        <path d='M300 50 V250' stroke='red'/><text>Front</text>";
    let size = "width='500mm' height='500mm' viewBox='0 0 500 500'";
    let garment = svg(size, content).unwrap();
    assert_eq!(garment.pieces.len(), 1);
    assert_near(
        flat_area(&garment.mesh(0.01).unwrap()),
        0.04 - 0.007854,
        1e-4,
    );
    assert_fails(
        svg(size, "<path d='M0 0 H99 V99' stroke='red'/>"),
        "no closed",
    );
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
