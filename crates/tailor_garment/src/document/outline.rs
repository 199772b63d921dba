//! Closed curves, and measuring along them.

use std::ops::Range;

use glam::{DVec2, Vec2};
use kurbo::{BezPath, ParamCurve, ParamCurveArclen, PathEl, Point, Shape};
use serde::{Deserialize, Serialize};

/// How far a traced curve may be from the true one, in metres.
const TOLERANCE: f64 = 1e-5;

/// A closed loop. Each edge ends where the next one starts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Outline {
    /// In order.
    pub edges: Vec<Edge>,
}

/// One edge of an outline.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edge {
    /// The corner that it leaves.
    pub start: Vec2,
    /// Its way to the next corner.
    #[serde(default, skip_serializing_if = "Curve::is_line")]
    pub curve: Curve,
}

/// The shape of an edge, which follows its corners as they move: the edge runs from (0, 0) to
/// (1, 0), and +Y is on its left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Curve {
    /// Straight.
    #[default]
    Line,
    /// A Bézier curve with one control point.
    Quadratic(Vec2),
    /// A Bézier curve with two.
    Cubic(Vec2, Vec2),
    /// Part of a circle, through (0.5, this). Half a circle is ±0.5.
    Arc(f32),
}

impl Curve {
    fn is_line(&self) -> bool {
        *self == Self::Line
    }

    /// The cubic from `start` to `end` whose control points, like them, are in panel coordinates.
    pub fn cubic(start: Vec2, controls: [Vec2; 2], end: Vec2) -> Self {
        let [first, second] = controls.map(|control| Self::relative(start, control, end));
        Self::Cubic(first, second)
    }

    /// A point of the panel, in the coordinates of the edge from `start` to `end`.
    pub fn relative(start: Vec2, point: Vec2, end: Vec2) -> Vec2 {
        let (chord, offset) = (end - start, point - start);
        Vec2::new(chord.dot(offset), chord.perp_dot(offset)) / chord.length_squared()
    }

    /// The same curve, travelled from its other end.
    fn reversed(self) -> Self {
        match self {
            Self::Line => self,
            Self::Quadratic(control) => Self::Quadratic(Vec2::X - control),
            Self::Cubic(first, second) => Self::Cubic(Vec2::X - second, Vec2::X - first),
            Self::Arc(height) => Self::Arc(-height),
        }
    }

    /// Its mirror image.
    fn mirrored(self) -> Self {
        let mirror = |control: Vec2| control.with_y(-control.y);
        match self {
            Self::Line => self,
            Self::Quadratic(control) => Self::Quadratic(mirror(control)),
            Self::Cubic(first, second) => Self::Cubic(mirror(first), mirror(second)),
            Self::Arc(height) => Self::Arc(-height),
        }
    }
}

impl Outline {
    /// Straight edges between `corners`.
    pub fn polygon(corners: impl IntoIterator<Item = Vec2>) -> Self {
        let curve = Curve::Line;
        let edges = corners.into_iter().map(|start| Edge { start, curve });
        Self {
            edges: edges.collect(),
        }
    }

    /// Its mirror image in the Y axis, with the edges numbered alike. It runs the other way round.
    pub fn mirrored(&self) -> Self {
        let edges = self.edges.iter().map(|edge| Edge {
            start: edge.start.with_x(0.0 - edge.start.x),
            curve: edge.curve.mirrored(),
        });
        Self {
            edges: edges.collect(),
        }
    }

    /// The same loop the other way round, from the same corner: the last edge comes first.
    pub fn reversed(&self) -> Self {
        let count = self.edges.len();
        let edges = (0..count).rev().map(|index| Edge {
            start: self.edges[(index + 1) % count].start,
            curve: self.edges[index].curve.reversed(),
        });
        Self {
            edges: edges.collect(),
        }
    }

    /// The corners that an edge leaves and reaches. Panics if there is no such edge.
    pub fn ends(&self, edge: usize) -> [Vec2; 2] {
        [edge, (edge + 1) % self.edges.len()].map(|it| self.edges[it].start)
    }

