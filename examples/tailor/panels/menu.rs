//! The top bar: menus, and the controls that run the cloth.

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, Ui};
use tailor_garment::{Prop, PropShape, Wearer};

use super::Editor;
use crate::{
    files::{Dialog, Files, Request, Sample},
    scene::FitMap,
    session::{Item, Playback, Session},
};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding = egui::vec2(8.0, 3.0);
        ui.menu_button("File", |ui| file_menu(ui, &mut editor.files));
        ui.menu_button("Edit", |ui| edit_menu(ui, &mut editor.session));
        ui.menu_button("Add", |ui| {
            add_menu(ui, &mut editor.session, &mut editor.files)
        });
        ui.separator();
        playback(ui, &mut editor.session);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            views(ui, editor)
        });
    });
}

fn entry(ui: &mut Ui, text: &str, keys: &str) -> bool {
    ui.add(Button::new(text).shortcut_text(keys)).clicked()
}

fn file_menu(ui: &mut Ui, files: &mut Files) {
    let requests = &mut files.requests;
    let mut offer = |ui: &mut Ui, text: &str, keys: &str, request| {
        requests.extend(entry(ui, text, keys).then_some(request))
    };
    offer(ui, "New", "Ctrl+N", Request::New);
    ui.menu_button("New from a sample", |ui| {
        Sample::ALL
            .into_iter()
            .for_each(|it| offer(ui, it.name(), "", Request::Sample(it)))
    });
    offer(ui, "Open…", "Ctrl+O", Request::Ask(Dialog::Open));
    ui.separator();
    offer(ui, "Save", "Ctrl+S", Request::Save);
    offer(ui, "Save as…", "Ctrl+Shift+S", Request::Ask(Dialog::SaveAs));
    for (text, extension) in [
        ("Export a GLB…", "glb"),
        ("Export an OBJ…", "obj"),
        ("Export the pattern as SVG…", "svg"),
    ] {
        offer(ui, text, "", Request::Ask(Dialog::Export(extension)));
    }
    ui.separator();
    let types = entry(ui, "Type a path…", "Ctrl+L");
    offer(ui, "Quit", "Ctrl+Q", Request::Quit);
    if types {
        files.type_a_path();
    }
}

fn edit_menu(ui: &mut Ui, session: &mut Session) {
    let offer = |ui: &mut Ui, verb: &str, what: Option<&str>, keys: &str| {
        let text = format!("{verb} {}", what.unwrap_or_default().to_lowercase());
        ui.add_enabled(what.is_some(), Button::new(text).shortcut_text(keys))
            .clicked()
    };
    if offer(ui, "Undo", session.bench.undo_label(), "Ctrl+Z") {
        session.undo();
    }
    if offer(ui, "Redo", session.bench.redo_label(), "Ctrl+Shift+Z") {
        session.redo();
    }
    if offer(
        ui,
        "Delete",
        session.selection.and(Some("the selection")),
        "Del",
    ) {
        session
            .selection
            .into_iter()
            .for_each(|item| session.delete(item));
    }
}

fn add_menu(ui: &mut Ui, session: &mut Session, files: &mut Files) {
    for (text, dialog) in [
        ("Pieces from a file…", Dialog::Add),
        ("Body from a file…", Dialog::Body),
    ] {
        files
            .requests
            .extend(entry(ui, text, "").then_some(Request::Ask(dialog)));
    }
    ui.separator();
    if entry(ui, "Mannequin", "") {
        session.set("Change body", |it| {
            it.studio
                .set_wearer("Mannequin", Wearer::Mannequin(default()))
        });
        session.selection = Some(Item::Prop(0));
    }
    let capsule = |radius, length| PropShape::Capsule {
        center: Vec3::new(0.8, 0.6, 0.0),
        radius,
        length,
    };
    for (name, shape) in [
        ("Floor", PropShape::Floor),
        ("Ball", capsule(0.25, 0.0)),
        ("Post", capsule(0.1, 1.0)),
    ] {
        if entry(ui, name, "") {
            session.set("Add collider", |it| {
                it.studio.props.push(Prop::new(name, shape))
            });
            session.selection = session
                .bench
                .garment()
                .studio
                .props
                .len()
                .checked_sub(1)
                .map(Item::Prop);
        }
    }
}

fn playback(ui: &mut Ui, session: &mut Session) {
    let button = |text: &'static str, key: &'static str| Button::new(text).shortcut_text(key);
    let is_running = session.playback == Playback::Running;
    let run = button(if is_running { "⏸ Stop" } else { "▶ Run" }, "Space").selected(is_running);
    if ui
        .add(run.min_size(egui::vec2(104.0, 0.0)))
        .on_hover_text("Sews the garment on. Stopping keeps the drape")
        .clicked()
    {
        session.toggle(Playback::Running);
    }
    if ui
        .add(button("Step", "."))
        .on_hover_text("Runs for 1/60 s")
        .clicked()
    {
        session.step();
    }
    if ui
        .add(button("Reset", "Backspace"))
        .on_hover_text("Goes back to the layout")
        .clicked()
    {
        session.reset();
    }
    let walk = button("Walk", "L").selected(session.playback == Playback::Walking);
    if ui
        .add(walk)
        .on_hover_text("Tries the garment on the walking mannequin")
        .clicked()
    {
        session.toggle(Playback::Walking);
    }
}

/// From right to left.
fn views(ui: &mut Ui, editor: &mut Editor) {
    editor.viewport.hides_pattern ^= ui
        .selectable_label(!editor.viewport.hides_pattern, "Pattern")
        .clicked();
    editor.viewport.framings += u32::from(entry(ui, "Frame", "F"));
    ui.separator();
    ui.toggle_value(&mut editor.shown.vertices, "Vertices");
    ui.toggle_value(&mut editor.shown.wireframe, "Wireframe");
    ui.separator();
    for (text, map) in [("Distance", FitMap::Distance), ("Stretch", FitMap::Stretch)] {
        let is_shown = editor.shown.fit_map == Some(map);
        if ui.selectable_label(is_shown, text).clicked() {
            editor.shown.fit_map = (!is_shown).then_some(map);
        }
    }
    ui.weak("Fit map");
}
