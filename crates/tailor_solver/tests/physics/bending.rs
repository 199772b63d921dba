//! Bending against the cantilever test, and curved rest shapes.

use glam::{Vec2, Vec3};
use tailor_solver::*;

use crate::support::*;

/// The degrees by which the tip of a clamped strip `ratio` bending lengths long droops.
fn cantilever(ratio: f32, edges: u32, model: BendingModel) -> f32 {
    let rigidity = 0.2 * 9.81 * 0.1f32.powi(3);
    let fabric = Fabric {
        density: 0.2,
        warp_bending: rigidity,
        weft_bending: rigidity * 5.5 / 6.7,
        ..Fabric::POPLIN.with_stretch(f32::INFINITY)
    };
    let length = 0.1 * ratio;
    // The first hinge stands for half an edge either way, so the clamp ends half an edge before it.
    let step = length / (edges as f32 + 0.5);
    let mesh = woven(
        5,
        edges + 2,
        Vec2::new(4.6, (edges + 1) as f32) * step,
        0.0,
        |flat| Vec3::new(flat.x, 0.0, flat.y - step / 2.0),
    );
    let strip = with_options(
        made_of(pinned(Cloth::new(mesh, Pose::IDENTITY), 0..10), fabric),
        |options| {
            // Just enough for the rigidity. With many more, a substep's fall is lost in rounding.
            options.quality = Quality::Substeps((0.01 / (step * step)) as u32);
            options.bending = model;
            options.self_collision = false;
        },
    );
    droop(strip, 5 * (edges + 1) + 2)
}

/// How many degrees below level a vertex of a clamped strip comes to rest.
fn droop(strip: Cloth, tip: u32) -> f32 {
    let thick_air = Environment {
        air_density: 12.0,
        ..Environment::EARTH
    };
    let (mut solver, id) = world(thick_air, strip);
    run(&mut solver, 1.5);
    let tip = solver[id].position(tip).unwrap();
    (-tip.y).atan2(tip.z).to_degrees() as f32
}

#[test]
fn a_cantilever_droops_as_the_beam_equation_says_at_two_resolutions() {
    for edges in [20, 30] {
        for (ratio, degrees) in [(1.0, 7.10), (2.0, 41.49), (3.0, 66.96)] {
            assert_near(
                cantilever(ratio, edges, BendingModel::Isometric),
                degrees,
                1.0,
            );
        }
    }
}

#[test]
fn fast_bending_carries_a_short_strip_but_is_softer() {
    let degrees = cantilever(1.0, 6, BendingModel::Fast);
    assert!((7.1..65.0).contains(&degrees), "{degrees}");
}

#[test]
fn a_fold_pressed_flat_returns_to_its_own_side() {
    for side in [1.0, -1.0] {
        let mesh = grid_mesh(5, 5, |u, v| {
            Vec3::new(u - 0.5, side * (u - 0.5).abs(), v) * 0.06
        });
        let mut cloth = made_of(Cloth::new(mesh, Pose::IDENTITY), Fabric::LEATHER);
        for (vertex, point) in (0..).zip(positions(&cloth)) {
            cloth
                .set_position(
                    vertex,
                    Vec3::new(point.x * 2f32.sqrt(), 0.0, point.z).as_dvec3(),
                )
                .unwrap();
        }
        let (mut solver, id) = world(WEIGHTLESS, cloth);
        run(&mut solver, 3.0);
        let points = positions(&solver[id]);
        let rise = points[10].midpoint(points[14]) - points[12];
        assert_near(rise.y * side, 0.03, 0.002);
    }
}

#[test]
fn presets_stand_out_in_the_order_of_their_bending_lengths() {
    let reach = |fabric| {
        let strip = Cloth::new(
            grid_mesh(5, 12, |u, v| Vec3::new(u * 0.024, 0.0, v * 0.066)),
            Pose::IDENTITY,
        );
        let (mut solver, id) = world(Environment::EARTH, made_of(pinned(strip, 0..10), fabric));
        run(&mut solver, 3.0);
        solver[id].position(57).unwrap().z
    };
    let reaches = [
        Fabric::SILK,
        Fabric::POPLIN,
        Fabric::TWILL,
        Fabric::DENIM,
        Fabric::LEATHER,
    ]
    .map(reach);
    assert!(reaches.is_sorted(), "{reaches:?}");
}

