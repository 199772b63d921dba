//! The 3D view: its place in the window, its camera, and the messages on it.

use bevy::{camera, ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{self, Align2, Color32, PointerButton, Ui};
use bevy_panorbit_camera::PanOrbitCamera;
use tailor_garment::Stage;

use super::{Editor, theme};
use crate::{
    canvas::{Canvas, Lens},
    scene::{Eye, FitMap, frame_view},
    session::{Playback, Watch},
};

#[derive(Resource, Default)]
pub struct Viewport {
    pub has_pointer: bool,
    pub hides_pattern: bool,
    /// How often the views were asked to show everything.
    pub framings: u32,
}

#[derive(SystemParam)]
pub(super) struct SceneCamera<'w, 's> {
    eye: Single<
        'w,
        's,
        (
            &'static mut Camera,
            &'static GlobalTransform,
            &'static mut PanOrbitCamera,
        ),
        With<Eye>,
    >,
    window: Single<'w, 's, &'static Window>,
    gizmo: Res<'w, TransformGizmoState>,
    framed: Local<'s, Watch<(u32, u32, bool)>>,
}

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, scene: &mut SceneCamera) {
    let (response, painter) =
        ui.allocate_painter(ui.available_size(), egui::Sense::CLICK | egui::Sense::DRAG);
    let (area, (camera, place, orbit)) = (response.rect, &mut *scene.eye);
    let pixels = |at: egui::Pos2| {
        (Vec2::new(at.x, at.y) * ui.pixels_per_point())
            .round()
            .as_uvec2()
            .min(scene.window.physical_size())
    };
    let size = pixels(area.max).saturating_sub(pixels(area.min));
    camera.is_active = size.min_element() > 0;
    camera.viewport = camera.is_active.then(|| camera::Viewport {
        physical_position: pixels(area.min),
        physical_size: size,
        ..default()
    });
    editor.viewport.has_pointer = response.contains_pointer() && editor.files.prompts.is_empty();

    let canvas = Canvas {
        response,
        painter,
        lens: Lens::Space(camera, place),
    };
    let is_on_gizmo = editor.tools.active().gizmo().is_some()
        && (scene.gizmo.active || scene.gizmo.hovered_axis.is_some());
    if !is_on_gizmo {
        editor.tools.act(&mut editor.session, &canvas);
    }
    steer(
        orbit,
        place,
        &canvas.response,
        is_on_gizmo || editor.tools.active().is_dragging(),
    );
    if orbit.initialized
        && scene.framed.sees_change((
            editor.session.opened,
            editor.viewport.framings,
            area.aspect_ratio() < 1.0,
        ))
    {
        frame_view(orbit, &editor.session.bench, area.aspect_ratio());
    }
    editor
        .shown
        .fit_map
        .into_iter()
        .for_each(|map| legend(&canvas, map));
    message(&canvas, editor);
}

fn steer(
    orbit: &mut PanOrbitCamera,
    place: &GlobalTransform,
    response: &egui::Response,
    is_taken: bool,
) {
    let drag = response.drag_delta() / response.rect.height();
    if response.dragged_by(PointerButton::Secondary) {
        orbit.target_focus +=
            (place.up() * drag.y - place.right() * drag.x) * 0.83 * orbit.target_radius;
    } else if response.dragged_by(PointerButton::Middle) || (response.dragged() && !is_taken) {
        orbit.target_yaw -= 5.0 * drag.x;
        orbit.target_pitch = (orbit.target_pitch + 3.0 * drag.y).clamp(-1.5, 1.5);
    }
    if response.hovered() {
        orbit.target_radius /= zoom(&response.ctx);
    }
}

/// How much nearer the wheel or a pinch asks to be.
pub fn zoom(context: &egui::Context) -> f32 {
    context.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 400.0).exp())
}

fn legend(canvas: &Canvas, map: FitMap) {
    const STEPS: usize = 40;
    let (title, values) = map.legend();
    let card = Align2::LEFT_BOTTOM.anchor_size(
        canvas.response.rect.left_bottom() + egui::vec2(10.0, -10.0),
        egui::vec2(180.0, 58.0),
    );
    canvas
        .painter
        .rect_filled(card, 5.0, theme::INK.gamma_multiply(0.85));
    let (bar, font) = (
        card.shrink2(egui::vec2(10.0, 24.0)),
        egui::FontId::proportional(11.0),
    );
    for step in 0..STEPS {
        let [from, to] = [step, step + 1].map(|it| it as f32 / STEPS as f32);
        let [red, green, blue] = FitMap::color(from).to_u8_array_no_alpha();
        let area =
            egui::Rect::from_min_max(bar.lerp_inside([from, 0.0]), bar.lerp_inside([to, 1.0]));
        canvas.painter.rect_filled(
            area.expand2(egui::vec2(0.5, 0.0)),
            0.0,
            Color32::from_rgb(red, green, blue),
        );
    }
    canvas.painter.text(
        bar.left_top() - egui::vec2(0.0, 4.0),
        Align2::LEFT_BOTTOM,
        title,
        font.clone(),
        theme::TEXT,
    );
    for (value, anchor) in
        values
            .into_iter()
            .zip([Align2::LEFT_TOP, Align2::CENTER_TOP, Align2::RIGHT_TOP])
    {
        let at = bar.lerp_inside([anchor.x().to_factor(), 1.0]) + egui::vec2(0.0, 4.0);
        canvas
            .painter
            .text(at, anchor, value, font.clone(), theme::TEXT);
    }
}

fn message(canvas: &Canvas, editor: &Editor) {
    let (session, area) = (&editor.session, canvas.response.rect);
    let (text, color) = match (&session.notice, editor.runner.stage) {
        (Some(notice), _) if notice.is_error => (notice.text.clone(), theme::ERROR),
        (_, Some(stage)) if stage < Stage::Done && session.playback != Playback::Walking => {
            (format!("{stage:?}…"), theme::TEXT)
        }
        (Some(notice), _) => (notice.text.clone(), theme::TEXT),
        _ if session.bench.garment().pieces.is_empty() => (
            "Press N and draw a panel, or drop a file here.".into(),
            theme::TEXT,
        ),
        _ if !session.bench.is_draped()
            && session.playback == Playback::Stopped
            && session.bench.garment().seams.len() + session.bench.garment().pairs.len() > 0 =>
        {
            ("Press Space to sew it on.".into(), theme::TEXT)
        }
        _ => return,
    };
    let text = canvas.painter.layout(
        text,
        egui::FontId::proportional(13.0),
        color,
        area.width() - 48.0,
    );
    let place =
        Align2::CENTER_TOP.anchor_size(area.center_top() + egui::vec2(0.0, 16.0), text.size());
    canvas.painter.rect_filled(
        place.expand2(egui::vec2(10.0, 6.0)),
        5.0,
        theme::INK.gamma_multiply(0.85),
    );
    canvas.painter.galley(place.min, text, color);
}
