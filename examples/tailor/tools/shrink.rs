//! Brushes rest lengths, for elastic and puckers.

use bevy_egui::egui::{self, Key, Pos2, Stroke};

use super::*;

pub struct Shrink {
    /// In metres.
    radius: f32,
    /// What a stroke multiplies lengths by, along its middle.
    scale: f32,
    /// Where the last dab of this stroke went.
    last: Option<Pos2>,
}

impl Default for Shrink {
    fn default() -> Self {
        Self {
            radius: 0.05,
            scale: 0.7,
            last: None,
        }
    }
}

impl Shrink {
    fn dab(&self, session: &mut Session, vertices: &[u32], restores: bool) {
        session.edit(if restores { "Unshrink" } else { "Shrink" }, |edit| {
            vertices.iter().try_for_each(|&vertex| match restores {
                true => edit.unshrink(vertex, self.radius),
                false => edit.shrink(vertex, self.radius, self.scale),
            })
        });
    }
}

impl Tool for Shrink {
    fn about(&self) -> About {
        About {
            name: "Shrink",
            key: Key::K,
            works_on: Subject::Cloth,
        }
    }

    fn hint(&self) -> &'static str {
        "Brush the cloth to shorten its rest lengths, then run it. Shift takes shrinking out again."
    }

    fn act(&mut self, session: &mut Session, canvas: &Canvas) {
        let (bench, mut dabs) = (&session.bench, Vec::new());
        if let Some((start, hit)) = canvas
            .drag_start()
            .and_then(|start| Some((start, canvas.hit(bench, start)?)))
        {
            self.last = Some(start);
            dabs.push(hit.vertex);
        }
        if let Some((pointer, hit)) = canvas.pointer().zip(canvas.hovered(bench))
            && let Some(radius) = canvas
                .scale_at(bench, hit.vertex)
                .map(|scale| (scale * self.radius).max(1.0))
        {
            canvas
                .painter
                .circle_stroke(pointer, radius, Stroke::new(1.5, theme::HOVERED));
            dabs.extend(canvas.is_clicked().then_some(hit.vertex));
            // At this spacing, dabs overlap to an even strength.
            let spacing = 1.3 * radius;
            while let Some(last) = self
                .last
                .as_mut()
                .filter(|last| last.distance(pointer) >= spacing)
            {
                *last += (pointer - *last).normalized() * spacing;
                dabs.extend(canvas.hit(bench, *last).map(|hit| hit.vertex));
            }
        }
        if !dabs.is_empty() {
            self.dab(session, &dabs, canvas.modifiers().shift);
        }
        self.last.take_if(|_| canvas.drag_ends());
    }

    fn options(&mut self, ui: &mut Ui, session: &mut Session) {
        crate::panels::form(ui, "shrink", |form| {
            form.length("Radius", &mut self.radius, 0.01..=0.25);
            form.row("Lengths", |ui| {
                ui.add(egui::Slider::new(&mut self.scale, 0.3..=1.5).prefix("×"))
            });
        });
        let has_dabs = session
            .bench
            .garment()
            .pieces
            .iter()
            .any(|piece| !piece.dabs.is_empty());
        if has_dabs && ui.button("Take it all out").clicked() {
            session.set("Unshrink all", |garment| {
                garment
                    .pieces
                    .iter_mut()
                    .for_each(|piece| piece.dabs.clear())
            });
        }
    }

    fn forget(&mut self) {
        self.last = None;
    }

    fn is_dragging(&self) -> bool {
        self.last.is_some()
    }
}
