//! The states that undo and redo go between.

use std::{collections::VecDeque, sync::Arc};

use super::Model;
use crate::{Form, Garment, Panel};

/// Older steps are forgotten.
const MAX_STEPS: usize = 500;

#[derive(Debug)]
pub struct Step {
    /// Of the edit that led here.
    pub label: &'static str,
    /// No other state has this number.
    pub id: u64,
    pub model: Option<Arc<Model>>,
    /// Without its pieces' forms, which can be large and which steps share.
    bare: Garment,
    forms: Vec<Arc<Form>>,
}

impl Step {
    pub fn garment(&self) -> Garment {
        let mut garment = self.bare.clone();
        for (piece, form) in garment.pieces.iter_mut().zip(&self.forms) {
            piece.form = Form::clone(form);
        }
        garment
    }
}

#[derive(Debug, Default)]
pub struct History {
    steps: VecDeque<Step>,
    present: usize,
    recorded: u64,
}

impl History {
    /// The step that is so many ahead of the present one.
    pub fn step(&self, offset: isize) -> Option<&Step> {
        self.steps.get(self.present.checked_add_signed(offset)?)
    }

    pub fn go(&mut self, offset: isize) {
        self.present = self.present.saturating_add_signed(offset);
    }

    /// Adds a step after the present one, or in its place.
    pub fn record(
        &mut self,
        label: &'static str,
        garment: &Garment,
        model: Option<Arc<Model>>,
        replaces: bool,
    ) {
        let earlier = self.step(0).map_or(&[][..], |step| &step.forms);
        let mut bare = garment.clone();
        let forms = bare.pieces.iter_mut().map(|piece| {
            let form = std::mem::replace(&mut piece.form, Form::Panel(Panel::default()));
            let shared = earlier.iter().find(|it| ***it == form).cloned();
            shared.unwrap_or_else(|| Arc::new(form))
        });
        let forms = forms.collect();
        self.recorded += 1;
        self.steps.truncate(self.present + usize::from(!replaces));
        self.steps.push_back(Step {
            label,
            id: self.recorded,
            model,
            bare,
            forms,
        });
        if self.steps.len() > MAX_STEPS + 1 {
            self.steps.pop_front();
        }
        self.present = self.steps.len() - 1;
    }
}
