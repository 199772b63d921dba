//! Shows a vertex and its edges.

use bevy_egui::egui::{self, Key};

use super::*;

#[derive(Default)]
pub struct Inspect {
    vertex: Option<u32>,
}

/// Its piece, its index there, and where it is.
fn describe(session: &Session, vertex: u32) -> String {
    let part = &session.bench.mesh().parts[session.bench.mesh().part_of(vertex)];
    let Vec3 { x, y, z } = session.bench.positions()[vertex as usize];
    let own = vertex as usize - part.vertices.start;
    format!(
        "Vertex {vertex}\n{}, its vertex {own}\n{x:.3}, {y:.3}, {z:.3} m",
        part.name
    )
}

impl Tool for Inspect {
    fn about(&self) -> About {
        About {
            name: "Inspect",
            key: Key::I,
            works_on: Subject::Cloth,
        }
    }

    fn hint(&self) -> &'static str {
        "Click a vertex to list its edges, or type its index in the inspector."
    }

    fn act(&mut self, session: &mut Session, canvas: &Canvas) {
        let (bench, hovered) = (
            &session.bench,
            canvas.hovered(&session.bench).map(|hit| hit.vertex),
        );
        if canvas.is_clicked() {
            self.vertex = hovered;
        }
        for (vertex, color) in [(self.vertex, theme::PICKED), (hovered, theme::HOVERED)] {
            let Some(vertex) = vertex else { continue };
            // Across a seam, the other end is elsewhere on the pattern.
            let is_beside = |to: u32| {
                canvas.sheet().is_none() || bench.mesh().part_of(to) == bench.mesh().part_of(vertex)
            };
            for edge in bench
                .edges_at(vertex)
                .iter()
                .filter(|edge| is_beside(edge.to))
            {
                canvas.line(bench, &[vertex, edge.to], 1.5, color);
            }
            canvas.dot(bench, vertex, color);
        }
        hovered
            .into_iter()
            .for_each(|vertex| canvas.label(describe(session, vertex)));
    }

    fn options(&mut self, ui: &mut Ui, session: &mut Session) {
        let Some(last) = (session.bench.positions().len() as u32).checked_sub(1) else {
            return;
        };
        let mut index = self.vertex.unwrap_or_default();
        ui.horizontal(|ui| {
            ui.label("Find vertex");
            if ui
                .add(egui::DragValue::new(&mut index).range(0..=last))
                .changed()
                || ui.button("Show").clicked()
            {
                self.vertex = Some(index);
            }
        });
        let Some(vertex) = self.vertex.filter(|&it| it <= last) else {
            return;
        };
        ui.label(describe(session, vertex));
        egui::Grid::new("edges").striped(true).show(ui, |ui| {
            ["Edge to", "Now", "At rest"]
                .into_iter()
                .for_each(|title| _ = ui.weak(title));
            for edge in session.bench.edges_at(vertex) {
                ui.end_row();
                if ui.link(edge.to.to_string()).clicked() {
                    self.vertex = Some(edge.to);
                }
                [edge.length, edge.rest_length]
                    .into_iter()
                    .for_each(|it| _ = ui.label(format!("{:.2} mm", 1e3 * it)));
            }
        });
    }

    fn forget(&mut self) {
        self.vertex = None;
    }
}
