//! glTF files, through Bevy's own loader.

use bevy::{
    asset::io::{
        AssetSourceBuilder,
        memory::{Dir, MemoryAssetReader},
    },
    camera::primitives::Aabb,
    gltf::GltfPlugin,
    mesh::skinning::SkinnedMesh,
    world_serialization::WorldSerializationPlugin,
};

use crate::support::*;

/// A skinned cape, a metre long, whose upper and lower halves have different materials. Only the
/// upper has tangents. `_PIN` holds the top row.
fn cape_file() -> Dir {
    let (mut buffer, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    let mut accessor = |bytes: &[u8], component: u32, kind: &str, count: usize| {
        let (start, length, view) = (buffer.len(), bytes.len(), views.len());
        buffer.extend_from_slice(bytes);
        views.push(format!(
            r#"{{"buffer": 0, "byteOffset": {start}, "byteLength": {length}}}"#
        ));
        accessors.push(format!(
            r#"{{"bufferView": {view}, "componentType": {component}, "type": "{kind}", "count": {count},
                "min": [-1, -1, -1], "max": [1, 1, 1]}}"#
        ));
        view
    };
    let primitives = [0.25, -0.25].map(|y| {
        let half = upright(5)
            .scaled_by(Vec3::new(1.0, 0.5, 1.0))
            .translated_by(Vec3::Y * y);
        let mut half = weighted(half, |_| 0).with_generated_tangents().unwrap();
        let pins = positions(&half)
            .into_iter()
            .map(|at| f32::from(at.y > 0.49));
        half.insert_attribute(ATTRIBUTE_PIN, Vec::from_iter(pins));
        let attributes = [
            ("POSITION", Mesh::ATTRIBUTE_POSITION, 5126, "VEC3"),
            ("NORMAL", Mesh::ATTRIBUTE_NORMAL, 5126, "VEC3"),
            ("JOINTS_0", Mesh::ATTRIBUTE_JOINT_INDEX, 5123, "VEC4"),
            ("WEIGHTS_0", Mesh::ATTRIBUTE_JOINT_WEIGHT, 5126, "VEC4"),
            ("_PIN", ATTRIBUTE_PIN, 5126, "SCALAR"),
            ("TANGENT", Mesh::ATTRIBUTE_TANGENT, 5126, "VEC4"),
        ]
        .map(|(name, attribute, component, kind)| {
            let bytes = half.attribute(attribute).unwrap().get_bytes();
            format!(r#""{name}": {}"#, accessor(bytes, component, kind, 25))
        });
        let material = usize::from(y < 0.0);
        format!(
            r#"{{"attributes": {{{}}}, "indices": {}, "material": {material}}}"#,
            attributes[..6 - material].join(","),
            accessor(half.get_index_buffer_bytes().unwrap(), 5125, "SCALAR", 96),
        )
    });
    let json = format!(
        r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0, 1]}}],
            "nodes": [{{"name": "Cape", "mesh": 0, "skin": 0}}, {{"name": "chest", "translation": [0, 2, 0]}}],
            "skins": [{{"joints": [1]}}], "materials": [{{"name": "Velvet"}}, {{"name": "Trim"}}],
            "meshes": [{{"primitives": [{}]}}], "bufferViews": [{}], "accessors": [{}],
            "buffers": [{{"uri": "cape.bin", "byteLength": {}}}]}}"#,
        primitives.join(","),
        views.join(","),
        accessors.join(","),
        buffer.len(),
    );
    let folder = Dir::default();
    folder.insert_asset_text("cape.gltf".as_ref(), &json);
    folder.insert_asset("cape.bin".as_ref(), buffer);
    folder
}

