//! The scenes that run when no file is given.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, Vec3};

use crate::scene::{Cloth, Collider, Scene, Sway};

const FLOOR: Collider = Collider::Plane { height: 0.0 };

/// Every built-in scene with its name. The same on every run.
pub fn scenes() -> Vec<(&'static str, Scene)> {
    let rng = &mut Rng::with_seed(1);
    let (centre, radius) = (Vec3::Y * 0.35, 0.35);
    let scene = |cloths| Scene {
        cloths,
        ..Scene::default()
    };
    let [small, large] = [32, 64].map(|side| scene(vec![hanging_sheet(side, rng)]));
    vec![
        ("hang_small", small),
        ("hang_large", large.clone()),
        (
            "hang_self",
            Scene {
                self_collision: true,
                ..large
            },
        ),
        (
            "drape",
            scene(vec![sheet_over(Collider::Sphere { centre, radius }, rng)]),
        ),
        (
            "pile",
            Scene {
                self_collision: true,
                ..scene(vec![falling_scarf([32, 100], rng)])
            },
        ),
        (
            "capes",
            scene((0..32).map(|place| cape(place, rng)).collect()),
        ),
        (
            "drape_mesh",
            scene(vec![sheet_over(Collider::Boulder { centre, radius }, rng)]),
        ),
    ]
}

/// A level square metre that swings down from two corners.
pub fn hanging_sheet(side: u32, rng: &mut Rng) -> Cloth {
    grid(
        [side, side],
        |at| Vec3::new(at.x, 2.0, at.y),
        |at| at == Vec2::ZERO || at == Vec2::X,
        rng,
    )
}

fn sheet_over(ball: Collider, rng: &mut Rng) -> Cloth {
    let place = |at: Vec2| Vec3::new(1.5 * (at.x - 0.5), 0.9, 1.5 * (at.y - 0.5));
    Cloth {
        colliders: vec![FLOOR, ball],
        ..grid([64, 64], place, |_| false, rng)
    }
}

/// A strip dropped on its end. Its ripple makes it fold instead of balancing.
pub fn falling_scarf(size: [u32; 2], rng: &mut Rng) -> Cloth {
    let place = |at: Vec2| {
        let ripple = 0.015 * (TAU * (3.0 * at.y + 0.25 * at.x)).sin();
        Vec3::new(0.5 * at.x, 0.3 + 1.6 * at.y, ripple)
    };
    Cloth {
        colliders: vec![FLOOR],
        ..grid(size, place, |_| false, rng)
    }
}

/// A cape on the shoulders of a figure that steps back and forth, at its `place` in a row.
fn cape(place: u32, rng: &mut Rng) -> Cloth {
    let feet = Vec3::X * 2.0 * place as f32;
    let body = Collider::Capsule {
        ends: [feet + Vec3::Y * 0.3, feet + Vec3::Y * 1.3],
        radius: 0.16,
    };
    let sway = Sway {
        amplitude: Vec3::new(0.15 * rng.f32(), 0.02, 0.2 + 0.15 * rng.f32()),
        frequency: 0.5 + 0.5 * rng.f32(),
    };
    let shape = |at: Vec2| feet + Vec3::new(0.6 * (at.x - 0.5), 1.45 - at.y, -0.2 - 0.25 * at.y);
    Cloth {
        colliders: vec![body],
        sway: Some(sway),
        ..grid([17, 30], shape, |at| at.y == 0.0, rng)
    }
}

/// Meshes the unit square and maps it into space with `place`.
///
/// Inner vertices are jittered, diagonals are random and everything is shuffled, so that no
/// solver gains from a regularity that an artist's mesh would lack.
fn grid(
    [columns, rows]: [u32; 2],
    place: impl Fn(Vec2) -> Vec3,
    is_pinned: impl Fn(Vec2) -> bool,
    rng: &mut Rng,
) -> Cloth {
    let mut shuffled: Vec<u32> = (0..columns * rows).collect();
    rng.shuffle(&mut shuffled);
    let index = |column: u32, row: u32| shuffled[(row * columns + column) as usize];
    let cells = Vec2::new((columns - 1) as f32, (rows - 1) as f32);

    let mut cloth = Cloth {
        vertices: vec![Vec3::ZERO; shuffled.len()],
        ..Cloth::default()
    };
    for row in 0..rows {
        for column in 0..columns {
            let mut at = Vec2::new(column as f32, row as f32);
            if at.cmpgt(Vec2::ZERO).all() && at.cmplt(cells).all() {
                at += 0.4 * (Vec2::new(rng.f32(), rng.f32()) - 0.5);
            }
            cloth.vertices[index(column, row) as usize] = place(at / cells);
            if is_pinned(at / cells) {
                cloth.pins.push(index(column, row));
            }
            if column > 0 && row > 0 {
                let [a, b] = [index(column - 1, row - 1), index(column, row - 1)];
                let [c, d] = [index(column, row), index(column - 1, row)];
                let halves = if rng.bool() {
                    [[a, b, c], [a, c, d]]
                } else {
                    [[a, b, d], [b, c, d]]
                };
                cloth.triangles.extend(halves);
            }
        }
    }
    rng.shuffle(&mut cloth.triangles);
    cloth
}
