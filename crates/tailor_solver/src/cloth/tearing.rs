//! Chooses where overstretched cloth tears.

use glam::{Vec3, Vec3A};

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
        let overstretched = self.overstretched(limit);
        if overstretched.is_empty() {
            return;
        }
        let splits = self.splits(&overstretched);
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

    /// The edges that are strained past `limit`, with their strains.
    fn overstretched(&self, limit: f32) -> Vec<(usize, f32)> {
        let (points, mut found) = (self.points(), Vec::new());
        // Most edges are ruled out by their squares, which are cheaper.
        let slack = 0.999 * (1.0 + limit);
        for (edge, (ends, &own)) in self
            .mesh
            .edges()
            .iter()
            .zip(&*self.mesh.lengths)
            .enumerate()
        {
            let [a, b] = ends.map(|end| Vec3A::from_vec4(points[end as usize]));
            if a.distance_squared(b) > (own * slack).powi(2) {
                let strain = a.distance(b) / own.max(self.lengths.current(edge)) - 1.0;
                found.extend((strain > limit).then_some((edge, strain)));
            }
        }
        found
    }

    /// Those of each particle that has an `overstretched` edge.
    fn splits(&self, overstretched: &[(usize, f32)]) -> Vec<Split> {
        let mut pulls = vec![(0.0, Vec3::ZERO); self.mesh.particle_count()];
        for &(edge, strain) in overstretched {
            let [a, b] = self.ends(edge);
            for end in self.mesh.edges()[edge].map(|end| end as usize) {
                if strain > pulls[end].0 {
                    pulls[end] = (strain, b - a);
                }
            }
        }
        let (nicks, mut splits) = (self.mesh.nicks(), Vec::new());
        for (edge, ends) in self.mesh.edges().iter().enumerate() {
            for end in ends.map(|end| end as usize) {
                let (strain, pull) = pulls[end];
                if strain > 0.0 && self.parts(edge, self.points()[end].truncate(), pull) {
                    splits.push(Split {
                        edge,
                        strain,
                        is_nicked: nicks[end],
                    });
                }
            }
        }
        splits
    }
}
