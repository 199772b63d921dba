//! Draws triangles into a depth buffer, with no perspective.

use glam::{Affine3A, Vec2, Vec3};

/// What is nearest at each pixel.
pub struct Raster {
    width: usize,
    height: usize,
    /// From the world to pixels, with Z towards the viewer.
    view: Affine3A,
    depths: Vec<f32>,
    triangles: Vec<u32>,
}

impl Raster {
    pub fn new(width: usize, height: usize, view: Affine3A, triangles: &[[Vec3; 3]]) -> Self {
        let mut raster = Self {
            width,
            height,
            view,
            depths: vec![f32::MIN; width * height],
            triangles: vec![u32::MAX; width * height],
        };
        for (corners, index) in triangles.iter().zip(0..) {
            raster.draw(corners.map(|corner| view.transform_point3(corner)), index);
        }
        raster
    }

    fn draw(&mut self, corners: [Vec3; 3], index: u32) {
        let [a, b, c] = corners;
        let (low, high) = (a.min(b).min(c).ceil(), a.max(b).max(c).floor() + 1.0);
        for y in low.y as usize..(high.y as usize).min(self.height) {
            for x in low.x as usize..(high.x as usize).min(self.width) {
                let weights = weights(corners, x, y);
                let (depth, pixel) = (weights.dot(Vec3::new(a.z, b.z, c.z)), y * self.width + x);
                if weights.min_element() >= -1e-4 && depth > self.depths[pixel] {
                    (self.depths[pixel], self.triangles[pixel]) = (depth, index);
                }
            }
        }
    }

    /// The triangle at a pixel, and the weights of its corners there.
    pub fn hit(&self, x: usize, y: usize, triangles: &[[Vec3; 3]]) -> Option<(usize, Vec3)> {
        let index = self.triangles[y * self.width + x] as usize;
        let corners = triangles
            .get(index)?
            .map(|at| self.view.transform_point3(at));
        Some((index, weights(corners, x, y)))
    }

    /// The share of the pixels round a point at which nothing is in front of it.
    pub fn exposure(&self, point: Vec3) -> f32 {
        let at = self.view.transform_point3(point);
        let is_clear = |&tap: &usize| {
            let x = (at.x - 0.5) as usize + tap % 3;
            let y = (at.y - 0.5) as usize + tap / 3;
            x >= self.width || y >= self.height || self.depths[y * self.width + x] < at.z + 2.0
        };
        (0..9).filter(is_clear).count() as f32 / 9.0
    }
}

fn weights(corners: [Vec3; 3], x: usize, y: usize) -> Vec3 {
    let [a, b, c] = corners.map(|corner| corner.truncate() - Vec2::new(x as f32, y as f32));
    let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    areas / areas.element_sum()
}
