//! Any triangle mesh can be cloth, and is drawn right.

use bevy::{
    asset::RenderAssetUsages,
    camera::primitives::Aabb,
    mesh::{Indices, PrimitiveTopology},
};

use crate::support::*;

#[test]
fn m1_copies_of_a_vertex_stay_together() {
    let mut game = Game::new();
    let source = Sphere::new(0.5).mesh().uv(32, 18);
    let ball = game.spawn_cloth(source.clone(), Transform::from_xyz(0.0, 1.5, 0.0));
    game.spawn(ClothCollider::plane());
    game.run(3.0);
    let (rest, drawn) = (positions(&source), game.drawn(ball));
    assert_eq!(drawn.len(), rest.len());
    assert_eq!(
        game.mesh(ball).attribute(Mesh::ATTRIBUTE_UV_0),
        source.attribute(Mesh::ATTRIBUTE_UV_0)
    );
    assert_below(lowest_y(&drawn), 0.01);
    let pairs = (0..rest.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    assert_below(
        highest(
            pairs
                .filter(|&(a, b)| rest[a].distance(rest[b]) < 1e-5)
                .map(|(a, b)| drawn[a].distance(drawn[b])),
        ),
        1e-6,
    );
}

#[test]
fn m2_triangles_without_area_change_nothing() {
    let mut untidy = upright(21);
    let extra = (0..5).flat_map(|k| {
        [
            30 * k + 22,
            30 * k + 22,
            30 * k + 23,
            42 * k + 24,
            42 * k + 25,
            42 * k + 26,
        ]
    });
    untidy.indices_mut().unwrap().extend(extra);
    let [clean, untidy] = [upright(21), untidy].map(|mesh| {
        let mut game = Game::new();
        let banner = game.spawn_cloth(mesh, Pins::top(0.0));
        game.run(2.0);
        assert_eq!(game.errors(), []);
        game.drawn(banner)
    });
    assert_below(furthest_apart(&clean, &untidy), 0.001);
}

#[test]
fn m3_a_shared_mesh_can_load_late_and_be_swapped() {
    let (mut game, mut solo) = (Game::new(), Game::new());
    let handle = game.meshes().reserve_handle();
    let tilt = Quat::from_rotation_x(0.5);
    let [kept, swapped] = [0.0, 5.0].map(|x| {
        game.spawn((
            Cloth::default(),
            Pins::top(0.0),
            Mesh3d(handle.clone()),
            Transform::from_xyz(x, 0.0, 0.0).with_rotation(tilt),
        ))
    });
    (0..10).for_each(|_| game.update());
    game.meshes().insert(&handle, upright(21)).unwrap();
    let twin = solo.spawn_banner(Transform::from_rotation(tilt));
    let mut run =
        |game: &mut Game, frames| (0..frames).for_each(|_| _ = (game.update(), solo.update()));

    run(&mut game, 2);
    assert_eq!(
        [kept, swapped].map(|banner| game.cloth(banner).particle_count()),
        [441, 441]
    );
    run(&mut game, 20);
    let coarse = game.meshes().add(upright(11));
    game.insert(swapped, Mesh3d(coarse));
    run(&mut game, 2);
    assert_eq!(game.cloth(swapped).particle_count(), 121);
    run(&mut game, 40);
    assert_below(furthest_apart(&game.drawn(kept), &solo.drawn(twin)), 0.0001);
    assert_eq!(game.meshes().get(&handle), Some(&upright(21)));
}

#[test]
fn m4_a_wholly_pinned_sheet_with_a_loose_vertex_stays_put() {
    let mut game = Game::new();
    let rest = [positions(&level(21)), vec![Vec3::ONE]].concat();
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, rest.clone());
    let sheet = game.spawn_cloth(
        mesh.with_inserted_indices(level(21).indices().unwrap().clone()),
        (
            Pins::vertices(0..441),
            Cloth {
                sleep: false,
                ..default()
            },
        ),
    );
    game.run(10.0);
    assert_below(furthest_apart(&game.drawn(sheet), &rest), 1e-6);
    assert!(
        attribute::<Vec3>(game.mesh(sheet), Mesh::ATTRIBUTE_NORMAL)
            .iter()
            .all(|normal| normal.is_normalized())
    );
}

