//! Finds the cloths that may touch in a frame.

use glam::DVec3;

use crate::{CollisionGroups, Environment, disjoint_sets::DisjointSets, island::Island};

/// Cloths stay in one island until their reaches are this much of their size apart. Otherwise
/// those at the limit would merge and split over and over.
const LINGER: f32 = 0.25;

#[derive(Clone, Copy, Debug)]
struct Reach {
    min: DVec3,
    max: DVec3,
    linger: f64,
    groups: CollisionGroups,
    island: usize,
    number: u32,
}

/// Each cloth's reach, with the members of all islands numbered in turn.
#[derive(Debug, Default)]
pub(crate) struct Proximity(Vec<Reach>);

impl Proximity {
    /// Joins the numbers of the cloths that may touch in a frame of `duration`.
    pub fn join(
        &mut self,
        islands: &[Island],
        environment: &Environment,
        duration: f32,
        sets: &mut DisjointSets,
    ) {
        self.0.clear();
        let (mut lowest, mut highest) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        for (island, Island { members, .. }) in islands.iter().enumerate() {
            for cloth in members.iter().map(|member| &member.cloth) {
                let reach = cloth.reach(environment, duration);
                let min = cloth.origin() + reach.min.as_dvec3();
                (lowest, highest) = (lowest.min(min), highest.max(min));
                self.0.push(Reach {
                    min,
                    max: cloth.origin() + reach.max.as_dvec3(),
                    linger: (LINGER * reach.size().max_element()).into(),
                    groups: cloth.options().groups,
                    island,
                    number: self.0.len() as u32,
                });
            }
        }
        // Sweep and prune, along the axis that the cloths are spread over.
        let axis = (highest - lowest).max_position();
        self.0.sort_unstable_by(|a, b| {
            (a.min[axis].total_cmp(&b.min[axis])).then(a.number.cmp(&b.number))
        });
        for (index, a) in self.0.iter().enumerate() {
            let later = self.0[index + 1..].iter();
            for b in later.take_while(|b| b.min[axis] <= a.max[axis] + a.linger) {
                let gap = (b.min - a.max).max(a.min - b.max).max_element();
                let together = a.island == b.island && gap <= a.linger.min(b.linger);
                if (gap <= 0.0 || together) && a.groups.meets(b.groups) {
                    sets.join(a.number, b.number);
                }
            }
        }
    }
}
