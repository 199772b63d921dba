use glam::{Vec2, Vec3, vec2, vec3};
use tailor_garment::*;

use crate::support::*;

/// Two 40 × 50 cm panels, one before the other and sewn down both sides, with no body.
pub fn tube() -> Workbench {
    let outline = rectangle(0.4, 0.5);
    let mut garment = garment([
        (outline.clone(), vec3(0.0, 0.5, 0.1)),
        (outline.mirrored(), vec3(0.0, 0.5, -0.1)),
    ]);
    garment.sew([Run::new(0, 1)], [Run::new(1, 3)]).unwrap();
    garment.sew([Run::new(0, 3)], [Run::new(1, 1)]).unwrap();
    (garment.studio.props, garment.studio.edge) = (Vec::new(), 0.025);
    Workbench::new(garment).unwrap()
}

/// A 40 cm square of 9 × 9 vertices that is split down its middle, as along a UV seam.
pub fn modelled_square() -> TriangleMesh {
    let columns = [0, 1, 2, 3, 4, 4, 5, 6, 7, 8];
    let place = |index: u32| {
        vec3(
            columns[index as usize % 10] as f32 - 4.0,
            (index / 10) as f32,
            0.0,
        ) * 0.05
    };
    let cells = (0..80).filter(|cell| ![4, 9].contains(&(cell % 10)));
    TriangleMesh {
        positions: (0..90).map(place).collect(),
        uvs: Some(
            (0..90)
                .map(|index| vec2((index % 10) as f32, (index / 10) as f32) / 10.0)
                .collect(),
        ),
        triangles: cells
            .flat_map(|at| [[at, at + 1, at + 11], [at, at + 11, at + 10]])
            .collect(),
    }
}

/// With the modelled square as its only piece, in the place of the tube's front.
fn modelled() -> Workbench {
    let mut garment = tube().garment().clone();
    let form = Form::Mesh(modelled_square().into());
    garment.pieces = vec![Piece {
        placement: Placement::at(vec3(0.0, 0.5, 0.1)),
        ..Piece::new("square", form)
    }];
    garment.seams.clear();
    Workbench::new(garment).unwrap()
}

/// Seen from the front if `z` is positive, and else from behind. Y is from the hem.
fn hit(bench: &Workbench, x: f32, y: f32, z: f32) -> Hit {
    bench.raycast(vec3(x, y + 0.5, z), Vec3::NEG_Z * z).unwrap()
}

fn front(bench: &Workbench, x: f32, y: f32) -> u32 {
    hit(bench, x, y, 1.0).vertex
}

fn stroke(bench: &Workbench, from: Vec2, to: Vec2) -> Vec<Vec<Hit>> {
    let places = (0..=40).map(|step| from.lerp(to, step as f32 / 40.0));
    vec![
        places
            .filter_map(|at| bench.raycast(at.extend(1.0) + Vec3::Y * 0.5, Vec3::NEG_Z))
            .collect(),
    ]
}

fn area(bench: &Workbench) -> f32 {
    let areas = bench.mesh().triangles.iter().map(|corners| {
        let [a, b, c] = corners.map(|vertex| bench.mesh().positions[vertex as usize]);
        (b - a).cross(c - a).length() / 2.0
    });
    areas.sum()
}

/// The length of the laid-out edges that have a face on one side only.
fn border(bench: &Workbench) -> f32 {
    let mesh = bench.mesh();
    let mut unsewn = bench.shaped_mesh();
    unsewn.flat = mesh.positions.iter().map(|at| at.truncate()).collect();
    open_length(&unsewn)
}

fn place(bench: &Workbench, vertex: u32) -> Vec3 {
    bench.positions()[vertex as usize]
}

fn run(bench: &mut Workbench, frames: usize) -> Trial {
    let mut trial = bench.trial().start().unwrap();
    (0..frames).for_each(|_| trial.step().unwrap());
    bench.follow(&trial);
    trial
}

