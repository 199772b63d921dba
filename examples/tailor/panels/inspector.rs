//! The values of the tool, of the selection and of the simulation.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};
use tailor_garment::*;

use super::{Editor, centimetres, form, form::Form as Rows, hierarchy::name_field, theme};
use crate::{
    files::{Dialog, Request},
    session::{Item, Session},
};

const PRINTS: [(&str, Print); 4] = [
    ("plain", Print::Plain),
    ("gingham", Print::Gingham),
    ("stripes", Print::Stripes),
    ("dots", Print::Dots),
];

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| {
            let tool = editor.tools.active();
            section(ui, tool.about().name, |ui| {
                tool.options(ui, &mut editor.session)
            });
            match editor.session.selection {
                Some(item @ Item::Piece(index)) => section(ui, "Piece", |ui| {
                    name_field(ui, &mut editor.session, item);
                    looks(ui, editor, index..index + 1);
                    shape(ui, &mut editor.session, index);
                }),
                Some(item @ Item::Seam(index)) => section(ui, "Seam", |ui| {
                    name_field(ui, &mut editor.session, item);
                    seam(
                        ui,
                        &mut editor.session,
                        index,
                        editor.twists.0.contains(&index),
                    );
                }),
                Some(item @ Item::Prop(index)) => section(ui, "Collider", |ui| {
                    name_field(ui, &mut editor.session, item);
                    prop(ui, &mut editor.session, index);
                }),
                None => section(ui, "All pieces", |ui| {
                    looks(ui, editor, 0..editor.session.bench.garment().pieces.len());
                    form(ui, "export", |form| {
                        _ = form.length("SVG margin", &mut editor.files.allowance, 0.0..=0.05)
                    });
                }),
            }
            section(ui, "Simulation", |ui| simulation(ui, &mut editor.session));
        });
}

fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(2.0);
    ui.label(RichText::new(title).strong());
    contents(ui);
    ui.separator();
}

/// Shows the first of the `pieces`, and changes them all.
fn looks(ui: &mut Ui, editor: &mut Editor, pieces: std::ops::Range<usize>) {
    let Some(first) = editor.session.bench.garment().pieces[pieces.clone()].first() else {
        return;
    };
    let (mut fabric, mut color, mut print) = (first.fabric, first.color, first.print.clone());
    let mut set = |label, change: &dyn Fn(&mut Piece)| {
        editor.session.set(label, |it| {
            it.pieces[pieces.clone()].iter_mut().for_each(change)
        })
    };
    form(ui, "looks", |form| {
        if form.choose("Fabric", &mut fabric, &FabricChoice::PRESETS) {
            set("Fabric", &|piece| piece.fabric = fabric);
        }
        if form.choose("Texture", &mut print, &PRINTS) {
            set("Texture", &|piece| piece.print = print.clone());
        }
        let has_new_color = form.row("Colour", |ui| {
            let response = ui.color_edit_button_srgb(&mut color);
            editor.files.requests.extend(
                ui.button("Picture…")
                    .clicked()
                    .then_some(Request::Ask(Dialog::Texture)),
            );
            response
        });
        if has_new_color {
            set("Colour", &|piece| piece.color = color);
        }
    });
}

fn shape(ui: &mut Ui, session: &mut Session, index: usize) {
    let piece = &session.bench.garment().pieces[index];
    let (mut placement, grain) = (piece.placement, piece.panel().map(|panel| panel.grain));
    let unit = if let Form::Mesh(mesh) = &piece.form {
        mesh.unit.unwrap_or(1.0)
    } else {
        1.0
    };
    let size = size_of(
        &session.bench.mesh().positions[session.bench.mesh().parts[index].vertices.clone()],
    );
    form(ui, "shape", |form| {
        match (grain, unit) {
            (Some(mut grain), _) => {
                if form.number("Grain", &mut grain, -90.0..=90.0, "°") {
                    session.set("Grain", |garment| {
                        if let Form::Panel(panel) = &mut garment.pieces[index].form {
                            panel.grain = grain;
                        }
                    });
                }
            }
            (None, mut unit) => {
                if form.choose("File units", &mut unit, &UNITS) {
                    session.edit("Units", |edit| edit.set_unit(index, unit));
                }
            }
        }
        form.row("Size", |ui| ui.label(size));
        if form.vector("Place", &mut placement.translation, 0.002, 2)
            | form.vector("Turn", &mut placement.rotation, 0.5, 0)
        {
            session.set("Transform", |garment| {
                garment.pieces[index].placement = placement
            });
        }
    });
}

fn size_of(positions: &[Vec3]) -> String {
    let size = Bounds::of(positions.iter().copied()).size();
    format!("{:.2} wide, {:.2} m high", size.x, size.y)
}

