//! Turns a source into particles, faces and hinges.

use glam::Vec3;

use super::{
    ClothMesh, Cover, Cut, Face, LOOSE, Shapes, order,
    source::{Layout, Source},
    stars,
    topology::Topology,
};
use crate::{
    Bounds, MeshError,
    buckets::Buckets,
    constraints::{bending::Hinges, weave::Weave},
    parts::Parts,
    patch::Patch,
    simd::LANES,
};

/// No particle is lighter than this share of the mean, since light ones pass on tension poorly.
const LIGHTEST: f32 = 0.1;

/// The particles and triangles of a mesh, from which the rest of it follows.
pub(super) struct Surface {
    pub vertex_of_particle: Vec<u32>,
    pub rest: Vec<Vec3>,
    pub parts: Parts,
    pub triangles: Vec<[u32; 3]>,
    pub shapes: Shapes,
    pub topology: Topology,
    pub flat_triangles: Vec<u32>,
}

pub(super) fn build(source: Source) -> Result<ClothMesh, MeshError> {
    let (mut kept, mut flat) = (Vec::with_capacity(source.triangles.len()), Vec::new());
    for index in 0..source.triangles.len() {
        let [a, b, c] = source.corners(index as u32);
        let face = Face {
            flat: source.flatten(index),
            scale: source.scales.get(index).copied().unwrap_or_default(),
        };
        if a != b && b != c && c != a && face.has_area() {
            kept.push(([a, b, c], face))
        } else {
            flat.push(index as u32)
        }
    }
    if kept.is_empty() {
        return Err(MeshError::NoArea);
    }

    let mut used = vec![false; source.positions.len()];
    kept.iter()
        .flat_map(|(corners, _)| corners)
        .for_each(|&vertex| used[vertex as usize] = true);
    let mut vertex_of_particle =
        Vec::from_iter((0..used.len() as u32).filter(|&vertex| used[vertex as usize]));
    order::sort_spatially(&mut vertex_of_particle, &source.positions);
    if source.is_simulated {
        for block in vertex_of_particle.chunks_mut(LANES) {
            order::sort_into_rows(block, &source.positions);
        }
    }
    let particles = particles(&source, &vertex_of_particle);
    let rest = Vec::from_iter(
        vertex_of_particle
            .iter()
            .map(|&vertex| source.positions[vertex as usize]),
    );
    kept.iter_mut()
        .for_each(|(corners, _)| *corners = corners.map(|vertex| particles[vertex as usize]));
    let (triangles, shapes, topology) = sort_and_orient(kept, !source.scales.is_empty());
    let surface = Surface {
        vertex_of_particle,
        parts: Parts::new(rest.len()),
        rest,
        triangles,
        shapes,
        topology,
        flat_triangles: flat,
    };
    Ok(complete(source, surface, None))
}

/// If the surface comes of a `cut`, this keeps what that has not changed.
pub(super) fn complete(source: Source, surface: Surface, cut: Option<&Cut>) -> ClothMesh {
    let Surface {
        vertex_of_particle,
        rest,
        parts,
        triangles,
        shapes,
        topology,
        flat_triangles,
    } = surface;
    let mut particles = particles(&source, &vertex_of_particle);
    attach_flat_corners(&flat_triangles, &source, &mut particles);
    let mut lengths = vec![0f32; topology.edges.len()];
    for (face, edges) in shapes.iter().zip(&topology.triangle_edges) {
        for (k, &edge) in edges.iter().enumerate() {
            lengths[edge as usize] = lengths[edge as usize].max(face.side(k).length());
        }
    }
    let areas = particle_areas(&triangles, &shapes, rest.len());
    let weave = match cut {
        Some(cut) => (cut.before.weave.as_ref())
            .map(|weave| weave.after_cut(&cut.changed, &triangles, &shapes, &parts)),
        None => (!matches!(source.layout, Layout::Plain))
            .then(|| Weave::new(&triangles, &shapes, &parts)),
    };
    let mut mesh = ClothMesh {
        particle_of_vertex: source
            .first_copies
            .iter()
            .map(|&first| particles[first as usize])
            .collect(),
        vertex_of_particle,
        flat_triangles,
        ordered_count: cut.map_or(rest.len(), |cut| cut.before.ordered_count),
        area: sum(shapes.iter().map(|face| face.area())),
        weighted_area: sum(areas.iter().copied()),
        areas,
        bounds: Bounds::of(rest.iter().copied()),
        cover: Cover::new(&triangles, &shapes, &topology, &parts, cut),
        weave,
        hinges: Hinges::default(),
        links: Default::default(),
        patches: Default::default(),
        faces: Default::default(),
        parts,
        rest,
        triangles,
        shapes,
        topology,
        lengths: lengths.into(),
        source,
    };
    if mesh.source.is_simulated {
        mesh.hinges = stars::hinges(&mesh, cut);
    }
    if cut.is_some_and(|cut| cut.before.patches.get().is_some()) {
        mesh.patches = Patch::cover(&mesh, cut).into();
    }
    mesh
}

