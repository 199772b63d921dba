//! The edges and tips of a mesh that may come between the particles of a cloth.

use std::f32::consts::PI;

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::{pieces::Pieces, tree::Tree};
use crate::{mesh::topology::apex, simd::*};

/// Edges that bend by less than this, in radians, are flat.
const FLAT: f32 = 0.01;
/// The sizes of the grids that thin out tips, in metres.
const CELLS: [f32; 10] = [
    0.001, 0.0015, 0.002, 0.003, 0.004, 0.006, 0.008, 0.012, 0.016, 0.024,
];

/// How far a surface falls away to both sides of a line.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::collider) struct Sharpness {
    /// The bend at the line itself, in radians.
    angle: f32,
    /// The bend per metre, if the surface goes on like that.
    curvature: f32,
}

impl Sharpness {
    /// What it takes to rise by `height` above a chord of twice `half_chord`.
    pub fn to_rise(height: f32, half_chord: f32) -> Self {
        Self {
            angle: 2.0 * height / half_chord,
            curvature: 2.0 * height / (half_chord * half_chord),
        }
    }

    #[inline(always)]
    pub fn exceeds(self, other: Self) -> bool {
        self.angle > other.angle || self.curvature > other.curvature
    }

    fn max(self, other: Self) -> Self {
        Self {
            angle: self.angle.max(other.angle),
            curvature: self.curvature.max(other.curvature),
        }
    }
}

/// An edge that juts out, or a vertex on one.
#[derive(Clone, Copy, Debug)]
pub(in crate::collider) struct Crease {
    /// The edge's vertices. A tip is at the first.
    pub ends: [u32; 2],
    /// The other corners of the edge's two triangles. They are equal on a rim.
    pub wings: [u32; 2],
    pub is_tip: bool,
    pub is_solid: bool,
    pub sharpness: Sharpness,
    /// Other creases stand in for this one to cloth whose margin is over this.
    pub size: f32,
}

#[derive(Debug)]
pub(in crate::collider) struct Creases {
    /// Grouped by leaf.
    all: Vec<Crease>,
    starts: Vec<u32>,
    /// For each node, the highest angle and curvature under each child.
    sharpest: Vec<[Lanes; 2]>,
}

impl Creases {
    pub(super) fn new(
        triangles: &[[u32; 3]],
        positions: &[Vec3],
        copies: &[u32],
        pieces: &Pieces,
        tree: Tree,
    ) -> Self {
        let mut found = Vec::new();
        let mut tips: Vec<Option<(usize, Crease)>> = vec![None; positions.len()];
        for edge in 0..pieces.topology.edges.len() {
            let sides = pieces.topology.sides(edge);
            let triangle = sides[0] as usize / 3;
            let Some(crease) = Crease::along(sides, triangles, positions, pieces.solid[triangle])
            else {
                continue;
            };
            found.push((triangle / LANES, crease));
            let [a, b] = crease.ends;
            for ends in [[a, b], [b, a]] {
                let mut new = Crease {
                    ends,
                    is_tip: true,
                    ..crease
                };
                let tip = &mut tips[copies[ends[0] as usize] as usize];
                let mut leaf = triangle / LANES;
                if let Some((old_leaf, old)) = *tip {
                    if old.sharpness.angle > new.sharpness.angle {
                        (leaf, new) = (old_leaf, old);
                    }
                    new.sharpness = old.sharpness.max(crease.sharpness);
                    new.size = old.size.max(crease.size);
                }
                *tip = Some((leaf, new));
            }
        }
        let edges = found.len();
        found.extend(tips.into_iter().flatten());
        thin_out(&mut found[edges..], positions);
        found.sort_by_key(|(leaf, _)| *leaf);

        let mut sharpest = vec![[Lanes::default(); 2]; tree.node_count()];
        for (leaf, crease) in &found {
            let mut slot = Some(tree.leaf_slot(*leaf));
            while let Some((node, lane)) = slot {
                let [angle, curvature] = &mut sharpest[node];
                angle.0[lane] = angle.0[lane].max(crease.sharpness.angle);
                curvature.0[lane] = curvature.0[lane].max(crease.sharpness.curvature);
                slot = (node > 0).then(|| Tree::node_slot(node));
            }
        }
        let start = |leaf| found.partition_point(|(own, _)| *own < leaf) as u32;
        Self {
            starts: (0..=triangles.len().div_ceil(LANES)).map(start).collect(),
            all: found.iter().map(|(_, crease)| *crease).collect(),
            sharpest,
        }
    }

    #[inline(always)]
    pub fn in_leaf(&self, leaf: usize) -> &[Crease] {
        &self.all[self.starts[leaf] as usize..self.starts[leaf + 1] as usize]
    }

    /// The children of `node` that hold a crease sharper than `limit`.
    #[inline(always)]
    pub fn under<S: Simd>(&self, simd: S, node: usize, limit: Sharpness) -> Mask<S> {
        let [angle, curvature] = &self.sharpest[node];
        angle.load(simd).simd_gt(limit.angle) | curvature.load(simd).simd_gt(limit.curvature)
    }

    pub fn any(&self, limit: Sharpness) -> bool {
        kernel!(simd => Bits::of(self.under(simd, 0, limit)).0 != 0)
    }
}

impl Crease {
    /// The crease on the edge where `sides` meet, unless that is flat, or a solid's inner corner.
    fn along(
        sides: &[u32],
        triangles: &[[u32; 3]],
        positions: &[Vec3],
        is_solid: bool,
    ) -> Option<Self> {
        let corners = triangles[sides[0] as usize / 3];
        let ends = [0, 1].map(|step| corners[(sides[0] as usize + step) % 3]);
        let other = if sides.len() == 2 { sides[1] } else { sides[0] };
        let wings = [apex(triangles, sides[0]), apex(triangles, other)];
        let start = positions[ends[0] as usize];
        let along = positions[ends[1] as usize] - start;
        let [near, far] = wings.map(|wing| (positions[wing as usize] - start).reject_from(along));
        let angle = PI - near.cross(far).length().atan2(near.dot(far));
        let is_hollow = is_solid && sides.len() == 2 && along.cross(near).dot(far) > 0.0;
        (angle > FLAT && !is_hollow).then_some(Self {
            ends,
            wings,
            is_tip: false,
            is_solid,
            sharpness: Sharpness {
                angle,
                curvature: 2.0 * angle / (near.length() + far.length() + TINY),
            },
            size: along.length(),
        })
    }
}

/// Raises the size of each tip to that of the largest cell in which it is the sharpest.
fn thin_out(tips: &mut [(usize, Crease)], positions: &[Vec3]) {
    tips.sort_by(|a, b| b.1.sharpness.curvature.total_cmp(&a.1.sharpness.curvature));
    let mut left = Vec::from_iter(tips.iter_mut().map(|(_, tip)| tip));
    let mut taken = FxHashSet::default();
    for cell in CELLS {
        taken.clear();
        left.retain(|tip| {
            taken.insert((positions[tip.ends[0] as usize] / cell).floor().as_ivec3())
        });
        left.iter_mut()
            .for_each(|tip| tip.size = tip.size.max(1.5 * cell));
    }
    left.iter_mut().for_each(|tip| tip.size = f32::INFINITY);
}
