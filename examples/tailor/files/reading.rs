//! Opens files, and adds them to the work.

use std::path::Path;

use bevy::prelude::*;
use tailor_garment::{
    Edit, EditError, Garment, PropShape, Studio, Wearer, Workbench, likely_unit, read_mesh,
};

use super::Outcome;
use crate::session::{Item, Session};

/// The height that a body is expected to have, in metres.
const BODY_HEIGHT: f32 = 1.7;
/// Where the middle of a drawing is put, since it says nothing of a body.
const DRAWING_PLACE: Vec3 = Vec3::new(0.0, 1.0, 0.25);

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|extension| own.eq_ignore_ascii_case(extension))
}

pub fn is_mesh(path: &Path) -> bool {
    has_extension(path, &["obj", "gltf", "glb"])
}

/// The file's name, without `.garment.ron` or any other extension.
pub fn name_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".garment").unwrap_or(&stem).into()
}

pub fn start(session: &mut Session, garment: Garment, name: &str) -> Outcome {
    session.open(Workbench::new(garment)?, name.into());
    Ok(())
}

pub fn open(session: &mut Session, path: &Path) -> Outcome {
    if !has_extension(path, &["ron"]) {
        // Other formats have no studio, so a pattern is tried on the body that is there.
        let mut studio = Studio::default();
        match session
            .bench
            .garment()
            .studio
            .props
            .iter()
            .find(|it| matches!(it.shape, PropShape::Body(_)))
        {
            // A mesh was modelled on some other body, and would be half inside this one.
            _ if is_mesh(path) => studio.props.retain(|prop| prop.shape == PropShape::Floor),
            Some(body) => studio.props[0] = body.clone(),
            None => {}
        }
        let mut bench = Workbench::new(Garment {
            studio,
            ..default()
        })?;
        bench
            .edit("Open", |edit| add_file(edit, path))
            .map_err(|error| blame(path, error))?;
        return start(session, bench.to_garment(), &name_of(path));
    }
    let (mut garment, mut lost_body) = (Garment::read(path)?, None);
    let bench = Workbench::new(garment.clone()).or_else(|error| match error {
        EditError::Read(_) | EditError::Body(_) => {
            lost_body = Some(error);
            garment
                .studio
                .set_wearer("Mannequin", Wearer::Mannequin(default()));
            Workbench::new(garment)
        }
        error => Err(error),
    });
    session.open(bench.map_err(|error| blame(path, error))?, name_of(path));
    session.path = Some(std::path::absolute(path)?);
    if let Some(error) = lost_body {
        session.complain(format!("The mannequin stands in for its body: {error}"));
    }
    Ok(())
}

pub fn add(session: &mut Session, path: &Path) -> Outcome {
    let piece = session.bench.edit("Add file", |edit| add_file(edit, path));
    let piece = piece.map_err(|error| blame(path, error))?;
    session.selection =
        (piece < session.bench.garment().pieces.len()).then_some(Item::Piece(piece));
    Ok(())
}

pub fn use_as_body(session: &mut Session, path: &Path) -> Outcome {
    let unit = likely_unit(&read_mesh(path)?, BODY_HEIGHT);
    let wearer = Wearer::Model {
        path: std::path::absolute(path)?,
        unit,
        z_up: false,
    };
    let changed = session.bench.edit("Change body", |edit| {
        edit.garment.studio.set_wearer(name_of(path), wearer);
        Ok(())
    });
    changed.map_err(|error| blame(path, error))?;
    session.selection = Some(Item::Prop(0));
    Ok(())
}

fn add_file(edit: &mut Edit, path: &Path) -> Result<usize, EditError> {
    if is_mesh(path) {
        return Ok(edit.add_mesh(&name_of(path), read_mesh(path)?));
    }
    let mut garment = Garment::read(path)?;
    if has_extension(path, &["svg"]) {
        let edges = garment
            .pieces
            .iter()
            .filter_map(|it| Some((it.placement, it.panel()?)));
        let corners = edges.flat_map(|(placement, panel)| {
            panel
                .outline
                .edges
                .iter()
                .map(move |it| placement.transform(it.start.extend(0.0)))
        });
        let (low, high) = corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| {
            (low.min(at), high.max(at))
        });
        let shift = DRAWING_PLACE.max(Vec3::Y * (high - low) / 2.0) - low.midpoint(high);
        garment
            .pieces
            .iter_mut()
            .for_each(|piece| piece.placement.translation += shift);
    }
    Ok(edit.add_garment(garment))
}

fn blame(path: &Path, error: EditError) -> String {
    match error {
        EditError::Read(error) => error.to_string(),
        error => format!("cannot use {}: {error}", path.display()),
    }
}
