//! What the pointer does in the two views. Each tool has a file.

mod attach;
mod cut;
mod dart;
mod draw;
mod expand;
mod grab;
mod inspect;
mod pin;
mod remove;
mod reshape;
mod sew;
mod shrink;
mod transform;

use bevy::prelude::*;
use bevy_egui::egui::{Key, Ui};

use crate::{
    canvas::Canvas,
    panels::theme,
    session::{Item, Playback, Session, Stamp, Watch},
};

pub fn plugin(app: &mut App) {
    let all: Vec<Box<dyn Tool>> = vec![
        Box::<grab::Grab>::default(),
        Box::<inspect::Inspect>::default(),
        Box::<transform::Transformer>::default(),
        Box::<sew::Sew>::default(),
        Box::<attach::Attach>::default(),
        Box::<pin::Pin>::default(),
        Box::<shrink::Shrink>::default(),
        Box::<cut::Cut>::default(),
        Box::<expand::Expand>::default(),
        Box::new(remove::Remove),
        Box::<draw::Draw>::default(),
        Box::<reshape::Reshape>::default(),
        Box::<dart::Dart>::default(),
    ];
    app.insert_resource(Tools {
        all,
        active: 0,
        mesh: default(),
        pieces: default(),
    })
    .add_plugins(transform::plugin);
}

pub struct About {
    pub name: &'static str,
    pub key: Key,
    pub works_on: Subject,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// In either view, however it hangs.
    Cloth,
    /// The pieces before they are sewn, which the 3D view then shows.
    Layout,
    /// Outlines, in the pattern view.
    Pattern,
}

pub trait Tool: Send + Sync {
    fn about(&self) -> About;

    /// What to do next, in a line.
    fn hint(&self) -> &'static str;

    /// Takes the pointer and draws its preview. This is called for each view in each frame.
    fn act(&mut self, session: &mut Session, canvas: &Canvas);

    /// Its part of the inspector.
    fn options(&mut self, _: &mut Ui, _: &mut Session) {}

    /// Drops what has been picked so far.
    fn forget(&mut self) {}

    /// Whether the present drag is its own, and not the camera's.
    fn is_dragging(&self) -> bool {
        false
    }

    /// Whether a key chooses this tool.
    fn answers_to(&mut self, key: Key) -> bool {
        key == self.about().key
    }

    /// The handles to show on the selected piece.
    fn gizmo(&self) -> Option<TransformGizmoMode> {
        None
    }
}

#[derive(Resource)]
pub struct Tools {
    pub all: Vec<Box<dyn Tool>>,
    active: usize,
    mesh: Watch<Stamp>,
    /// Which garment is open, and how many pieces it has.
    pieces: Watch<(u32, usize)>,
}

impl Tools {
    pub fn active(&mut self) -> &mut dyn Tool {
        &mut *self.all[self.active]
    }

    pub fn is_active(&self, index: usize) -> bool {
        self.active == index
    }

    pub fn choose(&mut self, index: usize, session: &mut Session) {
        self.active().forget();
        (self.active, session.hand) = (index, None);
        session.notice.take_if(|notice| notice.is_error);
        if self.active().about().works_on == Subject::Layout {
            session.playback = Playback::Stopped;
        }
    }

    /// Keeps the tool and the session in step, whichever has changed.
    pub fn follow(&mut self, session: &mut Session) {
        if self.active().about().works_on == Subject::Layout
            && session.playback != Playback::Stopped
        {
            self.choose(0, session);
        }
        session
            .bench
            .show_layout(self.active().about().works_on == Subject::Layout);
        // The pattern's tools hold pieces but no vertices, and remesh as they drag.
        let holds_vertices = self.active().about().works_on != Subject::Pattern;
        let pieces = (session.opened, session.bench.garment().pieces.len());
        if (self.mesh.sees_change(session.stamp(|it| it.triangles)) && holds_vertices)
            | self.pieces.sees_change(pieces)
        {
            self.active().forget();
            session.hand = None;
        }
    }

    pub fn act(&mut self, session: &mut Session, canvas: &Canvas) {
        match (self.active().about().works_on, canvas.sheet()) {
            (_, None) if session.playback == Playback::Walking => {}
            (Subject::Pattern, None) => select_on_click(session, canvas),
            _ => self.active().act(session, canvas),
        }
    }
}

fn select_on_click(session: &mut Session, canvas: &Canvas) {
    if canvas.is_clicked() {
        session.selection = canvas
            .hovered(&session.bench)
            .map(|hit| Item::Piece(hit.piece));
    }
}

/// Two clicks on vertices.
#[derive(Default)]
struct VertexPair {
    first: Option<u32>,
}

impl VertexPair {
    /// Marks the vertices, and returns the first with the one under the pointer.
    fn preview(&self, session: &Session, canvas: &Canvas) -> Option<[u32; 2]> {
        let hovered = canvas.hovered(&session.bench).map(|hit| hit.vertex);
        for (vertex, color) in [(hovered, theme::HOVERED), (self.first, theme::PICKED)] {
            vertex
                .into_iter()
                .for_each(|vertex| canvas.dot(&session.bench, vertex, color));
        }
        Some([self.first?, hovered?])
    }

    /// Returns the pair at the second click. Clicking the first again, or nothing, starts over.
    fn click(&mut self, session: &Session, canvas: &Canvas) -> Option<[u32; 2]> {
        let clicked = canvas
            .is_clicked()
            .then(|| canvas.hovered(&session.bench))?
            .map(|hit| hit.vertex);
        match self.first.take() {
            Some(first) => clicked
                .filter(|&second| second != first)
                .map(|second| [first, second]),
            None => {
                self.first = clicked;
                None
            }
        }
    }
}
