//! New, open, save and quit, however they are asked for.

mod autosave;
mod dialogs;
mod reading;
mod samples;
mod writing;

use std::{collections::VecDeque, path::PathBuf};

use bevy::{
    prelude::*,
    tasks::{Task, futures::check_ready},
    window::WindowCloseRequested,
};
use tailor_garment::{Draft, Garment, Print};

pub use self::{autosave::Recovery, dialogs::Dialog, reading::is_mesh, samples::Sample};
use crate::session::Session;

/// A garment editor: draw panels, sew them, drape them and save them for a game.
#[derive(clap::Parser)]
pub struct Arguments {
    /// A .garment.ron, GarmentCode .json, .svg, .obj, .gltf or .glb to open, and more to add to it
    files: Vec<PathBuf>,
    /// An .obj, .gltf or .glb to use as the body
    #[arg(long, value_name = "MESH")]
    body: Option<PathBuf>,
}

pub fn plugin(Arguments { files, body }: Arguments) -> impl Fn(&mut App) {
    move |app| {
        let mut requests = VecDeque::from([Request::Sample(Sample::Draft(Draft::Dress))]);
        requests.extend(files.first().cloned().map(Request::Open));
        requests.extend(files.iter().skip(1).cloned().map(Request::Add));
        requests.extend(body.clone().map(Request::Body));
        app.insert_resource(Files {
            requests,
            prompts: default(),
            dialog: None,
            after_saving: None,
            allowance: 0.01,
            has_quit: false,
        })
        .add_plugins(autosave::plugin)
        .add_systems(First, (listen, serve, name_the_window).chain());
    }
}

#[derive(Clone)]
pub enum Request {
    New,
    Sample(Sample),
    Open(PathBuf),
    Recover(Recovery),
    Quit,
    /// One of the above, whatever is unsaved.
    Regardless(Box<Request>),
    Add(PathBuf),
    Body(PathBuf),
    Texture(PathBuf),
    Save,
    /// Saves or exports, by the extension.
    Write(PathBuf),
    /// The same, over any file that is there.
    Overwrite(PathBuf),
    Ask(Dialog),
}

/// A question that holds up the editor.
pub enum Prompt {
    Unsaved(Request),
    Replace(PathBuf),
    Dropped(PathBuf),
    Recover(Recovery),
    TypePath(String),
    Failed(String),
}

#[derive(Resource)]
pub struct Files {
    pub requests: VecDeque<Request>,
    pub prompts: VecDeque<Prompt>,
    dialog: Option<Task<Option<Request>>>,
    /// What waits for the work to be saved.
    pub after_saving: Option<Request>,
    /// Round exported patterns, in metres.
    pub allowance: f32,
    /// By the user's choice. A window can also be destroyed from outside.
    has_quit: bool,
}

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn listen(
    mut files: ResMut<Files>,
    mut drops: MessageReader<FileDragAndDrop>,
    mut closes: MessageReader<WindowCloseRequested>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            files.prompts.push_back(Prompt::Dropped(path_buf.clone()));
        }
    }
    files
        .requests
        .extend(closes.read().last().map(|_| Request::Quit));
    if let Some(answer) = files.dialog.as_mut().and_then(check_ready) {
        files.dialog = None;
        files.after_saving.take_if(|_| answer.is_none());
        files.requests.extend(answer);
    }
}

fn serve(mut files: ResMut<Files>, mut session: ResMut<Session>, mut exit: MessageWriter<AppExit>) {
    while let Some(request) = files.requests.pop_front() {
        let outcome = match request {
            Request::Regardless(request) => files.replace(*request, &mut session),
            Request::New
            | Request::Sample(_)
            | Request::Open(_)
            | Request::Recover(_)
            | Request::Quit
                if session.opened == 0 || !session.has_changes() =>
            {
                files.replace(request, &mut session)
            }
            request => files.serve(request, &mut session),
        };
        if let Err(error) = outcome {
            error!("{error}");
            files.after_saving = None;
            files.prompts.push_back(Prompt::Failed(error.to_string()));
        }
    }
    if files.has_quit {
        exit.write(AppExit::Success);
    }
}

impl Files {
    pub fn type_a_path(&mut self) {
        self.prompts.push_back(Prompt::TypePath(String::new()));
    }

    /// Does what would lose the present work. If that fails, the work is kept.
    fn replace(&mut self, request: Request, session: &mut Session) -> Outcome {
        match request {
            Request::New => reading::start(session, Garment::default(), "Untitled")?,
            Request::Sample(sample) => reading::start(session, sample.garment()?, sample.name())?,
            Request::Open(path) => reading::open(session, &path)?,
            Request::Recover(recovery) => recovery.restore(session)?,
            _ => self.has_quit = true,
        }
        Ok(())
    }

    fn write(&mut self, path: PathBuf, session: &Session) {
        if session.may_write(&path) {
            self.requests.push_front(Request::Overwrite(path));
        } else {
            self.prompts.push_back(Prompt::Replace(path));
        }
    }

    fn serve(&mut self, request: Request, session: &mut Session) -> Outcome {
        match request {
            Request::Add(path) => reading::add(session, &path)?,
            Request::Body(path) => reading::use_as_body(session, &path)?,
            Request::Texture(path) => {
                let (print, selected) = (
                    Print::Image(std::path::absolute(path)?),
                    session.selected_piece(),
                );
                session.set("Texture", |garment| {
                    let pieces = garment.pieces.iter_mut().enumerate();
                    for (_, piece) in
                        pieces.filter(|it| selected.is_none_or(|selected| it.0 == selected))
                    {
                        (piece.print, piece.color) = (print.clone(), [255; 3]);
                    }
                });
            }
            Request::Save => match session.path.clone() {
                Some(path) => self.write(path, session),
                None => self.requests.push_front(Request::Ask(Dialog::SaveAs)),
            },
            Request::Write(path) => self.write(writing::with_extension(path), session),
            Request::Overwrite(path) => {
                writing::write(session, &path, self.allowance)?;
                self.requests.extend(self.after_saving.take());
            }
            Request::Ask(dialog) if self.dialog.is_none() => {
                self.dialog = Some(dialog.show(session))
            }
            Request::Ask(_) => {}
            request => self.prompts.push_back(Prompt::Unsaved(request)),
        }
        Ok(())
    }
}

fn name_the_window(session: Res<Session>, mut window: Single<&mut Window>) {
    let title = format!(
        "{}{} - Tailor",
        session.name,
        if session.has_changes() { "*" } else { "" }
    );
    window
        .reborrow()
        .map_unchanged(|window| &mut window.title)
        .set_if_neq(title);
}