fn pin_the_top(bench: &mut Workbench) {
    let top = bench
        .positions()
        .iter()
        .fold(0.0, |top: f32, at| top.max(at.y));
    let pins = Vec::from_iter(
        (0..)
            .zip(bench.positions())
            .filter(|it| it.1.y == top && it.1.z > 0.0)
            .map(|it| (it.0, 0.0)),
    );
    bench
        .edit("Pin", |edit| edit.pin(&pins, Anchor::World))
        .unwrap();
}

fn widest(bench: &Workbench, stitches: &[[u32; 2]]) -> f32 {
    stitches
        .iter()
        .map(|&[a, b]| place(bench, a).distance(place(bench, b)))
        .fold(0.0, f32::max)
}

#[test]
fn a_ray_finds_the_nearest_drawn_cloth() {
    let mut bench = tube();
    let found = hit(&bench, 0.05, 0.2, 1.0);
    assert!(found.piece == 0 && found.flat.distance(vec2(0.05, 0.2)) < 1e-5);
    assert!(place(&bench, found.vertex).distance(found.point) < 0.015);
    let (eye, behind) = (vec3(0.0, 0.7, 2.0), hit(&bench, 0.0, 0.2, -1.0).vertex);
    assert!(bench.is_visible(eye, found.vertex) && !bench.is_visible(eye, behind));

    bench
        .edit("Hide", |edit| {
            edit.garment.pieces[0].hidden = true;
            Ok(())
        })
        .unwrap();
    assert!(hit(&bench, 0.05, 0.2, 1.0).piece == 1 && bench.is_visible(eye, behind));
    let ball = PropShape::Capsule {
        center: vec3(0.0, 0.7, 0.5),
        radius: 0.1,
        length: 0.0,
    };
    bench
        .edit("Ball", |edit| {
            edit.garment.studio.props.push(Prop::new("ball", ball));
            Ok(())
        })
        .unwrap();
    assert!(!bench.is_visible(eye, behind) && bench.raycast(eye, Vec3::NEG_Z).is_none());
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut bench = tube();
    let (before, revisions) = (bench.garment().clone(), bench.revisions());
    assert_fails(
        bench.edit("Cross", |edit| {
            edit.edge(0, 0)?.start = vec2(0.4, 0.25);
            Ok(())
        }),
        "crosses edge",
    );
    assert_fails(
        bench.edit("Attach", |edit| edit.attach(0, 1_000_000)),
        "no vertex 1000000",
    );
    let missing = Wearer::Model {
        path: "nobody.obj".into(),
        unit: 1.0,
        z_up: false,
    };
    assert_fails(
        bench.edit("Body", |edit| {
            edit.garment.studio.set_wearer("", missing);
            Ok(())
        }),
        "nobody.obj",
    );
    assert_eq!(
        (bench.garment(), bench.revisions(), bench.undo_label()),
        (&before, revisions, None)
    );
}

#[test]
fn a_drag_is_one_step() {
    let mut bench = tube();
    let (start, state) = (bench.garment().clone(), bench.state());
    for _ in 0..5 {
        bench
            .edit_on("Shorten", |edit| edit.move_edge(0, 0, Vec2::Y * 0.02))
            .unwrap();
    }
    assert_near(area(&bench), 0.36, 1e-4);
    bench.undo().unwrap();
    assert_eq!(
        (bench.garment(), bench.state(), bench.redo_label()),
        (&start, state, Some("Shorten"))
    );
    bench.redo().unwrap();
    assert_near(area(&bench), 0.36, 1e-4);
}

#[test]
fn removing_a_vertex_takes_its_faces_and_leaves_other_marks() {
    for (mut bench, faces) in [
        (tube(), 6.0 * 0.433 * 0.025 * 0.025),
        (modelled(), 3.0 * 0.05 * 0.05),
    ] {
        let [gone, a, b] = [(0.0, 0.2), (0.1, 0.35), (-0.1, 0.3)].map(|(x, y)| front(&bench, x, y));
        let (before, ends) = (area(&bench), [a, b].map(|it| place(&bench, it)));
        bench
            .edit("Pin", |edit| {
                edit.pin(&[(gone, 0.0), (a, 0.0)], Anchor::World)
            })
            .unwrap();
        bench
            .edit("Attach", |edit| edit.attach(a, b).and(edit.attach(gone, b)))
            .unwrap();
        bench
            .edit("Remove", |edit| edit.remove_vertex(gone))
            .unwrap();
        assert_near(before - area(&bench), faces, 1e-5);
        let mesh = bench.mesh();
        assert_eq!(
            Vec::from_iter(mesh.pins.iter().map(|pin| place(&bench, pin.vertex))),
            [ends[0]]
        );
        assert_eq!(
            Vec::from_iter(
                mesh.pairs
                    .iter()
                    .map(|pair| pair.map(|it| place(&bench, it)))
            ),
            [ends]
        );
    }
}

