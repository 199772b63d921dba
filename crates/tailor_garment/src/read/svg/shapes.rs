//! The closed shapes that a drawing shows, in metres with Y up.

use glam::Vec2;
use usvg::{
    FillRule, Group, Node, Transform,
    tiny_skia_path::{PathSegment, Point},
};

use crate::{Curve, Edge, Garment, Outline, PatternError};

/// CSS has 96 pixels to the inch.
pub const PIXEL: f32 = 0.0254 / 96.0;
/// Smaller shapes, in m², are notches, buttons and arrowheads.
const SMALLEST: f32 = 2e-4;
/// Points this near, in metres, look like one.
pub const TOUCHING: f32 = 5e-4;
/// Shorter edges, in metres, are rounding.
const SHORTEST: f32 = 1e-5;

pub struct Shape {
    pub name: String,
    /// Which element it is part of.
    pub element: usize,
    /// Counter-clockwise, so that the side that is drawn is the cloth's right side.
    pub outline: Outline,
    pub area: f32,
    pub is_stroked: bool,
    /// Whether it was drawn clockwise, if the fill goes by that.
    pub winding: Option<bool>,
}

pub struct Shapes {
    pub found: Vec<Shape>,
    page_height: f32,
    edge_count: usize,
}

impl Shapes {
    pub fn of(root: &Group, page_height: f32) -> Result<Self, PatternError> {
        let mut shapes = Self {
            found: Vec::new(),
            page_height,
            edge_count: 0,
        };
        shapes.add_group(root, Transform::identity(), "")?;
        Ok(shapes)
    }

    fn add_group(
        &mut self,
        group: &Group,
        outer: Transform,
        name: &str,
    ) -> Result<(), PatternError> {
        let transform = outer.pre_concat(group.transform());
        for node in group.children() {
            let name = if node.id().is_empty() {
                name
            } else {
                node.id()
            };
            match node {
                Node::Group(group) if group.opacity().get() > 0.0 => {
                    self.add_group(group, transform, name)?;
                }
                // Dashes mark seam allowances and fold lines.
                Node::Path(path)
                    if path.is_visible()
                        && path.stroke().is_none_or(|it| it.dasharray().is_none()) =>
                {
                    self.add_path(path, transform, name)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn add_path(
        &mut self,
        path: &usvg::Path,
        transform: Transform,
        name: &str,
    ) -> Result<(), PatternError> {
        let (element, height) = (self.found.len(), self.page_height);
        let place = |mut point: Point| {
            transform.map_point(&mut point);
            Vec2::new(point.x * PIXEL, height - point.y * PIXEL)
        };
        let goes_by_winding = path.fill().is_some_and(|it| it.rule() == FillRule::NonZero);
        for outline in closed_outlines(path, place) {
            let area = outline.area();
            if area.abs() >= SMALLEST {
                self.edge_count += outline.edges.len();
                self.found.push(Shape {
                    name: name.into(),
                    element,
                    outline: if area < 0.0 {
                        outline.reversed()
                    } else {
                        outline
                    },
                    area: area.abs(),
                    is_stroked: path.stroke().is_some(),
                    winding: goes_by_winding.then_some(area < 0.0),
                });
            }
        }
        // Most may yet turn out to be markings.
        PatternError::limit("outlines", self.found.len(), 10 * Garment::MAX_PIECES)?;
        PatternError::limit("edges", self.edge_count, 5 * Garment::MAX_PARTS)
    }
}

fn closed_outlines(path: &usvg::Path, place: impl Fn(Point) -> Vec2) -> Vec<Outline> {
    let (mut outlines, mut edges) = (Vec::new(), Vec::new());
    let (mut first, mut start) = (Vec2::ZERO, Vec2::ZERO);
    let last = PathSegment::MoveTo(Point::zero());
    for segment in path.data().segments().chain([last]) {
        let (controls, end) = match segment {
            PathSegment::MoveTo(to) => {
                let is_closed = start.distance(first) < TOUCHING;
                // A fill closes its path, and with no stroke nothing shows that it was open.
                if !is_closed && path.stroke().is_none() {
                    add_edge(&mut edges, start, None, first);
                }
                let edges = std::mem::take(&mut edges);
                if edges.len() > 1 && (is_closed || path.stroke().is_none()) {
                    outlines.push(Outline { edges });
                }
                (first, start) = (place(to), place(to));
                continue;
            }
            PathSegment::Close if start.distance(first) < TOUCHING => continue,
            PathSegment::Close => (None, first),
            PathSegment::LineTo(to) => (None, place(to)),
            PathSegment::QuadTo(control, to) => {
                let toward = |from: Vec2| from.lerp(place(control), 2.0 / 3.0);
                (Some([start, place(to)].map(toward)), place(to))
            }
            PathSegment::CubicTo(a, b, to) => (Some([place(a), place(b)]), place(to)),
        };
        start = match controls {
            // An edge's curve is measured from its chord, so a loop must be two edges.
            Some([a, b]) if start.distance(end) < 0.05 * start.distance(a).max(end.distance(b)) => {
                let [near, between, far] = [start.midpoint(a), a.midpoint(b), b.midpoint(end)];
                let (before, after) = (near.midpoint(between), between.midpoint(far));
                let middle = add_edge(
                    &mut edges,
                    start,
                    Some([near, before]),
                    before.midpoint(after),
                );
                add_edge(&mut edges, middle, Some([after, far]), end)
            }
            _ => add_edge(&mut edges, start, controls, end),
        };
    }
    outlines
}

/// Returns where the next edge starts.
fn add_edge(edges: &mut Vec<Edge>, start: Vec2, controls: Option<[Vec2; 2]>, end: Vec2) -> Vec2 {
    if start.distance(end) < SHORTEST {
        return start;
    }
    let curve = controls.map_or(Curve::Line, |it| Curve::cubic(start, it, end));
    edges.push(Edge { start, curve });
    end
}
