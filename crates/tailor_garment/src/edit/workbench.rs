//! A garment that is being edited, with its mesh, its shape and its history.

use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::{
    Edit, EditError, Model, Trial, borders::Borders, cutting::Graph, history::History,
    picking::Picker,
};
use crate::{
    Form, Garment, GarmentMesh, Piece,
    document::Likeness,
    meshing::{MeshCache, Transfer},
};

/// Counts changes, so that an editor can tell what it has to do again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revisions {
    /// Of anything in the garment.
    pub document: u64,
    /// Of the mesh's triangles, after which vertex indices mean something else.
    pub triangles: u64,
    /// Of anything that a [`Trial`] cannot take up as it runs.
    pub cloth: u64,
    /// Of the [`positions`](Workbench::positions).
    pub shape: u64,
}

/// How the garment hung when it last ran. Edits since then are all carried over from this.
#[derive(Clone, Debug)]
pub(super) struct Worn {
    pub garment: Arc<Garment>,
    mesh: Arc<GarmentMesh>,
    positions: Vec<Vec3>,
    pub is_sewn: bool,
    /// What it hung on. A saved drape may be from another body than the studio's.
    pub body: Likeness,
}

/// A garment that is being edited. It is always valid and meshed: an edit that would break it is
/// refused. Its drape is carried through edits, undo and redo.
///
/// ```
/// use tailor_garment::{Draft, Mannequin, Measurements, Workbench};
///
/// let skirt = Draft::Skirt.draft(&Mannequin::new(&Measurements::default())?)?;
/// let mut bench = Workbench::new(skirt)?;
/// bench.edit("Attach", |edit| edit.attach(3, 40))?;
/// assert_eq!(bench.mesh().pairs, [[3, 40]]);
/// bench.undo()?;
/// assert!(bench.mesh().pairs.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Workbench {
    pub(super) garment: Arc<Garment>,
    pub(super) mesh: Arc<GarmentMesh>,
    pub(super) model: Option<Arc<Model>>,
    /// The worn shape on the present mesh, or else the layout.
    pub(super) shape: Vec<Vec3>,
    pub(super) worn: Option<Worn>,
    /// Whether the worn shape had a place for all of the present mesh.
    pub(super) is_faithful: bool,
    pub(super) picker: OnceLock<Picker>,
    pub(super) borders: OnceLock<Borders>,
    /// For each piece.
    pub(super) graphs: Vec<OnceLock<Graph>>,
    shows_layout: bool,
    history: History,
    /// Whether the last step takes further edits of its kind.
    is_step_open: bool,
    revisions: Revisions,
    cache: MeshCache,
}

impl Default for Workbench {
    /// No pieces yet, and the mannequin.
    fn default() -> Self {
        Self::new(Garment::default()).expect("the default garment is valid")
    }
}

impl Workbench {
    /// Starts on a garment, in its saved drape if that still holds. It may have no pieces.
    pub fn new(mut garment: Garment) -> Result<Self, EditError> {
        garment.studio.edge = garment.edge();
        let model = garment
            .studio
            .wearer()
            .map(Model::load)
            .transpose()?
            .map(Arc::new);
        let drape = garment.drape.take();
        let mut this = Self {
            garment: Arc::default(),
            mesh: Arc::default(),
            model: None,
            shape: Vec::new(),
            worn: None,
            is_faithful: false,
            picker: OnceLock::new(),
            borders: OnceLock::new(),
            graphs: Vec::new(),
            shows_layout: false,
            history: History::default(),
            is_step_open: false,
            revisions: Revisions::default(),
            cache: MeshCache::default(),
        };
        this.adopt(garment, model.clone())?;
        this.history.record("", &this.garment, model, false);
        if let Some(drape) = drape
            && let Some(positions) = drape.positions_of(&this.garment, &this.mesh)
        {
            this.set_shape(positions, true, drape.body);
        }
        Ok(this)
    }

    /// The document, without its drape.
    pub fn garment(&self) -> &Garment {
        &self.garment
    }

    /// Its mesh, as laid out.
    pub fn mesh(&self) -> &GarmentMesh {
        &self.mesh
    }

    /// The studio's body.
    pub fn model(&self) -> Option<&Arc<Model>> {
        self.model.as_ref()
    }

