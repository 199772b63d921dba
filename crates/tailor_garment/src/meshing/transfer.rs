//! Carries a draped shape from one mesh of a garment to another.

use glam::{Mat2, Vec2, Vec3};
use rustc_hash::FxHashMap;
use tailor_solver::nearest_on_mesh;

use super::{GarmentMesh, Part};

/// A shape is continued past the old outline by at most this many of its triangles.
const FURTHEST: f32 = 4.0;

/// For each vertex of one mesh, where it is on another.
#[derive(Debug)]
pub struct Transfer {
    /// Corners, and the weights of the second and third. `None` is on a new piece.
    places: Vec<Option<([u32; 3], Vec2)>>,
    /// Whether every vertex is on the other mesh, or close beside it.
    pub is_faithful: bool,
}

impl Transfer {
    pub fn new(source: &GarmentMesh, target: &GarmentMesh) -> Self {
        let mut this = Self {
            places: vec![None; target.local.len()],
            is_faithful: true,
        };
        for (index, part) in target.parts.iter().enumerate() {
            match counterpart(source, target, index) {
                Some(other) => this.map(source, other, target, part),
                None => this.is_faithful = false,
            }
        }
        this
    }

    /// Whether the source had a place for every vertex, however far off.
    pub fn is_complete(&self) -> bool {
        self.places.iter().all(Option::is_some)
    }

    /// Sets the target's `positions` from the source's. Those of new pieces are left alone.
    pub fn apply(&self, source: &[Vec3], positions: &mut [Vec3]) {
        for (position, place) in positions.iter_mut().zip(&self.places) {
            if let Some((corners, weights)) = place {
                let [a, b, c] = corners.map(|corner| source[corner as usize]);
                *position = a + (b - a) * weights.x + (c - a) * weights.y;
            }
        }
    }

    fn map(&mut self, source: &GarmentMesh, other: &Part, target: &GarmentMesh, part: &Part) {
        let exactly = |vertex: usize| Some(([vertex as u32; 3], Vec2::ZERO));
        let places = &mut self.places[part.vertices.clone()];
        let (old, new) = (
            &source.local[other.vertices.clone()],
            &target.local[part.vertices.clone()],
        );
        if old == new {
            return (places.iter_mut().zip(other.vertices.clone()))
                .for_each(|(place, vertex)| *place = exactly(vertex));
        }
        // Most vertices of an edited piece are where they were.
        let key = |point: &Vec3| point.to_array().map(f32::to_bits);
        let known = FxHashMap::from_iter(old.iter().map(key).zip(other.vertices.clone()));
        for (place, point) in places.iter_mut().zip(new) {
            *place = known.get(&key(point)).copied().and_then(exactly);
        }
        // Each of the others is looked for from inside one of its triangles, which tells it from
        // the vertex across a cut.
        let mut queries = FxHashMap::default();
        for corners in &target.triangles[part.triangles.clone()] {
            for corner in corners
                .iter()
                .filter(|&&it| self.places[it as usize].is_none())
            {
                let middle = corners
                    .iter()
                    .map(|&it| target.local[it as usize])
                    .sum::<Vec3>()
                    / 3.0;
                queries.insert(
                    *corner as usize,
                    target.local[*corner as usize].lerp(middle, 0.1),
                );
            }
        }
        let (vertices, queries): (Vec<_>, Vec<_>) = queries.into_iter().unzip();
        let triangles = near(
            &source.local,
            &source.triangles[other.triangles.clone()],
            &queries,
        );
        let found = nearest_on_mesh(&source.local, &triangles, &queries);
        self.is_faithful &= found.len() == vertices.len();
        for (vertex, (corners, _)) in vertices.into_iter().zip(found) {
            // Not the weights found, which would flatten what lies outside a coarser outline.
            let [a, b, c] = corners.map(|corner| source.local[corner as usize]);
            let along = |to: Vec3| Vec2::new((b - a).dot(to - a), (c - a).dot(to - a));
            let weights =
                Mat2::from_cols(along(b), along(c)).inverse() * along(target.local[vertex]);
            let weights = if weights.is_finite() {
                weights
            } else {
                Vec2::ZERO
            };
            self.is_faithful &= weights.length() < FURTHEST;
            self.places[vertex] = Some((corners, weights.clamp_length_max(FURTHEST)));
        }
    }
}

/// The part that one was made from: of its name, or renamed, or the nearest that it was cut from.
fn counterpart<'a>(
    source: &'a GarmentMesh,
    target: &GarmentMesh,
    index: usize,
) -> Option<&'a Part> {
    let part = &target.parts[index];
    let is_alike = |other: &&Part| {
        other.placement == part.placement && other.grain.is_some() == part.grain.is_some()
    };
    let in_place = source
        .parts
        .get(index)
        .filter(|_| source.parts.len() == target.parts.len());
    let alike = source.parts.iter().filter(is_alike);
    let sample = *target.local[part.vertices.clone()].last()?;
    let gap = |other: &Part| {
        let gaps = source.local[other.vertices.clone()]
            .iter()
            .map(|it| it.distance(sample));
        gaps.fold(f32::MAX, f32::min)
    };
    (in_place.filter(is_alike))
        .or_else(|| alike.clone().find(|other| other.name == part.name))
        .or_else(|| {
            alike
                .map(|it| (gap(it), it))
                .filter(|it| it.0 < target.edge)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|it| it.1)
        })
}

/// The triangles that may be nearest to the queries. For a few, these are much quicker to index.
fn near(points: &[Vec3], triangles: &[[u32; 3]], queries: &[Vec3]) -> Vec<[u32; 3]> {
    if queries.is_empty() {
        return Vec::new();
    }
    let corners = |triangle: &[u32; 3]| triangle.map(|corner| points[corner as usize]);
    let sizes = triangles
        .iter()
        .map(corners)
        .map(|[a, b, c]| (b - a).abs().max((c - a).abs()));
    let size = sizes.fold(Vec3::splat(1e-6), Vec3::max).max_element();
    let cell = |point: Vec3| (point / size).floor().as_ivec3();
    let mut wanted = rustc_hash::FxHashSet::default();
    for centre in rustc_hash::FxHashSet::from_iter(queries.iter().copied().map(cell)) {
        wanted.extend((0..27).map(|n| centre + glam::IVec3::new(n % 3, n / 3 % 3, n / 9) - 1));
    }
    let is_wanted = |triangle: &&[u32; 3]| wanted.contains(&cell(points[triangle[0] as usize]));
    triangles.iter().filter(is_wanted).copied().collect()
}

impl GarmentMesh {
    /// Puts each vertex where it is in `source`, and closes the seams.
    pub(crate) fn take_shape(&mut self, source: &Self) {
        Transfer::new(source, self).apply(&source.positions, &mut self.positions);
        self.close_seams();
    }

    pub(crate) fn close_seams(&mut self) {
        let mut sums = vec![(Vec3::ZERO, 0.0); self.sewn.len()];
        for (&position, &first) in self.positions.iter().zip(&self.sewn) {
            sums[first as usize].0 += position;
            sums[first as usize].1 += 1.0;
        }
        for (position, &first) in self.positions.iter_mut().zip(&self.sewn) {
            *position = sums[first as usize].0 / sums[first as usize].1;
        }
    }
}
