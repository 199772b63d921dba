//! Questions that must be answered first.

use std::path::PathBuf;

use bevy_egui::egui::{self, Ui};

use super::theme;
use crate::{
    files::{Files, Prompt, Request, is_mesh},
    session::Session,
};

pub fn show(context: &egui::Context, files: &mut Files, session: &Session) {
    let Some(mut prompt) = files.prompts.pop_front() else {
        return;
    };
    let modal = egui::Modal::new("prompt".into())
        .frame(egui::Frame::popup(&context.global_style()).inner_margin(16.0));
    let shown = modal.show(context, |ui| {
        ui.set_width(400.0);
        ui.spacing_mut().item_spacing.y = 10.0;
        ask(ui, &mut prompt, files, session)
    });
    if !shown.inner && !context.input(|input| input.key_pressed(egui::Key::Escape)) {
        files.prompts.push_front(prompt);
    } else if matches!(prompt, Prompt::Replace(_)) && files.requests.is_empty() {
        files.after_saving = None;
    }
}

/// A row of buttons, and Cancel. Returns whether one was pressed.
fn offer(
    ui: &mut Ui,
    files: &mut Files,
    choices: impl IntoIterator<Item = (&'static str, Request)>,
) -> bool {
    let chosen = ui.horizontal(|ui| {
        let mut is_answered = false;
        for (text, request) in choices {
            if ui.button(text).clicked() {
                files.requests.push_back(request);
                is_answered = true;
            }
        }
        is_answered | ui.button("Cancel").clicked()
    });
    chosen.inner
}

fn uses(path: PathBuf) -> impl Iterator<Item = (&'static str, Request)> {
    let as_body = is_mesh(&path).then(|| ("Use as the body", Request::Body(path.clone())));
    [
        ("Open", Request::Open(path.clone())),
        ("Add", Request::Add(path)),
    ]
    .into_iter()
    .chain(as_body)
}

/// Returns whether it was answered.
fn ask(ui: &mut Ui, prompt: &mut Prompt, files: &mut Files, session: &Session) -> bool {
    match prompt {
        Prompt::Unsaved(request) => {
            ui.strong(format!("Save the changes to {}?", session.name));
            let is_answered = offer(
                ui,
                files,
                [
                    ("Save", Request::Save),
                    ("Discard them", Request::Regardless(request.clone().into())),
                ],
            );
            if matches!(files.requests.back(), Some(Request::Save)) {
                files.after_saving = Some(request.clone());
            }
            is_answered
        }
        Prompt::Replace(path) => {
            ui.strong(format!("Replace {}?", path.display()));
            if session.path.as_ref() == Some(path) {
                ui.label("It may have changes that were not made here. Save as keeps both.");
            }
            offer(
                ui,
                files,
                [("Replace it", Request::Overwrite(path.clone()))],
            )
        }
        Prompt::Dropped(path) => {
            ui.strong(path.file_name().unwrap_or_default().to_string_lossy());
            offer(ui, files, uses(path.clone()))
        }
        Prompt::TypePath(text) => {
            ui.strong("Which file?");
            ui.add(
                egui::TextEdit::singleline(text)
                    .hint_text("skirt.garment.ron, .glb, .obj, .svg or .json")
                    .desired_width(f32::INFINITY),
            )
            .request_focus();
            let path = PathBuf::from(text.trim());
            let choices = [("Save or export", Request::Write(path.clone()))]
                .into_iter()
                .chain(uses(path));
            offer(ui, files, choices.filter(|_| !text.trim().is_empty()))
        }
        Prompt::Recover(recovery) => {
            ui.strong(format!(
                "The tailor stopped with unsaved changes to {}.",
                recovery.name
            ));
            let buttons = ui.horizontal(|ui| {
                ["Bring them back", "Discard them", "Ask next time"]
                    .map(|text| ui.button(text).clicked())
            });
            match buttons.inner {
                [true, ..] => files.requests.push_back(Request::Recover(recovery.clone())),
                [_, true, _] => recovery.discard(),
                _ => {}
            }
            buttons.inner.contains(&true)
        }
        Prompt::Failed(message) => {
            ui.colored_label(theme::ERROR, message.as_str());
            ui.label("Your work is as it was.");
            ui.button("OK").clicked() || ui.input(|input| input.key_pressed(egui::Key::Enter))
        }
    }
}
