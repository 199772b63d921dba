//! The keyboard.

use bevy_egui::egui::{self, Event, Key};

use super::Editor;
use crate::{
    files::{Dialog, Request},
    session::Playback,
};

pub(super) fn take_keys(context: &egui::Context, editor: &mut Editor) {
    if !editor.files.prompts.is_empty() {
        return;
    }
    let is_typing = context.text_edit_focused();
    let presses = context.input(|input| {
        Vec::from_iter(input.events.iter().filter_map(|event| match *event {
            Event::Key {
                key,
                pressed: true,
                repeat,
                modifiers,
                ..
            } if !repeat || matches!(key, Key::Z | Key::Period) => Some((key, modifiers)),
            _ => None,
        }))
    });
    let Editor {
        session,
        tools,
        files,
        viewport,
        ..
    } = editor;
    for (key, modifiers) in presses {
        match (modifiers.command, modifiers.shift, key) {
            (true, false, Key::S) => files.requests.push_back(Request::Save),
            (true, true, Key::S) => files.requests.push_back(Request::Ask(Dialog::SaveAs)),
            (true, _, Key::O) => files.requests.push_back(Request::Ask(Dialog::Open)),
            (true, _, Key::N) => files.requests.push_back(Request::New),
            (true, _, Key::Q) => files.requests.push_back(Request::Quit),
            (true, _, Key::L) => files.type_a_path(),
            _ if is_typing => {}
            (true, false, Key::Z) => session.undo(),
            (true, _, Key::Z | Key::Y) => session.redo(),
            (true, ..) => {}
            (_, _, Key::Space) => {
                // A button that has the focus would take Space as a click.
                context.memory_mut(|memory| memory.stop_text_input());
                session.toggle(Playback::Running);
            }
            (_, _, Key::Period) => session.step(),
            (_, _, Key::Backspace) => session.reset(),
            (_, _, Key::L) => session.toggle(Playback::Walking),
            (_, _, Key::F) => viewport.framings += 1,
            (_, _, Key::Delete) => session
                .selection
                .into_iter()
                .for_each(|item| session.delete(item)),
            (_, _, Key::Escape) => {
                tools.active().forget();
                session.hand = None;
            }
            _ => {
                if let Some(tool) = tools.all.iter_mut().position(|tool| tool.answers_to(key)) {
                    tools.choose(tool, session);
                }
            }
        }
    }
}
