//! Links: particles a few edges apart get no further from each other than the cloth between them.
//!
//! A sweep over edges passes tension on by about one edge, so fine cloth would need many substeps.
//! Links carry it four times as far, and go slack in a fold. Each particle of a block is linked to
//! the same lane of each neighbouring block, so they need no gather and cost a fraction of an edge.

use super::stretch::Softness;
use crate::{
    ClothMesh,
    batch::{prefetch, read_ahead},
    mesh::Unfolder,
    simd::*,
};

const UNLINKED: f32 = 1e12;
/// A pair of blocks with fewer links than this is not worth its time.
const FEWEST: usize = 4;
/// A block in an even mesh has six or seven. One at the hub of a fan could have thousands.
const MOST_NEIGHBOURS: usize = 12;
/// The blocks whose links are solved together, while they are in the fastest cache.
const WINDOW: u32 = 64;
const BLOCKS_AHEAD: usize = 12;

#[derive(Debug, Default)]
pub(crate) struct Links {
    pairs: Vec<[u32; 2]>,
    /// Those in any pair.
    blocks: Vec<u32>,
    /// Squared lengths.
    lengths: Vec<Lanes>,
    /// The squared cosine of the angle to the warp, if the mesh has a grain.
    warp_shares: Vec<Lanes>,
}

impl Links {
    /// For each part of a mesh, and then for the whole.
    pub fn of_parts(mesh: &ClothMesh) -> Vec<Self> {
        let unfolder = Unfolder::new(mesh);
        let mut parts = Vec::from_iter((0..=mesh.parts.whole()).map(|_| Self::default()));
        for pair in neighbouring_blocks(mesh) {
            let ends = |lane: usize| pair.map(|block| block * LANES as u32 + lane as u32);
            let lines = unfolder.lines((0..LANES).map(ends));
            if lines.iter().flatten().count() < FEWEST {
                continue;
            }
            let squared = |lane: usize| {
                lines[lane].map_or(UNLINKED, |line| {
                    // Whatever the line's error on a curved surface, the rest shape is within reach.
                    let [a, b] = ends(lane).map(|end| mesh.rest[end as usize]);
                    let at_rest = f32::from(mesh.has_rest_shape()) * a.distance_squared(b);
                    at_rest.max(line.length * line.length)
                })
            };
            let part = mesh.parts.holding(&ends(0));
            let links = &mut parts[part];
            links
                .pairs
                .push(pair.map(|block| block - mesh.parts.blocks(part).start as u32));
            links.lengths.push(Lanes(std::array::from_fn(squared)));
            if mesh.weave.is_some() {
                let shares = lines.map(|line| line.map_or(0.0, |line| line.warp_share));
                links.warp_shares.push(Lanes(shares));
            }
        }
        for links in &mut parts {
            links.blocks = links.pairs.as_flattened().to_vec();
            links.blocks.sort_unstable();
            links.blocks.dedup();
            links.blocks.shrink_to_fit();
            links.lengths.shrink_to_fit();
            links.warp_shares.shrink_to_fit();
        }
        parts
    }

    /// `growth` is the most that any edge's rest length has been multiplied by.
    pub fn solve(&self, softness: &Softness, growth: f32, positions: &mut [Block]) {
        kernel!(simd => {
            let (softness, growth, positions) = (*softness, growth * growth, &mut *positions);
            for (index, &block) in self.blocks.iter().enumerate() {
                // Those at the joins of a large cloth's parts lie far apart.
                if let Some(&later) = self.blocks.get(index + BLOCKS_AHEAD) {
                    prefetch(&raw const positions[later as usize]);
                }
                let block = &mut positions[block as usize];
                block.store_columns(block.load(simd));
            }
            let plain = softness.link(Floats::splat(simd, softness.edge));
            for (index, (&[first, second], lengths)) in self.pairs.iter().zip(&self.lengths).enumerate() {
                read_ahead(lengths);
                let (mut a, mut b) = (positions[first as usize].load_columns(simd), positions[second as usize].load_columns(simd));
                let compliance = match self.warp_shares.get(index) {
                    Some(shares) => softness.link(along_grain(shares.load(simd), [softness.warp, softness.weft, softness.shear])),
                    None => plain,
                };
                let (delta, rest) = (b.xyz - a.xyz, lengths.load(simd) * growth);
                let squared = delta.length_squared();
                let pull = (squared - rest).max(0.0) * softness.share / (squared + rest).mul_add(a.w + b.w + compliance, TINY);
                a.xyz = a.xyz.add_scaled(delta, pull * a.w);
                b.xyz = b.xyz.add_scaled(delta, pull * -b.w);
                positions[first as usize].store_columns(a);
                positions[second as usize].store_columns(b);
            }
            for &block in &self.blocks {
                let block = &mut positions[block as usize];
                block.store(block.load_columns(simd));
            }
        });
    }
}

/// An orthotropic sheet's compliance at an angle to its warp: c⁴/k₁ + s⁴/k₂ + c²s²/G.
#[inline(always)]
pub(super) fn along_grain<S: Simd>(warp: Floats<S>, compliances: [f32; 3]) -> Floats<S> {
    let weft = -warp + 1.0;
    warp.mul_add(
        warp.mul_add(compliances[0], weft * compliances[2]),
        weft * weft * compliances[1],
    )
}

/// The blocks that an edge joins, in an order in which a pair rarely waits for the one before.
fn neighbouring_blocks(mesh: &ClothMesh) -> impl Iterator<Item = [u32; 2]> {
    let blocks = |ends: &[u32; 2]| ends.map(|end| end / LANES as u32);
    let mut pairs = Vec::new();
    for edges in mesh.edges().chunk_by(|a, b| blocks(a)[0] == blocks(b)[0]) {
        let start = pairs.len();
        for pair in edges.iter().map(blocks) {
            let known = &pairs[start..];
            if pair[0] != pair[1] && known.len() < MOST_NEIGHBOURS && !known.contains(&pair) {
                pairs.push(pair);
            }
        }
    }
    let mut colours = vec![0u64; mesh.block_count()];
    let mut coloured = Vec::from_iter(pairs.into_iter().map(|[a, b]| {
        let colour = (colours[a as usize] | colours[b as usize]).trailing_ones() % u64::BITS;
        colours[a as usize] |= 1 << colour;
        colours[b as usize] |= 1 << colour;
        (a / WINDOW, colour, [a, b])
    }));
    coloured.sort_unstable();
    coloured.into_iter().map(|(.., pair)| pair)
}