#[test]
fn expanding_moves_a_vertex_and_lets_its_edges_grow() {
    for mut bench in [tube(), modelled()] {
        let [from, to] = [(0.0, 0.001), (0.15, 0.2)].map(|(x, y)| front(&bench, x, y));
        let target = place(&bench, to);
        bench.edit("Expand", |edit| edit.expand(from, to)).unwrap();
        assert_eq!(
            (place(&bench, from), bench.mesh().sewn[from as usize]),
            (target, bench.mesh().sewn[to as usize])
        );
        let edges = bench.edges_at(from);
        assert!(edges.iter().any(|edge| edge.rest_length > 0.2));
        edges
            .iter()
            .for_each(|edge| assert_near(edge.length, edge.rest_length, 1e-5));
    }
}

#[test]
fn a_slit_has_two_sides_and_keeps_the_area() {
    for mut bench in [tube(), modelled()] {
        let (area_before, border_before) = (area(&bench), border(&bench));
        let slit = stroke(&bench, vec2(0.0, 0.001), vec2(0.0, 0.2));
        bench.edit("Cut", |edit| edit.cut(&slit, false)).unwrap();
        assert_near(border(&bench) - border_before, 0.4, 0.002);
        let across = stroke(&bench, vec2(-0.1, 0.1), vec2(0.1, 0.1));
        bench.edit("Cut", |edit| edit.cut(&across, false)).unwrap();
        assert_near(border(&bench) - border_before, 0.8, 0.002);
        assert_near(area(&bench), area_before, 1e-4);
    }
}

#[test]
fn cutting_right_through_makes_pieces_that_keep_their_marks() {
    for mut bench in [tube(), modelled()] {
        let (pieces, area_before) = (bench.garment().pieces.len(), area(&bench));
        let [low, high] = [0.05, 0.35].map(|y| front(&bench, 0.1, y));
        let ends = [low, high].map(|it| place(&bench, it));
        bench
            .edit("Marks", |edit| {
                edit.attach(low, high)
                    .and(edit.pin(&[(high, 0.0)], Anchor::Body))
            })
            .unwrap();
        let [left, right] = [-0.199, 0.199].map(|x| front(&bench, x, 0.2));
        bench
            .edit("Cut", |edit| edit.cut_between(left, right, true))
            .unwrap();

        let mesh = bench.mesh();
        assert_eq!(mesh.parts.len(), pieces + 1);
        assert_near(area(&bench), area_before, 1e-4);
        let [a, b] = mesh.pairs[0];
        assert!(mesh.part_of(a) != mesh.part_of(b) && mesh.pins[0].vertex == b);
        assert!(
            place(&bench, a).distance(ends[0]) < 0.002
                && place(&bench, b).distance(ends[1]) < 0.002
        );
        for seam in &bench.garment().seams {
            [&seam.a, &seam.b]
                .iter()
                .for_each(|side| assert_near(bench.garment().length_of(side), 0.5, 1e-4));
        }
        mesh.seams
            .iter()
            .for_each(|threads| assert_near(widest(&bench, threads), 0.2, 1e-3));
    }
}

