//! The control panel.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};
use bevy_tailor::prelude::*;

use crate::{
    pieces::{Load, Loaded, Preset},
    tools::{self, Hovered},
};

pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        .add_systems(EguiPrimaryContextPass, (panel, hover_label));
}

#[derive(SystemParam)]
struct Editor<'w, 's> {
    simulation: ResMut<'w, ClothSimulation>,
    wind: ResMut<'w, Wind>,
    attach: ResMut<'w, AttachTool>,
    pairs: ResMut<'w, AttachPairs>,
    gizmos: ResMut<'w, GizmoConfigStore>,
    loaded: Res<'w, Loaded>,
    pieces: Query<'w, 's, (&'static mut Cloth, &'static mut Fabric, &'static mut Pins)>,
    commands: Commands<'w, 's>,
}

fn panel(
    mut contexts: EguiContexts,
    mut editor: Editor,
    mut errors: MessageReader<ClothError>,
    mut last_error: Local<Option<String>>,
) -> Result {
    if editor.loaded.is_changed() {
        last_error.clone_from(&editor.loaded.error);
    }
    *last_error = errors
        .read()
        .last()
        .map(|error| error.fault.to_string())
        .or(last_error.take());
    let context = contexts.ctx_mut()?;
    let window = egui::Window::new("Tailor")
        .anchor(egui::Align2::LEFT_TOP, [10.0, 10.0])
        .resizable(false)
        .default_width(240.0);
    window.show(context, |ui| {
        for section in [Editor::transport, Editor::tools, Editor::cloth, Editor::presets] {
            section(&mut editor, ui);
            ui.separator();
        }
        ui.weak("Drag running cloth to pull it. Drag elsewhere to orbit, right-drag to pan, scroll to zoom. Drop an OBJ or glTF file here to open it.");
        if let Some(error) = &*last_error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
    });
    Ok(())
}

impl Editor<'_, '_> {
    fn transport(&mut self, ui: &mut egui::Ui) {
        ui.horizontal(|ui| {
            if ui
                .button(if self.simulation.running {
                    "Stop (Space)"
                } else {
                    "Start (Space)"
                })
                .clicked()
            {
                self.simulation.running ^= true;
            }
            if ui.button("Step (.)").clicked() {
                self.simulation.step();
            }
            if ui.button("Reset (R)").clicked() {
                tools::reset(&mut self.simulation);
            }
        });
    }

    fn tools(&mut self, ui: &mut egui::Ui) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.attach.enabled, true, "Attach (A)");
            if ui
                .selectable_value(&mut self.attach.enabled, false, "Pin (P)")
                .clicked()
            {
                self.attach.first = None;
            }
        });
        ui.label(match *self.attach {
            AttachTool { enabled: false, .. } => "Click a vertex to pin or unpin it.",
            AttachTool { first: None, .. } => "Click the first vertex of a pair.",
            _ => "Click its partner. Esc cancels.",
        });
        ui.horizontal(|ui| {
            let [top, none] = ["Pin the top", "Unpin all"].map(|label| ui.button(label).clicked());
            for (.., mut pins) in self.pieces.iter_mut().filter(|_| top || none) {
                *pins = if top {
                    pins.clone().and(Pins::top(0.02))
                } else {
                    Pins::default()
                };
            }
            if ui.button("Unpick all").clicked() {
                self.pairs.clear();
            }
        });
        let pairs = Vec::from_iter(self.pairs.iter());
        egui::CollapsingHeader::new(format!("Attach pairs: {}", pairs.len()))
            .id_salt("pairs")
            .show(ui, |ui| {
                egui::ScrollArea::vertical()
                    .max_height(100.0)
                    .show(ui, |ui| {
                        for [a, b] in pairs {
                            if ui
                                .small_button(format!("{} – {}  ×", a.index, b.index))
                                .on_hover_text("Remove this pair")
                                .clicked()
                            {
                                self.pairs.remove(a, b);
                            }
                        }
                    });
            });
    }

    fn cloth(&mut self, ui: &mut egui::Ui) {
        let Some((&(mut cloth), &(mut fabric), _)) = self.pieces.iter().next() else {
            return;
        };
        egui::Grid::new("cloth").show(ui, |ui| {
            choose(ui, "Fabric", &mut fabric, &Fabric::PRESETS);
            choose(
                ui,
                "Bending",
                &mut cloth.bending,
                &[
                    ("Isometric", BendingModel::Isometric),
                    ("Fast", BendingModel::Fast),
                ],
            );
            choose(
                ui,
                "Quality",
                &mut cloth.quality,
                &[
                    ("Low", ClothQuality::Low),
                    ("Medium", ClothQuality::Medium),
                    ("High", ClothQuality::High),
                ],
            );
            ui.label("Wind");
            let mut speed = self.wind.velocity.z;
            ui.add(egui::Slider::new(&mut speed, -6.0..=6.0).suffix(" m/s"));
            self.wind.set_if_neq(Wind::gusty(Vec3::Z * speed));
        });
        let shown = self.gizmos.config_mut::<ClothGizmos>().1;
        ui.horizontal(|ui| {
            ui.checkbox(&mut cloth.self_collision, "Self-collision");
            ui.checkbox(&mut shown.edges, "Edges");
            ui.checkbox(&mut shown.contacts, "Contacts");
        });
        for (mut own_cloth, mut own_fabric, _) in &mut self.pieces {
            own_cloth.set_if_neq(cloth);
            own_fabric.set_if_neq(fabric);
        }
    }

    fn presets(&mut self, ui: &mut egui::Ui) {
        ui.horizontal_wrapped(|ui| {
            for (preset, name, hint) in Preset::ALL {
                let load = Load::Preset(preset);
                if ui
                    .selectable_label(self.loaded.source.as_ref() == Some(&load), name)
                    .on_hover_text(hint)
                    .clicked()
                {
                    self.commands.trigger(load);
                }
            }
        });
    }
}

fn choose<T: PartialEq + Copy>(
    ui: &mut egui::Ui,
    label: &str,
    value: &mut T,
    choices: &[(&str, T)],
) {
    ui.label(label);
    let name = choices
        .iter()
        .find(|choice| choice.1 == *value)
        .map_or("", |choice| choice.0);
    egui::ComboBox::from_id_salt(label)
        .selected_text(name)
        .show_ui(ui, |ui| {
            choices
                .iter()
                .for_each(|&(name, choice)| _ = ui.selectable_value(value, choice, name));
        });
    ui.end_row();
}

fn hover_label(
    mut contexts: EguiContexts,
    hovered: Res<Hovered>,
    cloths: Res<Cloths>,
    names: Query<&Name>,
) -> Result {
    let context = contexts.ctx_mut()?;
    if let Some(ClothVertex { entity, index }) = hovered.0
        && let Some(Ok(Vec3 { x, y, z })) = cloths.get(entity).map(|cloth| cloth.position(index))
        && let Some(pointer) = context.pointer_hover_pos()
    {
        let text = format!(
            "{}, vertex {index}\n{x:.3}, {y:.3}, {z:.3} m",
            names.get(entity)?
        );
        egui::Area::new("hover".into())
            .fixed_pos(pointer + egui::vec2(16.0, 16.0))
            .interactable(false)
            .show(context, |ui| {
                egui::Frame::popup(ui.style())
                    .show(ui, |ui| ui.add(egui::Label::new(text).extend()));
            });
    }
    Ok(())
}
