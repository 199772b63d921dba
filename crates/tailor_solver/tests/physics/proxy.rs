//! Remeshing, and driving a render mesh from a proxy.

use std::{collections::BTreeMap, f32::consts::TAU};

use glam::{Affine3A, Quat, Vec3, Vec4, vec3};
use proptest::prelude::*;
use tailor_solver::*;

use crate::support::*;

type Mesh = (Vec<Vec3>, Vec<[u32; 3]>);

fn flat(count: u32, z: f32) -> Mesh {
    grid(count, count, |u, v| vec3(u, v, z))
}

fn joined((mut positions, mut triangles): Mesh, other: Mesh) -> Mesh {
    let first = positions.len() as u32;
    triangles.extend(other.1.iter().map(|t| t.map(|v| v + first)));
    positions.extend(other.0);
    (positions, triangles)
}

fn remeshed(mesh: &Mesh, edge: f32) -> Surface {
    Surface::remeshed(&mesh.0, &mesh.1, edge).unwrap()
}

fn rest_data(surface: &Surface) -> ClothMesh {
    ClothMesh::new(&surface.positions, &surface.triangles).unwrap()
}

/// Checks for an even mesh with the given area, border length and Euler characteristic.
#[track_caller]
fn assert_sheet(surface: &Surface, edge: f32, [area, border]: [f32; 2], euler: usize) {
    let point = |vertex: u32| surface.positions[vertex as usize];
    let mut sides = BTreeMap::new();
    for &[a, b, c] in &surface.triangles {
        for [a, b, c] in [[a, b, c], [b, c, a], [c, a, b]] {
            let angle = (point(b) - point(a)).angle_between(point(c) - point(a));
            assert!(angle.to_degrees() > 20.0, "an angle of {angle}");
            *sides.entry([a.min(b), a.max(b)]).or_insert(0) += 1;
        }
    }
    let length = |&[a, b]: &[u32; 2]| point(a).distance(point(b));
    let borders = sides.iter().filter(|side| *side.1 != 2);
    assert_near(
        borders.map(|side| length(side.0)).sum::<f32>() / border,
        1.0,
        0.03,
    );
    assert_near(
        mean(&Vec::from_iter(sides.keys().map(length))) / edge,
        1.0,
        0.25,
    );
    assert_near(rest_data(surface).area() / area, 1.0, 0.03);
    assert_eq!(
        surface.positions.len() + surface.triangles.len(),
        euler + sides.len()
    );
}

#[test]
fn coarse_and_fine_squares_become_even_and_keep_their_corners() {
    for count in [2, 7, 120] {
        let surface = remeshed(&flat(count, 0.0), 0.06);
        assert_sheet(&surface, 0.06, [1.0, 4.0], 1);
        assert!(
            flat(2, 0.0)
                .0
                .iter()
                .all(|corner| surface.positions.contains(corner))
        );
    }
}

#[test]
fn a_tube_of_slivers_is_welded_and_stays_a_tube() {
    let tube = grid(200, 2, |u, v| {
        vec3(0.2 * (u * TAU).cos(), v, 0.2 * (u * TAU).sin())
    });
    assert_sheet(&remeshed(&tube, 0.05), 0.05, [0.2 * TAU, 0.4 * TAU], 0);
}

#[test]
fn a_lining_and_a_thick_shell_become_one_sheet() {
    let lined = joined(flat(9, 0.0), flat(30, 0.003));
    assert_sheet(&remeshed(&lined, 0.05), 0.05, [1.0, 4.0], 1);

    let rim = grid(33, 2, |u, v| {
        let side = |start: f32| (4.0 * u - start).clamp(0.0, 1.0);
        vec3(side(0.0) - side(2.0), side(1.0) - side(3.0), 0.008 * v)
    });
    let shell = joined(joined(flat(9, 0.0), flat(9, 0.008)), rim);
    assert_sheet(&remeshed(&shell, 0.05), 0.05, [1.0, 4.0], 1);
}

