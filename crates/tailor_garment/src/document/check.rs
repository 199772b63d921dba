//! Checks a document's values and references.

use std::ops::RangeInclusive;

use super::*;
use crate::meshing::EDGES;

/// No coordinate may be further from zero, in metres.
const REACH: f32 = 100.0;
const COORDINATE: RangeInclusive<f32> = -REACH..=REACH;
const LENGTH: RangeInclusive<f32> = 0.0..=REACH;
const CREASE: RangeInclusive<f32> = -180.0..=180.0;
const ANGLE: RangeInclusive<f32> = -3600.0..=3600.0;
const SCALE: RangeInclusive<f32> = 0.1..=10.0;
const UNIT: RangeInclusive<f32> = 1e-6..=1e3;

type Checked = Result<(), String>;

fn within(what: &str, values: &[f32], range: RangeInclusive<f32>) -> Checked {
    match values.iter().find(|value| !range.contains(value)) {
        Some(value) => Err(format!(
            "{what} is {value}, and must be from {} to {}",
            range.start(),
            range.end()
        )),
        None => Ok(()),
    }
}

impl Garment {
    /// Checks that every value is in range and every index exists. Outlines that cross themselves
    /// are found by [meshing](Self::mesh).
    pub fn check(&self) -> Result<(), PatternError> {
        PatternError::limit("pieces", self.pieces.len(), Self::MAX_PIECES)?;
        PatternError::limit("edges and marks", self.part_count(), Self::MAX_PARTS)?;
        for piece in &self.pieces {
            check_piece(piece).map_err(|fault| PatternError::invalid(piece.label(), fault))?;
        }
        for (index, seam) in self.seams.iter().enumerate() {
            self.check_seam(index, seam)?;
        }
        for (index, band) in self.bands.iter().enumerate() {
            self.check_runs(&band.along)
                .and(within("its width", &[band.width], LENGTH))
                .and(within("its length", &[band.length], SCALE))
                .and(within("its stiffening", &[band.stiffening], 0.01..=1000.0))
                .map_err(|fault| PatternError::invalid(format!("band {index}"), fault))?;
        }
        let pairs = self.pairs.iter().enumerate().map(|it| ("pair", it));
        for (kind, (index, pair)) in
            pairs.chain(self.merges.iter().enumerate().map(|it| ("merge", it)))
        {
            pair.iter()
                .try_for_each(|&(piece, spot)| check_spot(self.piece(piece)?, spot))
                .map_err(|fault| PatternError::invalid(format!("{kind} {index}"), fault))?;
        }
        check_studio(&self.studio).map_err(|fault| PatternError::invalid("the studio", fault))?;
        self.figure.iter().try_for_each(|figure| {
            within("a coordinate", figure.shoulders.as_ref(), COORDINATE)
                .and(within("the stature", &[figure.stature], 0.01..=REACH))
                .and(within(
                    "the shoulders' width",
                    &[figure.shoulder_width],
                    LENGTH,
                ))
                .and(within("a girth", &figure.girths, LENGTH))
                .map_err(|fault| PatternError::invalid("the figure", fault))
        })
    }

    pub(super) fn check_seam(&self, index: usize, seam: &Seam) -> Result<(), PatternError> {
        self.check_runs(&seam.a)
            .and(self.check_runs(&seam.b))
            .and(within("its angle", &[seam.angle], CREASE))
            .and(within("its gather", &[seam.gather], 0.0..=0.7))
            .map_err(|fault| PatternError::invalid(format!("seam {index}"), fault))
    }

    fn part_count(&self) -> usize {
        let panels = self.pieces.iter().filter_map(Piece::panel).map(|panel| {
            let edges = panel.outlines().map(|outline| outline.edges.len());
            edges.chain(panel.cuts.iter().map(Vec::len)).sum::<usize>()
                + panel.folds.len()
                + panel.removed.len()
        });
        let marks = self.pieces.iter().map(|it| it.pins.len() + it.dabs.len());
        let seams = self.seams.iter().map(|seam| seam.a.len() + seam.b.len());
        let bands = self.bands.iter().map(|band| band.along.len());
        panels.chain(marks).chain(seams).chain(bands).sum::<usize>()
            + self.pairs.len()
            + self.merges.len()
            + self.studio.props.len()
    }

    fn piece(&self, index: usize) -> Result<&Piece, String> {
        (self.pieces.get(index)).ok_or_else(|| format!("there is no piece {index}"))
    }

    fn check_runs(&self, runs: &[Run]) -> Checked {
        if runs.is_empty() {
            return Err("it has a side with no edges".into());
        }
        runs.iter().try_for_each(|run| {
            let (piece, edge) = (self.piece(run.piece)?, run.edge);
            if edge >= piece.edge_count() {
                return Err(format!("{} has no edge {edge}", piece.label()));
            }
            within("the end of a run", &[run.from, run.to], 0.0..=1.0)
                .map_err(|fault| format!("{}, edge {edge}: {fault}", piece.label()))
        })
    }
}

