//! Moves one vertex on to another and merges them.

use bevy_egui::egui::Key;

use super::*;

#[derive(Default)]
pub struct Expand(VertexPair);

impl Tool for Expand {
    fn about(&self) -> About {
        About {
            name: "Expand vertex",
            key: Key::X,
            works_on: Subject::Layout,
        }
    }

    fn hint(&self) -> &'static str {
        match self.0.first {
            None => "Click the vertex to move.",
            Some(_) => {
                "Click the vertex to merge it with. Its faces grow to reach, and Esc cancels."
            }
        }
    }

    fn act(&mut self, session: &mut Session, canvas: &Canvas) {
        if let Some([from, onto]) = self.0.preview(session, canvas) {
            for edge in session.bench.edges_at(from) {
                canvas.line(&session.bench, &[edge.to, onto], 1.5, theme::PICKED);
            }
        }
        if let Some([from, onto]) = self.0.click(session, canvas) {
            session.edit("Expand vertex", |edit| edit.expand(from, onto));
        }
    }

    fn forget(&mut self) {
        self.0 = default();
    }
}