#[test]
fn picked_borders_are_sewn_without_a_twist() {
    for mut bench in [tube(), modelled()] {
        let copy = bench
            .edit("Copy", |edit| edit.mirror(0, Mirror::FrontBack))
            .unwrap();
        bench
            .edit("Hide", |edit| {
                (1..copy).for_each(|it| edit.garment.pieces[it].hidden = true);
                Ok(())
            })
            .unwrap();
        let [a, b] = [1.0, -1.0].map(|z| bench.border_near(&hit(&bench, 0.19, 0.2, z)).unwrap());
        assert_eq!((a.piece, b.piece), (0, copy));
        let seam = bench.edit("Sew", |edit| edit.sew(&[a], &[b])).unwrap();
        assert!(bench.mesh().seams[seam].len() >= 9);
        assert_near(widest(&bench, &bench.mesh().seams[seam]), 0.2, 1e-4);
        assert!(bench.garment().twisted_seams().unwrap().is_empty());
        bench
            .edit("Flip", |edit| {
                edit.seam(seam)?.flip();
                Ok(())
            })
            .unwrap();
        assert_eq!(bench.garment().twisted_seams().unwrap(), [seam]);
    }
}

#[test]
fn a_run_of_border_can_turn_a_corner() {
    let mut bench = tube();
    let [a, b] = [1.0, -1.0].map(|z| {
        bench
            .border_between(&hit(&bench, 0.199, 0.1, z), &hit(&bench, 0.1, 0.001, z))
            .unwrap()
    });
    let seam = bench.edit("Sew", |edit| edit.sew(&[a], &[b])).unwrap();
    let Seam { a, b, .. } = &bench.garment().seams[seam];
    [a, b]
        .iter()
        .for_each(|side| assert_near(bench.garment().length_of(side), 0.2, 1e-4));
}

#[test]
fn a_dart_takes_its_width_out_of_an_edge_and_a_seam() {
    let mut bench = tube();
    bench
        .edit("Dart", |edit| {
            edit.add_dart(0, 1, 0.5, 0.04, vec2(0.1, 0.25))
        })
        .unwrap();
    assert_near(area(&bench), 0.4 - 0.002, 1e-5);
    let garment = bench.garment();
    assert_near(garment.length_of(&garment.seams[0].a), 0.46, 1e-5);
    assert_near(garment.length_of(&garment.seams[1].a), 0.5, 1e-5);
    assert_near(widest(&bench, &bench.mesh().seams[2]), 0.04, 1e-5);
    bench
        .edit("Take it out", |edit| edit.remove_corner(0, 3))
        .unwrap();
    assert_eq!(bench.garment().seams.len(), 2);
    assert_near(area(&bench), 0.4, 1e-5);
}

#[test]
fn a_new_corner_keeps_the_curve_and_the_seam() {
    for curve in [
        Curve::Arc(-0.2),
        Curve::Quadratic(vec2(0.3, -0.3)),
        Curve::Cubic(vec2(0.1, -0.3), vec2(0.8, 0.1)),
    ] {
        let mut bench = tube();
        bench
            .edit("Curve", |edit| {
                edit.edge(0, 1)?.curve = curve;
                Ok(())
            })
            .unwrap();
        let measure = |it: &Garment| {
            [
                it.pieces[0].panel().unwrap().outline.area(),
                it.length_of(&it.seams[0].a),
            ]
        };
        let before = measure(bench.garment());
        bench
            .edit("Corner", |edit| edit.add_corner(0, 1, 0.3))
            .unwrap();
        (0..2).for_each(|it| assert_near(measure(bench.garment())[it], before[it], 1e-4));
        assert_near(
            bench.garment().pieces[0].edge_length(1),
            0.3 * before[1],
            1e-4,
        );
    }
}

#[test]
fn a_mirror_image_faces_out_and_has_its_darts() {
    let mut bench = tube();
    bench
        .edit("Dart", |edit| {
            edit.add_dart(0, 2, 0.25, 0.04, vec2(0.1, 0.3))
        })
        .unwrap();
    let copy = bench
        .edit("Mirror", |edit| edit.mirror(0, Mirror::FrontBack))
        .unwrap();
    let (mesh, normals) = (bench.mesh(), bench.mesh().normals());
    assert!(
        normals[mesh.parts[copy].vertices.clone()]
            .iter()
            .all(|normal| normal.z < -0.99)
    );
    let mut dart = mesh.seams[3]
        .as_flattened()
        .iter()
        .map(|&it| place(&bench, it));
    assert!(
        mesh.seams.len() == 4
            && dart.all(|at| (at.x - 0.1).abs() < 0.021 && (at.z + 0.1).abs() < 1e-6)
    );
}

