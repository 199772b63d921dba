//! Finding parts of scenes by name, and saving components in scene files.

use bevy::{
    asset::uuid_handle,
    ecs::entity::EntityHashMap,
    gltf::GltfMaterialName,
    mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    world_serialization::{WorldSerializationPlugin, serde::WorldDeserializer},
};
use serde::de::DeserializeSeed;

use crate::support::*;

/// A root whose scene, shaped like a glTF file's, loads after a few frames.
fn spawn_late_scene(game: &mut Game, children: impl Bundle) -> Entity {
    let mesh = game.meshes().add(upright(5));
    let mut scene = World::new();
    let primitive = (
        Name::new("Sheet.Velvet"),
        Mesh3d(mesh),
        GltfMaterialName("Velvet".into()),
    );
    scene.spawn((
        Name::new("chest"),
        Transform::from_xyz(0.0, 2.0, 0.0),
        children![(
            Name::new("Cape"),
            Transform::default(),
            children![primitive]
        )],
    ));
    let handle = game
        .world()
        .resource::<Assets<WorldAsset>>()
        .reserve_handle();
    let root = game.spawn((WorldAssetRoot(handle.clone()), children));
    game.run(0.1);
    assert_eq!(game.errors(), []);
    game.world_mut()
        .resource_mut::<Assets<WorldAsset>>()
        .insert(&handle, WorldAsset::new(scene))
        .unwrap();
    game.run(0.1);
    root
}

fn game_with_scenes() -> Game {
    Game::with(60.0, |app| _ = app.add_plugins(WorldSerializationPlugin))
}

#[test]
fn a_node_or_a_material_becomes_cloth_and_follows_changes_to_its_template() {
    for target in [InScene::node("Cape"), InScene::material("Velvet")] {
        let mut game = game_with_scenes();
        let root = spawn_late_scene(
            &mut game,
            children![(target, Cloth::default(), Fabric::DENIM, Pins::top(0.0))],
        );
        let (cape, cloth) = game.cloths().iter().next().unwrap();
        assert_near(cloth.mass(), 0.398, 1e-4);
        assert_near(game.drawn(cape)[0].y, 2.5, 1e-5);
        let template = game.world().get::<Children>(root).unwrap()[0];
        game.insert(template, Fabric::SILK);
        game.update();
        assert_near(game.cloth(cape).mass(), 0.145, 1e-4);
    }
}

#[test]
fn a_plain_mesh_goes_under_a_joint() {
    let mut game = game_with_scenes();
    let mesh = Mesh3d(game.meshes().add(upright(5)));
    spawn_late_scene(
        &mut game,
        children![(
            UnderJoint::new("chest"),
            Cloth::default(),
            Pins::top(0.0),
            mesh
        )],
    );
    let (cape, _) = game.cloths().iter().next().unwrap();
    assert_near(game.drawn(cape)[0].y, 2.5, 1e-5);
    assert_near(game.drawn(cape)[24].y, 1.5, 0.01);
}

#[test]
fn a_missing_name_gets_one_error_that_lists_what_is_there() {
    let mut game = game_with_scenes();
    spawn_late_scene(
        &mut game,
        children![
            InScene::node("Cloak"),
            InScene::material("Wool"),
            UnderJoint::new("neck")
        ],
    );
    let mut errors = Vec::from_iter(game.errors().into_iter().map(|error| error.1));
    errors.sort();
    assert_eq!(
        errors,
        [
            "there is no joint named \"neck\"; there are: Cape, chest",
            "there is no material named \"Wool\"; there are: Velvet",
            "there is no node with a mesh named \"Cloak\"; there are: Cape, Sheet.Velvet",
        ]
    );
}

/// Returns the new entity for each saved one.
fn save_and_load(saved: &DynamicWorld, game: &mut Game) -> EntityHashMap<Entity> {
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let text = saved.serialize(&registry.read()).unwrap();
    let reader = WorldDeserializer {
        type_registry: &registry.read(),
        load_from_path: &mut game.world().resource::<AssetServer>().clone(),
    };
    let mut map = EntityHashMap::default();
    reader
        .deserialize(&mut ron::Deserializer::from_str(&text).unwrap())
        .unwrap()
        .write_to_world(game.world_mut(), &mut map)
        .unwrap();

    map
}

