//! Runs the garment on another thread, so that the tools answer however large it is.

use std::time::{Duration, Instant};

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use tailor_garment::{DrapeError, Stage, Trial};

use crate::session::{Playback, Session, Stamp};

const STEP: f32 = 1.0 / 60.0;
/// Time beyond this, in seconds, is let go and not caught up with.
const MOST_OWED: f32 = 0.5;

pub fn plugin(app: &mut App) {
    app.init_resource::<Runner>()
        .add_systems(PreUpdate, (take_result, start_steps).chain());
}

#[derive(Resource, Default)]
pub struct Runner {
    /// Between tasks.
    trial: Option<Trial>,
    task: Option<Task<Result<(Trial, Duration), DrapeError>>>,
    /// The cloth that the trial is of.
    cloth: Stamp,
    owed: f32,
    pub stage: Option<Stage>,
    pub step_time: Duration,
}

impl Runner {
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }
}

fn take_result(mut runner: ResMut<Runner>, mut session: ResMut<Session>) {
    let result = runner.task.as_mut().and_then(check_ready);
    runner.task.take_if(|_| result.is_some());
    if runner.cloth != session.stamp(|it| it.cloth) {
        (runner.trial, runner.stage) = (None, None);
        return;
    }
    match result {
        Some(Ok((mut trial, step_time))) => {
            if !trial.is_asleep() {
                session.bench.follow(&trial);
            }
            match trial.take_report() {
                Some(report) if report.is_good() => session.tell(format!(
                    "It fits, with {:.1} % stretch.",
                    100.0 * report.stretch_mean
                )),
                Some(report) => {
                    session.complain(format!("Not a good drape: {}.", report.faults.join("; ")))
                }
                None => {}
            }
            (runner.stage, runner.step_time, runner.trial) =
                (Some(trial.stage()), step_time, Some(trial));
        }
        Some(Err(error)) => {
            session.playback = Playback::Stopped;
            session.complain(error);
        }
        None => {}
    }
}

fn start_steps(mut runner: ResMut<Runner>, mut session: ResMut<Session>, time: Res<Time<Real>>) {
    let is_running = session.playback == Playback::Running;
    runner.owed = if is_running {
        (runner.owed + time.delta_secs()).min(MOST_OWED)
    } else {
        0.0
    };
    if runner.is_busy() || session.bench.garment().pieces.is_empty() {
        return;
    }
    // When the cloth cannot keep up, it slows down and is still drawn in every frame.
    let (steps, budget) = match session.playback {
        Playback::Running => ((runner.owed / STEP).round() as u32, time.delta()),
        Playback::Stepping(steps) => {
            session.playback = Playback::Stopped;
            (steps, Duration::MAX)
        }
        Playback::Stopped | Playback::Walking => return,
    };
    if steps == 0 {
        return;
    }
    runner.owed -= steps as f32 * STEP;
    runner.cloth = session.stamp(|it| it.cloth);
    let trial = runner.trial.take().ok_or_else(|| session.bench.trial());
    let (studio, hand) = (session.bench.garment().studio.clone(), session.hand);
    runner.task = Some(AsyncComputeTaskPool::get().spawn(async move {
        let mut trial = trial.or_else(|start| start.start())?;
        trial.set_studio(&studio)?;
        trial.grab(hand)?;
        let (start, mut taken) = (Instant::now(), 0);
        while taken == 0 || (taken < steps && start.elapsed() < budget) {
            trial.step()?;
            taken += 1;
        }
        Ok((trial, start.elapsed() / taken))
    }));
}
