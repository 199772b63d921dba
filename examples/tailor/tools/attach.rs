//! Joins two vertices with a stitch.

use bevy_egui::egui::{self, Key};

use super::*;

#[derive(Default)]
pub struct Attach {
    picks: VertexPair,
    /// The pair whose row the pointer is on.
    reviewed: Option<[u32; 2]>,
}

impl Tool for Attach {
    fn about(&self) -> About {
        About {
            name: "Attach vertex",
            key: Key::A,
            works_on: Subject::Cloth,
        }
    }

    fn hint(&self) -> &'static str {
        match self.picks.first {
            None => "Click the first vertex of a pair.",
            Some(_) => {
                "Click its partner, on any piece. Picking a pair again removes it, and Esc cancels."
            }
        }
    }

    fn act(&mut self, session: &mut Session, canvas: &Canvas) {
        if let Some(pair) = self.picks.preview(session, canvas).or(self.reviewed) {
            canvas.line(&session.bench, &pair, 2.0, theme::PICKED);
            pair.into_iter()
                .for_each(|end| canvas.dot(&session.bench, end, theme::PICKED));
        }
        if let Some(hit) = canvas.hovered(&session.bench) {
            canvas.label(format!("Vertex {}", hit.vertex));
        }
        if let Some([a, b]) = self.picks.click(session, canvas) {
            session.edit("Attach", |edit| edit.attach(a, b));
        }
    }

    fn options(&mut self, ui: &mut Ui, session: &mut Session) {
        let pairs = session.bench.mesh().pairs.clone();
        ui.label(format!("Attach pairs: {}", pairs.len()));
        self.reviewed = None;
        egui::ScrollArea::vertical()
            .id_salt("pairs")
            .max_height(150.0)
            .show(ui, |ui| {
                for (index, &[a, b]) in pairs.iter().enumerate() {
                    let row = ui.horizontal(|ui| {
                        let is_deleted = ui
                            .small_button("×")
                            .on_hover_text("Delete this pair")
                            .clicked();
                        let gap = [a, b].map(|end| {
                            session
                                .bench
                                .positions()
                                .get(end as usize)
                                .copied()
                                .unwrap_or_default()
                        });
                        ui.label(format!("{a} – {b}"));
                        ui.weak(format!("{:.0} mm apart", 1e3 * gap[0].distance(gap[1])));
                        is_deleted
                    });
                    if row.inner {
                        session.edit("Delete pair", |edit| edit.detach(index));
                    } else if row.response.contains_pointer() {
                        self.reviewed = Some([a, b]);
                    }
                }
            });
        if !pairs.is_empty() && ui.button("Delete all").clicked() {
            session.set("Delete pairs", |garment| garment.pairs.clear());
        }
    }

    fn forget(&mut self) {
        *self = default();
    }
}
