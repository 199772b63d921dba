//! Rows of a label and a value. Each returns whether its value was changed.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use bevy_egui::egui::{self, Response, Ui};

pub fn centimetres(metres: f32) -> String {
    format!("{:.1} cm", 100.0 * metres)
}

pub struct Form<'a>(&'a mut Ui);

pub fn form(ui: &mut Ui, id: &str, rows: impl FnOnce(&mut Form)) {
    egui::Grid::new(id)
        .num_columns(2)
        .min_col_width(66.0)
        .show(ui, |ui| rows(&mut Form(ui)));
}

impl Form<'_> {
    pub fn row(&mut self, label: &str, widget: impl FnOnce(&mut Ui) -> Response) -> bool {
        self.0.weak(label);
        let has_changed = self.0.horizontal(widget).inner.changed();
        self.0.end_row();
        has_changed
    }

    pub fn choose<T: PartialEq + Clone>(
        &mut self,
        label: &str,
        value: &mut T,
        choices: &[(&str, T)],
    ) -> bool {
        let (before, name) = (
            value.clone(),
            choices
                .iter()
                .find(|it| it.1 == *value)
                .map_or("other", |it| it.0),
        );
        let list = |ui: &mut Ui| {
            choices
                .iter()
                .for_each(|it| _ = ui.selectable_value(value, it.1.clone(), it.0))
        };
        self.row(label, |ui| {
            egui::ComboBox::from_id_salt(label)
                .selected_text(name)
                .show_ui(ui, list)
                .response
        });
        *value != before
    }

    pub fn toggle<T: PartialEq + Copy>(
        &mut self,
        label: &str,
        value: &mut T,
        choices: &[(&str, T)],
    ) -> bool {
        self.row(label, |ui| {
            let buttons = Vec::from_iter(
                choices
                    .iter()
                    .map(|it| ui.selectable_value(value, it.1, it.0)),
            );
            buttons
                .into_iter()
                .reduce(|a, b| a | b)
                .unwrap_or_else(|| ui.response())
        })
    }

    /// A value in metres, shown in centimetres.
    pub fn length(&mut self, label: &str, metres: &mut f32, range: RangeInclusive<f32>) -> bool {
        let (mut shown, shown_range) =
            (100.0 * *metres, 100.0 * range.start()..=100.0 * range.end());
        let slider = egui::Slider::new(&mut shown, shown_range)
            .clamping(egui::SliderClamping::Edits)
            .max_decimals(1)
            .update_while_editing(false);
        let has_changed = self.row(label, |ui| ui.add(slider.suffix(" cm")));
        if has_changed {
            *metres = (shown / 100.0).clamp(*range.start(), *range.end());
        }
        has_changed
    }

    pub fn number(
        &mut self,
        label: &str,
        value: &mut f32,
        range: RangeInclusive<f32>,
        unit: &str,
    ) -> bool {
        let slider = egui::Slider::new(value, range)
            .clamping(egui::SliderClamping::Edits)
            .max_decimals(2)
            .suffix(unit);
        self.row(label, |ui| ui.add(slider))
    }

    pub fn vector(&mut self, label: &str, value: &mut Vec3, step: f64, decimals: usize) -> bool {
        self.row(label, |ui| {
            (
                ui.spacing_mut().item_spacing.x,
                ui.spacing_mut().button_padding.x,
            ) = (2.0, 2.0);
            let [x, y, z] = value.as_mut().each_mut().map(|it| {
                ui.add(
                    egui::DragValue::new(it)
                        .speed(step)
                        .fixed_decimals(decimals),
                )
            });
            x | y | z
        })
    }
}
