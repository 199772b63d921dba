//! Colours and spacing.

use bevy::prelude::Result;
use bevy_egui::{
    EguiContexts,
    egui::{self, Color32, Stroke},
};
use tailor_garment::{Anchor, HeldVertex};

pub const INK: Color32 = Color32::from_rgb(22, 24, 29);
pub const SHEET: Color32 = Color32::from_rgb(29, 32, 38);
const PANEL: Color32 = Color32::from_rgb(38, 41, 48);
pub const RULE: Color32 = Color32::from_rgb(54, 58, 67);
pub const FAINT: Color32 = Color32::from_rgb(140, 146, 158);
pub const TEXT: Color32 = Color32::from_rgb(218, 221, 227);
pub const ACCENT: Color32 = Color32::from_rgb(110, 176, 240);
pub const HOVERED: Color32 = Color32::WHITE;
pub const PICKED: Color32 = Color32::from_rgb(255, 208, 84);
pub const ERROR: Color32 = Color32::from_rgb(255, 105, 97);
/// Seams take these in turn. Red is for a twist.
pub const THREADS: [Color32; 6] = [
    Color32::from_rgb(250, 190, 60),
    Color32::from_rgb(60, 200, 190),
    Color32::from_rgb(180, 140, 250),
    Color32::from_rgb(140, 210, 90),
    Color32::from_rgb(90, 170, 250),
    Color32::from_rgb(245, 150, 210),
];

/// Paler the further that it may stray.
pub fn pin_color(pin: &HeldVertex) -> Color32 {
    let full = match pin.to {
        Anchor::World => Color32::from_rgb(255, 140, 20),
        Anchor::Body => Color32::from_rgb(20, 220, 130),
    };
    full.lerp_to_gamma(Color32::WHITE, (5.0 * pin.slack).min(1.0))
}

pub fn apply(mut contexts: EguiContexts) -> Result {
    let context = contexts.ctx_mut()?;
    context.set_theme(egui::Theme::Dark);
    // The views share their pixels with Bevy's camera.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.interaction.selectable_labels = false;
        (style.spacing.item_spacing, style.spacing.button_padding) =
            (egui::vec2(6.0, 4.0), egui::vec2(7.0, 3.0));
        (style.spacing.slider_width, style.spacing.combo_width) = (72.0, 120.0);
        let visuals = &mut style.visuals;
        (
            visuals.panel_fill,
            visuals.window_fill,
            visuals.extreme_bg_color,
        ) = (PANEL, PANEL, INK);
        (
            visuals.hyperlink_color,
            visuals.error_fg_color,
            visuals.warn_fg_color,
        ) = (ACCENT, ERROR, PICKED);
        visuals.selection = egui::style::Selection {
            bg_fill: Color32::from_rgb(52, 96, 146),
            stroke: Stroke::new(1.0, HOVERED),
        };
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = RULE;
        (
            widgets.noninteractive.fg_stroke.color,
            widgets.inactive.fg_stroke.color,
        ) = (TEXT, TEXT);
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (RULE, RULE);
    });
    Ok(())
}
