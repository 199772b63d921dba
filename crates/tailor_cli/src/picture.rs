//! The picture of a drape.

use std::f32::consts::PI;

use anyhow::Result;
use glam::{Affine3A, Mat3, Quat, Vec3};
use tailor_garment::{Bounds, GarmentMesh, TriangleMesh};

use crate::raster::{Raster, Sample};

/// Of each view, in pixels.
const WIDTH: usize = 600;
const HEIGHT: usize = 900;
/// Samples of one pixel that are further apart in depth, in samples, are on an outline.
const STEEPEST: f32 = 4.0;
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
        let corners = self.corners.as_flattened().iter();
        let bounds = Bounds::of(corners.map(|&at| turn.inverse() * at));
        let size = Vec3::new(width as f32, height as f32, 0.0);
        let scale = 0.96 * (size / bounds.size()).truncate().min_element();
        let view = Affine3A::from_translation(size / 2.0)
            * Affine3A::from_scale(Vec3::new(scale, -scale, scale))
            * Affine3A::from_translation(-bounds.center())
            * Affine3A::from_quat(turn.inverse());
        Raster::new(width, height, view, &self.corners)
    }

    /// Paints what is seen along −Z of `turn` into `rows`, and leaves the background as it is.
    fn paint<'a>(&self, turn: Quat, rows: impl Iterator<Item = &'a mut [[u8; 3]]>) {
        let lamp = turn * Quat::from_rotation_y(-0.6) * Quat::from_rotation_x(-0.45);
        let shadows = self.raster(lamp, HEIGHT, HEIGHT);
        let seen = self.raster(turn, 2 * WIDTH, 2 * HEIGHT);
        let (eye, light) = (turn * Vec3::Z, lamp * Vec3::Z);
        let shade = |place: [usize; 2]| {
            let triangle = seen.sample(place).triangle as usize;
            let Some(&[a, b, c]) = self.corners.get(triangle) else {
                return BACKGROUND;
            };
            let weights = seen.weights([a, b, c], place);
            let blend = |[a, b, c]: [Vec3; 3]| Mat3::from_cols(a, b, c) * weights;
            let side = (b - a).cross(c - a).dot(eye).signum();
            let normal = blend(self.normals[triangle]).normalize_or_zero() * side;
            let exposure = shadows.exposure(blend([a, b, c]) + normal * 0.004);
            let ambient = 0.16 + 0.2 * normal.dot(eye).max(0.0) + 0.06 * normal.y;
            self.colors[triangle] * (ambient + 0.85 * normal.dot(light).max(0.0) * exposure)
        };
        for (y, row) in rows.enumerate() {
            for (x, pixel) in row.iter_mut().enumerate() {
                let places = [0, 1, 2, 3].map(|it| [2 * x + it % 2, 2 * y + it / 2]);
                let samples = places.map(|place| seen.sample(place));
                if samples
                    .iter()
                    .all(|it| it.triangle as usize >= self.colors.len())
                {
                    continue;
                }
                // Only outlines need all four samples shaded.
                *pixel = encode(
                    match samples
                        .iter()
                        .all(|&it| self.is_one_surface(it, samples[0]))
                    {
                        true => shade(places[0]),
                        false => places.map(shade).iter().sum::<Vec3>() / 4.0,
                    },
                );
            }
        }
    }

    fn is_one_surface(&self, a: Sample, b: Sample) -> bool {
        let color = |sample: Sample| self.colors.get(sample.triangle as usize);
        (a.depth - b.depth).abs() < STEEPEST && color(a) == color(b)
    }
}

fn encode(linear: Vec3) -> [u8; 3] {
    (linear.powf(GAMMA.recip()) * 255.0).as_u8vec3().into()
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
    let mut pixels = vec![encode(BACKGROUND); 2 * WIDTH * HEIGHT];
    for (view, angle) in [0.0, PI].into_iter().enumerate() {
        let rows = pixels.chunks_mut(WIDTH).skip(view).step_by(2);
        scene.paint(Quat::from_rotation_y(angle), rows);
    }

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2 * WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(file)
}
