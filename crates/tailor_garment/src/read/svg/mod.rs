//! The closed outlines of an SVG drawing, at true size, sorted into panels, holes and markings.

mod document;
mod shapes;

use glam::Vec2;
use kurbo::{BezPath, ParamCurve, ParamCurveNearest, Rect, Shape as _};

pub use self::document::MAX_BYTES;
use self::shapes::{PIXEL, Shape, Shapes, TOUCHING};
use super::Cause;
use crate::{Form, Garment, Panel, PatternError, Piece};

/// A shape is inside another if about this many points along it are.
const SAMPLES: usize = 32;

struct Region<'a> {
    shape: &'a Shape,
    path: BezPath,
    bounds: Rect,
}

impl<'a> Region<'a> {
    fn new(shape: &'a Shape) -> Self {
        let path = shape.outline.path();
        let bounds = path.bounding_box();
        Self {
            shape,
            path,
            bounds,
        }
    }

    /// Darts touch the outline, and a drawing may have it twice: once filled and once stroked.
    fn holds(&self, other: &Self) -> bool {
        let reach = f64::from(TOUCHING);
        let step = other.shape.outline.edges.len().div_ceil(SAMPLES / 2);
        let edges = other.path.segments().step_by(step);
        let mut points = edges.flat_map(|edge| [edge.start(), edge.eval(0.5)]);
        let touches =
            |at| (self.path.segments()).any(|it| it.nearest(at, 1e-6).distance_sq < reach * reach);
        self.bounds
            .inflate(reach, reach)
            .contains_rect(other.bounds)
            && points.all(|at| self.path.contains(at) || touches(at))
    }

    /// Whether `inner`, which it holds, is left unpainted.
    fn is_pierced_by(&self, inner: &Self) -> bool {
        let (own, inner) = (self.shape, inner.shape);
        own.element == inner.element && (own.winding.is_none() || own.winding != inner.winding)
    }
}

pub fn parse(text: &str) -> Result<Garment, Cause> {
    let tree = document::parse(text)?;
    let page = Vec2::new(tree.size().width(), tree.size().height()) * PIXEL;
    let mut shapes = Shapes::of(tree.root(), page.y)?.found;
    shapes.sort_by(|a, b| b.area.total_cmp(&a.area));
    let skipped = usize::from(starts_with_backdrop(&shapes, page.x * page.y));

    let mut panels: Vec<(Region, Vec<Region>)> = Vec::new();
    for region in shapes[skipped..].iter().map(Region::new) {
        // Small panels may be laid in the hole of a large one.
        let is_under = |(panel, holes): &&mut (Region, Vec<Region>)| {
            let is_round_it = |hole: &Region| hole.holds(&region) && !region.holds(hole);
            panel.holds(&region) && !holes.iter().any(is_round_it)
        };
        match panels.iter_mut().find(is_under) {
            Some((panel, holes)) if panel.is_pierced_by(&region) => holes.push(region),
            // Something drawn on a panel, such as a dart, a logo or a scale box.
            Some(_) => {}
            None => panels.push((region, Vec::new())),
        }
        PatternError::limit("pieces", panels.len(), Garment::MAX_PIECES)?;
    }
    if panels.is_empty() {
        return Err(Cause::NoOutlines);
    }
    panels.sort_by_key(|(panel, _)| panel.shape.element);
    let pieces = panels
        .into_iter()
        .zip(1..)
        .map(|((Region { shape, .. }, holes), number)| {
            let panel = Panel {
                outline: shape.outline.clone(),
                holes: holes.iter().map(|it| it.shape.outline.clone()).collect(),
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

/// Whether the largest shape is a background or a frame, and not a panel that fills the page.
fn starts_with_backdrop(shapes: &[Shape], page_area: f32) -> bool {
    let [largest, others @ ..] = shapes else {
        return false;
    };
    let covered = others.iter().map(|it| it.area).sum::<f32>() / largest.area;
    largest.area > 0.9 * page_area
        && others.iter().all(|it| it.element != largest.element)
        && covered > if largest.is_stroked { 0.15 } else { 0.0 }
}
