//! How well a drape went.

use serde::Serialize;

use tailor_solver::Fabric;

use super::{place::Place, scene::FRAME};

/// The patch over which tightness is measured, as a share of the stature: a hand's breadth.
const PATCH: f32 = 0.07;
/// The most that a woven may be stretched: on average, at the 95th percentile, and in any patch.
const MEAN_STRETCH: f32 = 0.02;
const HIGH_STRETCH: f32 = 0.1;
const PATCH_STRETCH: f32 = 0.15;

/// Measures of a finished drape.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Why the drape is not a good one. Empty if it is.
    pub faults: Vec<String>,
    /// Whether 98.5 % of the vertices came to move slower than 20 mm/s.
    pub settled: bool,
    /// Seconds of simulated time.
    pub simulated_seconds: f32,
    /// After sewing.
    pub vertices: usize,
    /// How much longer edges are than they were cut, as a fraction: the mean.
    pub stretch_mean: f32,
    /// The same, at the 95th percentile.
    pub stretch_p95: f32,
    /// The most that the warp or the weft is stretched over any patch a hand's breadth across.
    pub stretch_worst: f32,
    /// Edges that pass through the body.
    pub body_crossings: usize,
    /// Edges that pass through the garment.
    pub self_crossings: usize,
}

impl Report {
    /// Whether the drape has no [`faults`](Self::faults).
    pub fn is_good(&self) -> bool {
        self.faults.is_empty()
    }

    pub(super) fn new(place: &Place, frames: u32, settled: bool, crossings: [usize; 2]) -> Self {
        let (mesh, [body_crossings, self_crossings]) = (place.mesh, crossings);
        let mut faults = place.faults();
        if !settled {
            faults.push("it did not come to rest".into());
        }
        let ([mean, high], scale) = (mesh.stretch(), give(mesh.fabric()));
        if mean > MEAN_STRETCH * scale || high > HIGH_STRETCH * scale {
            let [mean, high] = [mean, high].map(|it| 100.0 * it);
            faults.push(format!(
                "it is too tight: stretched {mean:.1} % on average, {high:.0} % in places"
            ));
        }
        let width = PATCH * place.body.figure.stature;
        let parts = Vec::from_iter(mesh.parts.iter().map(|it| (it, mesh.tightness(it, width))));
        let tightest = (parts.iter())
            .filter(|(part, stretch)| *stretch > PATCH_STRETCH * give(part.fabric.fabric()))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((part, stretch)) = tightest {
            let (name, percent) = (&part.name, 100.0 * stretch);
            faults.push(format!("{name:?} is too tight: stretched {percent:.0} %"));
        }
        if body_crossings > 3 {
            faults.push(format!("{body_crossings} edges pass through the body"));
        }
        if self_crossings > 30 {
            faults.push(format!("{self_crossings} edges pass through the garment"));
        }
        if let Some(height) = place.body.unusual_height().filter(|_| !faults.is_empty()) {
            faults.push(format!("the body is {height:.2} m tall; check its units"));
        }
        Self {
            faults,
            settled,
            simulated_seconds: frames as f32 * FRAME,
            vertices: (mesh.sewn.iter().zip(0..))
                .filter(|&(&first, vertex)| first == vertex)
                .count(),
            stretch_mean: mean,
            stretch_p95: high,
            stretch_worst: parts.iter().map(|it| it.1).fold(0.0, f32::max),
            body_crossings,
            self_crossings,
        }
    }
}

/// How many times further than a woven it may stretch. A knit is meant to.
pub fn give(fabric: Fabric) -> f32 {
    if fabric.weft_stretch < 100.0 {
        3.0
    } else {
        1.0
    }
}
