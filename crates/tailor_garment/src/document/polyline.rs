//! Lines of points in a panel's plane.

use glam::Vec2;

use super::{Panel, Trace};

/// The place on a panel's outline or holes that is nearest to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutlinePoint {
    /// The panel's number for the edge.
    pub edge: usize,
    /// Of the edge's length.
    pub fraction: f32,
    /// In the panel's coordinates.
    pub point: Vec2,
    /// How far it is from the point asked about.
    pub gap: f32,
}

impl Panel {
    /// Gives a function from any point to the nearest place on the outline or a hole.
    pub fn nearest_on_outlines(&self) -> impl Fn(Vec2) -> OutlinePoint + use<> {
        let outlines = self.outlines().filter(|it| !it.edges.is_empty());
        let traces = Vec::from_iter(outlines.map(Trace::new));
        move |to| {
            let mut best = OutlinePoint {
                edge: 0,
                fraction: 0.0,
                point: to,
                gap: f32::INFINITY,
            };
            let mut first_edge = 0;
            for trace in &traces {
                let (distance, gap) = trace.nearest(to.into());
                if (gap as f32) < best.gap {
                    let (edge, fraction) = trace.locate(distance);
                    best = OutlinePoint {
                        edge: first_edge + edge,
                        fraction,
                        point: trace.at(distance).as_vec2(),
                        gap: gap as f32,
                    };
                }
                first_edge += trace.corners.len() - 1;
            }
            best
        }
    }
}

/// Where a segment crosses the sides of a line: the share of the segment, and the side's index.
pub fn crossings([from, to]: [Vec2; 2], line: &[Vec2]) -> impl Iterator<Item = (f32, usize)> {
    line.windows(2)
        .enumerate()
        .filter_map(move |(index, side)| {
            let (along, offset) = (side[1] - side[0], side[0] - from);
            let [own, other] =
                [along, to - from].map(|it| offset.perp_dot(it) / (to - from).perp_dot(along));
            ((0.0..=1.0).contains(&own) && (0.0..1.0).contains(&other)).then_some((own, index))
        })
}

/// The fewest points that stay within `tolerance` of a line (Douglas and Peucker).
pub fn simplified(line: &[Vec2], tolerance: f32) -> Vec<Vec2> {
    let mut is_kept = vec![true; line.len()];
    let mut open = vec![(0, line.len().saturating_sub(1))];
    while let Some((first, last)) = open.pop() {
        let gap = |index: usize| {
            let (direction, length) = (line[last] - line[first]).normalize_and_length();
            let along = (line[index] - line[first])
                .dot(direction)
                .clamp(0.0, length);
            line[index].distance(line[first] + direction * along)
        };
        match (first + 1..last).max_by(|&a, &b| gap(a).total_cmp(&gap(b))) {
            Some(furthest) if gap(furthest) > tolerance => {
                open.extend([(first, furthest), (furthest, last)])
            }
            Some(_) => is_kept[first + 1..last].fill(false),
            None => {}
        }
    }
    line.iter()
        .zip(is_kept)
        .filter_map(|(&point, is_kept)| is_kept.then_some(point))
        .collect()
}