#[test]
fn m5_normals_and_tangents_follow_the_surface() {
    let mut game = Game::new();
    let mesh = level(21).with_inserted_attribute(
        Mesh::ATTRIBUTE_TANGENT,
        vec![Vec4::new(1.0, 0.0, 0.0, -1.0); 441],
    );
    let sheet = game.spawn_cloth(mesh, Pins::vertices(0..21));
    game.run(8.0);
    let (mesh, points) = (game.mesh(sheet), game.local(sheet));
    let mut means = vec![Vec3::ZERO; 441];
    for [a, b, c] in triangles(mesh) {
        let normal = (points[b] - points[a])
            .cross(points[c] - points[a])
            .normalize();
        [a, b, c]
            .into_iter()
            .for_each(|corner| means[corner] += normal);
    }
    assert!(means[HEM].normalize().z > 0.9);
    let tangents = attribute::<[f32; 4]>(mesh, Mesh::ATTRIBUTE_TANGENT);
    for ((normal, mean), tangent) in attribute::<Vec3>(mesh, Mesh::ATTRIBUTE_NORMAL)
        .into_iter()
        .zip(means)
        .zip(tangents)
    {
        assert_below(normal.angle_between(mean).to_degrees(), 5.0);
        assert_near(normal.length(), 1.0, 0.001);
        assert_near(
            normal
                .angle_between(Vec3::from_slice(&tangent))
                .to_degrees(),
            90.0,
            1.0,
        );
        assert!(tangent[0] > 0.9 && tangent[3] == -1.0);
    }
}

#[test]
fn m6_the_culling_box_follows_falling_cloth() {
    let mut game = Game::new();
    let sheet = game.spawn_cloth(
        level(21),
        Transform::from_rotation(Quat::from_rotation_x(1.0)),
    );
    game.update();
    while lowest_y(&game.drawn(sheet)) > -20.0 {
        game.update();
        let (aabb, points) = (game.world().get::<Aabb>(sheet).unwrap(), game.local(sheet));
        let (min, max) = points.iter().fold(
            (Vec3::INFINITY, Vec3::NEG_INFINITY),
            |(min, max), &point| (min.min(point), max.max(point)),
        );
        for spare in [min - Vec3::from(aabb.min()), Vec3::from(aabb.max()) - max] {
            assert!(
                spare.min_element() >= 0.0 && spare.max_element() <= 0.5,
                "{spare}"
            );
        }
    }
}

#[test]
fn unindexed_meshes_and_strips_hang_like_the_indexed_one() {
    let rows = (0..20).flat_map(|row| {
        (0..21)
            .flat_map(move |column| [row * 21 + column, row * 21 + 21 + column])
            .chain([u32::MAX])
    });
    let strip = Mesh::new(PrimitiveTopology::TriangleStrip, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions(&level(21)));
    for mesh in [
        level(21).with_duplicated_vertices(),
        strip.with_inserted_indices(Indices::U32(rows.collect())),
    ] {
        let mut game = Game::new();
        let sheet = game.spawn_cloth(mesh, Pins::side(Vec3::NEG_Z, 0.0));
        game.run(4.0);
        assert_eq!(game.cloth(sheet).particle_count(), 441);
        assert_near(lowest_y(&game.drawn(sheet)), -1.0, 0.02);
    }
}

#[test]
fn a_mesh_past_65535_vertices_is_set_up_in_the_background() {
    let mut game = Game::new();
    let sheet = game.spawn_cloth(
        level(260),
        Cloth {
            quality: ClothQuality::Substeps(4),
            self_collision: false,
            ..default()
        },
    );
    game.update();
    assert!(game.cloths().get(sheet).is_none());
    game.start(sheet);
    game.run(0.1);
    assert_eq!(game.cloth(sheet).particle_count(), 67_600);
    assert!(
        game.drawn(sheet)
            .iter()
            .all(|point| (-0.06..-0.03).contains(&point.y))
    );
}

