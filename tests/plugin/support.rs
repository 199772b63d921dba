//! A headless app, and the cloths and measures that the tests share.
#![allow(dead_code, reason = "each test binary uses a part")]

use std::time::Duration;

pub use bevy::prelude::*;
use bevy::{
    mesh::{
        MeshPlugin, VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    time::TimeUpdateStrategy,
};
pub use bevy_tailor::prelude::*;

/// The middle of a sheet, and of its last row.
pub const MIDDLE: usize = 220;
pub const HEM: usize = 430;

/// Everything of one kind that has been sent or triggered.
#[derive(Resource, Deref, DerefMut)]
pub struct Seen<T>(pub Vec<T>);

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    pub app: App,
    fps: f32,
}

impl Game {
    pub fn new() -> Self {
        Self::with(60.0, |_| ())
    }

    pub fn with(fps: f32, extend: impl FnOnce(&mut App)) -> Self {
        Self::in_app(App::new(), fps, extend)
    }

    pub fn in_app(mut app: App, fps: f32, extend: impl FnOnce(&mut App)) -> Self {
        app.add_plugins((
            MinimalPlugins,
            TransformPlugin,
            AssetPlugin::default(),
            MeshPlugin,
            ClothPlugin::default(),
        ))
        .insert_resource(Seen::<ClothError>(Vec::new()))
        .add_systems(
            Last,
            |mut errors: MessageReader<ClothError>, mut seen: ResMut<Seen<ClothError>>| {
                seen.extend(errors.read().cloned())
            },
        );
        extend(&mut app);
        app.finish();
        app.cleanup();
        let mut game = Self { app, fps };
        game.set_frame_time(1.0 / fps);
        // Bevy's first frame has no length.
        game.update();
        game
    }

    pub fn set_frame_time(&mut self, seconds: f32) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(
            seconds,
        )));
    }

    pub fn watch<E: Event + Clone>(&mut self) {
        self.insert_resource(Seen::<E>(Vec::new()))
            .add_observer(|event: On<E>, mut seen: ResMut<Seen<E>>| seen.push(event.clone()));
    }

    pub fn seen<T: Send + Sync + 'static>(&self) -> &[T] {
        self.world().resource::<Seen<T>>()
    }

    /// Each error so far, as its entity and its text.
    pub fn errors(&self) -> Vec<(Option<Entity>, String)> {
        self.seen::<ClothError>()
            .iter()
            .map(|error| (error.entity, error.fault.to_string()))
            .collect()
    }

    pub fn meshes(&mut self) -> Mut<'_, Assets<Mesh>> {
        self.world_mut().resource_mut()
    }

    pub fn simulation(&mut self) -> Mut<'_, ClothSimulation> {
        self.world_mut().resource_mut()
    }

    pub fn pairs(&mut self) -> Mut<'_, AttachPairs> {
        self.world_mut().resource_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn transform(&mut self, entity: Entity) -> Mut<'_, Transform> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn spawn_mesh(&mut self, mesh: impl Into<Mesh>, bundle: impl Bundle) -> Entity {
        let mesh = self.meshes().add(mesh);
        self.spawn((Mesh3d(mesh), bundle))
    }

    /// `bundle` may replace the default [`Cloth`].
    pub fn spawn_cloth(&mut self, mesh: impl Into<Mesh>, bundle: impl Bundle) -> Entity {
        let entity = self.spawn_mesh(mesh, Cloth::default());
        self.insert(entity, bundle);
        entity
    }

    pub fn spawn_banner(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.spawn_cloth(upright(21), Pins::top(0.0));
        self.insert(entity, bundle);
        entity
    }

    /// A skin whose joints are at the origin in the bind pose.
    pub fn skin(&mut self, joints: &[Entity]) -> SkinnedMesh {
        let inverse_bindposes = self
            .world_mut()
            .resource_mut::<Assets<SkinnedMeshInverseBindposes>>()
            .add(vec![Mat4::IDENTITY; joints.len()]);
        SkinnedMesh {
            inverse_bindposes,
            joints: joints.to_vec(),
        }
    }

    pub fn frames(&self, seconds: f32) -> u32 {
        (seconds * self.fps).round() as u32
    }

    pub fn run(&mut self, seconds: f32) {
        (0..self.frames(seconds)).for_each(|_| self.update());
    }

    /// Runs until a cloth has started, which for large ones is in the background.
    pub fn start(&mut self, entity: Entity) {
        self.run_until(|game| game.cloths().get(entity).is_some() || !game.errors().is_empty());
        assert_eq!(self.errors(), []);
    }

    /// For work in the background.
    pub fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..60_000 {
            self.update();
            if is_done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        panic!("it never happened");
    }

    pub fn cloths(&self) -> &Cloths {
        self.world().resource()
    }

    pub fn cloth(&self, entity: Entity) -> ClothRef<'_> {
        self.cloths().get(entity).unwrap()
    }

    pub fn edit<T>(&mut self, entity: Entity, edit: impl FnOnce(&mut ClothMut) -> T) -> T {
        edit(
            &mut self
                .world_mut()
                .resource_mut::<Cloths>()
                .get_mut(entity)
                .unwrap(),
        )
    }

    pub fn mesh(&self, entity: Entity) -> &Mesh {
        self.world()
            .resource::<Assets<Mesh>>()
            .get(self.world().get::<Mesh3d>(entity).unwrap())
            .unwrap()
    }

    /// The drawn vertices, in the entity's coordinates.
    pub fn local(&self, entity: Entity) -> Vec<Vec3> {
        positions(self.mesh(entity))
    }

    /// The drawn vertices, in the world.
    pub fn drawn(&self, entity: Entity) -> Vec<Vec3> {
        let transform = self.world().get::<GlobalTransform>(entity).unwrap();
        self.local(entity)
            .into_iter()
            .map(|point| transform.transform_point(point))
            .collect()
    }

    /// For each side of a drawn triangle, its ends and its strain against `rest`.
    pub fn strains(&self, entity: Entity, rest: &Mesh) -> Vec<([usize; 2], f32)> {
        let (now, rest_positions) = (self.drawn(entity), positions(rest));
        let sides = triangles(rest)
            .into_iter()
            .flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
        sides
            .map(|[a, b]| {
                (
                    [a, b],
                    now[a].distance(now[b]) / rest_positions[a].distance(rest_positions[b]) - 1.0,
                )
            })
            .collect()
    }
}

