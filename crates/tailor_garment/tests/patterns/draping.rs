use std::{f32::consts::TAU, sync::Arc};

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use tailor_garment::*;
use tailor_solver::{Cloth, Collider, ColliderMesh, Pose, Shape, Solver};

use crate::support::*;

#[track_caller]
fn good(draped: Result<Draped, DrapeError>) -> Draped {
    let draped = draped.unwrap();
    assert!(draped.report.is_good(), "{:?}", draped.report);
    draped
}

fn top(points: impl IntoIterator<Item = Vec3>) -> f32 {
    points.into_iter().fold(f32::MIN, |top, at| top.max(at.y))
}

/// A post whose girth grows from 0.70 m at a height of 1 m to 0.95 m at 0.8 m.
fn cone() -> TriangleMesh {
    const AROUND: u32 = 48;
    let profile = [
        (0.0, 0.0),
        (0.95, 0.0),
        (0.95, 0.8),
        (0.7, 1.0),
        (0.7, 1.6),
        (0.0, 1.6),
    ];
    let positions = profile.iter().flat_map(|&(girth, y)| {
        let turn = |step| Quat::from_rotation_y(TAU * step as f32 / AROUND as f32);
        (0..AROUND).map(move |step| turn(step) * vec3(girth / TAU, y, 0.0))
    });
    let triangles = (0..5 * AROUND).flat_map(|a| {
        let b = a - a % AROUND + (a + 1) % AROUND;
        [[a, b, b + AROUND], [a, b + AROUND, a + AROUND]]
    });
    TriangleMesh {
        positions: positions.collect(),
        uvs: None,
        triangles: triangles.collect(),
    }
}

/// How far a skirt of plain poplin drops when it is draped on the cone and then left for 10 s. Its
/// front and its back are each `flare` radians of a ring.
fn drop_on_cone(waist: f32, flare: f32, is_attached: bool) -> f32 {
    let (inner, bulge) = (waist / 2.0 / flare, (flare / 4.0).tan() / 2.0);
    let corners = [
        (inner + 0.4, -0.5, Curve::Arc(-bulge)),
        (inner + 0.4, 0.5, Curve::Line),
        (inner, 0.5, Curve::Arc(bulge)),
        (inner, -0.5, Curve::Line),
    ];
    let edges = corners.map(|(radius, side, curve)| Edge {
        start: Vec2::Y * inner + Vec2::from_angle(side * flare).rotate(Vec2::NEG_Y * radius),
        curve,
    });
    let outline = Outline {
        edges: edges.into(),
    };
    let mut skirt = garment([
        (outline.clone(), vec3(0.0, 1.0, 0.2)),
        (outline.mirrored(), vec3(0.0, 1.0, -0.2)),
    ]);
    skirt.sew([Run::new(0, 1)], [Run::new(1, 3)]).unwrap();
    skirt.sew([Run::new(0, 3)], [Run::new(1, 1)]).unwrap();
    let cone = cone();
    let mesh = Draping::new(&skirt, &Body::new(&cone).unwrap(), 0.025)
        .unwrap()
        .finish()
        .unwrap()
        .mesh;

    let mut cloth = Cloth::new(mesh.cloth_mesh().unwrap().into(), Pose::IDENTITY);
    let held = Vec::from_iter(mesh.pins.iter().map(|pin| pin.vertex));
    assert!(held.len() as f32 > 0.9 * waist / 0.025);
    if is_attached {
        cloth.set_pins(&held).unwrap();
    }
    let mut solver = Solver::default();
    let id = solver.add_cloth(cloth);
    let shape = Arc::new(ColliderMesh::new(&cone.positions, &cone.triangles).unwrap());
    solver.add_collider(Collider::new(Shape::Mesh(shape), Pose::IDENTITY).unwrap());
    (0..600).for_each(|_| solver.step(1.0 / 60.0));
    let heights = held
        .iter()
        .map(|&vertex| solver[id].position(vertex).unwrap().y as f32);
    1.0 - heights.sum::<f32>() / held.len() as f32
}

#[test]
fn s3_a_fitting_skirt_stays_up_by_itself() {
    let drop = drop_on_cone(0.72, 0.7, false);
    assert!(drop <= 0.05, "{drop}");
}

#[test]
fn s3_a_loose_skirt_is_held_to_the_body() {
    let drop = drop_on_cone(1.1, 0.7, true);
    assert!(drop <= 0.005, "{drop}");
}

