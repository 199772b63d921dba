//! What is on the stage: a preset, or a mesh from a file.

use std::path::PathBuf;

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use bevy_tailor::prelude::*;
use tailor_garment::{ReadError, read_mesh};

use crate::common::props::*;

/// Vertices along each side of a preset's panel.
const SIDE: u32 = 41;
const LAST_ROW: u32 = SIDE * (SIDE - 1);
const CENTER: Vec3 = Vec3::new(0.0, 1.1, 0.0);

pub fn plugin(app: &mut App) {
    app.init_resource::<Loaded>()
        .add_observer(load)
        .add_systems(Update, open_dropped_files)
        .add_systems(Startup, |mut commands: Commands| {
            commands.trigger(Load::Preset(Preset::TwoPanels));
            if let Some(path) = std::env::args_os().nth(1) {
                commands.trigger(Load::File(path.into()));
            }
        });
}

#[derive(Clone, Copy, PartialEq)]
pub enum Preset {
    TwoPanels,
    Tube,
    Bunched,
    Crumpled,
    Puckered,
    CornerEdge,
}

impl Preset {
    pub const ALL: [(Self, &str, &str); 6] = [
        (
            Self::TwoPanels,
            "Two panels",
            "Two pinned panels, for you to attach",
        ),
        (Self::Tube, "Sewn tube", "Two panels, sewn round a form"),
        (Self::Bunched, "Bunched", "Every rest length is 0"),
        (
            Self::Crumpled,
            "Crumpled",
            "Every edge has the same rest length",
        ),
        (
            Self::Puckered,
            "Puckered",
            "Rest lengths are halved in a band",
        ),
        (
            Self::CornerEdge,
            "Corner edge",
            "An attach pair on an edge gives it a length of 0",
        ),
    ];
}

/// Replaces what is on the stage.
#[derive(Event, Clone, PartialEq)]
pub enum Load {
    Preset(Preset),
    File(PathBuf),
}

#[derive(Resource, Default)]
pub struct Loaded {
    pub source: Option<Load>,
    /// Why the last file did not open.
    pub error: Option<String>,
}

#[derive(Component)]
struct OnStage;

fn open_dropped_files(mut drops: MessageReader<FileDragAndDrop>, mut commands: Commands) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            commands.trigger(Load::File(path_buf.clone()));
        }
    }
}

fn load(
    load: On<Load>,
    old: Query<Entity, With<OnStage>>,
    mut loaded: ResMut<Loaded>,
    mut simulation: ResMut<ClothSimulation>,
    mut pairs: ResMut<AttachPairs>,
    mut props: Props,
    mut commands: Commands,
) {
    match &*load {
        Load::Preset(preset) => spawn_preset(*preset, &mut pairs, &mut props, &mut commands),
        Load::File(path) => match open(path) {
            Ok(mesh) => {
                let name = Name::new(
                    path.file_stem()
                        .unwrap_or_default()
                        .to_string_lossy()
                        .into_owned(),
                );
                commands.spawn((
                    OnStage,
                    name,
                    Cloth::default(),
                    Pins::default(),
                    props.fabric(mesh, BLUE),
                    Transform::from_translation(CENTER),
                ));
            }
            Err(error) => {
                error!("{error}");
                loaded.error = Some(error.to_string());
                return;
            }
        },
    }
    old.iter()
        .for_each(|entity| commands.entity(entity).despawn());
    *loaded = Loaded {
        source: Some(load.clone()),
        error: None,
    };
    simulation.running = false;
}

/// Files come in any units, so each is brought to a metre across.
fn open(path: &PathBuf) -> Result<Mesh, ReadError> {
    let mut source = read_mesh(path)?;
    source.fit(1.0);
    source.wind_alike();
    let mut mesh = Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, source.positions)
    .with_inserted_indices(Indices::U32(source.triangles.into_flattened()));
    if let Some(uvs) = source.uvs {
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, uvs);
    }
    Ok(mesh)
}

fn spawn_preset(
    preset: Preset,
    pairs: &mut AttachPairs,
    props: &mut Props,
    commands: &mut Commands,
) {
    let corners = || Pins::vertices([0, SIDE - 1]);
    let mut spawn = |name: &'static str, size: Vec2, color, pins: Pins, place: Transform| {
        let mesh = shaped(1.0, 1.0, 1.0 / (SIDE - 1) as f32, |u, v| {
            // Real cloth is never quite flat, and a flat sheet could not tell which way to fold.
            ((Vec2::new(u - 0.5, 0.5 - v)) * size)
                .extend(0.004 * (17.0 * u + 3.0 * v).sin() * (11.0 * u * u).cos())
        });
        commands
            .spawn((
                OnStage,
                Name::new(name),
                Cloth::default(),
                pins,
                props.fabric(uneven(mesh), color),
                place,
            ))
            .id()
    };
    let at = |x, z| Transform::from_translation(CENTER + Vec3::new(x, 0.0, z));
    let (color, lengths) = match preset {
        Preset::TwoPanels => {
            spawn(
                "Left panel",
                Vec2::new(0.6, 0.9),
                RED,
                corners(),
                at(-0.4, 0.0),
            );
            spawn(
                "Right panel",
                Vec2::new(0.6, 0.9),
                BLUE,
                corners(),
                at(0.4, 0.0),
            );
            return;
        }
        Preset::Tube => {
            let front = spawn(
                "Front",
                Vec2::new(0.62, 0.9),
                RED,
                Pins::vertices([SIDE / 2]),
                at(0.0, 0.19),
            );
            let back = spawn(
                "Back",
                Vec2::new(0.62, 0.9),
                BLUE,
                Pins::vertices([SIDE / 2]),
                at(0.0, -0.19),
            );
            for vertex in (0..SIDE).flat_map(|row| [row * SIDE, row * SIDE + SIDE - 1]) {
                pairs.add(
                    ClothVertex::new(front, vertex),
                    ClothVertex::new(back, vertex),
                );
            }
            commands.spawn((
                OnStage,
                ClothCollider::capsule(0.17, 1.4),
                props.solid(Capsule3d::new(0.17, 1.4), WOOD),
                Transform::from_xyz(0.0, 0.87, 0.0),
            ));
            return;
        }
        Preset::CornerEdge => {
            let mesh = props.fabric(panel(0.9, 0.9, 0.15), GREEN);
            let cloth = commands
                .spawn((
                    OnStage,
                    Name::new("Panel"),
                    Cloth::default(),
                    Pins::vertices([0, 6]),
                    mesh,
                    at(0.0, 0.0),
                ))
                .id();
            return pairs.add(ClothVertex::new(cloth, 47), ClothVertex::new(cloth, 48));
        }
        Preset::Bunched => (RED, RestLength::fixed(0.0)),
        Preset::Crumpled => (GOLD, RestLength::fixed(0.025)),
        Preset::Puckered => (
            BLUE,
            RestLength::scale(0.5).within(VertexSelection::Vertices(
                (LAST_ROW / 2 - SIDE..LAST_ROW / 2 + 2 * SIDE).collect(),
            )),
        ),
    };
    let cloth = spawn("Panel", Vec2::splat(0.9), color, corners(), at(0.0, 0.0));
    commands.entity(cloth).insert(lengths);
}
