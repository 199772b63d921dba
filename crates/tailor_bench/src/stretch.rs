//! How far a run let the cloth stretch: the price of its speed.

use std::collections::BTreeSet;

use glam::Vec3;

use crate::scene::Scene;

/// Edge stretch over all snapshots, in percent. A compressed edge counts as zero.
pub struct Stretch {
    pub mean: f64,
    pub p99: f64,
}

impl Stretch {
    /// `None` if there is no snapshot.
    pub fn measure(scene: &Scene, snapshots: &[Vec<Vec3>]) -> Option<Self> {
        let mut percents = Vec::new();
        let mut first_vertex = 0;
        for cloth in &scene.cloths {
            let edges: BTreeSet<[usize; 2]> = cloth
                .triangles
                .iter()
                .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
                .map(|[a, b]| [a.min(b) as usize, a.max(b) as usize])
                .collect();
            for snapshot in snapshots {
                let now = &snapshot[first_vertex..];
                percents.extend(edges.iter().map(|&[a, b]| {
                    let rest = cloth.vertices[a].distance(cloth.vertices[b]);
                    let strain = f64::from(now[a].distance(now[b]) / rest) - 1.0;
                    // Unlike `max`, `clamp` keeps the NaN of a solver that blew up.
                    100.0 * strain.clamp(0.0, f64::INFINITY)
                }));
            }
            first_vertex += cloth.vertices.len();
        }
        percents.sort_unstable_by(f64::total_cmp);
        Some(Self {
            p99: *percents.get(percents.len() * 99 / 100)?,
            mean: percents.iter().sum::<f64>() / percents.len() as f64,
        })
    }
}
