//! What the 3D view draws.

mod cloth;
mod fit_map;
mod overlay;
mod props;
mod stage;
mod textures;

use bevy::prelude::*;

pub use self::{
    fit_map::{FitMap, Shades},
    overlay::Twists,
    stage::{Eye, frame_view},
    textures::Fabrics,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Shown>()
        .init_resource::<Shades>()
        .init_resource::<textures::Textures>()
        .add_plugins((stage::plugin, overlay::plugin))
        .add_systems(
            Update,
            (
                props::show_props,
                (fit_map::shade, cloth::spawn_pieces, cloth::shape_pieces).chain(),
            ),
        );
}

/// What is drawn beside the cloth itself.
#[derive(Resource, Default)]
pub struct Shown {
    pub wireframe: bool,
    pub vertices: bool,
    pub fit_map: Option<FitMap>,
}

/// A triangle mesh with no normals yet.
fn mesh_of(positions: &[Vec3], indices: impl Iterator<Item = u32>) -> Mesh {
    Mesh::new(bevy::mesh::PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions.to_vec())
        .with_inserted_indices(bevy::mesh::Indices::U32(indices.collect()))
}