#[test]
fn distant_layers_and_flat_pleats_are_kept() {
    let apart = joined(flat(9, 0.0), flat(9, 0.1));
    assert_sheet(&remeshed(&apart, 0.05), 0.05, [2.0, 8.0], 2);

    let pleated = grid(8, 5, |u, v| {
        let fold = (7.0 * u).round();
        vec3(0.075 * fold + 0.225 * (fold % 2.0), v, 0.002 * fold)
    });
    assert_near(rest_data(&remeshed(&pleated, 0.05)).area(), 1.65, 0.1);
}

#[test]
fn bad_edge_lengths_and_meshes_are_refused() {
    let (positions, triangles) = flat(2, 0.0);
    let error = |edge| Surface::remeshed(&positions, &triangles, edge).unwrap_err();
    for edge in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(error(edge).to_string().contains("edge length"));
    }
    assert!(matches!(error(1e-4), MeshError::TooLarge(_)));
    assert_eq!(
        Surface::remeshed(&positions, &[], 0.1),
        Err(MeshError::NoArea)
    );
    assert!(!remeshed(&flat(20, 0.0), 100.0).triangles.is_empty());
}

#[test]
fn the_nearest_point_is_on_a_face_an_edge_or_a_corner() {
    let (positions, mut triangles) = flat(5, 0.0);
    triangles.extend([[0, 0, 1], [0, 1, 99]]);
    let queries = [
        vec3(0.3, 0.6, 2.0),
        vec3(0.4, -1.0, 0.1),
        vec3(3.0, 2.0, -1.0),
    ];
    let hits = nearest_on_mesh(&positions, &triangles, &queries);
    assert_eq!(hits.len(), 3);
    for ((corners, weights), query) in hits.into_iter().zip(queries) {
        let point: Vec3 = (0..3)
            .map(|k| positions[corners[k] as usize] * weights[k])
            .sum();
        assert_below(
            point.distance(query.clamp(Vec3::ZERO, vec3(1.0, 1.0, 0.0))),
            1e-5,
        );
    }
    assert_eq!(
        nearest_on_mesh(&positions, &triangles, &[Vec3::NAN]).len(),
        1
    );
    assert!(nearest_on_mesh(&positions, &[], &queries).is_empty());
}

/// The render positions and normals once `deform` has moved the proxy.
fn driven(
    proxy: &Surface,
    [positions, normals]: [&[Vec3]; 2],
    deform: impl Fn(Vec3) -> Vec3,
    to_local: Affine3A,
) -> [Vec<Vec3>; 2] {
    let mesh = rest_data(proxy);
    let moved = Surface {
        positions: mesh.rest_positions().iter().map(|&p| deform(p)).collect(),
        triangles: mesh.triangles().to_vec(),
    };
    let padded =
        |vectors: &[Vec3]| -> Vec<Vec4> { vectors.iter().map(|v| v.extend(1.0)).collect() };
    let mut out = [(); 2].map(|()| vec![[0.0; 3]; positions.len()]);
    let [out_positions, out_normals] = &mut out;
    Binding::new(&mesh, positions, normals).apply(
        &padded(&moved.positions),
        &padded(&moved.normals()),
        &to_local,
        out_positions,
        out_normals,
    );
    out.map(|vectors| vectors.into_iter().map(Vec3::from).collect())
}

#[test]
fn a_cloth_at_rest_gives_the_render_mesh_back() {
    let fine = grid(40, 40, |u, v| vec3(u, v, 0.05 * (9.0 * u).sin()));
    let mesh = rest_data(&remeshed(&fine, 0.1));
    let binding = Binding::new(&mesh, &fine.0, &[]);
    let mut cloth = Cloth::new(mesh.into(), Pose::IDENTITY);
    let normals = cloth.normals().to_vec();
    let to_local = Affine3A::from_translation(cloth.origin().as_vec3());
    let mut out = vec![[0.0; 3]; fine.0.len()];
    binding.apply(cloth.points(), &normals, &to_local, &mut out, &mut []);
    assert_below(furthest_apart(bytemuck::cast_slice(&out), &fine.0), 1e-5);
}

