//! The list of pieces, seams and colliders.

use bevy_egui::egui::{self, Button, Color32, RichText, Ui};
use tailor_garment::Garment;

use super::{Editor, theme};
use crate::session::{Item, Session};

impl Item {
    /// Its name, and whether it is hidden.
    fn fields(self, garment: &mut Garment) -> (&mut String, &mut bool) {
        macro_rules! fields {
            ($of:expr) => {{
                let it = &mut $of;
                (&mut it.name, &mut it.hidden)
            }};
        }
        match self {
            Self::Piece(index) => fields!(garment.pieces[index]),
            Self::Seam(index) => fields!(garment.seams[index]),
            Self::Prop(index) => fields!(garment.studio.props[index]),
        }
    }

    pub fn name(self, garment: &Garment) -> &str {
        match self {
            Self::Piece(index) => &garment.pieces[index].name,
            Self::Seam(index) => &garment.seams[index].name,
            Self::Prop(index) => &garment.studio.props[index].name,
        }
    }
}

/// A field that renames an item.
pub fn name_field(ui: &mut Ui, session: &mut Session, item: Item) -> egui::Response {
    let mut name = item.name(session.bench.garment()).to_owned();
    let response = ui.add(
        egui::TextEdit::singleline(&mut name)
            .hint_text("Name")
            .desired_width(f32::INFINITY),
    );
    if response.changed() {
        session.set("Rename", |garment| *item.fields(garment).0 = name);
    }
    response
}

struct Row {
    item: Item,
    text: String,
    color: Color32,
    is_hidden: bool,
}

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, renamed: &mut Option<Item>) {
    let garment = editor.session.bench.garment();
    let pieces = garment.pieces.iter().enumerate().map(|(index, piece)| {
        let [red, green, blue] = piece.color;
        Row {
            item: Item::Piece(index),
            text: piece.name.clone(),
            color: Color32::from_rgb(red, green, blue),
            is_hidden: piece.hidden,
        }
    });
    let seams = garment.seams.iter().enumerate().map(|(index, seam)| {
        let [a, b] = [&seam.a, &seam.b].map(|side| &garment.pieces[side[0].piece].name);
        let text = match () {
            () if !seam.name.is_empty() => seam.name.clone(),
            () if seam.a[0].piece == seam.b[0].piece => format!("within {a}"),
            () => format!("{a} – {b}"),
        };
        Row {
            item: Item::Seam(index),
            text,
            color: editor.twists.color(index),
            is_hidden: seam.hidden,
        }
    });
    let props = garment.studio.props.iter().enumerate();
    let props = props.map(|(index, prop)| Row {
        item: Item::Prop(index),
        text: prop.name.clone(),
        color: theme::FAINT,
        is_hidden: prop.hidden,
    });
    let groups = [
        ("Pieces", Vec::from_iter(pieces)),
        ("Colliders", props.collect()),
        ("Seams", seams.collect()),
    ];

    // Deleting waits, since it renumbers the rows that follow.
    let mut deleted = None;
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| {
            ui.spacing_mut().indent = 14.0;
            for (title, rows) in groups {
                let header = egui::CollapsingHeader::new(
                    RichText::new(format!("{title}  {}", rows.len())).strong(),
                );
                header
                    .id_salt(title)
                    .default_open(true)
                    .show_unindented(ui, |ui| {
                        (
                            ui.spacing_mut().item_spacing,
                            ui.spacing_mut().button_padding,
                        ) = (egui::vec2(2.0, 1.0), egui::vec2(4.0, 2.0));
                        for row in rows {
                            if *renamed == Some(row.item) {
                                let field = name_field(ui, &mut editor.session, row.item);
                                renamed
                                    .take_if(|_| field.lost_focus())
                                    .is_none()
                                    .then(|| field.request_focus());
                            } else if show_row(ui, &mut editor.session, &row, renamed) {
                                deleted = Some(row.item);
                            }
                        }
                    });
            }
        });
    deleted
        .into_iter()
        .for_each(|item| editor.session.delete(item));
}

/// Returns whether it is to be deleted.
fn show_row(ui: &mut Ui, session: &mut Session, row: &Row, renamed: &mut Option<Item>) -> bool {
    let is_selected = session.selection == Some(row.item);
    let line = ui.horizontal(|ui| {
        let (area, eye) = ui.allocate_exact_size(egui::Vec2::splat(16.0), egui::Sense::click());
        ui.painter().circle(
            area.center(),
            4.5,
            if row.is_hidden {
                Color32::TRANSPARENT
            } else {
                row.color
            },
            (1.0, row.color),
        );
        let text = RichText::new(&row.text).color(if row.is_hidden {
            theme::FAINT
        } else {
            theme::TEXT
        });
        let label = Button::selectable(is_selected, (text, egui::Atom::grow())).truncate();
        let label = ui
            .add_sized(
                [
                    ui.available_width() - if is_selected { 20.0 } else { 0.0 },
                    18.0,
                ],
                label,
            )
            .on_hover_text(format!("{}\nDouble-click to rename", row.text));
        let deletes = is_selected
            && ui
                .add(Button::new("×").frame(false))
                .on_hover_text("Delete")
                .clicked();
        (eye.on_hover_text("Hide or show").clicked(), label, deletes)
    });
    let (toggles, label, deletes) = line.inner;
    if toggles {
        session.set(if row.is_hidden { "Show" } else { "Hide" }, |garment| {
            *row.item.fields(garment).1 ^= true
        });
    }
    if label.double_clicked() {
        (*renamed, session.selection) = (Some(row.item), Some(row.item));
    } else if label.clicked() {
        session.selection = (!is_selected).then_some(row.item);
    }
    deletes
}