#[test]
fn every_component_and_resource_survives_a_scene_file() {
    /// Takes the entity that references should point to.
    macro_rules! components {
        ($other:expr, $each:ident) => {
            $each!(Cloth {
                layer: 3,
                quality: ClothQuality::Substeps(9),
                detail_range: None,
                ..default()
            });
            $each!(Fabric::JERSEY);
            $each!(Pins::top(0.1).and(Pins::vertices([1, 2]).to($other).at(Vec3::X)));
            $each!(RestLength::fixed(0.1).within(VertexSelection::Within {
                min: Vec3::ZERO,
                max: Vec3::ONE
            }));
            $each!(ClothWeights::from_red().with_backstop(0.01));
            $each!(ClothProxy::EdgeLength(0.04));
            $each!(ClothTearing { strain: 0.2 });
            $each!(ClothGroups::new(2, 5));
            $each!(ClothInertia {
                linear: 0.5,
                angular: 0.1
            });
            $each!(ClothTeleports {
                reset: true,
                ..default()
            });
            $each!(ClothSettle(1.0));
            $each!(ClothBlend(0.3));
            $each!(ClothTimeScale(2.0));
            $each!(Aerodynamics {
                drag: 2.0,
                lift: 0.0
            });
            $each!(ClothPressure(5.0));
            $each!(WindZone {
                outward: 2.0,
                ..default()
            });
            $each!(ClothGrab(ClothVertex::new($other, 4)));
            $each!(FollowVertex(ClothVertex::new($other, 5)));
            $each!(
                ClothCollider::new(ColliderShape::Triangles {
                    positions: vec![Vec3::X; 3],
                    triangles: vec![[0, 1, 2]]
                })
                .with_friction(0.2)
            );
            $each!(ClothBody {
                inverse_mass: 2.0,
                ..default()
            });
            $each!(BodyCollider::Capsules);
            $each!(SkinFromBody);
            $each!(ClothMotionVectors);
            $each!(InScene::material("Velvet"));
            $each!(UnderJoint::new("neck"));
        };
    }
    let mut game = Game::new();
    let mut saved = World::new();
    let [holder, other] = [(); 2].map(|()| saved.spawn(Transform::default()).id());
    macro_rules! put {
        ($component:expr) => {
            saved.entity_mut(holder).insert($component)
        };
    }
    components!(other, put);
    let proxy = ClothProxy::Mesh(
        game.world()
            .resource::<AssetServer>()
            .load("cape.glb#Mesh0/Primitive0"),
    );
    saved.entity_mut(other).insert(proxy.clone());
    #[cfg(feature = "garment")]
    let wear = Wear(
        game.world()
            .resource::<AssetServer>()
            .load("dress.garment.ron"),
    );
    #[cfg(feature = "garment")]
    saved.entity_mut(other).insert(wear.clone());
    let mut pairs = AttachPairs::default();
    pairs.add(ClothVertex::new(holder, 1), ClothVertex::new(other, 2));
    saved.insert_resource(pairs);
    saved.insert_resource(Wind::gusty(Vec3::X));

    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let saved = DynamicWorld::from_world_with(&saved, &registry.read());
    let map = save_and_load(&saved, &mut game);
    let (holder, other) = (map[&holder], map[&other]);
    macro_rules! check {
        ($component:expr) => {
            assert_eq!(Some(&$component), game.world().get(holder))
        };
    }
    components!(other, check);
    assert_eq!(game.world().get(other), Some(&proxy));
    #[cfg(feature = "garment")]
    assert_eq!(game.world().get(other), Some(&wear));
    assert!(
        game.pairs()
            .contains(ClothVertex::new(holder, 1), ClothVertex::new(other, 2))
    );
    assert_eq!(game.world().resource::<Wind>(), &Wind::gusty(Vec3::X));
}

#[test]
fn a_running_cloth_is_saved_with_its_own_mesh_and_skin() {
    let [mut game, mut later] = [(); 2].map(|()| Game::new());
    let mesh: Handle<Mesh> = uuid_handle!("7a110c10-0000-4000-8000-000000000001");
    let poses: Handle<_> = uuid_handle!("7a110c10-0000-4000-8000-000000000002");
    for game in [&mut game, &mut later] {
        game.meshes()
            .insert(&mesh, weighted(upright(5), |_| 0))
            .unwrap();
        let mut assets = game.world_mut().resource_mut::<Assets<_>>();
        assets
            .insert(
                &poses,
                SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY]),
            )
            .unwrap();
    }
    let joint = game.spawn(Transform::from_xyz(0.0, 2.0, 0.0));
    let skin = SkinnedMesh {
        inverse_bindposes: poses,
        joints: vec![joint],
    };
    let cape = game.spawn((Cloth::default(), Pins::top(0.0), Mesh3d(mesh), skin));
    game.run(0.2);

    let registry = game.world().resource::<AppTypeRegistry>().read();
    let builder = DynamicWorldBuilder::from_world(game.world(), &registry);
    let saved = builder.extract_entities([joint, cape].into_iter()).build();
    later.spawn(());
    let cape = save_and_load(&saved, &mut later)[&cape];
    later.run(0.2);
    assert_near(later.drawn(cape)[0].y, 2.5, 1e-5);
    assert_eq!(
        (later.cloth(cape).particle_count(), later.errors()),
        (25, vec![])
    );
}

#[test]
fn a_template_is_not_a_collider_itself() {
    let mut game = game_with_scenes();
    spawn_late_scene(
        &mut game,
        children![
            (InScene::node("Cape"), ClothCollider::sphere(0.3)),
            (InScene::material("Velvet"), ClothCollider::mesh()),
        ],
    );
    let sheet = game.spawn_cloth(level(11), Transform::from_xyz(0.0, 0.35, 0.0));
    game.run(1.0);
    assert_below(game.drawn(sheet)[60].y, -0.5);
    assert_eq!(game.errors(), []);
}