#[test]
fn s4_a_t_shirt_comes_to_rest_alike_every_time() {
    let shirt = Draft::TShirt.draft(&MANNEQUIN).unwrap();
    let run = || {
        let mut draping = Draping::new(&shirt, &BODY, 0.02).unwrap();
        let mut before = Vec::new();
        while draping.stage() != Stage::Done {
            before.clone_from(&draping.mesh().positions);
            draping.step().unwrap();
        }
        let Draped { mesh, report } = good(draping.finish());
        let still = mesh
            .positions
            .iter()
            .zip(before)
            .filter(|(a, b)| a.distance(*b) * 60.0 < 0.02);
        assert!(still.count() as f32 >= 0.985 * mesh.positions.len() as f32);
        assert!(report.simulated_seconds <= 10.0);
        mesh.positions
    };
    let first = run();
    for _ in 1..10 {
        assert!(
            run()
                .iter()
                .zip(&first)
                .all(|(a, b)| a.distance(*b) <= 1e-4)
        );
    }
}

#[test]
fn drafts_are_worn_and_only_waistbands_are_held() {
    let at = MANNEQUIN.landmarks;
    for (draft, height, is_held) in [
        (Draft::Skirt, at.waist, true),
        (Draft::Trousers, at.waist, true),
        (Draft::Dress, at.neck, false),
    ] {
        let garment = draft.draft(&MANNEQUIN).unwrap();
        assert!(garment.twisted_seams().unwrap().is_empty());
        let mesh = good(Draping::new(&garment, &BODY, 0.025).unwrap().finish()).mesh;
        assert_eq!(!mesh.pins.is_empty(), is_held, "{draft:?}");
        assert_near(top(mesh.positions), height, 0.04);
    }
}

#[test]
fn our_dress_is_worn_at_once_by_the_mannequin_and_resized_for_others() {
    let dress = Garment::read(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../assets/dress.garment.ron"
    ))
    .unwrap();
    assert_eq!(good(dress.wear(&BODY)).report.simulated_seconds, 0.0);

    let size = Measurements {
        height: 1.5,
        bust: 1.05,
        waist: 0.95,
        hips: 1.1,
        ..Measurements::default()
    };
    let other = Mannequin::new(&size).unwrap();
    let mut moved = TriangleMesh::from(&other);
    moved
        .positions
        .iter_mut()
        .for_each(|at| *at += vec3(2.0, -1.0, 0.5));
    let draped = good(dress.wear(&Body::new(&moved).unwrap()));
    assert_near(top(draped.mesh.positions), other.landmarks.neck - 1.0, 0.04);
}

#[test]
fn sleeves_find_arms_that_are_held_level() {
    let mut body = TriangleMesh::from(&*MANNEQUIN);
    let skin = MANNEQUIN.joint_indices.iter().zip(&MANNEQUIN.joint_weights);
    for (at, (joints, weights)) in body.positions.iter_mut().zip(skin) {
        let names = joints.map(|joint| MANNEQUIN.joints[usize::from(joint)].name);
        let is_arm = |&k: &usize| names[k].contains("arm") || names[k].contains("hand");
        let share: f32 = (0..4).filter(is_arm).map(|k| weights[k]).sum();
        let joint = MANNEQUIN
            .joints
            .iter()
            .find(|it| it.name == "upper_arm.l")
            .unwrap()
            .position;
        let joint = joint.with_x(joint.x.copysign(at.x));
        *at = joint + Quat::from_rotation_z((share * TAU / 8.0).copysign(at.x)) * (*at - joint);
    }
    let shirt = Draft::TShirt.draft(&MANNEQUIN).unwrap();
    let mesh = good(
        Draping::new(&shirt, &Body::new(&body).unwrap(), 0.025)
            .unwrap()
            .finish(),
    )
    .mesh;
    let cuffs = Vec::from_iter(mesh.positions.into_iter().filter(|at| at.x.abs() > 0.32));
    assert!(cuffs.iter().any(|at| at.x > 0.0) && cuffs.iter().any(|at| at.x < 0.0));
    assert_near(top(cuffs), MANNEQUIN.landmarks.shoulder, 0.03);
}

#[test]
fn an_edit_voids_the_saved_drape_and_resumes_from_it() {
    let mut skirt = Draft::Skirt.draft(&MANNEQUIN).unwrap();
    let before = good(Draping::new(&skirt, &BODY, 0.03).unwrap().finish()).mesh;
    skirt.keep_drape(&before, &BODY);
    skirt.pieces[0].color = [0; 3];
    assert_eq!(good(skirt.wear(&BODY)).report.simulated_seconds, 0.0);

    for piece in &mut skirt.pieces[2..] {
        let Form::Panel(panel) = &mut piece.form else {
            unreachable!()
        };
        let hem = panel
            .outline
            .edges
            .iter_mut()
            .filter(|edge| edge.start.y < 0.6);
        hem.for_each(|edge| edge.start += vec2(0.0, 0.1));
    }
    assert!(good(skirt.wear(&BODY)).report.simulated_seconds > 0.0);
    let resumed = Draping::resume(&skirt, &BODY, 0.03, &before).unwrap();
    assert_eq!(resumed.stage(), Stage::Smoothing);
    let hem = |mesh: &GarmentMesh| -top(mesh.positions.iter().map(|&at| -at));
    assert_near(hem(&good(resumed.finish()).mesh) - hem(&before), 0.1, 0.02);
}

