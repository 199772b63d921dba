//! Finds the parts of a loaded scene by name.

use bevy::{
    ecs::{change_detection::Tick, component::ComponentId, system::SystemParam},
    gltf::GltfMaterialName,
    prelude::*,
    world_serialization::{WorldAssetRoot, WorldInstance, WorldInstanceSpawner},
};

use crate::{
    ClothFault,
    build::{ClothSource, DrawnBy, Primitives},
    error::Faults,
};

/// Puts this entity's other components on meshes in its parent's scene, once that has loaded. Later
/// changes to them are passed on. The primitives of one node make one cloth, on the first of them,
/// with their vertices numbered in turn.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tailor::prelude::*;
/// fn spawn_hero(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((
///         WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset("hero.glb"))),
///         BodyCollider::Mesh,
///         children![(InScene::node("Cape"), Cloth::default(), Pins::top(0.05))],
///     ));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Component, Clone, PartialEq)]
#[require(Targets)]
pub enum InScene {
    /// The meshes of the nodes with this name.
    Node(String),
    /// The meshes with this material.
    Material(String),
}

impl InScene {
    /// The meshes of the nodes with this name.
    pub fn node(name: impl Into<String>) -> Self {
        Self::Node(name.into())
    }

    /// The meshes with this material.
    pub fn material(name: impl Into<String>) -> Self {
        Self::Material(name.into())
    }
}

/// Makes this entity a child of the joint with this name in its parent's scene, once that has loaded.
/// Its transform is then measured from the joint.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Component, Clone, PartialEq)]
pub struct UnderJoint(pub String);

impl UnderJoint {
    /// Under the joint with this name.
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }
}

/// The meshes that an [`InScene`] has found, and the components that were last put on them.
#[derive(Component, Default)]
pub(crate) struct Targets {
    meshes: Vec<Entity>,
    copied: Option<Tick>,
    components: Vec<ComponentId>,
}

#[derive(SystemParam)]
pub(crate) struct Scenes<'w, 's> {
    roots: Query<'w, 's, Option<&'static WorldInstance>, With<WorldAssetRoot>>,
    spawner: Option<Res<'w, WorldInstanceSpawner>>,
    children: Query<'w, 's, &'static Children>,
    names: Query<'w, 's, &'static Name>,
    meshes: Query<'w, 's, Option<&'static GltfMaterialName>, With<Mesh3d>>,
    primitives: Query<'w, 's, Primitive>,
}

type Primitive = (
    &'static ChildOf,
    &'static Transform,
    &'static Mesh3d,
    Option<&'static ClothSource>,
);

impl Scenes<'_, '_> {
    /// Every entity under `root`, unless it is a scene that is still loading.
    fn entities(&self, root: Entity) -> Option<impl Iterator<Item = Entity>> {
        let is_ready = |instance: &WorldInstance| {
            self.spawner
                .as_ref()
                .is_some_and(|spawner| spawner.instance_is_ready(**instance))
        };
        self.roots
            .get(root)
            .map_or(true, |instance| instance.is_some_and(is_ready))
            .then(|| self.children.iter_descendants(root))
    }

    fn name(&self, entity: Entity) -> Option<&str> {
        self.names.get(entity).ok().map(Name::as_str)
    }

    /// Each mesh under `root`, with each name that `target` could know it by.
    fn named_meshes(&self, root: Entity, target: &InScene) -> Option<Vec<(&str, Entity)>> {
        let mut named = Vec::new();
        for entity in self.entities(root)? {
            match target {
                InScene::Material(_) => named.extend(
                    self.meshes
                        .get(entity)
                        .ok()
                        .flatten()
                        .map(|name| (name.0.as_str(), entity)),
                ),
                // A glTF node has its meshes as children.
                InScene::Node(_) => {
                    let meshes = self
                        .children
                        .relationship_sources(entity)
                        .chain([entity])
                        .filter(|&mesh| self.meshes.contains(mesh));
                    named.extend(meshes.filter_map(|mesh| Some((self.name(entity)?, mesh))));
                }
            }
        }
        Some(named)
    }

