//! Cuts a dart into a panel, and sews it.

use bevy_egui::egui::{Key, Stroke};
use tailor_garment::OutlinePoint;

use super::*;
use crate::panels::centimetres;

pub struct Dart {
    /// At its mouth, in metres.
    width: f32,
    mouth: Option<(usize, OutlinePoint)>,
}

impl Default for Dart {
    fn default() -> Self {
        Self {
            width: 0.03,
            mouth: None,
        }
    }
}

impl Dart {
    fn take_pointer(&mut self, session: &mut Session, canvas: &Canvas) -> Option<()> {
        let (sheet, pointer, pieces) = (
            canvas.sheet()?,
            canvas.pointer()?,
            &session.bench.garment().pieces,
        );
        let Some((index, mouth)) = self.mouth else {
            let hit = canvas.hovered(&session.bench)?;
            let mouth = pieces[hit.piece].panel()?.nearest_on_outlines()(hit.flat);
            canvas.painter.circle_filled(
                sheet.frame(&pieces[hit.piece]).to_screen(mouth.point),
                4.0,
                theme::HOVERED,
            );
            self.mouth = canvas.is_clicked().then_some((hit.piece, mouth));
            return Some(());
        };
        let (frame, (outline, edge)) = (
            sheet.frame(pieces.get(index)?),
            pieces[index].panel()?.edge(mouth.edge)?,
        );
        let (tip, half) = (
            frame.to_panel(pointer),
            self.width / 2.0 / outline.edge_length(edge),
        );
        let [left, right] =
            [-half, half].map(|step| frame.to_screen(outline.point(edge, mouth.fraction + step)));
        canvas
            .painter
            .line(vec![left, pointer, right], Stroke::new(1.5, theme::PICKED));
        canvas.label(centimetres(tip.distance(mouth.point)));
        if canvas.is_clicked() {
            session.edit("Add dart", |edit| {
                edit.add_dart(index, mouth.edge, mouth.fraction, self.width, tip)
            });
            self.forget();
        }
        Some(())
    }
}

impl Tool for Dart {
    fn about(&self) -> About {
        About {
            name: "Dart",
            key: Key::T,
            works_on: Subject::Pattern,
        }
    }

    fn hint(&self) -> &'static str {
        match self.mouth {
            None => "In the pattern view, click an edge where the dart opens.",
            Some(_) => "Click its tip, inside the panel. Esc cancels.",
        }
    }

    fn act(&mut self, session: &mut Session, canvas: &Canvas) {
        self.take_pointer(session, canvas);
    }

    fn options(&mut self, ui: &mut Ui, _: &mut Session) {
        crate::panels::form(ui, "dart", |form| {
            _ = form.length("Width", &mut self.width, 0.005..=0.15)
        });
    }

    fn forget(&mut self) {
        self.mouth = None;
    }
}
