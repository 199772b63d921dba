//! The keyboard.

use bevy::{
    ecs::system::SystemParam,
    input::keyboard::{self, KeyboardInput},
    prelude::*,
};
use bevy_egui::{
    egui::{self, Key, Modifiers},
    helpers::{bevy_to_egui_key, bevy_to_egui_physical_key},
};

use super::Editor;
use crate::{
    files::{Dialog, Request},
    session::Playback,
};

/// egui knows only the modifiers that a frame ends with, and would miss a quick Ctrl+S in a slow one.
#[derive(SystemParam)]
pub(super) struct Keyboard<'w, 's> {
    input: MessageReader<'w, 's, KeyboardInput>,
    held: Local<'s, Modifiers>,
}

impl Keyboard<'_, '_> {
    fn presses(&mut self) -> Vec<(Key, Modifiers)> {
        let mut presses = Vec::new();
        for input in self.input.read() {
            let is_down = input.state.is_pressed();
            match &input.logical_key {
                keyboard::Key::Control | keyboard::Key::Super => self.held.command = is_down,
                keyboard::Key::Shift => self.held.shift = is_down,
                logical => {
                    // By its place, on a layout with no Latin letters.
                    let key =
                        bevy_to_egui_key(logical).or(bevy_to_egui_physical_key(&input.key_code));
                    let counts = |key: &Key| {
                        is_down && (!input.repeat || matches!(key, Key::Z | Key::Period))
                    };
                    presses.extend(key.filter(counts).map(|key| (key, *self.held)));
                }
            }
        }
        presses
    }
}

pub(super) fn take_keys(context: &egui::Context, keyboard: &mut Keyboard, editor: &mut Editor) {
    let (presses, is_typing) = (keyboard.presses(), context.text_edit_focused());
    if !editor.files.prompts.is_empty() {
        return;
    }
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
