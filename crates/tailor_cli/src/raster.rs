//! Draws triangles into a depth buffer, with no perspective.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

/// What is nearest at a pixel.
#[derive(Clone, Copy)]
pub struct Sample {
    /// In pixels, towards the viewer.
    pub depth: f32,
    /// Past the last triangle if there is none.
    pub triangle: u32,
}

pub struct Raster {
    width: usize,
    height: usize,
    /// From the world to pixels, with Z towards the viewer.
    view: Affine3A,
    samples: Vec<Sample>,
}

impl Raster {
    pub fn new(width: usize, height: usize, view: Affine3A, triangles: &[[Vec3; 3]]) -> Self {
        let nothing = Sample {
            depth: f32::MIN,
            triangle: u32::MAX,
        };
        let mut raster = Self {
            width,
            height,
            view,
            samples: vec![nothing; width * height],
        };
        for (&corners, triangle) in triangles.iter().zip(0..) {
            raster.draw(raster.project(corners), triangle);
        }
        raster
    }

    fn project(&self, corners: [Vec3; 3]) -> [Vec3A; 3] {
        corners.map(|corner| self.view.transform_point3a(corner.into()))
    }

    fn draw(&mut self, corners @ [a, b, c]: [Vec3A; 3], triangle: u32) {
        let (low, high) = (a.min(b).min(c).max(Vec3A::ZERO), a.max(b).max(c) + 1.0);
        let [left, top] = [low.x, low.y].map(|it| it.ceil() as usize);
        let right = (high.x as usize).min(self.width);
        let (weights, depths) = (weights_from(corners, left, top), Vec3A::new(a.z, b.z, c.z));
        for y in (top..(high.y as usize).min(self.height)).filter(|_| left < right) {
            let mut here = weights.z_axis + weights.y_axis * (y - top) as f32;
            for sample in &mut self.samples[y * self.width..][left..right] {
                let depth = here.dot(depths);
                if here.cmpge(Vec3A::splat(-1e-4)).all() && depth > sample.depth {
                    *sample = Sample { depth, triangle };
                }
                here += weights.x_axis;
            }
        }
    }

    pub fn sample(&self, [x, y]: [usize; 2]) -> Sample {
        self.samples[y * self.width + x]
    }

    /// The weights of a triangle's corners at a pixel.
    pub fn weights(&self, corners: [Vec3; 3], [x, y]: [usize; 2]) -> Vec3 {
        weights_from(self.project(corners), x, y).z_axis.into()
    }

    /// The share of the pixels round a point at which nothing is in front of it.
    pub fn exposure(&self, point: Vec3) -> f32 {
        let at = self.view.transform_point3(point);
        let left = ((at.x - 0.5) as usize).min(self.width - 3);
        let top = ((at.y - 0.5) as usize).min(self.height - 3);
        let clear = |y: usize| {
            let row = self.samples[y * self.width + left..][..3].iter();
            row.filter(|sample| sample.depth < at.z + 2.0).count()
        };
        (top..top + 3).map(clear).sum::<usize>() as f32 / 9.0
    }
}

/// How the weights of a triangle's corners change along X and along Y, and what they are at a pixel.
fn weights_from([a, b, c]: [Vec3A; 3], x: usize, y: usize) -> Mat3A {
    let xs = Vec3A::new(a.x, b.x, c.x) - x as f32;
    let ys = Vec3A::new(a.y, b.y, c.y) - y as f32;
    let areas = xs.cross(ys);
    Mat3A::from_cols(ys.cross(Vec3A::ONE), Vec3A::ONE.cross(xs), areas)
        * areas.element_sum().recip()
}