fn seam(ui: &mut Ui, session: &mut Session, index: usize, is_twisted: bool) {
    let garment = session.bench.garment();
    let mut seam = garment.seams[index].clone();
    let [a, b] = [&seam.a, &seam.b].map(|side| garment.length_of(side));
    let mut has_changed = false;
    form(ui, "seam", |form| {
        form.row("Sides", |ui| {
            ui.label(format!("{} and {}", centimetres(a), centimetres(b)))
        });
        form.row("Mismatch", |ui| {
            ui.label(centimetres((a - b).abs()))
                .on_hover_text("The longer side is gathered to the shorter")
        });
        has_changed = form.number("Gather", &mut seam.gather, 0.0..=0.7, "")
            | form.number("Press", &mut seam.angle, -180.0..=180.0, "°");
    });
    if has_changed {
        session.set("Change seam", |garment| garment.seams[index] = seam);
    }
    if is_twisted {
        ui.colored_label(
            theme::ERROR,
            "Its threads cross. Flip it, unless you mean that.",
        );
    }
    ui.horizontal(|ui| {
        if ui.button("Flip").clicked() {
            session.edit("Flip seam", |edit| edit.seam(index).map(Seam::flip));
        }
        if ui.button("Unpick").clicked() {
            session.delete(Item::Seam(index));
        }
    });
}

fn prop(ui: &mut Ui, session: &mut Session, index: usize) {
    let mut shape = session.bench.garment().studio.props[index].shape.clone();
    let size = session
        .bench
        .model()
        .map(|model| size_of(&model.mesh.positions));
    let mut has_changed = false;
    form(ui, "prop", |form| {
        has_changed = match &mut shape {
            PropShape::Floor => false,
            PropShape::Body(Wearer::Mannequin(size)) => measurements(form, size),
            PropShape::Body(Wearer::Model { unit, z_up, .. }) => {
                form.row("Size", |ui| ui.label(size.unwrap_or_default()));
                form.choose("File units", unit, &UNITS)
                    | form.toggle("Up", z_up, &[("Y", false), ("Z", true)])
            }
            PropShape::Capsule {
                center,
                radius,
                length,
            } => {
                form.vector("Place", center, 0.002, 2)
                    | form.length("Radius", radius, 0.01..=1.0)
                    | form.length("Length", length, 0.0..=2.0)
            }
        }
    });
    let figure = session
        .bench
        .model()
        .map(|model| model.body.figure())
        .filter(|_| matches!(shape, PropShape::Body(_)));
    if has_changed {
        session.set("Change collider", |garment| {
            garment.studio.props[index].shape = shape.clone()
        });
    }
    if let Some(figure) =
        figure.filter(|it| session.bench.garment().figure.is_some_and(|own| own != *it))
        && ui.button("Grade the pattern to this body").clicked()
    {
        session.edit("Grade", |edit| {
            *edit.garment = Garment {
                figure: Some(figure),
                ..edit.garment.resized(figure)?
            };
            Ok(())
        });
    }
}

fn measurements(form: &mut Rows, size: &mut Measurements) -> bool {
    let (least, most) = (Measurements::MIN, Measurements::MAX);
    form.length("Height", &mut size.height, least.height..=most.height)
        | form.length("Bust", &mut size.bust, least.bust..=most.bust)
        | form.length("Waist", &mut size.waist, least.waist..=most.waist)
        | form.length("Hips", &mut size.hips, least.hips..=most.hips)
        | form.length(
            "Shoulders",
            &mut size.shoulder_width,
            least.shoulder_width..=most.shoulder_width,
        )
}

fn simulation(ui: &mut Ui, session: &mut Session) {
    let mut studio = session.bench.garment().studio.clone();
    let (mut wind, mut has_changed) = (0.0 - studio.wind.z, false);
    form(ui, "simulation", |form| {
        has_changed = form.choose(
            "Quality",
            &mut studio.quality,
            &[
                ("low", Quality::Low),
                ("medium", Quality::Medium),
                ("high", Quality::High),
            ],
        ) | form.choose(
            "Bending",
            &mut studio.bending,
            &[
                ("isometric", BendingModel::Isometric),
                ("fast", BendingModel::Fast),
            ],
        ) | form.length("Mesh edge", &mut studio.edge, 0.005..=0.05)
            | form.number("Wind", &mut wind, -8.0..=8.0, " m/s")
            | form.row("", |ui| {
                ui.checkbox(&mut studio.self_collision, "Self-collision")
            });
    });
    if has_changed {
        studio.wind.z = 0.0 - wind;
        session.set("Change simulation", |garment| garment.studio = studio);
    }
}
