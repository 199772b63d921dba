//! Fills one panel with triangles: an even lattice inside its borders, folds and cuts.

use std::collections::BTreeMap;

use glam::{DVec2, I64Vec2, Vec2};
use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation, handles::FixedVertexHandle};

use super::{border::Border, nearby::Nearby, sides, unordered};
use crate::surgery::{kept, open_edges, renumber};

/// Lattice points keep this share of an edge away from borders and lines.
const CLEARANCE: f64 = 0.55;
const SMOOTHING_PASSES: usize = 3;
/// The sides of a cut are this far apart, in metres, so that a place tells which one is meant.
pub const CUT_GAP: f32 = 2e-5;

/// A panel's mesh, in its own coordinates. The borders' points come first, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PanelMesh {
    pub points: Vec<DVec2>,
    /// Counter-clockwise.
    pub triangles: Vec<[u32; 3]>,
    /// The sides of the borders, each with the cloth on its left.
    rim: Vec<[u32; 2]>,
    /// Edges along folds, with their angles.
    pub creases: Vec<([u32; 2], f32)>,
    cuts: Vec<[u32; 2]>,
    /// The points from this one on are free to move.
    fixed: usize,
    /// The points that splits and cuts have added, and those that cuts have doubled.
    pub added: Vec<u32>,
    /// What became of each point, if any were removed.
    numbers: Vec<Option<u32>>,
}

