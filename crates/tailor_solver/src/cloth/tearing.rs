//! Chooses where overstretched cloth tears.

use glam::Vec3;

use super::Cloth;

/// Of the edges past their limit, those with this share of the worst excess start a tear in one
/// frame. The rest wait, since a tear relieves them.
const STARTING_TOGETHER: f32 = 0.85;
/// The same for the edges that carry a tear on.
const RUNNING_TOGETHER: f32 = 0.4;
/// Edges this many times past their limit do not wait, or a fast ball would squeeze through a pinhole.
const URGENT: f32 = 2.2;
/// While a tear runs, it takes this many times its strain to start another. So cloth rips along a
/// line, and does not fall into shreds.
const ELSEWHERE: f32 = 2.0;

/// An edge that lies across the pull on one of its ends.
struct Split {
    edge: usize,
    strain: f32,
    /// Whether a cut or a tear has already reached that end.
    is_nicked: bool,
}

impl Cloth {
    /// Splits the particles at overstretched edges, across the pull.
    pub(super) fn tear(&mut self) {
        let Some(limit) = self.options.tear_strain else {
            return;
        };
        if (0..self.mesh.edges().len()).all(|edge| self.strain(edge) <= limit) {
            return;
        }
        let splits = self.splits(limit);
        let [fresh, nicked] = [false, true].map(|is_nicked| {
            let alike = splits.iter().filter(|split| split.is_nicked == is_nicked);
            alike.fold(0f32, |worst, split| worst.max(split.strain))
        });
        let to_run = limit + RUNNING_TOGETHER * (nicked - limit);
        let to_start = (limit + STARTING_TOGETHER * (fresh - limit))
            .min(URGENT * limit)
            .max(ELSEWHERE * nicked);
        let is_due =
            |split: &&Split| split.strain >= if split.is_nicked { to_run } else { to_start };
        self.cut(&Vec::from_iter(
            splits.iter().filter(is_due).map(|split| split.edge),
        ));
    }

    fn strain(&self, edge: usize) -> f32 {
        let [a, b] = self.ends(edge);
        a.distance(b) / self.mesh.lengths[edge].max(self.lengths.current(edge)) - 1.0
    }

    /// Those of each particle that has an edge strained past `limit`.
    fn splits(&self, limit: f32) -> Vec<Split> {
        let mut pulls = vec![(limit, Vec3::ZERO); self.mesh.particle_count()];
        for (edge, ends) in self.mesh.edges().iter().enumerate() {
            let ([a, b], strain) = (self.ends(edge), self.strain(edge));
            for end in ends.map(|end| end as usize) {
                if strain > pulls[end].0 {
                    pulls[end] = (strain, b - a);
                }
            }
        }
        let nicks = self.mesh.nicks();
        let split = |edge: usize, end: usize| {
            let (strain, pull) = pulls[end];
            (strain > limit && self.parts(edge, self.points()[end].truncate(), pull)).then(|| {
                Split {
                    edge,
                    strain,
                    is_nicked: nicks[end],
                }
            })
        };
        let edges = self.mesh.edges().iter().enumerate();
        edges
            .flat_map(|(edge, ends)| ends.map(|end| split(edge, end as usize)))
            .flatten()
            .collect()
    }
}
