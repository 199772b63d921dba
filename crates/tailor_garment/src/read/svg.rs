//! The closed outlines of an SVG drawing, at true size.

use glam::Vec2;
use kurbo::{BezPath, Shape};
use usvg::{
    Group, Node, Transform,
    tiny_skia_path::{PathSegment, Point},
};

use super::Cause;
use crate::{Curve, Edge, Form, Garment, Outline, Panel, PatternError, Piece};

/// CSS has 96 pixels to the inch.
const PIXEL: f32 = 0.0254 / 96.0;
/// Smaller shapes, in m², are notches, buttons and arrowheads.
const SMALLEST: f32 = 2e-4;
/// A path that ends this near to its start, in metres, is closed.
const CLOSED: f32 = 1e-5;
/// The most that groups may nest.
const MAX_DEPTH: u32 = 128;

struct Drawn {
    name: String,
    /// Which element it is part of.
    element: usize,
    outline: Outline,
    path: BezPath,
    area: f32,
}

pub fn parse(text: &str) -> Result<Garment, Cause> {
    // An <image> must not make us open other files.
    let mut resolvers = usvg::Resolvers::default();
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let options = usvg::Options {
        max_depth: MAX_DEPTH,
        ..usvg::Options::default()
    };
    let tree = usvg::Tree::from_str(text, &options, &resolvers)?;
    let page = Vec2::new(tree.size().width(), tree.size().height()) * PIXEL;
    let mut drawn = Vec::new();
    collect(tree.root(), Transform::identity(), "", page.y, &mut drawn);
    PatternError::limit("outlines", drawn.len(), 10 * Garment::MAX_PIECES)?;
    drawn.sort_by(|a, b| b.area.total_cmp(&a.area));
    if drawn.len() > 1 && drawn[0].area > 0.99 * page.x * page.y {
        drawn.remove(0);
    }

    let mut panels: Vec<(&Drawn, Vec<Outline>)> = Vec::new();
    for shape in &drawn {
        let holds = |outer: &Drawn| {
            let mut corners = shape.outline.edges.iter().map(|edge| edge.start.as_dvec2());
            corners.all(|at| outer.path.contains((at.x, at.y).into()))
        };
        match panels.iter_mut().find(|(outer, _)| holds(outer)) {
            Some((outer, holes)) if outer.element == shape.element => {
                holes.push(shape.outline.clone());
            }
            // Something drawn on a panel, such as a logo or a scale box.
            Some(_) => {}
            None => panels.push((shape, Vec::new())),
        }
    }
    if panels.is_empty() {
        return Err(Cause::NoOutlines);
    }
    panels.sort_by_key(|(shape, _)| shape.element);
    let pieces = panels.into_iter().zip(1..).map(|((shape, holes), number)| {
        let panel = Panel {
            outline: shape.outline.clone(),
            holes,
            ..Panel::default()
        };
        match shape.name.as_str() {
            "" => Piece::new(format!("panel {number}"), Form::Panel(panel)),
            name => Piece::new(name, Form::Panel(panel)),
        }
    });
    Ok(Garment {
        pieces: pieces.collect(),
        ..Garment::default()
    })
}

fn collect(group: &Group, outer: Transform, name: &str, height: f32, drawn: &mut Vec<Drawn>) {
    let transform = outer.pre_concat(group.transform());
    let place = |mut point: Point| {
        transform.map_point(&mut point);
        Vec2::new(point.x * PIXEL, height - point.y * PIXEL)
    };
    for node in group.children() {
        let name = if node.id().is_empty() {
            name
        } else {
            node.id()
        };
        match node {
            Node::Group(group) => collect(group, transform, name, height, drawn),
            // Dashes mark seam allowances and fold lines.
            Node::Path(path)
                if path.is_visible() && path.stroke().is_none_or(|it| it.dasharray().is_none()) =>
            {
                let element = drawn.len();
                let shapes = closed_outlines(path, place)
                    .into_iter()
                    .map(|outline| Drawn {
                        name: name.into(),
                        element,
                        path: outline.path(),
                        area: outline.area().abs(),
                        outline,
                    });
                drawn.extend(shapes.filter(|shape| shape.area >= SMALLEST));
            }
            _ => {}
        }
    }
}

/// Each runs counter-clockwise, so that the side that is drawn is the cloth's right side.
fn closed_outlines(path: &usvg::Path, place: impl Fn(Point) -> Vec2) -> Vec<Outline> {
    let (mut outlines, mut edges) = (Vec::new(), Vec::new());
    let (mut first, mut start) = (Vec2::ZERO, Vec2::ZERO);
    let last = PathSegment::MoveTo(Point::zero());
    for segment in path.data().segments().chain([last]) {
        let (controls, end) = match segment {
            PathSegment::MoveTo(to) => {
                let edges = std::mem::take(&mut edges);
                if edges.len() > 1 && start.distance(first) < CLOSED {
                    outlines.push(counter_clockwise(Outline { edges }));
                }
                (first, start) = (place(to), place(to));
                continue;
            }
            PathSegment::Close => (None, first),
            PathSegment::LineTo(to) => (None, place(to)),
            PathSegment::QuadTo(control, to) => {
                let toward = |from: Vec2| from.lerp(place(control), 2.0 / 3.0);
                (Some([start, place(to)].map(toward)), place(to))
            }
            PathSegment::CubicTo(a, b, to) => (Some([place(a), place(b)]), place(to)),
        };
        if start.distance(end) >= CLOSED {
            let curve = controls.map_or(Curve::Line, |it| Curve::cubic(start, it, end));
            edges.push(Edge { start, curve });
            start = end;
        }
    }
    outlines
}

fn counter_clockwise(outline: Outline) -> Outline {
    if outline.area() < 0.0 {
        outline.reversed()
    } else {
        outline
    }
}
