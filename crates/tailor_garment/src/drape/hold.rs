//! Finds where a garment would slide off a body without friction.

use glam::Vec3;

use crate::{Figure, GarmentMesh, meshing::sides, sets::lowest_joined};

/// An upper edge reaches this far below the garment's top, as a share of the stature.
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
        let edges = mesh.triangles.iter().copied().flat_map(sides);
        let links = edges.chain(mesh.stitches.iter().copied());
        let passes_over =
            |&[a, b]: &[u32; 2]| at(a).y.min(at(b).y) > 0.0 && at(a).z * at(b).z <= 0.0;
        let mut shoulders = Vec::from_iter(links.clone().filter(passes_over).flatten().map(sewn));

        let garments = lowest_joined(layout.len(), links);
        let mut is_carried = vec![false; layout.len()];
        for vertex in (mesh.pins.iter().map(|pin| pin.vertex)).chain(shoulders.iter().copied()) {
            is_carried[garments[vertex as usize] as usize] = true;
        }
        let mut boxes = vec![(Vec3::MAX, Vec3::MIN); layout.len()];
        for (&garment, vertex) in garments.iter().zip(0..) {
            let (low, high) = &mut boxes[garment as usize];
            (*low, *high) = (low.min(at(vertex)), high.max(at(vertex)));
        }
        let mut upper_edges = Vec::new();
        for corners @ [a, b, _] in mesh.rim(sewn) {
            let garment = garments[a as usize] as usize;
            let [start, end, inner] = corners.map(|vertex| layout[vertex as usize]);
            let outwards = (start - inner).reject_from(end - start).normalize_or_zero();
            let (low, high) = boxes[garment];
            let goes_round = Vec3::ZERO.clamp(low, high).with_y(0.0) == Vec3::ZERO;
            let is_high = at(a).y > high.y - DEPTH * figure.stature;
            if goes_round && !is_carried[garment] && is_high && outwards.y > 0.2 {
                upper_edges.extend([a, b].map(sewn));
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