impl Piece {
    /// How messages name it.
    pub(crate) fn label(&self) -> String {
        let kind = self.panel().map_or("mesh", |_| "panel");
        format!("{kind} {:?}", self.name)
    }
}

fn check_piece(piece: &Piece) -> Checked {
    let placement = piece.placement;
    within("its place", placement.translation.as_ref(), COORDINATE)?;
    within("its rotation", placement.rotation.as_ref(), ANGLE)?;
    let wrap = placement.wrap.map(f32::abs);
    within("its wrap radius", wrap.as_slice(), 0.001..=REACH)?;
    (piece.fabric.fabric().check()).map_err(|error| error.to_string())?;
    if let Print::Image(path) = &piece.print {
        check_path(path)?;
    }
    match &piece.form {
        Form::Panel(panel) => check_panel(panel)?,
        Form::Mesh(mesh) => check_mesh(mesh)?,
    }
    for pin in &piece.pins {
        check_spot(piece, pin.at)?;
        within("a pin's radius or slack", &[pin.radius, pin.slack], LENGTH)?;
    }
    piece.dabs.iter().try_for_each(|dab| {
        check_spot(piece, dab.at)?;
        within("a dab's radius", &[dab.radius], 1e-4..=REACH)?;
        within("a dab's scale", &[dab.scale], SCALE)
    })
}

fn check_panel(panel: &Panel) -> Checked {
    let edges = panel.outlines().flat_map(|outline| &outline.edges);
    for (index, edge) in edges.enumerate() {
        let controls = match edge.curve {
            Curve::Line => [0.0; 4],
            Curve::Quadratic(a) => [a.x, a.y, 0.0, 0.0],
            Curve::Cubic(a, b) => [a.x, a.y, b.x, b.y],
            Curve::Arc(height) => [height; 4],
        };
        within("a coordinate in metres", edge.start.as_ref(), COORDINATE)
            .and(within("its curve", &controls, COORDINATE))
            .map_err(|fault| format!("edge {index}: {fault}"))?;
    }
    for outline in panel.outlines() {
        let mut lengths = (0..outline.edges.len()).map(|edge| outline.edge_length(edge));
        if outline.edges.len() < 2 || lengths.all(|length| length < 1e-4) {
            return Err("an outline needs at least two edges that have a length".into());
        }
    }
    within("its grain", &[panel.grain], ANGLE)?;
    for fold in &panel.folds {
        within("a fold's angle", &[fold.angle], CREASE)?;
    }
    (panel.line_points().chain(panel.removed.iter().copied()))
        .try_for_each(|point| within("a point of a fold or cut", point.as_ref(), COORDINATE))
}

fn check_mesh(mesh: &MeshPiece) -> Checked {
    let count = mesh.positions.len();
    for position in &mesh.positions {
        within("a coordinate in metres", position.as_ref(), COORDINATE)?;
    }
    if ![0, count].contains(&mesh.uvs.len()) || !mesh.uvs.iter().all(|uv| uv.is_finite()) {
        return Err("it needs one finite UV for each vertex, or none".into());
    }
    if mesh.triangles.is_empty() {
        return Err("it has no triangles".into());
    }
    if mesh.edges.iter().any(Vec::is_empty) {
        return Err("it has an edge with no vertices".into());
    }
    within("its unit", mesh.unit.as_slice(), UNIT)?;
    let mut used = (mesh.triangles.as_flattened().iter())
        .chain(mesh.welds.as_flattened())
        .chain(mesh.edges.iter().flatten());
    match used.find(|&&vertex| vertex as usize >= count) {
        Some(vertex) => Err(format!("it has no vertex {vertex}")),
        None => Ok(()),
    }
}

fn check_spot(piece: &Piece, spot: Spot) -> Checked {
    match (&piece.form, spot) {
        (Form::Panel(_), Spot::Flat(point)) => within("a spot", point.as_ref(), COORDINATE),
        (Form::Mesh(mesh), Spot::Vertex(vertex)) if (vertex as usize) < mesh.positions.len() => {
            Ok(())
        }
        _ => Err(format!("{spot:?} is not a place on {}", piece.label())),
    }
}

fn check_studio(studio: &Studio) -> Checked {
    within("the edge length", &[studio.edge], EDGES)?;
    within("the wind", studio.wind.as_ref(), COORDINATE)?;

    studio.props.iter().try_for_each(|prop| match prop.shape {
        PropShape::Body(Wearer::Model { ref path, unit, .. }) => {
            check_path(path).and(within("the body's unit", &[unit], UNIT))
        }
        PropShape::Body(Wearer::Mannequin(_)) | PropShape::Floor => Ok(()),
        PropShape::Capsule {
            center,
            radius,
            length,
        } => within("a prop's place", center.as_ref(), COORDINATE)
            .and(within("a prop's radius", &[radius], 0.001..=REACH))
            .and(within("a prop's length", &[length], LENGTH)),
    })
}

/// The saved file is text.
fn check_path(path: &std::path::Path) -> Checked {
    (path.to_str().map(drop)).ok_or_else(|| format!("the path {} is not Unicode", path.display()))
}
