//! Rest data: the particles and triangles that a user's mesh becomes.

mod build;
mod cover;
mod cut;
mod face;
mod order;
mod source;
mod stars;
pub(crate) mod topology;
mod unfold;
mod weld;

use std::sync::{Arc, OnceLock};

use cover::Cover;
pub(crate) use cut::Cut;
pub(crate) use face::{Face, Shapes};
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
pub(crate) use source::check;
pub use source::{FaceScale, MeshSource};
use source::{Layout, Source, check_count};
use topology::Topology;
pub(crate) use unfold::Unfolder;

use crate::{
    Bounds, MeshError, ValueError, VertexError,
    batch::Batch,
    constraints::{bending::Hinges, hinge::Flap, link::Links, weave::Weave},
    parts::Parts,
    patch::Patch,
    simd::*,
};

/// Vertices closer than this share of the mesh's size are one point.
const WELD_TOLERANCE: f32 = 1e-5;

const LOOSE: u32 = u32::MAX;

/// The rest shape of a cloth, ready to simulate. Cloths can share one.
///
/// Repeated triangles and those without area are left out of the simulation.
#[derive(Debug)]
pub struct ClothMesh {
    source: Source,
    particle_of_vertex: Vec<u32>,
    vertex_of_particle: Vec<u32>,
    /// Those of the source that have no area.
    flat_triangles: Vec<u32>,
    /// The particles that are in spatial order. Cuts have appended the others.
    ordered_count: usize,
    /// Where the particles start. For panels, that need not be free of strain.
    pub(crate) rest: Vec<Vec3>,
    /// The area of plain fabric that each particle weighs as much as, in m², and their sum.
    pub(crate) areas: Vec<f32>,
    pub(crate) weighted_area: f32,
    pub(crate) area: f32,
    pub(crate) bounds: Bounds,
    /// Of particles: each once, with an area, and wound like its neighbours.
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) shapes: Shapes,
    pub(crate) topology: Topology,
    /// For each edge, the longest of its sides. They differ along a gathered seam.
    pub(crate) lengths: Arc<[f32]>,
    pub(crate) parts: Parts,
    pub(crate) cover: Cover,
    pub(crate) weave: Option<Weave>,
    pub(crate) hinges: Hinges,
    /// For each part, and then for the whole.
    links: OnceLock<Vec<Links>>,
    patches: OnceLock<Vec<Arc<Patch>>>,
    faces: OnceLock<Vec<Batch<3>>>,
}

impl ClothMesh {
    /// The most vertices, and the most triangles, that a mesh may have.
    pub const LIMIT: usize = 10_000_000;

