//! Rest data: the particles and triangles that a user's mesh becomes.

mod order;
pub(crate) mod topology;
mod weld;

use glam::Vec3;

use crate::{
    Bounds, MeshError, VertexError, batch::Batches, constraints::bending::Hinges, simd::*,
};
use topology::Topology;

/// Vertices closer than this share of the mesh's size are one point.
const WELD_TOLERANCE: f32 = 1e-5;
/// A triangle lower than this share of its longest side has no area.
const FLATNESS: f32 = 1e-4;
/// No particle is lighter than this share of the mean, since light ones pass on tension poorly.
const LIGHTEST: f32 = 0.1;
const LOOSE: u32 = u32::MAX;

/// The rest shape of a cloth, ready to simulate. Cloths can share one.
#[derive(Debug)]
pub struct ClothMesh {
    particle_of_vertex: Vec<u32>,
    vertex_of_particle: Vec<u32>,
    flat_triangles: usize,
    pub(crate) rest: Vec<Vec3>,
    /// The share of the surface that each particle carries, in m².
    pub(crate) areas: Vec<f32>,
    pub(crate) area: f32,
    pub(crate) bounds: Bounds,
    /// Of particles: each once, with an area, and wound like its neighbours.
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) topology: Topology,
    pub(crate) faces: Batches<3>,
    pub(crate) inverse_face_areas: Vec<Lanes>,
    pub(crate) hinges: Hinges,
}

impl ClothMesh {
    /// The most vertices, and the most triangles, that a mesh may have.
    pub const LIMIT: usize = 10_000_000;

