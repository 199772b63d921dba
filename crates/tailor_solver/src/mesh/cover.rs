//! Picks about half of the triangles, which between them have every edge.
//!
//! Loading a particle costs more than moving it, so kernels work on edges three at a time.

use super::{Cut, Shapes, topology::Topology};
use crate::{batches::Batches, parts::Parts, simd::*};

#[derive(Debug)]
pub(crate) struct Cover {
    /// For each triangle of the mesh. Those left out touch neither each other nor a border.
    pub is_picked: Vec<bool>,
    /// The picked triangles, which are the constraints of `batches`.
    pub faces: Vec<u32>,
    pub batches: Batches<3>,
    /// For each batch, one over each triangle's area, scaled by its density.
    pub inverse_areas: Vec<Lanes>,
    /// For each particle, the area of all its triangles over that of the picked ones.
    pub shares: Vec<Lanes>,
}

impl Cover {
    pub fn new(
        triangles: &[[u32; 3]],
        shapes: &Shapes,
        topology: &Topology,
        parts: &Parts,
        cut: Option<&Cut>,
    ) -> Self {
        let (is_picked, faces, batches) = match cut {
            Some(cut) => cut.before.cover.after(cut, triangles, topology, parts),
            None => {
                let is_picked = pick(topology);
                let all = 0..triangles.len() as u32;
                let faces = Vec::from_iter(all.filter(|&face| is_picked[face as usize]));
                let corners = Vec::from_iter(faces.iter().map(|&face| triangles[face as usize]));
                (is_picked, faces, Batches::disjoint(&corners, parts))
            }
        };
        let inverse_areas =
            batches.lanes(|index| [shapes.get(faces[index] as usize).weighted_area().recip()]);
        let mut areas = vec![[[TINY; 2]; LANES]; parts.blocks(parts.whole()).end];
        for ((corners, shape), &is_picked) in triangles.iter().zip(shapes.iter()).zip(&is_picked) {
            for &corner in corners {
                let [all, picked] = &mut areas.as_flattened_mut()[corner as usize];
                *all += shape.area();
                *picked += shape.area() * f32::from(is_picked);
            }
        }
        Self {
            shares: areas
                .iter()
                .map(|block| Lanes(block.map(|[all, picked]| all / picked)))
                .collect(),
            inverse_areas: inverse_areas.map(|[lanes]| lanes).collect(),
            is_picked,
            faces,
            batches,
        }
    }

    /// Keeps the picks, and adds the triangles that a cut has put on a border.
    fn after(
        &self,
        cut: &Cut,
        triangles: &[[u32; 3]],
        topology: &Topology,
        parts: &Parts,
    ) -> (Vec<bool>, Vec<u32>, Batches<3>) {
        let (mut is_picked, mut faces) = (self.is_picked.clone(), self.faces.clone());
        for &face in &cut.around {
            if !is_picked[face as usize] && is_on_border(topology, face as usize) {
                is_picked[face as usize] = true;
                faces.push(face);
            }
        }
        let is_changed = |&index: &u32| {
            let face = faces[index as usize] as usize;
            !self.is_picked[face] || triangles[face] != cut.before.triangles[face]
        };
        let changed = (0..faces.len() as u32).filter(is_changed);
        let corners = |index: usize| triangles[faces[index] as usize];
        let batches = self.batches.repacked(changed, corners, parts);
        (is_picked, faces, batches)
    }
}

fn is_on_border(topology: &Topology, face: usize) -> bool {
    (3 * face as u32..3 * face as u32 + 3).any(|side| topology.across(side).is_none())
}

fn pick(topology: &Topology) -> Vec<bool> {
    let count = topology.triangle_edges.len();
    let all = topology.neighbours();
    let neighbours = |face: usize| {
        let others = all[face].iter().map(|&other| other as usize);
        others.filter(move |&other| other != face)
    };
    // Leaving out the triangle with the fewest open neighbours first grows a chequerboard.
    let mut open = vec![3; count];
    let mut picked = vec![None; count];
    let mut queues = [const { Vec::new() }; 4];
    queues[3].extend((0..count).rev());
    let mut picks = Vec::from_iter((0..count).filter(|&face| neighbours(face).count() < 3));
    loop {
        for face in picks.drain(..) {
            if picked[face].is_none() {
                picked[face] = Some(true);
                for other in neighbours(face) {
                    open[other] -= 1;
                    queues[open[other]].push(other);
                }
            }
        }
        let Some(face) = queues.iter_mut().find_map(Vec::pop) else {
            return picked.into_iter().flatten().collect();
        };
        if picked[face].is_none() {
            picked[face] = Some(false);
            picks.extend(neighbours(face));
        }
    }
}
