//! Finds the hinges of a mesh, and groups them into stars.
//!
//! A star's id outlasts cuts. It is that of its triangle, if the cover has picked it. Where an edge
//! branches, a side's hinge to the next side is a star alone, numbered after the triangles.

use super::{ClothMesh, Cut, topology::apex};
use crate::constraints::{
    bending::Hinges,
    hinge::{Hinge, Star, count_hinges},
};

pub(super) fn hinges(mesh: &ClothMesh, cut: Option<&Cut>) -> Hinges {
    let (topology, count) = (&mesh.topology, mesh.triangles.len() as u32);
    let edges = (0..mesh.edges().len()).map(|edge| topology.sides(edge));
    let Some(cut) = cut else {
        let branches = edges.filter(|sides| sides.len() > 2).flatten();
        let ids = mesh.cover.faces.iter().copied();
        let ids = Vec::from_iter(ids.chain(branches.map(|side| count + side)));
        return Hinges::of_mesh(&stars(mesh, &ids), mesh);
    };
    let sides = cut.around.iter().flat_map(|face| 3 * face..3 * face + 3);
    let branches = sides.filter(|&side| cut.before.topology.across(side).is_none());
    let changed = (cut.around.iter().copied()).chain(branches.map(|side| count + side));
    let pairs = edges.flat_map(|sides| sides.windows(2));
    let counts = count_hinges(
        pairs.map(|pair| corners(mesh, [pair[0], pair[1]])),
        &mesh.parts,
    );
    (cut.before.hinges).after_cut(changed, |ids| stars(mesh, ids), &counts, &mesh.parts)
}

/// The stars with these `ids` that have any hinge, and their ids.
fn stars(mesh: &ClothMesh, ids: &[u32]) -> (Vec<Star>, Vec<u32>) {
    let (topology, is_picked, creases) = (&mesh.topology, &mesh.cover.is_picked, creases(mesh));
    let (mut stars, mut found) = (Vec::with_capacity(ids.len()), Vec::with_capacity(ids.len()));
    for &id in ids {
        if let Some(side) = id.checked_sub(mesh.triangles.len() as u32) {
            let sides = topology.sides(topology.edge(side));
            let next = sides.get(sides.partition_point(|&other| other <= side));
            if let Some(&next) = next.filter(|_| sides.len() > 2) {
                stars.push(hinge(mesh, &creases, [side, next]).into());
            }
        } else if is_picked[id as usize] {
            let star = stars.push_mut(Star {
                corners: mesh.triangles[id as usize],
                hinges: [None; 3],
            });
            for (slot, side) in star.hinges.iter_mut().zip(3 * id..) {
                let is_own = |&other: &u32| side < other || !is_picked[other as usize / 3];
                if let Some(other) = topology.across(side).filter(is_own) {
                    *slot = Some(hinge(mesh, &creases, [side, other]));
                }
            }
            stars.pop_if(|star| star.hinges.iter().all(Option::is_none));
        }
        found.resize(stars.len(), id);
    }
    (stars, found)
}

/// Any rest angle that each edge is pressed to. Empty if there is none.
fn creases(mesh: &ClothMesh) -> Vec<Option<f32>> {
    let mut creases = Vec::new();
    for &(side, angle) in &mesh.source.creases {
        let [a, b] = mesh.source.ends(side);
        if let Some(edge) = mesh.edge_between(a, b) {
            creases.resize(mesh.edges().len(), None);
            creases[edge] = Some(angle);
        }
    }
    creases
}

#[inline(always)]
fn corners(mesh: &ClothMesh, [side, other]: [u32; 2]) -> [u32; 4] {
    let (corners, k) = (&mesh.triangles[side as usize / 3], side as usize % 3);
    [
        corners[k],
        corners[(k + 1) % 3],
        corners[(k + 2) % 3],
        apex(&mesh.triangles, other),
    ]
}

#[inline(always)]
fn hinge(mesh: &ClothMesh, creases: &[Option<f32>], [side, other]: [u32; 2]) -> Hinge {
    let flaps = [mesh.flap(side), mesh.flap(other)];
    let hinge = Hinge::new(corners(mesh, [side, other]), flaps);
    match creases.get(mesh.topology.edge(side)) {
        Some(&Some(angle)) => hinge.folded(angle),
        _ if mesh.has_rest_shape() => hinge.as_in(&mesh.rest),
        _ => hinge,
    }
}
