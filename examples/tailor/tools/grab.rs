//! Pulls the running cloth.

use bevy::prelude::*;
use bevy_egui::egui::{CursorIcon, Key};

use super::*;

#[derive(Default)]
pub struct Grab {
    /// The plane that the hand moves in, through a point.
    plane: Option<(Vec3, Dir3)>,
}

impl Tool for Grab {
    fn about(&self) -> About {
        About {
            name: "Grab",
            key: Key::G,
            works_on: Subject::Cloth,
        }
    }

    fn hint(&self) -> &'static str {
        "Space runs the cloth. Drag it to pull it, or click a piece to select it."
    }

    fn act(&mut self, session: &mut Session, canvas: &Canvas) {
        select_on_click(session, canvas);
        if let Some(start) = canvas.drag_start().filter(|_| session.bench.is_draped())
            && let Some((hit, ray)) = canvas.hit(&session.bench, start).zip(canvas.ray(start))
        {
            self.plane = Some((hit.point, ray.direction));
            (session.hand, session.playback) = (Some((hit.vertex, hit.point)), Playback::Running);
        }
        if canvas.drag_ends() {
            (self.plane, session.hand) = (None, None);
        }
        if let Some(((origin, normal), (vertex, target))) = self.plane.zip(session.hand.as_mut()) {
            let ray = canvas.pointer().and_then(|at| canvas.ray(at));
            let point = ray
                .and_then(|ray| ray.plane_intersection_point(origin, InfinitePlane3d { normal }));
            *target = point.map_or(*target, |point| point.with_y(point.y.max(0.01)));
            canvas.dot(&session.bench, *vertex, theme::PICKED);
            canvas.response.ctx.set_cursor_icon(CursorIcon::Grabbing);
        } else if let Some(hit) = canvas.hovered(&session.bench) {
            canvas.dot(&session.bench, hit.vertex, theme::HOVERED);
        }
    }

    fn forget(&mut self) {
        self.plane = None;
    }

    fn is_dragging(&self) -> bool {
        self.plane.is_some()
    }
}
