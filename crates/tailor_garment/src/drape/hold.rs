//! Finds where a garment would slide off a body without friction.

use std::collections::BTreeMap;

use glam::Vec3;
use tailor_solver::lowest_joined;

use super::shoulders::over_shoulders;
use crate::{Bounds, Figure, GarmentMesh, meshing::sides};

/// An upper edge reaches this far below its opening's top, as a share of the stature.
const DEPTH: f32 = 0.12;

/// Vertices, each the lowest of those that it is sewn to.
#[derive(Debug, Default)]
pub struct Holds {
    /// Waistbands and strapless tops: the upper edge of each garment that goes round the body, but
    /// over no shoulder, and has no pins.
    pub upper_edges: Vec<u32>,
    /// Where cloth passes from front to back above the shoulder joints.
    pub shoulders: Vec<u32>,
}

impl Holds {
    /// The mesh may be sewn or not. `layout` is where its vertices were laid out.
    pub fn find(mesh: &GarmentMesh, layout: &[Vec3], figure: &Figure) -> Self {
        let sewn = |vertex: u32| mesh.sewn[vertex as usize];
        let at = |vertex: u32| mesh.positions[vertex as usize] - figure.shoulders;
        let mut shoulders = over_shoulders(mesh, [layout, &mesh.positions], figure, 0.0);
        let garments = mesh.groups();
        let mut is_done = vec![false; layout.len()];
        for vertex in (mesh.pins.iter().map(|pin| pin.vertex)).chain(shoulders.iter().copied()) {
            is_done[garments[vertex as usize] as usize] = true;
        }
        let faces_up = |corners: &[u32; 3]| {
            let [start, end, inner] = corners.map(|vertex| layout[vertex as usize]);
            (start - inner)
                .reject_from(end - start)
                .normalize_or_zero()
                .y
                > 0.2
        };
        let mut upper_edges = Vec::new();
        // The hem of a very full skirt faces up in places too, but is longer than its waist.
        for opening in openings(mesh) {
            let Bounds { min, max } = Bounds::of(opening.iter().map(|side| at(side[0])));
            let goes_round = Vec3::ZERO.clamp(min, max).with_y(0.0) == Vec3::ZERO;
            let is_done = &mut is_done[garments[opening[0][0] as usize] as usize];
            if goes_round && !*is_done {
                let is_high = |side: &[u32; 3]| at(side[0]).y > max.y - DEPTH * figure.stature;
                for [a, b, _] in opening.into_iter().filter(|it| is_high(it) && faces_up(it)) {
                    upper_edges.extend([a, b].map(sewn));
                    *is_done = true;
                }
            }
        }
        for vertices in [&mut upper_edges, &mut shoulders] {
            vertices.sort_unstable();
            vertices.dedup();
        }
        Self {
            upper_edges,
            shoulders,
        }
    }
}

impl GarmentMesh {
    /// Edges and stitches.
    pub(super) fn links(&self) -> impl Iterator<Item = [u32; 2]> {
        let edges = self.triangles.iter().copied().flat_map(sides);
        edges.chain(self.stitches.iter().copied())
    }

    /// For each vertex, the lowest that cloth and stitches connect it to.
    pub(super) fn groups(&self) -> Vec<u32> {
        lowest_joined(self.positions.len(), self.links())
    }
}

/// The loops of the sewn garment's rim, shortest first.
fn openings(mesh: &GarmentMesh) -> Vec<Vec<[u32; 3]>> {
    let sewn = |vertex: u32| mesh.sewn[vertex as usize];
    let rim = mesh.rim(sewn);
    let loops = lowest_joined(
        mesh.sewn.len(),
        rim.iter().map(|&[a, b, _]| [a, b].map(sewn)),
    );
    let mut openings = BTreeMap::<u32, Vec<_>>::new();
    for side in rim {
        openings
            .entry(loops[sewn(side[0]) as usize])
            .or_default()
            .push(side);
    }
    let mut openings = Vec::from_iter(openings.into_values());
    openings.sort_by_key(Vec::len);
    openings
}
