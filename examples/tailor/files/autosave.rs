//! Keeps a copy of unsaved work, and offers it after a crash.
//!
//! Each running editor has a folder of its own, and locks a file in it. A folder whose lock is free
//! was left by an editor that did not quit.

use std::{
    fs::{self, File},
    io,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use bevy::{
    platform::dirs::preferences_dir,
    prelude::*,
    tasks::{IoTaskPool, Task, block_on, futures::check_ready},
};
use tailor_garment::write_atomically;

use super::{Files, Outcome, Prompt, reading};
use crate::session::{Session, Stamp, Watch};

const INTERVAL: Duration = Duration::from_secs(3);
const LOCK: &str = "lock";
const WORK: &str = "work.garment.ron";
/// The work's name, and on a second line the file that it is saved as, if it has one.
const ORIGIN: &str = "origin";

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, begin)
        .add_systems(Last, (keep_a_copy, clear_up).chain());
}

#[derive(Resource)]
struct Autosave {
    folder: PathBuf,
    lock: Option<File>,
    /// The document that the copy is of, or none if there is no copy. After a failure it is unknown.
    copied: Watch<Option<Stamp>>,
    next: Duration,
    task: Option<Task<io::Result<()>>>,
    /// Whether the last try failed, which is not told again.
    is_failing: bool,
}

/// Work that an earlier editor left.
#[derive(Clone)]
pub struct Recovery {
    folder: PathBuf,
    pub name: String,
    path: Option<PathBuf>,
}

impl Recovery {
    fn find(folder: PathBuf) -> Option<Self> {
        File::open(folder.join(LOCK)).ok()?.try_lock().ok()?;
        let origin = fs::read_to_string(folder.join(ORIGIN)).unwrap_or_default();
        let (name, path) = origin.split_once('\n').unwrap_or_default();
        let this = Self {
            name: name.into(),
            path: (!path.is_empty()).then(|| path.into()),
            folder,
        };
        if !this.folder.join(WORK).exists() {
            this.discard();
            return None;
        }
        Some(this)
    }

    pub(super) fn restore(self, session: &mut Session) -> Outcome {
        reading::open(session, &self.folder.join(WORK))?;
        (session.name, session.path) = (self.name.clone(), self.path.clone());
        // Its file may have been worked on since, so saving asks before replacing that.
        (session.saved_state, session.file_time) = (None, None);
        session.recovered_from = Some(self);
        Ok(())
    }

    pub fn discard(&self) {
        // What cannot be removed is offered again.
        _ = fs::remove_dir_all(&self.folder);
    }
}

fn begin(mut files: ResMut<Files>, mut commands: Commands) {
    let root = preferences_dir()
        .unwrap_or_else(std::env::temp_dir)
        .join("bevy_tailor/autosave");
    let folders = fs::read_dir(&root).into_iter().flatten().flatten();
    files.prompts.extend(
        folders
            .filter_map(|entry| Recovery::find(entry.path()))
            .map(Prompt::Recover),
    );

    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let folder = root.join(format!("{}-{}", now.as_secs(), std::process::id()));
    let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(LOCK)));
    match lock.and_then(|lock| lock.lock().map(|()| lock)) {
        Ok(lock) => commands.insert_resource(Autosave {
            folder,
            lock: Some(lock),
            copied: default(),
            next: Duration::ZERO,
            task: None,
            is_failing: false,
        }),
        Err(error) => files.prompts.push_back(Prompt::Failed(format!(
            "cannot autosave in {}: {error}",
            folder.display()
        ))),
    }
}

fn keep_a_copy(
    mut autosave: If<ResMut<Autosave>>,
    mut files: ResMut<Files>,
    session: Res<Session>,
    time: Res<Time<Real>>,
) {
    if let Some(result) = autosave.task.as_mut().and_then(check_ready) {
        autosave.task = None;
        let was_failing = std::mem::replace(&mut autosave.is_failing, result.is_err());
        if let Err(error) = result {
            autosave.copied = default();
            let message = format!("Autosave failed, and will keep trying: {error}");
            files
                .prompts
                .extend((!was_failing).then_some(Prompt::Failed(message)));
        }
    }
    let wanted = session
        .has_changes()
        .then(|| session.stamp(|it| it.document));
    let is_due = time.elapsed() >= autosave.next || (wanted.is_none() && !autosave.is_failing);
    if autosave.task.is_some() || !is_due || !autosave.copied.sees_change(wanted) {
        return;
    }
    // The first change after a save is copied at once.
    if wanted.is_some() || autosave.is_failing {
        autosave.next = time.elapsed() + INTERVAL;
    }
    let (folder, recovered_from) = (autosave.folder.clone(), session.recovered_from.clone());
    let garment = wanted.map(|_| session.bench.to_garment());
    let origin = format!(
        "{}\n{}",
        session.name.replace('\n', " "),
        session.path.clone().unwrap_or_default().display()
    );
    autosave.task = Some(IoTaskPool::get().spawn(async move {
        match garment {
            Some(garment) => {
                write_atomically(folder.join(ORIGIN), origin)?;
                garment.save(folder.join(WORK))?;
            }
            None if folder.join(WORK).exists() => fs::remove_file(folder.join(WORK))?,
            None => {}
        }
        // Recovered work keeps its old copy until it has a new one, or is saved.
        recovered_from.iter().for_each(Recovery::discard);
        Ok(())
    }));
}

/// Work that is unsaved at an orderly exit was given up.
fn clear_up(
    mut autosave: If<ResMut<Autosave>>,
    mut exits: MessageReader<AppExit>,
    files: Res<Files>,
) {
    if exits.read().any(AppExit::is_success) && files.has_quit {
        autosave.task.take().map(block_on);
        autosave.lock = None;
        _ = fs::remove_dir_all(&autosave.folder);
    }
}