/// Cusick's drape coefficient: the shadow of a 30 cm disc on an 18 cm stand, as a share of its ring.
fn drape_coefficient(fabric: Fabric) -> f32 {
    // Rings of a hexagonal mesh, rounded into circles 15 mm apart.
    let corner = |k: u32| Vec2::from_angle(k as f32 * std::f32::consts::FRAC_PI_3);
    let point = |sector: u32, ring: u32, step: u32| {
        (corner(sector) * (ring - step) as f32 + corner(sector + 1) * step as f32)
            .normalize_or_zero()
            * ring as f32
            * 0.015
    };
    let mut uvs = Vec::new();
    for (sector, ring) in (0..6).flat_map(|sector| (0..10).map(move |ring| (sector, ring))) {
        for step in 0..=ring {
            uvs.extend([
                point(sector, ring, step),
                point(sector, ring + 1, step + 1),
                point(sector, ring + 1, step),
            ]);
            if step < ring {
                uvs.extend([
                    point(sector, ring, step),
                    point(sector, ring, step + 1),
                    point(sector, ring + 1, step + 1),
                ]);
            }
        }
    }
    let positions = Vec::from_iter(uvs.iter().map(|flat| Vec3::new(flat.x, 0.0, flat.y)));
    let triangles = Vec::from_iter((0..uvs.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2]));
    let mesh = ClothMesh::from_source(MeshSource {
        positions: &positions,
        triangles: &triangles,
        uvs: &uvs,
        weld: true,
    })
    .unwrap();
    let stand = (0..uvs.len() as u32).filter(|&vertex| uvs[vertex as usize].length() < 0.091);
    let (mut solver, id) = world(
        Environment::EARTH,
        made_of(
            pinned(Cloth::new(mesh.into(), Pose::IDENTITY), stand),
            fabric,
        ),
    );
    run(&mut solver, 4.0);
    let draped = crate::support::positions(&solver[id]);
    let shadow: f32 = draped
        .chunks(3)
        .map(|face| (face[1] - face[0]).cross(face[2] - face[0]).y / 2.0)
        .sum();
    (shadow / std::f32::consts::PI - 0.09f32.powi(2)) / (0.15f32.powi(2) - 0.09f32.powi(2))
}

#[test]
fn the_cusick_drape_orders_the_presets_at_the_default_quality() {
    let drapes =
        [Fabric::SILK, Fabric::WOOL, Fabric::DENIM, Fabric::LEATHER].map(drape_coefficient);
    assert!(
        drapes.windows(2).all(|pair| pair[0] + 0.03 < pair[1]),
        "{drapes:?}"
    );
}

#[test]
fn a_crease_folds_a_flat_panel_to_its_angle() {
    let (points, triangles) = grid(5, 3, |u, v| Vec3::new(u * 0.08, 0.0, v * 0.04));
    let flat = Vec::from_iter(triangles.iter().map(|corners| {
        corners.map(|corner| Vec2::new(points[corner as usize].x, points[corner as usize].z))
    }));
    let creases = [[2, 7], [7, 12]].map(|edge| (edge, 90f32.to_radians()));
    let mesh = ClothMesh::from_panels(&points, &triangles, &flat)
        .unwrap()
        .with_creases(&creases)
        .unwrap();
    let (mut solver, id) = world(
        WEIGHTLESS,
        made_of(Cloth::new(mesh.into(), Pose::IDENTITY), Fabric::LEATHER),
    );
    run(&mut solver, 5.0);
    let points = positions(&solver[id]);
    assert_near(
        (points[5] - points[7])
            .angle_between(points[9] - points[7])
            .to_degrees(),
        90.0,
        3.0,
    );
    assert!(points[5].y > points[7].y);
}

#[test]
fn an_uneven_mesh_keeps_its_rigidity() {
    let fabric = Fabric {
        density: 0.2,
        ..Fabric::POPLIN.with_bending(0.2 * 9.81 * 0.1f32.powi(3))
    };
    let step = 0.2 / 20.5;
    let even = woven(5, 22, Vec2::new(4.6, 21.0) * step, 0.0, |flat| {
        Vec3::new(flat.x, 0.0, flat.y - step / 2.0)
    });
    let mut points = positions(&Cloth::new(even.clone(), Pose::IDENTITY));
    for vertex in (10..105).filter(|vertex| (1..4).contains(&(vertex % 5))) {
        points[vertex] += Vec3::new(
            (vertex as f32 * 12.99).sin(),
            0.0,
            (vertex as f32 * 78.23).sin(),
        ) * 0.2
            * step;
    }
    let strip = Cloth::new(
        ClothMesh::new(&points, even.drawn_triangles())
            .unwrap()
            .into(),
        Pose::IDENTITY,
    );
    let strip = with_options(made_of(pinned(strip, 0..10), fabric), |options| {
        options.quality = Quality::Substeps(400)
    });
    assert_near(droop(strip, 107), 41.49, 3.0);
}
