//! Drags a panel's corners, edges and curves.

use bevy_egui::egui::{Key, Pos2, Stroke};
use tailor_garment::{Curve, Edit, EditError, Garment, Panel};

use super::{draw::snapped, *};
use crate::sheet::Sheet;

/// How near the pointer must be to a handle, in pixels.
const REACH: f32 = 7.0;

#[derive(Clone, Copy, PartialEq)]
enum Handle {
    Corner(usize),
    /// The middle of an edge, which curves it.
    Middle(usize),
    /// One of the two control points of a cubic edge.
    Control(usize, usize),
    Edge(usize),
    Whole,
}

#[derive(Default)]
pub struct Reshape {
    /// The piece, what is held of it, and where on the screen that has been taken to so far.
    held: Option<(usize, Handle, Pos2)>,
}

/// The handles that are points, with their places.
fn points(panel: &Panel) -> Vec<(Handle, Vec2)> {
    let edges = panel
        .outlines()
        .flat_map(|outline| (0..outline.edges.len()).map(move |it| (outline, it)));
    let mut points = Vec::new();
    for (edge, (outline, index)) in edges.enumerate() {
        let [start, end] = outline.ends(index);
        let place = |relative: Vec2| start + (end - start).rotate(relative);
        points.push((Handle::Corner(edge), start));
        match outline.edges[index].curve {
            Curve::Line => points.push((Handle::Middle(edge), start.midpoint(end))),
            Curve::Arc(height) => {
                points.push((Handle::Middle(edge), place(Vec2::new(0.5, height))))
            }
            Curve::Quadratic(control) => {
                points.push((Handle::Middle(edge), place(control.midpoint(Vec2::X / 2.0))))
            }
            Curve::Cubic(a, b) => points.extend(
                [a, b]
                    .into_iter()
                    .enumerate()
                    .map(|(end, it)| (Handle::Control(edge, end), place(it))),
            ),
        }
    }
    points
}

/// The selected panel comes first, since panels overlap.
fn find(session: &Session, sheet: &Sheet, at: Pos2) -> Option<(usize, Handle)> {
    let hit = sheet.hit(&session.bench, at, REACH).map(|hit| hit.piece);
    let near = |index: usize| {
        let piece = &session.bench.garment().pieces[index];
        let (panel, frame) = (piece.panel().filter(|_| !piece.hidden)?, sheet.frame(piece));
        let gaps = points(panel)
            .into_iter()
            .map(|(handle, point)| (frame.to_screen(point).distance(at), handle));
        let point = gaps
            .filter(|it| it.0 < REACH)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|it| it.1);
        let edge = Some(panel.nearest_on_outlines()(frame.to_panel(at)))
            .filter(|it| it.gap * sheet.scale < REACH);
        Some((index, point.or(edge.map(|it| Handle::Edge(it.edge)))?))
    };
    (session
        .selected_piece()
        .into_iter()
        .chain(hit)
        .find_map(near))
    .or(hit.map(|piece| (piece, Handle::Whole)))
}

fn drag(
    edit: &mut Edit,
    sheet: &Sheet,
    (piece, handle, from): (usize, Handle, Pos2),
    to: Pos2,
) -> Result<(), EditError> {
    let own = edit
        .garment
        .pieces
        .get(piece)
        .ok_or(EditError::Missing("piece", piece))?;
    let frame = if handle == Handle::Whole {
        sheet.half_of(own)
    } else {
        sheet.frame(own)
    };
    let [from, to] = [from, to].map(|at| snapped(frame.to_panel(at), sheet.scale));
    match handle {
        Handle::Corner(corner) => edit.edge(piece, corner)?.start = to,
        Handle::Middle(edge) => edit.bend_edge(piece, edge, to)?,
        Handle::Edge(edge) => edit.move_edge(piece, edge, to - from)?,
        Handle::Whole => {
            edit.garment.pieces[piece].placement.translation += (to - from).extend(0.0)
        }
        Handle::Control(edge, which) => {
            let [start, end] =
                ends(edit.garment, piece, edge).ok_or(EditError::Missing("edge", edge))?;
            if let Curve::Cubic(first, second) = &mut edit.edge(piece, edge)?.curve {
                *[first, second][which] = Curve::relative(start, to, end);
            }
        }
    }
    Ok(())
}

