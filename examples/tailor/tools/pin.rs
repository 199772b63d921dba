//! Pins vertices that can be seen, by click, box or brush.

use bevy::platform::collections::HashMap;
use bevy_egui::egui::{self, Key, Pos2, Stroke};
use tailor_garment::Anchor;

use super::*;

/// How far a vertex of the least weight may stray, in metres.
const LOOSEST: f32 = 0.2;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Box,
    Brush,
}

pub struct Pin {
    mode: Mode,
    anchor: Anchor,
    /// One holds fast.
    weight: f32,
    /// Of the brush, in pixels.
    radius: f32,
    /// The box's first corner, or where the brush last was.
    from: Option<Pos2>,
}

impl Default for Pin {
    fn default() -> Self {
        Self {
            mode: Mode::Box,
            anchor: Anchor::Body,
            weight: 1.0,
            radius: 16.0,
            from: None,
        }
    }
}

impl Pin {
    /// Each vertex comes with its share of the weight.
    fn apply(&self, session: &mut Session, vertices: &[(u32, f32)], unpins: bool) {
        if unpins {
            session.edit("Unpin", |edit| {
                edit.unpin(&Vec::from_iter(vertices.iter().map(|it| it.0)))
            });
            return;
        }
        // The soft rim of a brush must not undo what its middle has painted.
        let held: HashMap<_, _> = session
            .bench
            .mesh()
            .pins
            .iter()
            .map(|pin| (pin.vertex, pin.slack))
            .collect();
        let pins = vertices.iter().filter_map(|&(vertex, share)| {
            let slack = (1.0 - self.weight * share) * LOOSEST;
            (share == 1.0 || held.get(&vertex).is_none_or(|&old| slack < old))
                .then_some((vertex, slack))
        });
        session.edit("Pin", |edit| edit.pin(&Vec::from_iter(pins), self.anchor));
    }

    fn brush(&self, session: &mut Session, canvas: &Canvas, [from, to]: [Pos2; 2]) {
        let gap = |at: Pos2| {
            let along =
                ((at - from).dot(to - from) / (to - from).length_sq().max(1e-6)).clamp(0.0, 1.0);
            at.distance(from.lerp(to, along)) / self.radius
        };
        let covered = canvas
            .visible_in(&session.bench, |at| gap(at) < 1.0)
            .into_iter();
        let shares = covered.map(|(vertex, at)| (vertex, (3.0 * (1.0 - gap(at))).min(1.0)));
        self.apply(session, &Vec::from_iter(shares), canvas.modifiers().shift);
    }
}

impl Tool for Pin {
    fn about(&self) -> About {
        About {
            name: "Pin",
            key: Key::P,
            works_on: Subject::Cloth,
        }
    }

    fn hint(&self) -> &'static str {
        match self.mode {
            Mode::Box => {
                "Click a vertex to pin or unpin it, or drag a box. Shift unpins, and Alt-drag orbits."
            }
            Mode::Brush => "Paint weights on the cloth. Shift unpins, and Alt-drag orbits.",
        }
    }

    fn act(&mut self, session: &mut Session, canvas: &Canvas) {
        let Some(pointer) = canvas.pointer() else {
            return;
        };
        let outline = Stroke::new(1.5, theme::HOVERED);
        self.from = canvas.drag_start().or(self.from);
        match (self.mode, self.from) {
            (Mode::Brush, from) => {
                canvas.painter.circle_stroke(pointer, self.radius, outline);
                if let Some(from) = from
                    .filter(|&from| from != pointer)
                    .or(canvas.is_clicked().then_some(pointer))
                {
                    self.brush(session, canvas, [from, pointer]);
                }
                self.from = from.and(Some(pointer));
            }
            (Mode::Box, Some(from)) => {
                let area = egui::Rect::from_two_pos(from, pointer);
                canvas.painter.rect(
                    area,
                    0.0,
                    theme::HOVERED.gamma_multiply(0.15),
                    outline,
                    egui::StrokeKind::Middle,
                );
                if canvas.drag_ends() {
                    let boxed = canvas.visible_in(&session.bench, |at| area.contains(at));
                    self.apply(
                        session,
                        &Vec::from_iter(boxed.iter().map(|it| (it.0, 1.0))),
                        canvas.modifiers().shift,
                    );
                }
            }
            (Mode::Box, None) => {
                let Some(vertex) = canvas.hovered(&session.bench).map(|hit| hit.vertex) else {
                    return;
                };
                let mesh = session.bench.mesh();
                let is_pinned = mesh
                    .pins
                    .iter()
                    .any(|pin| mesh.sewn[pin.vertex as usize] == mesh.sewn[vertex as usize]);
                canvas.dot(&session.bench, vertex, theme::HOVERED);
                canvas.label(if is_pinned { "Unpin" } else { "Pin" }.into());
                if canvas.is_clicked() {
                    self.apply(
                        session,
                        &[(vertex, 1.0)],
                        is_pinned || canvas.modifiers().shift,
                    );
                }
            }
        }
        self.from.take_if(|_| canvas.drag_ends());
    }

    fn options(&mut self, ui: &mut Ui, session: &mut Session) {
        crate::panels::form(ui, "pin", |form| {
            form.toggle(
                "Drag",
                &mut self.mode,
                &[("Box", Mode::Box), ("Brush", Mode::Brush)],
            );
            form.toggle(
                "Pin to",
                &mut self.anchor,
                &[("Body", Anchor::Body), ("World", Anchor::World)],
            );
            form.row("Weight", |ui| {
                ui.add(egui::Slider::new(&mut self.weight, 0.0..=1.0))
                    .on_hover_text("1 holds fast, and 0 lets a vertex stray 20 cm")
            });
            if self.mode == Mode::Brush {
                form.row("Size", |ui| {
                    ui.add(egui::Slider::new(&mut self.radius, 4.0..=80.0).integer())
                });
            }
        });
        let count = session.bench.mesh().pins.len();
        if count > 0 && ui.button(format!("Unpin all {count}")).clicked() {
            session.set("Unpin all", |garment| {
                garment
                    .pieces
                    .iter_mut()
                    .for_each(|piece| piece.pins.clear())
            });
        }
    }

    fn forget(&mut self) {
        self.from = None;
    }

    fn is_dragging(&self) -> bool {
        self.from.is_some()
    }
}