#[test]
fn wrapping_keeps_lengths_and_the_distance_from_the_axis() {
    let mut bench = tube();
    bench
        .edit("Move", |edit| {
            edit.garment.pieces[1].placement.translation.x = 0.05;
            Ok(())
        })
        .unwrap();
    bench
        .edit("Wrap", |edit| edit.wrap(0).and(edit.wrap(1)))
        .unwrap();
    bench
        .positions()
        .iter()
        .for_each(|at| assert_near(at.with_y(0.0).length(), 0.1, 1e-5));
    assert_near(area(&bench), 0.4, 0.002);
}

#[test]
fn deleting_a_piece_frees_only_what_was_sewn_to_it() {
    let mut bench = tube();
    let across = stroke(&bench, vec2(-0.25, 0.2), vec2(0.25, 0.2));
    bench.edit("Cut", |edit| edit.cut(&across, true)).unwrap();
    bench.edit("Delete", |edit| edit.delete_piece(0)).unwrap();
    assert_eq!(bench.mesh().seams.len(), 2);
    bench
        .mesh()
        .seams
        .iter()
        .for_each(|threads| assert_near(widest(&bench, threads), 0.2, 1e-3));
}

#[test]
fn a_file_in_centimetres_comes_in_at_true_size() {
    let (mut bench, mut mesh) = (tube(), modelled_square());
    mesh.positions.iter_mut().for_each(|at| *at *= 200.0);
    let piece = bench
        .edit("Add", |edit| Ok(edit.add_mesh("square", mesh)))
        .unwrap();
    assert_near(area(&bench), 0.4 + 0.64, 1e-4);
    bench
        .edit("Unit", |edit| edit.set_unit(piece, 0.001))
        .unwrap();
    assert_near(area(&bench), 0.4 + 0.0064, 1e-4);
}

#[test]
fn shrinking_and_gathering_shorten_rest_lengths() {
    let mut bench = tube();
    let [middle, side] = [0.0, 0.199].map(|x| front(&bench, x, 0.25));
    bench
        .edit("Shrink", |edit| {
            edit.shrink(middle, 0.15, 0.6)
                .and(edit.seam(0).map(|seam| seam.gather = 0.4))
        })
        .unwrap();
    bench
        .edges_at(middle)
        .iter()
        .for_each(|edge| assert_near(edge.rest_length / edge.length, 0.6, 0.01));
    let along = bench
        .edges_at(side)
        .into_iter()
        .filter(|edge| place(&bench, edge.to).x > 0.199);
    assert_near(
        along.map(|edge| edge.rest_length).sum(),
        2.0 * 0.6 * 0.025,
        1e-4,
    );
    assert_near(bench.strains()[middle as usize], 1.0 / 0.6 - 1.0, 0.03);
}

#[test]
fn cloth_is_sewn_unpicked_and_cut_where_it_hangs() {
    let mut bench = tube();
    pin_the_top(&mut bench);
    run(&mut bench, 120);
    assert!(widest(&bench, &bench.mesh().stitches) < 0.001);

    let hung = bench.positions().to_vec();
    let [a, b] = [-0.1, 0.1].map(|x| bench.hit_on_panel(0, vec2(x, 0.0), 0.01).unwrap().vertex);
    bench.edit("Attach", |edit| edit.attach(a, b)).unwrap();
    assert_eq!(bench.positions(), hung);
    run(&mut bench, 90);
    assert!(widest(&bench, &[[a, b]]) < 0.001);

    let slit = [0.0, 0.2].map(|y| bench.hit_on_panel(0, vec2(0.0, y), 0.01).unwrap());
    bench
        .edit("Cut", |edit| edit.cut(&[slit.into()], false))
        .unwrap();
    let end = bench.hit_on_panel(0, vec2(0.0, 0.2), 0.01).unwrap();
    assert!(
        end.point.distance(slit[1].point) < 0.02 && widest(&bench, &bench.mesh().stitches) < 0.001
    );

    bench
        .edit("Unpick", |edit| edit.unpick(1).and(edit.unpick(0)))
        .unwrap();
    run(&mut bench, 90);
    assert!(
        bench.positions()[bench.mesh().parts[1].vertices.clone()]
            .iter()
            .all(|at| at.y < 0.5)
    );
    bench.reset();
    assert_eq!(bench.positions(), bench.mesh().positions);
}