fn ends(garment: &Garment, piece: usize, edge: usize) -> Option<[Vec2; 2]> {
    let (outline, edge) = garment.pieces.get(piece)?.panel()?.edge(edge)?;
    Some(outline.ends(edge))
}

fn draw(
    session: &Session,
    canvas: &Canvas,
    sheet: &Sheet,
    index: usize,
    hovered: Option<Handle>,
) -> Option<()> {
    let piece = session.bench.garment().pieces.get(index)?;
    let (panel, frame) = (piece.panel()?, sheet.frame(piece));
    if let Some((outline, edge)) = hovered.and_then(|it| {
        if let Handle::Edge(edge) = it {
            panel.edge(edge)
        } else {
            None
        }
    }) {
        let line = outline
            .polyline(edge, 1e-3)
            .into_iter()
            .map(|it| frame.to_screen(it));
        canvas
            .painter
            .line(line.collect(), Stroke::new(3.0, theme::HOVERED));
    }
    for (handle, point) in points(panel) {
        let (at, color) = (
            frame.to_screen(point),
            if Some(handle) == hovered {
                theme::HOVERED
            } else {
                theme::ACCENT
            },
        );
        if let Handle::Control(edge, which) = handle {
            let corner = ends(session.bench.garment(), index, edge)?[which];
            canvas
                .painter
                .line_segment([at, frame.to_screen(corner)], Stroke::new(1.0, color));
        }
        match handle {
            Handle::Corner(_) => {
                canvas
                    .painter
                    .circle(at, 3.5, color, Stroke::new(1.0, theme::INK))
            }
            _ => canvas
                .painter
                .circle(at, 2.5, theme::INK, Stroke::new(1.0, color)),
        };
    }
    Some(())
}

impl Tool for Reshape {
    fn about(&self) -> About {
        About {
            name: "Reshape",
            key: Key::V,
            works_on: Subject::Pattern,
        }
    }

    fn hint(&self) -> &'static str {
        "Drag a corner, an edge, or its middle to curve it. Double-click adds a corner, and right-click removes one."
    }

    fn act(&mut self, session: &mut Session, canvas: &Canvas) {
        let Some(sheet) = canvas.sheet() else { return };
        if let Some(start) = canvas.drag_start() {
            self.held = find(session, sheet, start).map(|(piece, handle)| (piece, handle, start));
        }
        let hovered = self
            .held
            .map(|it| (it.0, it.1))
            .or_else(|| find(session, sheet, canvas.pointer()?));
        if canvas.is_clicked() || self.held.is_some() {
            session.selection = hovered.map(|it| Item::Piece(it.0));
        }
        if let Some((held, pointer)) = self
            .held
            .as_mut()
            .zip(canvas.pointer())
            .filter(|(held, pointer)| held.2 != *pointer)
            && session
                .edit("Reshape", |edit| drag(edit, sheet, *held, pointer))
                .is_some()
        {
            held.2 = pointer;
        }
        self.held.take_if(|_| canvas.drag_ends());
        match hovered.zip(canvas.pointer()) {
            Some(((piece, Handle::Corner(corner)), _)) if canvas.response.secondary_clicked() => {
                session.edit("Remove corner", |edit| edit.remove_corner(piece, corner));
            }
            Some(((index, Handle::Edge(_) | Handle::Middle(_)), at))
                if canvas.response.double_clicked() =>
            {
                let piece = &session.bench.garment().pieces[index];
                if let Some(nearest) = piece
                    .panel()
                    .map(|it| it.nearest_on_outlines()(sheet.frame(piece).to_panel(at)))
                {
                    session.edit("Add corner", |edit| {
                        edit.add_corner(index, nearest.edge, nearest.fraction)
                    });
                }
            }
            _ => {}
        }
        for piece in session
            .selected_piece()
            .into_iter()
            .chain(hovered.map(|it| it.0))
        {
            draw(
                session,
                canvas,
                sheet,
                piece,
                hovered.filter(|it| it.0 == piece).map(|it| it.1),
            );
        }
    }

    fn forget(&mut self) {
        self.held = None;
    }

    fn is_dragging(&self) -> bool {
        self.held.is_some()
    }
}
