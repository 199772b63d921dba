//! The pattern view: flat panels over the body's outline.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, Ui};
use tailor_garment::TriangleMesh;

use super::{Editor, outlines::Outlines, theme, viewport::zoom};
use crate::{
    canvas::{Canvas, Lens},
    session::{Stamp, Watch},
    sheet::Sheet,
};

/// Texels along the longer side of the body's picture.
const TEXELS: f32 = 400.0;

#[derive(Default)]
pub(super) struct PatternView {
    /// With its origin relative to the view.
    sheet: Sheet,
    framed: Watch<(u32, u32, egui::Vec2)>,
    outlines: Outlines,
    outlined: Watch<Stamp>,
    /// The body seen from the front, and the corners of that.
    silhouette: Option<(egui::TextureHandle, [Vec2; 2])>,
    body: Watch<Option<usize>>,
}

impl PatternView {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), egui::Sense::CLICK | egui::Sense::DRAG);
        let (area, session) = (response.rect, &editor.session);
        if self
            .framed
            .sees_change((session.opened, editor.viewport.framings, area.size()))
        {
            self.sheet = Sheet::fitted(&session.bench, area.size());
        }
        if self.outlined.sees_change(session.stamp(|it| it.document)) {
            self.outlines = Outlines::new(session.bench.garment());
        }
        if self
            .body
            .sees_change(session.bench.model().map(|model| Arc::as_ptr(model).addr()))
        {
            self.silhouette = session
                .bench
                .model()
                .map(|model| silhouette(ui.ctx(), &model.mesh));
        }

        let sheet = Sheet {
            origin: area.min + self.sheet.origin.to_vec2(),
            ..self.sheet
        };
        let canvas = Canvas {
            response,
            painter,
            lens: Lens::Pattern(&sheet),
        };
        self.draw_ground(&canvas, &sheet);
        fill_panels(&canvas, &sheet, editor);
        self.outlines.draw(&canvas, &sheet, editor);
        editor.tools.act(&mut editor.session, &canvas);

        if !editor.tools.active().is_dragging() {
            self.sheet.origin += canvas.response.drag_delta();
        }
        if let Some(pointer) = canvas
            .response
            .hover_pos()
            .map(|at| at - area.min.to_vec2())
        {
            let scale = (self.sheet.scale * zoom(ui.ctx())).clamp(10.0, 20_000.0);
            self.sheet.origin = pointer + (self.sheet.origin - pointer) * scale / self.sheet.scale;
            self.sheet.scale = scale;
        }
    }

    fn draw_ground(&self, canvas: &Canvas, sheet: &Sheet) {
        let (painter, area, rule) = (&canvas.painter, canvas.response.rect, (1.0, theme::RULE));
        // A line every ten centimetres of height, or every metre from afar.
        let spacing = sheet.scale * if sheet.scale > 80.0 { 0.1 } else { 1.0 };
        let first = area.top() + (sheet.origin.y - area.top()).rem_euclid(spacing);
        for line in 0..(area.height() / spacing).ceil() as u32 {
            painter.hline(
                area.x_range(),
                first + line as f32 * spacing,
                (1.0, theme::RULE.gamma_multiply(0.3)),
            );
        }
        painter.hline(area.x_range(), sheet.origin.y, rule);
        painter.vline(sheet.origin.x, area.y_range(), rule);
        for (title, half) in [("Front", sheet.half(false)), ("Back", sheet.half(true))] {
            if let Some((texture, corners)) = &self.silhouette {
                let [min, max] = corners.map(|corner| half.to_screen(corner));
                painter.image(
                    texture.id(),
                    egui::Rect { min, max },
                    egui::Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0),
                    theme::RULE,
                );
            }
            let axis = half.to_screen(Vec2::ZERO).x;
            painter.vline(axis, area.y_range(), (1.0, theme::RULE.gamma_multiply(0.5)));
            painter.text(
                egui::pos2(axis, area.top() + 8.0),
                Align2::CENTER_TOP,
                title,
                egui::FontId::proportional(12.0),
                theme::FAINT,
            );
        }
    }
}

fn fill_panels(canvas: &Canvas, sheet: &Sheet, editor: &Editor) {
    let (garment, mesh) = (editor.session.bench.garment(), editor.session.bench.mesh());
    let shades = Some(&editor.shades.0).filter(|shades| shades.len() == mesh.flat.len());
    for (piece, part) in garment
        .pieces
        .iter()
        .zip(&mesh.parts)
        .filter(|it| it.0.panel().is_some() && !it.0.hidden)
    {
        let (frame, mut fill) = (sheet.frame(piece), egui::Mesh::default());
        for vertex in part.vertices.clone() {
            let [red, green, blue] =
                shades.map_or(piece.color, |shades| shades[vertex].to_u8_array_no_alpha());
            let color = Color32::from_rgb(red, green, blue).gamma_multiply(if shades.is_some() {
                1.0
            } else {
                0.6
            });
            fill.colored_vertex(frame.to_screen(mesh.flat[vertex]), color);
        }
        fill.indices.extend(
            mesh.triangles[part.triangles.clone()]
                .iter()
                .flatten()
                .map(|it| it - part.vertices.start as u32),
        );
        canvas.painter.add(fill);
    }
    for pin in &mesh.pins {
        let at = canvas.project(&editor.session.bench, pin.vertex);
        at.into_iter()
            .for_each(|at| _ = canvas.painter.circle_filled(at, 1.5, theme::pin_color(pin)));
    }
}

fn silhouette(context: &egui::Context, body: &TriangleMesh) -> (egui::TextureHandle, [Vec2; 2]) {
    let (low, high) = body.bounds();
    let (low, high) = (low.truncate(), high.truncate());
    let scale = TEXELS / (high - low).max_element();
    let size = ((high - low) * scale).as_usizevec2() + 1;
    let mut image = egui::ColorImage::filled(size.into(), Color32::TRANSPARENT);
    for corners in &body.triangles {
        let [a, b, c] =
            corners.map(|corner| (body.positions[corner as usize].truncate() - low) * scale);
        let steps = (1.5 * a.distance(b).max(a.distance(c))).ceil().max(1.0) as u32;
        for (along_b, along_c) in
            (0..=steps).flat_map(|first| (0..=steps - first).map(move |second| (first, second)))
        {
            let at = (a + ((b - a) * along_b as f32 + (c - a) * along_c as f32) / steps as f32)
                .as_usizevec2()
                .min(size - 1);
            image[at.into()] = Color32::WHITE;
        }
    }
    (
        context.load_texture("silhouette", image, default()),
        [low, high],
    )
}