/// For each vertex, the particle whose lowest vertex it is.
fn particles(source: &Source, vertex_of_particle: &[u32]) -> Vec<u32> {
    let mut particles = vec![LOOSE; source.positions.len()];
    for (particle, &vertex) in (0..).zip(vertex_of_particle) {
        particles[vertex as usize] = particle;
    }
    particles
}

fn sum(values: impl Iterator<Item = f32>) -> f32 {
    values.map(f64::from).sum::<f64>() as f32
}

/// Puts faces in the order of their particles, drops repeats, and winds neighbours alike.
fn sort_and_orient(
    faces: Vec<([u32; 3], Face)>,
    are_scaled: bool,
) -> (Vec<[u32; 3]>, Shapes, Topology) {
    let sorted = Vec::from_iter(faces.iter().map(|&([a, b, c], _)| {
        [
            a.min(b).min(c),
            a.min(b).max(c).min(a.max(b)),
            a.max(b).max(c),
        ]
    }));
    let mut order = Buckets::order(&sorted);
    order.dedup_by_key(|face| sorted[*face as usize]);
    let ordered = order.iter().map(|&face| &faces[face as usize]);
    let mut triangles = Vec::from_iter(ordered.clone().map(|face| face.0));
    let mut shapes = Shapes::new(ordered.map(|face| face.1), are_scaled);
    let mut topology = Topology::new(&triangles);
    let flips = topology.flips(&triangles);
    if flips.contains(&true) {
        for face in (0..flips.len()).filter(|&face| flips[face]) {
            triangles[face].swap(1, 2);
            shapes.flip(face);
        }
        topology = Topology::new(&triangles);
    }
    (triangles, shapes, topology)
}

/// Gives a vertex that is only in flat triangles the particle of the nearest other corner. Left
/// behind, it would pull its triangle open as the cloth moves away.
fn attach_flat_corners(flat: &[u32], source: &Source, particles: &mut [u32]) {
    let positions = &source.positions;
    for &triangle in flat {
        let corners = source.corners(triangle).map(|vertex| vertex as usize);
        for vertex in corners {
            let distance = |other: usize| positions[other].distance_squared(positions[vertex]);
            let held = corners
                .into_iter()
                .filter(|&other| particles[other] != LOOSE);
            if let (LOOSE, Some(nearest)) = (
                particles[vertex],
                held.min_by(|&a, &b| distance(a).total_cmp(&distance(b))),
            ) {
                particles[vertex] = particles[nearest];
            }
        }
    }
}

fn particle_areas(triangles: &[[u32; 3]], shapes: &Shapes, count: usize) -> Vec<f32> {
    let mut areas = vec![0.0f32; count];
    for (corners, face) in triangles.iter().zip(shapes.iter()) {
        corners
            .iter()
            .for_each(|&corner| areas[corner as usize] += face.weighted_area() / 3.0);
    }
    let total = sum(areas.iter().copied());
    areas
        .iter_mut()
        .for_each(|area| *area = area.max(LIGHTEST * total / count as f32));
    let scale = total / sum(areas.iter().copied());
    areas.iter_mut().for_each(|area| *area *= scale);
    areas
}
