//! The work in hand: the garment, what is selected, and whether it runs.

use std::{
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use bevy::prelude::*;
use tailor_garment::{Edit, EditError, Revisions, Workbench};

use crate::files::Recovery;

/// A row of the hierarchy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Piece(usize),
    Seam(usize),
    Prop(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Playback {
    #[default]
    Stopped,
    /// For so many steps of 1/60 s.
    Stepping(u32),
    Running,
    Walking,
}

pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

/// A revision, and which of the garments that were opened it is of.
pub type Stamp = (u32, u64);

#[derive(Resource, Default)]
pub struct Session {
    pub bench: Workbench,
    pub name: String,
    /// The file that Save writes.
    pub path: Option<PathBuf>,

    /// When that file had last been changed, as it was opened or saved here.
    pub file_time: Option<SystemTime>,
    /// The state of the document that needs no saving.
    pub saved_state: Option<u64>,
    /// The autosave that it came from.
    pub recovered_from: Option<Recovery>,
    pub selection: Option<Item>,
    pub notice: Option<Notice>,
    pub playback: Playback,
    /// The vertex that is being pulled, and where to.
    pub hand: Option<(u32, Vec3)>,
    pub opened: u32,
}

impl Session {
    pub fn open(&mut self, bench: Workbench, name: String) {
        *self = Self {
            saved_state: Some(bench.state()),
            bench,
            name,
            opened: self.opened + 1,
            ..default()
        };
    }

    /// Notes that the work is as it is in a file.
    pub fn keep_in(&mut self, path: &Path) -> io::Result<()> {
        self.path = Some(std::path::absolute(path)?);
        (self.saved_state, self.file_time) = (Some(self.bench.state()), time_of(path));
        Ok(())
    }

    /// Whether writing there would lose nothing: there is no such file, or it is the work's own and
    /// nothing else has changed it.
    pub fn may_write(&self, path: &Path) -> bool {
        let is_own = std::path::absolute(path).ok() == self.path;
        !path.exists() || (is_own && time_of(path) == self.file_time)
    }

    pub fn has_changes(&self) -> bool {
        self.saved_state != Some(self.bench.state())
    }

    pub fn stamp(&self, of: fn(Revisions) -> u64) -> Stamp {
        (self.opened, of(self.bench.revisions()))
    }

    /// Changes with one label are one step for as long as a button is held or a field has the keys.
    pub fn edit<T>(
        &mut self,
        label: &'static str,
        change: impl FnOnce(&mut Edit) -> Result<T, EditError>,
    ) -> Option<T> {
        let before = self.counts();
        let result = self.bench.edit_on(label, change);
        self.settle(before, result)
    }

    /// An edit of plain values.
    pub fn set(&mut self, label: &'static str, change: impl FnOnce(&mut tailor_garment::Garment)) {
        self.edit(label, |edit| {
            change(edit.garment);
            Ok(())
        });
    }

    pub fn undo(&mut self) {
        let (before, result) = (self.counts(), self.bench.undo());
        self.settle(before, result);
    }

    pub fn redo(&mut self) {
        let (before, result) = (self.counts(), self.bench.redo());
        self.settle(before, result);
    }

    pub fn delete(&mut self, item: Item) {
        match item {
            Item::Piece(piece) => _ = self.edit("Delete piece", |edit| edit.delete_piece(piece)),
            Item::Seam(seam) => _ = self.edit("Unpick", |edit| edit.unpick(seam)),
            Item::Prop(prop) => self.set("Delete collider", |it| _ = it.studio.props.remove(prop)),
        }
    }

    pub fn selected_piece(&self) -> Option<usize> {
        match self.selection {
            Some(Item::Piece(piece)) => Some(piece),
            _ => None,
        }
    }

    pub fn toggle(&mut self, playback: Playback) {
        self.playback = if self.playback == playback {
            Playback::Stopped
        } else {
            playback
        };
    }

    pub fn step(&mut self) {
        self.playback = match self.playback {
            Playback::Stepping(steps) => Playback::Stepping(steps + 1),
            _ => Playback::Stepping(1),
        };
    }

    pub fn reset(&mut self) {
        (self.playback, self.notice) = (Playback::Stopped, None);
        self.bench.reset();
    }

    pub fn tell(&mut self, text: String) {
        info!("{text}");
        self.notice = Some(Notice {
            text,
            is_error: false,
        });
    }

    pub fn complain(&mut self, error: impl ToString) {
        self.notice = Some(Notice {
            text: error.to_string(),
            is_error: true,
        });
    }

    fn counts(&self) -> [usize; 3] {
        let garment = self.bench.garment();
        [
            garment.pieces.len(),
            garment.seams.len(),
            garment.studio.props.len(),
        ]
    }

    fn settle<T>(&mut self, before: [usize; 3], result: Result<T, EditError>) -> Option<T> {
        // Once something of its kind is gone, the selection's index may be another's.
        let now = self.counts();
        self.selection.take_if(|item| {
            let kind = match item {
                Item::Piece(_) => 0,
                Item::Seam(_) => 1,
                Item::Prop(_) => 2,
            };
            now[kind] < before[kind]
        });
        self.notice = None;
        if result.is_ok() && self.bench.needs_refit() && self.playback == Playback::Stopped {
            self.playback = Playback::Running;
        }
        result.map_err(|error| self.complain(error)).ok()
    }
}

fn time_of(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|it| it.modified()).ok()
}

/// Remembers a value from one frame to the next.
pub struct Watch<T>(Option<T>);

impl<T> Default for Watch<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq> Watch<T> {
    pub fn sees_change(&mut self, value: T) -> bool {
        let has_changed = self.0.as_ref() != Some(&value);
        self.0 = Some(value);
        has_changed
    }
}
