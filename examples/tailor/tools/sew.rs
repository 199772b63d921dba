//! Sews two runs of border together.

use bevy_egui::egui::Key;
use tailor_garment::{BorderRun, Hit};

use super::*;
use crate::panels::centimetres;

#[derive(Default)]
pub struct Sew {
    /// The sides that are picked, and the runs so far of the next.
    first: Vec<BorderRun>,
    next: Vec<BorderRun>,
    dragged_from: Option<Hit>,
    /// The last run that the drag has covered.
    dragged: Option<BorderRun>,
}

impl Sew {
    fn pick(&mut self, session: &mut Session, run: BorderRun, has_more: bool) {
        self.next.push(run);
        if has_more {
            return;
        } else if self.first.is_empty() {
            return self.first = std::mem::take(&mut self.next);
        }
        if let Some(seam) = session.edit("Sew", |edit| edit.sew(&self.first, &self.next)) {
            session.selection = Some(Item::Seam(seam));
        }
        self.forget();
    }
}

impl Tool for Sew {
    fn about(&self) -> About {
        About {
            name: "Sew",
            key: Key::S,
            works_on: Subject::Cloth,
        }
    }

    fn hint(&self) -> &'static str {
        match self.first.is_empty() {
            true => {
                "Click beside an edge, or drag along a border. Hold Shift if more edges follow on this side."
            }
            false => {
                "Now the edge to sew it to. Esc cancels. Flip, gather and unpick a seam in the inspector."
            }
        }
    }

    fn act(&mut self, session: &mut Session, canvas: &Canvas) {
        let (bench, hovered) = (&session.bench, canvas.hovered(&session.bench));
        if let Some(start) = canvas.drag_start() {
            self.dragged_from = canvas.hit(bench, start);
        }
        if let Some((from, to)) = self.dragged_from.zip(hovered) {
            self.dragged = bench.border_between(&from, &to).or(self.dragged.take());
        }
        let candidate = match self.dragged_from {
            Some(_) => self.dragged.clone(),
            None => hovered.and_then(|hit| bench.border_near(&hit)),
        };
        for run in self.first.iter().chain(&self.next) {
            canvas.line(bench, &run.vertices, 3.0, theme::PICKED);
        }
        if let Some(run) = &candidate {
            let side = [&self.next[..], std::slice::from_ref(run)].concat();
            for thread in bench.threads(&self.first, &side) {
                canvas.line(bench, &thread, 1.0, theme::PICKED);
            }
            canvas.line(bench, &run.vertices, 3.0, theme::HOVERED);
            let length = |side: &[BorderRun]| {
                let edges = side.iter().flat_map(|run| run.vertices.windows(2));
                centimetres(
                    edges
                        .map(|it| {
                            bench.mesh().positions[it[0] as usize]
                                .distance(bench.mesh().positions[it[1] as usize])
                        })
                        .sum(),
                )
            };
            canvas.label(match self.first.is_empty() {
                true => length(&side),
                false => format!("{} to {}", length(&self.first), length(&side)),
            });
        }
        let has_dragged = canvas.drag_ends() && self.dragged_from.take().is_some();
        if let Some(run) = candidate.filter(|_| canvas.is_clicked() || has_dragged) {
            self.dragged = None;
            self.pick(session, run, canvas.modifiers().shift);
        }
    }

    fn forget(&mut self) {
        *self = default();
    }

    fn is_dragging(&self) -> bool {
        self.dragged_from.is_some()
    }
}
