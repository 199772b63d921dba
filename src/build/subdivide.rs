//! Makes a drawn mesh fine enough to show folds.

use bevy::{platform::collections::HashMap, prelude::*};
use tailor_solver::{ClothMesh, MeshError};

use crate::{ClothFault, mesh_data};

/// Halves the edges that `stretch` makes longer than `longest`, until there are none. Returns the new
/// mesh, and for each appended vertex the two that it lies between.
pub(super) fn subdivide(
    mesh: &Mesh,
    stretch: Mat3,
    longest: f32,
) -> Result<(Mesh, Vec<[u32; 2]>), ClothFault> {
    let mut positions = Vec::from_iter(
        mesh_data::positions(mesh)?
            .iter()
            .map(|&position| stretch * position),
    );
    let (mut waiting, mut triangles) = (mesh_data::triangles(mesh)?, Vec::new());
    let (mut middles, mut parents) = (HashMap::new(), Vec::new());
    while let Some(corners) = waiting.pop() {
        let length = |k: usize| {
            positions[corners[k] as usize].distance(positions[corners[(k + 1) % 3] as usize])
        };
        let k = (0..3).fold(0, |best, k| if length(k) > length(best) { k } else { best });
        if length(k) <= longest {
            triangles.push(corners);
            continue;
        }
        if triangles.len() > ClothMesh::LIMIT {
            return Err(MeshError::TooLarge(triangles.len()).into());
        }
        // Whether an edge is split depends on it alone, so neighbours agree and no cracks open.
        let [a, b, c] = [0, 1, 2].map(|turn| corners[(k + turn) % 3]);
        let middle = *middles.entry([a.min(b), a.max(b)]).or_insert_with(|| {
            parents.push([a, b]);
            positions.push(positions[a as usize].midpoint(positions[b as usize]));
            positions.len() as u32 - 1
        });
        waiting.extend([[a, middle, c], [middle, b, c]]);
    }

    let mut finer = mesh_data::with_copies(mesh, parents.iter().map(|pair| pair[0]), &triangles);
    for (_, values) in finer.attributes_mut() {
        let floats = mesh_data::floats_mut(values);
        let width = floats.len() / positions.len();
        for (vertex, &[a, b]) in (mesh.count_vertices()..).zip(&parents) {
            (0..width).for_each(|k| {
                floats[vertex * width + k] =
                    floats[a as usize * width + k].midpoint(floats[b as usize * width + k])
            });
        }
    }
    if let Ok(mut influences) = mesh_data::influences(mesh) {
        for pair in &parents {
            influences.push(mesh_data::mix_influences(
                pair.map(|parent| (influences[parent as usize], 0.5)),
            ));
        }
        mesh_data::set_influences(&mut finer, influences.into_iter().unzip());
    }
    Ok((finer, parents))
}