#[test]
fn another_edge_length_goes_back_to_the_layout() {
    let mut bench = tube();
    run(&mut bench, 2);
    assert!(bench.is_draped());
    bench
        .edit("Coarser", |edit| {
            edit.garment.studio.edge = 0.05;
            Ok(())
        })
        .unwrap();
    assert!(!bench.is_draped() && bench.positions() == bench.mesh().positions);
}

#[test]
fn a_hand_pulls_only_as_far_as_the_cloth_gives() {
    let mut bench = tube();
    pin_the_top(&mut bench);
    let hem = front(&bench, 0.0, 0.001);
    let mut trial = run(&mut bench, 60);
    let mut pull = |target| {
        trial.grab(Some((hem, target))).unwrap();
        (0..90).for_each(|_| trial.step().unwrap());
        trial.positions()[hem as usize]
    };
    let near = vec3(0.0, 0.7, 0.4);
    assert_near(pull(near).distance(near), 0.0, 0.06);
    // The panel is 50 cm long. Its weight keeps a hand of limited strength a little below level.
    let reach = pull(vec3(0.0, 1.0, 5.0)) - vec3(0.0, 1.0, 0.1);
    assert_near(reach.length(), 0.5, 0.03);
    assert!(reach.angle_between(Vec3::Z) < 15f32.to_radians(), "{reach}");
}

#[test]
fn a_shortened_skirt_is_refitted_and_saved_as_it_hangs() {
    let outline =
        Outline::polygon([(-0.4, 0.0), (0.4, 0.0), (0.19, 0.5), (-0.19, 0.5)].map(Vec2::from));
    let mut skirt = garment([
        (outline.clone(), vec3(0.0, 0.56, 0.2)),
        (outline.mirrored(), vec3(0.0, 0.56, -0.2)),
    ]);
    skirt.sew([Run::new(0, 1)], [Run::new(1, 3)]).unwrap();
    skirt.sew([Run::new(0, 3)], [Run::new(1, 1)]).unwrap();
    skirt.studio.edge = 0.025;
    let mut bench = Workbench::new(skirt).unwrap();
    let drape = |bench: &mut Workbench| {
        let mut trial = bench.trial().start().unwrap();
        let first = trial.stage();
        let report = std::iter::repeat_with(|| trial.step().map(|()| trial.take_report()))
            .find_map(Result::unwrap)
            .unwrap();
        assert!(report.is_good(), "{report:?}");
        bench.follow(&trial);
        (
            first,
            bench
                .positions()
                .iter()
                .fold(f32::MAX, |low, at| low.min(at.y)),
        )
    };
    let (first, long) = drape(&mut bench);
    for piece in 0..2 {
        bench
            .edit("Shorten", |edit| edit.move_edge(piece, 0, Vec2::Y * 0.03))
            .unwrap();
    }
    assert!(first == Stage::Sewing && bench.needs_refit());
    let (first, short) = drape(&mut bench);
    assert_eq!(first, Stage::Smoothing);
    assert_near(short - long, 0.03, 0.015);

    let saved =
        Garment::parse(bench.to_garment().to_ron().as_bytes(), "skirt.garment.ron").unwrap();
    let worn = saved.wear(&BODY).unwrap();
    for positions in [
        Workbench::new(saved).unwrap().positions(),
        &worn.mesh.positions,
    ] {
        assert!(
            positions
                .iter()
                .zip(bench.positions())
                .all(|(a, b)| a.distance(*b) < 1e-4)
        );
    }
}
