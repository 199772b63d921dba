//! The window's layout. Each panel has a file.

mod form;
mod hierarchy;
mod inspector;
mod keys;
mod menu;
mod outlines;
mod pattern;
mod prompts;
mod status;
pub mod theme;
mod toolbar;
mod viewport;

use bevy::{
    camera::{CameraOutputMode, visibility::RenderLayers},
    core_pipeline::tonemapping::Tonemapping,
    ecs::system::SystemParam,
    prelude::*,
    render::render_resource::BlendState,
};
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext,
    egui::{self, Panel},
};

pub use self::{
    form::{centimetres, form},
    viewport::Viewport,
};
use crate::{
    files::Files,
    running::Runner,
    scene::{Shades, Shown, Twists},
    session::{Item, Session, Watch},
    tools::Tools,
    waking::Pace,
};

pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        .init_resource::<Viewport>()
        .add_systems(PreStartup, |mut settings: ResMut<EguiGlobalSettings>| {
            settings.auto_create_primary_context = false
        })
        .add_systems(Startup, spawn_camera)
        .add_systems(
            EguiPrimaryContextPass,
            (theme::apply.run_if(run_once), lay_out).chain(),
        );
}

/// All that the panels show and change.
#[derive(SystemParam)]
struct Editor<'w> {
    session: ResMut<'w, Session>,
    tools: ResMut<'w, Tools>,
    files: ResMut<'w, Files>,
    shown: ResMut<'w, Shown>,
    viewport: ResMut<'w, Viewport>,
    runner: Res<'w, Runner>,
    pace: Res<'w, Pace>,
    shades: Res<'w, Shades>,
    twists: Res<'w, Twists>,
}

/// The panels have a camera of their own, so that the scene is drawn only where it is seen.
fn spawn_camera(mut commands: Commands) {
    let output_mode = CameraOutputMode::Write {
        blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        clear_color: ClearColorConfig::None,
    };
    let camera = Camera {
        order: 2,
        output_mode,
        clear_color: Color::NONE.into(),
        ..default()
    };
    commands.spawn((
        PrimaryEguiContext,
        Camera2d,
        camera,
        RenderLayers::none(),
        Msaa::Off,
        Tonemapping::None,
    ));
}

fn lay_out(
    mut contexts: EguiContexts,
    mut editor: Editor,
    mut keyboard: keys::Keyboard,
    mut eye: viewport::SceneCamera,
    mut pattern: Local<pattern::PatternView>,
    mut opened: Local<Watch<u32>>,
    mut renamed: Local<Option<Item>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let whole = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    let ui = &mut egui::Ui::new(context.clone(), "root".into(), whole);
    let editor = &mut editor;

    if opened.sees_change(editor.session.opened) {
        let pieces = &editor.session.bench.garment().pieces;
        editor.viewport.hides_pattern =
            !pieces.is_empty() && pieces.iter().all(|it| it.panel().is_none());
    }
    keys::take_keys(context, &mut keyboard, editor);
    editor.tools.follow(&mut editor.session);
    Panel::top("menu").show(ui, |ui| menu::show(ui, editor));
    Panel::top("tools").show(ui, |ui| toolbar::show(ui, editor));
    Panel::bottom("status").show(ui, |ui| status::show(ui, editor));
    Panel::left("hierarchy")
        .default_size(190.0)
        .size_range(120.0..=400.0)
        .show(ui, |ui| hierarchy::show(ui, editor, &mut renamed));
    Panel::right("inspector")
        .default_size(240.0)
        .size_range(200.0..=400.0)
        .show(ui, |ui| inspector::show(ui, editor));
    editor.tools.follow(&mut editor.session);
    if !editor.viewport.hides_pattern {
        let (room, frame) = (ui.available_width(), egui::Frame::new().fill(theme::SHEET));
        let panel = Panel::right("pattern")
            .frame(frame)
            .default_size(room / 2.0)
            .size_range(60.0..=(room - 60.0).max(60.0));
        panel.show(ui, |ui| pattern.show(ui, editor));
        editor.tools.follow(&mut editor.session);
    }
    viewport::show(ui, editor, &mut eye);
    prompts::show(context, &mut editor.files, &editor.session);

    if !context.input(|input| input.pointer.any_down()) && !context.text_edit_focused() {
        editor.session.bench.end_step();
    }
    Ok(())
}