#[test]
fn a_rolled_proxy_gives_a_round_surface_with_its_thickness_and_no_steps() {
    const RADIUS: f32 = 0.25;
    let proxy = remeshed(&flat(3, 0.0), 0.1);
    let roll = |p: Vec3| {
        vec3(
            RADIUS * (p.x / RADIUS).sin(),
            p.y,
            RADIUS * (p.x / RADIUS).cos(),
        )
    };
    for height in [0.0, 0.01] {
        let (line, _) = grid(1201, 2, |u, v| {
            vec3(0.2 + 0.6 * u, 0.3 + 0.2 * u + 0.2 * v, height)
        });
        let normals = vec![Vec3::Z; line.len()];
        let [points, normals] = driven(&proxy, [&line, &normals], roll, Affine3A::IDENTITY);
        for (point, normal) in points.iter().zip(normals) {
            // Flat triangles would sag by edge² / 8r = 5 mm.
            assert_near(point.with_y(0.0).length() - height, RADIUS.into(), 0.0008);
            assert_below(normal.angle_between(point.with_y(0.0)), 0.1);
        }
        let steps = points[..1201]
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]));
        assert_below(highest(steps), 0.0006);
    }
}

fn vector(reach: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-reach..reach).prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn rigid_motion_is_exact(
        positions in prop::collection::vec(vector(1.2), 1..50),
        turn in vector(3.0),
        shift in vector(2.0),
    ) {
        let proxy = remeshed(&grid(9, 9, |u, v| vec3(u, v, 0.3 * u * u - 0.2 * v * v)), 0.2);
        let normals = Vec::from_iter(positions.iter().map(|p| p.normalize()));
        let motion = Affine3A::from_rotation_translation(Quat::from_scaled_axis(turn), shift);
        let deform = |point| motion.transform_point3(point);
        let out = driven(&proxy, [&positions, &normals], deform, motion.inverse());
        assert_below(furthest_apart(&out[0], &positions), 2e-5);
        assert_below(furthest_apart(&out[1], &normals), 2e-5);
    }

    #[test]
    fn any_soup_of_triangles_becomes_cloth_or_an_error(
        positions in prop::collection::vec(vector(0.5), 9),
        triangles in prop::collection::vec(prop::array::uniform3(0..9u32), 1..14),
        edge in 0.08f32..2.0,
    ) {
        match Surface::remeshed(&positions, &triangles, edge) {
            Ok(surface) => prop_assert!(rest_data(&surface).area() > 0.0),
            Err(error) => prop_assert_eq!(error, MeshError::NoArea),
        }
    }
}

#[test]
fn triangles_that_are_a_subnormal_distance_apart_can_be_searched() {
    // All three have the same box, but for its Z.
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::ONE];
    let layers = [0, 1, 3].into_iter().zip(0..).flat_map(|(apex, layer)| {
        let [a, b] = if apex == 1 { [2, 3] } else { [1, 2] };
        [apex, a, b].map(|corner| corners[corner].with_z(f32::from_bits(100 * layer)))
    });
    let (positions, triangles) = (Vec::from_iter(layers), [[0, 1, 2], [3, 4, 5], [6, 7, 8]]);
    let found = nearest_on_mesh(&positions, &triangles, &[Vec3::NEG_ONE]);
    assert_eq!(found, [([0, 1, 2], [1.0, 0.0, 0.0])]);
    assert!(Surface::remeshed(&positions, &triangles, 0.3).is_ok());

    let mut solver = Solver::default();
    for corners in positions.chunks(3) {
        let mesh = ClothMesh::new(corners, &[[0, 1, 2]]).unwrap();
        solver.add_cloth(Cloth::new(mesh.into(), Pose::IDENTITY));
    }
    assert_eq!(solver.cloth_crossings(), []);
}
