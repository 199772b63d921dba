//! Deletes a vertex with its faces.

use bevy_egui::egui::Key;

use super::*;

pub struct Remove;

impl Tool for Remove {
    fn about(&self) -> About {
        About {
            name: "Remove vertex",
            key: Key::D,
            works_on: Subject::Cloth,
        }
    }

    fn hint(&self) -> &'static str {
        "Click a vertex to delete it with its faces."
    }

    fn act(&mut self, session: &mut Session, canvas: &Canvas) {
        let Some(hit) = canvas.hovered(&session.bench) else {
            return;
        };
        let mesh = session.bench.mesh();
        let is_it = |&corner: &u32| mesh.sewn[corner as usize] == mesh.sewn[hit.vertex as usize];
        for &[a, b, c] in mesh.triangles[mesh.parts[hit.piece].triangles.clone()]
            .iter()
            .filter(|it| it.iter().any(is_it))
        {
            canvas.line(&session.bench, &[a, b, c, a], 1.5, theme::ERROR);
        }
        canvas.dot(&session.bench, hit.vertex, theme::ERROR);
        if canvas.is_clicked() {
            session.edit("Remove vertex", |edit| edit.remove_vertex(hit.vertex));
        }
    }
}