    /// The length of an edge along its curve. Panics if there is no such edge.
    pub fn edge_length(&self, edge: usize) -> f32 {
        self.edge_path(edge).perimeter(TOLERANCE) as f32
    }

    /// The point at `fraction` of an edge's length. Panics if there is no such edge.
    pub fn point(&self, edge: usize, fraction: f32) -> Vec2 {
        let trace = Trace::new(self);
        trace.at(trace.along(edge, fraction)).as_vec2()
    }

    /// An edge as a line of points, from its start to its end, that strays by at most `tolerance`.
    /// Panics if there is no such edge.
    pub fn polyline(&self, edge: usize, tolerance: f32) -> Vec<Vec2> {
        let mut points = Vec::new();
        kurbo::flatten(self.edge_path(edge), tolerance.into(), |element| {
            points.extend(element.end_point().map(from_point));
        });
        points
    }

    /// Adds a corner at `fraction` of an edge's length, and keeps the shape.
    pub(crate) fn split(&mut self, edge: usize, fraction: f32) {
        let (middle, curves) = match self.edges[edge].curve {
            Curve::Line => (self.point(edge, fraction), [Curve::Line; 2]),
            Curve::Arc(height) => {
                let part = |share: f32| Curve::Arc((share * (2.0 * height).atan()).tan() / 2.0);
                (
                    self.point(edge, fraction),
                    [fraction, 1.0 - fraction].map(part),
                )
            }
            Curve::Quadratic(_) | Curve::Cubic(..) => {
                let whole = self.edge_path(edge).segments().next();
                let whole = whole.expect("an edge has a segment").to_cubic();
                let at = whole.inv_arclen(f64::from(fraction) * whole.arclen(TOLERANCE), TOLERANCE);
                let halves = [0.0..at, at..1.0].map(|range| {
                    let half = whole.subsegment(range);
                    let [start, first, second, end] =
                        [half.p0, half.p1, half.p2, half.p3].map(from_point);
                    Curve::cubic(start, [first, second], end)
                });
                (from_point(whole.eval(at)), halves)
            }
        };
        self.edges[edge].curve = curves[0];
        self.edges.insert(
            edge + 1,
            Edge {
                start: middle,
                curve: curves[1],
            },
        );
    }

    pub(crate) fn contains(&self, point: Vec2) -> bool {
        point.is_finite()
            && self
                .path()
                .contains(Point::new(point.x.into(), point.y.into()))
    }

    /// The area inside: positive if it runs counter-clockwise.
    pub fn area(&self) -> f32 {
        self.path().area() as f32
    }

    pub(crate) fn path(&self) -> BezPath {
        let edges = (0..self.edges.len())
            .flat_map(|edge| self.edge_path(edge).into_iter().skip(edge.min(1)));
        edges.chain([PathEl::ClosePath]).collect()
    }

    fn edge_path(&self, edge: usize) -> BezPath {
        let [start, end] = self.ends(edge).map(DVec2::from);
        let chord = end - start;
        let point = |point: DVec2| Point::new(point.x, point.y);
        let relative = |control: Vec2| point(start + chord.rotate(control.as_dvec2()));
        let mut path = BezPath::new();
        path.move_to(point(start));
        match self.edges[edge].curve {
            Curve::Quadratic(control) => path.quad_to(relative(control), point(end)),
            Curve::Cubic(first, second) => {
                path.curve_to(relative(first), relative(second), point(end));
            }
            Curve::Arc(height) if f64::from(height.abs()) * chord.length() > TOLERANCE => {
                let height = f64::from(height);
                let centre = chord.rotate(DVec2::new(0.5, height / 2.0 - 0.125 / height));
                let (from, sweep) = ((-centre).to_angle(), -4.0 * (2.0 * height).atan());
                let radii = (centre.length(), centre.length());
                let arc = kurbo::Arc::new(point(start + centre), radii, from, sweep, 0.0);
                path.extend(arc.append_iter(TOLERANCE));
            }
            Curve::Line | Curve::Arc(_) => path.line_to(point(end)),
        }
        path
    }
}