#[test]
fn a_worn_bodice_is_held_loosely_and_its_skirt_not_at_all() {
    let mut dress = Draft::Dress.draft(&MANNEQUIN).unwrap();
    let mesh = good(Draping::new(&dress, &BODY, 0.03).unwrap().finish()).mesh;
    dress.keep_drape(&mesh, &BODY);
    let mesh = good(dress.wear(&BODY)).mesh;
    let heights = Vec::from_iter(
        mesh.pins
            .iter()
            .map(|it| mesh.positions[it.vertex as usize]),
    );
    assert_near(top(heights.clone()), MANNEQUIN.landmarks.neck, 0.04);
    assert_near(
        -top(heights.iter().map(|&at| -at)),
        MANNEQUIN.landmarks.waist,
        0.06,
    );
    assert!(mesh.pins.iter().all(|pin| (0.02..0.2).contains(&pin.slack)));
}

/// A box cut into cells, as a piece of its own.
fn add_box(mesh: &mut TriangleMesh, low: Vec3, high: Vec3) {
    const CELLS: u32 = 12;
    for axis in 0..3 {
        for end in [0.0, 1.0] {
            let first = mesh.positions.len() as u32;
            mesh.positions.extend((0..(CELLS + 1).pow(2)).map(|index| {
                let [u, v] = [index % (CELLS + 1), index / (CELLS + 1)];
                let mut shares = [end, u as f32 / CELLS as f32, v as f32 / CELLS as f32];
                shares.rotate_right(axis);
                low + (high - low) * Vec3::from(shares)
            }));
            for a in (0..CELLS.pow(2)).map(|cell| first + cell + cell / CELLS) {
                let (b, c) = (a + 1, a + CELLS + 1);
                let cell = [[a, b, c + 1], [a, c + 1, c]];
                (mesh.triangles)
                    .extend(cell.map(|[a, b, c]| if end > 0.0 { [a, b, c] } else { [a, c, b] }));
            }
        }
    }
}

#[test]
fn arms_are_found_when_they_are_separate_pieces_that_hold_things() {
    let mut toy = TriangleMesh::default();
    add_box(&mut toy, vec3(-0.2, 0.0, -0.12), vec3(0.2, 1.3, 0.12));
    add_box(&mut toy, vec3(-0.15, 1.29, -0.15), vec3(0.15, 1.7, 0.15));
    add_box(&mut toy, vec3(0.05, 1.16, -0.04), vec3(0.75, 1.24, 0.04));
    add_box(&mut toy, vec3(-0.75, 1.16, -0.04), vec3(-0.05, 1.24, 0.04));
    // A sword and a shield.
    add_box(&mut toy, vec3(0.7, 1.19, -0.01), vec3(1.5, 1.21, 0.01));
    add_box(&mut toy, vec3(-0.8, 0.8, -0.3), vec3(-0.76, 1.5, 0.3));
    let figure = Body::new(&toy).unwrap().figure();
    assert!(
        figure.shoulders.abs_diff_eq(vec3(0.0, 1.2, 0.0), 0.03),
        "{figure:?}"
    );
    assert_near(figure.shoulder_width, 0.4, 0.06);
    assert_near(figure.girths[1], 1.28, 0.02);
}

#[test]
fn armholes_get_deeper_where_the_shoulders_are_narrow_for_the_chest() {
    let dress = Draft::Dress.draft(&MANNEQUIN).unwrap();
    let underarm = |narrowing: f32| {
        let mut figure = BODY.figure();
        figure.shoulder_width *= narrowing;
        let mesh = dress.resized(figure).unwrap().mesh(0.03).unwrap();
        let bodice = mesh.positions[mesh.parts[0].vertices.clone()].iter();
        bodice.max_by(|a, b| a.x.total_cmp(&b.x)).unwrap().y
    };
    assert_near(underarm(0.95), underarm(1.0), 1e-3);
    assert!(underarm(0.7) < underarm(1.0) - 0.07);
}

#[test]
fn wide_set_straps_stay_on_the_shoulders() {
    let mut dress = Draft::Dress.draft(&MANNEQUIN).unwrap();
    // Straps as wide apart as the shoulders.
    for piece in &mut dress.pieces[..2] {
        let Form::Panel(panel) = &mut piece.form else {
            unreachable!()
        };
        let edges = panel.outline.edges.iter_mut();
        let straps = edges.filter(|it| {
            it.start.y + piece.placement.translation.y > MANNEQUIN.landmarks.shoulder
                && it.start.x.abs() > 0.01
        });
        straps.for_each(|edge| edge.start.x += 0.03f32.copysign(edge.start.x));
    }
    let mesh = good(Draping::new(&dress, &BODY, 0.025).unwrap().finish()).mesh;
    assert!(top(mesh.positions) > MANNEQUIN.landmarks.shoulder);
}
