//! GarmentCode's `*_specification.json`, as its mesher reads it.

use std::collections::{BTreeMap, HashMap};

use glam::{Vec2, Vec3};
use serde::Deserialize;
use serde_json::Value;

use super::Cause;
use crate::{Curve, Edge, Garment, Outline, PatternError, Piece, Run, Seam};

#[derive(Deserialize)]
struct Specification {
    pattern: Pattern,
    properties: Properties,
}

#[derive(Deserialize)]
struct Properties {
    units_in_meter: f32,
    curvature_coords: Option<String>,
}

#[derive(Deserialize)]
struct Pattern {
    /// Read one at a time, so that an error can name its panel.
    panels: BTreeMap<String, Value>,
    #[serde(default)]
    stitches: Vec<Vec<Value>>,
}

#[derive(Deserialize)]
struct Panel {
    translation: Vec3,
    rotation: Vec3,
    vertices: Vec<Vec2>,
    edges: Vec<Value>,
}

#[derive(Deserialize)]
struct PanelEdge {
    endpoints: [usize; 2],
    curvature: Option<Value>,
}

#[derive(Deserialize)]
#[serde(tag = "type", content = "params", rename_all = "lowercase")]
enum Curvature {
    Quadratic([Vec2; 1]),
    Cubic([Vec2; 2]),
    /// The radius, whether it is over 180°, and whether it bulges to the right.
    Circle([f32; 3]),
}

#[derive(Deserialize)]
struct StitchSide {
    panel: String,
    edge: usize,
}

pub fn parse(text: &str) -> Result<Garment, Cause> {
    let Specification {
        pattern,
        properties,
    } = serde_json::from_str(text)?;
    let unit = properties.units_in_meter;
    if !(unit > 0.0 && unit.is_finite()) {
        return Err(PatternError::invalid("units_in_meter", "it must be above zero").into());
    }
    let is_absolute = properties.curvature_coords.as_deref() == Some("absolute");
    let mut garment = Garment::default();
    for (name, panel) in &pattern.panels {
        let piece = read_panel(name, panel, unit, is_absolute)
            .map_err(|fault| PatternError::invalid(format!("panel {name:?}"), fault))?;
        garment.pieces.push(piece);
    }
    let pieces = HashMap::from_iter(pattern.panels.keys().zip(0..));
    let mut used = HashMap::new();
    for (index, stitch) in pattern.stitches.iter().enumerate() {
        let blame = |fault: String| PatternError::invalid(format!("seam {index}"), fault);
        let seam = read_stitch(stitch, &pieces).map_err(blame)?;
        for Run { piece, edge, .. } in [seam.a[0], seam.b[0]] {
            if let Some(other) = used.insert((piece, edge), index) {
                let panel = garment.pieces[piece].label();
                return Err(
                    blame(format!("{panel}, edge {edge} is already in seam {other}")).into(),
                );
            }
        }
        garment.seams.push(seam);
    }
    Ok(garment)
}

fn read<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T, String> {
    T::deserialize(value).map_err(|error| error.to_string())
}

fn read_panel(name: &str, panel: &Value, unit: f32, is_absolute: bool) -> Result<Piece, String> {
    let panel: Panel = read(panel)?;
    let mut outline = Outline::default();
    let mut ends = Vec::new();
    for (index, edge) in panel.edges.iter().enumerate() {
        let ([start, end], curve) = read_edge(edge, &panel.vertices, is_absolute)
            .map_err(|fault| format!("edge {index}: {fault}"))?;
        let start = start / unit;
        outline.edges.push(Edge { start, curve });
        ends.push(end / unit);
    }
    for (index, end) in ends.iter().enumerate() {
        let next = (index + 1) % ends.len();
        if end.distance(outline.edges[next].start) > 1e-5 {
            return Err(format!(
                "edge {index} does not end where edge {next} starts"
            ));
        }
    }
    let mut piece = Piece::panel_of(name, outline);
    piece.placement.translation = panel.translation / unit;
    piece.placement.rotation = panel.rotation;
    Ok(piece)
}

fn read_edge(
    edge: &Value,
    vertices: &[Vec2],
    is_absolute: bool,
) -> Result<([Vec2; 2], Curve), String> {
    let edge: PanelEdge = read(edge)?;
    let [start, end] = (edge.endpoints)
        .map(|end| (vertices.get(end).copied()).ok_or_else(|| format!("there is no vertex {end}")));
    let (start, end) = (start?, end?);
    let curve = match &edge.curvature {
        None => Curve::Line,
        Some(list @ Value::Array(_)) if is_absolute => {
            let control: Vec2 = read(list)?;
            let controls = [start, end].map(|from| from.lerp(control, 2.0 / 3.0));
            Curve::cubic(start, controls, end)
        }
        Some(list @ Value::Array(_)) => Curve::Quadratic(read(list)?),
        Some(curvature) => match read(curvature)? {
            Curvature::Quadratic([control]) => Curve::Quadratic(control),
            Curvature::Cubic([first, second]) => Curve::Cubic(first, second),
            Curvature::Circle([radius, large, right]) => {
                let radius = (f64::from(radius) / f64::from(start.distance(end))).max(0.5);
                let centre = (radius * radius - 0.25).sqrt();
                let height = (radius + if large == 0.0 { -centre } else { centre }) as f32;
                Curve::Arc(if right == 0.0 { height } else { -height })
            }
        },
    };
    Ok(([start, end], curve))
}

fn read_stitch(stitch: &[Value], pieces: &HashMap<&String, usize>) -> Result<Seam, String> {
    let run = |side| {
        let StitchSide { panel, edge } = read(side)?;
        let piece = pieces.get(&panel);
        let piece = piece.ok_or_else(|| format!("there is no panel {panel:?}"))?;
        Ok::<_, String>(Run::new(*piece, edge))
    };
    match stitch {
        [a, b] => Ok(Seam::new([run(a)?], [run(b)?.reversed()])),
        [a, b, way] if way == "right_wrong" => Ok(Seam::new([run(a)?], [run(b)?])),
        _ => Err("it must be two edges, and at most \"right_wrong\" after them".into()),
    }
}
