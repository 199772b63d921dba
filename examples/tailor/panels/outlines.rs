//! The lines of the pattern view: outlines with their lengths, and seams with their mismatches.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, Pos2, Stroke};
use tailor_garment::{Garment, Run};

use super::{Editor, theme};
use crate::{canvas::Canvas, session::Item, sheet::Sheet};

/// How far a drawn curve may be from the true one, in metres.
const TOLERANCE: f32 = 2e-4;
/// A seam whose sides differ by less than this, in metres, matches.
const MATCHING: f32 = 0.002;
/// An edge that is shorter than so many pixels has no room for its length.
const LABELLED: f32 = 22.0;

/// A line on a piece, each point with its distance along it.
#[derive(Clone)]
struct Line {
    piece: usize,
    points: Vec<(f32, Vec2)>,
}

impl Line {
    fn new(piece: usize, points: Vec<Vec2>) -> Self {
        let measured = points.iter().scan((0.0, points[0]), |last, &point| {
            *last = (last.0 + last.1.distance(point), point);
            Some(*last)
        });
        Self {
            piece,
            points: measured.collect(),
        }
    }

    fn length(&self) -> f32 {
        self.points[self.points.len() - 1].0
    }

    fn at(&self, fraction: f32) -> Vec2 {
        let distance = fraction * self.length();
        let after = self
            .points
            .partition_point(|it| it.0 < distance)
            .min(self.points.len() - 1);
        let (from, to) = (self.points[after.saturating_sub(1)], self.points[after]);
        from.1
            .lerp(to.1, (distance - from.0) / (to.0 - from.0).max(1e-9))
    }

    fn part(&self, run: &Run) -> Self {
        let (from, to) = (run.from.min(run.to), run.from.max(run.to));
        let between = self
            .points
            .iter()
            .filter(|it| (from..to).contains(&(it.0 / self.length())));
        Self::new(
            self.piece,
            [self.at(from)]
                .into_iter()
                .chain(between.map(|it| it.1))
                .chain([self.at(to)])
                .collect(),
        )
    }
}

/// Worked out once for each state of the document.
#[derive(Default)]
pub struct Outlines {
    /// For each piece.
    edges: Vec<Vec<Line>>,
    /// For each side of each seam, its runs and how much longer it is than the other.
    seams: Vec<[(Vec<Line>, f32); 2]>,
}

impl Outlines {
    pub fn new(garment: &Garment) -> Self {
        let edges = Vec::from_iter(garment.pieces.iter().enumerate().map(|(index, piece)| {
            let outlines = piece.panel().into_iter().flat_map(|panel| panel.outlines());
            Vec::from_iter(outlines.flat_map(|it| {
                (0..it.edges.len()).map(move |edge| Line::new(index, it.polyline(edge, TOLERANCE)))
            }))
        }));
        let seams = garment.seams.iter().map(|seam| {
            [[&seam.a, &seam.b], [&seam.b, &seam.a]].map(|[own, other]| {
                let lines = own
                    .iter()
                    .filter_map(|run| Some(edges[run.piece].get(run.edge)?.part(run)));
                (
                    lines.collect(),
                    garment.length_of(own) - garment.length_of(other),
                )
            })
        });
        Self {
            seams: seams.collect(),
            edges,
        }
    }

    pub(super) fn draw(&self, canvas: &Canvas, sheet: &Sheet, editor: &Editor) {
        let (session, painter) = (&editor.session, &canvas.painter);
        let garment = session.bench.garment();
        let place =
            |line: &Line, point: Vec2| sheet.frame(&garment.pieces[line.piece]).to_screen(point);
        let stroke = |line: &Line, width: f32, color: Color32| {
            if !garment.pieces[line.piece].hidden {
                painter.line(
                    line.points.iter().map(|it| place(line, it.1)).collect(),
                    Stroke::new(width, color),
                );
            }
        };
        for (index, piece) in garment.pieces.iter().enumerate().filter(|it| !it.1.hidden) {
            let Some(panel) = piece.panel() else { continue };
            let (frame, is_selected) =
                (sheet.frame(piece), session.selected_piece() == Some(index));
            self.edges[index].iter().for_each(|edge| {
                stroke(
                    edge,
                    1.0,
                    if is_selected {
                        theme::HOVERED
                    } else {
                        theme::FAINT
                    },
                )
            });
            for cut in &panel.cuts {
                painter.line(
                    cut.iter().map(|&it| frame.to_screen(it)).collect(),
                    Stroke::new(1.5, theme::TEXT),
                );
            }
            for fold in &panel.folds {
                painter.extend(egui::Shape::dashed_line(
                    &fold.line.map(|it| frame.to_screen(it)),
                    (1.0, theme::TEXT),
                    4.0,
                    3.0,
                ));
            }
            let middle = self.edges[index]
                .iter()
                .map(|edge| edge.at(0.5))
                .sum::<Vec2>()
                / self.edges[index].len() as f32;
            let [from, to] = [-0.04, 0.04].map(|it| {
                frame.to_screen(middle + Vec2::from_angle(panel.grain.to_radians()).perp() * it)
            });
            painter.arrow(from, to - from, (1.0, theme::TEXT.gamma_multiply(0.5)));
        }
        let mut tags = Vec::<(Pos2, f32)>::new();
        for (index, sides) in self
            .seams
            .iter()
            .enumerate()
            .filter(|it| !garment.seams[it.0].hidden)
        {
            let is_selected = session.selection == Some(Item::Seam(index));
            for (lines, excess) in sides {
                lines.iter().for_each(|line| {
                    stroke(
                        line,
                        if is_selected { 4.0 } else { 2.0 },
                        editor.twists.color(index),
                    )
                });
                let longest = lines
                    .iter()
                    .filter(|it| !garment.pieces[it.piece].hidden)
                    .max_by(|a, b| a.length().total_cmp(&b.length()));
                if let Some(line) = longest.filter(|_| *excess > MATCHING) {
                    tags.push((place(line, line.at(0.25)), *excess));
                }
            }
        }
        mismatches(canvas, tags);
        let hovered = canvas.hovered(&session.bench).map(|hit| hit.piece);
        let measured = (0..garment.pieces.len()).filter(|&it| {
            [hovered, session.selected_piece()].contains(&Some(it)) && !garment.pieces[it].hidden
        });
        for edge in measured
            .flat_map(|piece| &self.edges[piece])
            .filter(|edge| edge.length() * sheet.scale > LABELLED)
        {
            let piece = &garment.pieces[edge.piece];
            let side = piece
                .panel()
                .map_or(1.0, |panel| panel.outline.area().signum());
            let outwards = (edge.at(0.49) - edge.at(0.51)).perp().normalize_or_zero() * side;
            let at: Pos2 = place(edge, edge.at(0.5) + outwards * 14.0 / sheet.scale);
            painter.text(
                at,
                Align2::CENTER_CENTER,
                format!("{:.1}", 100.0 * edge.length()),
                egui::FontId::proportional(10.5),
                theme::TEXT,
            );
        }
    }
}

/// Where they would overlap, the largest is shown.
fn mismatches(canvas: &Canvas, mut tags: Vec<(Pos2, f32)>) {
    tags.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut taken = Vec::<egui::Rect>::new();
    for (at, excess) in tags {
        let area = egui::Rect::from_center_size(at, egui::vec2(34.0, 16.0));
        if !taken.iter().any(|other| other.intersects(area)) {
            canvas.tag(
                at,
                Align2::CENTER_CENTER,
                format!("+{:.1}", 100.0 * excess),
                theme::PICKED,
            );
            taken.push(area);
        }
    }
}
