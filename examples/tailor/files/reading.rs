//! Opens files, and adds them to the work.

use std::path::Path;

use bevy::prelude::*;
use tailor_garment::{
    Bounds, DrapeError, Edit, EditError, Garment, Print, PropShape, Studio, Wearer, Workbench,
    likely_unit, read_mesh,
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
    let stem = Path::new(path.file_stem().unwrap_or_default());
    let name = stem
        .file_stem()
        .filter(|_| has_extension(stem, &["garment"]));
    name.unwrap_or(stem.as_os_str()).to_string_lossy().into()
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
        return start(session, bench.garment().clone(), &name_of(path));
    }
    let (mut garment, mut lost_body) = (Garment::read(path)?, None);
    find_links(&mut garment, path);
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
    session.keep_in(path)?;
    if let Some(error) = lost_body {
        session.complain(format!("The mannequin stands in for its body: {error}"));
    }
    Ok(())
}

/// A body or a picture that is not where the garment's file says may have moved along with it.
fn find_links(garment: &mut Garment, file: &Path) {
    let bodies = (garment.studio.props.iter_mut()).filter_map(|prop| match &mut prop.shape {
        PropShape::Body(Wearer::Model { path, .. }) => Some(path),
        _ => None,
    });
    let pictures = (garment.pieces.iter_mut()).filter_map(|piece| match &mut piece.print {
        Print::Image(path) => Some(path),
        _ => None,
    });
    for link in bodies
        .chain(pictures)
        .filter(|it| it.is_relative() || !it.exists())
    {
        // It may have been saved on another system.
        let text = link.to_string_lossy().replace('\\', "/");
        let tails = text.match_indices('/').map(|(index, _)| &text[index + 1..]);
        let mut places = [&*text]
            .into_iter()
            .chain(tails)
            .map(|tail| file.with_file_name(tail));
        if let Some(found) = places.find(|place| place.is_file()) {
            *link = std::path::absolute(&found).unwrap_or(found);
        }
    }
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
    let absolute = std::path::absolute(path)?;
    let mut stand = |z_up| {
        session.bench.edit("Change body", |edit| {
            let wearer = Wearer::Model {
                path: absolute.clone(),
                unit,
                z_up,
            };
            edit.garment.studio.set_wearer(name_of(path), wearer);
            Ok(())
        })
    };
    match stand(false) {
        Err(EditError::Body(DrapeError::BodyHasZUp)) => stand(true),
        other => other,
    }
    .map_err(|error| blame(path, error))?;
    (session.selection, session.notice) = (Some(Item::Prop(0)), None);
    if let Some(doubt) = session.bench.model().and_then(|model| model.body.doubt()) {
        session.complain(format!("Check the body: {doubt}."));
    }
    Ok(())
}

fn add_file(edit: &mut Edit, path: &Path) -> Result<usize, EditError> {
    if is_mesh(path) {
        return Ok(edit.add_mesh(&name_of(path), read_mesh(path)?));
    }
    let mut garment = Garment::read(path)?;
    find_links(&mut garment, path);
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
        let bounds = Bounds::of(corners);
        let shift = DRAWING_PLACE.max(Vec3::Y * bounds.size() / 2.0) - bounds.center();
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
