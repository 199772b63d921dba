//! A view as the tools see it: the same in 3D and on the pattern.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, PointerButton, Pos2, Stroke, pos2};
use tailor_garment::{Hit, Workbench};

use crate::{panels::theme, sheet::Sheet};

/// A pointer this many pixels off the cloth still picks its border.
const SLOP: f32 = 6.0;

pub enum Lens<'a> {
    Space(&'a Camera, &'a GlobalTransform),
    Pattern(&'a Sheet),
}

/// The pointer comes from egui's response, so a click on a panel never reaches a view.
pub struct Canvas<'a> {
    pub response: egui::Response,
    pub painter: egui::Painter,
    pub lens: Lens<'a>,
}

impl Canvas<'_> {
    pub fn sheet(&self) -> Option<&Sheet> {
        match self.lens {
            Lens::Pattern(sheet) => Some(sheet),
            Lens::Space(..) => None,
        }
    }

    /// While it is over this view, or drags from it.
    pub fn pointer(&self) -> Option<Pos2> {
        self.response
            .interact_pointer_pos()
            .or(self.response.hover_pos())
    }

    pub fn is_clicked(&self) -> bool {
        self.response.clicked()
    }

    /// Where a drag began, in the frame in which it does. With Alt, a drag is the camera's.
    pub fn drag_start(&self) -> Option<Pos2> {
        let starts = self.response.drag_started_by(PointerButton::Primary) && !self.modifiers().alt;
        self.response
            .ctx
            .input(|input| input.pointer.press_origin())
            .filter(|_| starts)
    }

    pub fn drag_ends(&self) -> bool {
        self.response.drag_stopped()
    }

    pub fn modifiers(&self) -> egui::Modifiers {
        self.response.ctx.input(|input| input.modifiers)
    }

    pub fn ray(&self, at: Pos2) -> Option<Ray3d> {
        let Lens::Space(camera, place) = self.lens else {
            return None;
        };
        camera.viewport_to_world(place, Vec2::new(at.x, at.y)).ok()
    }

    /// The cloth that is at a place on the screen.
    pub fn hit_exactly(&self, bench: &Workbench, at: Pos2) -> Option<Hit> {
        match self.lens {
            Lens::Space(..) => self
                .ray(at)
                .and_then(|ray| bench.raycast(ray.origin, *ray.direction)),
            Lens::Pattern(sheet) => sheet.hit(bench, at, 0.0),
        }
    }

    /// The same, or else cloth that is close beside it.
    pub fn hit(&self, bench: &Workbench, at: Pos2) -> Option<Hit> {
        self.hit_exactly(bench, at).or_else(|| match self.lens {
            Lens::Space(..) => (0..8).find_map(|turn| {
                self.hit_exactly(
                    bench,
                    at + SLOP * egui::Vec2::angled(turn as f32 * std::f32::consts::FRAC_PI_4),
                )
            }),
            Lens::Pattern(sheet) => sheet.hit(bench, at, SLOP),
        })
    }

    pub fn hovered(&self, bench: &Workbench) -> Option<Hit> {
        self.hit(bench, self.pointer()?)
    }

    pub fn project(&self, bench: &Workbench, vertex: u32) -> Option<Pos2> {
        let position = *bench.positions().get(vertex as usize)?;
        match self.lens {
            Lens::Space(camera, place) => camera
                .world_to_viewport(place, position)
                .ok()
                .map(|at| pos2(at.x, at.y)),
            Lens::Pattern(sheet) => {
                let piece = &bench.garment().pieces[bench.mesh().part_of(vertex)];
                piece.panel().filter(|_| !piece.hidden)?;
                Some(
                    sheet
                        .frame(piece)
                        .to_screen(bench.mesh().flat[vertex as usize]),
                )
            }
        }
    }

    /// The vertices in an area of the screen that nothing hides, each with its place there.
    pub fn visible_in(
        &self,
        bench: &Workbench,
        is_inside: impl Fn(Pos2) -> bool,
    ) -> Vec<(u32, Pos2)> {
        let all = (0..bench.positions().len() as u32)
            .filter_map(|it| Some((it, self.project(bench, it)?)));
        let is_visible = |vertex| match self.lens {
            Lens::Space(_, place) => bench.is_visible(place.translation(), vertex),
            Lens::Pattern(_) => true,
        };
        all.filter(|&(vertex, at)| is_inside(at) && is_visible(vertex))
            .collect()
    }

    /// How many pixels a metre is at a vertex.
    pub fn scale_at(&self, bench: &Workbench, vertex: u32) -> Option<f32> {
        match self.lens {
            Lens::Pattern(sheet) => Some(sheet.scale),
            Lens::Space(camera, place) => {
                let position = *bench.positions().get(vertex as usize)?;
                let [a, b] = [0.0, 0.01].map(|step| {
                    camera
                        .world_to_viewport(place, position + place.up() * step)
                        .ok()
                });
                Some(100.0 * a?.distance(b?))
            }
        }
    }

    pub fn dot(&self, bench: &Workbench, vertex: u32, color: Color32) {
        if let Some(at) = self.project(bench, vertex) {
            self.painter
                .circle(at, 4.0, color, Stroke::new(1.0, theme::INK));
        }
    }

    /// A line through vertices.
    pub fn line(&self, bench: &Workbench, vertices: &[u32], width: f32, color: Color32) {
        let points = vertices
            .iter()
            .filter_map(|&vertex| self.project(bench, vertex));
        self.painter
            .line(points.collect(), Stroke::new(width, color));
    }

    /// Text beside the pointer.
    pub fn label(&self, text: String) {
        if let Some(at) = self.pointer() {
            self.tag(
                at + egui::vec2(14.0, 14.0),
                egui::Align2::LEFT_TOP,
                text,
                theme::TEXT,
            );
        }
    }

    pub fn tag(&self, at: Pos2, anchor: egui::Align2, text: String, color: Color32) {
        let text = self
            .painter
            .layout_no_wrap(text, egui::FontId::proportional(11.0), color);
        let mut rect = anchor.anchor_size(at, text.size());
        if self.response.rect.contains(at) {
            rect = rect
                .translate((self.response.rect.shrink(4.0).max - rect.max).min(egui::Vec2::ZERO));
        }
        self.painter.rect_filled(
            rect.expand2(egui::vec2(3.0, 1.0)),
            3.0,
            theme::INK.gamma_multiply(0.85),
        );
        self.painter.galley(rect.min, text, color);
    }
}
