//! The bottom bar: the tool's hint, and what a frame costs.

use bevy_egui::egui::{self, Label, RichText, Ui};

use super::{Editor, theme};
use crate::session::Playback;

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    let step = match editor.session.playback {
        Playback::Running => format!(
            "step {:.1} ms · ",
            1e3 * editor.runner.step_time.as_secs_f32()
        ),
        _ => String::new(),
    };
    let figures = format!(
        "{} vertices · {step}frame {:.1} ms",
        editor.session.bench.positions().len(),
        1e3 * editor.pace.frame_time
    );
    egui::Sides::new().shrink_left().show(
        ui,
        |ui| ui.add(Label::new(editor.tools.active().hint()).truncate()),
        |ui| ui.label(RichText::new(figures).color(theme::FAINT)),
    );
}
