//! How well a drape went.

use serde::Serialize;

use crate::{GarmentMesh, meshing::sides};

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

    pub(super) fn find_faults(&mut self, mesh: &GarmentMesh) {
        // A knit is meant to stretch.
        let allowed = if mesh.fabric().weft_stretch < 100.0 {
            3.0
        } else {
            1.0
        };
        let (mean, high) = (100.0 * self.stretch_mean, 100.0 * self.stretch_p95);
        let checks = [
            (self.settled, "it did not come to rest".into()),
            (
                mean <= 2.0 * allowed && high <= 10.0 * allowed,
                format!("it is too tight: stretched {mean:.1} % on average, {high:.0} % in places"),
            ),
            (
                self.body_crossings <= 3,
                format!("{} edges pass through the body", self.body_crossings),
            ),
            (
                self.self_crossings <= 30,
                format!("{} edges pass through the garment", self.self_crossings),
            ),
        ];
        let failed = checks.into_iter().filter(|(passed, _)| !passed);
        self.faults.extend(failed.map(|(_, fault)| fault));
    }
}

impl GarmentMesh {
    /// The mean and the 95th percentile. Panels are measured as cut, and not as elastic or gathers
    /// have shortened them.
    pub(super) fn stretch(&self) -> [f32; 2] {
        let mut strains = Vec::new();
        for part in &self.parts {
            for triangle in part.triangles.clone() {
                let corners = self.triangles[triangle];
                let cut = match part.grain {
                    Some(_) => corners.map(|corner| self.flat[corner as usize]),
                    None => self.rest[triangle],
                };
                let placed = self.corners(corners);
                strains.extend(sides([0, 1, 2]).map(|[a, b]| {
                    let length = placed[a as usize].distance(placed[b as usize]);
                    (length / cut[a as usize].distance(cut[b as usize]).max(1e-3) - 1.0).max(0.0)
                }));
            }
        }
        let (mean, rank) = (
            strains.iter().sum::<f32>() / strains.len() as f32,
            strains.len() * 19 / 20,
        );
        [
            mean,
            *strains.select_nth_unstable_by(rank, f32::total_cmp).1,
        ]
    }
}