    /// Builds rest data from positions in metres, welded and with no grain.
    pub fn new(positions: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, MeshError> {
        Self::from_source(MeshSource {
            positions,
            triangles,
            uvs: &[],
            weld: true,
        })
    }

    /// Only the particles and triangles. Remeshing goes by their order, and saved drapes by the
    /// remeshed body, so this order must not follow what suits the solver.
    pub(crate) fn welded(positions: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, MeshError> {
        build::build(Source {
            first_copies: first_copies(positions, check(positions, triangles)?),
            is_simulated: false,
            ..Source::new(positions, triangles, Layout::Plain)
        })
    }

    /// Builds rest data that keeps the shape of a drawn mesh.
    pub fn from_source(
        MeshSource {
            positions,
            triangles,
            uvs,
            weld,
        }: MeshSource,
    ) -> Result<Self, MeshError> {
        let bounds = check(positions, triangles)?;
        let mut source = Source::new(positions, triangles, Layout::Plain);
        if !uvs.is_empty() {
            check_count("UVs", uvs.len(), positions.len())?;
            source.layout = Layout::Textured(uvs.iter().map(|uv| uv.x).collect());
        }
        if weld {
            source.first_copies = first_copies(positions, bounds);
        }
        build::build(source)
    }

    /// Builds rest data for sewn panels. Each triangle rests as its `flat` corners, in metres, with
    /// the warp along Y, and folds rest open. `positions` are only where the cloth starts.
    pub fn from_panels(
        positions: &[Vec3],
        triangles: &[[u32; 3]],
        flat: &[[Vec2; 3]],
    ) -> Result<Self, MeshError> {
        check(positions, triangles)?;
        check_count("flat triangles", flat.len(), triangles.len())?;
        flat.as_flattened().iter().try_for_each(|corner| {
            ValueError::check("a flat corner's distance", corner.length(), 0.0..=1e6)
        })?;
        build::build(Source::new(
            positions,
            triangles,
            Layout::Panels(flat.into()),
        ))
    }

    /// Makes vertices one particle: each joins the vertex at its index in `joined`, which must be
    /// itself or a lower one. This sews a mesh that is drawn split along its seams.
    pub fn with_joined_vertices(mut self, joined: &[u32]) -> Result<Self, MeshError> {
        check_count("joined vertices", joined.len(), self.vertex_count())?;
        for (vertex, &other) in joined.iter().enumerate() {
            ValueError::check("a joined vertex", other as f32, 0.0..=vertex as f32)?;
            let first = if other as usize == vertex {
                self.source.first_copies[vertex]
            } else {
                other
            };
            self.source.first_copies[vertex] = self.source.first_copies[first as usize];
        }
        build::build(self.source)
    }

    /// Presses folds along edges, each to rest at an angle in radians. A positive angle is a valley
    /// seen from the front. Pairs that are not edges are passed over.
    pub fn with_creases(mut self, creases: &[([u32; 2], f32)]) -> Result<Self, MeshError> {
        let mut angles = FxHashMap::default();
        for &([a, b], angle) in creases {
            ValueError::check(
                "a crease's angle",
                angle,
                -std::f32::consts::PI..=std::f32::consts::PI,
            )?;
            angles.extend(self.edge_between(a, b).map(|edge| (edge, angle)));
        }
        let crease = |side| {
            let [a, b] = self.source.ends(side);
            Some((side, *angles.get(&self.edge_between(a, b)?)?))
        };
        self.source.creases = (0..3 * self.source.triangles.len() as u32)
            .filter_map(crease)
            .collect();
        self.hinges = stars::hinges(&self, None);
        Ok(self)
    }

    /// Makes some triangles heavier or stiffer than others. There is one scale for each triangle.
    pub fn with_face_scales(mut self, scales: &[FaceScale]) -> Result<Self, MeshError> {
        check_count("face scales", scales.len(), self.source.triangles.len())?;
        let mut factors = scales
            .iter()
            .flat_map(|scale| [scale.density, scale.bending, scale.stretch]);
        factors.try_for_each(|factor| ValueError::check("a face's scale", factor, 1e-4..=1e4))?;
        self.source.scales = scales.to_vec();
        build::build(self.source)
    }

    /// The triangles to draw, as vertices. After a cut, some use appended vertices.
    pub fn drawn_triangles(&self) -> &[[u32; 3]] {
        &self.source.triangles
    }

    /// For each vertex that cuts have appended, in order, the vertex that it is a copy of.
    pub fn copied_vertices(&self) -> &[u32] {
        &self.source.parents
    }

    /// The number of vertices, counting copies.
    pub fn vertex_count(&self) -> usize {
        self.particle_of_vertex.len()
    }

    /// The number of simulated points.
    pub fn particle_count(&self) -> usize {
        self.rest.len()
    }

    /// The number of triangles that were left out for having no area.
    pub fn flat_triangle_count(&self) -> usize {
        self.flat_triangles.len()
    }

    /// The middle of the box round the particles at rest.
    pub fn center(&self) -> Vec3 {
        self.bounds.center()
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

    /// Whether `rest` is a shape that the cloth can rest in, and not only where it starts.
    pub(crate) fn has_rest_shape(&self) -> bool {
        !matches!(self.source.layout, Layout::Panels(_))
    }

    /// The mesh as contacts see it. Cloth that has none never builds this.
    pub(crate) fn patches(&self) -> &[Arc<Patch>] {
        self.patches.get_or_init(|| Patch::cover(self, None))
    }

    /// Built when first needed, since a mesh is often remade a few times before it is used.
    pub(crate) fn links(&self) -> &[Links] {
        self.links.get_or_init(|| Links::of_parts(self))
    }

    /// All triangles, for kernels that only gather and accumulate. Spare lanes have no area. Cloth
    /// that is never drawn, picked or inflated does not build this.
    pub(crate) fn faces(&self) -> &[Batch<3>] {
        self.faces.get_or_init(|| {
            let corners = |face| self.triangles.get(face).copied().unwrap_or_default();
            let lanes = |batch| std::array::from_fn(|lane| corners(self.face_in(batch, lane)));
            let batches = 0..self.triangles.len().div_ceil(LANES);
            batches.map(|batch| Batch::new(lanes(batch))).collect()
        })
    }

    /// Lanes take turns from distant parts of the list, so sums rarely wait for each other.
    pub(crate) fn face_in(&self, batch: usize, lane: usize) -> usize {
        lane * self.triangles.len().div_ceil(LANES) + batch
    }

    /// Blocks that hold the particles, and at least one spare for unused lanes to work on.
    pub(crate) fn block_count(&self) -> usize {
        self.rest.len() / LANES + 1
    }

    /// The edge length of an even mesh with this area and this many triangles.
    pub(crate) fn spacing(&self) -> f32 {
        (self.area / self.triangles.len() as f32 * 4.0 / 3f32.sqrt()).sqrt()
    }

    /// The edge between two vertices.
    pub(crate) fn edge_between(&self, a: u32, b: u32) -> Option<usize> {
        self.topology
            .find_edge(self.particle(a).ok()?, self.particle(b).ok()?)
    }

    /// The triangle of a side, as one half of a hinge on it.
    #[inline(always)]
    pub(crate) fn flap(&self, side: u32) -> Flap {
        self.shapes
            .get(side as usize / 3)
            .flap(side as usize % 3, self.weave.is_some())
    }
}

/// For each vertex of a mesh within `bounds`, the first vertex in the same place.
pub(crate) fn first_copies(positions: &[Vec3], bounds: Bounds) -> Vec<u32> {
    weld::first_copies(
        positions,
        bounds.min,
        (WELD_TOLERANCE * bounds.size().max_element()).max(1e-9),
    )
}
