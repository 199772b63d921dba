use glam::{Vec2, Vec3, vec2, vec3};
use tailor_garment::*;
use tailor_solver::{Cloth, ClothMesh, Environment, Pose, Solver, StitchEnd};

use crate::support::*;

/// Where the vertices are after some weightless seconds, with `stitches` pulling.
fn relax(mesh: ClothMesh, stitches: &[[u32; 2]], seconds: u32) -> Vec<Vec3> {
    let (mut solver, count) = (Solver::default(), mesh.vertex_count() as u32);
    let weightless = Environment {
        gravity: Vec3::ZERO,
        ..Environment::EARTH
    };
    solver.set_environment(weightless).unwrap();
    let cloth = solver.add_cloth(Cloth::new(mesh.into(), Pose::IDENTITY));
    let ends = |ends: &[u32; 2]| ends.map(|vertex| StitchEnd { cloth, vertex });
    assert!(
        solver
            .set_stitches(&Vec::from_iter(stitches.iter().map(ends)))
            .is_empty()
    );
    (0..60 * seconds).for_each(|_| solver.step(1.0 / 60.0));
    (0..count)
        .map(|vertex| solver[cloth].position(vertex).unwrap().as_vec3())
        .collect()
}

fn nearest(mesh: &GarmentMesh, point: Vec2) -> usize {
    let distance = |&vertex: &usize| mesh.flat[vertex].distance(point);
    (0..mesh.flat.len())
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .unwrap()
}

fn side_by_side() -> Garment {
    garment([-0.2, 0.2].map(|x| (rectangle(0.3, 0.5), Vec3::X * x)))
}

#[test]
fn s1_the_default_pairing_has_no_crossed_stitches_and_closes() {
    let mut garment = side_by_side();
    garment.sew([Run::new(0, 1)], [Run::new(1, 3)]).unwrap();
    assert!(garment.twisted_seams().unwrap().is_empty());
    let mesh = garment.mesh(0.025).unwrap();
    assert_eq!(mesh.stitches.len(), 21);
    let loose = ClothMesh::new(&mesh.positions, &mesh.triangles).unwrap();
    let sewn = relax(loose, &mesh.stitches, 2);
    for [a, b] in mesh
        .stitches
        .iter()
        .map(|ends| ends.map(|end| end as usize))
    {
        assert_near(mesh.positions[a].y, mesh.positions[b].y, 1e-6);
        assert!(sewn[a].distance(sewn[b]) <= 0.001);
    }
}

#[test]
fn s1_a_forced_twist_gives_one_warning_and_the_direction_survives() {
    let mut garment = side_by_side();
    garment.sew([Run::new(0, 1)], [Run::new(1, 3)]).unwrap();
    garment.seams[0].flip();
    assert_eq!(garment.twisted_seams().unwrap(), [0]);
    let stitches = garment.mesh(0.025).unwrap().stitches;
    let mut moved = Garment::parse(garment.to_ron().as_bytes(), "a.garment.ron").unwrap();
    moved.pieces[1].placement.rotation.z = 180.0;
    assert_eq!(moved.mesh(0.025).unwrap().stitches, stitches);
}

#[test]
fn a_long_edge_is_gathered_evenly_to_several_short_ones() {
    let mut garment = garment(
        [(1.2, 0.0), (0.2, 0.3), (0.3, 0.6)].map(|(width, y)| (rectangle(width, 0.1), Vec3::Y * y)),
    );
    garment.seams.push(Seam::new(
        [Run::new(0, 2).reversed()],
        [Run::new(1, 0), Run::new(2, 0)],
    ));
    let mesh = garment.mesh(DEFAULT_EDGE).unwrap();
    assert_near(open_length(&mesh), 1.4 + 0.4 + 0.5, 1e-3);
    let gathered = sewn_edges(&mesh)
        .into_iter()
        .filter(|it| it.len() == 2 && it[0] != it[1]);
    let ratios = Vec::from_iter(gathered.map(|sides| sides[0] / sides[1]));
    assert_eq!(ratios.len(), 80);
    ratios
        .into_iter()
        .for_each(|ratio| assert_near(ratio, 2.4, 0.01));
}

