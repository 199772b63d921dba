//! The picture of a drape.

use std::f32::consts::PI;

use anyhow::Result;
use glam::{Affine3A, Mat3, Quat, Vec3};
use tailor_garment::{GarmentMesh, TriangleMesh};

use crate::raster::Raster;

/// Of each view, in pixels.
const WIDTH: usize = 600;
const HEIGHT: usize = 900;
/// Each pixel is the mean of this many samples, squared.
const SAMPLES: usize = 2;
const SKIN: [u8; 3] = [196, 190, 184];
const BACKGROUND: Vec3 = Vec3::splat(0.9);
const GAMMA: f32 = 2.2;

#[derive(Default)]
struct Scene {
    corners: Vec<[Vec3; 3]>,
    normals: Vec<[Vec3; 3]>,
    colors: Vec<Vec3>,
}

impl Scene {
    fn add(
        &mut self,
        positions: &[Vec3],
        normals: &[Vec3],
        triangles: &[[u32; 3]],
        color: [u8; 3],
    ) {
        let color = (Vec3::from(color.map(f32::from)) / 255.0).powf(GAMMA);
        for triangle in triangles {
            (self.corners).push(triangle.map(|vertex| positions[vertex as usize]));
            (self.normals).push(triangle.map(|vertex| normals[vertex as usize]));
            self.colors.push(color);
        }
    }

    /// Looks along −Z of `turn`, with everything in view.
    fn raster(&self, turn: Quat, width: usize, height: usize) -> Raster {
        let seen = self
            .corners
            .as_flattened()
            .iter()
            .map(|&at| turn.inverse() * at);
        let (low, high) = seen.fold((Vec3::MAX, Vec3::MIN), |it, at| {
            (it.0.min(at), it.1.max(at))
        });
        let size = Vec3::new(width as f32, height as f32, 0.0);
        let scale = 0.96 * (size / (high - low)).truncate().min_element();
        let view = Affine3A::from_translation(size / 2.0)
            * Affine3A::from_scale(Vec3::new(scale, -scale, scale))
            * Affine3A::from_translation(-low.midpoint(high))
            * Affine3A::from_quat(turn.inverse());
        Raster::new(width, height, view, &self.corners)
    }

    /// A function from a sample of the view to its linear colour.
    fn view(&self, turn: Quat) -> impl Fn(usize, usize) -> Vec3 {
        let lamp = turn * Quat::from_rotation_y(-0.6) * Quat::from_rotation_x(-0.45);
        let shadows = self.raster(lamp, HEIGHT, HEIGHT);
        let seen = self.raster(turn, WIDTH * SAMPLES, HEIGHT * SAMPLES);
        let (eye, light) = (turn * Vec3::Z, lamp * Vec3::Z);
        move |x, y| {
            let Some((triangle, weights)) = seen.hit(x, y, &self.corners) else {
                return BACKGROUND;
            };
            let blend = |[a, b, c]: [Vec3; 3]| Mat3::from_cols(a, b, c) * weights;
            let [a, b, c] = self.corners[triangle];
            let side = (b - a).cross(c - a).dot(eye).signum();
            let normal = blend(self.normals[triangle]).normalize_or_zero() * side;
            let exposure = shadows.exposure(blend([a, b, c]) + normal * 0.004);
            let ambient = 0.16 + 0.2 * normal.dot(eye).max(0.0) + 0.06 * normal.y;
            self.colors[triangle] * (ambient + 0.85 * normal.dot(light).max(0.0) * exposure)
        }
    }
}

/// A PNG file.
pub fn front_and_back(body: &TriangleMesh, garment: &GarmentMesh) -> Result<Vec<u8>> {
    let mut scene = Scene::default();
    scene.add(&body.positions, &body.normals(), &body.triangles, SKIN);
    let normals = garment.normals();
    for part in &garment.parts {
        let triangles = &garment.triangles[part.triangles.clone()];
        scene.add(&garment.positions, &normals, triangles, part.color);
    }
    let views = [0.0, PI].map(|angle| scene.view(Quat::from_rotation_y(angle)));
    let pixels = (0..2 * WIDTH * HEIGHT).flat_map(|pixel| {
        let (x, y, view) = (
            pixel % WIDTH,
            pixel / (2 * WIDTH),
            &views[pixel / WIDTH % 2],
        );
        let sample = |n| view(x * SAMPLES + n % SAMPLES, y * SAMPLES + n / SAMPLES);
        let color = (0..SAMPLES * SAMPLES).map(sample).sum::<Vec3>() / (SAMPLES * SAMPLES) as f32;
        (color.powf(GAMMA.recip()) * 255.0)
            .to_array()
            .map(|it| it as u8)
    });

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2 * WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&Vec::from_iter(pixels))?;
    writer.finish()?;
    Ok(file)
}
