//! Meshes and settings as they come: untidy, wrong or random.

use glam::{DVec3, Vec2, Vec3};
use proptest::prelude::*;
use tailor_solver::*;

use crate::support::*;

#[test]
fn bad_meshes_name_their_fault() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y];
    let fault = |positions: &[Vec3], triangles: &[[u32; 3]]| {
        ClothMesh::new(positions, triangles).unwrap_err()
    };
    assert_eq!(fault(&corners, &[]), MeshError::NoArea);
    assert_eq!(fault(&[Vec3::ONE; 3], &[[0, 1, 2]]), MeshError::NoArea);
    assert_eq!(
        fault(&corners, &[[0, 1, 3]]),
        MeshError::IndexOutOfRange {
            triangle: 0,
            vertex: 3,
            count: 3
        }
    );
    assert_eq!(
        fault(&[Vec3::ZERO, Vec3::NAN, Vec3::Y], &[[0, 1, 2]]),
        MeshError::NotFinite(1)
    );
}

#[test]
fn bad_settings_are_refused_and_change_nothing() {
    let mut cloth = sheet(Pose::IDENTITY);
    let error = cloth
        .set_fabric(Fabric {
            density: 0.0,
            ..Fabric::DENIM
        })
        .unwrap_err();
    assert!(error.to_string().contains("density is 0"), "{error}");
    assert_eq!(cloth.fabric(), &Fabric::POPLIN);
    assert_eq!(
        cloth.set_pins(&[0, 441]),
        Err(VertexError::OutOfRange {
            vertex: 441,
            count: 441
        })
    );
    assert!(!cloth.is_pinned(0));
    assert!(RestLengthRule::new(LengthChange::Scale(f32::NAN)).is_err());
}

#[test]
fn unshared_doubled_and_flipped_triangles_weld_into_the_clean_mesh() {
    let (points, triangles) = grid(6, 6, |u, v| Vec3::new(u, 0.0, v));
    let flipped = triangles.iter().step_by(3).map(|&[a, b, c]| [a, c, b]);
    let soup = Vec::from_iter(
        flipped
            .chain(triangles.iter().copied())
            .flatten()
            .map(|vertex| points[vertex as usize]),
    );
    let unshared = Vec::from_iter((0..soup.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2]));
    let mesh = ClothMesh::new(&soup, &unshared).unwrap();
    assert_eq!(
        (
            mesh.particle_count(),
            mesh.triangles().len(),
            mesh.edges().len()
        ),
        (36, 50, 85)
    );
    assert_near(mesh.area(), 1.0, 1e-5);
    assert!(
        Cloth::new(mesh.into(), Pose::IDENTITY)
            .normals()
            .iter()
            .all(|normal| normal.y > 0.999)
    );
    assert_eq!(
        ClothMesh::from_source(MeshSource {
            positions: &soup,
            triangles: &unshared,
            uvs: &[],
            weld: false
        })
        .unwrap()
        .particle_count(),
        soup.len()
    );
}

#[test]
fn a_fan_of_many_triangles_is_stable() {
    for count in [100, 500, 1500] {
        let turn = |i: u32| Vec2::from_angle(6.25 * i as f32 / count as f32) * 0.3;
        let rim = (0..count).map(|i| Vec3::new(turn(i).x, 0.0, turn(i).y));
        let triangles = Vec::from_iter((0..count - 1).map(|i| [count, i + 1, i]));
        let mesh = ClothMesh::new(&Vec::from_iter(rim.chain([Vec3::ZERO])), &triangles).unwrap();
        let (mut solver, id) = world(
            Environment::EARTH,
            pinned(Cloth::new(mesh.into(), Pose::IDENTITY), [count]),
        );
        run(&mut solver, 2.0);
        assert!(!solver[id].take_blow_up());
        assert_below(
            highest(positions(&solver[id]).iter().map(|point| point.length())),
            0.305,
        );
        assert_below(highest(step_speeds(&mut solver, id)), 1.0);
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_triangles_pins_stitches_and_frame_times_stay_calm(
        points in prop::collection::vec(prop::array::uniform3(-0.5f32..0.5), 12),
        triangles in prop::collection::vec(prop::array::uniform3(0u32..12), 1..30),
        pins in prop::collection::vec(0u32..12, 0..3),
        pairs in prop::collection::vec(prop::array::uniform2(0u32..13), 0..5),
        fabric in prop::sample::select(vec![Fabric::SILK, Fabric::JERSEY, Fabric::LEATHER]),
        frame_times in prop::collection::vec(0f32..0.05, 40),
    ) {
        let mesh = ClothMesh::new(&Vec::from_iter(points.into_iter().map(Vec3::from)), &triangles);
        prop_assume!(mesh.is_ok());
        let cloth = made_of(pinned(Cloth::new(mesh.unwrap().into(), Pose::IDENTITY), pins), fabric);
        let (mut solver, cloth) = world(Environment::EARTH, cloth);
        add(&mut solver, Shape::Plane, at(0.0, -0.6, 0.0));
        solver.set_stitches(&Vec::from_iter(pairs.iter().map(|pair| pair.map(|vertex| StitchEnd { cloth, vertex }))));
        frame_times.into_iter().for_each(|duration| solver.step(duration));
        prop_assert!(!solver[cloth].take_blow_up());
        for point in solver[cloth].points() {
            let place = solver[cloth].origin() + point.truncate().as_dvec3();
            prop_assert!(place.distance(DVec3::ZERO) < 3.0 && place.y > -0.6, "{place}");
        }
    }
}
