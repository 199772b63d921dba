//! The row of tools.

use bevy_egui::egui::{Button, Ui};

use super::Editor;
use crate::tools::Subject;

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    ui.horizontal_wrapped(|ui| {
        let mut is_on_pattern = false;
        for index in 0..editor.tools.all.len() {
            let (about, hint) = (
                editor.tools.all[index].about(),
                editor.tools.all[index].hint(),
            );
            if std::mem::replace(&mut is_on_pattern, about.works_on == Subject::Pattern)
                != is_on_pattern
            {
                ui.separator();
            }
            let button = Button::selectable(editor.tools.is_active(index), about.name)
                .shortcut_text(about.key.name());
            if ui.add(button).on_hover_text(hint).clicked() {
                editor.tools.choose(index, &mut editor.session);
            }
        }
    });
    editor.viewport.hides_pattern &= editor.tools.active().about().works_on != Subject::Pattern;
}
