//! Draws a new panel, corner by corner.

use bevy_egui::egui::{Key, Stroke};
use tailor_garment::{Outline, Piece, Placement};

use super::*;
use crate::panels::centimetres;

/// A click within so many pixels of the first corner closes the outline.
const CLOSING: f32 = 8.0;

#[derive(Default)]
pub struct Draw {
    placement: Placement,
    corners: Vec<Vec2>,
}

/// To the nearest centimetre, or millimetre when the view is close enough to tell.
pub fn snapped(point: Vec2, pixels_to_a_metre: f32) -> Vec2 {
    let steps = if pixels_to_a_metre < 1000.0 {
        100.0
    } else {
        1000.0
    };
    (point * steps).round() / steps + 0.0
}

impl Draw {
    fn finish(&mut self, session: &mut Session) {
        let outline = Outline::polygon(self.corners.iter().copied());
        // Its right side faces out, whichever way round it was drawn.
        let outline = if outline.area() < 0.0 {
            outline.reversed()
        } else {
            outline
        };
        let name = if self.placement.translation.z < 0.0 {
            "Back"
        } else {
            "Front"
        };
        let mut piece = Piece {
            placement: self.placement,
            ..Piece::panel_of(name, outline)
        };
        if let Some(last) = session.bench.garment().pieces.last() {
            (piece.fabric, piece.color, piece.print) =
                (last.fabric, last.color, last.print.clone());
        }
        // A refused outline is kept, so that the corner at fault can be taken back.
        if let Some(piece) = session.edit("Draw panel", |edit| Ok(edit.add_piece(piece))) {
            session.selection = Some(Item::Piece(piece));
            self.forget();
        }
    }
}

impl Tool for Draw {
    fn about(&self) -> About {
        About {
            name: "Draw panel",
            key: Key::N,
            works_on: Subject::Pattern,
        }
    }

    fn hint(&self) -> &'static str {
        match self.corners.len() {
            0 => {
                "In the pattern view, click a panel's first corner, over the body's front or its back."
            }
            _ => {
                "Click more corners, then the first again or Enter. Right-click takes one back, and Esc cancels."
            }
        }
    }

    fn act(&mut self, session: &mut Session, canvas: &Canvas) {
        let Some(sheet) = canvas.sheet() else { return };
        if let Some(pointer) = canvas.pointer().filter(|_| self.corners.is_empty()) {
            self.placement = sheet.placement_at(pointer);
        }
        let frame = sheet.frame_about(&self.placement, Vec2::ZERO);
        let can_close = self.corners.len() >= 3;
        let closes = can_close
            && canvas
                .pointer()
                .is_some_and(|at| at.distance(frame.to_screen(self.corners[0])) < CLOSING);
        let next = canvas.pointer().map(|at| {
            if closes {
                self.corners[0]
            } else {
                snapped(frame.to_panel(at), sheet.scale)
            }
        });

        let points = Vec::from_iter(
            self.corners
                .iter()
                .copied()
                .chain(next)
                .map(|it| frame.to_screen(it)),
        );
        canvas
            .painter
            .line(points.clone(), Stroke::new(1.5, theme::PICKED));
        points
            .into_iter()
            .for_each(|at| _ = canvas.painter.circle_filled(at, 3.0, theme::PICKED));
        if let Some(next) = next {
            let length = self.corners.last().map_or(String::new(), |last| {
                centimetres(last.distance(next)) + "\n"
            });
            canvas.label(format!(
                "{length}{:.0} cm across, {:.0} cm up",
                100.0 * next.x,
                100.0 * next.y
            ));
        }

        let enters = canvas
            .response
            .ctx
            .input(|input| input.key_pressed(Key::Enter));
        if (closes && canvas.is_clicked()) || (can_close && enters) {
            self.finish(session);
        } else if canvas.is_clicked() {
            self.corners.extend(next);
            self.corners.dedup();
        } else if canvas.response.secondary_clicked() {
            self.corners.pop();
        }
    }

    fn forget(&mut self) {
        self.corners.clear();
    }
}
