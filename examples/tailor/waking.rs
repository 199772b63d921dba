//! Draws only while something happens, so that an idle editor leaves the machine alone.

use std::time::Duration;

use bevy::{
    prelude::*,
    window::{RequestRedraw, WindowEvent},
    winit::{UpdateMode, WinitSettings},
};

use crate::session::{Playback, Session, Stamp, Watch};

/// How often an idle editor looks at its dialogs and its autosave.
const IDLE_WAIT: Duration = Duration::from_secs(1);
/// Frames are drawn for this long after the last change, for the camera to glide to a stop.
const LINGER: Duration = Duration::from_millis(1500);

pub fn plugin(app: &mut App) {
    let mode = UpdateMode::reactive_low_power(IDLE_WAIT);
    app.insert_resource(WinitSettings {
        focused_mode: mode,
        unfocused_mode: mode,
    })
    .init_resource::<Pace>()
    .add_systems(Update, stay_awake);
}

#[derive(Resource, Default)]
pub struct Pace {
    /// In seconds, smoothed, and leaving out the waits.
    pub frame_time: f32,
    awake_until: Duration,
    was_awake: bool,
}

fn stay_awake(
    mut pace: ResMut<Pace>,
    mut events: MessageReader<WindowEvent>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut shape: Local<Watch<Stamp>>,
    session: Res<Session>,
    time: Res<Time<Real>>,
) {
    let has_input = events
        .read()
        .any(|event| !matches!(event, WindowEvent::RequestRedraw(_)));
    if shape.sees_change(session.stamp(|it| it.shape))
        || has_input
        || session.playback == Playback::Walking
    {
        pace.awake_until = time.elapsed() + LINGER;
    }
    if pace.was_awake {
        pace.frame_time
            .smooth_nudge(&time.delta_secs(), 4.0, time.delta_secs());
    }
    pace.was_awake = time.elapsed() < pace.awake_until;
    if pace.was_awake {
        redraw.write(RequestRedraw);
    }
}
