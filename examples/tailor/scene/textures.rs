//! Woven materials. They are computed, so the editor needs no asset folder.

use std::f32::consts::{PI, TAU};

use bevy::{
    ecs::system::SystemParam,
    image::{
        CompressedImageFormats, ImageAddressMode, ImageSampler, ImageSamplerDescriptor, ImageType,
    },
    math::Affine2,
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use tailor_garment::{FabricChoice, Piece, Print};

/// A tile's side in texels, in threads and in metres.
const TEXELS: usize = 256;
const THREADS: usize = 48;
const TILE: f32 = 0.08;
/// The side of a picture on a panel, in metres.
const PICTURE: f32 = 0.4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Weave {
    Plain,
    Twill,
    Knit,
    Smooth,
}

#[derive(Resource, Default)]
pub struct Textures(HashMap<(Weave, Print), Handle<Image>>);

#[derive(SystemParam)]
pub struct Fabrics<'w> {
    textures: ResMut<'w, Textures>,
    images: ResMut<'w, Assets<Image>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
}

impl Fabrics<'_> {
    /// For vertex colours alone.
    pub fn blank(&mut self) -> Handle<StandardMaterial> {
        self.materials.add(two_sided(1.0))
    }

    /// With the reason, the first time that its picture does not open.
    pub fn material(
        &mut self,
        piece: &Piece,
        color: Color,
    ) -> (Handle<StandardMaterial>, Option<String>) {
        let (weave, roughness) = match piece.fabric {
            FabricChoice::Silk => (Weave::Smooth, 0.45),
            FabricChoice::Leather => (Weave::Smooth, 0.55),
            FabricChoice::Twill | FabricChoice::Denim | FabricChoice::Wool => (Weave::Twill, 0.95),
            FabricChoice::Jersey => (Weave::Knit, 1.0),
            FabricChoice::Poplin | FabricChoice::Custom(_) => (Weave::Plain, 0.85),
        };
        let mut fault = None;
        let texture = self
            .textures
            .0
            .entry((weave, piece.print.clone()))
            .or_insert_with(|| {
                let picture = match &piece.print {
                    Print::Image(path) => read(path)
                        .map_err(|error| {
                            fault = Some(format!("cannot read {}: {error}", path.display()))
                        })
                        .ok(),
                    _ => None,
                };
                self.images
                    .add(picture.unwrap_or_else(|| tile(weave, &piece.print)))
            });
        let size = match (&piece.print, piece.panel()) {
            (Print::Image(_), None) => 1.0,
            (Print::Image(_), Some(_)) => PICTURE,
            _ => TILE,
        };
        let material = StandardMaterial {
            base_color: color,
            base_color_texture: Some(texture.clone()),
            uv_transform: Affine2::from_scale(Vec2::splat(size.recip())),
            ..two_sided(roughness)
        };
        (self.materials.add(material), fault)
    }
}

fn two_sided(roughness: f32) -> StandardMaterial {
    StandardMaterial {
        perceptual_roughness: roughness,
        reflectance: 0.3,
        double_sided: true,
        cull_mode: None,
        ..default()
    }
}

fn repeating() -> ImageSampler {
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    ImageSampler::Descriptor(sampler)
}

fn read(path: &std::path::Path) -> Result<Image, Box<dyn std::error::Error>> {
    /// Every graphics card takes textures this large.
    const LARGEST: u32 = 8192;
    // A device or a pipe would be read for ever.
    if !path.metadata()?.is_file() {
        return Err("it is not a regular file".into());
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let (bytes, kind) = (std::fs::read(path)?, ImageType::Extension(&extension));
    let image = Image::from_buffer(
        &bytes,
        kind,
        CompressedImageFormats::NONE,
        true,
        repeating(),
        default(),
    )?;
    if image.size().max_element() > LARGEST {
        return Err(format!("it is more than {LARGEST} pixels across").into());
    }
    // Bevy would take 16 bits for linear light, or for integers that cannot be drawn.
    if image.texture_descriptor.format != TextureFormat::Rgba8UnormSrgb {
        return Err("it must have 8 bits to a channel".into());
    }
    Ok(image)
}

fn tile(weave: Weave, print: &Print) -> Image {
    let place = |texel: usize| {
        (Vec2::new((texel % TEXELS) as f32, (texel / TEXELS) as f32) + 0.5) / TEXELS as f32
    };
    let mut level = Vec::from_iter(
        (0..TEXELS * TEXELS)
            .map(place)
            .map(|at| threads(weave, at) * pattern(print, at)),
    );
    // Each level is half the size of the last, so that the weave does not shimmer from afar.
    let mut bytes = Vec::new();
    for side in (0..=TEXELS.ilog2()).map(|halvings| TEXELS >> halvings) {
        bytes.extend(
            level
                .iter()
                .flat_map(|&shade| Srgba::gray(shade).to_u8_array()),
        );
        let half = side / 2;
        let mean = |texel: usize| {
            [0, 1, side, side + 1]
                .iter()
                .map(|it| level[2 * (texel / half * side + texel % half) + it])
                .sum::<f32>()
                / 4.0
        };
        level = (0..half * half).map(mean).collect();
    }
    let size = Extent3d {
        width: TEXELS as u32,
        height: TEXELS as u32,
        ..default()
    };
    let mut image = Image::new_uninit(
        size,
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        default(),
    );
    image.texture_descriptor.mip_level_count = TEXELS.ilog2() + 1;
    (image.data, image.sampler) = (Some(bytes), repeating());
    image
}

/// The brightness at a place in the tile.
fn threads(weave: Weave, at: Vec2) -> f32 {
    let (thread, across) = (
        (at * THREADS as f32).as_uvec2(),
        (at * THREADS as f32).fract(),
    );
    let round = |across: f32| (PI * across).sin();
    // No two threads are spun quite alike.
    let slub = |thread: u32| 0.1 * ((thread as f32 * 78.233).sin() * 437.585).fract().abs();
    let (warp, weft) = (
        round(across.x) - 3.0 * slub(thread.x),
        round(across.y) - 3.0 * slub(thread.y + 99),
    );
    let height = match weave {
        Weave::Plain if (thread.x + thread.y).is_multiple_of(2) => warp,
        Weave::Plain => weft,
        Weave::Twill if (thread.x + thread.y) % 4 < 3 => warp,
        Weave::Twill => weft - 0.8,
        Weave::Knit => round(
            (across.y
                + if thread.x.is_multiple_of(2) {
                    across.x
                } else {
                    1.0 - across.x
                })
            .fract(),
        ),
        Weave::Smooth => 0.75 + 0.15 * warp,
    };
    0.76 + 0.24 * height
}

fn pattern(print: &Print, at: Vec2) -> f32 {
    let stripe = |at: f32| (8.0 * (2.0 * TAU * at).sin()).clamp(-1.0, 1.0) / 2.0 + 0.5;
    let dot = |centre: f32| (60.0 * (0.13 - at.distance(Vec2::splat(centre)))).clamp(0.0, 1.0);
    match print {
        Print::Plain | Print::Image(_) => 1.0,
        Print::Gingham => 1.0 - 0.22 * (stripe(at.x) + stripe(at.y)),
        Print::Stripes => 1.0 - 0.42 * stripe(at.x),
        Print::Dots => 1.0 - 0.6 * (dot(0.25) + dot(0.75)),
    }
}
