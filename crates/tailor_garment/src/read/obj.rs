//! Wavefront OBJ.

use std::{collections::HashMap, fmt::Write};

use glam::{Vec2, Vec3};
use tobj::LoadError;

use super::{Cause, MAX_ELEMENTS, polygon::triangulate};
use crate::TriangleMesh;

pub fn parse(text: &str) -> Result<TriangleMesh, Cause> {
    let geometry = Geometry::extract(text)?;
    let source = geometry.load(text)?;
    let mut mesh = TriangleMesh {
        positions: source
            .positions
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(Vec3::from)
            .collect(),
        ..TriangleMesh::default()
    };

    let mut corners = source.indices[geometry.vertex_count..].to_vec();
    if geometry.uv_count > 0 && geometry.corner_has_uv.contains(&true) {
        let uv_indices = &source.texcoord_indices[geometry.vertex_count..];
        let corner_uvs = uv_indices
            .iter()
            .zip(&geometry.corner_has_uv)
            .map(|(&index, has_uv)| {
                let uv = Vec2::from_slice(&source.texcoords[2 * index as usize..]);
                has_uv.then_some(Vec2::new(uv.x, 1.0 - uv.y))
            });
        mesh.uvs = Some(split_at_seams(
            &mut mesh.positions,
            &mut corners,
            corner_uvs,
        ));
    }

    let mut remaining = &corners[..];
    for &size in &geometry.face_sizes {
        let face;
        (face, remaining) = remaining.split_at(size);
        triangulate(face, &mesh.positions, &mut mesh.triangles);
    }
    Ok(mesh)
}

/// Gives each vertex its first UV, and appends a copy of the vertex for every other.
fn split_at_seams(
    positions: &mut Vec<Vec3>,
    corners: &mut [u32],
    corner_uvs: impl Iterator<Item = Option<Vec2>>,
) -> Vec<Vec2> {
    let mut uvs = vec![None; positions.len()];
    let mut copies = HashMap::new();
    for (corner, uv) in corners.iter_mut().zip(corner_uvs) {
        let Some(uv) = uv else { continue };
        let vertex = *corner as usize;
        if *uvs[vertex].get_or_insert(uv) != uv {
            *corner = *copies
                .entry((vertex, uv.to_array().map(f32::to_bits)))
                .or_insert_with(|| {
                    positions.push(positions[vertex]);
                    uvs.push(Some(uv));
                    positions.len() as u32 - 1
                });
        }
    }
    uvs.into_iter().map(Option::unwrap_or_default).collect()
}

/// The `v`, `vt` and `f` statements of a file, in the form that tobj reads as one whole model.
///
/// Given the file itself, tobj copies the vertices that groups share, fills a missing UV with that
/// of another corner, and rejects trailing comments, RGBA colours and continued lines.
#[derive(Default)]
struct Geometry {
    /// A line for each line of the file, so that errors can be traced back.
    statements: String,
    vertex_count: usize,
    uv_count: usize,
    face_sizes: Vec<usize>,
    corner_has_uv: Vec<bool>,
}

impl Geometry {
    fn extract(text: &str) -> Result<Self, Cause> {
        let mut geometry = Self::default();
        let mut words = Vec::new();
        for (index, line) in lines(text).enumerate() {
            let code = line.split('#').next().unwrap_or_default().trim_end();
            words.extend(code.trim_end_matches('\\').split_whitespace());
            // Elsewhere a final backslash is more likely the end of a Windows path.
            let continues = code.ends_with('\\') && matches!(words[..], ["v" | "vt" | "f", ..]);
            if !continues {
                geometry
                    .add(&words)
                    .map_err(|error| error_at(text, index, error))?;
                words.clear();
            }
            geometry.statements.push('\n');
            let triangles = geometry.corner_has_uv.len() - 2 * geometry.face_sizes.len();
            if geometry.vertex_count.max(triangles) > MAX_ELEMENTS {
                return Err(Cause::TooManyElements);
            }
        }
        Ok(geometry)
    }

    fn add(&mut self, words: &[&str]) -> Result<(), LoadError> {
        let kept = match *words {
            // What follows x y z is a colour, or a weight that only curves use.
            ["v", ..] => {
                self.vertex_count += 1;
                &words[..words.len().min(4)]
            }
            ["vt", u] => return self.add(&["vt", u, "0"]),
            ["vt", ..] => {
                self.uv_count += 1;
                words
            }
            ["f", _, _, _, ..] => {
                self.add_face(&words[1..])?;
                words
            }
            _ => &[],
        };
        self.statements
            .extend(kept.iter().flat_map(|word| [word, " "]));
        Ok(())
    }

    fn add_face(&mut self, corners: &[&str]) -> Result<(), LoadError> {
        self.face_sizes.push(corners.len());
        for corner in corners {
            let uv: isize = corner
                .split('/')
                .nth(1)
                .and_then(|uv| uv.parse().ok())
                .unwrap_or(0);
            // tobj overflows on a relative index that reaches before the first UV.
            if uv < -(self.uv_count as isize) {
                return Err(LoadError::FaceTexCoordOutOfBounds);
            }
            self.corner_has_uv.push(uv != 0);
        }
        Ok(())
    }

    /// The first `vertex_count` corners of the result are not the file's: tobj numbers vertices
    /// in order of first use, so a leading face that lists them all keeps the file's numbering.
    fn load(&self, text: &str) -> Result<tobj::Mesh, Cause> {
        let mut input = String::from("f");
        for vertex in 1..=self.vertex_count {
            write!(input, " {vertex}").expect("writing to a string succeeds");
        }
        input.extend(["\n", &self.statements]);

        let mut unread = input.as_bytes();
        let no_materials = |_: &_| Err(LoadError::OpenFileFailed);
        match tobj::load_obj_buf(&mut unread, &tobj::LoadOptions::default(), no_materials) {
            Ok((mut models, _)) => models
                .pop()
                .map(|model| model.mesh)
                .ok_or(Cause::NoTriangles),
            // Indices are checked after the last line; anything else stops tobj on its own line.
            Err(
                error @ (LoadError::FaceVertexOutOfBounds | LoadError::FaceTexCoordOutOfBounds),
            ) => Err(Cause::Obj(error)),
            Err(error) => {
                let read = &self.statements[..self.statements.len() - unread.len()];
                Err(error_at(text, read.lines().count() - 1, error))
            }
        }
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

fn error_at(text: &str, line_index: usize, error: LoadError) -> Cause {
    Cause::ObjLine {
        line: line_index + 1,
        text: lines(text).nth(line_index).unwrap_or_default().to_owned(),
        error,
    }
}
