//! Meshes and materials.

use bevy::{
    asset::RenderAssetUsages,
    ecs::system::SystemParam,
    image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor},
    math::Affine2,
    mesh::{Indices, VertexAttributeValues},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

pub const RED: Color = Color::srgb(0.78, 0.2, 0.18);
pub const BLUE: Color = Color::srgb(0.2, 0.4, 0.75);
pub const GREEN: Color = Color::srgb(0.25, 0.58, 0.4);
pub const GOLD: Color = Color::srgb(0.9, 0.68, 0.22);
pub const WOOD: Color = Color::srgb(0.45, 0.3, 0.18);
pub const DYES: [Color; 4] = [RED, BLUE, GOLD, GREEN];

/// A check, which shows how cloth folds and stretches.
#[derive(Resource)]
pub struct Gingham(Handle<Image>);

impl FromWorld for Gingham {
    fn from_world(world: &mut World) -> Self {
        const SIZE: u32 = 32;
        let stripe = |k: u32| {
            (3.0 * (k as f32 / SIZE as f32 * std::f32::consts::TAU).sin()).clamp(-1.0, 1.0)
        };
        let shade =
            |texel: u32| (225.0 + 15.0 * (stripe(texel % SIZE) + stripe(texel / SIZE))) as u8;
        let texels = (0..SIZE * SIZE)
            .map(shade)
            .flat_map(|shade| [shade, shade, shade, 255]);
        let size = Extent3d {
            width: SIZE,
            height: SIZE,
            ..default()
        };
        let mut image = Image::new(
            size,
            TextureDimension::D2,
            texels.collect(),
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        );
        let mut sampler = ImageSamplerDescriptor::linear();
        sampler.set_address_mode(ImageAddressMode::Repeat);
        image.sampler = ImageSampler::Descriptor(sampler);
        Self(world.resource_mut::<Assets<Image>>().add(image))
    }
}

pub type Drawn = (Mesh3d, MeshMaterial3d<StandardMaterial>);

#[derive(SystemParam)]
pub struct Props<'w> {
    pub meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    gingham: Res<'w, Gingham>,
}

impl Props<'_> {
    pub fn solid(&mut self, mesh: impl Into<Mesh>, color: Color) -> Drawn {
        let material = StandardMaterial {
            perceptual_roughness: 0.7,
            ..color.into()
        };
        (
            Mesh3d(self.meshes.add(mesh)),
            MeshMaterial3d(self.materials.add(material)),
        )
    }

    /// A mesh that is lit from both sides, as cloth must be.
    pub fn fabric(&mut self, mesh: impl Into<Mesh>, color: Color) -> Drawn {
        (Mesh3d(self.meshes.add(mesh)), self.dye(color))
    }

    pub fn dye(&mut self, color: Color) -> MeshMaterial3d<StandardMaterial> {
        MeshMaterial3d(self.materials.add(StandardMaterial {
            base_color: color,
            base_color_texture: Some(self.gingham.0.clone()),
            uv_transform: Affine2::from_scale(Vec2::splat(12.0)),
            perceptual_roughness: 0.9,
            reflectance: 0.2,
            double_sided: true,
            cull_mode: None,
            ..default()
        }))
    }
}

/// An upright rectangle that faces +Z, with edges about `edge` long and UVs in metres. Its vertices
/// are numbered row by row, from the top left.
pub fn panel(width: f32, height: f32, edge: f32) -> Mesh {
    let cuts = |side: f32| ((side / edge).round() as u32).max(1) - 1;
    let plane = Plane3d::new(Vec3::Z, Vec2::new(width, height) / 2.0).mesh();
    let mut mesh = plane
        .subdivisions_x(cuts(width))
        .subdivisions_z(cuts(height))
        .build();
    if let Some(VertexAttributeValues::Float32x2(uvs)) = mesh.attribute_mut(Mesh::ATTRIBUTE_UV_0) {
        uvs.iter_mut()
            .for_each(|[u, v]| (*u, *v) = (*u * width, *v * height));
    }
    mesh
}

/// A [`panel`] lying level, with its first row at −Z.
pub fn sheet(width: f32, depth: f32, edge: f32) -> Mesh {
    panel(width, depth, edge).rotated_by(Quat::from_rotation_x(-90f32.to_radians()))
}

/// A [`panel`] with each vertex moved to `place(u, v)`, for `u` and `v` from 0 to 1.
pub fn shaped(width: f32, height: f32, edge: f32, place: impl Fn(f32, f32) -> Vec3) -> Mesh {
    let mut mesh = panel(width, height, edge).with_removed_attribute(Mesh::ATTRIBUTE_NORMAL);
    if let Some(VertexAttributeValues::Float32x3(positions)) =
        mesh.attribute_mut(Mesh::ATTRIBUTE_POSITION)
    {
        positions.iter_mut().for_each(|point| {
            *point = place(point[0] / width + 0.5, 0.5 - point[1] / height).into()
        });
    }
    mesh
}

/// A [`panel`] with its diagonals turned at random, so that its vertices are not all alike.
pub fn uneven(mut panel: Mesh) -> Mesh {
    if let Some(Indices::U32(indices)) = panel.indices_mut() {
        let is_turned =
            |cell: usize| ((cell as f32 * 12.9898).sin() * 43758.5).rem_euclid(2.0) > 1.0;
        for (_, [a, b, c, d, e, f]) in indices
            .as_chunks_mut()
            .0
            .iter_mut()
            .enumerate()
            .filter(|(cell, _)| is_turned(*cell))
        {
            [*a, *b, *c, *d, *e, *f] = [*a, *b, *d, *d, *c, *a];
        }
    }
    panel
}

/// A cape that hangs from its origin, round the back of a neck.
pub fn cape(edge: f32) -> Mesh {
    shaped(0.9, 1.1, edge, |u, v| {
        let (sine, cosine) = ((0.5 - u) * 2.6).sin_cos();
        let flare = 0.1 + 0.16 * (8.0 * v).tanh() + 0.3 * v;
        Vec3::new(sine * flare, -1.05 * v, -cosine * 0.8 * flare - 0.1 * v)
    })
}

/// A flared skirt whose waist is an ellipse with these half axes, at `height`.
pub fn skirt(waist: Vec2, height: f32, length: f32, edge: f32) -> Mesh {
    shaped(1.5, length, edge, |u, v| {
        let round = Vec2::from_angle(-u * std::f32::consts::TAU)
            * (waist + 0.05 * (6.0 * v).tanh() + 0.45 * length * v);
        Vec3::new(round.x, height - 0.87 * length * v, round.y)
    })
}