impl PanelMesh {
    /// The first border is the outline.
    pub fn new(borders: &[Border]) -> Result<Self, &'static str> {
        let mut mesh = Self::default();
        for (index, Border { points, .. }) in borders.iter().enumerate() {
            let (first, count) = (mesh.points.len(), points.len());
            let sides = (0..count).map(|at| [at, (at + 1) % count]);
            let area: f64 = (sides.clone().map(|[a, b]| points[a].perp_dot(points[b]))).sum();
            if area.abs() < 1e-8 {
                return Err("an outline has no area");
            }
            let forwards = (area > 0.0) == (index == 0);
            let sides = sides.map(|[a, b]| if forwards { [a, b] } else { [b, a] });
            (mesh.rim).extend(sides.map(|side| side.map(|at| (first + at) as u32)));
            mesh.points.extend(points);
        }
        Ok(mesh)
    }

    /// The index of a point inside the panel, which is added unless there is one within `reach`.
    pub fn inner_point(&mut self, point: DVec2, reach: f64) -> u32 {
        let mut inner = self.rim.len()..self.points.len();
        let found = inner.find(|&other| self.points[other].distance(point) < reach);
        found.unwrap_or_else(|| {
            self.points.push(point);
            self.points.len() - 1
        }) as u32
    }

    /// Adds a fold of some angle, or else a cut.
    pub fn add_line(&mut self, [start, end]: [u32; 2], angle: Option<f32>, edge: f64) {
        let (from, to) = (self.points[start as usize], self.points[end as usize]);
        // A cut needs a vertex between its ends to open at.
        let count = ((from.distance(to) / edge).round() as usize).max(2);
        let mut last = start;
        for step in (1..=count).filter(|_| start != end) {
            let mut next = end;
            if step < count {
                next = self.points.len() as u32;
                self.points.push(from.lerp(to, step as f64 / count as f64));
            }
            match angle {
                Some(angle) => self.creases.push(([last, next], angle)),
                None => self.cuts.push([last, next]),
            }
            last = next;
        }
    }

    fn constraints(&self) -> impl Iterator<Item = [u32; 2]> {
        let creases = self.creases.iter().map(|crease| crease.0);
        self.rim.iter().chain(&self.cuts).copied().chain(creases)
    }

    pub fn filled(mut self, edge: f64) -> Result<Self, &'static str> {
        self.fixed = self.points.len();
        self.add_lattice(edge);
        self.smooth_margins(edge)?;
        self.triangulate()?;
        Ok(self)
    }

    /// Its lines run along Y, so that hanging cloth can fold along them.
    fn add_lattice(&mut self, edge: f64) {
        let ends = |side: [u32; 2]| side.map(|point| self.points[point as usize]);
        let cell = |point: DVec2| (point / edge).floor().as_i64vec2();
        let mut taken = HashMap::<I64Vec2, Vec<DVec2>>::default();
        for [a, b] in self.constraints().map(ends) {
            for point in [a, a.midpoint(b), b] {
                taken.entry(cell(point)).or_default().push(point);
            }
        }
        let is_clear = |&point: &DVec2| {
            let cells = (0..9).map(|n| cell(point) + I64Vec2::new(n % 3 - 1, n / 3 - 1));
            let mut near = cells.filter_map(|cell| taken.get(&cell)).flatten();
            near.all(|other| other.distance(point) > CLEARANCE * edge)
        };
        let pitch = edge * 0.75f64.sqrt();
        let mut columns = BTreeMap::<i64, Vec<f64>>::new();
        for [a, b] in self.rim.iter().copied().map(ends) {
            let [from, to] = [a.x.min(b.x), a.x.max(b.x)].map(|x| (x / pitch).ceil() as i64);
            for column in from..to {
                let y = a.y + (b.y - a.y) * (column as f64 * pitch - a.x) / (b.x - a.x);
                columns.entry(column).or_default().push(y);
            }
        }
        for (column, mut crossings) in columns {
            crossings.sort_by(f64::total_cmp);
            let shift = column.rem_euclid(2) as f64 / 2.0;
            for inside in crossings.as_chunks::<2>().0 {
                let [from, to] = inside.map(|y| (y / edge - shift).ceil() as i64);
                let point = |row| DVec2::new(column as f64 * pitch, (row as f64 + shift) * edge);
                self.points.extend((from..to).map(point).filter(is_clear));
            }
        }
    }

    /// Evens out the lattice where it meets borders and lines. The rest is even already, and
    /// triangulating it for this would nearly double the time.
    fn smooth_margins(&mut self, edge: f64) -> Result<(), &'static str> {
        // Each pass reaches a ring further, so no point moves that is a cell or more away.
        let cell = |point: DVec2| {
            (point / ((SMOOTHING_PASSES + 2) as f64 * edge))
                .floor()
                .as_i64vec2()
        };
        let mut distances = HashMap::<I64Vec2, i64>::default();
        for taken in HashSet::from_iter(self.points[..self.fixed].iter().copied().map(cell)) {
            for offset in (0..25).map(|n| I64Vec2::new(n % 5 - 2, n / 5 - 2)) {
                let distance = distances.entry(taken + offset).or_insert(2);
                *distance = offset.abs().max_element().min(*distance);
            }
        }
        let all = self.points.iter().enumerate();
        let near = Vec::from_iter(
            all.filter_map(|(index, &point)| Some((index, *distances.get(&cell(point))?))),
        );
        let points = near.iter().map(|it| self.points[it.0]).collect();
        let mut all = std::mem::replace(&mut self.points, points);
        self.triangulate()?;
        for _ in 0..SMOOTHING_PASSES {
            let mut sums = vec![(DVec2::ZERO, 0.0); near.len()];
            for [a, b] in self.triangles.iter().copied().flat_map(sides) {
                sums[a as usize].0 += self.points[b as usize];
                sums[a as usize].1 += 1.0;
            }
            for point in (self.fixed..near.len()).filter(|&point| near[point].1 < 2) {
                self.points[point] = (self.points[point] + sums[point].0) / (sums[point].1 + 1.0);
            }
        }
        (near.iter().zip(&self.points)).for_each(|(&(index, _), &point)| all[index] = point);
        self.points = all;
        Ok(())
    }

    /// Splits inner edges at their middles.
    pub fn split(&mut self, edges: &[[u32; 2]]) -> Result<(), &'static str> {
        if edges.is_empty() {
            return Ok(());
        }
        for &[a, b] in edges {
            let middle = self.points[a as usize].midpoint(self.points[b as usize]);
            self.added.push(self.points.len() as u32);
            self.points.push(middle);
        }
        self.triangulate()
    }

    /// The triangles' sides that have an end on a border.
    pub fn sides_at_rim(&self) -> impl Iterator<Item = [u32; 2]> {
        let all = self.triangles.iter().copied().flat_map(sides);
        all.filter(|&[a, b]| (a.min(b) as usize) < self.rim.len())
    }

    /// The inner edges that reach a border.
    pub fn spokes(&self) -> Vec<[u32; 2]> {
        let fixed = HashSet::<[u32; 2]>::from_iter(self.constraints().map(unordered));
        (self
            .sides_at_rim()
            .filter(|edge| edge[0] < edge[1] && !fixed.contains(edge)))
        .collect()
    }

    fn triangulate(&mut self) -> Result<(), &'static str> {
        const TANGLED: &str = "a fold or cut crosses or runs along another, or the outline";
        let points = self
            .points
            .iter()
            .map(|it| spade::mitigate_underflow(Point2::new(it.x, it.y)));
        let mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::bulk_load_cdt(
            points.collect(),
            Vec::new(),
        );
        // Points keep their numbers unless two are in one place.
        let mut mesh = (mesh
            .ok()
            .filter(|it| it.num_vertices() == self.points.len()))
        .ok_or(TANGLED)?;
        let handles = |side: [u32; 2]| side.map(|at| FixedVertexHandle::from_index(at as usize));
        for [a, b] in self.constraints().map(handles) {
            if mesh.try_add_constraint(a, b).len() != 1 {
                return Err(TANGLED);
            }
        }
        // Floods from the rim, never across it.
        let walls = HashSet::<[u32; 2]>::from_iter(self.rim.iter().copied());
        let rim = self.rim.iter().copied().map(handles);
        let mut open = Vec::from_iter(rim.filter_map(|[a, b]| mesh.get_edge_from_neighbors(a, b)));
        let mut inside = vec![false; mesh.num_all_faces()];
        while let Some(edge) = open.pop() {
            let face = edge.face().as_inner();
            let face = face.ok_or("a hole is not inside the outline")?;
            if !std::mem::replace(&mut inside[face.fix().index()], true) {
                let edges = face.adjacent_edges().into_iter();
                let doors = edges.filter(|edge| {
                    !edge.is_constraint_edge()
                        || !walls.contains(&edge.vertices().map(|end| end.fix().index() as u32))
                });
                open.extend(doors.map(|edge| edge.rev()));
            }
        }
        let faces = mesh.inner_faces().filter(|face| inside[face.fix().index()]);
        let corners = faces.map(|face| face.vertices().map(|end| end.fix().index() as u32));
        // Saved drapes rely on the order of vertices, which must not come to depend on the library's.
        let lowest_first = |[a, b, c]: [u32; 3]| [a, b, c].min([b, c, a]).min([c, a, b]);
        self.triangles = corners.map(lowest_first).collect();
        self.triangles
            .sort_unstable_by_key(|&[a, b, _]| u64::from(a) << 32 | u64::from(b));
        let mut used = vec![false; self.points.len()];
        (self.triangles.as_flattened().iter()).for_each(|&point| used[point as usize] = true);
        if used[..self.fixed].contains(&false) {
            return Err("a fold or cut is not inside the outline");
        }
        Ok(())
    }

    /// Gives each side of a cut its own vertices.
    pub fn open_cuts(&mut self) {
        let cuts = Vec::from_iter(self.cuts.iter().copied().map(unordered));
        for copy in open_edges(&mut self.triangles, self.points.len(), &cuts, |point| point) {
            let [point, a, b] =
                [copy.of, copy.beside[0], copy.beside[1]].map(|it| self.points[it as usize]);
            self.added.extend([copy.of, self.points.len() as u32]);
            self.points
                .push(point.move_towards(a.midpoint(b), CUT_GAP.into()));
        }
    }

    /// Leaves out the point nearest to each place, unless that is over an edge away, and its faces.
    pub fn remove(&mut self, places: &[Vec2], edge: f64) -> Result<(), &'static str> {
        if places.is_empty() {
            return Ok(());
        }
        let nearby = Nearby::new(self.points.iter().map(|it| it.as_vec2().extend(0.0)));
        let mut is_removed = vec![false; self.points.len()];
        for place in places {
            let point = nearby.nearest(place.extend(0.0)) as usize;
            is_removed[point] |= self.points[point].distance(place.as_dvec2()) < edge;
        }
        (self.triangles).retain(|corners| !corners.iter().any(|&it| is_removed[it as usize]));
        if self.triangles.is_empty() {
            return Err("all of it has been removed");
        }
        self.numbers = renumber(&mut self.triangles, self.points.len());
        self.points = kept(&self.points, &self.numbers);
        let creases = self.creases.iter().filter_map(|&([a, b], angle)| {
            Some(([self.renumbered(a)?, self.renumbered(b)?], angle))
        });
        self.creases = creases.collect();
        self.added = self
            .added
            .iter()
            .filter_map(|&it| self.renumbered(it))
            .collect();
        Ok(())
    }

    /// The index that a point has after the removals, unless it was removed.
    pub fn renumbered(&self, point: u32) -> Option<u32> {
        self.numbers
            .get(point as usize)
            .copied()
            .unwrap_or(Some(point))
    }
}