fn from_point(point: Point) -> Vec2 {
    DVec2::new(point.x, point.y).as_vec2()
}

/// An outline as a fine polyline, addressed by the distance from its first corner.
#[derive(Debug)]
pub(crate) struct Trace {
    /// The first is repeated last.
    points: Vec<DVec2>,
    distances: Vec<f64>,
    /// The distance at which each edge starts, and then the whole length.
    pub corners: Vec<f64>,
}

impl Trace {
    pub fn new(outline: &Outline) -> Self {
        let mut points = vec![outline.edges[0].start.as_dvec2()];
        let (mut distances, mut corners, mut length) = (vec![0.0], vec![0.0], 0.0);
        for edge in 0..outline.edges.len() {
            kurbo::flatten(outline.edge_path(edge), TOLERANCE, |element| {
                if let PathEl::LineTo(to) = element {
                    let to = DVec2::new(to.x, to.y);
                    length += to.distance(points[points.len() - 1]);
                    points.push(to);
                    distances.push(length);
                }
            });
            corners.push(length);
        }
        Self {
            points,
            distances,
            corners,
        }
    }

    pub fn length(&self) -> f64 {
        self.corners[self.corners.len() - 1]
    }

    pub fn along(&self, edge: usize, fraction: f32) -> f64 {
        let (start, end) = (self.corners[edge], self.corners[edge + 1]);
        start + (end - start) * f64::from(fraction)
    }

    pub fn edge_at(&self, distance: f64) -> usize {
        let distance = distance.rem_euclid(self.length());
        let after = self.corners.partition_point(|&corner| corner <= distance);
        after.clamp(1, self.corners.len() - 1) - 1
    }

    /// The edge that a distance is on, and the fraction of that edge.
    pub fn locate(&self, distance: f64) -> (usize, f32) {
        let (edge, distance) = (self.edge_at(distance), distance.rem_euclid(self.length()));
        let (start, end) = (self.corners[edge], self.corners[edge + 1]);
        (
            edge,
            ((distance - start) / (end - start).max(f64::MIN_POSITIVE)).min(1.0) as f32,
        )
    }

    /// Distances past either end go round again.
    pub fn at(&self, distance: f64) -> DVec2 {
        let distance = distance.rem_euclid(self.length());
        let after = self.distances.partition_point(|&at| at <= distance);
        let after = after.clamp(1, self.points.len() - 1);
        let (from, to) = (self.distances[after - 1], self.distances[after]);
        let share = (distance - from) / (to - from).max(f64::MIN_POSITIVE);
        self.points[after - 1].lerp(self.points[after], share)
    }

    /// The angle that the outline turns through within `reach` of a place.
    pub fn turn(&self, distance: f64, reach: f64) -> f64 {
        let [before, here, after] = [-reach, 0.0, reach].map(|step| self.at(distance + step));
        let (arriving, leaving) = (here - before, after - here);
        arriving.perp_dot(leaving).atan2(arriving.dot(leaving))
    }

    /// The place nearest to `point`, and how far from it that is.
    pub fn nearest(&self, point: DVec2) -> (f64, f64) {
        self.nearest_between(0.0..f64::INFINITY, point)
    }

    /// The same, on one edge.
    pub fn nearest_on_edge(&self, edge: usize, point: DVec2) -> (f64, f64) {
        self.nearest_between(self.corners[edge]..self.corners[edge + 1], point)
    }

    fn nearest_between(&self, distances: Range<f64>, point: DVec2) -> (f64, f64) {
        let mut best = (distances.start, f64::INFINITY);
        let sides = self.points.windows(2).zip(&self.distances);
        for (ends, start) in sides.filter(|side| distances.contains(side.1)) {
            let (direction, length) = (ends[1] - ends[0]).normalize_and_length();
            let along = (point - ends[0]).dot(direction).clamp(0.0, length);
            let gap = point.distance(ends[0] + direction * along);
            if gap < best.1 {
                best = (start + along, gap);
            }
        }
        best
    }
}
