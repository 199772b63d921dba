//! Fills one panel with triangles: an even lattice inside its borders, folds and cuts.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{DVec2, I64Vec2};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation, handles::FixedVertexHandle};

use super::{border::Border, sides, unordered};
use crate::sets::lowest_joined;

/// Lattice points keep this share of an edge away from borders and lines.
const CLEARANCE: f64 = 0.55;
const SMOOTHING_PASSES: usize = 3;

/// A panel's mesh, in its own coordinates. The borders' points come first, in order.
#[derive(Default)]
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

    pub fn fill(&mut self, edge: f64) -> Result<(), &'static str> {
        self.fixed = self.points.len();
        self.add_lattice(edge);
        self.triangulate()?;
        self.smooth();
        self.triangulate()
    }

    /// Its lines run along Y, so that hanging cloth can fold along them.
    fn add_lattice(&mut self, edge: f64) {
        let ends = |side: [u32; 2]| side.map(|point| self.points[point as usize]);
        let cell = |point: DVec2| (point / edge).floor().as_i64vec2();
        let mut taken = HashMap::<I64Vec2, Vec<DVec2>>::new();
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

    fn smooth(&mut self) {
        for _ in 0..SMOOTHING_PASSES {
            let mut sums = vec![(DVec2::ZERO, 0.0); self.points.len()];
            for [a, b] in self.triangles.iter().copied().flat_map(sides) {
                sums[a as usize].0 += self.points[b as usize];
                sums[a as usize].1 += 1.0;
            }
            for (point, (sum, count)) in self.points.iter_mut().zip(sums).skip(self.fixed) {
                *point = (*point + sum) / (count + 1.0);
            }
        }
    }

    /// Splits inner edges at their middles.
    pub fn split(&mut self, edges: &[[u32; 2]]) -> Result<(), &'static str> {
        for &[a, b] in edges {
            let middle = self.points[a as usize].midpoint(self.points[b as usize]);
            self.points.push(middle);
        }
        self.triangulate()
    }

    /// The inner edges that reach a border.
    pub fn spokes(&self) -> Vec<[u32; 2]> {
        let fixed = HashSet::<[u32; 2]>::from_iter(self.constraints().map(unordered));
        let edges = self.triangles.iter().copied().flat_map(sides);
        let is_spoke = |&[a, b]: &[u32; 2]| a < b && (a as usize) < self.rim.len();
        (edges.filter(|edge| is_spoke(edge) && !fixed.contains(edge))).collect()
    }

    fn triangulate(&mut self) -> Result<(), &'static str> {
        const TANGLED: &str = "a fold or cut crosses or runs along another, or the outline";
        let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
        for (index, point) in self.points.iter().enumerate() {
            let point = spade::mitigate_underflow(Point2::new(point.x, point.y));
            if mesh.insert(point).map(|handle| handle.index()) != Ok(index) {
                return Err(TANGLED);
            }
        }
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
                    !walls.contains(&edge.vertices().map(|end| end.fix().index() as u32))
                });
                open.extend(doors.map(|edge| edge.rev()));
            }
        }
        let faces = mesh.inner_faces().filter(|face| inside[face.fix().index()]);
        let corners = faces.map(|face| face.vertices().map(|end| end.fix().index() as u32));
        self.triangles = corners.collect();
        let mut used = vec![false; self.points.len()];
        (self.triangles.as_flattened().iter()).for_each(|&point| used[point as usize] = true);
        if used[..self.fixed].contains(&false) {
            return Err("a fold or cut is not inside the outline");
        }
        Ok(())
    }

    /// Gives each side of a cut its own vertices.
    pub fn open_cuts(&mut self) {
        let cuts = HashSet::<[u32; 2]>::from_iter(self.cuts.iter().copied().map(unordered));
        let corners = self.triangles.as_flattened_mut();
        let next = |corner: usize| corner - corner % 3 + (corner + 1) % 3;
        let side = |corner: usize| [corners[corner], corners[next(corner)]];
        let leaving = HashMap::<_, _>::from_iter((0..corners.len()).map(|at| (side(at), at)));
        let joined = (0..corners.len()).filter_map(|corner| {
            let [a, b] = side(corner);
            let twin = leaving.get(&[b, a]);
            let twin = twin.filter(|_| !cuts.contains(&unordered([a, b])))?;
            Some([corner as u32, next(*twin) as u32])
        });
        let fans = lowest_joined(corners.len(), joined);
        let mut seen = vec![false; self.points.len()];
        for (corner, fan) in fans.into_iter().enumerate() {
            let point = corners[corner] as usize;
            if fan as usize != corner {
                corners[corner] = corners[fan as usize];
            } else if std::mem::replace(&mut seen[point], true) {
                corners[corner] = self.points.len() as u32;
                self.points.push(self.points[point]);
            }
        }
    }
}