#[test]
fn primitives_keep_their_hard_edges_and_collapse_on_a_floor() {
    for mesh in [
        Mesh::from(Cuboid::default()),
        Cylinder::default().into(),
        Torus::default().into(),
        Cone::default().into(),
        Capsule3d::default().into(),
    ] {
        let mut game = Game::new();
        game.spawn(ClothCollider::plane());
        let place = Transform::from_xyz(0.0, 1.2, 0.0).with_scale(Vec3::new(-1.0, 0.5, 1.0));
        let cloth = game.spawn_cloth(mesh.clone(), place);
        game.update();
        let [drawn, own] =
            [game.mesh(cloth), &mesh].map(|mesh| attribute::<Vec3>(mesh, Mesh::ATTRIBUTE_NORMAL));
        assert_below(
            highest(
                drawn
                    .iter()
                    .zip(own)
                    .filter_map(|(drawn, own)| Some(drawn.distance(own.try_normalize()?))),
            ),
            0.03,
        );
        game.run(2.0);
        assert_near(lowest_y(&game.drawn(cloth)), 0.005, 0.003);
    }
}

#[test]
fn each_bad_mesh_gets_one_error_and_the_rest_runs() {
    let mut game = Game::new();
    let lines = Mesh::new(PrimitiveTopology::LineList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![Vec3::ZERO; 2]);
    let mut uploaded = level(3);
    uploaded.asset_usage = RenderAssetUsages::RENDER_WORLD;
    uploaded.take_gpu_data().unwrap();
    let [mut packed, mut packed_normals] = [level(3), level(3)];
    packed.compress_positions().unwrap();
    packed_normals.compress_normals().unwrap();
    let cases = [
        (lines, "LineList"),
        (packed, "Vertex_Position compressed"),
        (packed_normals, "Vertex_Normal compressed"),
        (uploaded, "MAIN_WORLD"),
        (
            Mesh::new(PrimitiveTopology::TriangleList, default()),
            "no positions",
        ),
        (
            level(3).with_inserted_indices(Indices::U16(vec![0, 1, 9])),
            "uses vertex 9",
        ),
        (
            level(3).with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![Vec3::NAN; 9]),
            "not finite",
        ),
        (
            level(3).with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![Vec3::ONE; 9]),
            "no triangle with an area",
        ),
        (
            level(3).with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y; 2]),
            "but 2 of",
        ),
    ]
    .map(|(mesh, words)| (game.spawn_cloth(mesh, ()), words));
    let flat = game.spawn_cloth(level(3), Transform::from_scale(Vec3::ZERO));
    let good = game.spawn_cloth(level(5), ());
    game.run(0.5);
    cases
        .into_iter()
        .chain([(flat, "scale of zero")])
        .for_each(|(entity, words)| assert_one_error(&game, entity, words));
    assert_below(lowest_y(&game.drawn(good)), -0.3);
    game.transform(flat).scale = Vec3::ONE;
    game.update();
    assert_eq!(game.cloth(flat).particle_count(), 9);
}

#[test]
fn a_mesh_that_leaves_for_the_gpu_after_its_first_frame_keeps_running() {
    let mut game = Game::new();
    let mut mesh = level(5);
    mesh.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let sheet = game.spawn_cloth(mesh, ());
    game.update();
    let ids = Vec::from_iter(game.meshes().ids());
    for id in ids {
        let mut meshes = game.meshes();
        let mesh = meshes.get_mut_untracked(id).unwrap();
        if mesh.asset_usage == RenderAssetUsages::RENDER_WORLD {
            mesh.take_gpu_data().unwrap();
        }
    }
    game.run(0.5);
    assert_below(lowest_y(&game.drawn(sheet)), -0.3);
}
