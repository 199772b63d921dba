//! Moves, turns and scales pieces with Bevy's gizmo, and copies and wraps them.

use bevy_egui::{PrimaryEguiContext, egui::Key};
use tailor_garment::{Edit, EditError, Mirror};

use super::*;
use crate::{panels::Viewport, scene::Eye};

const MODES: [(&str, Key, Option<TransformGizmoMode>); 4] = [
    ("Select", Key::Q, None),
    ("Move", Key::W, Some(TransformGizmoMode::Translate)),
    ("Rotate", Key::E, Some(TransformGizmoMode::Rotate)),
    ("Scale", Key::R, Some(TransformGizmoMode::Scale)),
];

pub fn plugin(app: &mut App) {
    app.add_plugins(TransformGizmoPlugin)
        .insert_resource(TransformGizmoSettings {
            axis_hit_distance: 10.0,
            confine_cursor: false,
            ..default()
        })
        // The gizmo reads the mouse itself, also over panels.
        .configure_sets(
            PostUpdate,
            TransformGizmoSystems.run_if(|view: Res<Viewport>, state: Res<TransformGizmoState>| {
                view.has_pointer || state.active
            }),
        )
        .add_systems(Startup, |mut commands: Commands| {
            _ = commands.spawn((Handles, Transform::default()))
        })
        // Before anything is drawn from the mesh, which this changes.
        .add_systems(PreUpdate, follow_the_gizmo);
}

pub struct Transformer(Option<TransformGizmoMode>);

impl Default for Transformer {
    fn default() -> Self {
        Self(Some(TransformGizmoMode::Translate))
    }
}

impl Tool for Transformer {
    fn about(&self) -> About {
        About {
            name: "Transform",
            key: Key::W,
            works_on: Subject::Layout,
        }
    }

    fn hint(&self) -> &'static str {
        "Click a piece, then drag its handles. Q selects, W moves, E rotates and R scales."
    }

    fn act(&mut self, session: &mut Session, canvas: &Canvas) {
        select_on_click(session, canvas);
        if let Some(hit) = canvas
            .hovered(&session.bench)
            .filter(|hit| session.selected_piece() != Some(hit.piece))
        {
            canvas.label(session.bench.garment().pieces[hit.piece].name.clone());
        }
    }

    fn options(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal_wrapped(|ui| {
            MODES
                .into_iter()
                .for_each(|(name, _, mode)| _ = ui.selectable_value(&mut self.0, mode, name))
        });
        let Some(piece) = session.selected_piece() else {
            return;
        };
        let is_wrapped = session.bench.garment().pieces[piece]
            .placement
            .wrap
            .is_some();
        type Action = fn(&mut Edit, usize) -> Result<usize, EditError>;
        let actions: [(_, Action); 4] = [
            ("Duplicate", |edit, piece| edit.duplicate(piece)),
            (
                if is_wrapped {
                    "Flatten"
                } else {
                    "Wrap round body"
                },
                |edit, piece| edit.wrap(piece).map(|()| piece),
            ),
            ("Mirror sideways", |edit, piece| {
                edit.mirror(piece, Mirror::LeftRight)
            }),
            ("Mirror behind", |edit, piece| {
                edit.mirror(piece, Mirror::FrontBack)
            }),
        ];
        ui.horizontal_wrapped(|ui| {
            for (label, action) in actions {
                if ui.button(label).clicked()
                    && let Some(piece) = session.edit(label, |edit| action(edit, piece))
                {
                    session.selection = Some(Item::Piece(piece));
                }
            }
        });
    }

    fn answers_to(&mut self, key: Key) -> bool {
        MODES
            .iter()
            .find(|mode| mode.1 == key)
            .map(|mode| self.0 = mode.2)
            .is_some()
    }

    fn gizmo(&self) -> Option<TransformGizmoMode> {
        self.0
    }
}

/// The entity that the gizmo moves. The piece follows it.
#[derive(Component)]
struct Handles;

/// The gizmo's own camera, which draws it over the scene.
type IsOverlay = (Without<Eye>, Without<PrimaryEguiContext>);

#[expect(clippy::too_many_arguments, reason = "a system's parameters")]
fn follow_the_gizmo(
    mut session: ResMut<Session>,
    mut tools: ResMut<Tools>,
    mut settings: ResMut<TransformGizmoSettings>,
    state: Res<TransformGizmoState>,
    handles: Single<(Entity, &mut Transform), With<Handles>>,
    mut overlay: Single<&mut Camera, IsOverlay>,
    mut applied: Local<Option<Transform>>,
    mut commands: Commands,
) {
    let (entity, mut handles) = handles.into_inner();
    let target = session.selected_piece().zip(tools.active().gizmo());
    (overlay.is_active, overlay.clear_color) = (target.is_some(), ClearColorConfig::None);
    let Some((piece, mode)) = target else {
        *applied = None;
        commands.entity(entity).remove::<TransformGizmoFocus>();
        return;
    };
    commands.entity(entity).insert(TransformGizmoFocus);
    settings.mode = mode;
    let (old, new) = (applied.unwrap_or(*handles), *handles);
    if old != new
        && session
            .edit("Transform", |edit| carry(edit, piece, old, new))
            .is_none()
    {
        return *handles = old;
    }
    if !state.active {
        let positions =
            &session.bench.mesh().positions[session.bench.mesh().parts[piece].vertices.clone()];
        *handles =
            Transform::from_translation(positions.iter().sum::<Vec3>() / positions.len() as f32)
                .with_rotation(session.bench.garment().pieces[piece].placement.quat());
    }
    *applied = Some(*handles);
}

/// Does to a piece what was done to its handles.
fn carry(edit: &mut Edit, piece: usize, old: Transform, new: Transform) -> Result<(), EditError> {
    let placement = &mut edit.garment.pieces[piece].placement;
    if new.scale != old.scale {
        let about = placement.quat().inverse() * (old.translation - placement.translation);
        return edit.scale(piece, about, new.scale / old.scale);
    }
    let turn = new.rotation * old.rotation.inverse();
    placement.translation = new.translation + turn * (placement.translation - old.translation);
    placement.set_quat(turn * placement.quat());
    Ok(())
}
