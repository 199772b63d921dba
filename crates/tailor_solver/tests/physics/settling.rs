//! Taut cloth comes to rest. It is a spring, which anything that the solver changes in time with it
//! would keep going.

use glam::{Vec2, Vec3};
use tailor_solver::*;

use crate::{solids::alone, support::*};

const COUNT: u32 = 24;
const LAST: u32 = COUNT * COUNT - 1;

/// A level square with a grain, held by its corners or else along two sides.
fn stretched_out(side: f32, fabric: Fabric, by_corners: bool) -> Cloth {
    let mesh = woven(COUNT, COUNT, Vec2::splat(side), 0.0, |flat| {
        Vec3::new(flat.x, 0.0, flat.y)
    });
    let cloth = made_of(alone(Cloth::new(mesh, Pose::IDENTITY)), fabric);
    match by_corners {
        true => pinned(cloth, [0, COUNT - 1, LAST + 1 - COUNT, LAST]),
        false => pinned(cloth, (0..COUNT).flat_map(|pin| [pin, LAST - pin])),
    }
}

#[test]
fn canopies_and_hammocks_stop_bouncing() {
    for (side, fabric) in [
        (0.5, Fabric::POPLIN),
        (1.0, Fabric::DENIM),
        (2.5, Fabric::WOOL),
    ] {
        for by_corners in [true, false] {
            let cloth = stretched_out(side, fabric, by_corners);
            let (mut solver, id) = world(Environment::EARTH, cloth);
            run(&mut solver, 15.0);
            assert_below(highest(step_speeds(&mut solver, id)), 0.02);
        }
    }
}

#[test]
fn a_small_sail_stands_still_in_a_steady_wind() {
    for (side, wind) in [(0.5, 4.0), (0.5, 8.0), (1.0, 8.0)] {
        let environment = Environment {
            wind: Vec3::NEG_Y * wind,
            gusts: 0.0,
            ..Environment::EARTH
        };
        let (mut solver, id) = world(environment, stretched_out(side, Fabric::POPLIN, true));
        run(&mut solver, 10.0);
        assert_below(highest(step_speeds(&mut solver, id)), 0.02);
    }
}

#[test]
fn taut_cloth_does_not_hum_on_many_substeps() {
    for substeps in [18, 24, 36] {
        let cloth = with_options(stretched_out(0.5, Fabric::SILK, false), |options| {
            options.quality = Quality::Substeps(substeps);
        });
        let (mut solver, id) = world(Environment::EARTH, cloth);
        run(&mut solver, 8.0);
        assert_below(highest(step_speeds(&mut solver, id)), 0.02);
    }
}

/// A level panel of staggered, uneven rows, held by its corners.
fn panel(edge: f32, fabric: Fabric) -> Cloth {
    let flat = Vec::from_iter((0..=LAST).map(|vertex| {
        let (column, row) = ((vertex % COUNT) as f32, (vertex / COUNT) as f32);
        let [x, y] = [12.9898, 78.233].map(|rate| 0.15 * (rate * vertex as f32).sin());
        Vec2::new(column + 0.5 * (row % 2.0) + x, 0.866 * row + y) * edge
    }));
    let points = Vec::from_iter(flat.iter().map(|flat| Vec3::new(flat.x, 0.0, flat.y)));
    let triangles = staggered(COUNT, COUNT);
    let corners = |corners: &[u32; 3]| corners.map(|corner| flat[corner as usize]);
    let flat = Vec::from_iter(triangles.iter().map(corners));
    let mesh = ClothMesh::from_panels(&points, &triangles, &flat).unwrap();
    let cloth = made_of(alone(Cloth::new(mesh.into(), Pose::IDENTITY)), fabric);
    pinned(cloth, [0, COUNT - 1, LAST + 1 - COUNT, LAST])
}

#[test]
fn taut_panels_do_not_hum() {
    for fabric in [Fabric::POPLIN, Fabric::SILK] {
        for millimetres in 11..=28 {
            let cloth = panel(millimetres as f32 / 1000.0, fabric);
            let cloth = with_options(cloth, |options| options.sleep = false);
            let (mut solver, id) = world(Environment::EARTH, cloth);
            run(&mut solver, 12.0);
            assert_below(highest(step_speeds(&mut solver, id)), 0.02);
        }
    }
}

#[test]
fn fine_cloth_on_a_ball_rests_with_few_substeps_and_little_stretch() {
    let cloth = alone(Cloth::new(square(1.0, 61), at(0.0, 0.32, 0.0)));
    let (mut solver, id) = world(Environment::EARTH, cloth);
    add(&mut solver, Shape::Sphere { radius: 0.3 }, Pose::IDENTITY);
    run(&mut solver, 12.0);
    assert!(solver[id].is_asleep());
    assert_below(solver[id].substeps(), 6.0);
    let strains = strains(&solver[id]);
    let over = strains.iter().filter(|&&strain| strain > 0.05).count();
    assert_below(over as f32 / strains.len() as f32, 0.01);
}