/// A level square metre of `count` × `count` vertices, with its first row at −Z.
pub fn level(count: u32) -> Mesh {
    Plane3d::default().mesh().subdivisions(count - 2).build()
}

/// The same, upright and facing +Z, with its first row at the top.
pub fn upright(count: u32) -> Mesh {
    Plane3d::new(Vec3::Z, Vec2::splat(0.5))
        .mesh()
        .subdivisions(count - 2)
        .build()
}

/// `mesh`, with each vertex wholly on the joint that `joint` gives for its position.
pub fn weighted(mesh: Mesh, joint: impl Fn(Vec3) -> u16) -> Mesh {
    let joints = Vec::from_iter(
        positions(&mesh)
            .into_iter()
            .map(|point| [joint(point), 0, 0, 0]),
    );
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![Vec4::X; joints.len()])
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_INDEX,
            VertexAttributeValues::Uint16x4(joints),
        )
}

pub fn attribute<T: bytemuck::Pod>(
    mesh: &Mesh,
    attribute: bevy::mesh::MeshVertexAttribute,
) -> Vec<T> {
    bytemuck::cast_slice(mesh.attribute(attribute).unwrap().get_bytes()).to_vec()
}

pub fn positions(mesh: &Mesh) -> Vec<Vec3> {
    attribute(mesh, Mesh::ATTRIBUTE_POSITION)
}

pub fn triangles(mesh: &Mesh) -> Vec<[usize; 3]> {
    Vec::from_iter(mesh.indices().unwrap().iter())
        .as_chunks()
        .0
        .to_vec()
}

pub fn furthest_apart(a: &[Vec3], b: &[Vec3]) -> f32 {
    highest(a.iter().zip(b).map(|(a, b)| a.distance(*b)))
}

/// NaN counts as highest.
pub fn highest(values: impl IntoIterator<Item = f32>) -> f32 {
    values
        .into_iter()
        .map(|value| if value.is_nan() { f32::INFINITY } else { value })
        .max_by(f32::total_cmp)
        .unwrap()
}

pub fn lowest_y(points: &[Vec3]) -> f32 {
    -highest(points.iter().map(|point| -point.y))
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not {expected} ± {tolerance}"
    );
}

#[track_caller]
pub fn assert_below(actual: f32, limit: f32) {
    assert!(actual <= limit, "{actual} is over {limit}");
}

#[track_caller]
pub fn assert_one_error(game: &Game, entity: Entity, words: &str) {
    let errors = game.errors();
    let own = Vec::from_iter(errors.iter().filter(|error| error.0 == Some(entity)));
    assert!(
        own.len() == 1 && own[0].1.contains(words),
        "{own:?} is not one error about {words:?}"
    );
}