    /// What has changed how often.
    pub fn revisions(&self) -> Revisions {
        self.revisions
    }

    /// Where the mesh's vertices are to be drawn and picked.
    pub fn positions(&self) -> &[Vec3] {
        if self.shows_layout {
            &self.mesh.positions
        } else {
            &self.shape
        }
    }

    /// Whether it has left its layout.
    pub fn is_draped(&self) -> bool {
        self.worn.is_some()
    }

    /// Has the [`positions`](Self::positions) be the layout for a while. The drape is kept, unless the
    /// cloth is edited meanwhile.
    pub fn show_layout(&mut self, shows_layout: bool) {
        if std::mem::replace(&mut self.shows_layout, shows_layout) != shows_layout {
            self.note_new_shape();
        }
    }

    /// Takes the shape of a trial, which must have started since [`Revisions::cloth`] last changed.
    pub fn follow(&mut self, trial: &Trial) {
        if trial.positions().len() == self.shape.len() {
            self.set_shape(trial.positions().to_vec(), trial.is_sewn(), self.likeness());
        }
    }

    /// Goes back to the layout.
    pub fn reset(&mut self) {
        self.worn = None;
        self.shape.clone_from(&self.mesh.positions);
        self.revisions.cloth += 1;
        self.note_new_shape();
    }

    /// The mesh in its present shape, to be exported.
    pub fn shaped_mesh(&self) -> GarmentMesh {
        self.mesh.shaped(&self.shape)
    }

    /// The document with its drape, to be saved or worn. Its [`figure`](Garment::figure) is that of
    /// the body that it hangs on, or else the one that it had, or else the studio's body's.
    pub fn to_garment(&self) -> Garment {
        let mut garment = Garment::clone(&self.garment);
        let figure = self.model.as_ref().map(|model| model.body.figure());
        garment.figure = garment.figure.or(figure);
        let worn = self.worn.as_ref().filter(|_| !garment.pieces.is_empty());
        if let Some(worn) = worn.filter(|it| it.is_sewn && !self.is_reshaped(it)) {
            garment.save_positions(&self.shape, self.mesh.edge, worn.body);
            if worn.body.is_like(&self.likeness()) {
                garment.figure = figure.or(garment.figure);
            }
        }
        garment
    }

    /// Of the studio's body.
    pub(super) fn likeness(&self) -> Likeness {
        (self.model.as_ref()).map_or_else(Likeness::default, |model| model.body.likeness)
    }

    /// Makes one change, which is one step to undo. If it fails, or leaves a garment that cannot be
    /// meshed, nothing changes.
    pub fn edit<T>(
        &mut self,
        label: &'static str,
        change: impl FnOnce(&mut Edit) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        self.end_step();
        let result = self.edit_on(label, change);
        self.end_step();
        result
    }

    /// Like [`edit`](Self::edit), for drags and brushes: changes with the same label are one step,
    /// until [`end_step`](Self::end_step).
    pub fn edit_on<T>(
        &mut self,
        label: &'static str,
        change: impl FnOnce(&mut Edit) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let mut garment = Garment::clone(&self.garment);
        let result = change(&mut Edit {
            garment: &mut garment,
            bench: self,
        })?;
        if garment != *self.garment {
            garment.keep_lines_on_outlines(&self.garment, false)?;
            let model = match garment.studio.wearer() {
                wearer if wearer == self.garment.studio.wearer() => self.model.clone(),
                wearer => wearer.map(Model::load).transpose()?.map(Arc::new),
            };
            self.adopt(garment, model.clone())?;
            let replaces = self.is_step_open && self.undo_label() == Some(label);
            self.history.record(label, &self.garment, model, replaces);
            self.is_step_open = true;
        }
        Ok(result)
    }

    /// Has the next change be a step of its own.
    pub fn end_step(&mut self) {
        self.is_step_open = false;
    }

    /// Tells the states of the document apart. Undo and redo bring the same number back.
    pub fn state(&self) -> u64 {
        self.history.step(0).map_or(0, |step| step.id)
    }