#[test]
fn a_dart_makes_a_cone() {
    let corners = [
        (0.0, 0.0),
        (0.12, 0.0),
        (0.15, 0.15),
        (0.18, 0.0),
        (0.3, 0.0),
        (0.3, 0.3),
        (0.0, 0.3),
    ];
    let mut garment = garment([(Outline::polygon(corners.map(Vec2::from)), Vec3::ZERO)]);
    // Nearly flat, its tip could pop the other way from the rest, and stay dented.
    garment.pieces[0].placement.wrap = Some(0.25);
    garment
        .seams
        .push(Seam::new([Run::new(0, 1)], [Run::new(0, 2).reversed()]));
    assert!(garment.twisted_seams().unwrap().is_empty());
    let mesh = garment.mesh(0.02).unwrap();
    assert_near(open_length(&mesh), 1.14, 1e-3);
    let sewn = relax(mesh.cloth_mesh().unwrap(), &[], 3);
    let at = |x, y| sewn[nearest(&mesh, vec2(x, y))];
    let base = (at(0.0, 0.15) + at(0.3, 0.15) + at(0.12, 0.0) + at(0.15, 0.3)) / 4.0;
    assert!(at(0.15, 0.15).distance(base) > 0.035);
}

#[test]
fn a_pleat_sews_three_layers_to_a_band() {
    let mut garment = garment([
        (rectangle(0.4, 0.2), Vec3::ZERO),
        (rectangle(0.2, 0.04), Vec3::Y * 0.25),
    ]);
    let top = Run::new(0, 2).reversed();
    garment.seams.extend(Seam::pleat(top.part(0.0, 0.75)));
    garment.seams.push(Seam::new(
        [top.part(0.0, 0.25), top.part(0.75, 1.0)],
        [Run::new(1, 0)],
    ));
    let edges = sewn_edges(&garment.mesh(0.02).unwrap());
    let layered = edges.iter().filter(|sides| sides.len() == 4);
    assert_near(layered.map(|sides| sides[0]).sum(), 0.1, 1e-4);
}

#[test]
fn a_pressed_fold_takes_its_angle() {
    for angle in [90.0, -45.0] {
        let mut garment = garment([(rectangle(0.1, 0.1), Vec3::ZERO)]);
        panel(&mut garment).folds.push(Fold {
            line: [vec2(0.0, 0.0), vec2(0.0, 0.1)],
            angle,
        });
        let mesh = garment.mesh(0.02).unwrap();
        let pressed = relax(mesh.cloth_mesh().unwrap(), &[], 5);
        let at = |x, y| pressed[nearest(&mesh, vec2(x, y))];
        let (left, right) = (at(0.0, 0.0) - at(-0.05, 0.0), at(0.05, 0.0) - at(0.0, 0.0));
        let turn = left
            .angle_between(right)
            .to_degrees()
            .copysign(left.cross(right).y);
        assert_near(turn, angle, 5.0);
    }
}

#[test]
fn elastic_draws_an_edge_in() {
    let mut garment = garment([(rectangle(0.3, 0.15), vec3(0.0, 0.0, 0.0))]);
    garment.pieces[0].placement.wrap = Some(1.0);
    garment.bands.push(Band {
        along: vec![Run::new(0, 2)],
        width: 0.03,
        length: 0.6,
        stiffening: 5.0,
    });
    let mesh = garment.mesh(DEFAULT_EDGE).unwrap();
    let relaxed = relax(mesh.cloth_mesh().unwrap(), &[], 3);
    let length = |y| {
        let at = |step: i32| relaxed[nearest(&mesh, vec2(step as f32 * 0.015, y))];
        (-10..10).map(|step| at(step).distance(at(step + 1))).sum()
    };
    assert_near(length(0.15), 0.18, 0.02);
    assert_near(length(0.0), 0.3, 0.01);
}

#[test]
fn a_mesh_piece_is_welded_and_attached() {
    let positions = [(0, 0), (1, 0), (0, 1), (1, 0), (1, 1), (0, 1)]
        .map(|(x, y)| vec3(x as f32, y as f32, 0.0) * 0.1);
    let patch = TriangleMesh {
        positions: positions.into(),
        uvs: None,
        triangles: vec![[0, 1, 2], [3, 4, 5]],
    };
    let mut garment = garment([(rectangle(0.1, 0.1), Vec3::X)]);
    let plain = garment.mesh(0.05).unwrap().positions.len();
    garment
        .pieces
        .push(Piece::new("patch", Form::Mesh(patch.into())));
    garment
        .pairs
        .push([(0, Spot::Flat(vec2(0.05, 0.1))), (1, Spot::Vertex(0))]);
    let cloth = garment.mesh(0.05).unwrap().cloth_mesh().unwrap();
    assert_eq!(cloth.particle_count(), plain + 3);
    garment.pairs[0][1].1 = Spot::Vertex(6);
    assert_fails(
        garment.check(),
        "pair 0: Vertex(6) is not a place on mesh \"patch\"",
    );
}
