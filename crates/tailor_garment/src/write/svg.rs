//! The flat pattern as SVG, at true size.

use glam::{DVec2, Vec2};
use kurbo::{Affine, BezPath, PathEl, Point, Shape};

use crate::{Garment, Outline, Panel, PatternError, document::Trace};

/// Panels are laid in rows as wide as a bolt of cloth, in metres.
const ROW: f64 = 1.5;
const GAP: f64 = 0.02;
/// The cutting line has a point at least this often, in metres, up to `MOST_STEPS` of them.
const STEP: f64 = 0.003;
const MOST_STEPS: f64 = 4000.0;

impl Garment {
    /// The panels as an SVG drawing in millimetres, right side up. Each has its sewing line, a
    /// dashed cutting line `allowance` metres outside that, its folds, cuts and grain, and its name.
    pub fn to_svg(&self, allowance: f32) -> Result<String, PatternError> {
        self.check()?;
        if !(0.0..=1.0).contains(&allowance) {
            let fault = format!("it is {allowance} m, and must be from 0 to 1 m");
            return Err(PatternError::invalid("the seam allowance", fault));
        }
        let allowance = f64::from(allowance);
        let (mut drawing, mut corner, mut size) = (String::new(), DVec2::ZERO, DVec2::splat(GAP));
        for piece in &self.pieces {
            let Some(panel) = piece.panel() else { continue };
            let flip = Affine::scale_non_uniform(panel.outline.area().signum().into(), -1.0);
            let bounds = (flip * panel.outline.path()).bounding_box();
            let bounds = bounds.inflate(allowance + GAP, allowance + GAP);
            if corner.x + bounds.width() > ROW {
                corner = DVec2::new(0.0, size.y);
            }
            let shift = Affine::translate((corner.x - bounds.x0, corner.y - bounds.y0));
            let place = Affine::scale(1000.0) * shift * flip;
            drawing += &draw(&escape(&piece.name), panel, allowance, place);
            size = size.max(corner + DVec2::new(bounds.width(), bounds.height()));
            corner.x += bounds.width();
        }
        let [width, height] = (size * 1000.0).ceil().to_array();
        Ok(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}mm\" height=\"{height}mm\" \
             viewBox=\"0 0 {width} {height}\" fill=\"none\" stroke=\"black\" stroke-width=\"0.4\">\n\
             {drawing}</svg>\n"
        ))
    }
}

fn draw(name: &str, panel: &Panel, allowance: f64, place: Affine) -> String {
    let path = |path: BezPath, style: &str| {
        let mut path = place * path;
        let round = |point: &mut Point| *point = ((point.to_vec2() * 1e3).round() / 1e3).to_point();
        for element in path.elements_mut() {
            match element {
                PathEl::MoveTo(a) | PathEl::LineTo(a) => round(a),
                PathEl::QuadTo(a, b) => [a, b].into_iter().for_each(round),
                PathEl::CurveTo(a, b, c) => [a, b, c].into_iter().for_each(round),
                PathEl::ClosePath => {}
            }
        }
        format!("  <path d=\"{}\"{style}/>\n", path.to_svg())
    };
    let line = |points: &[Vec2]| polyline(points.iter().map(|point| point.as_dvec2()));
    let mut drawing = format!("<g id=\"{name}\">\n");
    drawing += &path(panel.outlines().flat_map(Outline::path).collect(), "");
    if allowance > 0.0 {
        let sides = [allowance].into_iter().chain(std::iter::repeat(-allowance));
        let lines = (panel.outlines().zip(sides)).flat_map(|(it, by)| cutting_line(it, by));
        drawing += &path(lines.collect(), " stroke-dasharray=\"4 2\"");
    }
    for fold in &panel.folds {
        drawing += &path(line(&fold.line), " stroke-dasharray=\"6 2 1 2\"");
    }
    for cut in &panel.cuts {
        drawing += &path(line(cut), "");
    }
    let bounds = panel.outline.path().bounding_box();
    let middle = DVec2::new(bounds.center().x, bounds.center().y);
    let warp = DVec2::from_angle(f64::from(panel.grain).to_radians()).perp();
    let reach = warp * bounds.size().min_side() / 4.0;
    drawing += &path(
        polyline([middle - reach, middle + reach]),
        " stroke=\"gray\"",
    );
    let Point { x, y } = place * bounds.center();
    drawing
        + &format!(
            "  <text x=\"{:.1}\" y=\"{y:.1}\" font-size=\"10\" font-family=\"sans-serif\" \
             fill=\"black\" stroke=\"none\">{name}</text>\n</g>\n",
            x + 3.0
        )
}

fn polyline(points: impl IntoIterator<Item = DVec2>) -> BezPath {
    let points = points.into_iter().map(|at| Point::new(at.x, at.y));
    let element = |(index, point)| match index {
        0 => PathEl::MoveTo(point),
        _ => PathEl::LineTo(point),
    };
    points.enumerate().map(element).collect()
}

/// The line `outwards` from an outline, round at corners and bridging darts too narrow for it.
fn cutting_line(outline: &Outline, outwards: f64) -> BezPath {
    let trace = Trace::new(outline);
    let steps = (trace.length() / STEP).clamp(16.0, MOST_STEPS) as usize;
    let even = (0..steps).map(|step| trace.length() * step as f64 / steps as f64);
    let between = even.filter(|place| trace.corners.iter().all(|it| (it - place).abs() > 1e-4));
    let mut places = Vec::from_iter(between.chain(trace.corners[1..].iter().copied()));
    places.sort_by(f64::total_cmp);
    let offset = -outwards * f64::from(outline.area().signum());
    let points = places.into_iter().flat_map(|place| {
        let (here, turn) = (trace.at(place), trace.turn(place, 1e-5));
        let normal = (here - trace.at(place - 1e-5)).normalize_or_zero().perp() * offset;
        let count = (turn.abs() / 0.2) as usize;
        let angle = move |step: usize| turn * step as f64 / count.max(1) as f64;
        (0..=count).map(move |step| here + DVec2::from_angle(angle(step)).rotate(normal))
    });
    let mut line = polyline(points.filter(|&at| trace.nearest(at).1 > 0.995 * outwards.abs()));
    if !line.is_empty() {
        line.close_path();
    }
    line
}

fn escape(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '<' | '>' | '&' | '"' | '\n' | '\r' | '\t' => format!("&#{};", u32::from(c)),
        // XML cannot hold these in any form.
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => "\u{fffd}".into(),
        _ => c.into(),
    });
    escaped.collect()
}
