//! How far a waistband or a strapless top may move from where it was laid out.

use glam::Vec3;

use crate::{Figure, GarmentMesh};

/// An upper edge sinks by [`SINK`] metres a frame while the cloth below it is stretched by more than
/// [`DRAGGED`], and by this share of the stature at most.
const SAG: f32 = 0.045;
const SINK: f32 = 0.002;
const DRAGGED: f32 = 0.06;

/// Lowers an upper edge that the cloth below drags on, as the crotch of trousers does when their
/// legs are tight. Holding it where it was laid out would only stretch the garment.
#[derive(Debug, Default)]
pub struct Sag {
    /// Those with a side along the edge, and the corner across from it.
    triangles: Vec<(usize, usize)>,
    /// How much further the edge may sink, in metres.
    room: f32,
    /// How much further it may rise, as when a tight skirt rides up.
    pub headroom: f32,
}

impl Sag {
    pub fn new(mesh: &GarmentMesh, layout: &[Vec3], upper_edges: &[u32], figure: &Figure) -> Self {
        let is_held = |vertex: u32| {
            upper_edges
                .binary_search(&mesh.sewn[vertex as usize])
                .is_ok()
        };
        let triangles = mesh
            .triangles
            .iter()
            .enumerate()
            .filter_map(|(index, corners)| {
                let mut free = (0..3).filter(|&corner| !is_held(corners[corner]));
                Some((index, free.next().filter(|_| free.next().is_none())?))
            });
        let [start, now] = [layout, &mesh.positions].map(|positions| top(positions, upper_edges));
        Self {
            triangles: triangles.collect(),
            room: (now - start + SAG * figure.stature).max(0.0),
            headroom: (start - now + SAG * figure.stature).max(SINK),
        }
    }

    /// How far the edge sinks in this frame.
    pub fn advance(&mut self, mesh: &GarmentMesh) -> f32 {
        let height = |corners: [Vec3; 3], apex: usize| {
            let [a, b, c] = [0, 1, 2].map(|k| corners[(apex + k) % 3]);
            (a - b).reject_from(c - b).length()
        };
        let (mut cut, mut hung) = (0.0, 0.0);
        for &(triangle, apex) in &self.triangles {
            cut += height(mesh.rest[triangle].map(|it| it.extend(0.0)), apex);
            hung += height(mesh.corners(mesh.triangles[triangle]), apex);
        }
        let is_dragged = hung > (1.0 + DRAGGED) * cut;
        let sink = if is_dragged { SINK.min(self.room) } else { 0.0 };
        self.room -= sink;
        sink
    }
}

/// The height of the highest of some vertices.
pub fn top(positions: &[Vec3], vertices: &[u32]) -> f32 {
    let heights = vertices.iter().map(|&it| positions[it as usize].y);
    heights.fold(f32::MIN, f32::max)
}