/// The game, the template and the cape's two primitives, once the cloth has started.
fn load_cape(components: impl Bundle) -> (Game, Entity, [Entity; 2]) {
    let (mut app, root) = (App::new(), cape_file());
    let reader = move || Box::new(MemoryAssetReader { root: root.clone() }) as _;
    app.register_asset_source("memory", AssetSourceBuilder::new(reader));
    let mut game = Game::in_app(app, 60.0, |app| {
        let gltf = GltfPlugin::default().add_custom_vertex_attribute("PIN", ATTRIBUTE_PIN);
        app.add_plugins((WorldSerializationPlugin, gltf));
    });
    let server = game.world().resource::<AssetServer>();
    let root = WorldAssetRoot(server.load("memory://cape.gltf#Scene0"));
    let root = game.spawn(root);
    let template = game.spawn((
        InScene::node("Cape"),
        Cloth::default(),
        components,
        ChildOf(root),
    ));
    game.run_until(|game| game.cloths().iter().count() > 0 || !game.errors().is_empty());
    assert_eq!(game.errors(), []);
    let first = game.cloths().iter().next().unwrap().0;
    let node = game.world().get::<ChildOf>(first).unwrap().parent();
    let primitives = game.world().get::<Children>(node).unwrap()[..].try_into();
    let primitives = primitives.unwrap();
    (game, template, primitives)
}

/// The lowest and the highest corner of an entity's own triangles.
fn heights(game: &Game, entity: Entity) -> Vec2 {
    let (drawn, corners) = (
        game.drawn(entity),
        triangles(game.mesh(entity)).into_flattened(),
    );
    let used = Vec::from_iter(corners.into_iter().map(|vertex| drawn[vertex]));
    Vec2::new(lowest_y(&used), highest(used.iter().map(|at| at.y)))
}

#[test]
fn pin_weights_come_from_the_file() {
    let (mut game, _, [upper, lower]) = load_cape(ClothWeights::default());
    game.run(1.0);
    let mut pinned = Vec::from_iter(game.cloth(upper).pinned_vertices());
    pinned.sort();
    assert_eq!(pinned, [0, 1, 2, 3, 4]);
    assert_near(heights(&game, lower).x, 1.5, 0.01);
}

#[test]
fn the_primitives_of_a_node_are_one_cloth_and_each_draws_its_own_triangles() {
    for proxy in [None, Some(ClothProxy::EdgeLength(0.08))] {
        let (mut game, template, [upper, lower]) = load_cape(Pins::top(0.0));
        if let Some(proxy) = proxy {
            game.insert(template, proxy);
            game.run_until(|game| game.cloth(upper).particle_count() != 45);
        }
        game.insert_resource(Wind::steady(Vec3::Z * 3.0)).update();
        game.run(1.0);
        assert_eq!(game.cloths().iter().count(), 1);
        assert_near(game.cloth(upper).mass(), 0.125, 1e-3);
        assert!(game.drawn(lower)[49].z > 0.3);
        assert_below(game.drawn(upper)[22].distance(game.drawn(lower)[27]), 1e-4);
        assert_eq!(game.world().get::<Aabb>(upper), game.world().get(lower));
        game.simulation().reset();
        game.update();
        assert!(heights(&game, upper).abs_diff_eq(Vec2::new(2.0, 2.5), 1e-3));
        assert!(heights(&game, lower).abs_diff_eq(Vec2::new(1.5, 2.0), 1e-3));
    }
}

#[test]
fn a_cut_shows_in_its_primitive_and_removing_cloth_from_the_template_gives_all_back() {
    let (mut game, template, [upper, lower]) = load_cape(Pins::top(0.0));
    game.update();
    game.edit(upper, |cloth| cloth.cut(Vec3::Y * 1.75, Vec3::Y, 1.0))
        .unwrap();
    game.run(0.5);
    assert_near(heights(&game, upper).x, 2.0, 0.01);
    assert_below(heights(&game, lower).x, 1.0);
    game.world_mut().entity_mut(template).remove::<Cloth>();
    game.update();
    for primitive in [upper, lower] {
        assert!(
            game.world()
                .get::<Mesh3d>(primitive)
                .unwrap()
                .0
                .path()
                .is_some()
        );
        assert!(game.world().get::<SkinnedMesh>(primitive).is_some());
    }
}