    /// Bevy gives each material of a node's mesh an entity of its own, side by side under the node.
    fn join_primitives(&self, meshes: &[Entity], commands: &mut Commands) {
        let placed = meshes.iter().filter_map(|&entity| {
            let (node, transform, shown, source) = self.primitives.get(entity).ok()?;
            let source = source.filter(|source| source.is_behind(shown));
            Some((
                (node, transform),
                entity,
                source.map_or(&shown.0, |it| &it.mesh),
            ))
        });
        for node in Vec::from_iter(placed).chunk_by(|a, b| a.0 == b.0) {
            let (first, others) = (node[0].1, &node[1..]);
            commands.entity(first).try_remove::<(Primitives, DrawnBy)>();
            for &(_, other, _) in others {
                commands.entity(other).try_insert(DrawnBy(first));
            }
            if !others.is_empty() {
                commands.entity(first).try_insert(Primitives {
                    entities: others.iter().map(|other| other.1).collect(),
                    meshes: others.iter().map(|other| other.2.clone()).collect(),
                });
            }
        }
    }
}

pub(crate) fn find_targets(
    mut templates: Query<(Entity, Ref<InScene>, &ChildOf, &mut Targets)>,
    scenes: Scenes,
    mut faults: Faults,
    mut commands: Commands,
) {
    for (entity, target, child, mut targets) in &mut templates {
        let are_there = !targets.meshes.is_empty()
            && targets
                .meshes
                .iter()
                .all(|&mesh| scenes.meshes.contains(mesh));
        if are_there && !target.is_changed() {
            continue;
        }
        let Some(named) = scenes.named_meshes(child.parent(), &target) else {
            continue;
        };
        let (kind, name) = match &*target {
            InScene::Node(name) => ("node with a mesh", name),
            InScene::Material(name) => ("material", name),
        };
        *targets = Targets {
            meshes: named
                .iter()
                .filter(|found| found.0 == name)
                .map(|found| found.1)
                .collect(),
            ..default()
        };
        scenes.join_primitives(&targets.meshes, &mut commands);
        if targets.meshes.is_empty() {
            faults.report(
                entity,
                ClothFault::missing(kind, name, named.iter().map(|found| found.0)),
            );
        }
    }
}

/// What belongs to the template itself, and is not passed on.
type Own = (
    InScene,
    Targets,
    Name,
    ChildOf,
    Children,
    Transform,
    GlobalTransform,
    TransformTreeChanged,
    Visibility,
    InheritedVisibility,
    ViewVisibility,
);

pub(crate) fn copy_to_targets(
    world: &mut World,
    templates: &mut QueryState<(EntityRef, &Targets)>,
) {
    let (now, own) = (world.change_tick(), world.register_bundle::<Own>().id());
    let own = world
        .bundles()
        .get(own)
        .expect("it was just registered")
        .explicit_components();
    let due = templates.iter(world).filter_map(|(template, targets)| {
        let components = template.archetype().components().iter().copied();
        let components = components.filter(|id| !own.contains(id));
        let is_current = targets.copied.is_some_and(|copied| {
            let mut ticks =
                (components.clone()).filter_map(|id| template.get_change_ticks_by_id(id));
            components.clone().count() == targets.components.len()
                && !ticks.any(|ticks| ticks.is_changed(copied, now))
        });
        (!is_current && !targets.meshes.is_empty()).then(|| {
            let mut gone = targets.components.clone();
            gone.retain(|&id| !template.contains_id(id));
            let targets = Targets {
                meshes: targets.meshes.clone(),
                copied: Some(now),
                components: components.collect(),
            };
            (template.id(), targets, gone)
        })
    });
    for (template, targets, gone) in Vec::from_iter(due) {
        for &mesh in &targets.meshes {
            let Ok(mut target) = world.get_entity_mut(mesh) else {
                continue;
            };
            target.remove_by_ids(&gone);
            world
                .entity_mut(template)
                .clone_with_opt_out(mesh, |builder| {
                    builder.without_required_by_components(|builder| {
                        builder.deny::<Own>();
                    });
                });
        }
        world.entity_mut(template).insert(targets);
    }
}

pub(crate) fn move_under_joints(
    waiting: Query<(Entity, &UnderJoint, &ChildOf)>,
    scenes: Scenes,
    mut faults: Faults,
    mut commands: Commands,
) {
    for (entity, UnderJoint(name), child) in &waiting {
        let Some(entities) = scenes.entities(child.parent()) else {
            continue;
        };
        let is_node = |&other: &Entity| other != entity && !scenes.meshes.contains(other);
        let named = Vec::from_iter(
            entities
                .filter(is_node)
                .filter_map(|joint| Some((scenes.name(joint)?, joint))),
        );
        match named.iter().find(|found| found.0 == name) {
            Some(&(_, joint)) => {
                _ = commands
                    .entity(entity)
                    .try_insert(ChildOf(joint))
                    .try_remove::<UnderJoint>()
            }
            None => faults.report(
                entity,
                ClothFault::missing("joint", name, named.iter().map(|found| found.0)),
            ),
        }
    }
}
