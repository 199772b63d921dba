//! Finds the points of a piece that are near a place.

use glam::Vec3;
use tailor_solver::Bounds;

/// Points, sorted along the axis that they spread furthest on.
pub struct Nearby {
    axis: usize,
    sorted: Vec<(Vec3, u32)>,
}

impl Nearby {
    pub fn new(points: impl IntoIterator<Item = Vec3>) -> Self {
        let mut sorted = Vec::from_iter(points.into_iter().zip(0..));
        let axis = Bounds::of(sorted.iter().map(|it| it.0))
            .size()
            .max_position();
        sorted.sort_unstable_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
        Self { axis, sorted }
    }

    /// The lowest index of the nearest points, or zero if there are none.
    pub fn nearest(&self, place: Vec3) -> u32 {
        let (below, above) = self.sorted.split_at(self.rank(place[self.axis]));
        let mut best = (f32::INFINITY, 0);
        let mut may_improve = |&(point, index): &(Vec3, u32)| {
            let candidate = (point.distance_squared(place), index);
            best = if candidate < best { candidate } else { best };
            (point - place)[self.axis].powi(2) <= best.0
        };
        above.iter().all(&mut may_improve);
        below.iter().rev().all(may_improve);
        best.1
    }

    /// The indices of the points within `radius`, each with its distance.
    pub fn within(&self, place: Vec3, radius: f32) -> impl Iterator<Item = (u32, f32)> {
        let [from, to] = [-radius, radius].map(|reach| self.rank(place[self.axis] + reach));
        let strip = self.sorted[from..to].iter();
        let distances = strip.map(move |&(point, index)| (index, point.distance(place)));
        distances.filter(move |it| it.1 < radius)
    }

    fn rank(&self, coordinate: f32) -> usize {
        (self.sorted).partition_point(|it| it.0[self.axis] < coordinate)
    }
}
