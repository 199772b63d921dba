//! The mannequin's shape, rig and motions.

use std::collections::BTreeSet;

use glam::{Vec3, Vec3Swizzles};
use tailor_garment::*;
use tailor_solver::Skin;

const MOTIONS: [Motion; 4] = [Motion::Stand, Motion::Walk, Motion::Run, Motion::Jump];

fn figures() -> [Mannequin; 5] {
    let default = Measurements::default();
    let full = Measurements {
        bust: 1.15,
        waist: 1.0,
        hips: 1.25,
        ..default
    };
    let broad = Measurements {
        height: 1.85,
        bust: 1.02,
        waist: 0.85,
        hips: 0.98,
        shoulder_width: 0.46,
    };
    [default, full, broad, Measurements::MIN, Measurements::MAX]
        .map(|size| Mannequin::new(&size).unwrap())
}

fn edges(figure: &Mannequin) -> impl Iterator<Item = [usize; 2]> {
    let edges = figure
        .triangles
        .iter()
        .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    edges.map(|edge| edge.map(|vertex| vertex as usize))
}

/// A vertex's weight on the joints whose names contain any of `parts`.
fn weight(figure: &Mannequin, vertex: usize, parts: &[&str]) -> f32 {
    let named = |joint: u16| {
        parts
            .iter()
            .any(|part| figure.joints[joint as usize].name.contains(part))
    };
    let influences = figure.joint_indices[vertex]
        .into_iter()
        .zip(figure.joint_weights[vertex]);
    influences.filter(|i| named(i.0)).map(|i| i.1).sum()
}

fn posed(figure: &Mannequin, motion: Motion, time: f32) -> Vec<Vec3> {
    let Mannequin {
        positions,
        joint_indices,
        joint_weights,
        ..
    } = figure;
    let skin = Skin::new(positions, &[], joint_indices, joint_weights, JOINT_COUNT).unwrap();
    let mut out = positions.clone();
    skin.apply(
        &figure.skinning_matrices(&figure.pose(motion, time)),
        &mut out,
        &mut [],
    );
    out
}

/// The perimeter of the convex hull of the trunk's section, by gift wrapping.
fn girth(figure: &Mannequin, height: f32) -> f32 {
    let section = Vec::from_iter(edges(figure).filter_map(|[a, b]| {
        let (low, high) = (figure.positions[a], figure.positions[b]);
        (low.y <= height && height < high.y && weight(figure, a, &["arm", "hand"]) < 0.5).then(
            || {
                low.lerp(high, (height - low.y) / (high.y - low.y))
                    .xz()
                    .as_dvec2()
            },
        )
    }));
    let start = *section.iter().min_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
    let (mut here, mut length) = (start, 0.0);
    while length == 0.0 || here != start {
        let others = section.iter().copied().filter(|&point| point != here);
        let next = others
            .reduce(|a, b| {
                if (a - here).perp_dot(b - here) < 0.0 {
                    b
                } else {
                    a
                }
            })
            .unwrap();
        (here, length) = (next, length + here.distance(next));
    }
    length as f32
}

#[test]
fn it_is_one_closed_even_surface_that_faces_out() {
    let figure = Mannequin::new(&Measurements::default()).unwrap();
    assert!((8_000..=12_000).contains(&figure.triangles.len()));
    let directed = BTreeSet::from_iter(edges(&figure));
    assert_eq!(directed.len(), 3 * figure.triangles.len());
    assert!(directed.iter().all(|&[a, b]| directed.contains(&[b, a])));
    assert_eq!(figure.positions.len(), figure.triangles.len() / 2 + 2);
    for [a, b] in directed {
        let length = figure.positions[a].distance(figure.positions[b]);
        assert!((0.007..0.03).contains(&length), "an edge of {length}");
    }
    let corners = figure
        .triangles
        .iter()
        .map(|t| t.map(|v| figure.positions[v as usize]));
    let litres = corners.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f32>() / 6.0 * 1e3;
    assert!((50.0..68.0).contains(&litres), "{litres} litres");
}