    /// The label of the step that [`undo`](Self::undo) would take back.
    pub fn undo_label(&self) -> Option<&'static str> {
        Some(self.history.step(-1).and(self.history.step(0))?.label)
    }

    /// The label of the step that [`redo`](Self::redo) would make again.
    pub fn redo_label(&self) -> Option<&'static str> {
        Some(self.history.step(1)?.label)
    }

    /// Takes back the last step, of up to 500.
    pub fn undo(&mut self) -> Result<(), EditError> {
        self.travel(-1, "there is nothing to undo")
    }

    /// Makes the step that was last undone again.
    pub fn redo(&mut self) -> Result<(), EditError> {
        self.travel(1, "there is nothing to redo")
    }

    fn travel(&mut self, offset: isize, excuse: &'static str) -> Result<(), EditError> {
        let step = self
            .history
            .step(offset)
            .ok_or(EditError::Pointless(excuse))?;
        self.adopt(step.garment(), step.model.clone())?;
        self.history.go(offset);
        self.end_step();
        Ok(())
    }

    fn adopt(&mut self, garment: Garment, model: Option<Arc<Model>>) -> Result<(), EditError> {
        let mesh = if garment.pieces.is_empty() {
            garment.check().map(|()| GarmentMesh::default())?
        } else {
            garment.mesh_again(garment.studio.edge, &mut self.cache)?
        };
        let has_new_body = garment.studio.wearer() != self.garment.studio.wearer();
        let keeps_cloth = mesh.behaves_like(&self.mesh) && has_same_props(&garment, &self.garment);
        // A coarser mesh through the same places would cut into the body.
        let has_new_edge = garment.studio.edge != self.garment.studio.edge;
        let starts_over = has_new_body
            || ((has_new_edge || self.shows_layout) && !keeps_cloth)
            || is_rearranged(&garment, &self.garment)
            || garment.merges.len() > self.garment.merges.len();
        self.revisions.document += 1;
        self.revisions.triangles += u64::from(mesh.triangles != self.mesh.triangles);
        self.revisions.cloth += u64::from(!keeps_cloth || starts_over);
        (self.garment, self.mesh, self.model) = (garment.into(), mesh.into(), model);
        self.borders.take();
        self.picker.take();
        self.graphs = self.mesh.parts.iter().map(|_| OnceLock::new()).collect();
        self.worn
            .take_if(|worn| starts_over || (!worn.is_sewn && !keeps_cloth));
        self.shape.clone_from(&self.mesh.positions);
        if let Some(worn) = &self.worn {
            let transfer = Transfer::new(&worn.mesh, &self.mesh);
            transfer.apply(&worn.positions, &mut self.shape);
            self.is_faithful = transfer.is_faithful;
        }
        self.note_new_shape();
        Ok(())
    }

    /// Whether a panel has been given another outline since the garment was worn.
    pub(super) fn is_reshaped(&self, worn: &Worn) -> bool {
        let (old, new) = (&worn.garment.pieces, &self.garment.pieces);
        let mut panels = old
            .iter()
            .zip(new)
            .filter_map(|(old, new)| old.panel().zip(new.panel()));
        old.len() == new.len() && panels.any(|(old, new)| !old.outlines().eq(new.outlines()))
    }

    fn set_shape(&mut self, positions: Vec<Vec3>, is_sewn: bool, body: Likeness) {
        self.shape.clone_from(&positions);
        self.worn = Some(Worn {
            garment: self.garment.clone(),
            mesh: self.mesh.clone(),
            positions,
            is_sewn,
            body,
        });
        self.is_faithful = true;
        self.note_new_shape();
    }

    fn note_new_shape(&mut self) {
        self.revisions.shape += 1;
        if let Some(mut picker) = self.picker.take() {
            picker.follow(self.positions());
            self.picker = picker.into();
        }
    }
}

fn has_same_props(a: &Garment, b: &Garment) -> bool {
    let [a, b] = [a, b].map(|it| it.studio.props.iter().map(|prop| &prop.shape));
    a.eq(b)
}

/// Whether a piece has been moved, or a mesh piece scaled.
fn is_rearranged(a: &Garment, b: &Garment) -> bool {
    let is_moved = |(a, b): (&Piece, &Piece)| {
        let is_scaled = matches!((&a.form, &b.form), (Form::Mesh(a), Form::Mesh(b)) if a.triangles == b.triangles && a.positions != b.positions);
        a.placement != b.placement || is_scaled
    };
    a.pieces.len() == b.pieces.len() && a.pieces.iter().zip(&b.pieces).any(is_moved)
}
