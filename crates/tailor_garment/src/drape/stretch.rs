//! Measures how a draped garment is stretched.

use std::collections::BTreeMap;

use glam::{IVec3, Mat2, Vec2, Vec3};

use crate::{GarmentMesh, Part, meshing::sides};

impl GarmentMesh {
    /// Each of a part's triangles as it was cut, with the warp along Y, and as it hangs. Elastic and
    /// gathers, which shorten panels, are left out.
    fn cut_and_hung(&self, part: &Part) -> impl Iterator<Item = ([Vec2; 3], [Vec3; 3])> {
        let turn = part.grain.map(|grain| Vec2::from_angle(-grain));
        part.triangles.clone().map(move |triangle| {
            let corners = self.triangles[triangle];
            let cut = turn.map_or(self.rest[triangle], |turn| {
                corners.map(|corner| turn.rotate(self.flat[corner as usize]))
            });
            (cut, self.corners(corners))
        })
    }

    /// Of the edges: the mean and the 95th percentile.
    pub(super) fn stretch(&self) -> [f32; 2] {
        let triangles = self.parts.iter().flat_map(|part| self.cut_and_hung(part));
        let mut strains = Vec::from_iter(triangles.flat_map(|(cut, hung)| {
            sides([0, 1, 2]).map(|ends| {
                let [a, b] = ends.map(|end| end as usize);
                (hung[a].distance(hung[b]) / cut[a].distance(cut[b]).max(1e-3) - 1.0).max(0.0)
            })
        }));
        let mean = strains.iter().sum::<f32>() / strains.len() as f32;
        let rank = strains.len() * 19 / 20;
        let high = *strains.select_nth_unstable_by(rank, f32::total_cmp).1;
        [mean, high]
    }

    /// The most that a part's warp or weft is stretched on average over a patch `width` across.
    /// Threads are measured, since the bias gives freely, and a patch, since single triangles are
    /// distorted at the tips of darts and in gathers.
    pub(super) fn tightness(&self, part: &Part, width: f32) -> f32 {
        // Patches overlap by half, so that none misses a band of tight cloth by straddling it.
        let mut patches = BTreeMap::<_, (Vec2, f32)>::new();
        for ([a, b, c], [p, q, r]) in self.cut_and_hung(part) {
            let cut = Mat2::from_cols(b - a, c - a);
            let (area, threads) = (cut.determinant().abs() / 2.0, cut.inverse_or_zero());
            let strain = |thread: Vec2| ((q - p) * thread.x + (r - p) * thread.y).length() - 1.0;
            let strains = Vec2::new(strain(threads.x_axis), strain(threads.y_axis));
            let cell = ((p + q + r) / 3.0 / (width / 2.0)).floor().as_ivec3();
            for corner in 0..8 {
                let offset = IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
                let key = cell.saturating_add(offset).to_array();
                let (sum, total) = patches.entry(key).or_default();
                (*sum, *total) = (*sum + strains * area, *total + area);
            }
        }
        // A scrap at a piece's corner counts for less.
        let mean = |(sum, area): (Vec2, f32)| sum.max_element() / area.max(width * width / 2.0);
        patches.into_values().map(mean).fold(0.0, f32::max)
    }
}
