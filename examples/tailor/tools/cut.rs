//! Cuts along edges between two clicks, or along a stroke.

use bevy_egui::egui::{Key, Pos2, Stroke};
use tailor_garment::{Hit, Workbench};

use super::*;

/// A stroke is looked up on the cloth at steps of so many pixels.
const STEP: f32 = 1.5;
/// Where a stroke jumps further than this, in metres, it has gone through an opening and not over a fold.
const DEEPEST_FOLD: f32 = 0.08;

#[derive(Default)]
pub struct Cut {
    picks: VertexPair,
    stroke: Vec<Pos2>,
    separates: bool,
}

/// The stretches of a stroke that are on cloth.
fn on_cloth(stroke: &[Pos2], canvas: &Canvas, bench: &Workbench) -> Vec<Vec<Hit>> {
    let places = stroke.windows(2).flat_map(|ends| {
        let steps = (ends[0].distance(ends[1]) / STEP).ceil() as u32;
        (1..=steps).map(move |step| ends[0].lerp(ends[1], step as f32 / steps as f32))
    });
    let hits = Vec::from_iter(places.map(|at| canvas.hit_exactly(bench, at)));
    let is_joined = |a: &Option<Hit>, b: &Option<Hit>| {
        a.zip(*b).is_some_and(|(a, b)| {
            canvas.sheet().is_some() || a.point.distance(b.point) < DEEPEST_FOLD
        })
    };
    hits.chunk_by(is_joined)
        .map(|stretch| stretch.iter().flatten().copied().collect())
        .collect()
}

impl Tool for Cut {
    fn about(&self) -> About {
        About {
            name: "Cut",
            key: Key::C,
            works_on: Subject::Cloth,
        }
    }

    fn hint(&self) -> &'static str {
        match self.picks.first {
            None => {
                "Draw a stroke across the cloth, or click two vertices to cut the edges between. Alt-drag orbits."
            }
            Some(_) => "Click where the cut ends, on the same piece. Esc cancels.",
        }
    }

    fn act(&mut self, session: &mut Session, canvas: &Canvas) {
        self.stroke.extend(canvas.drag_start());
        if self.stroke.is_empty() {
            if let Some([from, to]) = self.picks.preview(session, canvas) {
                canvas.line(
                    &session.bench,
                    &session.bench.edge_path(from, to),
                    2.0,
                    theme::PICKED,
                );
            }
            if let Some([from, to]) = self.picks.click(session, canvas) {
                session.edit("Cut", |edit| edit.cut_between(from, to, self.separates));
            }
        } else if let Some(pointer) = canvas.pointer() {
            self.stroke.push(pointer);
            self.stroke.dedup();
            canvas
                .painter
                .line(self.stroke.clone(), Stroke::new(2.0, theme::PICKED));
        }
        if canvas.drag_ends() && !self.stroke.is_empty() {
            let strokes = on_cloth(&self.stroke, canvas, &session.bench);
            session.edit("Cut", |edit| edit.cut(&strokes, self.separates));
            self.forget();
        }
    }

    fn options(&mut self, ui: &mut Ui, _: &mut Session) {
        ui.checkbox(&mut self.separates, "Separate into pieces")
            .on_hover_text("Parts that come apart become pieces of their own");
    }

    fn forget(&mut self) {
        (self.picks, self.stroke) = default();
    }

    fn is_dragging(&self) -> bool {
        !self.stroke.is_empty()
    }
}