    /// Builds rest data from positions in metres. Vertices in one place, as along a UV seam, become
    /// one particle. Repeated triangles and those without area are left out.
    pub fn new(positions: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, MeshError> {
        let bounds = check(positions, triangles)?;
        let tolerance = (WELD_TOLERANCE * bounds.size().max_element()).max(1e-9);
        Self::build(
            positions,
            triangles,
            &weld::first_copies(positions, bounds.min, tolerance),
        )
    }

    /// Like [`new`](Self::new), but vertices in one place stay apart, so a slit stays open.
    pub fn unwelded(positions: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, MeshError> {
        check(positions, triangles)?;
        Self::build(
            positions,
            triangles,
            &Vec::from_iter(0..positions.len() as u32),
        )
    }

    fn build(
        positions: &[Vec3],
        source: &[[u32; 3]],
        first_copies: &[u32],
    ) -> Result<Self, MeshError> {
        let welded = source
            .iter()
            .map(|corners| corners.map(|v| first_copies[v as usize]));
        let (mut triangles, flat): (Vec<_>, Vec<_>) =
            welded.partition(|&corners| has_area(positions, corners));
        if triangles.is_empty() {
            return Err(MeshError::NoArea);
        }

        let mut used = vec![false; positions.len()];
        triangles
            .as_flattened()
            .iter()
            .for_each(|&v| used[v as usize] = true);
        let mut vertex_of_particle =
            Vec::from_iter((0..positions.len() as u32).filter(|&v| used[v as usize]));
        order::sort_spatially(&mut vertex_of_particle, positions);
        let mut particles = vec![LOOSE; positions.len()];
        for (particle, &vertex) in vertex_of_particle.iter().enumerate() {
            particles[vertex as usize] = particle as u32;
        }
        attach_flat_corners(&flat, positions, &mut particles);
        let rest = Vec::from_iter(vertex_of_particle.iter().map(|&v| positions[v as usize]));

        triangles
            .as_flattened_mut()
            .iter_mut()
            .for_each(|v| *v = particles[*v as usize]);
        let sorted = |corners: &[u32; 3]| {
            let mut corners = *corners;
            corners.sort_unstable();
            corners
        };
        triangles.sort_by_cached_key(sorted);
        triangles.dedup_by_key(|corners| sorted(corners));
        let mut topology = Topology::new(&triangles);
        let flips = topology.flips(&triangles);
        if flips.contains(&true) {
            triangles
                .iter_mut()
                .zip(flips)
                .filter(|(_, flip)| *flip)
                .for_each(|(corners, _)| corners.swap(1, 2));
            topology = Topology::new(&triangles);
        }

        let face_areas = Vec::from_iter(
            triangles
                .iter()
                .map(|&corners| triangle_area(&rest, corners)),
        );
        let area = face_areas.iter().map(|&area| f64::from(area)).sum::<f64>() as f32;
        let spare = rest.len() as u32;
        let faces = Batches::disjoint(&triangles, spare);
        Ok(Self {
            particle_of_vertex: first_copies
                .iter()
                .map(|&first| particles[first as usize])
                .collect(),
            vertex_of_particle,
            flat_triangles: flat.len(),
            areas: particle_areas(&triangles, &face_areas, rest.len(), area),
            area,
            bounds: Bounds::of(rest.iter().copied()),
            inverse_face_areas: faces
                .lanes(|face| [face_areas[face].recip()])
                .map(|[lanes]| lanes)
                .collect(),
            hinges: Hinges::of_surface(&rest, &triangles, &topology),
            faces,
            rest,
            triangles,
            topology,
        })
    }

    /// The number of vertices that the mesh was built from.
    pub fn vertex_count(&self) -> usize {
        self.particle_of_vertex.len()
    }

    /// The number of simulated points.
    pub fn particle_count(&self) -> usize {
        self.rest.len()
    }

    /// The number of triangles that were left out for having no area.
    pub fn flat_triangle_count(&self) -> usize {
        self.flat_triangles
    }

    /// The surface area, in m².
    pub fn area(&self) -> f32 {
        self.area
    }

    /// The particle that moves a vertex. It indexes [`Cloth::points`](crate::Cloth::points).
    #[inline]
    pub fn particle(&self, vertex: u32) -> Result<u32, VertexError> {
        match self.particle_of_vertex.get(vertex as usize) {
            None => Err(VertexError::OutOfRange {
                vertex,
                count: self.vertex_count(),
            }),
            Some(&LOOSE) => Err(VertexError::Loose(vertex)),
            Some(&particle) => Ok(particle),
        }
    }

    /// For each particle, the lowest vertex in its place.
    pub fn vertices(&self) -> &[u32] {
        &self.vertex_of_particle
    }

    /// For each particle, its place at rest.
    pub fn rest_positions(&self) -> &[Vec3] {
        &self.rest
    }

    /// The simulated triangles, as particles, wound alike.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The unique edges, as particles.
    pub fn edges(&self) -> &[[u32; 2]] {
        &self.topology.edges
    }

    /// The particles of `vertices`, sorted and each once. Loose vertices are passed over, since a
    /// selection by region cannot know of them.
    pub(crate) fn particles(&self, vertices: &[u32]) -> Result<Vec<u32>, VertexError> {
        let particles = vertices.iter().map(|&vertex| self.particle(vertex));
        let mut particles: Vec<u32> = particles
            .filter(|found| !matches!(found, Err(VertexError::Loose(_))))
            .collect::<Result<_, _>>()?;
        particles.sort_unstable();
        particles.dedup();
        Ok(particles)
    }

    /// Blocks that hold the particles, and at least one spare for unused lanes to work on.
    pub(crate) fn block_count(&self) -> usize {
        self.rest.len() / LANES + 1
    }

    /// The edge length of an even mesh with this area and this many triangles.
    pub(crate) fn spacing(&self) -> f32 {
        (self.area / self.triangles.len() as f32 * 4.0 / 3f32.sqrt()).sqrt()
    }

    pub(crate) fn edge_lengths(&self) -> impl Iterator<Item = f32> {
        self.edges()
            .iter()
            .map(|&[a, b]| self.rest[a as usize].distance(self.rest[b as usize]))
    }
}

/// The bounds of a valid mesh's triangles.
pub(crate) fn check(positions: &[Vec3], triangles: &[[u32; 3]]) -> Result<Bounds, MeshError> {
    let (count, size) = (positions.len(), positions.len().max(triangles.len()));
    if size > ClothMesh::LIMIT {
        return Err(MeshError::TooLarge(size));
    }
    if let Some(vertex) = positions
        .iter()
        .position(|point| !point.abs().cmple(Vec3::splat(1e6)).all())
    {
        return Err(MeshError::NotFinite(vertex));
    }
    let corners = triangles.as_flattened();
    if let Some(corner) = corners.iter().position(|&vertex| vertex as usize >= count) {
        return Err(MeshError::IndexOutOfRange {
            triangle: corner / 3,
            vertex: corners[corner],
            count,
        });
    }
    if corners.is_empty() {
        return Err(MeshError::NoArea);
    }
    Ok(Bounds::of(
        corners.iter().map(|&vertex| positions[vertex as usize]),
    ))
}

pub(crate) fn triangle_area(positions: &[Vec3], corners: [u32; 3]) -> f32 {
    let [a, b, c] = corners.map(|corner| positions[corner as usize]);
    0.5 * (b - a).cross(c - a).length()
}

pub(crate) fn has_area(positions: &[Vec3], corners: [u32; 3]) -> bool {
    let [a, b, c] = corners.map(|corner| positions[corner as usize]);
    let longest = a
        .distance_squared(b)
        .max(b.distance_squared(c))
        .max(c.distance_squared(a));
    2.0 * triangle_area(positions, corners) > (FLATNESS * longest).max(1e-14)
}

/// Gives a vertex that is only in flat triangles the particle of the nearest other corner. Left
/// behind, it would pull its triangle open as the cloth moves away.
fn attach_flat_corners(flat: &[[u32; 3]], positions: &[Vec3], particles: &mut [u32]) {
    for corners in flat.iter().map(|corners| corners.map(|v| v as usize)) {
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

fn particle_areas(
    triangles: &[[u32; 3]],
    face_areas: &[f32],
    count: usize,
    total: f32,
) -> Vec<f32> {
    let mut areas = vec![0.0f32; count];
    for (corners, area) in triangles.iter().zip(face_areas) {
        corners
            .iter()
            .for_each(|&corner| areas[corner as usize] += area / 3.0);
    }
    areas
        .iter_mut()
        .for_each(|area| *area = area.max(LIGHTEST * total / count as f32));
    let scale = total / areas.iter().map(|&area| f64::from(area)).sum::<f64>() as f32;
    areas.iter_mut().for_each(|area| *area *= scale);
    areas
}