#[test]
fn it_has_the_measurements_asked_for() {
    for figure in figures() {
        let (size, marks) = (figure.measurements, figure.landmarks);
        let heights = || figure.positions.iter().map(|point| point.y);
        assert!(heights().fold(f32::MAX, f32::min).abs() < 1e-3);
        let above_shoulder = figure
            .positions
            .iter()
            .filter(|p| p.y > marks.shoulder - 0.005);
        let middle = figure.positions.iter().filter(|p| p.x.abs() < 0.008);
        for (name, actual, wanted, tolerance) in [
            ("height", heights().fold(0.0, f32::max), size.height, 0.002),
            ("bust", girth(&figure, marks.bust), size.bust, 0.02),
            ("waist", girth(&figure, marks.waist), size.waist, 0.02),
            ("hips", girth(&figure, marks.hips), size.hips, 0.02),
            (
                "shoulders",
                above_shoulder.map(|p| 2.0 * p.x).fold(0.0, f32::max),
                size.shoulder_width,
                0.06,
            ),
            (
                "crotch",
                middle.map(|p| p.y).fold(f32::MAX, f32::min),
                marks.crotch,
                0.01,
            ),
        ] {
            assert!(
                (actual / wanted - 1.0).abs() < tolerance,
                "{name} is {actual} in {size:?}"
            );
        }
    }
}

#[test]
fn a_measurement_out_of_range_is_named() {
    for waist in [68.0, f32::NAN] {
        let error = Mannequin::new(&Measurements {
            waist,
            ..Default::default()
        })
        .unwrap_err();
        assert!(error.to_string().starts_with("waist is"));
    }
}

#[test]
fn weights_are_smooth_and_stay_on_their_own_limb() {
    let figure = Mannequin::new(&Measurements::default()).unwrap();
    assert_eq!(figure.joints.len(), JOINT_COUNT);
    for (index, joint) in figure.joints.iter().enumerate() {
        assert!(joint.parent.map_or(index == 0, |parent| parent < index));
        let on_joint = |vertex| weight(&figure, vertex, &[joint.name]);
        let step = edges(&figure)
            .map(|[a, b]| on_joint(a) - on_joint(b))
            .fold(0.0, f32::max);
        assert!(step > 0.0 && step < 0.45, "{} steps by {step}", joint.name);
    }
    for (vertex, point) in figure.positions.iter().enumerate() {
        assert!((figure.joint_weights[vertex].iter().sum::<f32>() - 1.0).abs() < 1e-5);
        if point.y < figure.landmarks.bust - 0.06 {
            let on_arm = weight(&figure, vertex, &["arm", "hand"]);
            assert!((on_arm - f32::from(point.x.abs() > 0.22)).abs() < 1e-3);
            assert_eq!(
                weight(&figure, vertex, &[if point.x > 0.0 { ".r" } else { ".l" }]),
                0.0
            );
        }
    }
}

#[test]
fn motions_loop_smoothly_above_the_floor_with_the_hands_clear_of_the_hips() {
    for (figure, motion) in figures()
        .iter()
        .flat_map(|f| MOTIONS.map(|motion| (f, motion)))
    {
        let hands = Vec::from_iter(
            (0..figure.positions.len()).filter(|&v| weight(figure, v, &["hand"]) > 0.5),
        );
        let hips = figure
            .positions
            .iter()
            .filter(|p| (p.y - figure.landmarks.hips).abs() < 0.02);
        let hip_width = hips.map(|p| p.x).filter(|&x| x < 0.35).fold(0.0, f32::max);
        let step = motion.period() / 60.0;
        let mut before = posed(figure, motion, -step);
        for frame in 0..60 {
            let now = posed(figure, motion, frame as f32 * step);
            let place = format!("{motion:?}, frame {frame}, {:?}", figure.measurements);
            let speed = now
                .iter()
                .zip(&before)
                .map(|(a, b)| a.distance(*b) / step)
                .fold(0.0, f32::max);
            assert!(speed < 11.0, "{speed} m/s: {place}");
            let lowest = now.iter().map(|point| point.y).fold(f32::MAX, f32::min);
            let may_fly = matches!(motion, Motion::Run | Motion::Jump);
            assert!(
                lowest > -0.012 && (may_fly || lowest < 0.005),
                "{lowest} m: {place}"
            );
            let room = hands
                .iter()
                .map(|&v| now[v].xz().length() - hip_width)
                .fold(f32::MAX, f32::min);
            assert!(room > 0.05, "{room} m: {place}");
            before = now;
        }
    }
}

#[test]
fn a_planted_foot_moves_at_the_speed_of_the_ground() {
    for figure in figures() {
        let toe = figure
            .joints
            .iter()
            .position(|joint| joint.name == "toe.l")
            .unwrap();
        for (motion, phases) in [(Motion::Walk, [0.12, 0.58]), (Motion::Run, [0.06, 0.32])] {
            let [early, late] = phases.map(|phase| {
                let time = phase * motion.period();
                let matrix = figure.skinning_matrices(&figure.pose(motion, time))[toe];
                matrix.transform_point3(figure.joints[toe].position)
                    + Vec3::Z * motion.speed() * time
            });
            assert!(early.distance(late) < 1e-3, "{motion:?}: {early} to {late}");
        }
    }
}
